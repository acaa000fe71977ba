#include "config.h"

#include "core/tally-replies.h"

void
tally_replies_follow (GPtrArray *replies, TallyEvent *event)
{
  JsonObject *own = tally_json_get_object (tally_event_get_fields (event), "input");
  JsonArray *brought = tally_json_get_array (tally_event_get_fields (event), "replies");

  if (own != NULL)
    g_ptr_array_add (replies, own);
  for (guint i = 0; i < tally_json_get_length (brought); i++)
    g_ptr_array_add (replies, tally_json_get_object_at (brought, i));
}

GPtrArray *
tally_replies_list (TallyConversation *conversation, TallyEvent *call)
{
  GPtrArray *replies = g_ptr_array_new ();

  for (guint i = 0; i < tally_conversation_get_length (conversation); i++)
    {
      TallyEvent *event = tally_conversation_get_event (conversation, i);

      tally_replies_follow (replies, event);
      if (event == call)
        break;
    }

  return replies;
}

gboolean
tally_input_name_is_taken (TallyConversation *conversation, const char *name)
{
  g_autoptr (GPtrArray) replies = tally_replies_list (conversation, NULL);

  for (guint i = 0; i < replies->len; i++)
    if (g_str_equal (tally_json_get_string (replies->pdata[i], "name"), name))
      return TRUE;

  return tally_conversation_get_attachment (conversation, name) != NULL;
}
