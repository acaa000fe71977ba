#pragma once

#include <glib.h>

/* What valid UTF-8 states without plain digits and signs, as in "thirty-five", 四万五千円, 三割,
 * 百分の八 and ▲1,870: each number in digits, on a line of its own. */
char *tally_spelled_numbers_list (const char *text);
