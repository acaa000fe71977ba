#include "config.h"

#include "store/tally-store-tests.h"

#include "store/tally-store-private.h"

#include <glib/gi18n.h>

static gboolean
read_test_cb (sqlite3_stmt *row, gpointer tests, GError **error)
{
  g_autoptr (JsonObject) fields = tally_json_parse_object (tally_row_get_text (row, 1), -1, error);
  TallyTest *test = NULL;

  if (fields != NULL)
    test = tally_test_new_from_fields (tally_row_get_text (row, 0), fields, "", error);
  if (test != NULL)
    g_ptr_array_add (tests, test);

  return test != NULL;
}

GPtrArray *
tally_store_load_tests (TallyStore *self, const char *agent_id, GError **error)
{
  g_autoptr (GPtrArray) tests = g_ptr_array_new_with_free_func (g_object_unref);
  g_autofree char *trash = tally_store_dup_trash (self);

  if (!tally_database_query (tally_store_get_database (self), read_test_cb, tests, error,
                             "SELECT id, test FROM tests WHERE agent_id = ? AND NOT instr (?, id)"
                             " ORDER BY rowid",
                             "ss", agent_id, trash))
    return NULL;

  return g_steal_pointer (&tests);
}

static gboolean
read_count_cb (sqlite3_stmt *row, gpointer count, GError **error)
{
  *(guint *) count = sqlite3_column_int (row, 0);

  return TRUE;
}

guint
tally_store_count_tests (TallyStore *self, const char *agent_id)
{
  g_autofree char *trash = tally_store_dup_trash (self);
  guint count = 0;

  tally_database_query (tally_store_get_database (self), read_count_cb, &count, NULL,
                        "SELECT count (*) FROM tests WHERE agent_id = ? AND NOT instr (?, id)",
                        "ss", agent_id, trash);

  return count;
}

gboolean
tally_store_save_test (TallyStore *self, const char *agent_id, TallyTest *test, GError **error)
{
  sqlite3 *database = tally_store_get_database (self);
  g_autoptr (JsonObject) fields = tally_test_to_fields (test);
  g_autofree char *json = tally_json_to_string (fields, FALSE);
  g_autoptr (GError) cause = NULL;

  if (!tally_database_run (database, &cause,
                           "INSERT INTO tests SELECT ?1, ?2, ?3"
                           " WHERE (SELECT count (*) FROM tests WHERE agent_id = ?2) < ?4"
                           " OR EXISTS (SELECT 1 FROM tests WHERE id = ?1)"
                           " ON CONFLICT (id) DO UPDATE SET test = ?3",
                           "sssi", tally_test_get_id (test), agent_id, json,
                           (gint64) TALLY_MAX_TESTS))
    {
      if (g_error_matches (cause, G_IO_ERROR, G_IO_ERROR_WRONG_ETAG))
        g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                             _ ("The test cannot be saved, because its agent was deleted."));
      else
        g_propagate_error (error, g_steal_pointer (&cause));
      return FALSE;
    }

  if (sqlite3_changes (database) == 0)
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
                   _ ("An agent can have at most %d tests."), TALLY_MAX_TESTS);
      return FALSE;
    }

  tally_store_queue_sync (self);
  g_signal_emit_by_name (self, "tests-changed");
  return TRUE;
}

gboolean
tally_store_delete_test (TallyStore *self, const char *id, GError **error)
{
  return tally_database_run (tally_store_get_database (self), error,
                             "DELETE FROM tests WHERE id = ?", "s", id);
}
