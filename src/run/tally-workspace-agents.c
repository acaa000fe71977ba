#include "config.h"

#include "run/tally-workspace-private.h"

#include "base/tally-text.h"
#include "run/tally-action-list.h"
#include "run/tally-agents.h"
#include "run/tally-starters.h"
#include "store/tally-store-import.h"
#include "store/tally-store-tests.h"

#include <glib/gi18n.h>

/* The workspace's list of agents: adding, naming, saving and deleting them. */

/* On a deleted built-in agent: the ID of the fresh one that came in its place. */
#define STAND_IN_KEY "stand-in"

static GListStore *
get_list (TallyWorkspace *self)
{
  return G_LIST_STORE (tally_workspace_get_records (self));
}

static gboolean
is_name_taken (TallyWorkspace *self, const char *name, TallyAgentRecord *except)
{
  g_autoptr (GPtrArray) others = tally_workspace_list_records (self);

  g_ptr_array_remove (others, except);

  return tally_agents_find_name (others, name, NULL) != NULL;
}

static char *
dup_free_name (TallyWorkspace *self, const char *wanted_name, TallyAgentRecord *except)
{
  char *name = g_strdup (wanted_name);

  for (guint number = 2; is_name_taken (self, name, except); number++)
    {
      g_free (name);
      name = g_strdup_printf ("%s %u", wanted_name, number);
    }

  return name;
}

static gboolean
add_agent (TallyWorkspace *self,
           TallyAgent *agent,
           GPtrArray *tests,
           const char *wanted_name,
           GError **error)
{
  g_autofree char *id = g_uuid_string_random ();
  g_autofree char *name = dup_free_name (self, wanted_name, NULL);
  g_autoptr (TallyAgentRecord) record = NULL;

  g_object_set (agent, "name", name, NULL);
  if (!tally_store_import_agent (tally_workspace_get_store (self), id, agent, tests, error))
    return FALSE;

  record = tally_agent_record_new (id, agent, agent);
  g_list_store_append (get_list (self), record);
  tally_workspace_show (self, record, NULL);
  return TRUE;
}

static const TallyModelChoice *
get_current_model (TallyWorkspace *self)
{
  return tally_agent_get_model (
      tally_agent_record_get_prepared (tally_workspace_get_record (self)));
}

gboolean
tally_workspace_add_agent (TallyWorkspace *self, GError **error)
{
  g_autoptr (TallyAgent) agent =
      g_object_new (TALLY_TYPE_AGENT, "model", get_current_model (self), NULL);

  return add_agent (self, agent, NULL, _ ("New agent"), error);
}

gboolean
tally_workspace_add_starter (TallyWorkspace *self, const char *id, GError **error)
{
  g_autoptr (TallyAgent) agent = tally_starters_load (id);

  g_return_val_if_fail (agent != NULL, FALSE);

  g_object_set (agent, "model", get_current_model (self), NULL);
  return add_agent (self, agent, NULL, tally_agent_get_name (agent), error);
}

void
tally_workspace_fit_import (TallyWorkspace *self, TallyAgentFile *file)
{
  g_autoptr (GPtrArray) records = tally_workspace_list_records (self);
  const char *wanted = tally_agent_get_name (file->agent);
  g_autofree char *name =
      dup_free_name (self, tally_text_is_blank (wanted) ? _ ("New agent") : wanted, NULL);

  g_object_set (file->agent, "name", name, NULL);
  tally_agent_file_trust_known_address (file, records);
  if (!file->names_model)
    g_object_set (file->agent, "model", get_current_model (self), NULL);
}

gboolean
tally_workspace_import_agent (TallyWorkspace *self, TallyAgentFile *file, GError **error)
{
  for (guint i = 0; i < tally_json_get_length (tally_agent_get_action_groups (file->agent)); i++)
    tally_action_list_switch (file->agent, i, file->accepted[i]);

  return add_agent (self, file->agent, file->tests, tally_agent_get_name (file->agent), error);
}

gboolean
tally_workspace_duplicate_agent (TallyWorkspace *self, GError **error)
{
  g_autoptr (TallyAgent) agent =
      tally_agent_copy (tally_agent_record_get_draft (tally_workspace_get_record (self)));
  g_autofree char *name = g_strdup_printf (_ ("%s (copy)"), tally_agent_get_name (agent));
  g_autoptr (GPtrArray) tests =
      tally_store_load_tests (tally_workspace_get_store (self),
                              tally_agent_record_get_id (tally_workspace_get_record (self)), error);
  g_autoptr (GPtrArray) copies = g_ptr_array_new_with_free_func (g_object_unref);

  if (tests == NULL)
    return FALSE;

  for (guint i = 0; i < tests->len; i++)
    {
      g_autoptr (JsonObject) fields = tally_test_to_fields (tests->pdata[i]);

      g_ptr_array_add (copies, tally_test_new_from_fields (NULL, fields, "", NULL));
    }

  return add_agent (self, agent, copies, name, error);
}

gboolean
tally_workspace_delete_agent (TallyWorkspace *self, GError **error)
{
  g_autoptr (GPtrArray) others = tally_workspace_list_records (self);
  guint position;

  g_list_store_find (get_list (self), tally_workspace_get_record (self), &position);
  g_ptr_array_remove_index (others, position);

  tally_store_trash (tally_workspace_get_store (self),
                     tally_agent_record_get_id (tally_workspace_get_record (self)));

  if (others->len == 0)
    {
      TallyAgentRecord *stand_in =
          tally_agents_add_stand_in (tally_workspace_get_store (self), error);

      if (stand_in == NULL)
        {
          tally_store_restore (tally_workspace_get_store (self),
                               tally_agent_record_get_id (tally_workspace_get_record (self)));
          return FALSE;
        }
      if (tally_agents_is_built_in (tally_workspace_get_record (self)))
        g_object_set_data_full (G_OBJECT (tally_workspace_get_record (self)), STAND_IN_KEY,
                                g_strdup (tally_agent_record_get_id (stand_in)), g_free);
      g_ptr_array_add (others, stand_in);
      g_list_store_append (get_list (self), stand_in);
    }

  tally_workspace_show (self, others->pdata[MIN (position, others->len - 1)], NULL);
  g_list_store_remove (get_list (self), position);
  return TRUE;
}

gboolean
tally_workspace_restore_agent (TallyWorkspace *self, TallyAgentRecord *record, GError **error)
{
  const char *id = tally_agent_record_get_id (record);
  TallyAgent *saved = tally_agent_record_get_saved (record);
  TallyAgent *prepared = tally_agent_record_get_prepared (record);
  g_autoptr (GPtrArray) listed = tally_workspace_list_records (self);
  TallyAgentRecord *stand_in =
      tally_agents_find_id (listed, g_object_get_data (G_OBJECT (record), STAND_IN_KEY));
  g_autofree char *name = dup_free_name (self, tally_agent_get_name (saved), stand_in);
  g_autoptr (GPtrArray) stored = NULL;
  guint position = 0;

  if (!g_str_equal (name, tally_agent_get_name (saved)))
    {
      g_object_set (saved, "name", name, NULL);
      g_object_set (prepared, "name", name, NULL);
      g_object_set (tally_agent_record_get_draft (record), "name", name, NULL);
    }

  if (tally_store_save_agent (tally_workspace_get_store (self), id, saved, prepared, error)
      && (stand_in == NULL
          || tally_store_delete_agent (tally_workspace_get_store (self),
                                       tally_agent_record_get_id (stand_in), error)))
    stored = tally_store_load_agents (tally_workspace_get_store (self), error);
  if (stored == NULL)
    return FALSE;

  if (stand_in != NULL)
    g_ptr_array_find (listed, stand_in, &position);
  else
    g_ptr_array_find (stored, tally_agents_find_id (stored, id), &position);
  g_list_store_splice (get_list (self), MIN (position, listed->len), stand_in != NULL,
                       (gpointer *) &record, 1);

  if (tally_workspace_get_record (self) == stand_in
      || !tally_chat_get_busy (tally_workspace_get_chat (self)))
    tally_workspace_show (self, record, NULL);
  return TRUE;
}

gboolean
tally_workspace_save (TallyWorkspace *self, TallyAgentRecord *record, GError **error)
{
  TallyAgent *draft = tally_agent_record_get_draft (record);
  const char *name = tally_agent_get_name (draft);

  if (tally_text_is_blank (name))
    {
      g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT,
                           _ ("Give the agent a name first."));
      return FALSE;
    }

  if (is_name_taken (self, name, record))
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_EXISTS,
                   _ ("Another agent is named “%s”. Choose a different name."), name);
      return FALSE;
    }

  if (!tally_store_save_agent (tally_workspace_get_store (self), tally_agent_record_get_id (record),
                               draft, tally_agent_record_get_prepared (record), error))
    return FALSE;

  tally_agent_record_set_saved (record, draft);
  return TRUE;
}
