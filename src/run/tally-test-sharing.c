#include "config.h"

#include "run/tally-test-sharing.h"

#include "base/tally-background.h"
#include "sandbox/tally-work-folder.h"
#include "store/tally-assets.h"
#include "tools/tally-python-step.h"

typedef struct
{
  TallyStore *store;
  char *work;
  /* A set of absolute paths. */
  GHashTable *paths;
} Job;

static void
job_free (Job *job)
{
  g_free (job->work);
  g_hash_table_unref (job->paths);
  g_free (job);
}

static void
add_path (Job *job, TallyConversation *conversation, JsonObject *fields, const char *name)
{
  const char *path = tally_json_get_string (fields, name);

  if (*path != '\0')
    g_hash_table_add (job->paths, tally_conversation_dup_path (conversation, path));
}

static void
share_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Job *job = data;
  g_autoptr (GHashTable) none = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GList) paths = g_hash_table_get_keys (job->paths);

  /* The sandbox's links would keep the copies alive. A step makes them anew. */
  tally_work_folder_link (job->work, TALLY_WORK_INPUT, none, NULL);
  tally_work_folder_link (job->work, TALLY_WORK_TABLES, none, NULL);
  for (GList *link = paths; link != NULL; link = link->next)
    tally_assets_share (job->store, link->data);

  g_task_return_boolean (task, TRUE);
}

/* The store must not be closed from the other thread. */
static void
shared_cb (GObject *source, GAsyncResult *result, gpointer store)
{
  g_object_unref (store);
}

void
tally_test_share_attachments (TallyStore *store, TallyConversation *conversation)
{
  g_autoptr (GTask) task = g_task_new (NULL, NULL, shared_cb, g_object_ref (store));
  Job *job = g_new (Job, 1);

  job->store = store;
  job->work = tally_python_step_dup_work_folder (conversation);
  job->paths = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  for (guint i = 0; i < tally_conversation_get_length (conversation); i++)
    {
      TallyEvent *event = tally_conversation_get_event (conversation, i);
      JsonArray *tables = tally_event_get_tables (event);

      if (tally_event_get_kind (event) != TALLY_EVENT_ATTACHMENT)
        continue;

      add_path (job, conversation, tally_event_get_fields (event), "path");
      for (guint j = 0; j < tally_json_get_length (tables); j++)
        {
          add_path (job, conversation, tally_json_get_object_at (tables, j), "path");
          add_path (job, conversation, tally_json_get_object_at (tables, j), "source");
        }
    }

  g_task_set_source_tag (task, tally_test_share_attachments);
  g_task_set_task_data (task, job, (GDestroyNotify) job_free);
  tally_run_in_thread (task, share_in_thread);
}
