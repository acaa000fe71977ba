#include "config.h"

#include "run/tally-action-list.h"

/* Copies of the agent share its list, so each change makes a new one. */
static JsonArray *
splice (TallyAgent *agent, guint position, guint n_removed, const TallyActionGroup *added)
{
  JsonArray *before = tally_agent_get_action_groups (agent);
  guint length = tally_json_get_length (before);
  JsonArray *after = json_array_new ();

  for (guint i = 0; i <= length; i++)
    {
      if (added != NULL && i == MIN (position, length))
        json_array_add_object_element (after, tally_action_group_to_fields (added));
      if (i < length && (i < position || i >= position + n_removed))
        json_array_add_element (after, json_array_dup_element (before, i));
    }

  return after;
}

/* The field's path means nothing to someone who has no file before them. */
static const char *
get_advice (const GError *error)
{
  const char *colon = strstr (error->message, ": ");

  return colon != NULL ? colon + strlen (": ") : error->message;
}

int
tally_action_list_find (TallyAgent *agent, const char *name)
{
  JsonArray *list = tally_agent_get_action_groups (agent);

  for (guint i = 0; i < tally_json_get_length (list); i++)
    if (g_str_equal (tally_json_get_string (tally_json_get_object_at (list, i), "actionGroupName"),
                     name))
      return (int) i;

  return -1;
}

TallyActionGroup *
tally_action_list_dup (TallyAgent *agent, guint position)
{
  return tally_action_group_new_from_fields (
      tally_json_get_object_at (tally_agent_get_action_groups (agent), position), "", NULL);
}

gboolean
tally_action_list_put (TallyAgent *agent,
                       const TallyActionGroup *group,
                       guint position,
                       gboolean replaces,
                       GError **error)
{
  g_autoptr (JsonArray) list = splice (agent, position, replaces ? 1 : 0, group);
  g_autoptr (GError) cause = NULL;
  g_autoptr (GPtrArray) checked = tally_action_groups_read (list, &cause);
  g_autofree char *limits = tally_action_groups_dup_limits ();

  if (checked == NULL)
    g_set_error_literal (error, cause->domain, cause->code,
                         group->functions->len > TALLY_MAX_FUNCTIONS ? limits : get_advice (cause));
  else
    g_object_set (agent, "action-groups", list, NULL);

  return checked != NULL;
}

char *
tally_action_list_dup_executor_fault (const TallyActionGroup *group)
{
  g_autoptr (JsonObject) fields = tally_action_group_to_fields (group);
  g_autoptr (TallyActionGroup) checked = NULL;
  g_autoptr (GError) error = NULL;

  json_object_set_string_member (fields, "actionGroupName", "group");
  checked = tally_action_group_new_from_fields (fields, "", &error);

  return checked == NULL ? g_strdup (get_advice (error)) : NULL;
}

void
tally_action_list_remove (TallyAgent *agent, guint position)
{
  g_autoptr (JsonArray) list = splice (agent, position, 1, NULL);

  g_object_set (agent, "action-groups", list, NULL);
}

void
tally_action_list_switch (TallyAgent *agent, guint position, gboolean enabled)
{
  g_autoptr (TallyActionGroup) group = tally_action_list_dup (agent, position);
  g_autoptr (JsonArray) list = NULL;

  group->enabled = enabled;
  list = splice (agent, position, 1, group);
  g_object_set (agent, "action-groups", list, NULL);
}
