#pragma once

#include "core/tally-claims.h"
#include "core/tally-event.h"

/* Every number that a conversation gave the model, for looking claims up in. */
typedef struct _TallySources TallySources;

/* Blocks, since it reads result tables from the conversation's `folder`. It borrows `events`,
 * and the set of their passages that are `cited`, which it prefers to others. */
TallySources *tally_sources_new (GPtrArray *events,
                                 const char *folder,
                                 const char *instructions,
                                 GHashTable *cited);
void tally_sources_free (TallySources *self);

/* The verdict that tally-answer.h describes. For a claim that was `challenged`, it is not enough
 * that the model has typed it into code since. */
JsonObject *tally_sources_judge (TallySources *self, const TallyClaim *claim, gboolean challenged);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TallySources, tally_sources_free)
