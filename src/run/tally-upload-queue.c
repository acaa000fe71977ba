#include "config.h"

#include "run/tally-upload-queue.h"

#include "run/tally-sheets.h"

#include <glib/gstdio.h>

struct _TallyUploadQueue
{
  TallyStore *store;
  TallyConversation *conversation;
  gboolean has_branches;
  TallyUploadFunc ended;
  gpointer user_data;

  /* Each has its GTask in `tasks`. */
  GListStore *uploads;
  GQueue tasks;
};

static void read_next (TallyUploadQueue *self);

static gboolean
has_table (TallyEvent *attachment, const char *path)
{
  JsonArray *tables = tally_event_get_tables (attachment);

  for (guint i = 0; i < tally_json_get_length (tables); i++)
    if (g_str_equal (tally_json_get_string (tally_json_get_object_at (tables, i), "path"), path))
      return TRUE;

  return FALSE;
}

/* A sheet's clean copy may be older than the latest attachment event of its file. */
static gboolean
has_step_since (TallyConversation *conversation, const char *table_path)
{
  gboolean is_attached = FALSE;

  for (guint i = 0; i < tally_conversation_get_length (conversation); i++)
    {
      TallyEvent *event = tally_conversation_get_event (conversation, i);

      if (tally_event_get_kind (event) == TALLY_EVENT_ATTACHMENT)
        is_attached |= has_table (event, table_path);
      else if (is_attached && tally_event_get_kind (event) == TALLY_EVENT_CALL)
        return TRUE;
    }

  return FALSE;
}

/* Of a table that the event reads anew, the earlier clean copy is deleted, unless a step had it:
 * a rebuild, a replay and a notebook all go back to that. */
static void
append_attachment (TallyUploadQueue *self, TallyEvent *attachment, GError **error)
{
  JsonObject *table = tally_json_get_object_at (tally_event_get_tables (attachment), 0);
  JsonArray *earlier = tally_event_get_tables (tally_conversation_get_attachment (
      self->conversation, tally_event_get_string (attachment, "name")));
  int index = tally_sheets_find (earlier, tally_json_get_string (table, "sheet"), NULL);

  if (tally_store_append (self->store, self->conversation, attachment, error) && index >= 0
      && !self->has_branches)
    {
      const char *stored =
          tally_json_get_string (tally_json_get_object_at (earlier, index), "path");
      g_autofree char *path = tally_conversation_dup_path (self->conversation, stored);

      if (!has_step_since (self->conversation, stored))
        g_unlink (path);
    }
}

static void
read_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  TallyUploadQueue *self = user_data;
  g_autoptr (GTask) task = g_queue_pop_head (&self->tasks);
  GError *error = NULL;
  g_autoptr (TallyEvent) attachment =
      tally_upload_run_finish (TALLY_UPLOAD (source), result, &error);
  gboolean is_last = g_queue_is_empty (&self->tasks);

  if (attachment != NULL)
    append_attachment (self, attachment, &error);
  g_list_store_remove (self->uploads, 0);

  if (!is_last)
    read_next (self);
  self->ended (TALLY_UPLOAD (source), error, self->user_data);

  if (error != NULL)
    g_task_return_error (task, error);
  else
    g_task_return_boolean (task, TRUE);
}

static void
read_next (TallyUploadQueue *self)
{
  g_autoptr (TallyUpload) upload = g_list_model_get_item (G_LIST_MODEL (self->uploads), 0);

  tally_upload_run_async (upload, self->conversation, read_cb, self);
}

TallyUploadQueue *
tally_upload_queue_new (TallyStore *store,
                        TallyConversation *conversation,
                        gboolean has_branches,
                        TallyUploadFunc ended,
                        gpointer user_data)
{
  TallyUploadQueue *self = g_new0 (TallyUploadQueue, 1);

  self->store = g_object_ref (store);
  self->conversation = g_object_ref (conversation);
  self->has_branches = has_branches;
  self->ended = ended;
  self->user_data = user_data;
  self->uploads = g_list_store_new (TALLY_TYPE_UPLOAD);

  return self;
}

void
tally_upload_queue_free (TallyUploadQueue *self)
{
  g_object_unref (self->uploads);
  g_object_unref (self->conversation);
  g_object_unref (self->store);
  g_free (self);
}

TallyStore *
tally_upload_queue_get_store (TallyUploadQueue *self)
{
  return self->store;
}

GListModel *
tally_upload_queue_get_uploads (TallyUploadQueue *self)
{
  return G_LIST_MODEL (self->uploads);
}

gboolean
tally_upload_queue_is_empty (TallyUploadQueue *self)
{
  return g_queue_is_empty (&self->tasks);
}

void
tally_upload_queue_add (TallyUploadQueue *self, TallyUpload *upload, GTask *task)
{
  g_queue_push_tail (&self->tasks, task);
  g_list_store_append (self->uploads, upload);

  if (self->tasks.length == 1)
    read_next (self);
}

void
tally_upload_queue_cancel (TallyUploadQueue *self, const char *name)
{
  for (guint i = 0; i < g_list_model_get_n_items (G_LIST_MODEL (self->uploads)); i++)
    {
      g_autoptr (TallyUpload) upload = g_list_model_get_item (G_LIST_MODEL (self->uploads), i);

      if (name == NULL || tally_upload_is_reread_of (upload, name))
        tally_upload_cancel (upload);
    }
}
