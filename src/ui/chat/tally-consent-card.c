#include "config.h"

#include "ui/chat/tally-consent-card.h"

#include "base/tally-legible.h"
#include "core/tally-missed-calls.h"
#include "ui/chat/tally-call-view.h"
#include "ui/chat/tally-chat-widgets.h"
#include "ui/chat/tally-notice.h"

#include <glib/gi18n.h>

/* Beyond the time of a double click. */
#define ARMING_DELAY_MS 600

struct _TallyConsentCard
{
  GtkBox parent_instance;

  /* Template children */
  GtkLabel *heading;
  GtkLabel *warning;
  GtkWidget *allow_button;
  GtkWidget *decline_button;

  /* Owned */
  TallyConsent *consent;
  TallyEvent *call;
  guint arming_id;

  /* The window owns it, while the card is on show. */
  GtkEventController *presses;
  guint32 pressed_ms;
};

G_DEFINE_FINAL_TYPE (TallyConsentCard, tally_consent_card, GTK_TYPE_BOX)

static void
arm_cb (gpointer user_data)
{
  TallyConsentCard *self = user_data;

  self->arming_id = 0;
  gtk_widget_set_sensitive (self->allow_button, TRUE);
}

static guint
get_double_click_ms (TallyConsentCard *self)
{
  int double_click_ms = 0;

  g_object_get (gtk_widget_get_settings (GTK_WIDGET (self)), "gtk-double-click-time",
                &double_click_ms, NULL);

  return double_click_ms;
}

static void
disarm (TallyConsentCard *self)
{
  if (gtk_widget_is_focus (self->allow_button))
    gtk_widget_grab_focus (self->decline_button);
  gtk_widget_set_sensitive (self->allow_button, FALSE);
  g_clear_handle_id (&self->arming_id, g_source_remove);
  self->arming_id = g_timeout_add_once (get_double_click_ms (self) + ARMING_DELAY_MS, arm_cb, self);
}

/* The click that brings the window to the front may land anywhere. */
static void
active_changed_cb (TallyConsentCard *self, GParamSpec *pspec, GtkWindow *window)
{
  if (gtk_window_is_active (window))
    disarm (self);
}

/* The first click of two may have moved Allow under the pointer, as by closing the trace. */
static gboolean
event_cb (TallyConsentCard *self, GdkEvent *event)
{
  GdkEventType type = gdk_event_get_event_type (event);

  if (type != GDK_BUTTON_PRESS && type != GDK_TOUCH_BEGIN)
    return GDK_EVENT_PROPAGATE;

  if (gdk_event_get_time (event) - self->pressed_ms <= get_double_click_ms (self))
    disarm (self);
  self->pressed_ms = gdk_event_get_time (event);

  return GDK_EVENT_PROPAGATE;
}

static void
allow_cb (TallyConsentCard *self)
{
  if (self->arming_id == 0)
    tally_consent_answer (self->consent, self->call, TRUE);
}

static void
decline_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  TallyConsentCard *self = TALLY_CONSENT_CARD (widget);

  tally_consent_answer (self->consent, self->call, FALSE);
}

static void
tally_consent_card_map (GtkWidget *widget)
{
  TallyConsentCard *self = TALLY_CONSENT_CARD (widget);

  GTK_WIDGET_CLASS (tally_consent_card_parent_class)->map (widget);

  self->presses = gtk_event_controller_legacy_new ();
  gtk_event_controller_set_propagation_phase (self->presses, GTK_PHASE_CAPTURE);
  g_signal_connect_swapped (self->presses, "event", G_CALLBACK (event_cb), self);
  gtk_widget_add_controller (GTK_WIDGET (gtk_widget_get_root (widget)), self->presses);
  g_signal_connect_swapped (gtk_widget_get_root (widget), "notify::is-active",
                            G_CALLBACK (active_changed_cb), widget);
  disarm (self);
}

static void
tally_consent_card_unmap (GtkWidget *widget)
{
  TallyConsentCard *self = TALLY_CONSENT_CARD (widget);

  gtk_widget_remove_controller (GTK_WIDGET (gtk_widget_get_root (widget)),
                                g_steal_pointer (&self->presses));
  g_signal_handlers_disconnect_by_func (gtk_widget_get_root (widget), active_changed_cb, widget);
  g_clear_handle_id (&self->arming_id, g_source_remove);

  GTK_WIDGET_CLASS (tally_consent_card_parent_class)->unmap (widget);
}

static void
tally_consent_card_finalize (GObject *object)
{
  TallyConsentCard *self = TALLY_CONSENT_CARD (object);

  g_object_unref (self->consent);
  g_object_unref (self->call);

  G_OBJECT_CLASS (tally_consent_card_parent_class)->finalize (object);
}

static void
tally_consent_card_class_init (TallyConsentCardClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = tally_consent_card_finalize;
  widget_class->map = tally_consent_card_map;
  widget_class->unmap = tally_consent_card_unmap;

  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_ALERT);
  gtk_widget_class_install_action (widget_class, "consent.decline", NULL, decline_cb);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "consent.decline", NULL);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               TALLY_CHAT_TEMPLATE ("tally-consent-card"));
  gtk_widget_class_bind_template_child (widget_class, TallyConsentCard, heading);
  gtk_widget_class_bind_template_child (widget_class, TallyConsentCard, warning);
  gtk_widget_class_bind_template_child (widget_class, TallyConsentCard, allow_button);
  gtk_widget_class_bind_template_child (widget_class, TallyConsentCard, decline_button);
  gtk_widget_class_bind_template_callback (widget_class, allow_cb);
}

static void
tally_consent_card_init (TallyConsentCard *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
tally_consent_card_new (TallyChat *chat, TallyEvent *call)
{
  TallyConsentCard *self = g_object_new (TALLY_TYPE_CONSENT_CARD, NULL);
  g_autofree char *function = tally_legible_expose (tally_event_get_string (call, "function"));
  g_autofree char *heading = g_strdup_printf (_ ("Allow the agent to call “%s”?"), function);
  /* Bedrock's event carries the question. */
  const char *warning =
      tally_event_has (call, "executor", "mcp")
          ? _ ("This call leaves the sandbox, and cannot be taken back.")
          : _ ("This call leaves the sandbox, and cannot be taken back. Your question is sent "
               "with it.");

  self->consent = g_object_ref (tally_chat_get_consent (chat));
  self->call = g_object_ref (call);
  gtk_label_set_text (self->heading, heading);
  gtk_label_set_text (self->warning, warning);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL, heading,
                                  GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, warning, -1);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->allow_button),
                                  GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, heading, -1);
  gtk_box_insert_child_after (GTK_BOX (self), tally_call_view_new (call),
                              gtk_widget_get_first_child (GTK_WIDGET (self)));
  if (tally_call_may_repeat (tally_chat_get_conversation (chat), call))
    gtk_box_insert_child_after (
        GTK_BOX (self),
        GTK_WIDGET (tally_notice_new (TALLY_SEVERITY_WARNING,
                                      _ ("The same call was tried before, and may have taken "
                                         "effect. If you allow this one, it could happen twice."))),
        gtk_widget_get_first_child (GTK_WIDGET (self)));

  return GTK_WIDGET (self);
}
