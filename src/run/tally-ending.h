#pragma once

#include "core/tally-conversation.h"

/* The events that end a turn before it has an answer. */

TallyEvent *tally_ending_new_notice (const char *kind, const char *text);
TallyEvent *tally_ending_new_failure (const char *text, const char *remedy);
/* A failure of the model's own making: its server did as it should. */
TallyEvent *tally_ending_new_bad_reply (const char *text, const char *remedy);
TallyEvent *tally_ending_new_at_step_limit (guint n_steps);

/* Once `cancellable` is cancelled, any error means that the user stopped the turn. */
TallyEvent *tally_ending_new_for_error (TallyConversation *conversation,
                                        const GError *error,
                                        GCancellable *cancellable);
