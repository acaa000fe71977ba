#pragma once

#include "core/tally-event.h"

/* Resolves an answer's citations to the passages that the conversation's searches returned. */
typedef struct _TallyCitationCheck TallyCitationCheck;

/* Judges the citations in these TallyBlocks, and sets them apart from the claims. It borrows
 * `events`. */
TallyCitationCheck *tally_citation_check_new (GPtrArray *events, GPtrArray *blocks);
void tally_citation_check_free (TallyCitationCheck *self);

/* The set of the passages that are cited, as the events have them. */
GHashTable *tally_citation_check_get_cited (TallyCitationCheck *self);

/* If a number's verdict is that it came from a passage, that counts as cited. */
void tally_citation_check_add_number (TallyCitationCheck *self, JsonObject *verdict);

/* The answer's `citations`, as tally-answer.h describes them; NULL if there is nothing to say. */
JsonObject *tally_citation_check_finish (TallyCitationCheck *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TallyCitationCheck, tally_citation_check_free)
