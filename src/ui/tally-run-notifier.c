#include "config.h"

#include "ui/tally-run-notifier.h"

#include <glib/gi18n.h>

#define LONG_TURN_US (5 * G_TIME_SPAN_SECOND)
#define NOTIFICATION_ID "turn-ended"

struct _TallyRunNotifier
{
  GObject parent_instance;

  /* Borrowed */
  GApplication *application;

  /* Owned */
  GSignalGroup *chat_signals;
  GSignalGroup *consent_signals;
  gint64 started_us;
  gboolean sent;
};

G_DEFINE_FINAL_TYPE (TallyRunNotifier, tally_run_notifier, G_TYPE_OBJECT)

/* The user may be looking at a chart or a table, each in a window of its own. */
static gboolean
is_any_window_active (void)
{
  g_autoptr (GList) windows = gtk_window_list_toplevels ();

  for (GList *window = windows; window != NULL; window = window->next)
    if (gtk_window_is_active (window->data))
      return TRUE;

  return FALSE;
}

static void
withdraw (TallyRunNotifier *self)
{
  if (self->sent)
    g_application_withdraw_notification (self->application, NOTIFICATION_ID);
  self->sent = FALSE;
}

/* It quotes nothing of the chat: a locked screen may show this. */
static void
send_notification (TallyRunNotifier *self, const char *title)
{
  g_autoptr (GNotification) notification = g_notification_new (title);

  g_application_send_notification (self->application, NOTIFICATION_ID, notification);
  self->sent = TRUE;
}

static void
pending_changed_cb (TallyRunNotifier *self, GParamSpec *pspec, TallyConsent *consent)
{
  if (tally_consent_get_pending (consent) == NULL)
    withdraw (self);
  else if (!is_any_window_active ())
    send_notification (self, _ ("The agent asks to call a function"));
}

static void
busy_changed_cb (TallyRunNotifier *self, GParamSpec *pspec, TallyChat *chat)
{
  TallyConversation *conversation = tally_chat_get_conversation (chat);
  TallyEvent *question = tally_conversation_get_last (conversation, TALLY_EVENT_QUESTION);
  TallyEvent *answer = tally_conversation_get_last (conversation, TALLY_EVENT_ANSWER);
  gint64 now_us = g_get_real_time ();

  if (tally_chat_get_busy (chat))
    {
      self->started_us = now_us;
      return;
    }

  if (now_us - self->started_us < LONG_TURN_US || is_any_window_active ())
    return;

  if (question != NULL && tally_event_get_boolean (question, "repeated"))
    send_notification (self, _ ("The run on the new file has ended"));
  else if (answer != NULL && tally_event_get_time_us (answer) >= self->started_us)
    send_notification (self, _ ("Your answer is ready"));
  else
    send_notification (self, _ ("The agent stopped without an answer"));
}

static void
tally_run_notifier_dispose (GObject *object)
{
  TallyRunNotifier *self = TALLY_RUN_NOTIFIER (object);

  withdraw (self);
  g_clear_object (&self->chat_signals);
  g_clear_object (&self->consent_signals);

  G_OBJECT_CLASS (tally_run_notifier_parent_class)->dispose (object);
}

static void
tally_run_notifier_class_init (TallyRunNotifierClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = tally_run_notifier_dispose;
}

static void
tally_run_notifier_init (TallyRunNotifier *self)
{
  self->chat_signals = g_signal_group_new (TALLY_TYPE_CHAT);
  g_signal_group_connect_swapped (self->chat_signals, "notify::busy", G_CALLBACK (busy_changed_cb),
                                  self);
  self->consent_signals = g_signal_group_new (TALLY_TYPE_CONSENT);
  g_signal_group_connect_swapped (self->consent_signals, "notify::pending",
                                  G_CALLBACK (pending_changed_cb), self);
}

TallyRunNotifier *
tally_run_notifier_new (GtkWindow *window)
{
  TallyRunNotifier *self = g_object_new (TALLY_TYPE_RUN_NOTIFIER, NULL);

  self->application = G_APPLICATION (gtk_window_get_application (window));
  g_signal_connect_object (window, "notify::is-active", G_CALLBACK (withdraw), self,
                           G_CONNECT_SWAPPED);

  return self;
}

void
tally_run_notifier_set_chat (TallyRunNotifier *self, TallyChat *chat)
{
  g_signal_group_set_target (self->chat_signals, chat);
  g_signal_group_set_target (self->consent_signals, tally_chat_get_consent (chat));
}
