#include "config.h"

#include "core/tally-fields.h"

#include "base/tally-text.h"

#include <gio/gio.h>
#include <glib/gi18n.h>

#define NAME_CHARS 80

char *
tally_fields_dup_path (const char *path, const char *key)
{
  return g_strconcat (path, *path != '\0' ? "." : "", key, NULL);
}

char *
tally_fields_dup_item_path (const char *path, const char *key, guint index)
{
  return g_strdup_printf ("%s%s%s[%u]", path, *path != '\0' ? "." : "", key, index);
}

gboolean
tally_fields_check_object (JsonObject *fields,
                           const char *path,
                           const char *const *known,
                           GError **error)
{
  g_autoptr (GList) names = fields != NULL ? json_object_get_members (fields) : NULL;
  g_autofree char *list = g_strjoinv (", ", (GStrv) known);

  if (fields == NULL)
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA, _ ("%s must be an object."), path);

  for (GList *link = names; link != NULL; link = link->next)
    if (!g_strv_contains (known, link->data))
      {
        g_autofree char *name = tally_text_shorten (link->data, NAME_CHARS);
        g_autofree char *field = tally_fields_dup_path (path, name);

        g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
                     _ ("%s is not a known field. These are: %s."), field, list);
        return FALSE;
      }

  return fields != NULL;
}

gboolean
tally_fields_check_list (
    JsonObject *fields, const char *path, const char *key, guint most, GError **error)
{
  g_autofree char *field = tally_fields_dup_path (path, key);
  JsonArray *list = tally_json_get_array (fields, key);

  if (!json_object_has_member (fields, key)
      || (list != NULL && json_array_get_length (list) <= most))
    return TRUE;

  g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
               _ ("%s must be a list of at most %u items."), field, most);
  return FALSE;
}

gboolean
tally_fields_check_text (
    JsonObject *fields, const char *path, const char *key, guint most, GError **error)
{
  g_autofree char *field = tally_fields_dup_path (path, key);
  JsonNode *node = json_object_get_member (fields, key);

  if (node == NULL
      || (JSON_NODE_HOLDS_VALUE (node) && json_node_get_value_type (node) == G_TYPE_STRING
          && g_utf8_strlen (json_node_get_string (node), -1) <= most))
    return TRUE;

  g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
               _ ("%s must be text of at most %u characters."), field, most);
  return FALSE;
}

gboolean
tally_fields_refuse (const char *path, const char *key, const char *advice, GError **error)
{
  g_autofree char *field = tally_fields_dup_path (path, key);

  g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA, "%s: %s", field, advice);
  return FALSE;
}

gboolean
tally_fields_read_choice (JsonObject *fields,
                          const char *path,
                          const char *key,
                          const char *const *choices,
                          guint *chosen,
                          GError **error)
{
  g_autofree char *field = tally_fields_dup_path (path, key);
  g_autofree char *list = g_strjoinv (", ", (GStrv) choices);

  *chosen = 0;
  if (!json_object_has_member (fields, key))
    return TRUE;

  for (; choices[*chosen] != NULL; (*chosen)++)
    if (g_ascii_strcasecmp (choices[*chosen], tally_json_get_string (fields, key)) == 0)
      return TRUE;

  g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA, _ ("%s must be one of: %s."), field,
               list);
  return FALSE;
}
