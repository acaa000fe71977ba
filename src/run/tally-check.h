#pragma once

#include "core/tally-conversation.h"

/* Checks `text` as the answer to the latest question: its numbers, citations and links to files,
 * what its code assumed or did twice, and whether any step read the attachments that it is about.
 * Gives the fields of an answer event. */
void tally_check_async (TallyConversation *conversation,
                        const char *instructions,
                        const char *text,
                        GAsyncReadyCallback callback,
                        gpointer user_data);
JsonObject *tally_check_finish (GAsyncResult *result);
