#pragma once

#include <glib.h>

/* Untrusted text, laid out so that a person can read all of it. Both take valid UTF-8. */

/* Gives a sign to whatever would be invisible, turn the text around or push it out of sight. No
 * line of the result is blank. */
char *tally_legible_expose (const char *text);

/* A JSON object or array with one value on each line. Strings and numbers stay as they were
 * written. NULL if the text is anything else. */
char *tally_legible_indent_json (const char *text);
