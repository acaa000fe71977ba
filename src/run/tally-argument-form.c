#include "config.h"

#include "run/tally-argument-form.h"

#include "base/tally-text.h"
#include "model/tally-model-json.h"

#include <glib/gi18n.h>
#include <math.h>

#define MAX_HOPS 4
#define NUMBER_PATTERN "\\A[-+]?([0-9]+\\.?[0-9]*|\\.[0-9]+)([eE][-+]?[0-9]+)?\\z"

static void
input_free (gpointer data)
{
  TallyInput *input = data;

  g_free (input->name);
  g_free (input->description);
  g_strfreev (input->choices);
  g_clear_pointer (&input->values, json_array_unref);
  g_free (input);
}

/* A type that may also be null counts as that type. */
static const char *
get_type (JsonObject *schema)
{
  JsonArray *types = tally_json_get_array (schema, "type");

  for (guint i = 0; i < 2 && tally_json_get_length (types) == 2; i++)
    if (g_str_equal (tally_json_get_string_at (types, i), "null"))
      return tally_json_get_string_at (types, 1 - i);

  return tally_json_get_string (schema, "type");
}

/* What a reference, or a choice between one schema and null, stands for; otherwise NULL. */
static JsonObject *
look_inside (JsonObject *root, JsonObject *schema)
{
  g_auto (GStrv) steps = g_strsplit (tally_json_get_string (schema, "$ref"), "/", -1);
  JsonArray *options = tally_json_get_array (schema, "anyOf");

  if (g_strv_length (steps) == 3 && g_str_equal (steps[0], "#"))
    return tally_json_get_object (tally_json_get_object (root, steps[1]), steps[2]);

  for (guint i = 0; i < 2 && tally_json_get_length (options) == 2; i++)
    if (g_str_equal (get_type (tally_json_get_object_at (options, i)), "null"))
      return tally_json_get_object_at (options, 1 - i);

  return NULL;
}

static JsonObject *
resolve (JsonObject *root, JsonObject *schema)
{
  for (guint hop = 0; hop < MAX_HOPS; hop++)
    schema = look_inside (root, schema) ?: schema;

  return schema;
}

static TallyInputKind
choose_kind (JsonObject *schema)
{
  const char *type = get_type (schema);

  if (g_str_equal (type, "string"))
    return TALLY_INPUT_TEXT;
  if (g_str_equal (type, "number"))
    return TALLY_INPUT_NUMBER;
  if (g_str_equal (type, "integer"))
    return TALLY_INPUT_INTEGER;

  return g_str_equal (type, "object") || g_str_equal (type, "array") ? TALLY_INPUT_JSON
                                                                     : TALLY_INPUT_ANY;
}

static void
offer_choices (TallyInput *input, JsonArray *values)
{
  input->kind = TALLY_INPUT_CHOICE;
  input->values = json_array_ref (values);
  input->choices = g_new0 (char *, json_array_get_length (values) + 1);

  for (guint i = 0; i < json_array_get_length (values); i++)
    {
      JsonNode *value = json_array_get_element (values, i);

      if (*tally_json_get_string_at (values, i) != '\0')
        input->choices[i] = g_strdup (json_node_get_string (value));
      else if (json_node_get_value_type (value) == G_TYPE_BOOLEAN)
        input->choices[i] = g_strdup (json_node_get_boolean (value) ? _ ("Yes") : _ ("No"));
      else
        input->choices[i] = tally_json_node_to_string (value, FALSE);
    }
}

static void
shape_input (TallyInput *input, JsonObject *root, JsonObject *schema)
{
  g_autoptr (JsonArray) truths = json_array_new ();

  json_array_add_boolean_element (truths, TRUE);
  json_array_add_boolean_element (truths, FALSE);

  if (tally_json_get_length (tally_json_get_array (schema, "enum")) > 0)
    offer_choices (input, tally_json_get_array (schema, "enum"));
  else if (g_str_equal (get_type (schema), "boolean"))
    offer_choices (input, truths);
  else if (g_str_equal (get_type (schema), "array"))
    {
      input->kind = choose_kind (resolve (root, tally_json_get_object (schema, "items")));
      input->is_list = input->kind != TALLY_INPUT_JSON;
    }
  else
    input->kind = choose_kind (schema);
}

GPtrArray *
tally_argument_form_list (const TallyFunction *function)
{
  g_autoptr (JsonObject) root = tally_function_dup_schema (function);
  JsonObject *properties = tally_json_get_object (root, "properties");
  JsonArray *required = tally_json_get_array (root, "required");
  g_autoptr (GList) names = properties != NULL ? json_object_get_members (properties) : NULL;
  GPtrArray *inputs = g_ptr_array_new_with_free_func (input_free);

  for (GList *link = names; link != NULL; link = link->next)
    {
      JsonObject *schema = tally_json_get_object (properties, link->data);
      TallyInput *input = g_new0 (TallyInput, 1);

      input->name = g_strdup (link->data);
      input->description = g_strdup (tally_json_get_string (schema, "description"));
      for (guint i = 0; i < tally_json_get_length (required); i++)
        input->required |= g_str_equal (tally_json_get_string_at (required, i), input->name);
      shape_input (input, root, resolve (root, schema));
      g_ptr_array_add (inputs, input);
    }

  return inputs;
}

/* As a model's is read, so that a long or zero-led ID keeps its digits. */
static JsonNode *
parse_json (const char *text)
{
  g_autofree char *wrapped = g_strdup_printf ("{\"value\": %s}", text);
  g_autoptr (JsonObject) parsed = tally_model_json_parse (wrapped);

  return parsed != NULL && json_object_get_size (parsed) == 1
             ? json_object_dup_member (parsed, "value")
             : NULL;
}

/* Digits may be full-width. Separators are refused, as 1,234 has two readings. */
static JsonNode *
parse_number (const char *text, gboolean must_be_whole)
{
  g_autofree char *folded = g_strstrip (g_utf8_normalize (text, -1, G_NORMALIZE_NFKC));
  double number = g_ascii_strtod (folded, NULL);
  gint64 whole;

  if (g_ascii_string_to_signed (folded, 10, G_MININT64, G_MAXINT64, &whole, NULL))
    return json_node_init_int (json_node_alloc (), whole);

  return !must_be_whole && g_regex_match_simple (NUMBER_PATTERN, folded, 0, 0) && isfinite (number)
             ? json_node_init_double (json_node_alloc (), number)
             : NULL;
}

/* Only what reads back the same, so that a code such as 007 stays text. */
static JsonNode *
parse_any (const char *text)
{
  g_autoptr (JsonNode) node = parse_json (text);
  g_autofree char *again = node != NULL ? tally_json_node_to_string (node, FALSE) : NULL;
  gboolean is_decimal = g_regex_match_simple ("\\A-?(0|[1-9][0-9]*)\\.[0-9]+\\z", text, 0, 0);

  return node != NULL && (is_decimal || strchr ("[{", *text) != NULL || g_str_equal (again, text))
             ? g_steal_pointer (&node)
             : json_node_init_string (json_node_alloc (), text);
}

static JsonNode *
parse_value (const TallyInput *input, const char *text)
{
  switch (input->kind)
    {
    case TALLY_INPUT_TEXT:
      return json_node_init_string (json_node_alloc (), text);
    case TALLY_INPUT_NUMBER:
    case TALLY_INPUT_INTEGER:
      return parse_number (text, input->kind == TALLY_INPUT_INTEGER);
    case TALLY_INPUT_CHOICE:
      for (guint i = 0; input->choices[i] != NULL; i++)
        if (g_str_equal (input->choices[i], text))
          return json_array_dup_element (input->values, i);
      return NULL;
    case TALLY_INPUT_ANY:
      return parse_any (text);
    case TALLY_INPUT_JSON:
    default:
      return parse_json (text);
    }
}

static JsonNode *
parse_list (const TallyInput *input, const char *text)
{
  g_auto (GStrv) lines = g_strsplit_set (text, "\r\n", -1);
  g_autoptr (JsonArray) items = json_array_new ();

  for (char **line = lines; *line != NULL; line++)
    if (!tally_text_is_blank (*line))
      {
        JsonNode *item = parse_value (input, *line);

        if (item == NULL)
          return NULL;
        json_array_add_element (items, item);
      }

  return json_node_init_array (json_node_alloc (), items);
}

const char *
tally_argument_form_read (const TallyInput *input, const char *text, JsonObject *arguments)
{
  JsonNode *value;

  if (*text == '\0')
    return input->required ? _ ("The function needs this.") : NULL;

  value = input->is_list ? parse_list (input, text) : parse_value (input, text);
  if (value != NULL)
    json_object_set_member (arguments, input->name, value);
  else if (input->kind == TALLY_INPUT_NUMBER)
    return _ ("Enter a number without separators, such as 1234.5.");
  else if (input->kind == TALLY_INPUT_INTEGER)
    return _ ("Enter a whole number without separators, such as 1234.");
  else
    return _ ("Enter valid JSON, such as {\"city\": \"Kyoto\"}.");

  return NULL;
}
