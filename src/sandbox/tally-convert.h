#pragma once

#include "base/tally-json.h"
#include "base/tally-watch.h"

/* Formats whose parsers are too large to trust are opened only inside a sandbox. */

typedef enum
{
  /* .xlsx, .xlsm, .xls and .ods: a part for each sheet that has a value. */
  TALLY_CONVERSION_WORKBOOK,
  /* JSON or JSON Lines: a part for each list of records, and none where there is no such list. */
  TALLY_CONVERSION_RECORDS,
  /* PDF and DOCX: one part of UTF-8 text. */
  TALLY_CONVERSION_DOCUMENT,
  /* One part: a PNG or JPEG that is small enough for any model, without its metadata. */
  TALLY_CONVERSION_IMAGE,
  /* One part: the passages of a PDF or DOCX, or of a file that is UTF-8 already. */
  TALLY_CONVERSION_PAGED_PASSAGES,
  TALLY_CONVERSION_TEXT_PASSAGES,
  TALLY_CONVERSION_MARKDOWN_PASSAGES,
  TALLY_CONVERSION_HTML_PASSAGES,
} TallyConversion;

/* Converts the file at `path` into new files in `folder`, which must exist, and leaves nothing else
 * there. It blocks, and may be called from any thread. An error's message follows the file's name.
 *
 * Gives an object for each part: name (of the sheet, or ""), file (its name in `folder`),
 * type (MIME), notes and warnings (translated strings). Tables are UTF-8 CSV with commas. */
JsonArray *tally_convert (const char *path,
                          TallyConversion conversion,
                          const char *folder,
                          const TallyWatch *watch,
                          GError **error);
