#include "config.h"

#include "export/tally-bundle.h"

#include "base/tally-files.h"
#include "core/tally-python-tables.h"
#include "core/tally-replies.h"

#include <glib/gi18n.h>

/* Jupyter's editor slows down on a cell that holds more. */
#define MAX_PACKED_BYTES 20000000
#define PACKAGE "notebook_support"

struct _TallyBundle
{
  TallyConversation *conversation;
  /* The paths of stored files. Each goes by the name that dup_data_name() gives its index. */
  GPtrArray *paths;
  gint64 size;
  /* Of the latest step. It decides which tables are large. */
  guint memory_mb;
  /* The JSON for each Session.attach(). */
  GPtrArray *listings;
};

/* What standalone.py imports, at first hand or not. */
static const char *const modules[] = {
  "channel", "charts/hooks", "charts/style", "columns", "errors",
  "excel",   "fonts",        "frames",       "large",   "libraries",
  "magics",  "printing",     "queries",      "tables",  "transcript",
};

static char *
dup_data_name (TallyBundle *self, guint index)
{
  return g_strdup_printf ("%u-%s", index + 1,
                          g_str_has_suffix (self->paths->pdata[index], ".csv") ? "table.csv"
                                                                               : "original");
}

/* `fields` are those of an attachment, a table or a reply. Gives the file's name. */
static char *
add_data (TallyBundle *self, JsonObject *fields)
{
  g_autofree char *path =
      tally_conversation_dup_path (self->conversation, tally_json_get_string (fields, "path"));
  guint index;

  if (!g_ptr_array_find_with_equal_func (self->paths, path, g_str_equal, &index))
    {
      index = self->paths->len;
      self->size += tally_json_get_int (fields, "size");
      g_ptr_array_add (self->paths, g_steal_pointer (&path));
    }

  return dup_data_name (self, index);
}

static void
add_attachment (TallyBundle *self,
                JsonObject *listing,
                TallyEvent *attachment,
                const TallyReportStep *step)
{
  JsonArray *profiles = tally_event_get_tables (attachment);
  g_autofree char *original = add_data (self, tally_event_get_fields (attachment));
  g_autoptr (GPtrArray) names = tally_python_tables_list_inputs (
      attachment, step != NULL ? step->code : "",
      step != NULL && tally_event_get_boolean (step->call, "repeated"));

  for (guint i = 0; i < names->len; i++)
    json_object_set_string_member (tally_json_get_object (listing, "input"), names->pdata[i],
                                   original);

  for (guint i = 0; i < tally_json_get_length (profiles); i++)
    {
      JsonObject *profile = tally_json_get_object_at (profiles, i);
      g_autofree char *table = add_data (self, profile);

      json_array_add_object_element (
          tally_json_get_array (listing, "tables"),
          tally_python_tables_new_source (attachment, profile, table, self->memory_mb ?: G_MAXINT));
      if (i == 0)
        json_object_set_string_member (listing, "df", tally_json_get_string (profile, "name"));
    }
}

static void
add_replies (TallyBundle *self, JsonObject *inputs, const TallyReportStep *step)
{
  g_autoptr (GPtrArray) replies =
      tally_replies_list (self->conversation, step != NULL ? step->call : NULL);

  for (guint i = 0; i < replies->len; i++)
    {
      g_autofree char *stored = add_data (self, replies->pdata[i]);

      json_object_set_string_member (inputs, tally_json_get_string (replies->pdata[i], "name"),
                                     stored);
    }
}

static void
pack (GString *code, const char *name, const char *bytes, gsize length)
{
  g_autoptr (GOutputStream) memory = g_memory_output_stream_new_resizable ();
  g_autoptr (GZlibCompressor) gzip = g_zlib_compressor_new (G_ZLIB_COMPRESSOR_FORMAT_GZIP, -1);
  g_autoptr (GOutputStream) output = g_converter_output_stream_new (memory, G_CONVERTER (gzip));
  g_autofree char *text = NULL;

  g_output_stream_write_all (output, bytes, length, NULL, NULL, NULL);
  g_output_stream_close (output, NULL, NULL);
  text = g_base64_encode (g_memory_output_stream_get_data (G_MEMORY_OUTPUT_STREAM (memory)),
                          g_memory_output_stream_get_data_size (G_MEMORY_OUTPUT_STREAM (memory)));
  g_string_append_printf (code, "    \"%s\": \"%s\",\n", name, text);
}

static void
pack_module (GString *code, const char *module, const char *packed_as)
{
  g_autofree char *resource = g_strdup_printf ("worker/%s.py", module);
  g_autofree char *name = g_strdup_printf (PACKAGE "/%s.py", packed_as);
  g_autofree char *text = tally_dup_resource_text (resource);

  pack (code, name, text, strlen (text));
}

static GFile *
make_folder_beside (GFile *notebook, GCancellable *cancellable, GError **error)
{
  g_autoptr (GFile) parent = g_file_get_parent (notebook);
  g_autofree char *base_name = g_file_get_basename (notebook);
  g_autofree char *stem = g_utf8_make_valid (base_name, -1);

  if (g_str_has_suffix (stem, ".ipynb"))
    *strrchr (stem, '.') = '\0';

  for (guint number = 1;; number++)
    {
      g_autofree char *suffix = tally_number_file_name ("-data", number);
      g_autofree char *name = g_strconcat (stem, suffix, NULL);
      g_autoptr (GFile) folder = g_file_get_child (parent, name);
      g_autoptr (GError) cause = NULL;

      if (g_file_make_directory (folder, cancellable, &cause))
        return g_steal_pointer (&folder);

      if (!g_error_matches (cause, G_IO_ERROR, G_IO_ERROR_EXISTS))
        {
          g_propagate_error (error, g_steal_pointer (&cause));
          return NULL;
        }
    }
}

TallyBundle *
tally_bundle_new (TallyConversation *conversation)
{
  TallyBundle *self = g_new0 (TallyBundle, 1);

  self->conversation = g_object_ref (conversation);
  self->paths = g_ptr_array_new_with_free_func (g_free);
  self->listings = g_ptr_array_new_with_free_func (g_free);

  return self;
}

void
tally_bundle_free (TallyBundle *self)
{
  g_object_unref (self->conversation);
  g_ptr_array_unref (self->paths);
  g_ptr_array_unref (self->listings);
  g_free (self);
}

guint
tally_bundle_attach (TallyBundle *self, GPtrArray *attachments, const TallyReportStep *step)
{
  g_autoptr (JsonObject) listing = tally_json_new ("o:input", json_object_new (), "a:tables",
                                                   json_array_new (), "s:df", "", NULL);
  JsonObject *inputs = tally_json_get_object (listing, "input");
  g_autofree char *text = NULL;
  guint n_listings = self->listings->len;

  if (step != NULL)
    self->memory_mb = tally_event_get_int (step->result, "memory_mb");
  add_replies (self, inputs, step);
  for (guint i = 0; i < attachments->len; i++)
    add_attachment (self, listing, attachments->pdata[i], step);

  text = tally_json_to_string (listing, TRUE);
  if (n_listings > 0 ? g_str_equal (text, self->listings->pdata[n_listings - 1])
                     : json_object_get_size (inputs) == 0)
    return 0;

  g_ptr_array_add (self->listings, g_steal_pointer (&text));
  return self->listings->len;
}

gboolean
tally_bundle_is_large (TallyBundle *self)
{
  return self->size > MAX_PACKED_BYTES;
}

GFile *
tally_bundle_copy_beside (TallyBundle *self,
                          GFile *notebook,
                          GCancellable *cancellable,
                          GError **error)
{
  g_autofree char *portal = g_build_filename (g_get_user_runtime_dir (), "doc", NULL);
  const char *path = g_file_peek_path (notebook);
  g_autoptr (GFile) folder = NULL;

  /* The document portal grants the one file that the user chose. */
  if (path == NULL || tally_path_is_within (path, portal))
    {
      g_set_error_literal (
          error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED,
          _ ("The data is too large to go inside the notebook, and Sandtally is not "
             "allowed to make a folder for it in that place."));
      return NULL;
    }

  folder = make_folder_beside (notebook, cancellable, error);
  for (guint i = 0; folder != NULL && i < self->paths->len; i++)
    {
      g_autofree char *name = dup_data_name (self, i);
      g_autoptr (GFile) stored = g_file_new_for_path (self->paths->pdata[i]);
      g_autoptr (GFile) copy = g_file_get_child (folder, name);

      if (!g_file_copy (stored, copy, G_FILE_COPY_TARGET_DEFAULT_PERMS, cancellable, NULL, NULL,
                        error))
        {
          tally_remove_tree (g_file_peek_path (folder), NULL);
          return NULL;
        }
    }

  return g_steal_pointer (&folder);
}

char *
tally_bundle_dup_code (TallyBundle *self, GError **error)
{
  g_autofree char *unpacker = tally_dup_resource_text ("export/unpack.py");
  g_autoptr (GString) code = g_string_new (NULL);

  g_string_printf (code, "# %s\n%s\n\n_unpack({\n",
                   _ ("Unpacks the data, and the code that loads it."), unpacker);
  pack_module (code, "standalone", "__init__");
  for (gsize i = 0; i < G_N_ELEMENTS (modules); i++)
    pack_module (code, modules[i], modules[i]);

  for (guint i = 0; i < self->listings->len; i++)
    {
      g_autofree char *name = g_strdup_printf ("attached-%u.json", i + 1);

      pack (code, name, self->listings->pdata[i], strlen (self->listings->pdata[i]));
    }

  for (guint i = 0; !tally_bundle_is_large (self) && i < self->paths->len; i++)
    {
      g_autofree char *name = dup_data_name (self, i);
      g_autofree char *bytes = NULL;
      gsize length;

      if (!g_file_get_contents (self->paths->pdata[i], &bytes, &length, error))
        return NULL;
      pack (code, name, bytes, length);
    }

  return g_strconcat (code->str, "})", NULL);
}
