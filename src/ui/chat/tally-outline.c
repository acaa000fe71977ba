#include "config.h"

#include "ui/chat/tally-outline.h"

#include "base/tally-json.h"

#include <glib/gi18n.h>

#define INDENT 2
#define BASE64_MARK ";base64,"

static void append_value (GString *outline, JsonNode *node, int indent);

static void
append_line (GString *outline, int indent, const char *text)
{
  g_string_append_printf (outline, "%s%*s%s", outline->len > 0 ? "\n" : "", indent, "", text);
}

static void
append_members (GString *outline, JsonObject *object, int indent)
{
  g_autoptr (GList) names = json_object_get_members (object);

  for (GList *name = names; name != NULL; name = name->next)
    {
      append_line (outline, indent, name->data);
      g_string_append_c (outline, ':');
      append_value (outline, json_object_get_member (object, name->data), indent + INDENT);
    }
}

static void
append_elements (GString *outline, JsonArray *array, int indent)
{
  for (guint i = 0; i < json_array_get_length (array); i++)
    {
      append_line (outline, indent, "-");
      append_value (outline, json_array_get_element (array, i), indent + INDENT);
    }
}

static void
append_string (GString *outline, const char *text, int indent)
{
  g_auto (GStrv) lines = g_strsplit (text, "\n", -1);

  if (g_strv_length (lines) == 1)
    g_string_append_printf (outline, " %s", text);
  else
    for (guint i = 0; lines[i] != NULL; i++)
      append_line (outline, indent, lines[i]);
}

/* A data URL, or the bare base64 of a PNG or a JPEG. */
static gboolean
is_picture (const char *text)
{
  return text != NULL && strpbrk (text, " \n") == NULL
         && g_regex_match_simple ("^(data:image/\\w+" BASE64_MARK "|iVBORw0KGgo|/9j/)", text, 0, 0);
}

static void
append_picture (GString *outline, const char *text)
{
  const char *mark = strstr (text, BASE64_MARK);
  gsize n_digits = strcspn (mark != NULL ? mark + strlen (BASE64_MARK) : text, "=");
  g_autofree char *size = g_format_size (n_digits * 3 / 4);

  /* Translators: %s is a size, such as “1.2 MB”. */
  g_string_append_printf (g_string_append_c (outline, ' '), _ ("(a picture of %s)"), size);
}

static void
append_value (GString *outline, JsonNode *node, int indent)
{
  if (JSON_NODE_HOLDS_OBJECT (node))
    append_members (outline, json_node_get_object (node), indent);
  else if (JSON_NODE_HOLDS_ARRAY (node))
    append_elements (outline, json_node_get_array (node), indent);
  else if (JSON_NODE_HOLDS_VALUE (node) && is_picture (json_node_get_string (node)))
    append_picture (outline, json_node_get_string (node));
  else if (json_node_get_value_type (node) == G_TYPE_STRING)
    append_string (outline, json_node_get_string (node), indent);
  else
    {
      g_autofree char *scalar = tally_json_node_to_string (node, FALSE);

      append_string (outline, scalar, indent);
    }
}

char *
tally_outline_json (const char *json)
{
  g_autoptr (JsonObject) object = tally_json_parse_object (json, -1, NULL);
  GString *outline = NULL;

  if (object == NULL)
    return g_strdup (json);

  outline = g_string_new (NULL);
  append_members (outline, object, 0);

  return g_string_free (outline, FALSE);
}
