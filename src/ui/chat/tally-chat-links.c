#include "config.h"

#include "ui/chat/tally-chat-links.h"

#include "ui/chat/tally-chat-widgets.h"
#include "ui/chat/tally-save.h"

#include <glib/gi18n.h>

TallyEvent *
tally_follow_source_link (GtkWidget *widget, TallyConversation *conversation, int position)
{
  TallyEvent *event = position >= 0 ? tally_conversation_get_event (conversation, position) : NULL;
  g_autofree char *place = NULL;

  if (event != NULL && tally_event_get_kind (event) != TALLY_EVENT_ATTACHMENT)
    return event;

  place = event == NULL ? g_strdup (_ ("In the agent’s instructions"))
                        : g_strdup_printf (_ ("In what the model was shown of “%s”"),
                                           tally_event_get_string (event, "name"));
  tally_show_toast (widget, place);

  return NULL;
}

void
tally_follow_file_link (GtkWidget *widget, TallyConversation *conversation, guint position)
{
  TallyEvent *file = tally_conversation_get_event (conversation, position);
  g_autofree char *path =
      tally_conversation_dup_path (conversation, tally_event_get_string (file, "path"));

  tally_save_copy (widget, path, tally_event_get_string (file, "name"));
}
