#include "config.h"

#include "store/tally-store-runs.h"

#include "store/tally-store-private.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <unistd.h>

/* An empty file, of which each run locks a byte of its own. */
#define LOCK_FILE "runs.lock"

typedef struct
{
  TallyAttemptFunc function;
  gpointer user_data;
} Reader;

static void
run_info_free (gpointer data)
{
  TallyRunInfo *info = data;

  g_free (info->id);
  g_strfreev (info->titles);
  g_free (info);
}

static gboolean
read_info_cb (sqlite3_stmt *row, gpointer infos, GError **error)
{
  g_autoptr (JsonObject) outline = tally_json_parse_object (tally_row_get_text (row, 2), -1, NULL);
  JsonArray *titles = tally_json_get_array (outline, "titles");
  guint n_columns = tally_json_get_length (titles);
  TallyRunInfo *info = g_new (TallyRunInfo, 1);

  info->id = g_strdup (tally_row_get_text (row, 0));
  info->started_us = sqlite3_column_int64 (row, 1);
  info->titles = g_new0 (char *, n_columns + 1);
  for (guint i = 0; i < n_columns; i++)
    info->titles[i] = g_strdup (tally_json_get_string_at (titles, i));
  info->n_tests = tally_json_get_int (outline, "tests");
  info->repetitions = tally_json_get_int (outline, "repetitions");
  info->total = info->n_tests * n_columns * info->repetitions;
  info->done = sqlite3_column_int (row, 3);
  info->passed = sqlite3_column_int (row, 4);
  info->errors = sqlite3_column_int (row, 5);
  g_ptr_array_add (infos, info);

  return TRUE;
}

static gboolean
read_run_cb (sqlite3_stmt *row, gpointer user_data, GError **error)
{
  JsonObject *plan = tally_json_parse_object (tally_row_get_text (row, 2), -1, error);

  if (plan == NULL)
    return FALSE;

  json_object_set_string_member (plan, "agent_id", tally_row_get_text (row, 0));
  json_object_set_int_member (plan, "started_us", sqlite3_column_int64 (row, 1));
  *(JsonObject **) user_data = plan;
  return TRUE;
}

static gboolean
read_attempt_cb (sqlite3_stmt *row, gpointer user_data, GError **error)
{
  const Reader *reader = user_data;
  g_autoptr (JsonObject) fields = tally_json_parse_object (tally_row_get_text (row, 1), -1, error);

  if (fields != NULL)
    reader->function (sqlite3_column_int (row, 0), tally_attempt_new_from_fields (fields),
                      reader->user_data);

  return fields != NULL;
}

/* What a list shows, so that it need not read the tests. */
static char *
dup_outline (JsonObject *plan)
{
  JsonArray *columns = tally_json_get_array (plan, "columns");
  JsonArray *titles = json_array_new ();
  g_autoptr (JsonObject) outline =
      tally_json_new ("a:titles", titles, "i:tests",
                      (gint64) tally_json_get_length (tally_json_get_array (plan, "tests")),
                      "i:repetitions", tally_json_get_int (plan, "repetitions"), NULL);

  for (guint i = 0; i < tally_json_get_length (columns); i++)
    json_array_add_string_element (
        titles, tally_json_get_string (tally_json_get_object_at (columns, i), "title"));

  return tally_json_to_string (outline, FALSE);
}

/* Takes over `cause`. A run's rows break a constraint only when it is gone. */
static gboolean
fail_to_store (GError *cause, GError **error)
{
  if (g_error_matches (cause, G_IO_ERROR, G_IO_ERROR_WRONG_ETAG))
    {
      g_error_free (cause);
      cause = g_error_new_literal (G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                                   _ ("That test run does not exist, or was deleted."));
    }

  g_propagate_error (error, cause);
  return FALSE;
}

GPtrArray *
tally_store_list_runs (TallyStore *self, const char *agent_id, GError **error)
{
  g_autoptr (GPtrArray) infos = g_ptr_array_new_with_free_func (run_info_free);
  g_autofree char *trash = tally_store_dup_trash (self);

  if (!tally_database_query (tally_store_get_database (self), read_info_cb, infos, error,
                             "SELECT id, started_us, outline, count (outcome),"
                             " total (outcome = 'passed'), total (outcome = 'error')"
                             " FROM runs LEFT JOIN attempts ON run_id = id"
                             " WHERE agent_id = ? AND NOT instr (?, id)"
                             " GROUP BY id ORDER BY started_us DESC",
                             "ss", agent_id, trash))
    return NULL;

  return g_steal_pointer (&infos);
}

gboolean
tally_store_delete_run (TallyStore *self, const char *id, GError **error)
{
  sqlite3 *database = tally_store_get_database (self);
  gboolean deleted;
  int lock;

  if (!tally_store_has_run (self, id))
    return TRUE;

  lock = tally_store_lock_run (self, id, error);
  if (lock < 0)
    return FALSE;

  deleted = tally_database_run (database, error, "DELETE FROM runs WHERE id = ?", "s", id);
  close (lock);
  tally_store_queue_sweep (self);

  return deleted;
}

gboolean
tally_store_add_run (TallyStore *self,
                     const char *id,
                     const char *agent_id,
                     gint64 started_us,
                     JsonObject *plan,
                     GError **error)
{
  sqlite3 *database = tally_store_get_database (self);
  g_autofree char *outline = dup_outline (plan);
  g_autofree char *json = tally_json_to_string (plan, FALSE);

  if (!tally_database_run (database, error,
                           "INSERT INTO runs SELECT ?1, ?2, ?3, 0, ?4, ?5"
                           " WHERE ?2 GLOB ?6 OR ?2 IN (SELECT id FROM agents)",
                           "ssisss", id, agent_id, started_us, outline, json,
                           TALLY_RUN_FILE_PREFIX "*"))
    return FALSE;
  if (sqlite3_changes (database) > 0)
    return TRUE;

  g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                       _ ("The tests cannot run, because their agent was deleted."));
  return FALSE;
}

gboolean
tally_store_has_run (TallyStore *self, const char *id)
{
  g_autoptr (GPtrArray) found = g_ptr_array_new_with_free_func (g_free);

  return !tally_database_query (tally_store_get_database (self), tally_row_collect_text_cb, found,
                                NULL, "SELECT id FROM runs WHERE id = ?", "s", id)
         || found->len > 0;
}

JsonObject *
tally_store_load_run (TallyStore *self, const char *id, GError **error)
{
  g_autoptr (JsonObject) plan = NULL;

  if (!tally_database_query (tally_store_get_database (self), read_run_cb, &plan, error,
                             "SELECT agent_id, started_us, plan FROM runs WHERE id = ?", "s", id))
    return NULL;

  if (plan == NULL)
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                         _ ("That test run does not exist, or was deleted."));
  return g_steal_pointer (&plan);
}

gboolean
tally_store_rotate_runs (TallyStore *self, const char *id, guint keep, GError **error)
{
  sqlite3 *database = tally_store_get_database (self);
  g_autoptr (GPtrArray) old = g_ptr_array_new_with_free_func (g_free);

  if (!tally_database_run (database, error, "UPDATE runs SET rotates = 1 WHERE id = ?", "s", id)
      || !tally_database_query (database, tally_row_collect_text_cb, old, error,
                                "SELECT other.id FROM runs AS other, runs AS own"
                                " WHERE own.id = ?1 AND other.rotates"
                                " AND (other.agent_id = own.agent_id"
                                "  OR (other.agent_id GLOB ?2 AND own.agent_id GLOB ?2))"
                                " ORDER BY other.id = ?1 DESC, other.started_us DESC"
                                " LIMIT -1 OFFSET ?3",
                                "ssi", id, TALLY_RUN_FILE_PREFIX "*", (gint64) keep))
    return FALSE;

  /* One that is running goes another time. */
  for (guint i = 0; i < old->len; i++)
    tally_store_delete_run (self, old->pdata[i], NULL);

  return TRUE;
}

int
tally_store_lock_run (TallyStore *self, const char *id, GError **error)
{
  g_autofree char *path = g_build_filename (tally_store_get_folder (self), LOCK_FILE, NULL);
  struct flock byte = { .l_type = F_WRLCK, .l_start = g_str_hash (id) & G_MAXINT32, .l_len = 1 };
  int lock = open (path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  int cause;

  if (lock >= 0 && fcntl (lock, F_OFD_SETLK, &byte) == 0)
    return lock;

  cause = errno;
  if (cause == EAGAIN)
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_BUSY,
                         _ ("This test run is under way. Wait for it, or stop it where it was "
                            "started."));
  else
    g_set_error (error, G_IO_ERROR, g_io_error_from_errno (cause),
                 _ ("Your agents and chats could not be read or stored: %s"), g_strerror (cause));

  if (lock >= 0)
    close (lock);
  return -1;
}

gboolean
tally_store_load_attempts (
    TallyStore *self, const char *id, TallyAttemptFunc function, gpointer user_data, GError **error)
{
  Reader reader = { function, user_data };

  return tally_database_query (
      tally_store_get_database (self), read_attempt_cb, &reader, error,
      "SELECT slot, result FROM attempts WHERE run_id = ? AND result IS NOT NULL", "s", id);
}

gboolean
tally_store_reset_attempt (
    TallyStore *self, const char *id, guint slot, const char *conversation_id, GError **error)
{
  sqlite3 *database = tally_store_get_database (self);
  GError *cause = NULL;

  if (!tally_database_run (database, error, "DELETE FROM attempts WHERE run_id = ? AND slot = ?",
                           "si", id, (gint64) slot))
    return FALSE;
  if (sqlite3_changes (database) > 0)
    tally_store_queue_sweep (self);

  return conversation_id == NULL
         || tally_database_run (database, &cause,
                                "INSERT INTO attempts (run_id, slot, chat_id) VALUES (?, ?, ?)",
                                "sis", id, (gint64) slot, conversation_id)
         || fail_to_store (cause, error);
}

gboolean
tally_store_reset_errors (TallyStore *self, const char *id, GError **error)
{
  tally_store_queue_sweep (self);

  return tally_database_run (tally_store_get_database (self), error,
                             "DELETE FROM attempts WHERE run_id = ? AND outcome = 'error'", "s",
                             id);
}

gboolean
tally_store_save_attempt (
    TallyStore *self, const char *id, guint slot, const TallyAttempt *attempt, GError **error)
{
  g_autoptr (JsonObject) fields = tally_attempt_to_fields (attempt);
  g_autofree char *json = tally_json_to_string (fields, FALSE);
  GError *cause = NULL;

  if (!tally_database_run (tally_store_get_database (self), &cause,
                           "INSERT INTO attempts VALUES (?1, ?2, NULL, ?3, ?4)"
                           " ON CONFLICT (run_id, slot) DO UPDATE SET outcome = ?3, result = ?4",
                           "siss", id, (gint64) slot, tally_outcome_to_string (attempt->outcome),
                           json))
    return fail_to_store (cause, error);

  tally_store_queue_sync (self);
  return TRUE;
}
