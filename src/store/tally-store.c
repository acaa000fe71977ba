#include "config.h"

#include "store/tally-store.h"

#include "base/tally-files.h"
#include "base/tally-sync.h"
#include "base/tally-text.h"
#include "store/tally-history.h"
#include "store/tally-store-private.h"
#include "store/tally-sweep.h"

#include <fcntl.h>
#include <glib/gi18n.h>
#include <sys/file.h>
#include <unistd.h>

struct _TallyStore
{
  GObject parent_instance;

  char *folder;
  sqlite3 *database;
  /* The folder, with a shared lock that tells other processes that the store is open here. */
  int presence;
  /* IDs of agents and conversations. */
  GHashTable *trash;
  GThreadPool *syncer;
  GThreadPool *sweeper;
  guint sweep_idle;
};

G_DEFINE_FINAL_TYPE (TallyStore, tally_store, G_TYPE_OBJECT)

static char *
dup_conversation_folder (TallyStore *self, const char *id)
{
  return g_build_filename (self->folder, TALLY_STORE_CHATS, id, NULL);
}

static TallyConversation *
make_conversation (TallyStore *self, const char *id, const char *agent_id)
{
  g_autofree char *folder = dup_conversation_folder (self, id);

  return tally_conversation_new (id, agent_id, folder);
}

static void
conversation_info_free (gpointer data)
{
  TallyConversationInfo *info = data;

  g_free (info->id);
  g_free (info->agent_id);
  g_free (info->title);
  g_free (info);
}

static gboolean
read_agent_cb (sqlite3_stmt *row, gpointer records, GError **error)
{
  g_autoptr (TallyAgent) saved = tally_agent_new_from_json (tally_row_get_text (row, 1), error);
  g_autoptr (TallyAgent) prepared =
      saved != NULL ? tally_agent_new_from_json (tally_row_get_text (row, 2), error) : NULL;

  if (prepared == NULL)
    return FALSE;

  g_ptr_array_add (records, tally_agent_record_new (tally_row_get_text (row, 0), saved, prepared));
  return TRUE;
}

static gboolean
read_info_cb (sqlite3_stmt *row, gpointer infos, GError **error)
{
  TallyConversationInfo *info = g_new (TallyConversationInfo, 1);

  info->id = g_strdup (tally_row_get_text (row, 0));
  info->agent_id = g_strdup (tally_row_get_text (row, 1));
  info->title = g_strdup (tally_row_get_text (row, 2));
  info->updated_us = sqlite3_column_int64 (row, 3);
  g_ptr_array_add (infos, info);

  return TRUE;
}

typedef struct
{
  TallyStore *store;
  TallyConversation *conversation;
} Loading;

static gboolean
read_conversation_cb (sqlite3_stmt *row, gpointer user_data, GError **error)
{
  Loading *loading = user_data;
  g_autoptr (TallyConversation) root =
      make_conversation (loading->store, tally_row_get_text (row, 1), tally_row_get_text (row, 2));

  loading->conversation = tally_conversation_new_branch (root, tally_row_get_text (row, 0));
  return TRUE;
}

static gboolean
read_event_cb (sqlite3_stmt *row, gpointer conversation, GError **error)
{
  g_autoptr (JsonObject) fields = tally_json_parse_object (tally_row_get_text (row, 2), -1, NULL);
  g_autoptr (TallyEvent) event = NULL;
  TallyEventKind kind;

  if (fields == NULL || !tally_event_kind_from_string (tally_row_get_text (row, 0), &kind))
    {
      g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
                           _ ("This chat is damaged, so it cannot be opened."));
      return FALSE;
    }

  event = tally_event_new_full (kind, sqlite3_column_int64 (row, 1), fields);
  tally_conversation_append (conversation, event);
  return TRUE;
}

/* A commit that waited for the disk would stall the window at every event. */
static void
sync_in_thread (gpointer data, gpointer user_data)
{
  TallyStore *self = user_data;
  g_autofree char *log = g_build_filename (self->folder, TALLY_STORE_DATABASE "-wal", NULL);

  tally_sync (log, NULL);
}

/* What fails stays noted, for the next sweep. */
static void
sweep_in_thread (gpointer data, gpointer user_data)
{
  TallyStore *self = user_data;

  tally_sweep (self->folder, NULL);
}

static void
queue_once (GThreadPool *pool)
{
  if (g_thread_pool_unprocessed (pool) == 0)
    g_thread_pool_push (pool, pool, NULL);
}

static void
start_sweep (gpointer user_data)
{
  TallyStore *self = user_data;

  self->sweep_idle = 0;
  queue_once (self->sweeper);
}

static void
tally_store_finalize (GObject *object)
{
  TallyStore *self = TALLY_STORE (object);

  if (self->sweep_idle != 0)
    {
      g_source_remove (self->sweep_idle);
      start_sweep (self);
    }

  g_thread_pool_free (self->syncer, FALSE, TRUE);
  g_thread_pool_free (self->sweeper, FALSE, TRUE);
  if (self->database != NULL && flock (self->presence, LOCK_EX | LOCK_NB) == 0)
    tally_assets_remove_unused (self);
  if (self->presence >= 0)
    close (self->presence);
  sqlite3_close (self->database);
  g_hash_table_unref (self->trash);
  g_free (self->folder);

  G_OBJECT_CLASS (tally_store_parent_class)->finalize (object);
}

static void
tally_store_class_init (TallyStoreClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = tally_store_finalize;

  g_signal_new ("tests-changed", TALLY_TYPE_STORE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                G_TYPE_NONE, 0);
}

static void
tally_store_init (TallyStore *self)
{
  self->presence = -1;
  self->trash = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  self->syncer = g_thread_pool_new (sync_in_thread, self, 1, FALSE, NULL);
  self->sweeper = g_thread_pool_new (sweep_in_thread, self, 1, FALSE, NULL);
}

TallyStore *
tally_store_open (const char *folder, GError **error)
{
  g_autoptr (TallyStore) self = g_object_new (TALLY_TYPE_STORE, NULL);
  g_autofree char *usual = g_build_filename (g_get_user_data_dir (), "sandtally", NULL);
  g_autofree char *path = NULL;

  self->folder = g_canonicalize_filename (folder != NULL ? folder : usual, NULL);
  if (!tally_make_folder (self->folder, error))
    return NULL;

  self->presence = open (self->folder, O_RDONLY | O_CLOEXEC);
  if (self->presence >= 0)
    flock (self->presence, LOCK_SH);

  path = g_build_filename (self->folder, TALLY_STORE_DATABASE, NULL);
  self->database = tally_database_open (path, error);
  if (self->database == NULL)
    return NULL;

  tally_store_finish_deletions (self);

  return g_steal_pointer (&self);
}

GPtrArray *
tally_store_load_agents (TallyStore *self, GError **error)
{
  g_autoptr (GPtrArray) records = g_ptr_array_new_with_free_func (g_object_unref);

  if (!tally_database_query (self->database, read_agent_cb, records, error,
                             "SELECT id, saved, prepared FROM agents ORDER BY rowid", ""))
    return NULL;

  for (guint i = records->len; i-- > 0;)
    if (g_hash_table_contains (self->trash, tally_agent_record_get_id (records->pdata[i])))
      g_ptr_array_remove_index (records, i);

  return g_steal_pointer (&records);
}

gboolean
tally_store_save_agent (
    TallyStore *self, const char *id, TallyAgent *saved, TallyAgent *prepared, GError **error)
{
  g_autofree char *saved_json = tally_agent_to_json (saved);
  g_autofree char *prepared_json = tally_agent_to_json (prepared);

  tally_store_restore (self, id);

  if (!tally_database_run (self->database, error,
                           "INSERT INTO agents VALUES (?1, ?2, ?3)"
                           " ON CONFLICT (id) DO UPDATE SET saved = ?2, prepared = ?3",
                           "sss", id, saved_json, prepared_json))
    return FALSE;

  tally_store_queue_sync (self);
  return TRUE;
}

gboolean
tally_store_delete_agent (TallyStore *self, const char *id, GError **error)
{
  if (!tally_database_run (self->database, error, "DELETE FROM agents WHERE id = ?", "s", id))
    return FALSE;

  /* The conversations of its test runs went with it. */
  if (sqlite3_changes (self->database) > 0)
    tally_store_finish_deletions (self);
  return TRUE;
}

TallyConversation *
tally_store_new_conversation (TallyStore *self, const char *agent_id)
{
  g_autofree char *id = g_uuid_string_random ();

  return make_conversation (self, id, agent_id);
}

TallyConversation *
tally_store_load_conversation (TallyStore *self, const char *id, GError **error)
{
  g_autoptr (TallyConversation) conversation = NULL;
  Loading loading = { self };
  gboolean queried = tally_database_query (
      self->database, read_conversation_cb, &loading, error,
      "SELECT id, root_id, agent_id FROM conversations WHERE id = ?", "s", id);

  conversation = loading.conversation;
  if (!queried)
    return NULL;

  if (conversation == NULL)
    {
      g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                           _ ("That chat does not exist, or was deleted."));
      return NULL;
    }

  if (!tally_database_query (self->database, read_event_cb, conversation, error,
                             "SELECT kind, time_us, fields FROM events"
                             " WHERE conversation_id = ? ORDER BY position",
                             "s", id))
    return NULL;

  return g_steal_pointer (&conversation);
}

GPtrArray *
tally_store_list_conversations (TallyStore *self, GError **error)
{
  g_autoptr (GPtrArray) infos = g_ptr_array_new_with_free_func (conversation_info_free);
  g_autofree char *trash = tally_store_dup_trash (self);

  if (!tally_database_query (self->database, read_info_cb, infos, error,
                             "SELECT id, agent_id, title, max (updated_us) FROM conversations"
                             " WHERE " TALLY_STORE_IS_LISTED " GROUP BY root_id ORDER BY 4 DESC",
                             "s", trash))
    return NULL;

  return g_steal_pointer (&infos);
}

GHashTable *
tally_store_get_trash (TallyStore *self)
{
  return self->trash;
}

void
tally_store_queue_sync (TallyStore *self)
{
  queue_once (self->syncer);
}

void
tally_store_queue_sweep (TallyStore *self)
{
  /* Started at once, it would hold up the next deletion of a batch. */
  if (self->sweep_idle == 0)
    self->sweep_idle = g_idle_add_once (start_sweep, self);
}

sqlite3 *
tally_store_get_database (TallyStore *self)
{
  return self->database;
}

const char *
tally_store_get_folder (TallyStore *self)
{
  return self->folder;
}

char *
tally_store_dup_title (TallyEvent *event)
{
  const char *field = tally_event_has (event, "title", "") ? "text" : "title";

  return tally_event_get_kind (event) == TALLY_EVENT_QUESTION
             ? tally_text_shorten (tally_event_get_string (event, field), TALLY_HISTORY_TITLE_CHARS)
             : NULL;
}

gboolean
tally_store_insert_event (
    TallyStore *self, const char *id, guint position, TallyEvent *event, GError **error)
{
  g_autofree char *fields = tally_json_to_string (tally_event_get_fields (event), FALSE);

  return tally_database_run (self->database, error, "INSERT INTO events VALUES (?, ?, ?, ?, ?)",
                             "sisis", id, (gint64) position,
                             tally_event_kind_to_string (tally_event_get_kind (event)),
                             tally_event_get_time_us (event), fields);
}

gboolean
tally_store_append (TallyStore *self,
                    TallyConversation *conversation,
                    TallyEvent *event,
                    GError **error)
{
  const char *id = tally_conversation_get_id (conversation);
  guint position = tally_conversation_get_length (conversation);
  g_autofree char *title = tally_store_dup_title (event);
  gboolean stored;

  /* The constraints refuse an event when another process has extended or deleted the chat. */
  stored =
      tally_database_run (self->database, error, "BEGIN IMMEDIATE", "")
      && (position > 0
          || tally_database_run (self->database, error,
                                 "INSERT INTO conversations (id, agent_id, updated_us, root_id)"
                                 " VALUES (?1, ?2, 0, ?1)",
                                 "ss", id, tally_conversation_get_agent_id (conversation)))
      && tally_store_insert_event (self, id, position, event, error)
      && tally_database_run (self->database, error,
                             "UPDATE conversations SET title = coalesce (title, ?),"
                             " updated_us = ? WHERE id = ?",
                             "sis", title, tally_event_get_time_us (event), id);

  if (!tally_database_end (self->database, stored, error))
    {
      if (position > 0)
        tally_store_sweep_if_deleted (self, conversation);
      return FALSE;
    }

  tally_store_queue_sync (self);
  tally_conversation_append (conversation, event);
  return TRUE;
}

char *
tally_store_dup_setting (TallyStore *self, const char *name)
{
  char *value = NULL;

  tally_database_query (self->database, tally_row_dup_text_cb, &value, NULL,
                        "SELECT value FROM settings WHERE name = ?", "s", name);

  return value;
}

gboolean
tally_store_set_setting (TallyStore *self, const char *name, const char *value, GError **error)
{
  return tally_database_run (self->database, error, "REPLACE INTO settings VALUES (?, ?)", "ss",
                             name, value);
}
