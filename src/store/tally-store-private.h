#pragma once

#include "store/tally-database.h"
#include "store/tally-store.h"

/* For the other files of this folder. */

#define TALLY_STORE_DATABASE "sandtally.db"
#define TALLY_STORE_CHATS "conversations"
#define TALLY_STORE_ASSETS "assets"

/* A condition on a row of `conversations`. Its parameter is tally_store_dup_trash(). */
#define TALLY_STORE_IS_LISTED                                                                      \
  "title IS NOT NULL AND root_id NOT IN (SELECT root_id FROM conversations WHERE instr (?, id))"   \
  " AND NOT EXISTS (SELECT 1 FROM attempts WHERE chat_id = root_id)"

sqlite3 *tally_store_get_database (TallyStore *self);
const char *tally_store_get_folder (TallyStore *self);

/* Inside a transaction. It leaves the conversation's own row and its list as they are. */
gboolean tally_store_insert_event (
    TallyStore *self, const char *id, guint position, TallyEvent *event, GError **error);

/* What a conversation that starts with this event is called; NULL unless it is a question. */
char *tally_store_dup_title (TallyEvent *event);

/* A set of the IDs of agents and conversations, and the same as text. */
GHashTable *tally_store_get_trash (TallyStore *self);
char *tally_store_dup_trash (TallyStore *self);

/* Each is done soon in another thread, and at the latest when the store is closed. */
void tally_store_queue_sync (TallyStore *self);
void tally_store_queue_sweep (TallyStore *self);

/* Takes up what a crash left undone. */
void tally_store_finish_deletions (TallyStore *self);

/* For a chat that was deleted from elsewhere while it ran here, and so has written files since. */
void tally_store_sweep_if_deleted (TallyStore *self, TallyConversation *conversation);

/* Only while no other process has the store open. */
void tally_assets_remove_unused (TallyStore *store);
