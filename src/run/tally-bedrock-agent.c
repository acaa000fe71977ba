#include "config.h"

#include "run/tally-bedrock-agent.h"

#include "model/tally-bedrock-endpoint.h"

#include <glib/gi18n.h>

enum
{
  ARN_REGION = 3,
  ARN_RESOURCE = 5,
  N_ARN_PARTS
};

static const char *const texts[] = {
  "agentName", "description", "instruction", "foundationModel", "agentArn", NULL,
};

/* They describe AWS's copy, not how the agent behaves. */
static const char *const bookkeeping[] = {
  "agentArn",  "agentId",    "agentStatus", "agentVersion",   "clientToken",        "createdAt",
  "updatedAt", "preparedAt", "version",     "failureReasons", "recommendedActions", NULL,
};

static const struct
{
  const char *field;
  /* The value that turns it off; may be NULL. */
  const char *unused;
  const char *words;
} features[] = {
  { "guardrailConfiguration", NULL, N_ ("The guardrail: nothing here filters what is said") },
  { "promptOverrideConfiguration", NULL, N_ ("Advanced prompts") },
  { "memoryConfiguration", NULL, N_ ("Memory of earlier chats") },
  { "agentCollaboration", "DISABLED", N_ ("Working with other agents") },
  { "orchestrationType", "DEFAULT", N_ ("Custom orchestration") },
  { "customOrchestration", NULL, N_ ("Custom orchestration") },
  { "agentResourceRoleArn", NULL, N_ ("The service role: your own AWS sign-in is used") },
  { "customerEncryptionKeyArn", NULL, N_ ("The encryption key: chats stay on this computer") },
  { "idleSessionTTLInSeconds", NULL, N_ ("The idle timeout: chats stay until you delete them") },
};

static const char *
find_wrapper (JsonObject *printed)
{
  if (json_object_has_member (printed, "agentName"))
    return NULL;
  if (tally_json_get_object (printed, "agent") != NULL)
    return "agent";

  return tally_json_get_object (printed, "agentVersion") != NULL ? "agentVersion" : NULL;
}

static char *
dup_arn_part (const char *arn, guint part)
{
  g_auto (GStrv) parts = g_strsplit (arn, ":", N_ARN_PARTS);

  return g_strdup (
      g_str_has_prefix (arn, "arn:") && g_strv_length (parts) == N_ARN_PARTS ? parts[part] : "");
}

/* Only a model or profile that an account made for itself needs its whole ARN. */
static char *
dup_model (const char *given)
{
  g_autofree char *resource = dup_arn_part (given, ARN_RESOURCE);

  return g_strdup (g_str_has_prefix (resource, "foundation-model/")
                           || g_str_has_prefix (resource, "inference-profile/")
                       ? strchr (resource, '/') + 1
                       : given);
}

static char *
dup_region (JsonObject *agent)
{
  static const char *const arns[] = { "agentArn", "foundationModel" };

  for (gsize i = 0; i < G_N_ELEMENTS (arns); i++)
    {
      g_autofree char *region = dup_arn_part (tally_json_get_string (agent, arns[i]), ARN_REGION);

      if (tally_bedrock_is_region (region))
        return g_steal_pointer (&region);
    }

  return g_strdup ("");
}

/* Bedrock prints its own templates too, for an agent that changes none. */
static gboolean
overrides_prompts (JsonObject *configuration)
{
  JsonArray *prompts = tally_json_get_array (configuration, "promptConfigurations");

  for (guint i = 0; i < tally_json_get_length (prompts); i++)
    if (g_str_equal (
            tally_json_get_string (tally_json_get_object_at (prompts, i), "promptCreationMode"),
            "OVERRIDDEN"))
      return TRUE;

  return *tally_json_get_string (configuration, "overrideLambda") != '\0';
}

static gboolean
is_in_use (JsonObject *agent, const char *field, const char *unused)
{
  JsonObject *object = tally_json_get_object (agent, field);

  if (g_str_equal (field, "promptOverrideConfiguration"))
    return overrides_prompts (object);
  if (object != NULL)
    return json_object_get_size (object) > 0;

  return json_object_has_member (agent, field) && !json_object_get_null_member (agent, field)
         && g_strcmp0 (tally_json_get_string (agent, field), unused) != 0;
}

static gboolean
check_texts (JsonObject *agent, const char *wrapper, GError **error)
{
  for (guint i = 0; texts[i] != NULL; i++)
    {
      JsonNode *node = json_object_get_member (agent, texts[i]);
      g_autofree char *field = g_strconcat (wrapper ?: "", wrapper ? "." : "", texts[i], NULL);

      if (node != NULL && !JSON_NODE_HOLDS_NULL (node)
          && json_node_get_value_type (node) != G_TYPE_STRING)
        g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA, _ ("%s must be text in quotes."),
                     field);
      else if (i == 0 && *tally_json_get_string (agent, texts[i]) == '\0')
        g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA, _ ("%s is missing."), field);
      else
        continue;

      return FALSE;
    }

  return TRUE;
}

gboolean
tally_bedrock_agent_is_in (JsonObject *printed)
{
  return find_wrapper (printed) != NULL
         || (json_object_has_member (printed, "agentArn")
             && !json_object_has_member (printed, "modelProvider")
             && !json_object_has_member (printed, "modelEndpoint"));
}

JsonObject *
tally_bedrock_agent_convert (JsonObject *printed, GPtrArray *left_out, GError **error)
{
  const char *wrapper = find_wrapper (printed);
  JsonObject *agent = wrapper != NULL ? tally_json_get_object (printed, wrapper) : printed;
  g_autofree char *model = dup_model (tally_json_get_string (agent, "foundationModel"));
  g_autofree char *region = dup_region (agent);

  if (!check_texts (agent, wrapper, error))
    return NULL;

  /* The user may have added the groups, beside the object around the agent or inside it. */
  if (wrapper != NULL && json_object_has_member (printed, "actionGroups"))
    json_object_set_member (agent, "actionGroups",
                            json_object_dup_member (printed, "actionGroups"));
  g_ptr_array_add (left_out,
                   g_strdup (json_object_has_member (agent, "actionGroups")
                                 ? _ ("Knowledge bases, which Bedrock does not put into this file")
                                 : _ ("Action groups and knowledge bases, which Bedrock does "
                                      "not put into this file")));
  for (gsize i = 0; i < G_N_ELEMENTS (features); i++)
    {
      if (is_in_use (agent, features[i].field, features[i].unused)
          && !g_ptr_array_find_with_equal_func (left_out, _ (features[i].words), g_str_equal, NULL))
        g_ptr_array_add (left_out, g_strdup (_ (features[i].words)));
      json_object_remove_member (agent, features[i].field);
    }

  for (guint i = 0; bookkeeping[i] != NULL; i++)
    json_object_remove_member (agent, bookkeeping[i]);

  json_object_set_string_member (agent, "modelProvider", "bedrock");
  json_object_set_string_member (agent, "modelEndpoint", region);
  json_object_set_string_member (agent, "foundationModel", model);
  return json_object_ref (agent);
}
