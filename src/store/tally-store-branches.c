#include "config.h"

#include "store/tally-store-branches.h"

#include "store/tally-store-private.h"

static gboolean
read_branch_cb (sqlite3_stmt *row, gpointer branches, GError **error)
{
  tally_branches_add (branches, tally_row_get_text (row, 0), tally_row_get_text (row, 1),
                      sqlite3_column_int (row, 2), sqlite3_column_int64 (row, 3));
  return TRUE;
}

static char *
dup_automatic_title (TallyConversation *conversation)
{
  char *title = NULL;

  for (guint i = 0; title == NULL; i++)
    title = tally_store_dup_title (tally_conversation_get_event (conversation, i));

  return title;
}

TallyConversation *
tally_store_add_branch (
    TallyStore *self, TallyConversation *parent, guint turn, GPtrArray *events, GError **error)
{
  sqlite3 *database = tally_store_get_database (self);
  g_autofree char *id = g_uuid_string_random ();
  g_autoptr (TallyConversation) branch = tally_conversation_new_branch (parent, id);
  g_autofree char *parent_title = dup_automatic_title (parent);
  g_autofree char *title = NULL;
  gboolean stored;

  for (guint i = 0; i < events->len; i++)
    tally_conversation_append (branch, events->pdata[i]);
  title = dup_automatic_title (branch);

  /* A title that the user gave stays. Had the parent been deleted elsewhere, there would be no row,
   * and the events are refused. */
  stored =
      tally_database_run (database, error, "BEGIN IMMEDIATE", "")
      && tally_database_run (database, error,
                             "INSERT INTO conversations (id, agent_id, title, updated_us,"
                             " root_id, parent_id, branch_turn)"
                             " SELECT ?, agent_id, iif (title = ?, ?, title), ?, root_id, id, ?"
                             " FROM conversations WHERE id = ?",
                             "sssiis", id, parent_title, title, g_get_real_time (), (gint64) turn,
                             tally_conversation_get_id (parent));

  for (guint i = 0; stored && i < events->len; i++)
    stored = tally_store_insert_event (self, id, i, events->pdata[i], error);

  if (!tally_database_end (database, stored, error))
    return NULL;

  tally_store_queue_sync (self);
  return g_steal_pointer (&branch);
}

TallyBranches *
tally_store_load_branches (TallyStore *self, TallyConversation *conversation)
{
  TallyBranches *branches = tally_branches_new ();

  tally_database_query (tally_store_get_database (self), read_branch_cb, branches, NULL,
                        "SELECT id, parent_id, branch_turn, updated_us FROM conversations"
                        " WHERE root_id = ? ORDER BY rowid",
                        "s", tally_conversation_get_root_id (conversation));

  return branches;
}

char *
tally_store_load_title (TallyStore *self, TallyConversation *conversation)
{
  char *title = NULL;

  tally_database_query (tally_store_get_database (self), tally_row_dup_text_cb, &title, NULL,
                        "SELECT title FROM conversations WHERE id = ?", "s",
                        tally_conversation_get_id (conversation));

  return title ?: g_strdup ("");
}
