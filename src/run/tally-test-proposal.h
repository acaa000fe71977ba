#pragma once

#include "core/tally-test.h"
#include "store/tally-store.h"

/* "Save as test". In both parts, `position` is that of an answer event. */

typedef struct
{
  /* A number's text is its label: the words around it. */
  TallyExpectation *expectation;
  gboolean ticked;
  /* What speaks against ticking it, in a translated sentence, or NULL. */
  char *note;
} TallyProposal;

#define TALLY_PROPOSAL_MAX_NUMBERS 30

/* Of TallyProposal: the numbers in their order, and then the other kinds. The answer itself
 * satisfies each one that is ticked. */
GPtrArray *tally_test_propose (TallyConversation *conversation, guint position);

/* Makes a test without expectations of that question, those before it, and their files, which it
 * copies to assets in a thread. Finish it with tally_test_edit() and tally_store_save_test(). */
void tally_test_capture_async (TallyStore *store,
                               TallyConversation *conversation,
                               guint position,
                               GCancellable *cancellable,
                               GAsyncReadyCallback callback,
                               gpointer user_data);
TallyTest *tally_test_capture_finish (GAsyncResult *result, GError **error);

/* Copies a file that the user chose to an asset in a thread, for the `files` of tally_test_edit().
 */
void tally_test_add_file_async (TallyStore *store,
                                GFile *file,
                                GCancellable *cancellable,
                                GAsyncReadyCallback callback,
                                gpointer user_data);
JsonObject *tally_test_add_file_finish (GAsyncResult *result, GError **error);
