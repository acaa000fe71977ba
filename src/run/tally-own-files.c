#include "config.h"

#include "run/tally-own-files.h"

#include "run/tally-documents.h"
#include "run/tally-file-places.h"
#include "run/tally-sheets.h"

#include <glib/gi18n.h>

static const char *const properties[] = {
  [TALLY_SHELF_FILES] = "files",
  [TALLY_SHELF_DOCUMENTS] = "documents",
};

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
check_count (TallyShelf shelf, guint count, GError **error)
{
  int limit = shelf == TALLY_SHELF_FILES ? TALLY_AGENT_MAX_FILES : TALLY_MAX_DOCUMENTS;

  if (count > (guint) limit)
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
                 shelf == TALLY_SHELF_FILES ? _ ("An agent can have at most %d files of its own.")
                                            : _ ("An agent can have at most %d documents."),
                 limit);

  return count <= (guint) limit;
}

static JsonArray *
get_assets (TallyAgent *agent, TallyShelf shelf)
{
  return shelf == TALLY_SHELF_FILES ? tally_agent_get_files (agent)
                                    : tally_agent_get_documents (agent);
}

static const char *
get_name_at (JsonArray *assets, guint index)
{
  return tally_json_get_string (tally_json_get_object_at (assets, index), "name");
}

static void
add_warnings (TallyStore *store, JsonObject *asset, GPtrArray *lines)
{
  g_autoptr (JsonObject) summary = tally_documents_index (store, asset, NULL, NULL);
  JsonArray *warnings = tally_json_get_array (summary, "warnings");

  for (guint i = 0; i < tally_json_get_length (warnings); i++)
    g_ptr_array_add (lines, g_strdup_printf ("%s: %s", tally_json_get_string (asset, "name"),
                                             tally_json_get_string_at (warnings, i)));
}

JsonArray *
tally_own_files_copy (TallyStore *store, GPtrArray *files, const TallyWatch *watch, GError **error)
{
  g_autoptr (JsonArray) assets = json_array_new ();
  gint64 size;

  if (!check_count (TALLY_SHELF_FILES, files->len, error))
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

JsonArray *
tally_own_files_read_documents (TallyStore *store,
                                GPtrArray *files,
                                GPtrArray *failures,
                                GPtrArray *warnings,
                                const TallyWatch *watch)
{
  g_autoptr (GHashTable) names = g_hash_table_new (g_str_hash, g_str_equal);
  JsonArray *assets = json_array_new ();

  for (guint i = 0; i < files->len && !g_cancellable_is_cancelled (watch->cancellable); i++)
    {
      g_autofree char *name = dup_name (files->pdata[i]);
      g_autoptr (GError) error = NULL;
      TallyStage stage;
      JsonObject *asset;

      if (g_hash_table_contains (names, name))
        {
          g_ptr_array_add (failures,
                           g_strdup_printf ("%s: %s", name,
                                            _ ("Another of the chosen files has the same name.")));
          continue;
        }

      asset = tally_documents_add (
          store, files->pdata[i],
          tally_stage_begin (&stage, watch, (double) i / files->len, 1.0 / files->len), &error);
      if (asset == NULL)
        {
          g_ptr_array_add (failures, g_strdup (error->message));
          continue;
        }

      g_hash_table_add (names, (gpointer) tally_json_get_string (asset, "name"));
      json_array_add_object_element (assets, asset);
      add_warnings (store, asset, warnings);
    }

  return assets;
}

gboolean
tally_own_files_check_room (TallyAgent *agent, TallyShelf shelf, GPtrArray *files, GError **error)
{
  g_autoptr (GHashTable) names = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  JsonArray *held = get_assets (agent, shelf);

  for (guint i = 0; i < tally_json_get_length (held); i++)
    g_hash_table_add (names, g_strdup (get_name_at (held, i)));
  for (guint i = 0; i < files->len; i++)
    g_hash_table_add (names, dup_name (files->pdata[i]));

  return check_count (shelf, g_hash_table_size (names), error);
}

gboolean
tally_own_files_add (
    TallyAgent *agent, TallyShelf shelf, JsonArray *assets, JsonArray *replaced, GError **error)
{
  JsonArray *const both[] = { get_assets (agent, shelf), assets };
  g_autoptr (GHashTable) latest = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (JsonArray) list = json_array_new ();

  for (guint i = 0; i < G_N_ELEMENTS (both); i++)
    for (guint j = 0; j < tally_json_get_length (both[i]); j++)
      g_hash_table_insert (latest, (gpointer) get_name_at (both[i], j),
                           tally_json_get_object_at (both[i], j));

  if (!check_count (shelf, g_hash_table_size (latest), error))
    return FALSE;

  for (guint i = 0; i < G_N_ELEMENTS (both); i++)
    for (guint j = 0; j < tally_json_get_length (both[i]); j++)
      {
        JsonObject *asset = tally_json_get_object_at (both[i], j);
        JsonObject *kept = g_hash_table_lookup (latest, get_name_at (both[i], j));

        if (g_hash_table_remove (latest, get_name_at (both[i], j)))
          json_array_add_object_element (list, json_object_ref (kept));
        if (i == 0 && kept != asset && replaced != NULL)
          json_array_add_object_element (replaced, json_object_ref (asset));
      }

  g_object_set (agent, properties[shelf], list, NULL);
  return TRUE;
}

JsonObject *
tally_own_files_remove (TallyAgent *agent, TallyShelf shelf, const char *name)
{
  JsonArray *held = get_assets (agent, shelf);
  g_autoptr (JsonArray) list = json_array_new ();
  JsonObject *removed = NULL;

  for (guint i = 0; i < tally_json_get_length (held); i++)
    if (removed == NULL && g_str_equal (get_name_at (held, i), name))
      removed = json_object_ref (tally_json_get_object_at (held, i));
    else
      json_array_add_object_element (list, json_object_ref (tally_json_get_object_at (held, i)));

  g_object_set (agent, properties[shelf], list, NULL);
  return removed;
}
