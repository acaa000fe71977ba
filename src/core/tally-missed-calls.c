#include "config.h"

#include "core/tally-missed-calls.h"

#include "core/tally-sent-calls.h"

#include <glib/gi18n.h>

gboolean
tally_call_is_function (TallyEvent *call)
{
  return !tally_event_has (call, "function", "");
}

static TallyMissKind
get_kind (TallyEvent *result)
{
  if (result == NULL || tally_event_has (result, "status", TALLY_STATUS_STOPPED))
    return TALLY_MISS_INTERRUPTED;
  if (tally_event_has (result, "status", TALLY_STATUS_DECLINED))
    return TALLY_MISS_DECLINED;
  if (tally_event_has (result, "status", TALLY_STATUS_TIMEOUT))
    return TALLY_MISS_TIMEOUT;
  if (tally_event_has (result, "fault", TALLY_FAULT_ARGUMENTS))
    return TALLY_MISS_MISTAKEN;

  return tally_event_has (result, "fault", TALLY_FAULT_NO_REPLY) ? TALLY_MISS_UNREACHED
                                                                 : TALLY_MISS_FAILED;
}

static gboolean
makes_up_for (TallyEvent *call, const TallyMiss *miss)
{
  JsonObject *now = tally_json_get_object (tally_event_get_fields (call), "arguments");
  JsonObject *then = tally_json_get_object (tally_event_get_fields (miss->call), "arguments");

  return tally_event_has (call, "tool", tally_event_get_string (miss->call, "tool"))
         && (miss->kind == TALLY_MISS_MISTAKEN
             || (now != NULL && then != NULL && json_object_equal (now, then)));
}

static void
add_call (GArray *misses, TallyEvent *call, TallyEvent *result)
{
  TallyMiss miss = { get_kind (result), call, result };

  if (result == NULL || !tally_event_has (result, "status", TALLY_STATUS_OK))
    {
      g_array_append_val (misses, miss);
      return;
    }

  for (guint i = misses->len; i-- > 0;)
    if (makes_up_for (call, &g_array_index (misses, TallyMiss, i)))
      g_array_remove_index (misses, i);
}

GArray *
tally_missed_calls_list (TallyConversation *conversation, guint start, guint end)
{
  GArray *misses = g_array_new (FALSE, FALSE, sizeof (TallyMiss));
  TallyEvent *open_call = NULL;

  for (guint i = start; i < end; i++)
    {
      TallyEvent *event = tally_conversation_get_event (conversation, i);
      TallyEventKind kind = tally_event_get_kind (event);

      if (open_call != NULL && (kind == TALLY_EVENT_RESULT || kind == TALLY_EVENT_CALL))
        add_call (misses, g_steal_pointer (&open_call), kind == TALLY_EVENT_RESULT ? event : NULL);
      if (kind == TALLY_EVENT_CALL && tally_call_is_function (event))
        open_call = event;
    }
  if (open_call != NULL)
    add_call (misses, open_call, NULL);

  return misses;
}

char *
tally_miss_describe (const TallyMiss *miss)
{
  const char *function = tally_event_get_string (miss->call, "function");

  switch (miss->kind)
    {
    case TALLY_MISS_DECLINED:
      return g_strdup_printf (_ ("A call of “%s” was declined."), function);
    case TALLY_MISS_UNREACHED:
      return g_strdup_printf (_ ("A call of “%s” got no reply."), function);
    case TALLY_MISS_TIMEOUT:
      return g_strdup_printf (_ ("A call of “%s” timed out."), function);
    case TALLY_MISS_MISTAKEN:
      return g_strdup_printf (_ ("A call of “%s” had wrong values, and was not made."), function);
    case TALLY_MISS_FAILED:
      return g_strdup_printf (_ ("A call of “%s” failed."), function);
    default:
      return g_strdup_printf (_ ("A call of “%s” was interrupted."), function);
    }
}

/* Those of the turn of `event`, before it. */
static GArray *
list_before (TallyConversation *conversation, TallyEvent *event)
{
  guint end = tally_conversation_find (conversation, event), start = end;

  while (start > 0
         && tally_event_get_kind (tally_conversation_get_event (conversation, start))
                != TALLY_EVENT_QUESTION)
    start--;

  return tally_missed_calls_list (conversation, start, end);
}

static gboolean
is_uncertain (const TallyMiss *miss)
{
  return miss->result == NULL || tally_event_get_boolean (miss->result, "uncertain");
}

gboolean
tally_call_may_repeat (TallyConversation *conversation, TallyEvent *call)
{
  g_autoptr (GArray) misses = list_before (conversation, call);

  for (guint i = 0; i < misses->len; i++)
    {
      const TallyMiss *miss = &g_array_index (misses, TallyMiss, i);

      if (is_uncertain (miss) && makes_up_for (call, miss))
        return TRUE;
    }

  return tally_sent_calls_contain (conversation, call);
}

char *
tally_missed_calls_dup_warning (TallyConversation *conversation, TallyEvent *answer)
{
  g_autoptr (GArray) misses = list_before (conversation, answer);
  g_autoptr (GString) causes = g_string_new (NULL);

  for (guint i = 0; i < misses->len; i++)
    {
      const TallyMiss *miss = &g_array_index (misses, TallyMiss, i);
      g_autofree char *what = tally_miss_describe (miss);
      /* Translators: %s is a sentence, such as “A call of “pay” timed out.” */
      g_autofree char *sentence = is_uncertain (miss)
                                      ? g_strdup_printf (_ ("%s It may have taken effect."), what)
                                      : g_strdup (what);

      if (strstr (causes->str, sentence) == NULL)
        g_string_append_printf (causes, "%s\n", sentence);
    }

  if (misses->len == 0)
    return NULL;

  return g_strconcat (causes->str,
                      ngettext ("The agent answered without its result.",
                                "The agent answered without their results.", misses->len),
                      NULL);
}
