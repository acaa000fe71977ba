#pragma once

#include "core/tally-test-attempt.h"
#include "core/tally-test.h"
#include "run/tally-chat.h"

/* The making of one attempt: a test's files and questions, put to a chat of its own. */

/* The chat of an attempt, in an empty conversation. Nobody is there to be asked anything, so
 * calls that need consent are all allowed or all declined. */
TallyChat *tally_test_trial_new_chat (TallyStore *store,
                                      TallyConversation *conversation,
                                      TallyAgent *agent,
                                      gboolean allow_calls);

/* Closes the chat when it is done. The time counts from each question to its answer, and so leaves
 * out starting the model and the sandbox, and reading files. If it `is_first` for its agent, a
 * model on this computer reads the instructions beforehand, since later attempts find them read. */
void tally_test_trial_async (TallyChat *chat,
                             TallyTest *test,
                             gboolean is_first,
                             GCancellable *cancellable,
                             GAsyncReadyCallback callback,
                             gpointer user_data);
/* Whatever goes wrong is in the attempt. It is NULL only after cancelling. */
TallyAttempt *tally_test_trial_finish (GAsyncResult *result);
