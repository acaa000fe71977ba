#include "config.h"

#include "run/tally-chat.h"

#include "base/tally-text.h"
#include "run/tally-chat-private.h"
#include "run/tally-turn.h"
#include "run/tally-versions.h"
#include "store/tally-store-branches.h"

#include <glib/gi18n.h>

struct _TallyChat
{
  GObject parent_instance;

  TallyStore *store;
  TallyConversation *conversation;
  TallyBranches *branches;
  TallyCodeInterpreter *interpreter;
  TallyConsent *consent;
  TallyRuntime *runtime;
  /* Cancelled when the chat closes. */
  GCancellable *lifetime;
  gboolean warmed_up;
  TallyUploadQueue *uploads;

  /* Set while busy. The turn comes later when the question has to wait for uploads. */
  GTask *ask_task;
  GCancellable *stop;
  TallyTurn *turn;
  /* In place of a turn. */
  TallyReplay *replay;
};

G_DEFINE_FINAL_TYPE (TallyChat, tally_chat, G_TYPE_OBJECT)

enum
{
  PROP_0,
  PROP_AGENT,
  PROP_BUSY,
  PROP_ACTIVITY,
  PROP_PARTIAL_TEXT,
  PROP_UPLOADS,
  N_PROPS
};

static GParamSpec *properties[N_PROPS];

/* Takes over the error, if there is one. */
static void
return_outcome (GTask *task, GError *error)
{
  if (error != NULL)
    g_task_return_error (task, error);
  else
    g_task_return_boolean (task, TRUE);
}

/* NULL once the chat is closed. */
static TallyPythonHost *
get_python (TallyChat *self)
{
  return self->interpreter != NULL ? tally_code_interpreter_get_host (self->interpreter) : NULL;
}

static TallyRuntime *
new_runtime (TallyChat *self, TallyAgent *agent)
{
  return tally_runtime_new (
      agent, &(TallyToolbox){ self->store, self->conversation, self->interpreter, self->consent });
}

static gboolean
is_working (TallyChat *self)
{
  return self->turn != NULL || self->replay != NULL;
}

/* Only between turns, so that a change in Preferences never cuts one short. */
static void
follow_environment (TallyChat *self)
{
  if (get_python (self) != NULL && !is_working (self))
    tally_python_host_take_environment (
        get_python (self), tally_store_dup_setting (self->store, TALLY_ENVIRONMENT_SETTING));
}

static void
set_up_python (TallyChat *self)
{
  TallyAgent *agent = tally_chat_get_agent (self);

  follow_environment (self);
  tally_python_host_set_limits (get_python (self), tally_agent_get_step_timeout_s (agent),
                                tally_agent_get_memory_mb (agent));
}

void
tally_chat_warm_up_python (TallyChat *self)
{
  if (get_python (self) == NULL || is_working (self)
      || !tally_agent_get_code_interpreter (tally_chat_get_agent (self)))
    return;

  set_up_python (self);
  tally_python_host_warm_up (get_python (self));
}

static void
hold_python (TallyChat *self, gboolean held)
{
  if (get_python (self) != NULL)
    tally_python_host_set_held (get_python (self), held);
}

static void
notify_busy (TallyChat *self)
{
  g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_BUSY]);
  g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_ACTIVITY]);
}

static void
begin_asking (TallyChat *self, GAsyncReadyCallback callback, gpointer user_data)
{
  self->stop = g_cancellable_new ();
  self->ask_task = g_task_new (self, NULL, callback, user_data);
  g_task_set_source_tag (self->ask_task, tally_chat_ask_async);
  hold_python (self, TRUE);
}

static void
end_asking (TallyChat *self, GError *error)
{
  g_autoptr (GTask) task = g_steal_pointer (&self->ask_task);

  g_clear_object (&self->turn);
  g_clear_object (&self->replay);
  g_clear_object (&self->stop);
  hold_python (self, FALSE);
  notify_busy (self);
  return_outcome (task, error);
}

static void
pass_on_notify_cb (TallyChat *self, GParamSpec *pspec)
{
  g_object_notify (G_OBJECT (self), pspec->name);
}

static void
turn_ended_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  GError *error = NULL;

  tally_turn_run_finish (TALLY_TURN (source), result, &error);
  end_asking (user_data, error);
}

static void
replay_ended_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  GError *error = NULL;

  tally_replay_run_finish (TALLY_REPLAY (source), result, &error);
  end_asking (user_data, error);
}

static void
start_turn (TallyChat *self)
{
  const char *question = g_task_get_task_data (self->ask_task);
  g_autoptr (JsonObject) fields =
      tally_versions_stamp (tally_json_new ("s:text", question, NULL), tally_chat_get_agent (self));
  GError *error = NULL;

  tally_chat_warm_up_python (self);
  if (question != NULL
      && !tally_chat_append (
          self, tally_event_new_full (TALLY_EVENT_QUESTION, g_get_real_time (), fields), &error))
    {
      end_asking (self, error);
      return;
    }

  self->turn = tally_turn_new (self->store, self->conversation, self->runtime);
  g_signal_connect_object (self->turn, "notify", G_CALLBACK (pass_on_notify_cb), self,
                           G_CONNECT_SWAPPED);
  tally_turn_run_async (self->turn, self->stop, turn_ended_cb, self);
}

static gboolean
is_waiting_for_uploads (TallyChat *self)
{
  return self->ask_task != NULL && !is_working (self);
}

static void
hold_back_question (TallyChat *self)
{
  end_asking (self, g_error_new_literal (G_IO_ERROR, G_IO_ERROR_CANCELLED,
                                         _ ("The question was not sent.")));
}

static void
delete_if_unused (TallyChat *self)
{
  if (tally_conversation_get_last (self->conversation, TALLY_EVENT_QUESTION) == NULL)
    tally_store_delete_conversation (self->store, tally_conversation_get_id (self->conversation),
                                     NULL);
}

static void
upload_ended_cb (TallyUpload *upload, const GError *error, gpointer user_data)
{
  TallyChat *self = user_data;
  gboolean was_last = tally_upload_queue_is_empty (self->uploads);

  if (was_last && error == NULL)
    tally_chat_warm_up_python (self);

  /* Asked without its file, the question would get a confident answer about nothing. */
  if (is_waiting_for_uploads (self) && error != NULL
      && tally_upload_get_agent_file (upload) != NULL)
    end_asking (self, g_error_copy (error));
  else if (is_waiting_for_uploads (self) && error != NULL)
    hold_back_question (self);
  else if (is_waiting_for_uploads (self) && was_last)
    start_turn (self);

  if (g_cancellable_is_cancelled (self->lifetime))
    delete_if_unused (self);
}

static void
checked_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  TallyChat *self = g_task_get_source_object (task);
  GError *error = NULL;

  if (tally_runtime_check_finish (TALLY_RUNTIME (source), result, &error)
      && !g_cancellable_set_error_if_cancelled (self->lifetime, &error))
    {
      g_set_object (&self->runtime, TALLY_RUNTIME (source));
      g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_AGENT]);
      if (!tally_chat_get_busy (self) && tally_conversation_get_length (self->conversation) > 0)
        tally_chat_follow_own_files (self, NULL);
    }

  return_outcome (task, error);
}

static void
tally_chat_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  TallyChat *self = TALLY_CHAT (object);

  switch (id)
    {
    case PROP_AGENT:
      g_value_set_object (value, tally_chat_get_agent (self));
      break;
    case PROP_BUSY:
      g_value_set_boolean (value, tally_chat_get_busy (self));
      break;
    case PROP_ACTIVITY:
      g_value_set_string (value, tally_chat_get_activity (self));
      break;
    case PROP_PARTIAL_TEXT:
      g_value_set_string (value, tally_chat_get_partial_text (self));
      break;
    case PROP_UPLOADS:
      g_value_set_object (value, tally_chat_get_uploads (self));
      break;
    default:
      G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
    }
}

static void
tally_chat_finalize (GObject *object)
{
  TallyChat *self = TALLY_CHAT (object);

  g_clear_object (&self->runtime);
  g_clear_object (&self->interpreter);
  g_clear_object (&self->consent);
  g_clear_pointer (&self->uploads, tally_upload_queue_free);
  g_clear_object (&self->lifetime);
  g_clear_pointer (&self->branches, tally_branches_free);
  g_clear_object (&self->conversation);
  g_clear_object (&self->store);

  G_OBJECT_CLASS (tally_chat_parent_class)->finalize (object);
}

static void
tally_chat_class_init (TallyChatClass *klass)
{
  const GParamFlags flags = G_PARAM_READABLE | G_PARAM_STATIC_STRINGS;
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->get_property = tally_chat_get_property;
  object_class->finalize = tally_chat_finalize;

  properties[PROP_AGENT] = g_param_spec_object ("agent", NULL, NULL, TALLY_TYPE_AGENT, flags);
  properties[PROP_BUSY] = g_param_spec_boolean ("busy", NULL, NULL, FALSE, flags);
  properties[PROP_ACTIVITY] = g_param_spec_string ("activity", NULL, NULL, "", flags);
  properties[PROP_PARTIAL_TEXT] = g_param_spec_string ("partial-text", NULL, NULL, "", flags);
  properties[PROP_UPLOADS] = g_param_spec_object ("uploads", NULL, NULL, G_TYPE_LIST_MODEL, flags);

  g_object_class_install_properties (object_class, N_PROPS, properties);
}

static void
tally_chat_init (TallyChat *self)
{
  self->lifetime = g_cancellable_new ();
  self->consent = tally_consent_new ();
}

TallyChat *
tally_chat_new (TallyStore *store, TallyConversation *conversation, TallyAgent *agent)
{
  TallyChat *self = g_object_new (TALLY_TYPE_CHAT, NULL);

  self->store = g_object_ref (store);
  self->conversation = g_object_ref (conversation);
  self->branches = tally_store_load_branches (store, conversation);
  self->interpreter = tally_code_interpreter_new (conversation);
  self->runtime = new_runtime (self, agent);
  self->uploads = tally_upload_queue_new (
      store, conversation, tally_branches_get_size (self->branches) > 1, upload_ended_cb, self);
  g_signal_connect_object (self->interpreter, "notify", G_CALLBACK (pass_on_notify_cb), self,
                           G_CONNECT_SWAPPED);

  return self;
}

void
tally_chat_close (TallyChat *self)
{
  g_autoptr (TallyRuntime) open_runtime = NULL;

  if (g_cancellable_is_cancelled (self->lifetime))
    return;

  g_cancellable_cancel (self->lifetime);
  tally_chat_stop (self);
  tally_upload_queue_cancel (self->uploads, NULL);

  /* Whoever still holds the chat must not keep the sandbox alive with it. */
  open_runtime = g_steal_pointer (&self->runtime);
  self->runtime = tally_runtime_new (tally_runtime_get_agent (open_runtime), NULL);
  g_clear_object (&open_runtime);
  g_clear_object (&self->interpreter);

  delete_if_unused (self);
}

TallyConversation *
tally_chat_get_conversation (TallyChat *self)
{
  return self->conversation;
}

TallyBranches *
tally_chat_get_branches (TallyChat *self)
{
  return self->branches;
}

TallyAgent *
tally_chat_get_agent (TallyChat *self)
{
  return tally_runtime_get_agent (self->runtime);
}

TallyConsent *
tally_chat_get_consent (TallyChat *self)
{
  return self->consent;
}

gboolean
tally_chat_get_busy (TallyChat *self)
{
  return self->ask_task != NULL;
}

const char *
tally_chat_get_activity (TallyChat *self)
{
  if (is_waiting_for_uploads (self))
    return _ ("Reading the attached files…");
  if (self->interpreter != NULL && *tally_code_interpreter_get_activity (self->interpreter) != '\0')
    return tally_code_interpreter_get_activity (self->interpreter);
  if (self->replay != NULL)
    return tally_replay_get_activity (self->replay);

  return self->turn != NULL ? tally_turn_get_activity (self->turn) : "";
}

const char *
tally_chat_get_partial_text (TallyChat *self)
{
  return self->turn != NULL ? tally_turn_get_partial_text (self->turn) : "";
}

GListModel *
tally_chat_get_uploads (TallyChat *self)
{
  return tally_upload_queue_get_uploads (self->uploads);
}

void
tally_chat_prepare_async (TallyChat *self,
                          TallyAgent *agent,
                          GCancellable *cancellable,
                          GAsyncReadyCallback callback,
                          gpointer user_data)
{
  g_autoptr (TallyRuntime) runtime = new_runtime (self, agent);
  GTask *task = g_task_new (self, NULL, callback, user_data);

  g_task_set_source_tag (task, tally_chat_prepare_async);
  follow_environment (self);
  tally_runtime_check_async (runtime, cancellable, checked_cb, task);
}

gboolean
tally_chat_prepare_finish (TallyChat *self, GAsyncResult *result, GError **error)
{
  return g_task_propagate_boolean (G_TASK (result), error);
}

void
tally_chat_set_agent (TallyChat *self, TallyAgent *agent)
{
  g_autoptr (TallyRuntime) runtime = new_runtime (self, agent);

  g_set_object (&self->runtime, runtime);
  self->warmed_up = FALSE;
  g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_AGENT]);
}

void
tally_chat_warm_up (TallyChat *self)
{
  tally_chat_warm_up_python (self);
  if (self->warmed_up || tally_chat_get_busy (self))
    return;

  self->warmed_up = TRUE;
  tally_runtime_warm_up_async (self->runtime, self->conversation, self->lifetime, NULL, NULL);
}

gboolean
tally_chat_append (TallyChat *self, TallyEvent *new_event, GError **error)
{
  g_autoptr (TallyEvent) event = new_event;

  return tally_store_append (self->store, self->conversation, event, error);
}

TallyRuntime *
tally_chat_get_runtime (TallyChat *self)
{
  return self->runtime;
}

TallyUploadQueue *
tally_chat_get_upload_queue (TallyChat *self)
{
  return self->uploads;
}

void
tally_chat_ask_async (TallyChat *self,
                      const char *question,
                      GAsyncReadyCallback callback,
                      gpointer user_data)
{
  GError *error = NULL;

  g_return_if_fail (!tally_chat_get_busy (self));
  g_return_if_fail (question != NULL || tally_conversation_is_unanswered (self->conversation));

  begin_asking (self, callback, user_data);
  if (question != NULL)
    g_task_set_task_data (self->ask_task, tally_text_sanitize (question, -1), g_free);

  tally_chat_follow_own_files (self, &error);
  notify_busy (self);
  if (error != NULL)
    end_asking (self, error);
  else if (tally_upload_queue_is_empty (self->uploads))
    start_turn (self);
}

gboolean
tally_chat_ask_finish (TallyChat *self, GAsyncResult *result, GError **error)
{
  return g_task_propagate_boolean (G_TASK (result), error);
}

void
tally_chat_replay_async (TallyChat *self,
                         TallyReplay *replay,
                         GAsyncReadyCallback callback,
                         gpointer user_data)
{
  g_return_if_fail (!tally_chat_get_busy (self) && self->interpreter != NULL);

  set_up_python (self);
  begin_asking (self, callback, user_data);
  self->replay = g_object_ref (replay);
  g_signal_connect_object (replay, "notify", G_CALLBACK (pass_on_notify_cb), self,
                           G_CONNECT_SWAPPED);
  notify_busy (self);
  tally_replay_run_async (replay, self->conversation, self->interpreter, self->stop,
                          replay_ended_cb, self);
}

void
tally_chat_stop (TallyChat *self)
{
  g_autoptr (GCancellable) stop = self->stop != NULL ? g_object_ref (self->stop) : NULL;

  if (is_waiting_for_uploads (self))
    hold_back_question (self);
  else
    g_cancellable_cancel (stop);
}
