#pragma once

#include "base/tally-json.h"
#include "core/tally-numerals.h"

/* Telling the amounts in a source from the digits that only come with them. */

gboolean tally_source_is_in_name (const char *line, const TallyNumeral *numeral);

/* int64, float32, datetime64. */
gboolean tally_source_is_type_name (const char *line, const TallyNumeral *numeral);

/* The parts of 2024-01-17 and 09:17:00 are no amounts, but the ends of 18-25 are. */
gboolean tally_source_is_date_part (const char *line, const TallyNumeral *numeral);

gboolean tally_source_is_row_label (const char *line, const TallyNumeral *numeral);

gboolean tally_source_is_divisor (const char *line, const char *operand);

/* Whether it has a comma that parts neither thousands nor words. */
gboolean tally_source_may_be_csv (const char *line);

/* A function's reply, line for line, with JSON's escapes read and its commas parting numbers. It
 * may be cut short, or no JSON at all. */
char *tally_source_dup_reply (const char *reply);

/* A document's text without the numbers of its articles and list items, and of days in dates. */
char *tally_source_dup_unnumbered (const char *text);

/* A passage's text, without a first or last line that only gives its page's number. */
char *tally_source_dup_passage (JsonObject *passage);

/* The first whole lines of a result's table, or NULL. It blocks. */
char *tally_source_read_table (const char *folder, JsonObject *table);
