#include "config.h"

#include "tools/tally-python-step.h"

#include "base/tally-background.h"
#include "core/tally-python-tables.h"
#include "core/tally-replies.h"
#include "sandbox/tally-outputs.h"
#include "sandbox/tally-work-folder.h"

static void
add_table (TallyPythonStep *self, TallyEvent *attachment, JsonObject *profile)
{
  const char *stored = tally_json_get_string (profile, "path");
  /* Named after the stored file, so that the worker can tell a replacement of the same name. */
  char *name = g_strdelimit (g_strdup (stored), "/", '-');
  g_autofree char *path = g_build_filename (TALLY_WORK_TABLES, name, NULL);

  g_hash_table_insert (self->tables, name, g_build_filename (self->folder, stored, NULL));
  json_array_add_object_element (
      tally_json_get_array (self->request, "tables"),
      tally_python_tables_new_source (attachment, profile, path, self->memory_mb));
}

static void
add_inputs (TallyPythonStep *self, TallyEvent *attachment, gboolean is_repeated)
{
  g_autoptr (GPtrArray) names = tally_python_tables_list_inputs (
      attachment, tally_json_get_string (self->request, "code"), is_repeated);

  for (guint i = 0; i < names->len; i++)
    g_hash_table_insert (
        self->inputs, g_strdup (names->pdata[i]),
        g_build_filename (self->folder, tally_event_get_string (attachment, "path"), NULL));
}

/* `call` may be NULL. */
static void
add_attachment (TallyPythonStep *self, TallyEvent *attachment, TallyEvent *call)
{
  JsonArray *profiles = tally_json_get_array (tally_event_get_fields (attachment), "tables");

  if (!tally_event_has (attachment, "use", TALLY_USE_CODE))
    return;

  add_inputs (self, attachment, call != NULL && tally_event_get_boolean (call, "repeated"));
  for (guint i = 0; i < tally_json_get_length (profiles); i++)
    add_table (self, attachment, tally_json_get_object_at (profiles, i));

  if (tally_json_get_length (profiles) > 0)
    json_object_set_string_member (
        self->request, "df",
        tally_json_get_string (tally_json_get_object_at (profiles, 0), "name"));
}

/* After the attachments, which keep their names. */
static void
add_replies (TallyPythonStep *self, GPtrArray *replies)
{
  for (guint i = replies->len; i-- > 0;)
    {
      const char *name = tally_json_get_string (replies->pdata[i], "name");
      const char *stored = tally_json_get_string (replies->pdata[i], "path");

      if (g_hash_table_contains (self->inputs, name))
        continue;

      g_hash_table_insert (self->inputs, g_strdup (name),
                           g_build_filename (self->folder, stored, NULL));
      g_hash_table_add (self->replies, g_strdup (name));
    }
}

static void
recall_files (TallyPythonStep *self, TallyConversation *conversation)
{
  guint question = 0;

  for (guint i = 0; i < tally_conversation_get_length (conversation); i++)
    {
      TallyEvent *event = tally_conversation_get_event (conversation, i);

      self->n_earlier_charts += tally_event_get_boolean (event, "chart");
      self->n_earlier_tables += tally_event_get_boolean (event, "table");
      if (tally_event_get_kind (event) == TALLY_EVENT_QUESTION)
        question = i;
    }

  g_ptr_array_extend_and_steal (self->earlier_files,
                                tally_conversation_list_files (conversation, question));
  for (guint i = 0; i < self->earlier_files->len; i++)
    g_object_ref (self->earlier_files->pdata[i]);
}

static gboolean
is_gone (gpointer name, gpointer path, gpointer unused)
{
  return !g_file_test (path, G_FILE_TEST_EXISTS);
}

/* Nobody could attach it again, so its loss must not stop the steps that do without it. */
static gboolean
is_lost_reply (gpointer name, gpointer path, gpointer replies)
{
  return g_hash_table_contains (replies, name) && is_gone (name, path, NULL);
}

static void
set_up_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  TallyPythonStep *self = data;
  GError *error = NULL;

  g_hash_table_foreach_remove (self->inputs, is_lost_reply, self->replies);
  /* The tables stay in the request, so that `df` fails rather than mean another. */
  if (tally_json_get_boolean (self->request, "past"))
    {
      g_hash_table_foreach_remove (self->inputs, is_gone, NULL);
      g_hash_table_foreach_remove (self->tables, is_gone, NULL);
    }

  if (!tally_work_folder_link (self->work, TALLY_WORK_INPUT, self->inputs, &error)
      || !tally_work_folder_link (self->work, TALLY_WORK_TABLES, self->tables, &error))
    {
      g_task_return_error (task, error);
      return;
    }

  self->files_before = tally_outputs_scan (self->work);
  g_task_return_boolean (task, TRUE);
}

static void
ran_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  TallyPythonStep *self = g_task_get_task_data (task);

  self->outcome = tally_interpreter_run_finish (self->interpreter, result);
  g_task_return_boolean (task, TRUE);
}

static void
set_up_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  TallyPythonStep *self = g_task_get_task_data (task);
  GError *error = NULL;

  if (g_task_propagate_boolean (G_TASK (result), &error))
    tally_interpreter_run_async (self->interpreter, self->request, self->timeout_s,
                                 g_task_get_cancellable (task), ran_cb, g_object_ref (task));
  else
    g_task_return_error (task, error);
}

static TallyPythonStep *
new_bare (const char *code, guint timeout_s, guint memory_mb)
{
  TallyPythonStep *self = g_new0 (TallyPythonStep, 1);

  self->inputs = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  self->tables = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  self->replies = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  self->request = tally_json_new ("s:code", code, "i:memory_mb", (gint64) memory_mb, "a:tables",
                                  json_array_new (), "s:df", "", NULL);
  /* One setting serves for both, since /tmp and /dev/shm are memory. */
  json_object_set_int_member (self->request, "disk_mb", memory_mb);
  json_object_set_int_member (self->request, "processes", TALLY_STEP_MAX_PROCESSES);
  self->timeout_s = timeout_s;
  self->memory_mb = memory_mb;
  self->earlier_files = g_ptr_array_new_with_free_func (g_object_unref);
  self->files = g_ptr_array_new_with_free_func (g_object_unref);
  self->refusals = g_ptr_array_new_with_free_func (g_free);

  return self;
}

char *
tally_python_step_dup_work_folder (TallyConversation *conversation)
{
  const char *id = tally_conversation_get_id (conversation);
  /* A branch must not see the files that another's code left behind. */
  g_autofree char *name = g_str_equal (id, tally_conversation_get_root_id (conversation))
                              ? g_strdup ("work")
                              : g_strconcat ("work-", id, NULL);

  return tally_conversation_dup_path (conversation, name);
}

TallyPythonStep *
tally_python_step_new (TallyConversation *conversation,
                       const char *code,
                       guint timeout_s,
                       guint memory_mb)
{
  TallyPythonStep *self = new_bare (code, timeout_s, memory_mb);
  GListModel *attachments = tally_conversation_get_attachments (conversation);
  TallyEvent *call = tally_conversation_get_last (conversation, TALLY_EVENT_CALL);
  g_autoptr (GPtrArray) replies = tally_replies_list (conversation, NULL);

  self->folder = g_strdup (tally_conversation_get_folder (conversation));
  self->work = tally_python_step_dup_work_folder (conversation);
  recall_files (self, conversation);

  for (guint i = 0; i < g_list_model_get_n_items (attachments); i++)
    {
      g_autoptr (TallyEvent) attachment = g_list_model_get_item (attachments, i);

      add_attachment (self, attachment, call);
    }
  add_replies (self, replies);

  return self;
}

TallyPythonStep *
tally_python_step_new_past (TallyPythonStep *pending,
                            GPtrArray *attachments,
                            GPtrArray *replies,
                            TallyEvent *call,
                            const char *code)
{
  TallyPythonStep *self = new_bare (code, pending->timeout_s, pending->memory_mb);

  self->folder = g_strdup (pending->folder);
  self->work = g_strdup (pending->work);
  self->interpreter = g_object_ref (pending->interpreter);
  json_object_set_boolean_member (self->request, "past", TRUE);

  for (guint i = 0; i < attachments->len; i++)
    add_attachment (self, attachments->pdata[i], call);
  add_replies (self, replies);

  return self;
}

void
tally_python_step_run_async (TallyPythonStep *self,
                             GCancellable *cancellable,
                             GAsyncReadyCallback callback,
                             gpointer user_data)
{
  GTask *task = g_task_new (NULL, cancellable, callback, user_data);
  g_autoptr (GTask) set_up = g_task_new (NULL, cancellable, set_up_cb, task);

  g_task_set_source_tag (task, tally_python_step_run_async);
  g_task_set_check_cancellable (task, FALSE);
  g_task_set_task_data (task, self, NULL);
  g_task_set_task_data (set_up, self, NULL);
  tally_run_in_thread (set_up, set_up_in_thread);
}

gboolean
tally_python_step_run_finish (GAsyncResult *result, GError **error)
{
  return g_task_propagate_boolean (G_TASK (result), error);
}

void
tally_python_step_free (TallyPythonStep *self)
{
  g_free (self->folder);
  g_free (self->work);
  g_hash_table_unref (self->inputs);
  g_hash_table_unref (self->tables);
  g_hash_table_unref (self->replies);
  json_object_unref (self->request);
  g_clear_object (&self->interpreter);
  g_clear_pointer (&self->files_before, g_hash_table_unref);
  g_clear_pointer (&self->outcome, tally_step_outcome_free);
  g_ptr_array_unref (self->earlier_files);
  g_ptr_array_unref (self->files);
  g_ptr_array_unref (self->refusals);
  g_free (self);
}
