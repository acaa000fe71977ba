#include "config.h"

#include "ui/chat/tally-question.h"

#include "core/tally-attachment-order.h"
#include "ui/chat/tally-chat-widgets.h"
#include "ui/chat/tally-chip.h"
#include "ui/chat/tally-code-block.h"
#include "ui/chat/tally-notice.h"
#include "ui/chat/tally-version-bar.h"

#include <glib/gi18n.h>

/* A longer question gets a box that scrolls. */
#define MAX_BUBBLE_BYTES 4000

struct _TallyQuestion
{
  GtkBox parent_instance;

  GtkBox *files;
  AdwBin *bubble;
  GtkBox *warnings;
};

G_DEFINE_FINAL_TYPE (TallyQuestion, tally_question, GTK_TYPE_BOX)

static void
prepend_attachment (TallyQuestion *self, TallyEvent *attachment)
{
  const char *name = tally_event_get_string (attachment, "name");
  g_autofree char *warnings = tally_dup_attachment_warnings (attachment);
  GtkWidget *row = g_object_new (GTK_TYPE_BOX, "spacing", 6, NULL);
  GtkWidget *button =
      g_object_new (GTK_TYPE_BUTTON, "child", row, "halign", GTK_ALIGN_END, "css-classes",
                    (const char *[]){ "flat", "open", "caption", NULL }, NULL);

  gtk_box_append (GTK_BOX (row), gtk_image_new_from_icon_name ("mail-attachment-symbolic"));
  gtk_box_append (GTK_BOX (row), g_object_new (GTK_TYPE_LABEL, "label", name, "ellipsize",
                                               PANGO_ELLIPSIZE_MIDDLE, NULL));
  if (tally_attachment_is_agents (attachment))
    gtk_box_append (GTK_BOX (row),
                    g_object_new (GTK_TYPE_LABEL, "label", _ ("Agent’s file"), "css-classes",
                                  (const char *[]){ "dim-label", NULL }, NULL));
  tally_button_open_file (GTK_BUTTON (button), G_OBJECT (attachment));
  tally_turn_off_in_record (button, "sensitive");
  gtk_box_prepend (self->files, button);
  gtk_widget_set_visible (GTK_WIDGET (self->files), TRUE);

  if (warnings != NULL)
    {
      g_autofree char *text = g_strdup_printf ("%s\n%s", name, warnings);

      gtk_box_prepend (self->warnings,
                       GTK_WIDGET (tally_notice_new (TALLY_SEVERITY_WARNING, text)));
      gtk_widget_set_visible (GTK_WIDGET (self->warnings), TRUE);
    }
}

static void
show_attachments (TallyQuestion *self, TallyConversation *conversation, guint position)
{
  /* Going backwards, the first event to name a file is the one that counts. */
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);

  while (position-- > 0)
    {
      TallyEvent *event = tally_conversation_get_event (conversation, position);
      TallyEventKind kind = tally_event_get_kind (event);
      gpointer name = (gpointer) tally_event_get_string (event, "name");

      if (kind == TALLY_EVENT_QUESTION)
        break;
      if (kind == TALLY_EVENT_DETACHMENT)
        g_hash_table_add (seen, name);
      else if (kind == TALLY_EVENT_ATTACHMENT && g_hash_table_add (seen, name))
        prepend_attachment (self, event);
    }
}

static void
show_text (TallyQuestion *self, const char *text)
{
  if (strlen (text) > MAX_BUBBLE_BYTES)
    {
      TallyCodeBlock *block = tally_code_block_new (_ ("Question"), NULL, text);

      tally_code_block_wrap_lines (block);
      adw_bin_set_child (self->bubble, GTK_WIDGET (block));
      return;
    }

  adw_bin_set_child (self->bubble, tally_text_label_new (text, "question-bubble"));
  gtk_widget_set_halign (GTK_WIDGET (self->bubble), GTK_ALIGN_END);
}

static void
tally_question_class_init (TallyQuestionClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               TALLY_CHAT_TEMPLATE ("tally-question"));
  gtk_widget_class_bind_template_child (widget_class, TallyQuestion, files);
  gtk_widget_class_bind_template_child (widget_class, TallyQuestion, bubble);
  gtk_widget_class_bind_template_child (widget_class, TallyQuestion, warnings);
}

static void
tally_question_init (TallyQuestion *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
tally_question_new (TallyChat *chat, guint position)
{
  TallyConversation *conversation = tally_chat_get_conversation (chat);
  TallyQuestion *self = g_object_new (TALLY_TYPE_QUESTION, NULL);
  TallyEvent *question = tally_conversation_get_event (conversation, position);

  show_attachments (self, conversation, position);
  show_text (self, tally_event_get_string (question, "text"));
  gtk_box_insert_child_after (GTK_BOX (self), tally_version_bar_new (chat, position),
                              GTK_WIDGET (self->bubble));

  return GTK_WIDGET (self);
}
