#include "config.h"

#include "ui/chat/tally-step-status.h"

#include <glib/gi18n.h>

/* A step has the last of these that applies. */
typedef enum
{
  STATUS_DONE,
  STATUS_SENT_BACK,
  STATUS_FAULTY_CHART,
  STATUS_DECLINED,
  STATUS_ERROR,
  STATUS_TIMEOUT,
  STATUS_STOPPED,
  STATUS_RUNNING,
} Status;

static const struct
{
  const char *label;
  const char *css_class;
} statuses[] = {
  [STATUS_DONE] = { N_ ("Done"), "success" },
  [STATUS_SENT_BACK] = { N_ ("Sent back"), "warning" },
  [STATUS_FAULTY_CHART] = { N_ ("Chart problem"), "warning" },
  [STATUS_DECLINED] = { N_ ("Declined"), "dim-label" },
  [STATUS_ERROR] = { N_ ("Failed"), "error" },
  [STATUS_TIMEOUT] = { N_ ("Timed out"), "warning" },
  [STATUS_STOPPED] = { N_ ("Stopped"), "dim-label" },
  [STATUS_RUNNING] = { N_ ("Working"), "accent" },
};

static guint
count_events (GPtrArray *events, TallyEventKind kind)
{
  guint count = 0;

  for (guint i = 0; i < events->len; i++)
    count += tally_event_get_kind (events->pdata[i]) == kind;

  return count;
}

static gboolean
has_notice (GPtrArray *events, const char *kind)
{
  for (guint i = 0; i < events->len; i++)
    if (tally_event_has (events->pdata[i], "kind", kind))
      return TRUE;

  return FALSE;
}

static gboolean
wrote_answer (GPtrArray *events)
{
  return count_events (events, TALLY_EVENT_ANSWER) > 0
         && !has_notice (events, TALLY_NOTICE_DRAFT_KEPT);
}

static gboolean
has_warnings (TallyEvent *event)
{
  return tally_json_get_length (tally_json_get_array (tally_event_get_fields (event), "warnings"))
         > 0;
}

static Status
get_result_status (TallyEvent *result)
{
  if (tally_event_has (result, "status", TALLY_STATUS_OK))
    return STATUS_DONE;
  if (tally_event_has (result, "status", TALLY_STATUS_TIMEOUT))
    return STATUS_TIMEOUT;
  if (tally_event_has (result, "status", TALLY_STATUS_DECLINED))
    return STATUS_DECLINED;

  return tally_event_has (result, "status", TALLY_STATUS_STOPPED) ? STATUS_STOPPED : STATUS_ERROR;
}

static Status
get_status (GPtrArray *events, gboolean running)
{
  guint n_calls = count_events (events, TALLY_EVENT_CALL);
  gboolean failed = count_events (events, TALLY_EVENT_FAILURE) > 0
                    || has_notice (events, TALLY_NOTICE_DRAFT_KEPT);
  Status status = STATUS_DONE;

  if (wrote_answer (events))
    return STATUS_DONE;
  if (count_events (events, TALLY_EVENT_DRAFT) > 0)
    return STATUS_SENT_BACK;
  if (n_calls == 0 && has_notice (events, TALLY_NOTICE_STOPPED))
    return STATUS_STOPPED;
  if (n_calls == 0 && (failed || (!running && count_events (events, TALLY_EVENT_REPLY) > 0)))
    return STATUS_ERROR;
  if (n_calls == 0 || n_calls > count_events (events, TALLY_EVENT_RESULT))
    return failed ? STATUS_ERROR : running ? STATUS_RUNNING : STATUS_STOPPED;

  for (guint i = 0; i < events->len; i++)
    if (tally_event_get_kind (events->pdata[i]) == TALLY_EVENT_RESULT)
      status = MAX (status, get_result_status (events->pdata[i]));
    else if (has_warnings (events->pdata[i]))
      status = MAX (status, STATUS_FAULTY_CHART);

  return status;
}

static char *
dup_summary (GPtrArray *events, Status status)
{
  g_autoptr (GString) calls = g_string_new (NULL);

  for (guint i = 0; i < events->len; i++)
    if (tally_event_get_kind (events->pdata[i]) == TALLY_EVENT_CALL)
      g_string_append_printf (calls, "%s%s", calls->len > 0 ? " · " : "",
                              tally_event_get_string (events->pdata[i], "summary"));

  if (calls->len > 0)
    return g_strdup (calls->str);
  if (wrote_answer (events))
    return g_strdup (_ ("Wrote the answer"));
  if (count_events (events, TALLY_EVENT_DRAFT) > 0)
    return g_strdup (_ ("Wrote a draft with numbers that no output holds"));

  return g_strdup (status == STATUS_RUNNING ? _ ("Asking the model") : _ ("Asked the model"));
}

void
tally_step_status_init (TallyStepStatus *self, GPtrArray *events, gboolean running)
{
  Status status = get_status (events, running);

  self->summary = dup_summary (events, status);
  self->label = _ (statuses[status].label);
  self->css_class = statuses[status].css_class;
  self->is_answer = wrote_answer (events);
}

void
tally_step_status_clear (TallyStepStatus *self)
{
  g_clear_pointer (&self->summary, g_free);
}

gboolean
tally_step_has_unused_reply (GPtrArray *events)
{
  return wrote_answer (events) + count_events (events, TALLY_EVENT_DRAFT)
             + count_events (events, TALLY_EVENT_CALL)
             + count_events (events, TALLY_EVENT_RATIONALE)
         == 0;
}
