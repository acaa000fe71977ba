#include "config.h"

#include "tools/tally-arguments.h"

#include "base/tally-text.h"

#include <gio/gio.h>
#include <glib/gi18n.h>
#include <math.h>

#define MAX_FAULTS 8
#define MAX_NAME_CHARS 100
#define MAX_CHOICES_CHARS 600
/* Past this, a double skips whole numbers. */
#define MAX_EXACT_DOUBLE 9007199254740992.0
/* No zero in front: 007 may be a code, and 010 may be eight. */
#define NUMBER "\\A-?(0|[1-9][0-9]*)(\\.[0-9]+)?([eE][+-]?[0-9]+)?\\z"

static const char *const json_types[] = { "string", "number", "integer", "boolean",
                                          "array",  "object", "null",    NULL };

static const char *
get_type_name (JsonNode *value)
{
  GType type = json_node_get_value_type (value);

  if (JSON_NODE_HOLDS_NULL (value))
    return "null";
  if (!JSON_NODE_HOLDS_VALUE (value))
    return JSON_NODE_HOLDS_ARRAY (value) ? "array" : "object";
  if (type == G_TYPE_INT64 || type == G_TYPE_DOUBLE)
    return type == G_TYPE_INT64 ? "integer" : "number";

  return type == G_TYPE_BOOLEAN ? "boolean" : "string";
}

static gboolean
is_a (JsonNode *value, const char *type)
{
  const char *own = get_type_name (value);

  if (g_str_equal (own, "number") && !isfinite (json_node_get_double (value)))
    return FALSE;

  return g_str_equal (own, type) || (g_str_equal (own, "integer") && g_str_equal (type, "number"));
}

/* Empty where the schema names no type, or one that is not JSON's. */
static GStrv
list_types (JsonObject *schema)
{
  g_autoptr (GStrvBuilder) types = g_strv_builder_new ();
  JsonArray *list = tally_json_get_array (schema, "type");

  for (guint i = 0; i < MAX (tally_json_get_length (list), 1); i++)
    {
      const char *type = list != NULL ? tally_json_get_string_at (list, i)
                                      : tally_json_get_string (schema, "type");

      if (!g_strv_contains (json_types, type))
        return g_new0 (char *, 1);
      g_strv_builder_add (types, type);
    }

  if (tally_json_get_boolean (schema, "nullable"))
    g_strv_builder_add (types, "null");

  return g_strv_builder_end (types);
}

/* The value that a string spells, or NULL. */
static JsonNode *
read_text (const char *given)
{
  g_autofree char *text = g_strstrip (g_strdup (given));
  g_autofree char *wrapped = g_strdup_printf ("{\"value\":[%s]}", text);
  g_autoptr (JsonObject) wrapper = NULL;
  JsonArray *values;
  gint64 whole;

  if (g_ascii_strcasecmp (text, "true") == 0 || g_ascii_strcasecmp (text, "false") == 0)
    return json_node_init_boolean (json_node_alloc (), g_ascii_tolower (*text) == 't');

  if (g_regex_match_simple (NUMBER, text, G_REGEX_RAW, 0))
    {
      if (strpbrk (text, ".eE") != NULL)
        return json_node_init_double (json_node_alloc (), g_ascii_strtod (text, NULL));

      return g_ascii_string_to_signed (text, 10, G_MININT64, G_MAXINT64, &whole, NULL)
                 ? json_node_init_int (json_node_alloc (), whole)
                 : NULL;
    }

  /* The parser would read a longer run of digits as another number. */
  if ((*text == '[' || *text == '{')
      && !g_regex_match_simple ("[\\[,:]\\s*-?([0-9]{19}|0[0-9])", text, G_REGEX_RAW, 0))
    wrapper = tally_json_parse_object (wrapped, -1, NULL);
  values = tally_json_get_array (wrapper, "value");

  return tally_json_get_length (values) == 1 && json_object_get_size (wrapper) == 1
             ? json_array_dup_element (values, 0)
             : NULL;
}

/* NULL unless it means just the same as that type. 1.10 as text would lose its zero. */
static JsonNode *
convert (JsonNode *given, const char *type)
{
  g_autoptr (JsonNode) value =
      is_a (given, "string") ? read_text (json_node_get_string (given)) : json_node_copy (given);

  if (value == NULL)
    return NULL;
  if (is_a (value, type))
    return g_steal_pointer (&value);

  if (g_str_equal (type, "string") && is_a (value, "integer"))
    {
      g_autofree char *digits = tally_arguments_format_value (value);

      return json_node_init_string (json_node_alloc (), digits);
    }

  if (g_str_equal (type, "integer") && is_a (value, "number"))
    {
      double number = json_node_get_double (value);

      if (number == trunc (number) && fabs (number) < MAX_EXACT_DOUBLE)
        return json_node_init_int (json_node_alloc (), (gint64) number);
    }

  return NULL;
}

static JsonNode *
fit_type (JsonNode *value, GStrv types)
{
  JsonNode *converted = NULL;

  for (char **type = types; *type != NULL; type++)
    if (is_a (value, *type))
      return json_node_copy (value);

  for (char **type = types; converted == NULL && *type != NULL; type++)
    converted = convert (value, *type);

  return *types != NULL ? converted : json_node_copy (value);
}

static void
check_choice (JsonNode *value, JsonObject *schema, const char *path, GPtrArray *faults)
{
  JsonArray *choices = tally_json_get_array (schema, "enum");
  g_autofree char *all = NULL;
  g_autofree char *some = NULL;

  if (tally_json_get_length (choices) == 0)
    return;

  for (guint i = 0; i < json_array_get_length (choices); i++)
    {
      JsonNode *choice = json_array_get_element (choices, i);

      /* json_node_equal() takes some values of different types for equal. */
      if ((is_a (choice, get_type_name (value)) || is_a (value, get_type_name (choice)))
          && json_node_equal (value, choice))
        return;
    }

  all = tally_arguments_format_value (json_object_get_member (schema, "enum"));
  some = tally_text_clip (all, MAX_CHOICES_CHARS, "…");
  g_ptr_array_add (faults, g_strdup_printf (_ ("“%s” must be one of these: %s"), path, some));
}

static char *
dup_member_path (const char *path, const char *name)
{
  g_autofree char *clean = tally_text_sanitize (name, -1);
  g_autofree char *brief = tally_text_shorten (clean, MAX_NAME_CHARS);

  return g_strconcat (path, *path != '\0' ? "." : "", brief, NULL);
}

static gboolean
is_closed (JsonObject *schema)
{
  JsonNode *others =
      schema != NULL ? json_object_get_member (schema, "additionalProperties") : NULL;

  return others != NULL && is_a (others, "boolean") && !json_node_get_boolean (others)
         && !json_object_has_member (schema, "patternProperties");
}

static char *
describe_unknown (const char *path, JsonObject *properties)
{
  g_autoptr (GList) names = properties != NULL ? json_object_get_members (properties) : NULL;
  g_autoptr (GString) known = g_string_new (NULL);

  for (GList *link = names; link != NULL; link = link->next)
    g_string_append_printf (known, "%s%s", known->len > 0 ? ", " : "", (char *) link->data);

  return names != NULL ? g_strdup_printf (_ ("There is no parameter “%s”. Use only these: %s"),
                                          path, known->str)
                       : g_strdup_printf (_ ("There is no parameter “%s”. Leave it out."), path);
}

/* NOLINTBEGIN(misc-no-recursion): the JSON parser limits the depth. */
static JsonNode *check_value (JsonNode *given,
                              JsonObject *schema,
                              const char *path,
                              GPtrArray *faults);

static JsonObject *
check_members (JsonObject *given, JsonObject *schema, const char *path, GPtrArray *faults)
{
  JsonObject *properties = tally_json_get_object (schema, "properties");
  JsonArray *required = tally_json_get_array (schema, "required");
  g_autoptr (GList) names = json_object_get_members (given);
  JsonObject *checked = json_object_new ();

  for (GList *link = names; link != NULL; link = link->next)
    {
      JsonNode *value = json_object_get_member (given, link->data);
      JsonObject *property = tally_json_get_object (properties, link->data);
      g_autofree char *place = dup_member_path (path, link->data);
      g_auto (GStrv) types = list_types (property);

      if (is_closed (schema)
          && (properties == NULL || !json_object_has_member (properties, link->data)))
        g_ptr_array_add (faults, describe_unknown (place, properties));
      else if (!JSON_NODE_HOLDS_NULL (value) || *types == NULL
               || g_strv_contains ((const char *const *) types, "null"))
        json_object_set_member (checked, link->data, check_value (value, property, place, faults));
    }

  for (guint i = 0; i < tally_json_get_length (required); i++)
    {
      const char *name = tally_json_get_string_at (required, i);
      g_autofree char *place = dup_member_path (path, name);

      if (*name != '\0' && !json_object_has_member (checked, name))
        g_ptr_array_add (faults,
                         g_strdup_printf (_ ("“%s” is required, but was not given."), place));
    }

  return checked;
}

static JsonArray *
check_items (JsonArray *given, JsonObject *schema, const char *path, GPtrArray *faults)
{
  JsonObject *item = tally_json_get_array (schema, "prefixItems") == NULL
                         ? tally_json_get_object (schema, "items")
                         : NULL;
  JsonArray *checked = json_array_new ();

  for (guint i = 0; i < json_array_get_length (given); i++)
    {
      g_autofree char *place = g_strdup_printf ("%s[%u]", path, i);

      json_array_add_element (checked,
                              check_value (json_array_get_element (given, i), item, place, faults));
    }

  return checked;
}

static JsonNode *
check_value (JsonNode *given, JsonObject *schema, const char *path, GPtrArray *faults)
{
  g_auto (GStrv) types = list_types (schema);
  JsonNode *value = fit_type (given, types);

  /* The second is a number too large to write down again. */
  if (value == NULL || !is_a (value, get_type_name (value)))
    {
      g_autofree char *wanted = *types != NULL ? g_strjoinv (" | ", types) : g_strdup ("number");

      g_ptr_array_add (faults,
                       g_strdup_printf (_ ("“%s” must be a value of type %s."), path, wanted));
      g_clear_pointer (&value, json_node_unref);
      return json_node_new (JSON_NODE_NULL);
    }

  if (JSON_NODE_HOLDS_OBJECT (value))
    json_node_take_object (value,
                           check_members (json_node_get_object (value), schema, path, faults));
  else if (JSON_NODE_HOLDS_ARRAY (value))
    json_node_take_array (value, check_items (json_node_get_array (value), schema, path, faults));

  check_choice (value, schema, path, faults);
  return value;
}
/* NOLINTEND(misc-no-recursion) */

JsonObject *
tally_arguments_check (const TallyFunction *function, JsonObject *arguments, GError **error)
{
  g_autoptr (JsonObject) schema = tally_function_dup_schema (function);
  g_autoptr (GPtrArray) faults = g_ptr_array_new_null_terminated (0, g_free, TRUE);
  g_autoptr (JsonObject) checked = NULL;
  g_autofree char *message = NULL;

  if (function->input_schema == NULL)
    json_object_set_boolean_member (schema, "additionalProperties", FALSE);

  checked = check_members (arguments, schema, "", faults);
  if (faults->len == 0)
    return g_steal_pointer (&checked);

  g_ptr_array_set_size (faults, (int) MIN (faults->len, MAX_FAULTS));
  message = g_strjoinv ("\n", (char **) faults->pdata);
  g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT, message);
  return NULL;
}

char *
tally_arguments_format_value (JsonNode *value)
{
  return is_a (value, "string") ? g_utf8_make_valid (json_node_get_string (value), -1)
                                : tally_json_node_to_string (value, FALSE);
}

JsonObject *
tally_arguments_dup_types (const TallyFunction *function, JsonObject *arguments)
{
  g_autoptr (JsonObject) schema = tally_function_dup_schema (function);
  JsonObject *properties = tally_json_get_object (schema, "properties");
  g_autoptr (GList) names = json_object_get_members (arguments);
  JsonObject *types = json_object_new ();

  for (GList *link = names; link != NULL; link = link->next)
    {
      const char *type =
          tally_json_get_string (tally_json_get_object (properties, link->data), "type");

      if (*type != '\0')
        json_object_set_string_member (types, link->data, type);
    }

  return types;
}

JsonArray *
tally_arguments_list (JsonObject *types, JsonObject *arguments)
{
  g_autoptr (GList) names = arguments != NULL ? json_object_get_members (arguments) : NULL;
  JsonArray *list = json_array_new ();

  for (GList *link = names; link != NULL; link = link->next)
    {
      JsonNode *value = json_object_get_member (arguments, link->data);
      const char *type = tally_json_get_string (types, link->data);
      g_autofree char *text = tally_arguments_format_value (value);

      json_array_add_object_element (list,
                                     tally_json_new ("s:name", link->data, "s:type",
                                                     *type != '\0' ? type : get_type_name (value),
                                                     "s:value", text, NULL));
    }

  return list;
}
