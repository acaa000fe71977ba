#include "config.h"

#include "ui/chat/tally-notice.h"

#include "ui/chat/tally-chat-widgets.h"

struct _TallyNotice
{
  GtkBox parent_instance;

  GtkImage *icon;
  GtkBox *content;
  GtkBox *buttons;
};

G_DEFINE_FINAL_TYPE (TallyNotice, tally_notice, GTK_TYPE_BOX)

static const struct
{
  const char *icon_name;
  const char *css_class;
} looks[] = {
  [TALLY_SEVERITY_INFO] = { "dialog-information-symbolic", "is-info" },
  [TALLY_SEVERITY_WARNING] = { "dialog-warning-symbolic", "is-warning" },
  [TALLY_SEVERITY_ERROR] = { "dialog-error-symbolic", "is-error" },
};

static void
tally_notice_class_init (TallyNoticeClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_template_from_resource (widget_class, TALLY_CHAT_TEMPLATE ("tally-notice"));
  gtk_widget_class_bind_template_child (widget_class, TallyNotice, icon);
  gtk_widget_class_bind_template_child (widget_class, TallyNotice, content);
  gtk_widget_class_bind_template_child (widget_class, TallyNotice, buttons);
}

static void
tally_notice_init (TallyNotice *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  tally_turn_off_in_record (self->buttons, "visible");
}

TallyNotice *
tally_notice_new (TallySeverity severity, const char *text)
{
  TallyNotice *self = g_object_new (TALLY_TYPE_NOTICE, NULL);

  gtk_image_set_from_icon_name (self->icon, looks[severity].icon_name);
  gtk_widget_add_css_class (GTK_WIDGET (self), looks[severity].css_class);
  gtk_box_prepend (self->content, tally_text_label_new (text, NULL));

  return self;
}

void
tally_notice_add_button (TallyNotice *self, const char *label, const char *detailed_action)
{
  GtkWidget *button = gtk_button_new_with_label (label);

  gtk_label_set_ellipsize (GTK_LABEL (gtk_button_get_child (GTK_BUTTON (button))),
                           PANGO_ELLIPSIZE_END);
  gtk_actionable_set_detailed_action_name (GTK_ACTIONABLE (button), detailed_action);
  tally_box_append_and_show (self->buttons, button);
}

void
tally_notice_remove_buttons (TallyNotice *self)
{
  GtkWidget *buttons = GTK_WIDGET (self->buttons);

  while (gtk_widget_get_first_child (buttons) != NULL)
    gtk_box_remove (self->buttons, gtk_widget_get_first_child (buttons));
  gtk_widget_set_visible (buttons, FALSE);
}
