#include "config.h"

#include "run/tally-test-trial.h"

#include "base/tally-background.h"
#include "core/tally-missed-calls.h"
#include "run/tally-chat-private.h"
#include "run/tally-test-judge.h"
#include "store/tally-assets.h"
#include "tools/tally-python-result.h"

#include <glib/gi18n.h>

typedef struct
{
  TallyTest *test;
  gulong stop_handler;

  /* What comes next: of that question, that file; of the file before it, that reading. */
  guint turn, file, reading;
  /* What the latest file is called in the chat, which is another name if its own was taken. */
  char *attached_name;

  gint64 duration_us;
  /* What the thread that judges reads. */
  TallyConversation *judged;
} Trial;

static void advance (GTask *task);

static void
trial_free (Trial *self)
{
  g_object_unref (self->test);
  g_clear_object (&self->judged);
  g_free (self->attached_name);
  g_free (self);
}

static TallyConversation *
get_conversation (GTask *task)
{
  return tally_chat_get_conversation (g_task_get_source_object (task));
}

/* Takes over the attempt, which may be NULL after cancelling. */
static void
end (GTask *task, TallyAttempt *attempt)
{
  Trial *self = g_task_get_task_data (task);

  if (attempt != NULL)
    attempt->duration_ms = self->duration_us / G_TIME_SPAN_MILLISECOND;

  g_clear_signal_handler (&self->stop_handler, g_task_get_cancellable (task));
  tally_chat_close (g_task_get_source_object (task));
  g_task_return_pointer (task, attempt, (GDestroyNotify) tally_attempt_free);
}

static void
end_with_error (GTask *task, const GError *error, const char *remedy)
{
  TallyConversation *conversation = get_conversation (task);
  /* One without a question goes when its chat closes. */
  gboolean is_kept = tally_conversation_get_last (conversation, TALLY_EVENT_QUESTION) != NULL;
  TallyAttempt *attempt =
      tally_attempt_new (is_kept ? tally_conversation_get_id (conversation) : "");

  tally_attempt_set_error (attempt, g_strdup (error->message), remedy);
  end (task, attempt);
}

/* A chart or file that is missing for lack of room is no fault of the agent's. */
static void
excuse_full_disk (TallyAttempt *attempt, TallyConversation *conversation)
{
  for (guint i = 0;
       attempt->outcome == TALLY_OUTCOME_FAILED && i < tally_conversation_get_length (conversation);
       i++)
    {
      TallyEvent *event = tally_conversation_get_event (conversation, i);

      if (tally_event_has (event, "kind", TALLY_NOTICE_DISK_WARNING))
        {
          g_ptr_array_set_size (attempt->verdicts, 0);
          tally_attempt_set_error (attempt, g_strdup (tally_event_get_string (event, "text")), "");
        }
    }
}

/* NULL if the agent has only itself to blame. */
static char *
dup_excuse (const TallyMiss *miss)
{
  g_autofree char *what = tally_miss_describe (miss);

  if (miss->kind == TALLY_MISS_DECLINED)
    return g_strdup_printf (_ ("A call of “%s” was declined, because this run does not allow "
                               "calls that need confirmation."),
                            tally_event_get_string (miss->call, "function"));
  if (miss->kind == TALLY_MISS_UNREACHED)
    return g_strjoin (" ", what, tally_event_get_string (miss->result, "error"), NULL);

  return miss->kind == TALLY_MISS_TIMEOUT ? g_steal_pointer (&what) : NULL;
}

/* Nor is an answer that lacks what a function was never able to say. */
static void
excuse_missed_calls (TallyAttempt *attempt, TallyConversation *conversation)
{
  g_autoptr (GArray) misses =
      tally_missed_calls_list (conversation, 0, tally_conversation_get_length (conversation));

  for (guint i = 0; attempt->outcome == TALLY_OUTCOME_FAILED && i < misses->len; i++)
    {
      char *excuse = dup_excuse (&g_array_index (misses, TallyMiss, i));

      if (excuse != NULL)
        {
          g_ptr_array_set_size (attempt->verdicts, 0);
          tally_attempt_set_error (attempt, excuse, "");
        }
    }
}

static void
judge_in_thread (GTask *work, gpointer source, gpointer data, GCancellable *cancellable)
{
  const Trial *self = data;
  TallyAttempt *attempt = tally_test_judge (self->judged, tally_test_get_expectations (self->test));

  excuse_full_disk (attempt, self->judged);
  excuse_missed_calls (attempt, self->judged);
  for (guint i = 0; self->turn < tally_test_get_n_turns (self->test) && i < attempt->verdicts->len;
       i++)
    {
      TallyVerdict *verdict = attempt->verdicts->pdata[i];
      g_autofree char *reason = verdict->text;

      /* Translators: %s is a sentence that says why. */
      verdict->text =
          g_strdup_printf (_ ("Earlier question %u got no answer. %s"), self->turn, reason);
    }

  g_task_return_pointer (work, attempt, (GDestroyNotify) tally_attempt_free);
}

static void
judged_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;

  end (task, g_task_propagate_pointer (G_TASK (result), NULL));
}

/* A long answer against many expectations would hold up the window. */
static void
judge (GTask *task)
{
  Trial *self = g_task_get_task_data (task);
  TallyConversation *conversation = get_conversation (task);
  g_autoptr (GTask) work = g_task_new (NULL, NULL, judged_cb, g_object_ref (task));

  self->judged = tally_conversation_new (tally_conversation_get_id (conversation), "", "");
  for (guint i = 0; i < tally_conversation_get_length (conversation); i++)
    tally_conversation_append (self->judged, tally_conversation_get_event (conversation, i));

  g_task_set_task_data (work, self, NULL);
  tally_run_in_thread (work, judge_in_thread);
}

static void
asked_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  Trial *self = g_task_get_task_data (task);
  TallyConversation *conversation = get_conversation (task);
  g_autoptr (GError) error = NULL;
  TallyEvent *question, *last;

  if (!tally_chat_ask_finish (TALLY_CHAT (source), result, &error))
    {
      end_with_error (task, error, "");
      return;
    }

  question = tally_conversation_get_last (conversation, TALLY_EVENT_QUESTION);
  last =
      tally_conversation_get_event (conversation, tally_conversation_get_length (conversation) - 1);
  self->duration_us += MAX (tally_event_get_time_us (last) - tally_event_get_time_us (question), 0);
  self->turn++;
  self->file = self->reading = 0;

  if (self->turn == tally_test_get_n_turns (self->test)
      || tally_conversation_is_unanswered (conversation))
    judge (task);
  else
    advance (task);
}

static void
attached_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  Trial *self = g_task_get_task_data (task);
  g_autoptr (GError) error = NULL;

  if (!tally_chat_attach_finish (TALLY_CHAT (source), result, &error))
    {
      end_with_error (task, error, "");
      return;
    }

  g_free (self->attached_name);
  self->attached_name = g_strdup (tally_event_get_string (
      tally_conversation_get_last (get_conversation (task), TALLY_EVENT_ATTACHMENT), "name"));
  advance (task);
}

static void
attach (GTask *task, JsonObject *asset)
{
  TallyChat *chat = g_task_get_source_object (task);
  TallyStore *store = tally_upload_queue_get_store (tally_chat_get_upload_queue (chat));
  g_autoptr (GFile) file = tally_assets_dup_file (store, asset);
  const char *use = tally_json_get_string (asset, "use");

  tally_chat_attach_async (chat, file, *use != '\0' ? use : TALLY_USE_CODE, attached_cb,
                           g_object_ref (task));
}

static void
advance (GTask *task)
{
  Trial *self = g_task_get_task_data (task);
  TallyChat *chat = g_task_get_source_object (task);
  JsonArray *files = tally_test_get_turn_files (self->test, self->turn);
  JsonObject *latest = self->file > 0 ? tally_json_get_object_at (files, self->file - 1) : NULL;
  JsonObject *reading =
      tally_json_get_object_at (tally_json_get_array (latest, "readings"), self->reading);

  if (g_cancellable_is_cancelled (g_task_get_cancellable (task)))
    end (task, NULL);
  else if (reading != NULL)
    {
      self->reading++;
      tally_chat_reread_async (chat, self->attached_name, tally_json_get_string (reading, "sheet"),
                               tally_json_get_object (reading, "choices"), attached_cb,
                               g_object_ref (task));
    }
  else if (self->file < tally_json_get_length (files))
    {
      self->reading = 0;
      attach (task, tally_json_get_object_at (files, self->file++));
    }
  else
    tally_chat_ask_async (chat, tally_test_get_turn_prompt (self->test, self->turn), asked_cb,
                          g_object_ref (task));
}

static void
follow_start (GTask *task, const GError *error)
{
  if (error == NULL)
    advance (task);
  else
    end_with_error (task, error, tally_get_remedy (error));
}

static void
started_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  g_autoptr (GError) error = NULL;

  tally_runtime_start_finish (TALLY_RUNTIME (source), result, &error);
  follow_start (task, error);
}

static void
warmed_up_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  g_autoptr (GError) error = NULL;

  tally_runtime_warm_up_finish (result, &error);
  follow_start (task, error);
}

TallyChat *
tally_test_trial_new_chat (TallyStore *store,
                           TallyConversation *conversation,
                           TallyAgent *agent,
                           gboolean allow_calls)
{
  TallyChat *chat = tally_chat_new (store, conversation, agent);

  tally_consent_set_policy (tally_chat_get_consent (chat),
                            allow_calls ? TALLY_CONSENT_ALLOW : TALLY_CONSENT_DECLINE);

  return chat;
}

void
tally_test_trial_async (TallyChat *chat,
                        TallyTest *test,
                        gboolean is_first,
                        GCancellable *cancellable,
                        GAsyncReadyCallback callback,
                        gpointer user_data)
{
  GTask *task = g_task_new (chat, cancellable, callback, user_data);
  Trial *self = g_new0 (Trial, 1);

  self->test = g_object_ref (test);
  self->stop_handler =
      g_signal_connect_swapped (cancellable, "cancelled", G_CALLBACK (tally_chat_close), chat);
  g_task_set_source_tag (task, tally_test_trial_async);
  g_task_set_task_data (task, self, (GDestroyNotify) trial_free);

  tally_chat_warm_up_python (chat);
  if (is_first)
    tally_runtime_warm_up_async (tally_chat_get_runtime (chat), get_conversation (task),
                                 cancellable, warmed_up_cb, task);
  else
    tally_runtime_start_async (tally_chat_get_runtime (chat), cancellable, started_cb, task);
}

TallyAttempt *
tally_test_trial_finish (GAsyncResult *result)
{
  return g_task_propagate_pointer (G_TASK (result), NULL);
}
