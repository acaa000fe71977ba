#include "config.h"

#include "run/tally-file-sources.h"

#include "base/tally-text.h"
#include "run/tally-file-places.h"
#include "run/tally-sheets.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <limits.h>
#include <stdlib.h>

#define BLANK_DIGEST "0000000000000000000000000000000000000000000000000000000000000000"
#define SHOWN_CHARS 100

struct TallyFileSources
{
  char *folder;
  /* From a file's name and real path to its TallyFileSource. */
  GHashTable *sources;
  /* The same, in order, and owned. */
  GPtrArray *list;
  /* Of the entries whose names must differ, each after the path of its list. */
  GHashTable *names;
  gint64 n_bytes;
};

static void
source_free (gpointer data)
{
  TallyFileSource *source = data;

  g_free (source->field);
  g_free (source->path);
  g_ptr_array_unref (source->assets);
  g_free (source);
}

static void
name_field (GError **error, const char *field, const char *path)
{
  g_autofree char *clean = tally_text_sanitize (path, -1);
  g_autofree char *shown = tally_text_shorten (clean, SHOWN_CHARS);

  /* Translators: a field of an agent file, the file that it names, and then what is wrong. */
  g_prefix_error (error, _ ("%s, “%s”: "), field, shown);
}

static gpointer
refuse (GError **error, const char *reason)
{
  g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA, reason);
  return NULL;
}

/* An archive from a Mac spells ガ and é with two characters, which look the same as the one. */
static char *
dup_joined (const char *folder, const char *path)
{
  const GNormalizeMode forms[] = { G_NORMALIZE_NFC, G_NORMALIZE_NFD };
  char *joined = g_build_filename (folder, path, NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (forms) && !g_file_test (joined, G_FILE_TEST_EXISTS); i++)
    {
      g_autofree char *spelt = g_utf8_normalize (path, -1, forms[i]);

      g_free (joined);
      joined = g_build_filename (folder, spelt ?: path, NULL);
    }

  return joined;
}

/* Gives the real path of an ordinary file in the folder. */
static char *
locate (TallyFileSources *self, const char *path, gint64 *size, GError **error)
{
  g_autofree char *joined = dup_joined (self->folder, path);
  g_autoptr (GFile) folder = g_file_new_for_path (self->folder);
  g_autoptr (GFile) file = NULL;
  g_autofree char *inside = NULL;
  char real[PATH_MAX];

  if (g_regex_match_simple ("\\A(/|~/|[A-Za-z]:/)|(\\A|/)\\.\\.(/|\\z)", path, G_REGEX_RAW, 0))
    return refuse (error, _ ("Give a path inside the agent file’s folder, such as “sales.csv”."));

  if (realpath (joined, real) == NULL)
    {
      int cause = errno;

      g_set_error_literal (error, G_IO_ERROR, g_io_error_from_errno (cause),
                           cause == ENOENT ? _ ("The file is not in the agent file’s folder. Put "
                                                "it there, then try again.")
                                           : g_strerror (cause));
      return NULL;
    }

  file = g_file_new_for_path (real);
  inside = g_file_equal (folder, file) ? g_strdup ("") : g_file_get_relative_path (folder, file);
  if (inside == NULL)
    return refuse (error, _ ("This is a link that leads out of the agent file’s folder."));
  /* Saved in the home folder, a file could otherwise ask for .aws/credentials. */
  if (*inside == '.' || strstr (inside, "/.") != NULL)
    return refuse (error, _ ("An agent file cannot take hidden files."));

  return tally_check_file (file, NULL, size, error) ? g_strdup (real) : NULL;
}

static gboolean
check_members (JsonObject *entry, const char *field, const TallyFilePlace *place, GError **error)
{
  g_autoptr (GList) names = json_object_get_members (entry);
  const char *use = tally_json_get_string (entry, "use");

  for (GList *link = names; link != NULL; link = link->next)
    if (!g_strv_contains (place->members, link->data))
      {
        g_autofree char *name = tally_text_shorten (link->data, SHOWN_CHARS);
        g_autofree char *member = g_strconcat (field, ".", name, NULL);
        g_autofree char *known = g_strjoinv (", ", (GStrv) place->members);

        g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
                     _ ("%s is not a known field. These are: %s."), member, known);
        return FALSE;
      }

  if (json_object_has_member (entry, "use") && !g_str_equal (use, TALLY_USE_CODE)
      && !g_str_equal (use, TALLY_USE_CHAT))
    {
      g_autofree char *member = g_strconcat (field, ".use", NULL);

      g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA, _ ("%s must be one of: %s."), member,
                   TALLY_USE_CODE ", " TALLY_USE_CHAT);
      return FALSE;
    }

  if (*tally_json_get_string (entry, "path") != '\0')
    return TRUE;

  g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
               _ ("%s must be the path of a file, in quotes."), field);
  return FALSE;
}

static gboolean
check_name (TallyFileSources *self,
            JsonObject *asset,
            const char *field,
            const TallyFilePlace *place,
            GError **error)
{
  const char *name = tally_json_get_string (asset, "name");
  int list_length = (int) (strrchr (field, '[') - field);

  if (!tally_asset_is_valid (asset) || strlen (name) > NAME_MAX)
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
                 _ ("%s.name must be the name of a file, without a folder."), field);
  else if (place->needs_distinct_names
           && !g_hash_table_add (self->names,
                                 g_strdup_printf ("%.*s/%s", list_length, field, name)))
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
                 _ ("%s has the same name as an earlier file."), field);
  else
    return TRUE;

  return FALSE;
}

static gboolean
check_totals (TallyFileSources *self, const char *field, GError **error)
{
  g_autofree char *limit = NULL;

  if (g_hash_table_size (self->sources) <= TALLY_SOURCES_MAX_FILES
      && self->n_bytes <= TALLY_SOURCES_MAX_BYTES)
    return TRUE;

  limit = g_format_size (TALLY_SOURCES_MAX_BYTES);
  g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
               _ ("%s: An agent file can bring at most %d files, and %s in all."), field,
               TALLY_SOURCES_MAX_FILES, limit);
  return FALSE;
}

static JsonObject *
dup_entry (JsonNode *node)
{
  if (JSON_NODE_HOLDS_OBJECT (node))
    return json_node_dup_object (node);

  return tally_json_new (
      "s:path", json_node_get_value_type (node) == G_TYPE_STRING ? json_node_get_string (node) : "",
      NULL);
}

static JsonNode *
find_cb (
    JsonNode *node, const char *field, const TallyFilePlace *place, gpointer data, GError **error)
{
  TallyFileSources *self = data;
  g_autoptr (JsonObject) asset = dup_entry (node);
  /* Windows parts folders with backslashes. */
  g_autofree char *path =
      g_strdelimit (g_strdup (tally_json_get_string (asset, "path")), "\\", '/');
  g_autofree char *base_name = g_path_get_basename (path);
  g_autofree char *real = NULL;
  g_autofree char *key = NULL;
  TallyFileSource *source;
  gint64 size;

  if (!check_members (asset, field, place, error))
    return NULL;

  real = locate (self, path, &size, error);
  if (real == NULL)
    {
      name_field (error, field, path);
      return NULL;
    }

  json_object_remove_member (asset, "path");
  if (!json_object_has_member (asset, "name"))
    json_object_set_string_member (asset, "name", base_name);
  json_object_set_string_member (asset, "sha256", BLANK_DIGEST);
  json_object_set_int_member (asset, "size", size);
  if (!check_name (self, asset, field, place, error))
    return NULL;

  key = g_strconcat (tally_json_get_string (asset, "name"), real, NULL);
  source = g_hash_table_lookup (self->sources, key);
  if (source == NULL)
    {
      source = g_new (TallyFileSource, 1);
      *source =
          (TallyFileSource){ g_strdup (field), g_steal_pointer (&path), size,
                             g_ptr_array_new_with_free_func ((GDestroyNotify) json_object_unref) };
      g_hash_table_insert (self->sources, g_steal_pointer (&key), source);
      g_ptr_array_add (self->list, source);
      self->n_bytes += size;
    }

  g_ptr_array_add (source->assets, json_object_ref (asset));
  return check_totals (self, field, error) ? json_node_init_object (json_node_alloc (), asset)
                                           : NULL;
}

static gboolean
copy_source (TallyFileSources *self,
             TallyFileSource *source,
             TallyStore *store,
             const TallyWatch *watch,
             GError **error)
{
  gint64 size;
  /* The folder may have changed while the user was deciding. */
  g_autofree char *real = locate (self, source->path, &size, error);
  g_autoptr (GFile) file = real != NULL ? g_file_new_for_path (real) : NULL;
  g_autoptr (JsonObject) stored = NULL;

  if (file != NULL)
    stored = tally_assets_add (
        store, file, tally_json_get_string (source->assets->pdata[0], "name"), watch, error);
  if (stored == NULL)
    {
      name_field (error, source->field, source->path);
      return FALSE;
    }

  for (guint i = 0; i < source->assets->len; i++)
    {
      json_object_set_string_member (source->assets->pdata[i], "sha256",
                                     tally_json_get_string (stored, "sha256"));
      json_object_set_int_member (source->assets->pdata[i], "size",
                                  tally_json_get_int (stored, "size"));
    }

  return TRUE;
}

TallyFileSources *
tally_file_sources_find (JsonObject *fields, const char *folder, GError **error)
{
  g_autoptr (TallyFileSources) self = g_new0 (TallyFileSources, 1);
  char real[PATH_MAX];

  self->sources = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  self->list = g_ptr_array_new_with_free_func (source_free);
  self->names = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  if (realpath (folder, real) == NULL)
    return refuse (error, g_strerror (errno));

  self->folder = g_strdup (real);
  return tally_file_places_replace (fields, find_cb, self, error) ? g_steal_pointer (&self) : NULL;
}

GPtrArray *
tally_file_sources_list (TallyFileSources *self)
{
  return self->list;
}

gboolean
tally_file_sources_copy (TallyFileSources *self,
                         TallyStore *store,
                         const TallyWatch *watch,
                         GError **error)
{
  double start = 0;

  for (guint i = 0; i < self->list->len; i++)
    {
      TallyFileSource *source = self->list->pdata[i];
      double share = (double) source->size / (double) self->n_bytes;
      TallyStage stage;

      if (!copy_source (self, source, store, tally_stage_begin (&stage, watch, start, share),
                        error))
        return FALSE;
      start += share;
    }

  return TRUE;
}

void
tally_file_sources_free (TallyFileSources *self)
{
  g_free (self->folder);
  g_hash_table_unref (self->sources);
  g_ptr_array_unref (self->list);
  g_hash_table_unref (self->names);
  g_free (self);
}
