#pragma once

#include "core/tally-markdown.h"

/* Spans as GtkLabel markup. Besides web addresses, a link may be one of these, followed by a
 * position and a line, as in "source:12:3". */
#define TALLY_LINK_SOURCE "source:"
#define TALLY_LINK_FILE "save:"
/* Followed by a span's passages, as in "passages:0,2,". */
#define TALLY_LINK_PASSAGES "passages:"

char *tally_markup_from_spans (GPtrArray *spans);
