#include "config.h"

#include "run/tally-bedrock-groups.h"

#include "base/tally-text.h"
#include "core/tally-action-group.h"
#include "core/tally-fields.h"

#include <glib/gi18n.h>

#define SHOWN_CHARS 60

/* They describe AWS's copy, not what the group does. */
static const char *const bookkeeping[] = {
  "actionGroupId", "agentId", "agentVersion", "clientToken", "createdAt", "updatedAt", NULL,
};

static const struct
{
  const char *signature, *field;
} switches[] = {
  { "AMAZON.CodeInterpreter", "codeInterpreter" },
  { "AMAZON.UserInput", "userInput" },
};

/* Bedrock prints it under one name, and takes it under another. */
static const char *
get_signature (JsonObject *group)
{
  return tally_json_get_string (group, json_object_has_member (group, "parentActionSignature")
                                           ? "parentActionSignature"
                                           : "parentActionGroupSignature");
}

/* Whether the group stands for one of our switches, which the file's own field overrides. */
static gboolean
set_switch (JsonObject *fields, JsonObject *group)
{
  for (gsize i = 0; i < G_N_ELEMENTS (switches); i++)
    if (g_str_equal (get_signature (group), switches[i].signature))
      {
        if (!json_object_has_member (fields, switches[i].field))
          json_object_set_boolean_member (
              fields, switches[i].field,
              g_ascii_strcasecmp (tally_json_get_string (group, "actionGroupState"), "DISABLED"));
        return TRUE;
      }

  return FALSE;
}

/* NULL if the group can be carried over. */
static char *
dup_loss (JsonObject *group)
{
  JsonObject *executor = tally_json_get_object (group, "actionGroupExecutor");
  g_autofree char *name =
      tally_text_shorten (tally_json_get_string (group, "actionGroupName"), SHOWN_CHARS);

  if (*get_signature (group) != '\0')
    return g_strdup_printf (_ ("The action group “%s”, which is built into Bedrock"), name);
  if (tally_json_get_object (group, "apiSchema") != NULL)
    return g_strdup_printf (_ ("The action group “%s”, which has an OpenAPI schema"), name);
  if (*tally_json_get_string (executor, "customControl") != '\0')
    return g_strdup_printf (_ ("The action group “%s”, which returns control to an application"),
                            name);

  return NULL;
}

gboolean
tally_bedrock_groups_convert (JsonObject *fields, GPtrArray *left_out, GError **error)
{
  JsonArray *given = tally_json_get_array (fields, "actionGroups");
  g_autoptr (JsonArray) kept = json_array_new ();

  if (given == NULL)
    return TRUE;
  if (json_array_get_length (given) > TALLY_MAX_ACTION_GROUPS + G_N_ELEMENTS (switches))
    return tally_fields_check_list (fields, "", "actionGroups", TALLY_MAX_ACTION_GROUPS, error);

  for (guint i = 0; i < json_array_get_length (given); i++)
    {
      JsonObject *item = tally_json_get_object_at (given, i);
      JsonObject *group = tally_json_get_object (item, "agentActionGroup") ?: item;
      /* Checked here, where it still has the position that it has in the file. */
      g_autofree char *path = tally_fields_dup_item_path ("", "actionGroups", i);
      g_autoptr (TallyActionGroup) checked = NULL;
      char *loss;

      if (group != NULL && set_switch (fields, group))
        continue;
      if (group != NULL && (loss = dup_loss (group)) != NULL)
        {
          g_ptr_array_add (left_out, loss);
          continue;
        }

      for (guint j = 0; group != NULL && bookkeeping[j] != NULL; j++)
        json_object_remove_member (group, bookkeeping[j]);
      checked = tally_action_group_new_from_fields (group, path, error);
      if (checked == NULL)
        return FALSE;
      json_array_add_object_element (kept, json_object_ref (group));
    }

  json_object_set_array_member (fields, "actionGroups", g_steal_pointer (&kept));
  return TRUE;
}
