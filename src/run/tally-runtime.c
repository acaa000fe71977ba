#include "config.h"

#include "run/tally-runtime.h"

#include "base/tally-text.h"
#include "run/tally-budget.h"
#include "run/tally-system-prompt.h"

#include <glib/gi18n.h>

#define CHECK_PROMPT "Reply with the word OK."
#define CHECK_MAX_TOKENS 16

#define TOOL_TOKENS 120
#define MAX_REPLY_ROOM_TOKENS 4096
#define LEAST_REPLY_ROOM_TOKENS 200
/* Of a request that the server found too long. */
#define SHRINK_PERCENT 70

struct _TallyRuntime
{
  GObject parent_instance;

  TallyAgent *agent;
  TallyModel *model;
  GPtrArray *tools;
  GStrv tool_names;

  /* What the server's refusals have taught us. */
  gboolean takes_no_tools;
  gsize max_transcript_tokens;
  gsize last_transcript_tokens;
};

G_DEFINE_FINAL_TYPE (TallyRuntime, tally_runtime, G_TYPE_OBJECT)

static TallyTranscriptSource
get_source (TallyRuntime *self, TallyConversation *conversation)
{
  return (TallyTranscriptSource){ conversation, self->tools, tally_runtime_get_call_style (self) };
}

/* The smaller of what the user set and what the server has, or 0 if neither is known. */
static gsize
get_context_tokens (TallyRuntime *self)
{
  guint chosen = tally_agent_get_model (self->agent)->context_tokens;
  guint actual = tally_model_get_context_tokens (self->model);

  return chosen > 0 && actual > 0 ? MIN (chosen, actual) : MAX (chosen, actual);
}

static gsize
subtract (gsize a, gsize b)
{
  return a - MIN (a, b);
}

/* `reply_tokens` is 0 for a reply of any length. */
static char *
encode (TallyRuntime *self,
        TallyConversation *conversation,
        guint reply_tokens,
        TallyFit *fit,
        GError **error)
{
  TallyTranscriptSource source = get_source (self, conversation);
  g_autofree char *system = tally_system_prompt_write (self->agent, self->tools, source.style);
  g_autoptr (GPtrArray) specs = g_ptr_array_new ();
  gsize context = get_context_tokens (self) ?: G_MAXSIZE;
  gsize room = subtract (context, tally_text_estimate_tokens (system));

  for (guint i = 0; source.style == TALLY_CALLS_NATIVE && i < self->tools->len; i++)
    {
      const TallyToolSpec *spec = tally_tool_get_spec (self->tools->pdata[i]);

      g_ptr_array_add (specs, (gpointer) spec);
      room = subtract (room, TOOL_TOKENS + tally_text_estimate_tokens (spec->description)
                                 + tally_text_estimate_tokens (spec->parameters));
    }

  tally_budget_fit (
      fit, &source,
      MIN (subtract (room, MIN (context / 4, MAX_REPLY_ROOM_TOKENS)), self->max_transcript_tokens));

  /* Some servers would cut the prompt and say nothing. */
  if (fit->n_tokens + LEAST_REPLY_ROOM_TOKENS > room)
    {
      g_set_error_literal (
          error, TALLY_MODEL_ERROR, TALLY_MODEL_ERROR_CONTEXT_FULL,
          _ ("The instructions, the question and the attached text are more than this model can "
             "read at once. Shorten or remove some, or choose a model that can read more."));
      return NULL;
    }

  /* Ahead of a question, there may be nothing of the user's to end on. */
  if (!tally_conversation_is_unanswered (conversation)
      && (fit->messages->len == 0
          || ((TallyMessage *) fit->messages->pdata[fit->messages->len - 1])->role
                 == TALLY_ROLE_ASSISTANT))
    g_ptr_array_add (fit->messages, tally_message_new (TALLY_ROLE_USER, "…"));

  return tally_model_encode (self->model,
                             &(TallyModelRequest){ system, fit->messages, specs, reply_tokens });
}

/* However it went, the question reads what is left. */
static void
read_ahead_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;

  g_task_return_boolean (task, TRUE);
}

static void
warm_started_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  TallyRuntime *self = TALLY_RUNTIME (source);
  g_autoptr (GTask) task = user_data;
  TallyConversation *conversation = g_task_get_task_data (task);
  g_auto (TallyFit) fit = { 0 };
  g_autofree char *body = NULL;
  GError *error = NULL;

  if (!tally_runtime_start_finish (self, result, &error))
    {
      g_task_return_error (task, error);
      return;
    }

  /* Once a question is there, its own request is the better one to read. */
  if (tally_agent_get_model (self->agent)->provider == TALLY_PROVIDER_LOCAL
      && !tally_conversation_is_unanswered (conversation))
    body = encode (self, conversation, 1, &fit, NULL);

  if (body != NULL)
    tally_model_send_async (self->model, body, NULL, g_task_get_cancellable (task), read_ahead_cb,
                            g_object_ref (task));
  else
    g_task_return_boolean (task, TRUE);
}

/* The task's data counts the parts that are still starting. The first failure ends it at once. */
static void
count_started (GTask *task, GError *error)
{
  guint *n_starting = g_task_get_task_data (task);

  if (*n_starting == 0)
    return;

  *n_starting = error != NULL ? 0 : *n_starting - 1;
  if (error != NULL)
    g_task_return_error (task, g_error_copy (error));
  else if (*n_starting == 0)
    g_task_return_boolean (task, TRUE);
}

static void
model_started_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  g_autoptr (GError) error = NULL;

  tally_model_start_finish (TALLY_MODEL (source), result, &error);
  count_started (task, error);
}

static void
tool_started_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  g_autoptr (GError) error = NULL;

  tally_tool_start_finish (TALLY_TOOL (source), result, &error);
  count_started (task, error);
}

static void check_started_cb (GObject *source, GAsyncResult *result, gpointer user_data);

static void
check_answered_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  g_autoptr (GError) error = NULL;
  g_autoptr (TallyModelReply) reply =
      tally_model_send_finish (TALLY_MODEL (source), result, &error);

  /* A model learns each thing only once, so this ends. */
  if (g_error_matches (error, TALLY_MODEL_ERROR, TALLY_MODEL_ERROR_ADJUSTED))
    tally_runtime_start_async (g_task_get_source_object (task), g_task_get_cancellable (task),
                               check_started_cb, g_object_ref (task));
  else if (reply == NULL)
    g_task_return_error (task, g_steal_pointer (&error));
  else
    g_task_return_boolean (task, TRUE);
}

static void
check_started_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  TallyRuntime *self = TALLY_RUNTIME (source);
  g_autoptr (GTask) task = user_data;
  g_autoptr (TallyMessage) message = tally_message_new (TALLY_ROLE_USER, CHECK_PROMPT);
  g_autoptr (GPtrArray) messages = g_ptr_array_new ();
  TallyModelRequest request = { .system = "",
                                .messages = messages,
                                .max_tokens = CHECK_MAX_TOKENS };
  g_autofree char *body = NULL;
  GError *error = NULL;

  if (!tally_runtime_start_finish (self, result, &error))
    {
      g_task_return_error (task, error);
      return;
    }

  g_ptr_array_add (messages, message);
  body = tally_model_encode (self->model, &request);
  tally_model_send_async (self->model, body, NULL, g_task_get_cancellable (task), check_answered_cb,
                          g_object_ref (task));
}

static void
tally_runtime_finalize (GObject *object)
{
  TallyRuntime *self = TALLY_RUNTIME (object);

  g_clear_object (&self->agent);
  g_clear_object (&self->model);
  g_strfreev (self->tool_names);
  g_ptr_array_unref (self->tools);

  G_OBJECT_CLASS (tally_runtime_parent_class)->finalize (object);
}

static void
tally_runtime_class_init (TallyRuntimeClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = tally_runtime_finalize;
}

static void
tally_runtime_init (TallyRuntime *self)
{
  self->max_transcript_tokens = G_MAXSIZE;
}

TallyRuntime *
tally_runtime_new (TallyAgent *agent, const TallyToolbox *toolbox)
{
  TallyRuntime *self = g_object_new (TALLY_TYPE_RUNTIME, NULL);
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();

  self->agent = tally_agent_copy (agent);
  self->model = tally_model_new (tally_agent_get_model (agent));
  self->tools = toolbox != NULL ? tally_toolbox_list (toolbox, self->agent) : g_ptr_array_new ();

  for (guint i = 0; i < self->tools->len; i++)
    {
      const TallyToolSpec *spec = tally_tool_get_spec (self->tools->pdata[i]);

      g_strv_builder_add_many (names, spec->name, spec->alias, NULL);
    }
  self->tool_names = g_strv_builder_end (names);

  return self;
}

TallyAgent *
tally_runtime_get_agent (TallyRuntime *self)
{
  return self->agent;
}

TallyModel *
tally_runtime_get_model (TallyRuntime *self)
{
  return self->model;
}

TallyCallStyle
tally_runtime_get_call_style (TallyRuntime *self)
{
  if (self->tools->len == 0)
    return TALLY_CALLS_UNSET;
  if (self->takes_no_tools)
    return TALLY_CALLS_FENCED;
  if (tally_agent_get_call_style (self->agent) != TALLY_CALLS_UNSET)
    return tally_agent_get_call_style (self->agent);

  return tally_agent_get_model (self->agent)->provider == TALLY_PROVIDER_LOCAL ? TALLY_CALLS_FENCED
                                                                               : TALLY_CALLS_NATIVE;
}

GPtrArray *
tally_runtime_get_tools (TallyRuntime *self)
{
  return self->tools;
}

TallyTool *
tally_runtime_get_tool (TallyRuntime *self, const char *name)
{
  return tally_tools_find (self->tools, name);
}

const char *const *
tally_runtime_get_tool_names (TallyRuntime *self)
{
  return (const char *const *) self->tool_names;
}

void
tally_runtime_start_async (TallyRuntime *self,
                           GCancellable *cancellable,
                           GAsyncReadyCallback callback,
                           gpointer user_data)
{
  g_autoptr (GTask) task = g_task_new (self, cancellable, callback, user_data);
  TallyTool *interpreter = tally_runtime_get_tool (self, TALLY_TOOL_RUN_PYTHON);
  guint n_starting = 1 + self->tools->len;

  g_task_set_source_tag (task, tally_runtime_start_async);
  g_task_set_task_data (task, g_memdup2 (&n_starting, sizeof n_starting), g_free);

  /* It is shared with the chat's other runtimes, whose limits may differ. */
  if (interpreter != NULL)
    tally_code_interpreter_set_limits (TALLY_CODE_INTERPRETER (interpreter),
                                       tally_agent_get_step_timeout_s (self->agent),
                                       tally_agent_get_memory_mb (self->agent));

  tally_model_start_async (self->model, cancellable, model_started_cb, g_object_ref (task));
  for (guint i = 0; i < self->tools->len; i++)
    tally_tool_start_async (self->tools->pdata[i], cancellable, tool_started_cb,
                            g_object_ref (task));
}

gboolean
tally_runtime_start_finish (TallyRuntime *self, GAsyncResult *result, GError **error)
{
  return g_task_propagate_boolean (G_TASK (result), error);
}

void
tally_runtime_check_async (TallyRuntime *self,
                           GCancellable *cancellable,
                           GAsyncReadyCallback callback,
                           gpointer user_data)
{
  GTask *task = g_task_new (self, cancellable, callback, user_data);

  g_task_set_source_tag (task, tally_runtime_check_async);
  tally_runtime_start_async (self, cancellable, check_started_cb, task);
}

gboolean
tally_runtime_check_finish (TallyRuntime *self, GAsyncResult *result, GError **error)
{
  return g_task_propagate_boolean (G_TASK (result), error);
}

char *
tally_runtime_encode_request (TallyRuntime *self,
                              TallyConversation *conversation,
                              gboolean *forgets,
                              GError **error)
{
  g_auto (TallyFit) fit = { 0 };
  char *body = encode (self, conversation, 0, &fit, error);

  self->last_transcript_tokens = fit.n_tokens;
  *forgets = fit.forgets;

  return body;
}

gboolean
tally_runtime_adapt (TallyRuntime *self, TallyConversation *conversation, const GError *refusal)
{
  TallyTranscriptSource source = get_source (self, conversation);
  gsize smaller = self->last_transcript_tokens * SHRINK_PERCENT / 100;
  g_auto (TallyFit) fit = { 0 };

  if (g_error_matches (refusal, TALLY_MODEL_ERROR, TALLY_MODEL_ERROR_NO_TOOLS))
    {
      self->takes_no_tools = TRUE;
      return source.style == TALLY_CALLS_NATIVE;
    }

  if (!g_error_matches (refusal, TALLY_MODEL_ERROR, TALLY_MODEL_ERROR_CONTEXT_FULL))
    return g_error_matches (refusal, TALLY_MODEL_ERROR, TALLY_MODEL_ERROR_ADJUSTED);

  tally_budget_fit (&fit, &source, smaller);
  if (fit.n_tokens >= self->last_transcript_tokens)
    return FALSE;

  self->max_transcript_tokens = smaller;
  return TRUE;
}

void
tally_runtime_warm_up_async (TallyRuntime *self,
                             TallyConversation *conversation,
                             GCancellable *cancellable,
                             GAsyncReadyCallback callback,
                             gpointer user_data)
{
  /* Without a source object, so that it keeps no sandbox alive while the model reads. */
  GTask *task = g_task_new (NULL, cancellable, callback, user_data);

  g_task_set_source_tag (task, tally_runtime_warm_up_async);
  g_task_set_task_data (task, g_object_ref (conversation), g_object_unref);
  tally_runtime_start_async (self, cancellable, warm_started_cb, task);
}

gboolean
tally_runtime_warm_up_finish (GAsyncResult *result, GError **error)
{
  return g_task_propagate_boolean (G_TASK (result), error);
}
