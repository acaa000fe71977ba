#include "config.h"

#include "ui/chat/tally-composer.h"

#include "base/tally-text.h"
#include "ui/chat/tally-chat-widgets.h"
#include "ui/chat/tally-chip.h"
#include "ui/chat/tally-consent-card.h"
#include "ui/chat/tally-paste.h"
#include "ui/tally-alerts.h"

#include <glib/gi18n.h>

struct _TallyComposer
{
  GtkBox parent_instance;

  GtkWidget *chip_scroller;
  GtkBox *chips;
  GtkMenuButton *uses_button;
  GtkTextView *message;
  GtkTextBuffer *buffer;
  GtkWidget *placeholder;
  GtkWidget *send_button;
  GtkWidget *stop_button;

  TallyChat *chat;
  GSignalGroup *chat_signals;
  GSignalGroup *consent_signals;
  /* The chat's attachments and its uploads: two list models. */
  GListStore *file_lists;
  GtkFlattenListModel *files;
  gboolean composing;
};

G_DEFINE_FINAL_TYPE (TallyComposer, tally_composer, GTK_TYPE_BOX)

static guint send_signal;
static guint pasted_signal;

static char *
dup_text (TallyComposer *self)
{
  char *text = NULL;

  g_object_get (self->buffer, "text", &text, NULL);

  return text;
}

static void
update_controls (TallyComposer *self)
{
  g_autofree char *text = dup_text (self);
  gboolean busy = self->chat != NULL && tally_chat_get_busy (self->chat);
  gboolean question_waits =
      busy && !tally_conversation_is_unanswered (tally_chat_get_conversation (self->chat))
      && g_list_model_get_n_items (tally_chat_get_uploads (self->chat)) > 0;

  if (gtk_widget_is_focus (busy ? self->send_button : self->stop_button))
    tally_composer_focus_message (self);

  gtk_label_set_text (GTK_LABEL (self->placeholder),
                      question_waits ? _ ("Your question is sent once the files are read…")
                                     : _ ("Ask about your data…"));
  gtk_widget_set_visible (self->placeholder, *text == '\0' && !self->composing);
  gtk_widget_set_visible (self->send_button, !busy);
  gtk_widget_set_visible (self->stop_button, busy);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "composer.stop", busy);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "composer.send",
                                 self->chat != NULL && !busy && !tally_text_is_blank (text));
}

/* The keyboard stays in the message, where a screen reader speaks a new description. It comes back
 * there from a card that is about to go. */
static void
pending_changed_cb (TallyComposer *self)
{
  GtkRoot *root = gtk_widget_get_root (GTK_WIDGET (self));
  GtkWidget *focus = root != NULL ? gtk_root_get_focus (root) : NULL;
  gboolean asks =
      self->chat != NULL && tally_consent_get_pending (tally_chat_get_consent (self->chat)) != NULL;

  gtk_accessible_update_property (
      GTK_ACCESSIBLE (self->message), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
      asks ? _ ("The agent asks to call a function. Shift+Tab leads to the call.") : "", -1);
  if (focus != NULL && gtk_widget_get_ancestor (focus, TALLY_TYPE_CONSENT_CARD) != NULL)
    tally_composer_focus_message (self);
}

static void
text_changed_cb (TallyComposer *self)
{
  update_controls (self);
  if (self->chat != NULL && gtk_text_buffer_get_char_count (self->buffer) > 0)
    tally_chat_warm_up (self->chat);
}

static void
preedit_changed_cb (TallyComposer *self, const char *preedit)
{
  self->composing = *preedit != '\0';
  update_controls (self);
}

static gboolean
key_pressed_cb (TallyComposer *self,
                guint keyval,
                guint keycode,
                GdkModifierType state,
                GtkEventController *controller)
{
  if ((keyval != GDK_KEY_Return && keyval != GDK_KEY_KP_Enter && keyval != GDK_KEY_ISO_Enter)
      || (state & GDK_SHIFT_MASK) != 0)
    return GDK_EVENT_PROPAGATE;

  /* Only the input method knows whether this Enter confirms a candidate. */
  if (!gtk_text_view_im_context_filter_keypress (
          self->message, gtk_event_controller_get_current_event (controller)))
    gtk_widget_activate_action (GTK_WIDGET (self), "composer.send", NULL);

  return GDK_EVENT_STOP;
}

static void
paste_read_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (TallyComposer) self = user_data;
  g_autoptr (GError) error = NULL;
  g_autoptr (TallyPaste) paste = tally_paste_read_finish (result, &error);

  if (gtk_widget_get_root (GTK_WIDGET (self)) == NULL)
    return;

  if (paste == NULL)
    {
      tally_alert_error (GTK_WIDGET (self), _ ("Could not paste"), error);
      return;
    }

  for (guint i = 0; i < paste->files->len; i++)
    g_signal_emit (self, pasted_signal, 0, paste->files->pdata[i], paste->use);
  if (paste->text == NULL)
    return;

  gtk_text_buffer_begin_user_action (self->buffer);
  gtk_text_buffer_delete_selection (self->buffer, TRUE, TRUE);
  gtk_text_buffer_insert_at_cursor (self->buffer, paste->text, -1);
  gtk_text_buffer_end_user_action (self->buffer);
  gtk_text_view_scroll_to_mark (self->message, gtk_text_buffer_get_insert (self->buffer), 0, FALSE,
                                0, 0);
}

static void
paste_clipboard_cb (TallyComposer *self)
{
  g_signal_stop_emission_by_name (self->message, "paste-clipboard");
  tally_paste_read_async (gtk_widget_get_clipboard (GTK_WIDGET (self)), paste_read_cb,
                          g_object_ref (self));
}

static void
paste_text_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  gtk_text_buffer_paste_clipboard (TALLY_COMPOSER (widget)->buffer,
                                   gtk_widget_get_clipboard (widget), NULL, TRUE);
}

static void
send_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  TallyComposer *self = TALLY_COMPOSER (widget);
  g_autofree char *text = dup_text (self);

  tally_composer_focus_message (self);
  gtk_text_buffer_set_text (self->buffer, "", 0);
  g_signal_emit (self, send_signal, 0, g_strstrip (text));
}

static void
stop_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  tally_chat_stop (TALLY_COMPOSER (widget)->chat);
}

static void
files_changed_cb (
    TallyComposer *self, guint position, guint removed, guint added, GListModel *files)
{
  /* The chips run backwards, so that the newest is in view when the row is too long. */
  GtkWidget *newer = gtk_widget_get_last_child (GTK_WIDGET (self->chips));

  for (guint i = 0; i < position + removed; i++)
    {
      GtkWidget *chip = newer;

      newer = gtk_widget_get_prev_sibling (chip);
      if (i >= position)
        gtk_box_remove (self->chips, chip);
    }

  for (guint i = position; i < position + added; i++)
    {
      g_autoptr (GObject) file = g_list_model_get_item (files, i);

      gtk_box_insert_child_after (self->chips, tally_chip_new (file), newer);
    }

  gtk_widget_set_visible (self->chip_scroller, g_list_model_get_n_items (files) > 0);
  update_controls (self);
}

static void
tally_composer_dispose (GObject *object)
{
  TallyComposer *self = TALLY_COMPOSER (object);

  g_clear_object (&self->chat_signals);
  g_clear_object (&self->consent_signals);
  g_clear_object (&self->files);
  g_clear_object (&self->file_lists);
  g_clear_object (&self->chat);

  G_OBJECT_CLASS (tally_composer_parent_class)->dispose (object);
}

static void
tally_composer_class_init (TallyComposerClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tally_composer_dispose;

  send_signal = g_signal_new ("send", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                              NULL, G_TYPE_NONE, 1, G_TYPE_STRING);
  pasted_signal = g_signal_new ("pasted", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL,
                                NULL, NULL, G_TYPE_NONE, 2, G_TYPE_FILE, G_TYPE_STRING);

  gtk_widget_class_install_action (widget_class, "composer.send", NULL, send_cb);
  gtk_widget_class_install_action (widget_class, "composer.stop", NULL, stop_cb);
  gtk_widget_class_install_action (widget_class, "composer.paste-text", NULL, paste_text_cb);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_v, GDK_CONTROL_MASK | GDK_SHIFT_MASK,
                                       "composer.paste-text", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "composer.stop", NULL);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               TALLY_CHAT_TEMPLATE ("tally-composer"));
  gtk_widget_class_bind_template_child (widget_class, TallyComposer, chip_scroller);
  gtk_widget_class_bind_template_child (widget_class, TallyComposer, chips);
  gtk_widget_class_bind_template_child (widget_class, TallyComposer, uses_button);
  gtk_widget_class_bind_template_child (widget_class, TallyComposer, message);
  gtk_widget_class_bind_template_child (widget_class, TallyComposer, buffer);
  gtk_widget_class_bind_template_child (widget_class, TallyComposer, placeholder);
  gtk_widget_class_bind_template_child (widget_class, TallyComposer, send_button);
  gtk_widget_class_bind_template_child (widget_class, TallyComposer, stop_button);
  gtk_widget_class_bind_template_callback (widget_class, text_changed_cb);
  gtk_widget_class_bind_template_callback (widget_class, preedit_changed_cb);
  gtk_widget_class_bind_template_callback (widget_class, key_pressed_cb);
  gtk_widget_class_bind_template_callback (widget_class, paste_clipboard_cb);
}

static void
tally_composer_init (TallyComposer *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));

  /* The button that takes the focus is the one inside. */
  tally_set_accessible_name (gtk_widget_get_first_child (GTK_WIDGET (self->uses_button)), "%s",
                             gtk_widget_get_tooltip_text (GTK_WIDGET (self->uses_button)));

  self->file_lists = g_list_store_new (G_TYPE_LIST_MODEL);
  self->files = gtk_flatten_list_model_new (G_LIST_MODEL (g_object_ref (self->file_lists)));
  g_signal_connect_object (self->files, "items-changed", G_CALLBACK (files_changed_cb), self,
                           G_CONNECT_SWAPPED);

  self->chat_signals = g_signal_group_new (TALLY_TYPE_CHAT);
  g_signal_group_connect_swapped (self->chat_signals, "notify::busy", G_CALLBACK (update_controls),
                                  self);
  self->consent_signals = g_signal_group_new (TALLY_TYPE_CONSENT);
  g_signal_group_connect_swapped (self->consent_signals, "notify::pending",
                                  G_CALLBACK (pending_changed_cb), self);
  update_controls (self);
}

void
tally_composer_set_chat (TallyComposer *self, TallyChat *chat)
{
  g_signal_group_set_target (self->chat_signals, chat);
  g_signal_group_set_target (self->consent_signals,
                             chat != NULL ? tally_chat_get_consent (chat) : NULL);
  g_list_store_remove_all (self->file_lists);
  g_set_object (&self->chat, chat);
  pending_changed_cb (self);

  if (chat != NULL)
    {
      g_list_store_append (self->file_lists,
                           tally_conversation_get_attachments (tally_chat_get_conversation (chat)));
      g_list_store_append (self->file_lists, tally_chat_get_uploads (chat));
    }

  update_controls (self);
}

void
tally_composer_restore (TallyComposer *self, const char *question)
{
  g_autofree char *typed = dup_text (self);
  g_autofree char *text = g_strconcat (question, *typed != '\0' ? "\n" : "", typed, NULL);

  gtk_text_buffer_set_text (self->buffer, text, -1);
}

void
tally_composer_focus_message (TallyComposer *self)
{
  gtk_widget_grab_focus (GTK_WIDGET (self->message));
}

void
tally_composer_paste (TallyComposer *self)
{
  tally_composer_focus_message (self);
  g_signal_emit_by_name (self->message, "paste-clipboard");
}
