#include "config.h"

#include "store/tally-store-private.h"
#include "store/tally-store-runs.h"
#include "store/tally-store-tests.h"

/* The trash, and the quick half of deleting a conversation; tally-sweep.h has the other. */

/* Long enough that no open window still holds such a conversation. */
#define ABANDONED_AFTER_US (30 * G_TIME_SPAN_DAY)

void
tally_store_finish_deletions (TallyStore *self)
{
  sqlite3 *database = tally_store_get_database (self);
  g_autoptr (GPtrArray) abandoned = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GPtrArray) unfinished = g_ptr_array_new_with_free_func (g_free);

  /* Files that were attached to a chat which a crash ended before its first question. */
  tally_database_query (database, tally_row_collect_text_cb, abandoned, NULL,
                        "SELECT id FROM conversations WHERE title IS NULL AND updated_us < ?", "i",
                        g_get_real_time () - ABANDONED_AFTER_US);
  for (guint i = 0; i < abandoned->len; i++)
    tally_store_delete_conversation (self, abandoned->pdata[i], NULL);

  tally_database_query (database, tally_row_collect_text_cb, unfinished, NULL,
                        "SELECT root_id FROM deletions", "");
  if (unfinished->len > 0)
    tally_store_queue_sweep (self);
}

void
tally_store_sweep_if_deleted (TallyStore *self, TallyConversation *conversation)
{
  sqlite3 *database = tally_store_get_database (self);

  if (tally_database_run (database, NULL,
                          "INSERT OR IGNORE INTO deletions SELECT ?1, 0"
                          " WHERE NOT EXISTS (SELECT 1 FROM conversations WHERE root_id = ?1)",
                          "s", tally_conversation_get_root_id (conversation))
      && sqlite3_changes (database) > 0)
    tally_store_queue_sweep (self);
}

gboolean
tally_store_delete_conversation (TallyStore *self, const char *id, GError **error)
{
  sqlite3 *database = tally_store_get_database (self);
  g_autofree char *folder =
      g_build_filename (tally_store_get_folder (self), TALLY_STORE_CHATS, id, NULL);
  g_autoptr (GPtrArray) roots = g_ptr_array_new_with_free_func (g_free);
  const char *root_id;
  gboolean deleted;

  if (!tally_database_query (database, tally_row_collect_text_cb, roots, error,
                             "SELECT root_id FROM conversations WHERE id = ?", "s", id))
    return FALSE;

  /* The sandbox makes its folder before there is any event. */
  if (roots->len == 0 && !g_file_test (folder, G_FILE_TEST_EXISTS))
    return TRUE;

  /* A chat that never had a question is not worth rewriting the database for. */
  root_id = roots->len > 0 ? roots->pdata[0] : id;
  deleted = tally_database_run (database, error, "BEGIN IMMEDIATE", "")
            && tally_database_run (database, error,
                                   "INSERT OR IGNORE INTO deletions SELECT ?1, count (title) > 0"
                                   " FROM conversations WHERE root_id = ?1",
                                   "s", root_id)
            && tally_database_run (database, error, "DELETE FROM conversations WHERE root_id = ?",
                                   "s", root_id);
  if (!tally_database_end (database, deleted, error))
    return FALSE;

  tally_store_queue_sweep (self);
  return TRUE;
}

void
tally_store_trash (TallyStore *self, const char *id)
{
  g_hash_table_add (tally_store_get_trash (self), g_strdup (id));
  g_signal_emit_by_name (self, "tests-changed");
}

void
tally_store_restore (TallyStore *self, const char *id)
{
  g_hash_table_remove (tally_store_get_trash (self), id);
  g_signal_emit_by_name (self, "tests-changed");
}

gboolean
tally_store_purge (TallyStore *self, const char *id, GError **error)
{
  return !g_hash_table_remove (tally_store_get_trash (self), id)
         || (tally_store_delete_agent (self, id, error) && tally_store_delete_test (self, id, error)
             && tally_store_delete_run (self, id, error)
             && tally_store_delete_conversation (self, id, error));
}

void
tally_store_empty_trash (TallyStore *self)
{
  g_autoptr (GList) ids = g_hash_table_get_keys (tally_store_get_trash (self));

  for (GList *link = ids; link != NULL; link = link->next)
    {
      g_autofree char *id = g_strdup (link->data);

      tally_store_purge (self, id, NULL);
    }
}

char *
tally_store_dup_trash (TallyStore *self)
{
  g_autofree char **ids =
      (char **) g_hash_table_get_keys_as_array (tally_store_get_trash (self), NULL);

  return g_strjoinv (" ", ids);
}
