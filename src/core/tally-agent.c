#include "config.h"

#include "core/tally-agent.h"

#include "core/tally-action-group.h"
#include "core/tally-asset.h"
#include "core/tally-fields.h"

#include <gio/gio.h>
#include <glib/gi18n.h>

#define FORMAT_VERSION 1

enum
{
  PROP_0,
  PROP_NAME,
  PROP_DESCRIPTION,
  PROP_INSTRUCTION,
  PROP_MODEL,
  PROP_CODE_INTERPRETER,
  PROP_USER_INPUT,
  PROP_CALL_STYLE,
  PROP_MAX_STEPS,
  PROP_STEP_TIMEOUT,
  PROP_MEMORY,
  PROP_FILES,
  PROP_ACTION_GROUPS,
  PROP_DOCUMENTS,
  PROP_DOCUMENTS_ABOUT,
  N_PROPS
};

struct _TallyAgent
{
  GObject parent_instance;

  /* One for each property, so that a new setting needs only its GParamSpec and field name. */
  GValue values[N_PROPS];
  guint version;
  char *alias;
};

G_DEFINE_FINAL_TYPE (TallyAgent, tally_agent, G_TYPE_OBJECT)

G_DEFINE_ENUM_TYPE (TallyCallStyle,
                    tally_call_style,
                    G_DEFINE_ENUM_VALUE (TALLY_CALLS_UNSET, "auto"),
                    G_DEFINE_ENUM_VALUE (TALLY_CALLS_NATIVE, "native"),
                    G_DEFINE_ENUM_VALUE (TALLY_CALLS_FENCED, "fenced"))

static GParamSpec *properties[N_PROPS];

/* The model is spread over several fields, which read_model() and write_model() handle. */
static const char *const field_names[N_PROPS] = {
  [PROP_NAME] = "agentName",
  [PROP_DESCRIPTION] = "description",
  [PROP_INSTRUCTION] = "instruction",
  [PROP_CODE_INTERPRETER] = "codeInterpreter",
  [PROP_USER_INPUT] = "userInput",
  [PROP_CALL_STYLE] = "callStyle",
  [PROP_MAX_STEPS] = "maxSteps",
  [PROP_STEP_TIMEOUT] = "stepTimeoutSeconds",
  [PROP_MEMORY] = "memoryMB",
  [PROP_FILES] = "files",
  [PROP_ACTION_GROUPS] = "actionGroups",
  [PROP_DOCUMENTS] = "documents",
  [PROP_DOCUMENTS_ABOUT] = "documentsDescription",
};

static gboolean
values_equal (guint id, const GValue *a, const GValue *b)
{
  if (id == PROP_MODEL)
    return tally_model_choice_equal (g_value_get_boxed (a), g_value_get_boxed (b));
  if (G_VALUE_HOLDS (a, JSON_TYPE_ARRAY))
    return json_array_equal (g_value_get_boxed (a), g_value_get_boxed (b));

  return g_param_values_cmp (properties[id], a, b) == 0;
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
check_list (JsonObject *file, guint id, GError **error)
{
  const char *field = field_names[id];
  g_autoptr (GPtrArray) groups = NULL;

  if (id != PROP_ACTION_GROUPS)
    return tally_asset_check_list (json_object_get_member (file, field), field, error);

  if (tally_fields_check_list (file, "", field, TALLY_MAX_ACTION_GROUPS, error))
    groups = tally_action_groups_read (tally_json_get_array (file, field), error);

  return groups != NULL;
}

static gboolean
read_field (TallyAgent *self, JsonObject *file, guint id, GError **error)
{
  const char *field = field_names[id];
  GType type = properties[id]->value_type;
  g_auto (GValue) value = G_VALUE_INIT;

  if (field == NULL || !is_given (file, field))
    return TRUE;

  if (type == G_TYPE_UINT)
    return check_type (file, field, G_TYPE_INT64, error)
           && tally_agent_set_limit (self, properties[id]->name, tally_json_get_int (file, field),
                                     field, error);

  if (G_TYPE_IS_ENUM (type))
    return tally_agent_set_option (self, properties[id]->name, tally_json_get_string (file, field),
                                   field, error);

  if (type == JSON_TYPE_ARRAY ? !check_list (file, id, error)
                              : !check_type (file, field, type, error))
    return FALSE;

  if (type == JSON_TYPE_ARRAY)
    g_value_set_boxed (g_value_init (&value, type), tally_json_get_array (file, field));
  else
    json_node_get_value (json_object_get_member (file, field), &value);
  g_value_copy (&value, &self->values[id]);
  return TRUE;
}

static gboolean
read_model (TallyAgent *self, JsonObject *file, GError **error)
{
  const char *provider_name = tally_json_get_string (file, "modelProvider");
  const char *endpoint = tally_json_get_string (file, "modelEndpoint");
  gint64 context_tokens = tally_json_get_int (file, "contextTokens");
  TallyProvider provider = *endpoint != '\0' ? TALLY_PROVIDER_OPENAI : TALLY_PROVIDER_LOCAL;
  TallyModelChoice *model;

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
  g_value_take_boxed (&self->values[PROP_MODEL], model);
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
tally_agent_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  g_value_copy (&TALLY_AGENT (object)->values[id], value);
}

static void
tally_agent_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  GValue *current = &TALLY_AGENT (object)->values[id];

  if (values_equal (id, current, value))
    return;

  g_value_copy (value, current);
  g_object_notify_by_pspec (object, pspec);
}

static void
tally_agent_finalize (GObject *object)
{
  for (guint id = 1; id < N_PROPS; id++)
    g_value_unset (&TALLY_AGENT (object)->values[id]);
  g_free (TALLY_AGENT (object)->alias);

  G_OBJECT_CLASS (tally_agent_parent_class)->finalize (object);
}

static void
tally_agent_class_init (TallyAgentClass *klass)
{
  const GParamFlags flags = G_PARAM_READWRITE | G_PARAM_EXPLICIT_NOTIFY | G_PARAM_STATIC_STRINGS;
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->get_property = tally_agent_get_property;
  object_class->set_property = tally_agent_set_property;
  object_class->finalize = tally_agent_finalize;

  properties[PROP_NAME] = g_param_spec_string ("name", NULL, NULL, "", flags);
  properties[PROP_DESCRIPTION] = g_param_spec_string ("description", NULL, NULL, "", flags);
  properties[PROP_INSTRUCTION] = g_param_spec_string ("instruction", NULL, NULL, "", flags);
  properties[PROP_MODEL] = g_param_spec_boxed ("model", NULL, NULL, TALLY_TYPE_MODEL_CHOICE, flags);
  properties[PROP_CODE_INTERPRETER] =
      g_param_spec_boolean ("code-interpreter", NULL, NULL, TRUE, flags);
  properties[PROP_USER_INPUT] = g_param_spec_boolean ("user-input", NULL, NULL, TRUE, flags);
  properties[PROP_CALL_STYLE] =
      g_param_spec_enum ("call-style", NULL, NULL, TALLY_TYPE_CALL_STYLE, TALLY_CALLS_UNSET, flags);
  properties[PROP_MAX_STEPS] = g_param_spec_uint ("max-steps", NULL, NULL, 1, 1000, 12, flags);
  properties[PROP_STEP_TIMEOUT] =
      g_param_spec_uint ("step-timeout", NULL, NULL, 1, 86400, 120, flags);
  properties[PROP_MEMORY] = g_param_spec_uint ("memory", NULL, NULL, 512, 1048576, 4096, flags);
  properties[PROP_FILES] = g_param_spec_boxed ("files", NULL, NULL, JSON_TYPE_ARRAY, flags);
  properties[PROP_ACTION_GROUPS] =
      g_param_spec_boxed ("action-groups", NULL, NULL, JSON_TYPE_ARRAY, flags);
  properties[PROP_DOCUMENTS] = g_param_spec_boxed ("documents", NULL, NULL, JSON_TYPE_ARRAY, flags);
  properties[PROP_DOCUMENTS_ABOUT] = g_param_spec_string ("documents-about", NULL, NULL, "", flags);

  g_object_class_install_properties (object_class, N_PROPS, properties);
}

static void
tally_agent_init (TallyAgent *self)
{
  for (guint id = 1; id < N_PROPS; id++)
    {
      g_param_value_set_default (properties[id], &self->values[id]);
      if (properties[id]->value_type == JSON_TYPE_ARRAY)
        g_value_take_boxed (&self->values[id], json_array_new ());
    }

  g_value_take_boxed (&self->values[PROP_MODEL],
                      tally_model_choice_new (TALLY_PROVIDER_LOCAL, NULL, NULL, 0));
}

TallyAgent *
tally_agent_new (const char *name)
{
  return g_object_new (TALLY_TYPE_AGENT, "name", name, NULL);
}

TallyAgent *
tally_agent_copy (TallyAgent *self)
{
  TallyAgent *copy = g_object_new (TALLY_TYPE_AGENT, NULL);

  for (guint id = 1; id < N_PROPS; id++)
    g_value_copy (&self->values[id], &copy->values[id]);
  tally_agent_set_version (copy, self->version, self->alias);

  return copy;
}

gboolean
tally_agent_equal (TallyAgent *a, TallyAgent *b)
{
  for (guint id = 1; id < N_PROPS; id++)
    if (!values_equal (id, &a->values[id], &b->values[id]))
      return FALSE;

  return TRUE;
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

  for (guint id = 1; id < N_PROPS; id++)
    if (!read_field (self, file, id, error))
      return NULL;

  if (!read_model (self, file, error))
    return NULL;

  if (*tally_agent_get_name (self) == '\0')
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA, _ ("%s is missing."),
                   field_names[PROP_NAME]);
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

  for (guint id = 1; id < N_PROPS; id++)
    {
      const GValue *value = &self->values[id];

      if (id == PROP_MODEL)
        write_model (g_value_get_boxed (value), file);
      else if (G_VALUE_HOLDS_UINT (value))
        json_object_set_int_member (file, field_names[id], g_value_get_uint (value));
      else if (G_VALUE_HOLDS_ENUM (value))
        json_object_set_string_member (
            file, field_names[id],
            g_enum_get_value (G_PARAM_SPEC_ENUM (properties[id])->enum_class,
                              g_value_get_enum (value))
                ->value_nick);
      else if (G_VALUE_HOLDS_BOOLEAN (value))
        json_object_set_boolean_member (file, field_names[id], g_value_get_boolean (value));
      else if (G_VALUE_HOLDS_STRING (value))
        json_object_set_string_member (file, field_names[id], g_value_get_string (value));
      else if (json_array_get_length (g_value_get_boxed (value)) > 0)
        json_object_set_array_member (file, field_names[id], g_value_dup_boxed (value));
    }

  return file;
}

char *
tally_agent_to_json (TallyAgent *self)
{
  g_autoptr (JsonObject) file = tally_agent_to_fields (self);

  return tally_json_to_string (file, TRUE);
}

void
tally_agent_set_version (TallyAgent *self, guint version, const char *alias)
{
  g_autofree char *previous = self->alias;

  self->version = version;
  self->alias = g_strdup (alias);
}

guint
tally_agent_get_version (TallyAgent *self)
{
  return self->version;
}

const char *
tally_agent_get_alias (TallyAgent *self)
{
  return self->alias != NULL ? self->alias : "";
}

gboolean
tally_agent_set_limit (
    TallyAgent *self, const char *property, gint64 value, const char *label, GError **error)
{
  GParamSpecUInt *range =
      G_PARAM_SPEC_UINT (g_object_class_find_property (G_OBJECT_GET_CLASS (self), property));

  if (!check_range (value, range->minimum, range->maximum, label, error))
    return FALSE;

  g_object_set (self, property, (guint) value, NULL);
  return TRUE;
}

gboolean
tally_agent_set_option (
    TallyAgent *self, const char *property, const char *value, const char *label, GError **error)
{
  GEnumClass *options =
      G_PARAM_SPEC_ENUM (g_object_class_find_property (G_OBJECT_GET_CLASS (self), property))
          ->enum_class;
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

const char *
tally_agent_get_name (TallyAgent *self)
{
  return g_value_get_string (&self->values[PROP_NAME]);
}

const char *
tally_agent_get_description (TallyAgent *self)
{
  return g_value_get_string (&self->values[PROP_DESCRIPTION]);
}

const char *
tally_agent_get_instruction (TallyAgent *self)
{
  return g_value_get_string (&self->values[PROP_INSTRUCTION]);
}

const TallyModelChoice *
tally_agent_get_model (TallyAgent *self)
{
  return g_value_get_boxed (&self->values[PROP_MODEL]);
}

gboolean
tally_agent_get_code_interpreter (TallyAgent *self)
{
  return g_value_get_boolean (&self->values[PROP_CODE_INTERPRETER]);
}

gboolean
tally_agent_get_user_input (TallyAgent *self)
{
  return g_value_get_boolean (&self->values[PROP_USER_INPUT]);
}

TallyCallStyle
tally_agent_get_call_style (TallyAgent *self)
{
  return g_value_get_enum (&self->values[PROP_CALL_STYLE]);
}

guint
tally_agent_get_max_steps (TallyAgent *self)
{
  return g_value_get_uint (&self->values[PROP_MAX_STEPS]);
}

guint
tally_agent_get_step_timeout_s (TallyAgent *self)
{
  return g_value_get_uint (&self->values[PROP_STEP_TIMEOUT]);
}

guint
tally_agent_get_memory_mb (TallyAgent *self)
{
  return g_value_get_uint (&self->values[PROP_MEMORY]);
}

JsonArray *
tally_agent_get_files (TallyAgent *self)
{
  return g_value_get_boxed (&self->values[PROP_FILES]);
}

JsonArray *
tally_agent_get_action_groups (TallyAgent *self)
{
  return g_value_get_boxed (&self->values[PROP_ACTION_GROUPS]);
}

JsonArray *
tally_agent_get_documents (TallyAgent *self)
{
  return g_value_get_boxed (&self->values[PROP_DOCUMENTS]);
}

const char *
tally_agent_get_documents_about (TallyAgent *self)
{
  return g_value_get_string (&self->values[PROP_DOCUMENTS_ABOUT]);
}
