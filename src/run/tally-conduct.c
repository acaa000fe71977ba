#include "config.h"

#include "run/tally-conduct.h"

#include "run/tally-quoted-call.h"

#define ASKS_TO_SEE_CODE                                                                           \
  "\\b(show|give|print|share|write|what|which|see)\\b.{0,30}\\b(the|your|some|python|example) "    \
  "(code|script)\\b(?! "                                                                           \
  "column)|(?<![\\p{Han}\\p{Katakana}])(コード|スクリプト)を(見せ|教え|示し|書い|表示)"

static JsonObject *
get_arguments (TallyEvent *call)
{
  return tally_json_get_object (tally_event_get_fields (call), "arguments");
}

/* Whether this turn's latest step was one of the provider's own calls, and succeeded. */
static gboolean
follows_native_success (TallyConversation *conversation)
{
  for (guint i = tally_conversation_get_length (conversation); i-- > 0;)
    {
      TallyEvent *event = tally_conversation_get_event (conversation, i);
      TallyEventKind kind = tally_event_get_kind (event);

      if (kind == TALLY_EVENT_QUESTION
          || (kind == TALLY_EVENT_RESULT && !tally_event_has (event, "status", TALLY_STATUS_OK)))
        return FALSE;
      if (kind == TALLY_EVENT_CALL)
        return !tally_event_get_boolean (event, "from_text");
    }

  return FALSE;
}

static gboolean
has_run (TallyConversation *conversation, const TallyToolCall *call)
{
  for (guint i = 0; i < tally_conversation_get_length (conversation); i++)
    {
      TallyEvent *event = tally_conversation_get_event (conversation, i);

      if (tally_event_get_kind (event) == TALLY_EVENT_CALL
          && tally_event_has (event, "tool", call->name) && call->arguments != NULL
          && json_object_equal (get_arguments (event), call->arguments))
        return TRUE;
    }

  return FALSE;
}

static gboolean
is_only_shown (TallyConversation *conversation, TallyCallStyle style, const TallyToolCall *call)
{
  TallyEvent *question = tally_conversation_get_last (conversation, TALLY_EVENT_QUESTION);
  gboolean is_asked_for = g_regex_match_simple (
      ASKS_TO_SEE_CODE, tally_event_get_string (question, "text"), G_REGEX_CASELESS, 0);

  if (style == TALLY_CALLS_FENCED)
    return is_asked_for && has_run (conversation, call);

  /* A model that has just shown that it can call tools would have called this one too. */
  return is_asked_for || follows_native_success (conversation);
}

TallyTextCall *
tally_conduct_find_call (TallyConversation *conversation, TallyRuntime *runtime, const char *text)
{
  TallyCallStyle style = tally_runtime_get_call_style (runtime);
  g_autoptr (TallyTextCall) found =
      tally_text_call_find (text, tally_runtime_get_tool_names (runtime));

  if (found != NULL && found->may_be_shown && is_only_shown (conversation, style, found->call))
    return NULL;
  if (found != NULL && tally_call_is_quoted (conversation, runtime, text, found))
    return NULL;

  return g_steal_pointer (&found);
}

static gboolean
turn_has_result (TallyConversation *conversation)
{
  for (guint i = tally_conversation_get_length (conversation); i-- > 0;)
    {
      TallyEventKind kind = tally_event_get_kind (tally_conversation_get_event (conversation, i));

      if (kind == TALLY_EVENT_QUESTION || kind == TALLY_EVENT_RESULT)
        return kind == TALLY_EVENT_RESULT;
    }

  return FALSE;
}

/* A small model that has been given a passage no longer thinks of its functions. So a call of one
 * goes first, and so does an answer from its reply. */
static gboolean
passes_over_opening (TallyConversation *conversation, TallyRuntime *runtime, GPtrArray *calls)
{
  TallyTool *tool;

  if (calls->len == 0)
    return !turn_has_result (conversation);

  tool = tally_runtime_get_tool (runtime, ((TallyToolCall *) calls->pdata[0])->name);
  return tool == NULL
         || !(tally_tool_get_spec (tool)->has_effects
              || tally_tool_get_spec (tool)->opening_argument != NULL);
}

TallyToolCall *
tally_conduct_new_opening (TallyConversation *conversation, TallyRuntime *runtime, GPtrArray *calls)
{
  const TallyToolSpec *opening = tally_tools_find_opening (tally_runtime_get_tools (runtime));
  TallyEvent *question = tally_conversation_get_last (conversation, TALLY_EVENT_QUESTION);
  g_autoptr (JsonObject) arguments = json_object_new ();

  if (opening == NULL || tally_runtime_get_call_style (runtime) != TALLY_CALLS_FENCED
      || !passes_over_opening (conversation, runtime, calls))
    return NULL;

  for (guint i = 0; i < tally_conversation_get_length (conversation); i++)
    if (tally_event_has (tally_conversation_get_event (conversation, i), "tool", opening->name))
      return NULL;

  json_object_set_string_member (arguments, opening->opening_argument,
                                 tally_event_get_string (question, "text"));

  return tally_tool_call_new ("", opening->name, arguments);
}

static gboolean
have_same (TallyEvent *a, TallyEvent *b, const char *field)
{
  return tally_event_has (a, field, tally_event_get_string (b, field));
}

guint
tally_conduct_count_repeats (TallyConversation *conversation, guint start)
{
  TallyEvent *last_call = tally_conversation_get_last (conversation, TALLY_EVENT_CALL);
  TallyEvent *last_result = tally_conversation_get_last (conversation, TALLY_EVENT_RESULT);
  TallyEvent *result = NULL;
  guint count = 0;

  for (guint i = tally_conversation_get_length (conversation); i-- > start;)
    {
      TallyEvent *event = tally_conversation_get_event (conversation, i);

      if (tally_event_get_kind (event) == TALLY_EVENT_RESULT)
        result = event;
      if (tally_event_get_kind (event) != TALLY_EVENT_CALL || result == NULL)
        continue;

      if (have_same (event, last_call, "tool") && have_same (result, last_result, "error")
          && have_same (result, last_result, "output")
          && json_object_equal (get_arguments (event), get_arguments (last_call)))
        count++;
      else if (tally_event_has (last_result, "status", TALLY_STATUS_OK))
        break;
    }

  return count;
}

gboolean
tally_conduct_sees_picture (TallyConversation *conversation)
{
  GListModel *attachments = tally_conversation_get_attachments (conversation);

  for (guint i = 0; i < g_list_model_get_n_items (attachments); i++)
    {
      g_autoptr (TallyEvent) attachment = g_list_model_get_item (attachments, i);

      if (!tally_event_has (attachment, "image", ""))
        return TRUE;
    }

  return FALSE;
}
