#include "config.h"

#include "core/tally-asset.h"

#include <gio/gio.h>
#include <glib/gi18n.h>

gboolean
tally_asset_is_valid (JsonObject *asset)
{
  const char *name = tally_json_get_string (asset, "name");

  return !g_strv_contains ((const char *const[]){ "", ".", "..", NULL }, name)
         && strchr (name, '/') == NULL
         && g_regex_match_simple ("\\A" TALLY_ASSET_DIGEST_PATTERN "\\z",
                                  tally_json_get_string (asset, "sha256"), 0, 0);
}

gboolean
tally_asset_check_list (JsonNode *list, const char *field, GError **error)
{
  JsonArray *assets = JSON_NODE_HOLDS_ARRAY (list) ? json_node_get_array (list) : NULL;
  gboolean valid = assets != NULL;

  for (guint i = 0; valid && i < json_array_get_length (assets); i++)
    valid = tally_asset_is_valid (tally_json_get_object_at (assets, i));

  if (!valid)
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA, _ ("%s must be a list of files."),
                 field);
  return valid;
}
