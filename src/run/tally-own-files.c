#include "config.h"

#include "run/tally-own-files.h"

#include "run/tally-file-places.h"
#include "run/tally-sheets.h"

#include <glib/gi18n.h>

static char *
dup_name (GFile *file)
{
  g_autofree char *base_name = g_file_get_basename (file);

  return g_filename_display_name (base_name);
}

static JsonArray *
fail_on (GFile *file, GError **error)
{
  g_autofree char *name = dup_name (file);

  g_prefix_error (error, "%s: ", name);
  return NULL;
}

static gboolean
check_count (guint count, GError **error)
{
  if (count > TALLY_AGENT_MAX_FILES)
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
                 _ ("An agent can have at most %d files of its own."), TALLY_AGENT_MAX_FILES);

  return count <= TALLY_AGENT_MAX_FILES;
}

static JsonObject *
find (JsonArray *assets, const char *name)
{
  for (guint i = 0; i < tally_json_get_length (assets); i++)
    if (g_str_equal (tally_json_get_string (tally_json_get_object_at (assets, i), "name"), name))
      return tally_json_get_object_at (assets, i);

  return NULL;
}

/* A new list with `asset`, which may be NULL, in place of the one with that name or at the end. */
static JsonArray *
dup_with (JsonArray *assets, const char *name, JsonObject *asset)
{
  JsonObject *replaced = find (assets, name);
  JsonArray *list = json_array_new ();

  for (guint i = 0; i <= tally_json_get_length (assets); i++)
    {
      JsonObject *held = tally_json_get_object_at (assets, i);
      JsonObject *kept = held == replaced ? asset : held;

      if (kept != NULL)
        json_array_add_object_element (list, json_object_ref (kept));
    }

  return list;
}

JsonArray *
tally_own_files_copy (TallyStore *store, GPtrArray *files, const TallyWatch *watch, GError **error)
{
  g_autoptr (JsonArray) assets = json_array_new ();
  gint64 size;

  if (!check_count (files->len, error))
    return NULL;

  for (guint i = 0; i < files->len; i++)
    if (!tally_check_file (files->pdata[i], watch->cancellable, &size, error))
      return fail_on (files->pdata[i], error);

  for (guint i = 0; i < files->len; i++)
    {
      g_autofree char *name = dup_name (files->pdata[i]);
      TallyStage stage;
      JsonObject *asset = tally_assets_add (
          store, files->pdata[i], name,
          tally_stage_begin (&stage, watch, (double) i / files->len, 1.0 / files->len), error);

      if (asset == NULL)
        return fail_on (files->pdata[i], error);
      json_array_add_object_element (assets, asset);
    }

  return g_steal_pointer (&assets);
}

gboolean
tally_own_files_add (TallyAgent *agent, JsonArray *assets, GError **error)
{
  g_autoptr (JsonArray) list = json_array_ref (tally_agent_get_files (agent));

  for (guint i = 0; i < tally_json_get_length (assets); i++)
    {
      JsonObject *asset = tally_json_get_object_at (assets, i);
      g_autoptr (JsonArray) previous = list;

      list = dup_with (previous, tally_json_get_string (asset, "name"), asset);
    }

  if (!check_count (tally_json_get_length (list), error))
    return FALSE;

  g_object_set (agent, "files", list, NULL);
  return TRUE;
}

JsonObject *
tally_own_files_find (TallyAgent *agent, const char *name)
{
  return find (tally_agent_get_files (agent), name);
}

void
tally_own_files_remove (TallyAgent *agent, const char *name)
{
  g_autoptr (JsonArray) list = dup_with (tally_agent_get_files (agent), name, NULL);

  g_object_set (agent, "files", list, NULL);
}
