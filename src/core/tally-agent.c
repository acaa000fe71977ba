#include "config.h"

#include "core/tally-agent.h"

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

  /* One for each property, so that a new setting needs only its GParamSpec, and a row in
   * tally-agent-fields.c. */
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

static gboolean
values_equal (guint id, const GValue *a, const GValue *b)
{
  if (id == PROP_MODEL)
    return tally_model_choice_equal (g_value_get_boxed (a), g_value_get_boxed (b));
  if (G_VALUE_HOLDS (a, JSON_TYPE_ARRAY))
    return json_array_equal (g_value_get_boxed (a), g_value_get_boxed (b));

  return g_param_values_cmp (properties[id], a, b) == 0;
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

void
tally_agent_set_version (TallyAgent *self, guint version, const char *alias)
{
  char *copy = g_strdup (alias);

  g_free (self->alias);
  self->alias = copy;
  self->version = version;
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
