#include "config.h"

#include "ui/tally-alerts.h"

#include "core/tally-event.h"

#include <glib/gi18n.h>

static AdwMessageDialog *
present_alert (GtkWidget *widget, const char *heading, const char *body, const char *close_label)
{
  AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG (
      adw_message_dialog_new (GTK_WINDOW (gtk_widget_get_root (widget)), heading, body));

  adw_message_dialog_add_response (dialog, "close", close_label);
  adw_message_dialog_set_default_response (dialog, "close");
  gtk_window_present (GTK_WINDOW (dialog));

  return dialog;
}

void
tally_present_dialog (GtkWindow *dialog)
{
  int room = gtk_widget_get_width (GTK_WIDGET (gtk_window_get_transient_for (dialog)));
  int width, height;

  gtk_window_get_default_size (dialog, &width, &height);
  gtk_window_set_default_size (dialog, MIN (width, room), height);
  gtk_window_present (dialog);
}

AdwMessageDialog *
tally_alert_error (GtkWidget *widget, const char *heading, const GError *error)
{
  return present_alert (widget, heading, error->message, _ ("Close"));
}

void
tally_alert_note (GtkWidget *widget, const char *heading, const char *text)
{
  present_alert (widget, heading, text, _ ("Close"));
}

typedef struct
{
  GtkWidget *widget;
  TallyLeaveFunc leave;
  char *argument;
} Leaving;

static void
leaving_free (gpointer data, GClosure *closure)
{
  Leaving *leaving = data;

  g_free (leaving->argument);
  g_free (leaving);
}

static void
leave_cb (GtkWindow *dialog, const char *response, Leaving *leaving)
{
  /* Leaving may destroy the dialog's parent, which libadwaita 1.2 would go on using. */
  gtk_window_set_transient_for (dialog, NULL);
  leaving->leave (leaving->widget, leaving->argument);
}

void
tally_confirm_leaving (GtkWidget *widget,
                       TallyChat *chat,
                       TallyLeaveFunc leave,
                       const char *argument)
{
  AdwMessageDialog *dialog;
  Leaving *leaving;
  GClosure *closure;

  if (!tally_chat_get_busy (chat))
    {
      leave (widget, argument);
      return;
    }

  dialog = present_alert (
      widget, _ ("Stop the agent?"),
      tally_consent_get_pending (tally_chat_get_consent (chat)) != NULL
          ? _ ("It is waiting for you to allow or decline a call. If you go on, the call is not "
               "made, and it stops without an answer.")
          : _ ("It is still working on your question. If you go on, it stops without an answer."),
      _ ("Keep working"));
  adw_message_dialog_add_response (dialog, "stop", _ ("Stop and go on"));
  adw_message_dialog_set_response_appearance (dialog, "stop", ADW_RESPONSE_DESTRUCTIVE);

  leaving = g_new (Leaving, 1);
  *leaving = (Leaving){ widget, leave, g_strdup (argument) };
  closure = g_cclosure_new (G_CALLBACK (leave_cb), leaving, leaving_free);
  g_object_watch_closure (G_OBJECT (widget), closure);
  g_signal_connect_closure (dialog, "response::stop", closure, FALSE);
}

static void
discard_cb (GtkWindow *self, const char *response, GtkWindow *dialog)
{
  /* In libadwaita 1.2, the dialog would go on using a parent that is gone. */
  gtk_window_set_transient_for (dialog, NULL);
  gtk_window_destroy (self);
}

void
tally_confirm_discarding (GtkWindow *window, const char *heading)
{
  AdwMessageDialog *dialog = present_alert (GTK_WIDGET (window), heading, NULL, _ ("Keep editing"));

  adw_message_dialog_add_response (dialog, "discard", _ ("Discard"));
  adw_message_dialog_set_response_appearance (dialog, "discard", ADW_RESPONSE_DESTRUCTIVE);
  g_signal_connect_object (dialog, "response::discard", G_CALLBACK (discard_cb), window,
                           G_CONNECT_SWAPPED);
}

const TallyRemedyAction *
tally_find_remedy_action (const char *remedy)
{
  static const TallyRemedyAction actions[] = {
    { TALLY_REMEDY_MODEL, "win.choose-model", N_ ("Choose a model") },
    { TALLY_REMEDY_SANDBOX, "win.check-sandbox", N_ ("Check the sandbox") },
    { TALLY_REMEDY_NEW_CHAT, "win.new-chat", N_ ("New chat") },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (actions); i++)
    if (g_str_equal (actions[i].remedy, remedy))
      return &actions[i];

  return NULL;
}
