#include "config.h"

#include "run/tally-turn.h"

#include "base/tally-text.h"
#include "run/tally-check.h"
#include "run/tally-conduct.h"
#include "run/tally-draft.h"
#include "run/tally-ending.h"
#include "run/tally-request.h"
#include "run/tally-revision.h"
#include "run/tally-versions.h"

#include <glib/gi18n.h>

#define SUMMARY_CHARS 90
#define MAX_SAME_FAILURES 3
#define MAX_SAME_SUCCESSES 5

#define REPEATED_FAILURE                                                                           \
  "You have run exactly this before, and it failed the same way. Do something different."
#define REPEATED_SUCCESS                                                                           \
  "You have run exactly this before. Do not run it again: answer in words, or take the next step."

struct _TallyTurn
{
  GObject parent_instance;

  TallyStore *store;
  TallyConversation *conversation;
  TallyRuntime *runtime;

  /* It holds a reference on the turn, which the callbacks rely on. */
  GTask *task;
  GCancellable *cancellable;
  char *activity;
  GString *partial_text;

  guint n_steps;
  /* The position of the first event of this run; what came before does not count against it. */
  guint start;
  /* Of the current step: what the model said first, and the calls that are still to make. */
  char *rationale;
  GPtrArray *calls;
  gboolean calls_from_text;
  /* The answer under check is the draft again, since no better one came. */
  gboolean keeps_draft;
};

G_DEFINE_FINAL_TYPE (TallyTurn, tally_turn, G_TYPE_OBJECT)

enum
{
  PROP_0,
  PROP_ACTIVITY,
  PROP_PARTIAL_TEXT,
  N_PROPS
};

static GParamSpec *properties[N_PROPS];

static void advance (TallyTurn *self);

static void
set_activity (TallyTurn *self, const char *activity)
{
  if (g_str_equal (self->activity, activity))
    return;

  g_free (self->activity);
  self->activity = g_strdup (activity);
  g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_ACTIVITY]);
}

/* Takes over the event. On FALSE the turn has ended, and `self` may be gone. */
static gboolean
record (TallyTurn *self, TallyEvent *new_event)
{
  g_autoptr (TallyEvent) event = new_event;
  g_autoptr (GTask) task = NULL;
  GError *error = NULL;

  if (tally_store_append (self->store, self->conversation, event, &error))
    return TRUE;

  task = g_steal_pointer (&self->task);
  g_task_return_error (task, error);
  return FALSE;
}

static void
end_with (TallyTurn *self, TallyEvent *event)
{
  g_autoptr (GTask) task = NULL;

  if (!record (self, event))
    return;

  task = g_steal_pointer (&self->task);
  g_task_return_boolean (task, TRUE);
}

static gboolean
has_steps_left (TallyTurn *self)
{
  return self->n_steps < tally_agent_get_max_steps (tally_runtime_get_agent (self->runtime));
}

static void
checked_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  TallyTurn *self = user_data;
  g_autoptr (JsonObject) fields = tally_check_finish (result);
  gboolean can_compute = has_steps_left (self)
                         && tally_runtime_get_tool (self->runtime, TALLY_TOOL_RUN_PYTHON) != NULL;
  TallyEvent *draft = tally_draft_new (self->conversation, fields, can_compute);

  tally_versions_stamp (fields, tally_runtime_get_agent (self->runtime));
  if (self->keeps_draft)
    json_object_set_boolean_member (fields, "from_draft", TRUE);

  if (draft == NULL)
    end_with (self, tally_event_new_full (TALLY_EVENT_ANSWER, g_get_real_time (), fields));
  else if (record (self, draft))
    advance (self);
}

static void
check_answer (TallyTurn *self, const char *text)
{
  set_activity (self, _ ("Checking the answer…"));
  tally_check_async (self->conversation,
                     tally_agent_get_instruction (tally_runtime_get_agent (self->runtime)), text,
                     checked_cb, self);
}

/* Once there is a draft, only Stop leaves the turn without an answer. */
static void
end_early (TallyTurn *self, TallyEvent *new_ending)
{
  g_autoptr (TallyEvent) ending = new_ending;
  TallyEvent *draft = tally_draft_find_fallback (self->conversation);

  self->keeps_draft = draft != NULL && !g_cancellable_is_cancelled (self->cancellable);
  if (!self->keeps_draft)
    end_with (self, g_steal_pointer (&ending));
  else if (record (self, tally_draft_new_kept_notice (ending)))
    check_answer (self, tally_event_get_string (draft, "text"));
}

static void
end_with_error (TallyTurn *self, const GError *error)
{
  end_early (self, tally_ending_new_for_error (self->conversation, error, self->cancellable));
}

/* Splits a reply into the rationale and the calls of a step. */
static void
read_step (TallyTurn *self, TallyModelReply *reply)
{
  g_autoptr (TallyTextCall) found = NULL;

  g_clear_pointer (&self->rationale, g_free);
  g_clear_pointer (&self->calls, g_ptr_array_unref);
  self->calls = g_ptr_array_ref (reply->calls);

  if (self->calls->len == 0)
    found = tally_conduct_find_call (self->conversation, self->runtime, reply->text);

  /* Half of a program may well run, and give a wrong number. */
  self->calls_from_text = found != NULL && (found->end > 0 || !reply->truncated);
  if (self->calls_from_text)
    g_ptr_array_add (self->calls, g_steal_pointer (&found->call));

  self->rationale = g_strstrip (g_strdup (self->calls_from_text ? found->rationale : reply->text));
}

/* What the model wrote without looking first is dropped. */
static void
insist_on_opening (TallyTurn *self)
{
  TallyToolCall *opening =
      tally_conduct_new_opening (self->conversation, self->runtime, self->calls);

  if (opening == NULL)
    return;

  g_ptr_array_set_size (self->calls, 0);
  g_ptr_array_add (self->calls, opening);
  self->calls_from_text = TRUE;
  *self->rationale = '\0';
}

static void
follow_reply (TallyTurn *self, TallyModelReply *reply)
{
  gboolean has_text;

  read_step (self, reply);
  if (has_steps_left (self))
    insist_on_opening (self);
  has_text = !tally_text_is_blank (self->rationale);

  if (reply->truncated && self->calls->len == 0)
    end_early (self,
               tally_ending_new_bad_reply (
                   _ ("The model’s reply grew too long and was cut off. Try again, or ask for "
                      "less at once."),
                   TALLY_REMEDY_RETRY));
  else if (self->calls->len == 0 && !has_text)
    end_early (self, tally_ending_new_bad_reply (
                         _ ("The model sent an empty reply. Try again, or choose another model."),
                         TALLY_REMEDY_MODEL));
  else if (self->calls->len == 0)
    check_answer (self, self->rationale);
  else if (!has_steps_left (self))
    end_early (self, tally_ending_new_at_step_limit (self->n_steps));
  else if (!has_text
           || record (self,
                      tally_event_new (TALLY_EVENT_RATIONALE, "s:text", self->rationale, NULL)))
    {
      self->n_steps++;
      advance (self);
    }
}

static void
request_changed_cb (const char *activity, gpointer user_data)
{
  set_activity (user_data, activity);
  g_object_notify_by_pspec (user_data, properties[PROP_PARTIAL_TEXT]);
}

static void
replied_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (TallyModelReply) reply = tally_request_run_finish (result, &error);

  if (reply != NULL)
    follow_reply (user_data, reply);
  else
    end_with_error (user_data, error);
}

/* A model that repeats itself is told so once, and stopped if it goes on. */
static void
follow_result (TallyTurn *self)
{
  TallyEvent *result = tally_conversation_get_last (self->conversation, TALLY_EVENT_RESULT);
  gboolean succeeded = tally_event_has (result, "status", TALLY_STATUS_OK);
  guint n_repeats = tally_conduct_count_repeats (self->conversation, self->start);

  if (n_repeats >= (succeeded ? MAX_SAME_SUCCESSES : MAX_SAME_FAILURES))
    end_early (self, tally_ending_new_notice (
                         TALLY_NOTICE_REPEATING,
                         _ ("The agent kept repeating the same step, so it was stopped. Try other "
                            "words for the question, or another model.")));
  else if (n_repeats != 2
           || record (self,
                      tally_event_new (TALLY_EVENT_HINT, "s:text",
                                       succeeded ? REPEATED_SUCCESS : REPEATED_FAILURE, NULL)))
    advance (self);
}

static void
called_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  TallyTurn *self = user_data;
  g_autoptr (GError) error = NULL;
  g_autoptr (GPtrArray) events = tally_tool_call_finish (TALLY_TOOL (source), result, &error);

  if (events == NULL)
    {
      end_with_error (self, error);
      return;
    }

  for (guint i = 0; i < events->len; i++)
    if (!record (self, g_object_ref (events->pdata[i])))
      return;

  follow_result (self);
}

static TallyEvent *
new_call_event (TallyTurn *self, const TallyToolCall *call, TallyTool *tool)
{
  /* For a call that came as text. The position is unique, and every server takes this form. */
  g_autofree char *own_id =
      g_strdup_printf ("call%05u", tally_conversation_get_length (self->conversation));
  g_autofree char *purpose = NULL;
  g_autofree char *summary = NULL;
  g_autoptr (JsonObject) fields = NULL;

  if (tool != NULL && call->arguments != NULL)
    purpose = tally_tool_summarize (tool, call->arguments);
  summary = tally_text_shorten (purpose != NULL ? purpose : self->rationale, SUMMARY_CHARS);

  fields = tally_json_new (
      "s:id", *call->id != '\0' ? call->id : own_id, "s:tool",
      tool != NULL ? tally_tool_get_spec (tool)->name : call->name, "o:arguments",
      call->arguments != NULL ? json_object_ref (call->arguments) : json_object_new (),
      "b:from_text", self->calls_from_text, "s:summary",
      *summary != '\0' ? summary : _ ("Worked on the question"), NULL);
  if (tool != NULL)
    tally_tool_annotate (tool, fields);

  return tally_event_new_full (TALLY_EVENT_CALL, g_get_real_time (), fields);
}

static void
call_tool (TallyTurn *self, const char *name, JsonObject *arguments)
{
  TallyTool *tool = tally_runtime_get_tool (self->runtime, name);
  g_autofree char *refusal = NULL;

  if (tool != NULL && arguments != NULL)
    {
      set_activity (self, _ ("Working…"));
      tally_tool_call_async (tool, arguments, self->cancellable, called_cb, self);
      return;
    }

  refusal = tool == NULL ? g_strdup_printf ("Nothing ran: there is no tool named \"%s\".", name)
                         : g_strdup ("Nothing ran: the arguments were not a valid JSON object.");
  if (record (self, tally_event_new (TALLY_EVENT_RESULT, "s:status", TALLY_STATUS_ERROR, "s:error",
                                     refusal, "s:text", refusal, NULL)))
    follow_result (self);
}

static void
make_next_call (TallyTurn *self)
{
  g_autoptr (TallyToolCall) call = g_ptr_array_steal_index (self->calls, 0);

  if (record (self,
              new_call_event (self, call, tally_runtime_get_tool (self->runtime, call->name))))
    call_tool (self, call->name, call->arguments);
}

static void
advance (TallyTurn *self)
{
  g_autoptr (GError) error = NULL;

  if (g_cancellable_set_error_if_cancelled (self->cancellable, &error))
    end_with_error (self, error);
  else if (self->calls == NULL || self->calls->len == 0)
    tally_request_run_async (self->store, self->conversation, self->runtime, self->partial_text,
                             request_changed_cb, self->cancellable, replied_cb, self);
  else
    make_next_call (self);
}

static void
started_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  TallyTurn *self = user_data;
  TallyEvent *edited = tally_revision_get_waiting_call (self->conversation);
  g_autoptr (GError) error = NULL;

  if (!tally_runtime_start_finish (TALLY_RUNTIME (source), result, &error))
    end_with_error (self, error);
  else if (edited != NULL)
    call_tool (self, tally_event_get_string (edited, "tool"),
               tally_json_get_object (tally_event_get_fields (edited), "arguments"));
  else
    advance (self);
}

static void
tally_turn_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  TallyTurn *self = TALLY_TURN (object);

  g_value_set_string (value, id == PROP_ACTIVITY ? self->activity : self->partial_text->str);
}

static void
tally_turn_finalize (GObject *object)
{
  TallyTurn *self = TALLY_TURN (object);

  g_clear_object (&self->store);
  g_clear_object (&self->conversation);
  g_clear_object (&self->runtime);
  g_clear_object (&self->cancellable);
  g_clear_pointer (&self->calls, g_ptr_array_unref);
  g_string_free (self->partial_text, TRUE);
  g_free (self->rationale);
  g_free (self->activity);

  G_OBJECT_CLASS (tally_turn_parent_class)->finalize (object);
}

static void
tally_turn_class_init (TallyTurnClass *klass)
{
  const GParamFlags flags = G_PARAM_READABLE | G_PARAM_STATIC_STRINGS;
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->get_property = tally_turn_get_property;
  object_class->finalize = tally_turn_finalize;

  properties[PROP_ACTIVITY] = g_param_spec_string ("activity", NULL, NULL, "", flags);
  properties[PROP_PARTIAL_TEXT] = g_param_spec_string ("partial-text", NULL, NULL, "", flags);

  g_object_class_install_properties (object_class, N_PROPS, properties);
}

static void
tally_turn_init (TallyTurn *self)
{
  self->activity = g_strdup ("");
  self->partial_text = g_string_new (NULL);
}

TallyTurn *
tally_turn_new (TallyStore *store, TallyConversation *conversation, TallyRuntime *runtime)
{
  TallyTurn *self = g_object_new (TALLY_TYPE_TURN, NULL);
  GPtrArray *tools = tally_runtime_get_tools (runtime);

  self->store = g_object_ref (store);
  self->conversation = g_object_ref (conversation);
  self->runtime = g_object_ref (runtime);
  for (guint i = 0; i < tools->len; i++)
    g_signal_connect_object (tools->pdata[i], "activity", G_CALLBACK (set_activity), self,
                             G_CONNECT_SWAPPED);

  return self;
}

const char *
tally_turn_get_activity (TallyTurn *self)
{
  return self->activity;
}

const char *
tally_turn_get_partial_text (TallyTurn *self)
{
  return self->partial_text->str;
}

void
tally_turn_run_async (TallyTurn *self,
                      GCancellable *cancellable,
                      GAsyncReadyCallback callback,
                      gpointer user_data)
{
  g_return_if_fail (self->task == NULL);

  self->task = g_task_new (self, NULL, callback, user_data);
  g_task_set_source_tag (self->task, tally_turn_run_async);
  g_set_object (&self->cancellable, cancellable);
  self->start = tally_conversation_get_length (self->conversation);

  set_activity (self, _ ("Getting ready…"));
  tally_runtime_start_async (self->runtime, cancellable, started_cb, self);
}

gboolean
tally_turn_run_finish (TallyTurn *self, GAsyncResult *result, GError **error)
{
  return g_task_propagate_boolean (G_TASK (result), error);
}
