#pragma once

#include "core/tally-branches.h"
#include "run/tally-remedy.h"
#include "run/tally-replay.h"
#include "store/tally-store.h"
#include "tools/tally-consent.h"

/* A conversation that is open: its events, and the agent, model and tools that carry it on.
 *
 * Read-only properties:
 *   agent         the TallyAgent in use, which a Prepare replaces
 *   busy          a turn is running
 *   activity      what that turn is waiting for, in plain words, or ""
 *   partial-text  the model's reply so far, until it becomes a rationale or an answer, or ""
 *   uploads       a GListModel of TallyUpload: files on their way to becoming attachments */
#define TALLY_TYPE_CHAT (tally_chat_get_type ())
G_DECLARE_FINAL_TYPE (TallyChat, tally_chat, TALLY, CHAT, GObject)

TallyChat *tally_chat_new (TallyStore *store, TallyConversation *conversation, TallyAgent *agent);

/* Stops all work and ends the sandbox. A conversation without a question is deleted. */
void tally_chat_close (TallyChat *self);

TallyConversation *tally_chat_get_conversation (TallyChat *self);
/* As they were when the chat was opened. */
TallyBranches *tally_chat_get_branches (TallyChat *self);
TallyAgent *tally_chat_get_agent (TallyChat *self);
TallyConsent *tally_chat_get_consent (TallyChat *self);
gboolean tally_chat_get_busy (TallyChat *self);
const char *tally_chat_get_activity (TallyChat *self);
const char *tally_chat_get_partial_text (TallyChat *self);
GListModel *tally_chat_get_uploads (TallyChat *self);

/* Checks that `agent` works (its model answers, its tools start) and makes it this chat's. */
void tally_chat_prepare_async (TallyChat *self,
                               TallyAgent *agent,
                               GCancellable *cancellable,
                               GAsyncReadyCallback callback,
                               gpointer user_data);
gboolean tally_chat_prepare_finish (TallyChat *self, GAsyncResult *result, GError **error);

/* Starts the model and the tools ahead of a question. Cheap to repeat; failures wait for it. */
void tally_chat_warm_up (TallyChat *self);

/* Copies and reads a file, then appends its attachment. `use` is TALLY_USE_CODE or _CHAT.
 * Files are attached in the order given. An error names the file. */
void tally_chat_attach_async (TallyChat *self,
                              GFile *file,
                              const char *use,
                              GAsyncReadyCallback callback,
                              gpointer user_data);
gboolean tally_chat_attach_finish (TallyChat *self, GAsyncResult *result, GError **error);

/* Reads one of an attachment's tables again with other `choices` (see tally_table_read()), and
 * makes it the attachment's first table. `sheet` is that table's own. It is an upload like any
 * other, and finishes as one; a later call for the same attachment cancels it. */
void tally_chat_reread_async (TallyChat *self,
                              const char *name,
                              const char *sheet,
                              JsonObject *choices,
                              GAsyncReadyCallback callback,
                              gpointer user_data);

gboolean tally_chat_detach (TallyChat *self, const char *name, GError **error);
/* Undoes that, given the attachment's event, unless another file has taken its name since. */
gboolean tally_chat_reattach (TallyChat *self, TallyEvent *attachment, GError **error);

/* Runs one turn, once the uploads are done. A NULL `question` resumes the unanswered turn.
 *
 * How the turn ended is in the conversation. The result is an error only when not even that could
 * be stored, or when the question was held back: an upload failed, or was stopped, before it. */
void tally_chat_ask_async (TallyChat *self,
                           const char *question,
                           GAsyncReadyCallback callback,
                           gpointer user_data);
gboolean tally_chat_ask_finish (TallyChat *self, GAsyncResult *result, GError **error);

/* Runs a replay that has just begun this conversation. It finishes as a question does. */
void tally_chat_replay_async (TallyChat *self,
                              TallyReplay *replay,
                              GAsyncReadyCallback callback,
                              gpointer user_data);

void tally_chat_stop (TallyChat *self);

#define TALLY_SAMPLE_URI "resource:///io/github/sandtally/Sandtally/samples/air-quality.csv"
