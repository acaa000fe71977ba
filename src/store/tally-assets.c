#include "config.h"

#include "store/tally-assets.h"

#include "base/tally-files.h"
#include "base/tally-sync.h"
#include "store/tally-index.h"
#include "store/tally-store-private.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <unistd.h>

#define PIECE_BYTES ((gsize) 256 * 1024)

/* Every stored text that can name an asset. */
#define HOLDERS                                                                                    \
  "SELECT saved || prepared FROM agents UNION ALL SELECT agent FROM versions"                      \
  " UNION ALL SELECT plan FROM runs UNION ALL SELECT test FROM tests"

/* Gives the digest of what it wrote, and its size. */
static char *
copy_and_digest (GFile *from, GFile *to, const TallyWatch *watch, gint64 *size, GError **error)
{
  g_autoptr (GChecksum) checksum = g_checksum_new (G_CHECKSUM_SHA256);
  g_autofree guchar *piece = g_malloc (PIECE_BYTES);
  g_autoptr (GFileInputStream) input = g_file_read (from, watch->cancellable, error);
  g_autoptr (GFileInfo) info = NULL;
  g_autoptr (GFileOutputStream) output = NULL;
  gssize length;

  if (input != NULL)
    info = g_file_query_info (from, G_FILE_ATTRIBUTE_STANDARD_SIZE, G_FILE_QUERY_INFO_NONE,
                              watch->cancellable, error);
  if (info != NULL)
    output = g_file_create (to, G_FILE_CREATE_PRIVATE, watch->cancellable, error);
  if (output == NULL)
    return NULL;

  while ((length = g_input_stream_read (G_INPUT_STREAM (input), piece, PIECE_BYTES,
                                        watch->cancellable, error))
         > 0)
    {
      if (!g_output_stream_write_all (G_OUTPUT_STREAM (output), piece, length, NULL,
                                      watch->cancellable, error))
        return NULL;

      g_checksum_update (checksum, piece, length);
      *size += length;
      tally_watch_report (watch,
                          (double) *size / (double) MAX (g_file_info_get_size (info), *size));
    }

  return length == 0 && g_output_stream_close (G_OUTPUT_STREAM (output), watch->cancellable, error)
             ? g_strdup (g_checksum_get_string (checksum))
             : NULL;
}

static gboolean
move_into_place (TallyStore *store, GFile *copy, JsonObject *asset, GError **error)
{
  g_autoptr (GFile) place = tally_assets_dup_file (store, asset);
  g_autofree char *home = g_path_get_dirname (g_file_peek_path (place));

  return tally_make_folder (home, error)
         && g_file_move (copy, place, G_FILE_COPY_OVERWRITE, NULL, NULL, NULL, error)
         && tally_sync (home, error);
}

static gboolean
collect_digests_cb (sqlite3_stmt *row, gpointer digests, GError **error)
{
  g_autoptr (GRegex) regex = g_regex_new (TALLY_ASSET_DIGEST_PATTERN, G_REGEX_RAW, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;

  for (g_regex_match (regex, tally_row_get_text (row, 0), 0, &match); g_match_info_matches (match);
       g_match_info_next (match, NULL))
    g_hash_table_add (digests, g_match_info_fetch (match, 0));

  return TRUE;
}

JsonObject *
tally_assets_add (
    TallyStore *store, GFile *file, const char *name, const TallyWatch *watch, GError **error)
{
  g_autofree char *folder =
      g_build_filename (tally_store_get_folder (store), TALLY_STORE_ASSETS, NULL);
  g_autofree char *copy_name = g_uuid_string_random ();
  g_autoptr (GFile) copy = g_file_new_build_filename (folder, copy_name, NULL);
  g_autoptr (JsonObject) asset = NULL;
  g_autofree char *digest = NULL;
  gint64 size = 0;

  if (tally_make_folder (folder, error))
    digest = copy_and_digest (file, copy, watch, &size, error);

  asset = tally_json_new ("s:name", name, "s:sha256", digest, "i:size", size, NULL);
  if (digest != NULL && move_into_place (store, copy, asset, error))
    return g_steal_pointer (&asset);

  g_file_delete (copy, NULL, NULL);
  return NULL;
}

GFile *
tally_assets_dup_file (TallyStore *store, JsonObject *asset)
{
  g_assert (tally_asset_is_valid (asset));

  return g_file_new_build_filename (tally_store_get_folder (store), TALLY_STORE_ASSETS,
                                    tally_json_get_string (asset, "sha256"),
                                    tally_json_get_string (asset, "name"), NULL);
}

char *
tally_assets_dup_scratch_path (TallyStore *store)
{
  g_autofree char *name = g_uuid_string_random ();

  return g_build_filename (tally_store_get_folder (store), TALLY_STORE_ASSETS, name, NULL);
}

void
tally_assets_share (TallyStore *store, const char *path)
{
  g_autoptr (GMappedFile) file = g_mapped_file_new (path, FALSE, NULL);
  g_autoptr (GBytes) bytes = file != NULL ? g_mapped_file_get_bytes (file) : NULL;
  g_autofree char *folder = g_path_get_dirname (path);
  g_autofree char *spare_name = g_uuid_string_random ();
  g_autofree char *spare = g_build_filename (folder, spare_name, NULL);
  g_autofree char *digest = NULL;
  g_autofree char *first = NULL;

  if (bytes == NULL)
    return;

  /* Nothing stored has this name, so it goes with the unused assets, and the links stay. */
  digest = g_compute_checksum_for_bytes (G_CHECKSUM_SHA256, bytes);
  first =
      g_strconcat (tally_store_get_folder (store), "/" TALLY_STORE_ASSETS "/shared-", digest, NULL);
  if (link (path, first) != 0 && errno == EEXIST && link (first, spare) == 0)
    {
      g_rename (spare, path);
      g_unlink (spare);
    }
}

void
tally_assets_remove_unused (TallyStore *store)
{
  g_autofree char *folder =
      g_build_filename (tally_store_get_folder (store), TALLY_STORE_ASSETS, NULL);
  g_autoptr (GDir) dir = g_dir_open (folder, 0, NULL);
  g_autoptr (GHashTable) used = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  if (dir == NULL
      || !tally_database_query (tally_store_get_database (store), collect_digests_cb, used, NULL,
                                HOLDERS, ""))
    return;

  tally_index_keep_only (store, used);
  for (const char *name; (name = g_dir_read_name (dir)) != NULL;)
    {
      g_autofree char *path = g_build_filename (folder, name, NULL);

      if (!g_hash_table_contains (used, name))
        tally_remove_tree (path, NULL);
    }
}
