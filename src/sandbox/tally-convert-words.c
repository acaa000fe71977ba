#include "config.h"

#include "sandbox/tally-convert-words.h"

#include "base/tally-text.h"
#include "sandbox/tally-launcher.h"

#include <gio/gio.h>
#include <glib/gi18n.h>

#define MAX_PLACES_CHARS 200

typedef enum
{
  VALUE_NONE,
  VALUE_COUNT,
  VALUE_BYTES,
} Value;

static const struct
{
  const char *code;
  GIOErrorEnum error;
  Value value;
  const char *message;
} refusals[] = {
  { "damaged", G_IO_ERROR_INVALID_DATA, VALUE_NONE,
    N_ ("The file is damaged, or is not the kind of file that its name says. Open it in the "
        "program that made it, save a new copy, and attach that.") },
  { "password", G_IO_ERROR_PERMISSION_DENIED, VALUE_NONE,
    N_ ("The file is protected by a password. Save a copy without the password, and attach "
        "that.") },
  { "plain-text", G_IO_ERROR_NOT_SUPPORTED, VALUE_NONE, N_ ("The file is text, not a workbook.") },
  { "other-workbook", G_IO_ERROR_INVALID_DATA, VALUE_NONE,
    N_ ("The file is a web page or another kind of workbook that cannot be read. Open it in your "
        "spreadsheet program, save it as an Excel workbook (.xlsx), and attach that.") },
  { "empty", G_IO_ERROR_INVALID_DATA, VALUE_NONE, N_ ("There is nothing in the file.") },
  { "uncalculated", G_IO_ERROR_INVALID_DATA, VALUE_NONE,
    N_ ("The file holds only formulas that were saved without their results. Open it in your "
        "spreadsheet program, save it, and attach it again.") },
  { "scan", G_IO_ERROR_INVALID_DATA, VALUE_NONE,
    N_ ("The document has no text that can be read, so it is probably a scan. Attach its pages as "
        "images instead.") },
  { "json", G_IO_ERROR_INVALID_DATA, VALUE_COUNT,
    N_ ("Line %s is not valid JSON in UTF-8. Correct it or export the file again.") },
  { "json-size", G_IO_ERROR_MESSAGE_TOO_LARGE, VALUE_BYTES,
    N_ ("A JSON file can be at most %s. Export it as JSON Lines or CSV, which can be larger.") },
  { "size", G_IO_ERROR_MESSAGE_TOO_LARGE, VALUE_BYTES,
    N_ ("The file holds more than %s once it is unpacked. Attach a smaller part of it.") },
  { "sheets", G_IO_ERROR_MESSAGE_TOO_LARGE, VALUE_COUNT,
    N_ ("The file has more than %s sheets or tables. Attach a copy with only those that you "
        "need.") },
  { "cells", G_IO_ERROR_MESSAGE_TOO_LARGE, VALUE_COUNT,
    N_ ("The file has more than %s cells. Save the sheet that you need as CSV, and attach that.") },
  { "columns", G_IO_ERROR_MESSAGE_TOO_LARGE, VALUE_COUNT,
    N_ ("The file has more than %s columns. Attach a copy with only those that you need.") },
  { "pixels", G_IO_ERROR_MESSAGE_TOO_LARGE, VALUE_COUNT,
    N_ ("The image has more than %s pixels. Attach a smaller copy.") },
  { "memory", G_IO_ERROR_MESSAGE_TOO_LARGE, VALUE_BYTES,
    N_ ("Reading the file needs more than %s of memory. Attach a smaller part of it.") },
  { "time", G_IO_ERROR_TIMED_OUT, VALUE_NONE,
    N_ ("Reading the file took too long. Attach a smaller part of it.") },
  { "disk", G_IO_ERROR_NO_SPACE, VALUE_NONE,
    N_ ("There is not enough disk space to read the file. Free some space, then try again.") },
  { "missing", G_IO_ERROR_FAILED, VALUE_NONE,
    N_ ("A program that reads this kind of file is not installed. Install it with “sudo apt "
        "install python3 python3-xlrd python3-pil poppler-utils”, then try again.") },
  { "document-kind", G_IO_ERROR_NOT_SUPPORTED, VALUE_NONE,
    N_ ("Only text (.txt), Markdown (.md), web pages (.html), PDF and Word (.docx) files can be "
        "searched. Save it as one of those, and add that.") },
  { "document-damaged", G_IO_ERROR_INVALID_DATA, VALUE_NONE,
    N_ ("The document is damaged, or is not the kind of file that its name says. Open it in the "
        "program that made it, save a new copy, and add that.") },
  { "document-password", G_IO_ERROR_PERMISSION_DENIED, VALUE_NONE,
    N_ ("The document is protected by a password. Save a copy without the password, and add "
        "that.") },
  { "document-scan", G_IO_ERROR_INVALID_DATA, VALUE_NONE,
    N_ ("The document has no text that can be read, so it is probably a scan. Run text recognition "
        "(OCR) on it, and add the result.") },
  { "document-blank", G_IO_ERROR_INVALID_DATA, VALUE_NONE,
    N_ ("The document has no text. Words in pictures cannot be read.") },
  { "document-binary", G_IO_ERROR_INVALID_DATA, VALUE_NONE,
    N_ ("The file is not text, or its encoding is unknown. Save it as UTF-8 text, and add that.") },
  { "document-size", G_IO_ERROR_MESSAGE_TOO_LARGE, VALUE_BYTES,
    N_ ("The document holds more than %s. Split it, and add the parts.") },
  { "document-pages", G_IO_ERROR_MESSAGE_TOO_LARGE, VALUE_COUNT,
    N_ ("The document has more than %s pages. Split it, and add the parts.") },
  { "document-passages", G_IO_ERROR_MESSAGE_TOO_LARGE, VALUE_COUNT,
    N_ ("The document has more than %s passages. Split it, and add the parts.") },
};

/* Each %s is a list of places. */
static const struct
{
  const char *code;
  const char *list;
  const char *message;
} remarks[] = {
  { "hidden-sheet", "notes", N_ ("This sheet is hidden in the workbook.") },
  { "hidden-rows", "notes", N_ ("Rows that are hidden or filtered out were read too: %s.") },
  { "hidden-columns", "notes", N_ ("Columns that are hidden were read too: %s.") },
  { "merged-labels", "notes",
    N_ ("Labels in cells that are merged over several rows were repeated in each row: %s.") },
  { "merged-numbers", "warnings",
    N_ ("Numbers in cells that are merged over several rows were kept in the first row only, so "
        "that they are not counted twice: %s.") },
  { "uncalculated", "warnings",
    N_ ("Some formulas were saved without their results, and were read as empty: %s. Open the file "
        "in your spreadsheet program, save it, and attach it again.") },
  { "uncalculated-sheets", "warnings",
    N_ ("Some sheets hold only formulas that were saved without their results, and were not read: "
        "%s. Open the file in your spreadsheet program, save it, and attach it again.") },
  { "lists", "notes", N_ ("Lists inside the records were kept as JSON text: %s.") },
  { "outside", "notes", N_ ("Values outside the lists of records are not in the table: %s.") },
  { "blank-pages", "warnings",
    N_ ("Some pages have no text that can be read, and may be scans: %s.") },
  { "first-frame", "notes", N_ ("Only the first picture of the animation is used.") },
};

GError *
tally_convert_word_refusal (const char *code, gint64 number)
{
  g_autofree char *value = NULL;
  g_autoptr (GString) message = NULL;
  gsize found = 0;

  for (gsize i = 0; i < G_N_ELEMENTS (refusals); i++)
    if (g_str_equal (code, refusals[i].code))
      found = i;

  value = refusals[found].value == VALUE_BYTES ? g_format_size (MAX (number, 0))
                                               : g_strdup_printf ("%'" G_GINT64_FORMAT, number);
  message = g_string_new (g_str_equal (code, "missing")
                              ? tally_launcher_get ()->word_missing (_ (refusals[found].message))
                              : _ (refusals[found].message));
  g_string_replace (message, "%s", value, 1);
  return g_error_new_literal (G_IO_ERROR, refusals[found].error, message->str);
}

void
tally_convert_word_remark (JsonObject *remark, JsonObject *part)
{
  g_autofree char *clean = tally_text_sanitize (tally_json_get_string (remark, "places"), -1);
  g_autofree char *places = tally_text_shorten (clean, MAX_PLACES_CHARS);

  for (gsize i = 0; i < G_N_ELEMENTS (remarks); i++)
    if (g_str_equal (tally_json_get_string (remark, "code"), remarks[i].code))
      {
        g_autoptr (GString) message = g_string_new (_ (remarks[i].message));

        g_string_replace (message, "%s", places, 1);
        json_array_add_string_element (tally_json_get_array (part, remarks[i].list), message->str);
      }
}
