#include "config.h"

#include "run/tally-analyses.h"

#include "base/tally-background.h"
#include "base/tally-files.h"
#include "base/tally-text.h"
#include "run/tally-lookups.h"
#include "run/tally-method.h"

#include <glib/gi18n.h>

#define MAX_NAME_CHARS 100

typedef struct
{
  TallyStore *store;
  char *id;
  char *name;
  char *folder;
  JsonObject *method;
} Keeping;

static void
keeping_free (gpointer data)
{
  Keeping *keeping = data;

  g_object_unref (keeping->store);
  g_free (keeping->id);
  g_free (keeping->name);
  g_free (keeping->folder);
  json_object_unref (keeping->method);
  g_free (keeping);
}

static char *
dup_clean_name (const char *name)
{
  g_autofree char *text = tally_text_sanitize (name, -1);

  return tally_text_shorten (g_strstrip (text), MAX_NAME_CHARS);
}

static TallyAnalysis *
find_name (GPtrArray *analyses, const char *name)
{
  g_autofree char *clean = dup_clean_name (name);

  for (guint i = 0; i < analyses->len; i++)
    if (tally_text_equal_caseless (((TallyAnalysis *) analyses->pdata[i])->name, clean))
      return analyses->pdata[i];

  return NULL;
}

static gboolean
copy_files (Keeping *keeping, GError **error)
{
  JsonArray *files = tally_json_get_array (keeping->method, "files");
  guint n_files = tally_json_get_length (files);

  for (guint i = 0; n_files > 1 && i < n_files; i++)
    {
      JsonObject *file = tally_json_get_object_at (files, i);
      g_autofree char *name = g_strdup_printf ("file-%u", i);
      g_autoptr (GFile) target = g_file_new_build_filename (keeping->folder, name, NULL);
      g_autoptr (GFile) source =
          g_file_new_build_filename (tally_json_get_string (keeping->method, "folder"),
                                     tally_json_get_string (file, "path"), NULL);

      if (!tally_make_folder (keeping->folder, error)
          || !g_file_copy (source, target, G_FILE_COPY_NONE, NULL, NULL, NULL, error))
        return FALSE;
      json_object_set_string_member (file, "path", name);
    }

  return TRUE;
}

static void
gather_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Keeping *keeping = data;
  GError *error = NULL;

  if (tally_method_study (keeping->method, NULL, &error) && copy_files (keeping, &error)
      && tally_lookups_copy_replies (keeping->method, keeping->folder, &error))
    g_task_return_boolean (task, TRUE);
  else
    g_task_return_error (task, error);
}

static void
gathered_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  Keeping *keeping = g_task_get_task_data (task);
  g_autoptr (JsonObject) method = tally_method_dup_storable (keeping->method);
  GError *error = NULL;

  if (g_task_propagate_boolean (G_TASK (result), &error)
      && tally_analyses_check_name (keeping->store, NULL, keeping->name, &error)
      && tally_store_add_analysis (keeping->store, keeping->id, keeping->name, method, &error))
    {
      g_task_return_boolean (task, TRUE);
      return;
    }

  tally_remove_tree (keeping->folder, NULL);
  g_task_return_error (task, error);
}

void
tally_analyses_keep_async (TallyStore *store,
                           JsonObject *method,
                           const char *name,
                           GAsyncReadyCallback callback,
                           gpointer user_data)
{
  GTask *task = g_task_new (NULL, NULL, callback, user_data);
  g_autoptr (GTask) gathering = g_task_new (NULL, NULL, gathered_cb, task);
  Keeping *keeping = g_new (Keeping, 1);

  keeping->store = g_object_ref (store);
  keeping->id = g_uuid_string_random ();
  keeping->name = dup_clean_name (name);
  keeping->folder = tally_store_dup_analysis_folder (store, keeping->id);
  keeping->method = tally_json_copy (method);

  g_task_set_source_tag (task, tally_analyses_keep_async);
  g_task_set_task_data (task, keeping, keeping_free);
  g_task_set_task_data (gathering, keeping, NULL);
  tally_run_in_thread (gathering, gather_in_thread);
}

gboolean
tally_analyses_keep_finish (GAsyncResult *result, GError **error)
{
  return g_task_propagate_boolean (G_TASK (result), error);
}

gboolean
tally_analyses_rename (TallyStore *store, const char *id, const char *name, GError **error)
{
  g_autofree char *clean = dup_clean_name (name);

  return tally_analyses_check_name (store, id, clean, error)
         && tally_store_rename_analysis (store, id, clean, error);
}

gboolean
tally_analyses_check_name (TallyStore *store, const char *id, const char *name, GError **error)
{
  g_autoptr (GPtrArray) analyses = tally_store_list_analyses (store, error);
  TallyAnalysis *namesake = analyses != NULL ? find_name (analyses, name) : NULL;

  if (analyses == NULL)
    return FALSE;

  if (tally_text_is_blank (name))
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT,
                         _ ("Give the analysis a name."));
  else if (namesake != NULL && g_strcmp0 (namesake->id, id) != 0)
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_EXISTS,
                         _ ("Another analysis has this name."));
  else
    return TRUE;

  return FALSE;
}

static void
report_unknown (GPtrArray *analyses, const char *name, GError **error)
{
  g_autoptr (GString) text = g_string_new (NULL);

  g_string_printf (text, _ ("No analysis is kept under the name “%s”."), name);
  if (analyses->len > 0)
    g_string_append_printf (text, " %s", _ ("These are kept:"));
  for (guint i = 0; i < analyses->len; i++)
    g_string_append_printf (text, "\n  %s", ((TallyAnalysis *) analyses->pdata[i])->name);

  g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND, text->str);
}

JsonObject *
tally_analyses_load (TallyStore *store, const char *name, GError **error)
{
  g_autoptr (GPtrArray) analyses = tally_store_list_analyses (store, error);
  TallyAnalysis *analysis = analyses != NULL ? find_name (analyses, name) : NULL;
  g_autofree char *folder = NULL;

  if (analyses != NULL && analysis == NULL)
    report_unknown (analyses, name, error);
  if (analysis == NULL)
    return NULL;

  folder = tally_store_dup_analysis_folder (store, analysis->id);
  json_object_set_string_member (analysis->method, "folder", folder);
  json_object_set_string_member (analysis->method, "name", analysis->name);
  return json_object_ref (analysis->method);
}
