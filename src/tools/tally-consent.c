#include "config.h"

#include "tools/tally-consent.h"

struct _TallyConsent
{
  GObject parent_instance;

  TallyConsentPolicy policy;
  /* While a call is pending. The task's data is that call. */
  GTask *task;
  GSource *cancelled;
};

G_DEFINE_FINAL_TYPE (TallyConsent, tally_consent, G_TYPE_OBJECT)

static GParamSpec *pending_property;

static gboolean
cancelled_cb (GCancellable *cancellable, gpointer user_data)
{
  tally_consent_answer (user_data, tally_consent_get_pending (user_data), FALSE);

  return G_SOURCE_REMOVE;
}

static void
tally_consent_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  g_value_set_object (value, tally_consent_get_pending (TALLY_CONSENT (object)));
}

static void
tally_consent_class_init (TallyConsentClass *klass)
{
  G_OBJECT_CLASS (klass)->get_property = tally_consent_get_property;

  pending_property = g_param_spec_object ("pending", NULL, NULL, TALLY_TYPE_EVENT,
                                          G_PARAM_READABLE | G_PARAM_STATIC_STRINGS);
  g_object_class_install_property (G_OBJECT_CLASS (klass), 1, pending_property);
}

static void
tally_consent_init (TallyConsent *self)
{
}

TallyConsent *
tally_consent_new (void)
{
  return g_object_new (TALLY_TYPE_CONSENT, NULL);
}

void
tally_consent_set_policy (TallyConsent *self, TallyConsentPolicy policy)
{
  self->policy = policy;
}

TallyConsentPolicy
tally_consent_get_policy (TallyConsent *self)
{
  return self->policy;
}

void
tally_consent_request_async (TallyConsent *self,
                             TallyEvent *call,
                             GCancellable *cancellable,
                             GAsyncReadyCallback callback,
                             gpointer user_data)
{
  g_autoptr (GTask) task = NULL;

  g_return_if_fail (self->task == NULL);

  task = g_task_new (self, cancellable, callback, user_data);
  g_task_set_source_tag (task, tally_consent_request_async);
  if (self->policy != TALLY_CONSENT_ASK)
    {
      g_task_return_boolean (task, self->policy == TALLY_CONSENT_ALLOW);
      return;
    }

  g_task_set_task_data (task, g_object_ref (call), g_object_unref);
  self->task = g_steal_pointer (&task);
  self->cancelled = g_cancellable_source_new (cancellable);
  g_source_set_callback (self->cancelled, G_SOURCE_FUNC (cancelled_cb), self, NULL);
  g_source_attach (self->cancelled, NULL);
  g_object_notify_by_pspec (G_OBJECT (self), pending_property);
}

gboolean
tally_consent_request_finish (TallyConsent *self, GAsyncResult *result)
{
  return g_task_propagate_boolean (G_TASK (result), NULL);
}

TallyEvent *
tally_consent_get_pending (TallyConsent *self)
{
  return self->task != NULL ? g_task_get_task_data (self->task) : NULL;
}

void
tally_consent_answer (TallyConsent *self, TallyEvent *call, gboolean allowed)
{
  g_autoptr (GTask) task = NULL;

  if (call == NULL || call != tally_consent_get_pending (self))
    return;

  task = g_steal_pointer (&self->task);
  g_source_destroy (self->cancelled);
  g_clear_pointer (&self->cancelled, g_source_unref);
  g_object_notify_by_pspec (G_OBJECT (self), pending_property);
  g_task_return_boolean (task, allowed);
}
