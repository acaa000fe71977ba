#include "config.h"

#include "core/tally-action-group.h"
#include "core/tally-agent.h"
#include "core/tally-asset.h"
#include "core/tally-fields.h"

#include <gio/gio.h>
#include <glib/gi18n.h>

#define FORMAT_VERSION 1

typedef struct
{
  const char *property;
  /* NULL for the model, which is spread over several. */
  const char *field;
} Setting;

static const Setting settings[] = {
  { "name", "agentName" },
  { "description", "description" },
  { "instruction", "instruction" },
  { "model", NULL },
  { "code-interpreter", "codeInterpreter" },
  { "user-input", "userInput" },
  { "call-style", "callStyle" },
  { "max-steps", "maxSteps" },
  { "step-timeout", "stepTimeoutSeconds" },
  { "memory", "memoryMB" },
  { "files", "files" },
  { "action-groups", "actionGroups" },
  { "documents", "documents" },
  { "documents-about", "documentsDescription" },
};

static GParamSpec *
find_property (TallyAgent *self, const char *name)
{
  return g_object_class_find_property (G_OBJECT_GET_CLASS (self), name);
}

static gboolean
is_given (JsonObject *file, const char *field)
{
  return json_object_has_member (file, field) && !json_object_get_null_member (file, field);
}

static gboolean
check_type (JsonObject *file, const char *field, GType type, GError **error)
{
  if (!is_given (file, field)
      || json_node_get_value_type (json_object_get_member (file, field)) == type)
    return TRUE;

  g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
               type == G_TYPE_STRING    ? _ ("%s must be text in quotes.")
               : type == G_TYPE_BOOLEAN ? _ ("%s must be true or false.")
                                        : _ ("%s must be a whole number."),
               field);
  return FALSE;
}

static gboolean
check_range (gint64 value, guint minimum, guint maximum, const char *label, GError **error)
{
  if (value >= minimum && value <= maximum)
    return TRUE;

  g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
               _ ("%s must be a whole number from %u to %u."), label, minimum, maximum);
  return FALSE;
}

static gboolean
check_list (JsonObject *file, const char *field, GError **error)
{
  g_autoptr (GPtrArray) groups = NULL;

  if (!g_str_equal (field, "actionGroups"))
    return tally_asset_check_list (json_object_get_member (file, field), field, error);

  if (tally_fields_check_list (file, "", field, TALLY_MAX_ACTION_GROUPS, error))
    groups = tally_action_groups_read (tally_json_get_array (file, field), error);

  return groups != NULL;
}

static gboolean
read_field (TallyAgent *self, JsonObject *file, const Setting *setting, GError **error)
{
  const char *field = setting->field;
  GType type = find_property (self, setting->property)->value_type;
  g_auto (GValue) value = G_VALUE_INIT;

  if (field == NULL || !is_given (file, field))
    return TRUE;

  if (type == G_TYPE_UINT)
    return check_type (file, field, G_TYPE_INT64, error)
           && tally_agent_set_limit (self, setting->property, tally_json_get_int (file, field),
                                     field, error);

  if (G_TYPE_IS_ENUM (type))
    return tally_agent_set_option (self, setting->property, tally_json_get_string (file, field),
                                   field, error);

  if (type == JSON_TYPE_ARRAY ? !check_list (file, field, error)
                              : !check_type (file, field, type, error))
    return FALSE;

  if (type == JSON_TYPE_ARRAY)
    g_value_set_boxed (g_value_init (&value, type), tally_json_get_array (file, field));
  else
    json_node_get_value (json_object_get_member (file, field), &value);
  g_object_set_property (G_OBJECT (self), setting->property, &value);
  return TRUE;
}

static gboolean
read_model (TallyAgent *self, JsonObject *file, GError **error)
{
  const char *provider_name = tally_json_get_string (file, "modelProvider");
  const char *endpoint = tally_json_get_string (file, "modelEndpoint");
  gint64 context_tokens = tally_json_get_int (file, "contextTokens");
  TallyProvider provider = *endpoint != '\0' ? TALLY_PROVIDER_OPENAI : TALLY_PROVIDER_LOCAL;
  g_autoptr (TallyModelChoice) model = NULL;

  if (!check_type (file, "modelProvider", G_TYPE_STRING, error)
      || !check_type (file, "modelEndpoint", G_TYPE_STRING, error)
      || !check_type (file, "foundationModel", G_TYPE_STRING, error)
      || !check_type (file, "awsProfile", G_TYPE_STRING, error)
      || !check_type (file, "contextTokens", G_TYPE_INT64, error)
      || !check_range (context_tokens, 0, TALLY_MAX_CONTEXT_TOKENS, "contextTokens", error))
    return FALSE;

  if (*provider_name != '\0' && !tally_provider_from_string (provider_name, &provider, error))
    {
      g_prefix_error (error, "modelProvider: ");
      return FALSE;
    }

  model = tally_model_choice_new (provider, endpoint,
                                  tally_json_get_string (file, "foundationModel"), context_tokens);
  tally_model_choice_set_profile (model, tally_json_get_string (file, "awsProfile"));
  model->is_foreign = tally_json_get_boolean (file, "foreignEndpoint");
  g_object_set (self, "model", model, NULL);
  return TRUE;
}

static void
write_model (const TallyModelChoice *model, JsonObject *file)
{
  json_object_set_string_member (file, "modelProvider", tally_provider_to_string (model->provider));
  json_object_set_string_member (file, "modelEndpoint", model->endpoint);
  json_object_set_string_member (file, "foundationModel", model->model);
  json_object_set_int_member (file, "contextTokens", model->context_tokens);
  if (*model->profile != '\0')
    json_object_set_string_member (file, "awsProfile", model->profile);
  if (model->is_foreign)
    json_object_set_boolean_member (file, "foreignEndpoint", TRUE);
}

static void
write_field (TallyAgent *self, JsonObject *file, const Setting *setting)
{
  const char *field = setting->field;
  g_auto (GValue) value = G_VALUE_INIT;

  g_object_get_property (G_OBJECT (self), setting->property, &value);
  if (field == NULL)
    write_model (g_value_get_boxed (&value), file);
  else if (G_VALUE_HOLDS_UINT (&value))
    json_object_set_int_member (file, field, g_value_get_uint (&value));
  else if (G_VALUE_HOLDS_ENUM (&value))
    json_object_set_string_member (
        file, field,
        g_enum_get_value (G_PARAM_SPEC_ENUM (find_property (self, setting->property))->enum_class,
                          g_value_get_enum (&value))
            ->value_nick);
  else if (G_VALUE_HOLDS_BOOLEAN (&value))
    json_object_set_boolean_member (file, field, g_value_get_boolean (&value));
  else if (G_VALUE_HOLDS_STRING (&value))
    json_object_set_string_member (file, field, g_value_get_string (&value));
  else if (json_array_get_length (g_value_get_boxed (&value)) > 0)
    json_object_set_array_member (file, field, g_value_dup_boxed (&value));
}

TallyAgent *
tally_agent_new_from_fields (JsonObject *file, GError **error)
{
  g_autoptr (TallyAgent) self = g_object_new (TALLY_TYPE_AGENT, NULL);

  if (tally_json_get_int (file, "formatVersion") > FORMAT_VERSION)
    {
      g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED,
                           _ ("This agent comes from a newer Sandtally. Update to open it."));
      return NULL;
    }

  for (gsize i = 0; i < G_N_ELEMENTS (settings); i++)
    if (!read_field (self, file, &settings[i], error))
      return NULL;

  if (!read_model (self, file, error))
    return NULL;

  if (*tally_agent_get_name (self) == '\0')
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA, _ ("%s is missing."), "agentName");
      return NULL;
    }

  return g_steal_pointer (&self);
}

TallyAgent *
tally_agent_new_from_json (const char *text, GError **error)
{
  g_autoptr (JsonObject) file = tally_json_parse_object (text, -1, error);

  return file != NULL ? tally_agent_new_from_fields (file, error) : NULL;
}

JsonObject *
tally_agent_to_fields (TallyAgent *self)
{
  JsonObject *file = tally_json_new ("i:formatVersion", (gint64) FORMAT_VERSION, NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (settings); i++)
    write_field (self, file, &settings[i]);

  return file;
}

char *
tally_agent_to_json (TallyAgent *self)
{
  g_autoptr (JsonObject) file = tally_agent_to_fields (self);

  return tally_json_to_string (file, TRUE);
}

gboolean
tally_agent_set_limit (
    TallyAgent *self, const char *property, gint64 value, const char *label, GError **error)
{
  GParamSpecUInt *range = G_PARAM_SPEC_UINT (find_property (self, property));

  if (!check_range (value, range->minimum, range->maximum, label, error))
    return FALSE;

  g_object_set (self, property, (guint) value, NULL);
  return TRUE;
}

gboolean
tally_agent_set_option (
    TallyAgent *self, const char *property, const char *value, const char *label, GError **error)
{
  GEnumClass *options = G_PARAM_SPEC_ENUM (find_property (self, property))->enum_class;
  g_autoptr (GString) known = g_string_new (NULL);

  for (guint i = 0; i < options->n_values; i++)
    {
      if (g_ascii_strcasecmp (value, options->values[i].value_nick) == 0)
        {
          g_object_set (self, property, options->values[i].value, NULL);
          return TRUE;
        }
      g_string_append_printf (known, "%s%s", i > 0 ? ", " : "", options->values[i].value_nick);
    }

  g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA, _ ("%s must be one of: %s."), label,
               known->str);
  return FALSE;
}
