#include "config.h"

#include "run/tally-request.h"

#include "run/tally-backoff.h"
#include "run/tally-conduct.h"
#include "run/tally-quoted-call.h"

#include <glib/gi18n.h>

#define MAX_ADAPTATIONS 8
/* After this much text behind a finished call, the model is making up its output. */
#define MAX_BYTES_AFTER_CALL 120
/* A call is looked for at each line, which must not take time in the square of a long answer. */
#define MAX_WATCHED_BYTES 16000
#define COUNTDOWN_TICK_MS 1000

typedef struct
{
  TallyStore *store;
  TallyConversation *conversation;
  TallyRuntime *runtime;
  GString *shown;
  TallyRequestFunc on_change;
  gpointer user_data;
  GCancellable *stop;
  gulong stop_handler;

  char *body;
  guint n_adaptations;
  guint n_retries;
  gint64 resume_at_us;

  /* Of the current try. The user's Stop cancels it, and so do we when we have heard enough. */
  GCancellable *stream;
  GString *received;
  gboolean in_call;
  gint64 sent_at_us;
} Request;

static void send_body (GTask *task);

static void
request_free (Request *self)
{
  g_clear_signal_handler (&self->stop_handler, self->stop);
  g_clear_object (&self->stop);
  g_clear_object (&self->stream);
  g_string_free (self->received, TRUE);
  g_free (self->body);
  g_free (self);
}

static void
show (Request *self, const char *activity, const char *text)
{
  g_string_assign (self->shown, text);
  self->on_change (activity, self->user_data);
}

/* Takes over the event. On FALSE the task has failed. */
static gboolean
record (GTask *task, TallyEvent *new_event)
{
  Request *self = g_task_get_task_data (task);
  g_autoptr (TallyEvent) event = new_event;
  GError *error = NULL;

  if (tally_store_append (self->store, self->conversation, event, &error))
    return TRUE;

  g_task_return_error (task, error);
  return FALSE;
}

static gboolean
record_notice (GTask *task, const char *kind, const char *text)
{
  return record (task, tally_event_new (TALLY_EVENT_NOTICE, "s:kind", kind, "s:text", text, NULL));
}

static gboolean
record_reply (GTask *task, const TallyModelReply *reply)
{
  Request *self = g_task_get_task_data (task);
  gint64 duration_ms = (g_get_monotonic_time () - self->sent_at_us) / G_TIME_SPAN_MILLISECOND;

  return record (
      task,
      tally_event_new (TALLY_EVENT_REPLY, "s:text", reply->text, "s:reasoning", reply->reasoning,
                       "i:input_tokens", reply->input_tokens, "i:output_tokens",
                       reply->output_tokens, "i:duration_ms", duration_ms, "o:replay",
                       reply->replay != NULL ? json_object_ref (reply->replay) : NULL, NULL));
}

static gboolean
has_notice (TallyConversation *conversation, const char *kind)
{
  for (guint i = 0; i < tally_conversation_get_length (conversation); i++)
    if (tally_event_has (tally_conversation_get_event (conversation, i), "kind", kind))
      return TRUE;

  return FALSE;
}

static void
encode_and_send (GTask *task)
{
  Request *self = g_task_get_task_data (task);
  TallyAgent *agent = tally_runtime_get_agent (self->runtime);
  g_autofree char *title = tally_model_dup_title (tally_agent_get_model (agent));
  GError *error = NULL;
  gboolean forgets;

  g_free (self->body);
  self->body = tally_runtime_encode_request (self->runtime, self->conversation, &forgets, &error);
  if (self->body == NULL)
    {
      g_task_return_error (task, error);
      return;
    }

  if (forgets && !has_notice (self->conversation, TALLY_NOTICE_SHORTENED)
      && !record_notice (task, TALLY_NOTICE_SHORTENED,
                         _ ("This chat has grown longer than the model can read, so the model no "
                            "longer sees its beginning.")))
    return;

  if (record (task, tally_conversation_new_request (self->conversation, title, self->body)))
    send_body (task);
}

static gboolean
count_down_cb (gpointer user_data)
{
  GTask *task = user_data;
  Request *self = g_task_get_task_data (task);
  gint64 left_ms = (self->resume_at_us - g_get_monotonic_time ()) / G_TIME_SPAN_MILLISECOND;
  long left_s = (left_ms + 999) / 1000;
  g_autofree char *activity = NULL;
  g_autoptr (GSource) tick = NULL;
  g_autoptr (GSource) stop = NULL;

  if (g_task_return_error_if_cancelled (task))
    return G_SOURCE_REMOVE;

  if (left_ms <= 0)
    {
      send_body (task);
      return G_SOURCE_REMOVE;
    }

  activity =
      g_strdup_printf (ngettext ("The server did not answer. Trying again in %ld second…",
                                 "The server did not answer. Trying again in %ld seconds…", left_s),
                       left_s);
  show (self, activity, "");

  tick = g_timeout_source_new (MIN (left_ms, COUNTDOWN_TICK_MS));
  stop = g_cancellable_source_new (self->stop);
  g_source_set_dummy_callback (stop);
  g_source_add_child_source (tick, stop);
  g_task_attach_source (task, tick, count_down_cb);

  return G_SOURCE_REMOVE;
}

/* Gives whether it has taken the task on. */
static gboolean
try_again (GTask *task, const GError *error)
{
  Request *self = g_task_get_task_data (task);
  gint64 delay_ms = tally_backoff_get_delay_ms (error, self->n_retries);

  if (self->n_adaptations < MAX_ADAPTATIONS
      && tally_runtime_adapt (self->runtime, self->conversation, error))
    {
      self->n_adaptations++;
      encode_and_send (task);
      return TRUE;
    }

  if (delay_ms < 0)
    return FALSE;

  if (self->n_retries++ > 0
      || record_notice (task, TALLY_NOTICE_RETRYING,
                        _ ("The server was busy or did not answer at first.")))
    {
      self->resume_at_us = g_get_monotonic_time () + delay_ms * G_TIME_SPAN_MILLISECOND;
      count_down_cb (task);
    }

  return TRUE;
}

static void
text_arrived_cb (const char *text, gpointer task)
{
  Request *self = g_task_get_task_data (task);
  g_autoptr (TallyTextCall) call = NULL;

  if (g_cancellable_is_cancelled (self->stream))
    return;

  g_string_append (self->received, text);
  if ((self->in_call || strchr (text, '\n') != NULL) && self->received->len < MAX_WATCHED_BYTES)
    call = tally_conduct_find_call (self->conversation, self->runtime, self->received->str);

  if (call != NULL)
    {
      self->in_call = TRUE;
      show (self, _ ("Working out the next step…"), call->rationale);
      if (call->end > 0 && self->received->len - call->end > MAX_BYTES_AFTER_CALL
          && !tally_call_awaits_comment (self->runtime, self->received->str, call))
        g_cancellable_cancel (self->stream);
    }
  else if (!self->in_call)
    {
      g_string_append (self->shown, text);
      self->on_change (_ ("Writing…"), self->user_data);
    }
}

static void
replied_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  Request *self = g_task_get_task_data (task);
  g_autoptr (GError) error = NULL;
  g_autoptr (TallyModelReply) reply =
      tally_model_send_finish (TALLY_MODEL (source), result, &error);
  gboolean stopped = g_cancellable_is_cancelled (self->stop);

  if (!stopped && g_cancellable_is_cancelled (self->stream))
    g_clear_error (&error);

  if (error != NULL && !stopped && try_again (task, error))
    return;

  /* What arrived of a reply that was broken off stays in the trace. */
  if (reply == NULL && self->received->len > 0)
    reply = tally_model_reply_new (self->received->str, "");

  show (self, _ ("Thinking…"), "");
  if (reply != NULL && !record_reply (task, reply))
    return;

  if (error != NULL)
    g_task_return_error (task, g_steal_pointer (&error));
  else
    g_task_return_pointer (task, g_steal_pointer (&reply), (GDestroyNotify) tally_model_reply_free);
}

static void
send_body (GTask *task)
{
  Request *self = g_task_get_task_data (task);

  g_clear_object (&self->stream);
  self->stream = g_cancellable_new ();
  if (g_task_return_error_if_cancelled (task))
    return;

  g_string_truncate (self->received, 0);
  self->in_call = FALSE;
  self->sent_at_us = g_get_monotonic_time ();
  show (self, _ ("Thinking…"), "");

  tally_model_send_async (tally_runtime_get_model (self->runtime), self->body, text_arrived_cb,
                          self->stream, replied_cb, g_object_ref (task));
}

static void
stopped_cb (GCancellable *stop, Request *self)
{
  g_cancellable_cancel (self->stream);
}

void
tally_request_run_async (TallyStore *store,
                         TallyConversation *conversation,
                         TallyRuntime *runtime,
                         GString *shown,
                         TallyRequestFunc on_change,
                         GCancellable *cancellable,
                         GAsyncReadyCallback callback,
                         gpointer user_data)
{
  g_autoptr (GTask) task = g_task_new (NULL, cancellable, callback, user_data);
  Request *self = g_new (Request, 1);

  *self = (Request){ store, conversation, runtime, shown, on_change, user_data };
  self->stop = g_object_ref (cancellable);
  self->stop_handler = g_signal_connect (cancellable, "cancelled", G_CALLBACK (stopped_cb), self);
  self->received = g_string_new (NULL);

  g_task_set_source_tag (task, tally_request_run_async);
  g_task_set_task_data (task, self, (GDestroyNotify) request_free);
  encode_and_send (task);
}

TallyModelReply *
tally_request_run_finish (GAsyncResult *result, GError **error)
{
  return g_task_propagate_pointer (G_TASK (result), error);
}
