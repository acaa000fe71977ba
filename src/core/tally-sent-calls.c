#include "config.h"

#include "core/tally-sent-calls.h"

#include "core/tally-missed-calls.h"

static const char *const names[] = { "destination", "group", "function" };

static JsonArray *
get_sent_before (TallyEvent *event)
{
  return tally_json_get_array (tally_event_get_fields (event), "sent_before");
}

static gboolean
has_call (JsonArray *calls, JsonObject *call)
{
  for (guint i = 0; i < tally_json_get_length (calls); i++)
    if (tally_calls_are_same (tally_json_get_object_at (calls, i), call))
      return TRUE;

  return FALSE;
}

static void
add_call (JsonArray *calls, JsonObject *call)
{
  JsonObject *arguments = tally_json_get_object (call, "arguments");
  JsonObject *brief;

  if (arguments == NULL || has_call (calls, call))
    return;

  brief = tally_json_new ("o:arguments", json_object_ref (arguments), NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    json_object_set_string_member (brief, names[i], tally_json_get_string (call, names[i]));
  json_array_add_object_element (calls, brief);
}

static gboolean
may_have_worked (TallyConversation *conversation, guint position)
{
  while (++position < tally_conversation_get_length (conversation))
    {
      TallyEvent *event = tally_conversation_get_event (conversation, position);

      if (tally_event_get_kind (event) == TALLY_EVENT_CALL)
        break;
      if (tally_event_get_kind (event) == TALLY_EVENT_RESULT)
        return tally_event_has (event, "status", TALLY_STATUS_OK)
               || tally_event_get_boolean (event, "uncertain");
    }

  return TRUE;
}

gboolean
tally_calls_are_same (JsonObject *a, JsonObject *b)
{
  JsonObject *arguments = tally_json_get_object (a, "arguments");
  JsonObject *others = tally_json_get_object (b, "arguments");

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    if (!g_str_equal (tally_json_get_string (a, names[i]), tally_json_get_string (b, names[i])))
      return FALSE;

  return arguments != NULL && others != NULL && json_object_equal (arguments, others);
}

void
tally_sent_calls_hand_on (TallyConversation *conversation, guint position, JsonObject *revised)
{
  g_autoptr (JsonArray) calls = json_array_new ();

  for (guint i = position; i < tally_conversation_get_length (conversation); i++)
    {
      TallyEvent *event = tally_conversation_get_event (conversation, i);
      TallyEventKind kind = tally_event_get_kind (event);

      if (kind == TALLY_EVENT_QUESTION && i > position)
        break;

      for (guint j = 0; j < tally_json_get_length (get_sent_before (event)); j++)
        add_call (calls, tally_json_get_object_at (get_sent_before (event), j));
      if (kind == TALLY_EVENT_CALL && tally_call_is_function (event)
          && may_have_worked (conversation, i))
        add_call (calls, tally_event_get_fields (event));
    }

  if (json_array_get_length (calls) > 0)
    json_object_set_array_member (revised, "sent_before", g_steal_pointer (&calls));
}

gboolean
tally_sent_calls_contain (TallyConversation *conversation, TallyEvent *call)
{
  for (guint i = tally_conversation_find (conversation, call); i-- > 0;)
    {
      TallyEvent *event = tally_conversation_get_event (conversation, i);

      if (has_call (get_sent_before (event), tally_event_get_fields (call)))
        return TRUE;
      if (tally_event_get_kind (event) == TALLY_EVENT_QUESTION)
        break;
    }

  return FALSE;
}
