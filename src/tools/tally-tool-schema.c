#include "config.h"

#include "tools/tally-tool-schema.h"

static const char *const combinators[] = { "allOf", "anyOf", "oneOf", NULL };

static gboolean
allows_array (JsonObject *schema)
{
  JsonArray *types = tally_json_get_array (schema, "type");

  for (guint i = 0; i < tally_json_get_length (types); i++)
    if (g_str_equal (tally_json_get_string_at (types, i), "array"))
      return TRUE;

  return g_str_equal (tally_json_get_string (schema, "type"), "array");
}

/* OpenAI refuses a list that says nothing of its items. `schema` may be NULL.
 * NOLINTBEGIN(misc-no-recursion): the JSON parser limits the depth. */
static void
add_items (JsonObject *schema)
{
  static const char *const maps[] = { "properties", "$defs", "definitions" };

  if (schema == NULL)
    return;

  if (allows_array (schema) && !json_object_has_member (schema, "items"))
    json_object_set_object_member (schema, "items", json_object_new ());
  add_items (tally_json_get_object (schema, "items"));
  add_items (tally_json_get_object (schema, "additionalProperties"));

  for (gsize i = 0; i < G_N_ELEMENTS (maps); i++)
    {
      JsonObject *map = tally_json_get_object (schema, maps[i]);
      g_autoptr (GList) names = map != NULL ? json_object_get_members (map) : NULL;

      for (GList *link = names; link != NULL; link = link->next)
        add_items (tally_json_get_object (map, link->data));
    }

  for (const char *const *word = combinators; *word != NULL; word++)
    {
      JsonArray *choices = tally_json_get_array (schema, *word);

      for (guint i = 0; i < tally_json_get_length (choices); i++)
        add_items (tally_json_get_object_at (choices, i));
    }
}
/* NOLINTEND(misc-no-recursion) */

/* Where choices differ on a property, as on which action to take, it can be any of theirs. */
static void
add_property (JsonObject *choice, const char *name, JsonNode *property, gpointer properties)
{
  JsonNode *known = json_object_get_member (properties, name);
  JsonArray *options = tally_json_get_array (tally_json_get_object (properties, name), "anyOf");

  if (known == NULL)
    json_object_set_member (properties, name, json_node_copy (property));
  if (known == NULL || json_node_equal (known, property))
    return;

  if (options == NULL)
    {
      options = json_array_new ();
      json_array_add_element (options, json_node_copy (known));
      json_object_set_object_member (properties, name, tally_json_new ("a:anyOf", options, NULL));
    }
  json_array_add_element (options, json_node_copy (property));
}

static void
add_choices (JsonObject *properties, JsonArray *choices)
{
  for (guint i = 0; i < tally_json_get_length (choices); i++)
    {
      JsonObject *more =
          tally_json_get_object (tally_json_get_object_at (choices, i), "properties");

      if (more != NULL)
        json_object_foreach_member (more, add_property, properties);
    }
}

static void
set_property (JsonObject *own, const char *name, JsonNode *property, gpointer properties)
{
  json_object_set_member (properties, name, json_node_copy (property));
}

char *
tally_tool_schema_write (const TallyFunction *function)
{
  g_autoptr (JsonObject) schema = tally_function_dup_schema (function);
  JsonObject *own = tally_json_get_object (schema, "properties");
  JsonObject *properties = json_object_new ();

  /* The top must be a plain object. */
  for (const char *const *word = combinators; *word != NULL; word++)
    {
      add_choices (properties, tally_json_get_array (schema, *word));
      json_object_remove_member (schema, *word);
    }
  json_object_remove_member (schema, "not");
  json_object_remove_member (schema, "enum");

  if (own != NULL)
    json_object_foreach_member (own, set_property, properties);
  json_object_set_string_member (schema, "type", "object");
  json_object_set_object_member (schema, "properties", properties);
  add_items (schema);

  return tally_json_to_string (schema, FALSE);
}
