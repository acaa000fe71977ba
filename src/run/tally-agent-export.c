#include "config.h"

#include "run/tally-agent-export.h"

#include "base/tally-files.h"
#include "base/tally-sync.h"
#include "base/tally-text.h"
#include "run/tally-agent-file.h"
#include "run/tally-file-places.h"
#include "run/tally-key-filter.h"
#include "store/tally-assets.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>

/* It leaves room for a number. */
#define MAX_NAME_BYTES 240

struct TallyAgentExport
{
  /* Only while it is being made. */
  TallyStore *store;

  char *stem;
  char *name;
  char *text;
  gboolean cuts_address, cuts_groups;
  /* From the path of a stored file to its Copy. */
  GHashTable *copies;
  /* From each name in use, in folded case, to the last number that was tried for it. */
  GHashTable *names;
  gint64 n_bytes;
};

typedef struct
{
  GFile *source;
  char *name;
  gint64 size;
} Copy;

static void
copy_free (gpointer data)
{
  Copy *copy = data;

  g_object_unref (copy->source);
  g_free (copy->name);
  g_free (copy);
}

/* One that is not hidden, and that Windows can hold too. */
static char *
dup_portable_name (const char *name)
{
  char *portable = g_strdup (strlen (name) <= MAX_NAME_BYTES ? name : "file");

  for (char *p = portable; *p != '\0'; p++)
    if (g_ascii_iscntrl (*p) || strchr ("\\:*?\"<>|", *p) != NULL || (p == portable && *p == '.'))
      *p = '_';

  return portable;
}

static char *
claim_name (TallyAgentExport *self, const char *wanted)
{
  g_autofree char *portable = dup_portable_name (wanted);
  char *key = g_utf8_casefold (portable, -1);

  for (guint number = GPOINTER_TO_UINT (g_hash_table_lookup (self->names, key)) + 1;; number++)
    {
      g_autofree char *name = tally_number_file_name (portable, number);
      g_autofree char *folded = g_utf8_casefold (name, -1);

      if (!g_hash_table_contains (self->names, folded))
        {
          g_hash_table_insert (self->names, g_steal_pointer (&folded), GUINT_TO_POINTER (1));
          g_hash_table_insert (self->names, key, GUINT_TO_POINTER (number));
          return g_steal_pointer (&name);
        }
    }
}

static JsonNode *
name_copy_cb (
    JsonNode *node, const char *field, const TallyFilePlace *place, gpointer data, GError **error)
{
  TallyAgentExport *self = data;
  JsonObject *asset = json_node_get_object (node);
  const char *name = tally_json_get_string (asset, "name");
  g_autoptr (GFile) source = tally_assets_dup_file (self->store, asset);
  Copy *copy = g_hash_table_lookup (self->copies, g_file_peek_path (source));
  g_autoptr (JsonObject) entry = NULL;

  if (copy == NULL)
    {
      copy = g_new (Copy, 1);
      *copy = (Copy){ g_object_ref (source), claim_name (self, name),
                      tally_json_get_int (asset, "size") };
      g_hash_table_insert (self->copies, g_file_get_path (source), copy);
      self->n_bytes += copy->size;
    }

  entry = tally_json_new ("s:path", copy->name, NULL);
  for (guint i = 0; place->members[i] != NULL; i++)
    if (json_object_has_member (asset, place->members[i])
        && !g_str_equal (place->members[i], "path"))
      json_object_set_member (entry, place->members[i],
                              json_object_dup_member (asset, place->members[i]));
  if (g_str_equal (name, copy->name))
    json_object_remove_member (entry, "name");

  return json_object_get_size (entry) > 1 ? json_node_init_object (json_node_alloc (), entry)
                                          : json_node_init_string (json_node_alloc (), copy->name);
}

static void
copy_progress_cb (goffset done, goffset total, gpointer watch)
{
  tally_watch_report (watch, (double) done / (double) MAX (total, 1));
}

static gboolean
write_text (TallyAgentExport *self, GFile *file, GError **error)
{
  return g_file_set_contents_full (g_file_peek_path (file), self->text, -1,
                                   G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE,
                                   0666, error);
}

static gboolean
fill_folder (TallyAgentExport *self, const char *folder, const TallyWatch *watch, GError **error)
{
  g_autoptr (GList) copies = g_hash_table_get_values (self->copies);
  g_autoptr (GFile) agent_file = g_file_new_build_filename (folder, self->name, NULL);
  double start = 0;

  for (GList *link = copies; link != NULL; link = link->next)
    {
      Copy *copy = link->data;
      g_autoptr (GFile) target = g_file_new_build_filename (folder, copy->name, NULL);
      double share = (double) copy->size / (double) MAX (self->n_bytes, 1);
      TallyStage stage;

      if (!g_file_copy (copy->source, target, G_FILE_COPY_TARGET_DEFAULT_PERMS, watch->cancellable,
                        copy_progress_cb,
                        (gpointer) tally_stage_begin (&stage, watch, start, share), error))
        return FALSE;
      start += share;
    }

  return write_text (self, agent_file, error) && tally_sync (folder, error)
         && !g_cancellable_set_error_if_cancelled (watch->cancellable, error);
}

static GFile *
fail_in (GFile *parent, int cause, GError **error)
{
  g_autofree char *shown = g_file_get_parse_name (parent);

  g_set_error (error, G_IO_ERROR, g_io_error_from_errno (cause), _ ("Could not write to “%s”: %s"),
               shown, g_strerror (cause));
  return NULL;
}

/* Making an empty folder claims a name, and renaming can replace no other kind. */
static GFile *
move_into_place (TallyAgentExport *self, const char *filled, GFile *parent, GError **error)
{
  for (guint number = 1;; number++)
    {
      g_autofree char *name =
          number > 1 ? g_strdup_printf ("%s (%u)", self->stem, number) : g_strdup (self->stem);
      g_autoptr (GFile) folder = g_file_get_child (parent, name);
      gboolean claimed = g_mkdir (g_file_peek_path (folder), 0777) == 0;
      int cause;

      if (claimed && g_rename (filled, g_file_peek_path (folder)) == 0)
        return g_steal_pointer (&folder);

      cause = errno;
      if (claimed)
        g_file_delete (folder, NULL, NULL);
      if (claimed || cause != EEXIST)
        return fail_in (parent, cause, error);
    }
}

TallyAgentExport *
tally_agent_export_new (
    TallyStore *store, TallyAgent *agent, GPtrArray *tests, const char *stem, GError **error)
{
  g_autoptr (TallyAgentExport) self = g_new0 (TallyAgentExport, 1);
  g_autoptr (JsonObject) fields = tally_agent_to_fields (agent);
  g_autofree char *limit = g_format_size (TALLY_AGENT_FILE_MAX_BYTES);
  g_autofree char *name = g_strconcat (stem, ".json", NULL);
  g_autofree char *text = NULL;

  self->store = store;
  self->copies = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, copy_free);
  self->names = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  self->stem = dup_portable_name (stem);
  self->name = claim_name (self, name);

  if (tally_text_is_blank (tally_agent_get_name (agent)))
    {
      g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT,
                           _ ("Give the agent a name first."));
      return NULL;
    }

  if (tests->len > 0)
    json_object_set_array_member (fields, "tests", json_array_new ());
  for (guint i = 0; i < tests->len; i++)
    json_array_add_object_element (tally_json_get_array (fields, "tests"),
                                   tally_test_to_fields (tests->pdata[i]));

  self->cuts_address = tally_key_filter_clean_model (fields);
  self->cuts_groups = tally_key_filter_clean_groups (fields);
  if (!tally_file_places_replace (fields, name_copy_cb, self, error))
    return NULL;

  text = tally_json_to_string (fields, TRUE);
  self->text = g_strconcat (text, "\n", NULL);
  self->store = NULL;
  if (strlen (self->text) <= TALLY_AGENT_FILE_MAX_BYTES)
    return g_steal_pointer (&self);

  g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA, _ ("An agent file can be at most %s."),
               limit);
  return NULL;
}

void
tally_agent_export_free (TallyAgentExport *self)
{
  g_free (self->stem);
  g_free (self->name);
  g_free (self->text);
  g_hash_table_unref (self->copies);
  g_hash_table_unref (self->names);
  g_free (self);
}

gboolean
tally_agent_export_needs_folder (TallyAgentExport *self)
{
  return g_hash_table_size (self->copies) > 0;
}

gboolean
tally_agent_export_cuts_address (TallyAgentExport *self)
{
  return self->cuts_address;
}

gboolean
tally_agent_export_cuts_groups (TallyAgentExport *self)
{
  return self->cuts_groups;
}

GFile *
tally_agent_export_write (TallyAgentExport *self,
                          GFile *target,
                          const TallyWatch *watch,
                          GError **error)
{
  g_autofree char *scratch = NULL;
  GFile *folder = NULL;

  if (g_file_peek_path (target) == NULL)
    return fail_in (target, ENOTSUP, error);
  if (!tally_agent_export_needs_folder (self))
    return write_text (self, target, error) ? g_object_ref (target) : NULL;

  scratch = g_build_filename (g_file_peek_path (target), ".sandtally-XXXXXX", NULL);
  if (g_mkdtemp_full (scratch, 0777) == NULL)
    return fail_in (target, errno, error);

  if (fill_folder (self, scratch, watch, error))
    folder = move_into_place (self, scratch, target, error);
  if (folder == NULL)
    tally_remove_tree (scratch, NULL);

  return folder;
}
