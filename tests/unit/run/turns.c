#include "config.h"

#include "turns.h"

#include "base/tally-background.h"
#include "run/tally-check.h"

void
turns_add (TallyConversation *conversation, TallyEvent *new_event)
{
  tally_conversation_append (conversation, new_event);
  g_object_unref (new_event);
}

TallyConversation *
turns_begin (const char *question)
{
  TallyConversation *conversation = tally_conversation_new ("id", "agent", ".");

  ADD (conversation, TALLY_EVENT_QUESTION, "s:text", question);
  return conversation;
}

static void
add_reply (TallyConversation *conversation)
{
  ADD (conversation, TALLY_EVENT_REQUEST, "s:model", "m");
  ADD (conversation, TALLY_EVENT_REPLY, "i:input_tokens", (gint64) 100, "i:output_tokens",
       (gint64) 10);
}

void
turns_add_step (TallyConversation *conversation, const char *output)
{
  add_reply (conversation);
  ADD (conversation, TALLY_EVENT_CALL, "o:arguments", tally_json_new ("s:code", "work()", NULL));
  ADD (conversation, TALLY_EVENT_RESULT, "s:status", TALLY_STATUS_OK, "s:output", output);
}

static void
checked_cb (GObject *source, GAsyncResult *result, gpointer conversation)
{
  g_autoptr (JsonObject) fields = tally_check_finish (result);

  turns_add (conversation, tally_event_new_full (TALLY_EVENT_ANSWER, 0, fields));
}

void
turns_answer (TallyConversation *conversation, const char *text)
{
  add_reply (conversation);
  tally_check_async (conversation, "", text, checked_cb, conversation);
  tally_finish_background_work ();
}

JsonArray *
turns_list (const char *only_item)
{
  JsonArray *list = json_array_new ();

  json_array_add_string_element (list, only_item);
  return list;
}
