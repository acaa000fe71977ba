#include "config.h"

#include "core/tally-function.h"

#include "core/tally-fields.h"

#include <glib/gi18n.h>

#define MAX_SCHEMA_BYTES (64 << 10)

const char *const tally_parameter_types[] = { "string",  "number", "integer",
                                              "boolean", "array",  NULL };

static const char *const confirmations[] = { "ENABLED", "DISABLED", NULL };

static void
parameter_free (gpointer data)
{
  TallyParameter *parameter = data;

  g_free (parameter->name);
  g_free (parameter->description);
  g_free (parameter);
}

static gboolean
read_parameter (
    TallyFunction *self, JsonObject *all, const char *name, const char *path, GError **error)
{
  JsonObject *fields = tally_json_get_object (all, name);
  const char *fault = tally_action_name_find_fault (name);
  g_autofree char *place = tally_fields_dup_path (path, name);
  guint type;

  if (fault != NULL)
    return tally_fields_refuse (path, name, fault, error);

  if (!tally_fields_check_object (
          fields, place, (const char *const[]){ "type", "description", "required", NULL }, error)
      || !tally_fields_check_text (fields, place, "description", TALLY_ACTION_MAX_DESCRIPTION_CHARS,
                                   error)
      || !tally_fields_read_choice (fields, place, "type", tally_parameter_types, &type, error))
    return FALSE;

  if (json_object_has_member (fields, "required")
      && json_node_get_value_type (json_object_get_member (fields, "required")) != G_TYPE_BOOLEAN)
    return tally_fields_refuse (place, "required", _ ("Write true or false."), error);

  tally_function_add_parameter (self, name, tally_json_get_string (fields, "description"), type,
                                tally_json_get_boolean (fields, "required"));
  return TRUE;
}

static gboolean
read_parameters (TallyFunction *self, JsonObject *fields, const char *path, GError **error)
{
  JsonObject *all = tally_json_get_object (fields, "parameters");
  g_autoptr (GList) names = all != NULL ? json_object_get_members (all) : NULL;
  g_autofree char *place = tally_fields_dup_path (path, "parameters");
  g_autofree char *advice =
      g_strdup_printf (_ ("Give an object with up to %u parameters, each under its name."),
                       TALLY_FUNCTION_MAX_PARAMETERS);

  if (json_object_has_member (fields, "parameters")
      && (all == NULL || json_object_get_size (all) > TALLY_FUNCTION_MAX_PARAMETERS))
    return tally_fields_refuse (path, "parameters", advice, error);

  for (GList *link = names; link != NULL; link = link->next)
    if (!read_parameter (self, all, link->data, place, error))
      return FALSE;

  return TRUE;
}

static gboolean
read_schema (TallyFunction *self, JsonObject *fields, const char *path, GError **error)
{
  JsonObject *schema = tally_json_get_object (fields, "inputSchema");
  g_autofree char *text = schema != NULL ? tally_json_to_string (schema, FALSE) : NULL;

  if (!json_object_has_member (fields, "inputSchema"))
    return TRUE;
  if (schema == NULL || strlen (text) > MAX_SCHEMA_BYTES || self->parameters->len > 0)
    return tally_fields_refuse (
        path, "inputSchema", _ ("Give a JSON Schema of up to 64 kB, and no parameters beside it."),
        error);

  self->input_schema = tally_json_copy (schema);
  return TRUE;
}

TallyFunction *
tally_function_new (const char *name, const char *description)
{
  TallyFunction *self = g_new0 (TallyFunction, 1);

  self->name = g_strdup (name);
  self->description = g_strdup (description);
  self->needs_consent = TRUE;
  self->parameters = g_ptr_array_new_with_free_func (parameter_free);

  return self;
}

TallyFunction *
tally_function_copy (const TallyFunction *self)
{
  TallyFunction *copy = tally_function_new (self->name, self->description);

  copy->needs_consent = self->needs_consent;
  copy->input_schema = self->input_schema != NULL ? tally_json_copy (self->input_schema) : NULL;
  for (guint i = 0; i < self->parameters->len; i++)
    {
      const TallyParameter *parameter = self->parameters->pdata[i];

      tally_function_add_parameter (copy, parameter->name, parameter->description, parameter->type,
                                    parameter->required);
    }

  return copy;
}

void
tally_function_free (TallyFunction *self)
{
  g_free (self->name);
  g_free (self->description);
  g_ptr_array_unref (self->parameters);
  g_clear_pointer (&self->input_schema, json_object_unref);
  g_free (self);
}

void
tally_function_add_parameter (TallyFunction *self,
                              const char *name,
                              const char *description,
                              TallyParameterType type,
                              gboolean required)
{
  TallyParameter parameter = { g_strdup (name), g_strdup (description), type, required };

  g_ptr_array_add (self->parameters, g_memdup2 (&parameter, sizeof parameter));
}

TallyFunction *
tally_function_new_from_fields (JsonObject *fields, const char *path, GError **error)
{
  const char *const known[] = { "name",       "description", "requireConfirmation",
                                "parameters", "inputSchema", NULL };
  g_autoptr (TallyFunction) self = tally_function_new (
      tally_json_get_string (fields, "name"), tally_json_get_string (fields, "description"));
  const char *fault = tally_action_name_find_fault (self->name);
  guint confirmation;

  if (!tally_fields_check_object (fields, path, known, error)
      || (fault != NULL && !tally_fields_refuse (path, "name", fault, error))
      || !tally_fields_check_text (fields, path, "description", TALLY_ACTION_MAX_DESCRIPTION_CHARS,
                                   error)
      || !tally_fields_read_choice (fields, path, "requireConfirmation", confirmations,
                                    &confirmation, error)
      || !read_parameters (self, fields, path, error) || !read_schema (self, fields, path, error))
    return NULL;

  self->needs_consent = confirmation == 0;
  return g_steal_pointer (&self);
}

/* What the agent file and JSON Schema have in common. */
static JsonObject *
describe_parameter (const TallyParameter *parameter)
{
  return tally_json_new ("s:type", tally_parameter_types[parameter->type], "s:description",
                         *parameter->description != '\0' ? parameter->description : NULL, NULL);
}

JsonObject *
tally_function_to_fields (const TallyFunction *self)
{
  JsonObject *parameters = self->parameters->len > 0 ? json_object_new () : NULL;

  for (guint i = 0; i < self->parameters->len; i++)
    {
      const TallyParameter *parameter = self->parameters->pdata[i];
      JsonObject *fields = describe_parameter (parameter);

      json_object_set_boolean_member (fields, "required", parameter->required);
      json_object_set_object_member (parameters, parameter->name, fields);
    }

  return tally_json_new (
      "s:name", self->name, "s:description", self->description, "s:requireConfirmation",
      confirmations[!self->needs_consent], "o:parameters", parameters, "o:inputSchema",
      self->input_schema != NULL ? tally_json_copy (self->input_schema) : NULL, NULL);
}

JsonObject *
tally_function_dup_schema (const TallyFunction *self)
{
  g_autoptr (JsonObject) properties = json_object_new ();
  g_autoptr (JsonArray) required = json_array_new ();

  if (self->input_schema != NULL)
    return tally_json_copy (self->input_schema);

  for (guint i = 0; i < self->parameters->len; i++)
    {
      const TallyParameter *parameter = self->parameters->pdata[i];
      JsonObject *property = describe_parameter (parameter);

      json_object_set_object_member (properties, parameter->name, property);
      if (parameter->required)
        json_array_add_string_element (required, parameter->name);
    }

  return tally_json_new (
      "s:type", "object", "o:properties", g_steal_pointer (&properties), "a:required",
      json_array_get_length (required) > 0 ? g_steal_pointer (&required) : NULL, NULL);
}

const char *
tally_action_name_find_fault (const char *name)
{
  gsize length = strlen (name);

  if (length > 0 && length <= TALLY_ACTION_MAX_NAME_CHARS && strchr ("-.", *name) == NULL
      && strspn (name, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_-.") == length)
    return NULL;

  return _ ("Give a name of English letters, digits, _ and -, such as exchange_rate.");
}
