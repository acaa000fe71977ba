#include "config.h"

#include "run/tally-quoted-call.h"

#include "base/tally-text.h"

/* What follows a call that is meant: the end of its wrapping, or output that the model made up. */
#define NO_COMMENT "\\A\\s*+(?:```\\s*+|\\]\\s*+)?(?:\\z|[<{`]|Output|Observation)"
#define QUESTION "[?？]|か。"

static gboolean
has_effects (TallyTool *tool)
{
  return tool != NULL && tally_tool_get_spec (tool)->has_effects;
}

static const char *
get_comment (const char *text, const TallyTextCall *found)
{
  const char *rest = found->end > 0 ? text + found->end : "";

  return g_regex_match_simple (NO_COMMENT, rest, G_REGEX_CASELESS, 0) ? "" : rest;
}

typedef struct
{
  TallyRuntime *runtime;
  TallyTool *tool;
  JsonObject *arguments;
} Wanted;

static gboolean
is_wanted (const Wanted *wanted, const char *name, JsonObject *arguments)
{
  return tally_runtime_get_tool (wanted->runtime, name) == wanted->tool && arguments != NULL
         && wanted->arguments != NULL && json_object_equal (arguments, wanted->arguments);
}

static gboolean
is_written_in (const Wanted *wanted, const char *text)
{
  for (;;)
    {
      g_autoptr (TallyTextCall) found =
          tally_text_call_find (text, tally_runtime_get_tool_names (wanted->runtime));

      if (found != NULL && is_wanted (wanted, found->call->name, found->call->arguments))
        return TRUE;
      if (found == NULL || found->end == 0)
        return FALSE;
      text += found->end;
    }
}

gboolean
tally_call_is_quoted (TallyConversation *conversation,
                      TallyRuntime *runtime,
                      const char *text,
                      const TallyTextCall *found)
{
  Wanted wanted = { runtime, tally_runtime_get_tool (runtime, found->call->name),
                    found->call->arguments };
  gboolean is_native = tally_runtime_get_call_style (runtime) == TALLY_CALLS_NATIVE;
  const char *comment = get_comment (text, found);
  gboolean in_this_turn = TRUE, succeeded = FALSE;

  if (!has_effects (wanted.tool))
    return FALSE;
  if (g_regex_match_simple (QUESTION, comment, 0, 0))
    return TRUE;

  for (guint i = tally_conversation_get_length (conversation); i-- > 0;)
    {
      TallyEvent *event = tally_conversation_get_event (conversation, i);
      TallyEventKind kind = tally_event_get_kind (event);
      JsonObject *arguments = tally_json_get_object (tally_event_get_fields (event), "arguments");

      in_this_turn &= kind != TALLY_EVENT_QUESTION;
      if (kind == TALLY_EVENT_RESULT)
        succeeded = tally_event_has (event, "status", TALLY_STATUS_OK);
      if (kind == TALLY_EVENT_RESULT && in_this_turn
          && is_written_in (&wanted, tally_event_get_string (event, "text")))
        return TRUE;
      if (kind != TALLY_EVENT_CALL)
        continue;

      /* This model knows how to call a tool when it means to. */
      if (is_native && !tally_event_get_boolean (event, "from_text"))
        return TRUE;

      /* A new question may well need the same call, with words before it. */
      if (succeeded && is_wanted (&wanted, tally_event_get_string (event, "tool"), arguments)
          && (*comment != '\0' || (in_this_turn && !tally_text_is_blank (found->rationale))))
        return TRUE;
    }

  return FALSE;
}

gboolean
tally_call_awaits_comment (TallyRuntime *runtime, const char *text, const TallyTextCall *found)
{
  return has_effects (tally_runtime_get_tool (runtime, found->call->name))
         && *get_comment (text, found) != '\0';
}
