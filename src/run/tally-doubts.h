#pragma once

#include "core/tally-conversation.h"
#include "tools/tally-past-steps.h"

/* Carries the warnings about a conversation's code into its method (see tally-method.h), since a
 * repetition has no answer to show them under. */
typedef struct _TallyDoubts TallyDoubts;

TallyDoubts *tally_doubts_new (TallyConversation *conversation);
void tally_doubts_free (TallyDoubts *self);

/* Gives the method's `call` the doubts that no step before this one has had. */
void tally_doubts_describe (TallyDoubts *self, TallyPastStep *step, JsonObject *call);

/* Adds the warnings for the method's `call`, and hands on to the new call's `fields` what a
 * repetition of that one will need. */
void tally_doubts_repeat (JsonObject *call, guint number, JsonObject *fields, GPtrArray *warnings);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TallyDoubts, tally_doubts_free)
