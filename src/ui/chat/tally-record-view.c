#include "config.h"

#include "ui/chat/tally-record-view.h"

#include "ui/chat/tally-chat-links.h"
#include "ui/chat/tally-turn-view.h"

struct _TallyRecordView
{
  GtkBox parent_instance;

  TallyChat *chat;
};

G_DEFINE_FINAL_TYPE (TallyRecordView, tally_record_view, GTK_TYPE_BOX)

static void
reveal_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  TallyConversation *conversation = tally_chat_get_conversation (TALLY_RECORD_VIEW (widget)->chat);
  GtkWidget *turn = gtk_widget_get_last_child (widget);
  TallyEvent *event;
  int position;
  guint line;

  g_variant_get (parameter, "(iu)", &position, &line);
  event = tally_follow_source_link (widget, conversation, position);
  if (event == NULL)
    return;

  while (tally_turn_view_get_position (TALLY_TURN_VIEW (turn)) > (guint) position)
    turn = gtk_widget_get_prev_sibling (turn);
  tally_turn_view_reveal (TALLY_TURN_VIEW (turn), event, line);
}

static void
save_cb (GtkWidget *widget, const char *action, GVariant *position)
{
  tally_follow_file_link (widget, tally_chat_get_conversation (TALLY_RECORD_VIEW (widget)->chat),
                          g_variant_get_uint32 (position));
}

static void
tally_record_view_dispose (GObject *object)
{
  TallyRecordView *self = TALLY_RECORD_VIEW (object);

  g_clear_object (&self->chat);

  G_OBJECT_CLASS (tally_record_view_parent_class)->dispose (object);
}

static void
tally_record_view_class_init (TallyRecordViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tally_record_view_dispose;

  gtk_widget_class_install_action (widget_class, "transcript.reveal", "(iu)", reveal_cb);
  gtk_widget_class_install_action (widget_class, "transcript.save", "u", save_cb);
}

static void
tally_record_view_init (TallyRecordView *self)
{
}

GtkWidget *
tally_record_view_new (TallyStore *store, TallyConversation *conversation, TallyAgent *agent)
{
  TallyRecordView *self = g_object_new (TALLY_TYPE_RECORD_VIEW, "orientation",
                                        GTK_ORIENTATION_VERTICAL, "spacing", 24, NULL);

  self->chat = tally_chat_new (store, conversation, agent);
  for (guint i = 0; i < tally_conversation_get_length (conversation); i++)
    if (tally_event_get_kind (tally_conversation_get_event (conversation, i))
        == TALLY_EVENT_QUESTION)
      gtk_box_append (GTK_BOX (self), GTK_WIDGET (tally_turn_view_new (self->chat, i)));

  return GTK_WIDGET (self);
}
