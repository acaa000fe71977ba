#pragma once

#include <glib.h>

/* Rules number their articles as 第12条 or as 第十二条. Gives the valid UTF-8 of `query`, followed
 * by the other spelling of each such number in it. */
char *tally_article_numbers_respell (const char *query);
