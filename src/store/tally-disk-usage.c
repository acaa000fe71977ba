#include "config.h"

#include "store/tally-disk-usage.h"

#include "base/tally-background.h"
#include "store/tally-index.h"
#include "store/tally-store-private.h"

#include <fts.h>
#include <stdint.h>
#include <sys/stat.h>

/* Follows `path` if it is a link, as to models on another disk, but no link below it. It opens no
 * file: closing one of the database's would drop this process's locks on it. */
static guint64
measure (char *path, GHashTable *counted, GCancellable *cancellable)
{
  FTS *tree = fts_open ((char *[]){ path, NULL }, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, NULL);
  guint64 bytes = 0;

  if (tree == NULL)
    return 0;

  for (FTSENT *entry;
       !g_cancellable_is_cancelled (cancellable) && (entry = fts_read (tree)) != NULL;)
    {
      const struct stat *info = entry->fts_statp;

      if ((entry->fts_info == FTS_D || entry->fts_info == FTS_F)
          && g_hash_table_add (counted, g_strdup_printf ("%ju %ju", (uintmax_t) info->st_dev,
                                                         (uintmax_t) info->st_ino)))
        bytes += (guint64) info->st_blocks * S_BLKSIZE;
    }

  fts_close (tree);
  return bytes;
}

static guint64
measure_test_chats (const char *folder, GHashTable *counted, GCancellable *cancellable)
{
  g_autofree char *path = g_build_filename (folder, TALLY_STORE_DATABASE, NULL);
  g_autoptr (sqlite3) database = tally_database_connect (path, NULL);
  g_autoptr (GPtrArray) ids = g_ptr_array_new_with_free_func (g_free);
  guint64 bytes = 0;

  if (database != NULL)
    tally_database_query (database, tally_row_collect_text_cb, ids, NULL,
                          "SELECT chat_id FROM attempts WHERE chat_id IS NOT NULL", "");

  for (guint i = 0; i < ids->len; i++)
    {
      g_autofree char *chat = g_build_filename (folder, TALLY_STORE_CHATS, ids->pdata[i], NULL);

      bytes += measure (chat, counted, cancellable);
    }

  return bytes;
}

static void
measure_in_thread (GTask *task, gpointer source, gpointer folder, GCancellable *cancellable)
{
  g_autoptr (GHashTable) counted = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  GError *error = NULL;
  g_autoptr (GDir) dir = g_dir_open (folder, 0, &error);
  TallyDiskUsage usage = { 0 };

  if (dir == NULL)
    {
      g_task_return_error (task, error);
      return;
    }

  usage.tests_bytes = measure_test_chats (folder, counted, cancellable);
  for (const char *name; (name = g_dir_read_name (dir)) != NULL;)
    {
      g_autofree char *path = g_build_filename (folder, name, NULL);
      guint64 bytes = measure (path, counted, cancellable);

      if (g_str_equal (name, "models") || g_str_equal (name, "llama"))
        usage.models_bytes += bytes;
      else if (g_str_equal (name, TALLY_STORE_ASSETS)
               || g_str_has_prefix (name, TALLY_INDEX_DATABASE))
        usage.tests_bytes += bytes;
      else
        usage.chats_bytes += bytes;
    }

  g_task_return_pointer (task, g_memdup2 (&usage, sizeof usage), g_free);
}

GFile *
tally_disk_usage_dup_folder (TallyStore *store)
{
  return g_file_new_for_path (tally_store_get_folder (store));
}

void
tally_disk_usage_measure_async (TallyStore *store,
                                GCancellable *cancellable,
                                GAsyncReadyCallback callback,
                                gpointer user_data)
{
  g_autoptr (GTask) task = g_task_new (NULL, cancellable, callback, user_data);

  g_task_set_source_tag (task, tally_disk_usage_measure_async);
  g_task_set_task_data (task, g_strdup (tally_store_get_folder (store)), g_free);
  tally_run_in_thread (task, measure_in_thread);
}

TallyDiskUsage *
tally_disk_usage_measure_finish (GAsyncResult *result, GError **error)
{
  return g_task_propagate_pointer (G_TASK (result), error);
}
