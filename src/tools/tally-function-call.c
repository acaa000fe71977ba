#include "config.h"

#include "tools/tally-function-call.h"

#include "core/tally-sent-calls.h"
#include "tools/tally-arguments.h"
#include "tools/tally-function-result.h"

#include <glib/gi18n.h>

#define MEND "Nothing was sent. Mend the arguments and call again."
#define DECLINED                                                                                   \
  "Do not try this call again, and do not invent its result. Go on without it, and tell the user " \
  "what is missing."

typedef struct
{
  const TallyCallee *callee;
  JsonObject *arguments;
  /* The executor's, which both Stop and the time limit cancel. */
  GCancellable *limit;
  gulong stop_id;
  guint timeout_id;
  gint64 start_us;
} Call;

/* What came of the same call earlier in the turn. */
typedef enum
{
  PAST_SETTLED,
  PAST_UNCERTAIN,
  PAST_DECLINED,
} Past;

static void
call_free (Call *call)
{
  g_clear_pointer (&call->arguments, json_object_unref);
  g_clear_object (&call->limit);
  g_free (call);
}

static Past
find_past (TallyConversation *conversation, TallyEvent *call)
{
  TallyEvent *result = NULL;
  Past past = tally_sent_calls_contain (conversation, call) ? PAST_UNCERTAIN : PAST_SETTLED;

  for (guint i = tally_conversation_find (conversation, call); i-- > 0;)
    {
      TallyEvent *event = tally_conversation_get_event (conversation, i);
      TallyEventKind kind = tally_event_get_kind (event);
      gboolean is_same;

      if (kind == TALLY_EVENT_QUESTION)
        break;
      if (kind == TALLY_EVENT_RESULT)
        result = event;
      if (kind != TALLY_EVENT_CALL)
        continue;

      is_same =
          tally_calls_are_same (tally_event_get_fields (event), tally_event_get_fields (call));
      /* A crash leaves a call without a result. */
      if (is_same && (result == NULL || tally_event_get_boolean (result, "uncertain")))
        past = PAST_UNCERTAIN;
      else if (is_same && tally_event_has (result, "status", TALLY_STATUS_DECLINED))
        return PAST_DECLINED;
      result = NULL;
    }

  return past;
}

static void
return_declined (GTask *task)
{
  tally_tool_return_result (
      task, tally_function_result_new_unsent (TALLY_STATUS_DECLINED,
                                              _ ("The call was not allowed, so it was not made."),
                                              DECLINED));
}

static void
made_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;

  tally_tool_return_result (task, tally_function_result_make_finish (result));
}

static void
return_unanswered (GTask *task, const GError *error, gint64 duration_ms)
{
  Call *call = g_task_get_task_data (task);
  guint timeout_s = call->callee->timeout_s;
  g_autofree char *overdue =
      g_strdup_printf (ngettext ("The function did not reply within %u second.",
                                 "The function did not reply within %u seconds.", timeout_s),
                       timeout_s);
  gboolean uncertain = !g_error_matches (error, G_IO_ERROR, G_IO_ERROR_NOT_CONNECTED);
  const char *status = TALLY_STATUS_ERROR;
  const char *message = error->message;

  if (g_cancellable_is_cancelled (g_task_get_cancellable (task)))
    {
      status = TALLY_STATUS_STOPPED;
      message = _ ("Stopped before the function replied.");
    }
  else if (g_cancellable_is_cancelled (call->limit))
    {
      status = TALLY_STATUS_TIMEOUT;
      message = overdue;
    }

  tally_tool_return_result (
      task, tally_function_result_new_unanswered (status, message, uncertain, duration_ms));
}

static void
invoked_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  Call *call = g_task_get_task_data (task);
  const TallyCallee *callee = call->callee;
  g_autoptr (GError) error = NULL;
  g_autoptr (JsonObject) reply = tally_executor_invoke_finish (callee->executor, result, &error);
  gint64 duration_ms = (g_get_monotonic_time () - call->start_us) / G_TIME_SPAN_MILLISECOND;

  g_clear_handle_id (&call->timeout_id, g_source_remove);
  g_cancellable_disconnect (g_task_get_cancellable (task), call->stop_id);

  if (reply == NULL)
    return_unanswered (task, error, duration_ms);
  else
    tally_function_result_make_async (reply, duration_ms, callee->conversation, callee->name,
                                      tally_agent_get_code_interpreter (callee->agent), made_cb,
                                      g_steal_pointer (&task));
}

static void
overdue_cb (gpointer user_data)
{
  Call *call = user_data;

  call->timeout_id = 0;
  g_cancellable_cancel (call->limit);
}

static void
stopped_cb (GCancellable *cancellable, gpointer limit)
{
  g_cancellable_cancel (limit);
}

static void
proceed (GTask *task, gboolean allowed)
{
  Call *call = g_task_get_task_data (task);
  const TallyCallee *callee = call->callee;
  GCancellable *cancellable = g_task_get_cancellable (task);
  g_autofree char *activity = g_strdup_printf (_ ("Calling %s…"), callee->function->name);

  if (g_cancellable_is_cancelled (cancellable))
    {
      tally_tool_return_result (
          task, tally_function_result_new_unanswered (
                    TALLY_STATUS_STOPPED, _ ("Stopped before the call was made."), FALSE, 0));
      return;
    }
  if (!allowed)
    {
      return_declined (task);
      return;
    }

  call->limit = g_cancellable_new ();
  call->start_us = g_get_monotonic_time ();
  call->timeout_id = g_timeout_add_once (callee->timeout_s * 1000, overdue_cb, call);
  if (cancellable != NULL)
    call->stop_id = g_cancellable_connect (cancellable, G_CALLBACK (stopped_cb), call->limit, NULL);

  tally_tool_report (g_task_get_source_object (task), activity);
  tally_executor_invoke_async (
      callee->executor,
      &(TallyInvocation){ callee->function, call->arguments, callee->agent, callee->conversation },
      call->limit, invoked_cb, g_object_ref (task));
}

static void
answered_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;

  proceed (task, tally_consent_request_finish (TALLY_CONSENT (source), result));
}

static void
seek_consent (GTask *task, const TallyCallee *callee)
{
  TallyEvent *event = tally_conversation_get_last (callee->conversation, TALLY_EVENT_CALL);
  Past past = find_past (callee->conversation, event);

  if (past == PAST_DECLINED || (past == PAST_SETTLED && !callee->function->needs_consent))
    {
      proceed (task, past != PAST_DECLINED);
      return;
    }

  tally_tool_report (g_task_get_source_object (task),
                     _ ("Waiting for you to allow or decline the call…"));
  tally_consent_request_async (callee->consent, event, g_task_get_cancellable (task), answered_cb,
                               g_object_ref (task));
}

void
tally_function_call_async (TallyTool *tool,
                           const TallyCallee *callee,
                           JsonObject *arguments,
                           GCancellable *cancellable,
                           GAsyncReadyCallback callback,
                           gpointer user_data)
{
  g_autoptr (GTask) task = g_task_new (tool, cancellable, callback, user_data);
  g_autoptr (GError) error = NULL;
  Call *call = g_new (Call, 1);

  *call = (Call){ callee, tally_arguments_check (callee->function, arguments, &error) };
  g_task_set_source_tag (task, tally_function_call_async);
  g_task_set_check_cancellable (task, FALSE);
  g_task_set_task_data (task, call, (GDestroyNotify) call_free);

  if (call->arguments == NULL)
    tally_tool_return_result (
        task, tally_function_result_new_unsent (TALLY_STATUS_ERROR, error->message, MEND));
  else if (callee->conversation == NULL)
    proceed (task, TRUE);
  else
    seek_consent (task, callee);
}
