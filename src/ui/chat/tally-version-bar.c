#include "config.h"

#include "ui/chat/tally-version-bar.h"

#include "run/tally-revision.h"
#include "ui/chat/tally-chat-widgets.h"

#include <glib/gi18n.h>

struct _TallyVersionBar
{
  GtkBox parent_instance;

  GtkWidget *versions;
  GtkWidget *earlier_button;
  GtkLabel *label;
  GtkWidget *later_button;
  GtkWidget *edit_button;
};

G_DEFINE_FINAL_TYPE (TallyVersionBar, tally_version_bar, GTK_TYPE_BOX)

static void
point_at (GtkWidget *button, GPtrArray *versions, guint index, guint turn)
{
  if (index >= versions->len)
    {
      gtk_widget_set_sensitive (button, FALSE);
      return;
    }

  gtk_actionable_set_action_target (GTK_ACTIONABLE (button), "(su)", versions->pdata[index], turn);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (button), "revise.open");
}

static void
show_versions (TallyVersionBar *self, TallyChat *chat, guint position)
{
  TallyConversation *conversation = tally_chat_get_conversation (chat);
  guint turn = tally_conversation_count_questions (conversation, position);
  guint current = 0;
  g_autoptr (GPtrArray) versions = tally_branches_list_versions (
      tally_chat_get_branches (chat), tally_conversation_get_id (conversation), turn, &current);
  g_autofree char *text = NULL;

  if (versions->len < 2)
    return;

  text = g_strdup_printf (_ ("Attempt %u of %u"), current + 1, versions->len);
  gtk_label_set_text (self->label, text);
  point_at (self->earlier_button, versions, current - 1, turn);
  point_at (self->later_button, versions, current + 1, turn);
  gtk_widget_set_visible (self->versions, TRUE);
}

static void
tally_version_bar_class_init (TallyVersionBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               TALLY_CHAT_TEMPLATE ("tally-version-bar"));
  gtk_widget_class_bind_template_child (widget_class, TallyVersionBar, versions);
  gtk_widget_class_bind_template_child (widget_class, TallyVersionBar, earlier_button);
  gtk_widget_class_bind_template_child (widget_class, TallyVersionBar, label);
  gtk_widget_class_bind_template_child (widget_class, TallyVersionBar, later_button);
  gtk_widget_class_bind_template_child (widget_class, TallyVersionBar, edit_button);
}

static void
tally_version_bar_init (TallyVersionBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
tally_version_bar_new (TallyChat *chat, guint position)
{
  TallyVersionBar *self = g_object_new (TALLY_TYPE_VERSION_BAR, NULL);
  TallyEvent *question =
      tally_conversation_get_event (tally_chat_get_conversation (chat), position);

  gtk_actionable_set_action_target (GTK_ACTIONABLE (self->edit_button), "u", position);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (self->edit_button), "revise.edit");
  gtk_widget_set_visible (self->edit_button, tally_can_revise (question));
  show_versions (self, chat, position);
  tally_turn_off_in_record (self, "visible");

  return GTK_WIDGET (self);
}
