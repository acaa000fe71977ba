#pragma once

#include "core/tally-conversation.h"
#include "core/tally-test-attempt.h"

/* Judges the latest turn of a conversation that has ended, by an array of TallyExpectation. It
 * fills in everything but the time. */
TallyAttempt *tally_test_judge (TallyConversation *conversation, GPtrArray *expectations);

/* The same for the turn that ends with the event at `position`. */
TallyAttempt *tally_test_judge_at (TallyConversation *conversation,
                                   guint position,
                                   GPtrArray *expectations);
