#pragma once

#include <glib.h>

/* JSON text with characters in place of its \uXXXX escapes, other than those that it needs. NUL and
 * half a surrogate pair, at which the parser would cut a string short, become U+FFFD. Nothing else
 * changes, so numbers keep every digit. */
char *tally_json_escapes_resolve (const char *json);
