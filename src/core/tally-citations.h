#pragma once

#include "core/tally-citation-finder.h"
#include "core/tally-markdown.h"

typedef void (*TallyCitationFunc) (TallySpan *span,
                                   const TallyCitation *citation,
                                   gpointer user_data);

/* Gives each citation in these TallyBlocks a span of its own, of TALLY_STYLE_CITATION, in which no
 * claim is looked for. A link that cites is no link afterwards. `documents` has the names to know;
 * it and `function` may be NULL. */
void tally_citations_foreach (GPtrArray *blocks,
                              JsonArray *documents,
                              TallyCitationFunc function,
                              gpointer user_data);
