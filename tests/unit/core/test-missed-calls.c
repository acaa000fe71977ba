#include "config.h"

#include "core/tally-missed-calls.h"

#define WITHOUT_ONE "\nThe agent answered without its result."

static void
append (TallyConversation *conversation, TallyEvent *new_event)
{
  g_autoptr (TallyEvent) event = new_event;

  tally_conversation_append (conversation, event);
}

/* A NULL `function` runs code, and a NULL `status` leaves the call without a result. */
static void
call (TallyConversation *conversation,
      const char *function,
      const char *value,
      const char *status,
      const char *fault)
{
  append (conversation,
          tally_event_new (TALLY_EVENT_CALL, "s:tool", function ?: "run_python", "s:function",
                           function, "o:arguments", tally_json_new ("s:value", value, NULL), NULL));
  if (status != NULL)
    append (conversation,
            tally_event_new (TALLY_EVENT_RESULT, "s:status", status, "s:fault", fault, NULL));
}

/* Ends the turn, and starts the next. */
static void
assert_warning (TallyConversation *conversation, const char *expected)
{
  g_autofree char *warning = NULL;

  append (conversation, tally_event_new (TALLY_EVENT_ANSWER, "s:text", "Done", NULL));
  warning = tally_missed_calls_dup_warning (
      conversation, tally_conversation_get_last (conversation, TALLY_EVENT_ANSWER));
  g_assert_cmpstr (warning, ==, expected);
  append (conversation, tally_event_new (TALLY_EVENT_QUESTION, "s:text", "Next", NULL));
}

static void
test_causes (void)
{
  g_autoptr (TallyConversation) chat = tally_conversation_new ("chat", "agent", "/nowhere");

  call (chat, "a", "1", TALLY_STATUS_DECLINED, NULL);
  call (chat, "a", "2", TALLY_STATUS_DECLINED, NULL);
  call (chat, "b", "1", NULL, NULL);
  call (chat, NULL, "1", TALLY_STATUS_OK, NULL);
  call (chat, "c", "1", TALLY_STATUS_TIMEOUT, NULL);
  call (chat, "d", "1", TALLY_STATUS_ERROR, TALLY_FAULT_NO_REPLY);
  call (chat, "e", "1", TALLY_STATUS_ERROR, TALLY_FAULT_ARGUMENTS);
  assert_warning (
      chat,
      "A call of “a” was declined.\nA call of “b” was interrupted. It may have taken effect.\n"
      "A call of “c” timed out.\nA call of “d” got no reply.\n"
      "A call of “e” had wrong values, and was not made.\n"
      "The agent answered without their results.");

  call (chat, NULL, "1", TALLY_STATUS_ERROR, NULL);
  assert_warning (chat, NULL);
}

static void
test_making_up (void)
{
  g_autoptr (TallyConversation) chat = tally_conversation_new ("chat", "agent", "/nowhere");

  call (chat, "rate", "7", TALLY_STATUS_ERROR, TALLY_FAULT_ARGUMENTS);
  call (chat, "rate", "USD", TALLY_STATUS_TIMEOUT, NULL);
  call (chat, "rate", "USD", TALLY_STATUS_OK, NULL);
  assert_warning (chat, NULL);

  call (chat, "rate", "USD", TALLY_STATUS_ERROR, NULL);
  call (chat, "rate", "EUR", TALLY_STATUS_OK, NULL);
  call (chat, "other", "USD", TALLY_STATUS_OK, NULL);
  assert_warning (chat, "A call of “rate” failed." WITHOUT_ONE);
}

static gboolean
would_repeat (TallyConversation *chat, const char *value)
{
  call (chat, "pay", value, NULL, NULL);

  return tally_call_may_repeat (chat, tally_conversation_get_last (chat, TALLY_EVENT_CALL));
}

static void
test_repeating (void)
{
  g_autoptr (TallyConversation) chat = tally_conversation_new ("chat", "agent", "/nowhere");

  call (chat, "pay", "1", TALLY_STATUS_STOPPED, NULL);
  g_assert_false (would_repeat (chat, "1"));
  g_assert_false (would_repeat (chat, "2"));
  g_assert_true (would_repeat (chat, "1"));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/missed-calls/causes", test_causes);
  g_test_add_func ("/missed-calls/making-up", test_making_up);
  g_test_add_func ("/missed-calls/repeating", test_repeating);

  return g_test_run ();
}
