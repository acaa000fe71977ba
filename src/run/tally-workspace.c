#include "config.h"

#include "run/tally-workspace-private.h"

#include "model/tally-model.h"
#include "run/tally-agents.h"
#include "run/tally-chat-private.h"
#include "run/tally-revision.h"
#include "run/tally-versions.h"

#define SELECTED_SETTING "selected-agent"

struct _TallyWorkspace
{
  GObject parent_instance;

  TallyStore *store;
  TallyModelOptions options;
  GListStore *records;
  TallyAgentRecord *record;
  TallyChat *chat;
  /* Where the draft is being checked, while the open chat is with a version. */
  TallyChat *trial;
  guint n_preparing;
};

G_DEFINE_FINAL_TYPE (TallyWorkspace, tally_workspace, G_TYPE_OBJECT)

enum
{
  PROP_0,
  PROP_RECORD,
  PROP_CHAT,
  PROP_PREPARING,
  PROP_NEEDS_MODEL,
  N_PROPS
};

static GParamSpec *properties[N_PROPS];

static void
notify (TallyWorkspace *self, guint id)
{
  g_object_notify_by_pspec (G_OBJECT (self), properties[id]);
}

GPtrArray *
tally_workspace_list_records (TallyWorkspace *self)
{
  GPtrArray *records = g_ptr_array_new_with_free_func (g_object_unref);

  for (guint i = 0; i < g_list_model_get_n_items (G_LIST_MODEL (self->records)); i++)
    g_ptr_array_add (records, g_list_model_get_item (G_LIST_MODEL (self->records), i));

  return records;
}

static gboolean
is_shown (TallyWorkspace *self, const char *id)
{
  return g_str_equal (id, tally_conversation_get_id (tally_chat_get_conversation (self->chat)));
}

static gboolean
is_with_version (TallyWorkspace *self)
{
  return tally_agent_get_version (tally_chat_get_agent (self->chat)) > 0;
}

static void
end_trial (TallyWorkspace *self)
{
  g_autoptr (TallyChat) trial = g_steal_pointer (&self->trial);

  if (trial != NULL)
    tally_chat_close (trial);
}

void
tally_workspace_show_agent (TallyWorkspace *self,
                            TallyAgentRecord *record,
                            TallyAgent *agent,
                            TallyConversation *conversation)
{
  const char *id = tally_agent_record_get_id (record);
  g_autoptr (TallyAgent) in_effect = tally_agent_with_options (agent, &self->options);
  g_autoptr (TallyConversation) opened = conversation != NULL
                                             ? g_object_ref (conversation)
                                             : tally_store_new_conversation (self->store, id);
  /* Closed only after the next one exists, so that a local model stays loaded. */
  g_autoptr (TallyChat) previous = g_steal_pointer (&self->chat);

  self->chat = tally_chat_new (self->store, opened, in_effect);
  tally_consent_set_policy (tally_chat_get_consent (self->chat), TALLY_CONSENT_ASK);
  if (previous != NULL)
    tally_chat_close (previous);
  end_trial (self);

  if (g_set_object (&self->record, record))
    {
      tally_store_set_setting (self->store, SELECTED_SETTING, id, NULL);
      notify (self, PROP_RECORD);
    }
  notify (self, PROP_CHAT);
  notify (self, PROP_NEEDS_MODEL);
}

void
tally_workspace_show (TallyWorkspace *self,
                      TallyAgentRecord *record,
                      TallyConversation *conversation)
{
  tally_workspace_show_agent (self, record, tally_agent_record_get_prepared (record), conversation);
}

void
tally_workspace_switch_agent (TallyWorkspace *self, TallyAgent *agent)
{
  g_autoptr (TallyAgent) in_effect = tally_agent_with_options (agent, &self->options);

  tally_chat_set_agent (self->chat, in_effect);
  notify (self, PROP_NEEDS_MODEL);
}

typedef struct
{
  TallyAgentRecord *record;
  /* The draft as it was when Prepare began. */
  TallyAgent *agent;
} Preparation;

static void
preparation_free (gpointer data)
{
  Preparation *preparation = data;

  g_object_unref (preparation->record);
  g_object_unref (preparation->agent);
  g_free (preparation);
}

static void
prepared_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  TallyWorkspace *self = g_task_get_source_object (task);
  Preparation *preparation = g_task_get_task_data (task);
  GError *error = NULL;

  if (tally_chat_prepare_finish (TALLY_CHAT (source), result, &error)
      && tally_store_save_agent (self->store, tally_agent_record_get_id (preparation->record),
                                 tally_agent_record_get_saved (preparation->record),
                                 preparation->agent, &error))
    tally_agent_record_set_prepared (preparation->record, preparation->agent);

  if (TALLY_CHAT (source) == self->trial)
    {
      /* The user may have gone back to the draft meanwhile. */
      if (error == NULL && !is_with_version (self))
        tally_workspace_switch_agent (self, preparation->agent);
      end_trial (self);
    }

  if (--self->n_preparing == 0)
    notify (self, PROP_PREPARING);
  notify (self, PROP_NEEDS_MODEL);

  if (error != NULL)
    g_task_return_error (task, error);
  else
    g_task_return_boolean (task, TRUE);
}

static void
tally_workspace_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  TallyWorkspace *self = TALLY_WORKSPACE (object);

  switch (id)
    {
    case PROP_RECORD:
      g_value_set_object (value, self->record);
      break;
    case PROP_CHAT:
      g_value_set_object (value, self->chat);
      break;
    case PROP_PREPARING:
      g_value_set_boolean (value, tally_workspace_get_preparing (self));
      break;
    case PROP_NEEDS_MODEL:
      g_value_set_boolean (value, tally_workspace_get_needs_model (self));
      break;
    default:
      G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
    }
}

static void
tally_workspace_finalize (GObject *object)
{
  TallyWorkspace *self = TALLY_WORKSPACE (object);

  g_clear_object (&self->chat);
  g_clear_object (&self->trial);
  g_clear_object (&self->record);
  g_clear_object (&self->records);
  g_clear_object (&self->store);
  tally_model_options_clear (&self->options);

  G_OBJECT_CLASS (tally_workspace_parent_class)->finalize (object);
}

static void
tally_workspace_class_init (TallyWorkspaceClass *klass)
{
  const GParamFlags flags = G_PARAM_READABLE | G_PARAM_STATIC_STRINGS;
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->get_property = tally_workspace_get_property;
  object_class->finalize = tally_workspace_finalize;

  properties[PROP_RECORD] =
      g_param_spec_object ("record", NULL, NULL, TALLY_TYPE_AGENT_RECORD, flags);
  properties[PROP_CHAT] = g_param_spec_object ("chat", NULL, NULL, TALLY_TYPE_CHAT, flags);
  properties[PROP_PREPARING] = g_param_spec_boolean ("preparing", NULL, NULL, FALSE, flags);
  properties[PROP_NEEDS_MODEL] = g_param_spec_boolean ("needs-model", NULL, NULL, FALSE, flags);

  g_object_class_install_properties (object_class, N_PROPS, properties);

  g_signal_new ("published", TALLY_TYPE_WORKSPACE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                G_TYPE_NONE, 0);
}

static void
tally_workspace_init (TallyWorkspace *self)
{
  self->records = g_list_store_new (TALLY_TYPE_AGENT_RECORD);
}

TallyWorkspace *
tally_workspace_new (TallyStore *store, const TallyModelOptions *options, GError **error)
{
  g_autoptr (GPtrArray) records = tally_agents_load (store, error);
  g_autofree char *selected_id = tally_store_dup_setting (store, SELECTED_SETTING);
  TallyWorkspace *self;

  if (records == NULL)
    return NULL;

  self = g_object_new (TALLY_TYPE_WORKSPACE, NULL);
  self->store = g_object_ref (store);
  self->options = (TallyModelOptions){
    .provider = g_strdup (options->provider),
    .endpoint = g_strdup (options->endpoint),
    .model = g_strdup (options->model),
    .profile = g_strdup (options->profile),
    .context_tokens = options->context_tokens,
  };
  g_list_store_splice (self->records, 0, 0, records->pdata, records->len);
  tally_workspace_show (self, tally_agents_find_id (records, selected_id) ?: records->pdata[0],
                        NULL);

  return self;
}

void
tally_workspace_close (TallyWorkspace *self)
{
  tally_chat_close (self->chat);
  end_trial (self);
  tally_store_empty_trash (self->store);
}

GListModel *
tally_workspace_get_records (TallyWorkspace *self)
{
  return G_LIST_MODEL (self->records);
}

TallyAgentRecord *
tally_workspace_get_record (TallyWorkspace *self)
{
  return self->record;
}

TallyStore *
tally_workspace_get_store (TallyWorkspace *self)
{
  return self->store;
}

TallyChat *
tally_workspace_get_chat (TallyWorkspace *self)
{
  return self->chat;
}

gboolean
tally_workspace_get_preparing (TallyWorkspace *self)
{
  return self->n_preparing > 0;
}

gboolean
tally_workspace_get_needs_model (TallyWorkspace *self)
{
  return !tally_model_is_set_up (tally_agent_get_model (tally_chat_get_agent (self->chat)));
}

void
tally_workspace_select (TallyWorkspace *self, TallyAgentRecord *record)
{
  if (record != self->record)
    tally_workspace_show (self, record, NULL);
}

TallyAgent *
tally_workspace_apply_options (TallyWorkspace *self, TallyAgent *agent)
{
  return tally_agent_with_options (agent, &self->options);
}

void
tally_workspace_set_model (TallyWorkspace *self, const TallyModelChoice *choice)
{
  tally_model_options_clear (&self->options);
  g_object_set (tally_agent_record_get_draft (self->record), "model", choice, NULL);
}

void
tally_workspace_prepare_async (TallyWorkspace *self,
                               GCancellable *cancellable,
                               GAsyncReadyCallback callback,
                               gpointer user_data)
{
  g_autoptr (GTask) task = g_task_new (self, NULL, callback, user_data);
  g_autoptr (TallyAgent) in_effect = NULL;
  Preparation *preparation;
  GError *error = NULL;

  g_task_set_source_tag (task, tally_workspace_prepare_async);

  if (!tally_workspace_save (self, self->record, &error))
    {
      g_task_return_error (task, error);
      return;
    }

  preparation = g_new (Preparation, 1);
  preparation->record = g_object_ref (self->record);
  preparation->agent = tally_agent_copy (tally_agent_record_get_draft (self->record));
  g_task_set_task_data (task, preparation, preparation_free);

  if (self->n_preparing++ == 0)
    notify (self, PROP_PREPARING);

  in_effect = tally_agent_with_options (preparation->agent, &self->options);
  end_trial (self);
  if (is_with_version (self))
    {
      g_autoptr (TallyConversation) unused =
          tally_store_new_conversation (self->store, tally_agent_record_get_id (self->record));

      self->trial = tally_chat_new (self->store, unused, in_effect);
    }

  tally_chat_prepare_async (self->trial ?: self->chat, in_effect, cancellable, prepared_cb,
                            g_steal_pointer (&task));
}

gboolean
tally_workspace_prepare_finish (TallyWorkspace *self, GAsyncResult *result, GError **error)
{
  return g_task_propagate_boolean (G_TASK (result), error);
}

void
tally_workspace_new_chat (TallyWorkspace *self)
{
  tally_workspace_show (self, self->record, NULL);
}

gboolean
tally_workspace_open_chat (TallyWorkspace *self, const char *id, GError **error)
{
  g_autoptr (TallyConversation) conversation =
      tally_store_load_conversation (self->store, id, error);
  g_autoptr (GPtrArray) records = tally_workspace_list_records (self);
  g_autoptr (TallyAgent) agent = NULL;
  TallyAgentRecord *record;

  if (conversation == NULL)
    return FALSE;

  /* The open chat keeps its variables, unless another process has added to it. */
  if (is_shown (self, id)
      && tally_conversation_get_length (conversation)
             == tally_conversation_get_length (tally_chat_get_conversation (self->chat)))
    return TRUE;

  record = tally_agents_find_id (records, tally_conversation_get_agent_id (conversation))
               ?: self->record;
  agent = tally_versions_dup_agent_of_chat (self->store, record, conversation, error);
  if (agent != NULL)
    tally_workspace_show_agent (self, record, agent, conversation);

  return agent != NULL;
}

void
tally_workspace_delete_chat (TallyWorkspace *self, const char *id)
{
  tally_store_trash (self->store, id);
  if (tally_workspace_is_open (self, id))
    tally_workspace_new_chat (self);
}

gboolean
tally_workspace_is_open (TallyWorkspace *self, const char *id)
{
  return is_shown (self, id) || tally_branches_contains (tally_chat_get_branches (self->chat), id);
}

gboolean
tally_workspace_revise (TallyWorkspace *self, guint position, const char *text, GError **error)
{
  g_autoptr (TallyConversation) branch =
      tally_revise (self->store, tally_chat_get_conversation (self->chat), position, text, error);

  if (branch != NULL && is_with_version (self))
    tally_workspace_show_agent (self, self->record, tally_chat_get_agent (self->chat), branch);
  else if (branch != NULL)
    tally_workspace_show (self, self->record, branch);

  return branch != NULL;
}
