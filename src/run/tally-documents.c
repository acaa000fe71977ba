#include "config.h"

#include "run/tally-documents.h"

#include "run/tally-extraction.h"
#include "store/tally-assets.h"
#include "store/tally-index.h"

#define MAX_PASSAGES 5
/* Shares of the progress. */
#define COPYING 0.05
#define EXTRACTING 0.65

static const TallyWatch unwatched;

/* The same bytes read differently as text and as a web page. */
static char *
dup_key (JsonObject *asset)
{
  return g_strconcat (tally_json_get_string (asset, "sha256"), " ",
                      tally_extraction_get_kind (tally_json_get_string (asset, "name")), NULL);
}

static JsonObject *
extract_and_add (TallyStore *store, JsonObject *asset, const TallyWatch *watch, GError **error)
{
  g_autoptr (GFile) file = tally_assets_dup_file (store, asset);
  g_autofree char *scratch = tally_assets_dup_scratch_path (store);
  g_autofree char *key = dup_key (asset);
  TallyStage stage;
  g_autoptr (TallyExtraction) extraction =
      tally_extraction_new (file, scratch, tally_stage_begin (&stage, watch, 0, EXTRACTING), error);
  g_autofree char *summary = NULL;
  g_autoptr (GError) cause = NULL;

  if (extraction != NULL)
    {
      summary = tally_json_to_string (extraction->summary, FALSE);
      watch = tally_stage_begin (&stage, watch, EXTRACTING, 1 - EXTRACTING);
      if (tally_index_add (store, key, summary, extraction->passages, watch, &cause))
        return json_object_ref (extraction->summary);

      /* The index was damaged, and is new now. */
      if (!g_error_matches (cause, TALLY_INDEX_ERROR, TALLY_INDEX_ERROR_MISSING))
        g_propagate_error (error, g_steal_pointer (&cause));
      else if (tally_index_add (store, key, summary, extraction->passages, watch, error))
        return json_object_ref (extraction->summary);
    }

  g_prefix_error (error, "%s: ", tally_json_get_string (asset, "name"));
  return NULL;
}

static GHashTable *
map_keys (JsonArray *assets)
{
  GHashTable *keys = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  /* Of equal documents, the first gives its name. */
  for (guint i = tally_json_get_length (assets); i-- > 0;)
    g_hash_table_insert (keys, dup_key (tally_json_get_object_at (assets, i)),
                         tally_json_get_object_at (assets, i));

  return keys;
}

JsonObject *
tally_documents_add (TallyStore *store, GFile *file, const TallyWatch *watch, GError **error)
{
  g_autofree char *base_name = g_file_get_basename (file);
  g_autofree char *name = g_filename_display_name (base_name);
  g_autoptr (JsonObject) asset = NULL;
  g_autoptr (JsonObject) summary = NULL;
  TallyStage stage;

  watch = watch ?: &unwatched;
  if (tally_extraction_check (file, watch->cancellable, error))
    asset =
        tally_assets_add (store, file, name, tally_stage_begin (&stage, watch, 0, COPYING), error);
  if (asset == NULL)
    {
      g_prefix_error (error, "%s: ", name);
      return NULL;
    }

  summary = tally_documents_index (store, asset,
                                   tally_stage_begin (&stage, watch, COPYING, 1 - COPYING), error);
  return summary != NULL ? g_steal_pointer (&asset) : NULL;
}

JsonObject *
tally_documents_index (TallyStore *store,
                       JsonObject *asset,
                       const TallyWatch *watch,
                       GError **error)
{
  g_autoptr (GHashTable) summaries = tally_index_list (store, error);
  g_autofree char *key = dup_key (asset);

  if (summaries == NULL)
    return NULL;

  if (g_hash_table_contains (summaries, key))
    return tally_json_parse_object (g_hash_table_lookup (summaries, key), -1, NULL)
               ?: tally_json_new ("a:warnings", json_array_new (), NULL);

  return extract_and_add (store, asset, watch ?: &unwatched, error);
}

gboolean
tally_documents_index_all (TallyStore *store,
                           JsonArray *assets,
                           const TallyWatch *watch,
                           GError **error)
{
  g_autoptr (GHashTable) summaries = tally_index_list (store, error);
  g_autoptr (GPtrArray) missing = g_ptr_array_new ();

  if (summaries == NULL)
    return FALSE;

  for (guint i = 0; i < tally_json_get_length (assets); i++)
    if (g_hash_table_insert (summaries, dup_key (tally_json_get_object_at (assets, i)), NULL))
      g_ptr_array_add (missing, tally_json_get_object_at (assets, i));

  for (guint i = 0; i < missing->len; i++)
    {
      g_autoptr (JsonObject) summary = NULL;
      TallyStage stage;

      tally_stage_begin (&stage, watch ?: &unwatched, (double) i / missing->len,
                         1.0 / missing->len);
      tally_watch_report (&stage.watch, 0);
      summary = tally_documents_index (store, missing->pdata[i], &stage.watch, error);
      if (summary == NULL)
        return FALSE;
    }

  return TRUE;
}

JsonArray *
tally_documents_search_watched (TallyStore *store,
                                JsonArray *assets,
                                const char *query,
                                const TallyWatch *watch,
                                GError **error)
{
  g_autoptr (GHashTable) keys = map_keys (assets);

  /* Damage may come to light only while what was missing is added. */
  for (guint n_tries_left = 2;; n_tries_left--)
    {
      g_autoptr (GError) cause = NULL;
      JsonArray *passages = tally_index_search (store, keys, query, MAX_PASSAGES, &cause);

      if (passages != NULL)
        return passages;

      if (n_tries_left == 0
          || !g_error_matches (cause, TALLY_INDEX_ERROR, TALLY_INDEX_ERROR_MISSING))
        {
          g_propagate_error (error, g_steal_pointer (&cause));
          return NULL;
        }
      if (!tally_documents_index_all (store, assets, watch, error))
        return NULL;
    }
}

JsonArray *
tally_documents_search (TallyStore *store, JsonArray *assets, const char *query, GError **error)
{
  return tally_documents_search_watched (store, assets, query, NULL, error);
}
