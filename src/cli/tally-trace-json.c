#include "config.h"

#include "cli/tally-trace-json.h"

#include "cli/tally-attribution.h"
#include "cli/tally-command.h"
#include "core/tally-draft-names.h"
#include "core/tally-missed-calls.h"
#include "core/tally-tool-spec.h"
#include "tools/tally-arguments.h"

#define FAILURE_CODE 500

static void
print_object (const char *typed_name, JsonObject *member)
{
  g_autoptr (JsonObject) object = tally_json_new (typed_name, member, NULL);
  g_autofree char *line = tally_json_to_string (object, FALSE);

  tally_print_line (line);
}

static char *
format_time (gint64 time_us)
{
  g_autoptr (GDateTime) second = g_date_time_new_from_unix_utc (time_us / G_USEC_PER_SEC);
  g_autoptr (GDateTime) time = g_date_time_add (second, time_us % G_USEC_PER_SEC);

  return g_date_time_format_iso8601 (time);
}

static void
set_trace_id (const TallyTracePlace *place, JsonObject *member)
{
  g_autofree char *id = g_strdup_printf ("%s-%u", place->turn_id, place->step);

  json_object_set_string_member (member, "traceId", id);
}

static void
print_trace (const TallyTracePlace *place, TallyEvent *event, JsonObject *trace)
{
  g_autofree char *time = format_time (tally_event_get_time_us (event));
  g_autofree char *version =
      place->version > 0 ? g_strdup_printf ("%u", place->version) : g_strdup (TALLY_DRAFT_NAME);
  const char *alias = place->version > 0 ? place->alias : TALLY_DRAFT_ALIAS;

  print_object ("o:trace",
                tally_json_new ("s:agentId", tally_conversation_get_agent_id (place->conversation),
                                "s:agentAliasId", alias, "s:agentVersion", version, "s:sessionId",
                                tally_conversation_get_id (place->conversation), "s:eventTime",
                                time, "o:trace", trace, NULL));
}

static void
print_orchestration (const TallyTracePlace *place,
                     TallyEvent *event,
                     const char *typed_name,
                     JsonObject *member)
{
  set_trace_id (place, member);
  print_trace (
      place, event,
      tally_json_new ("o:orchestrationTrace", tally_json_new (typed_name, member, NULL), NULL));
}

static JsonObject *
new_metadata (TallyEvent *event, JsonObject *usage)
{
  gint64 duration_ms = tally_event_get_int (event, "duration_ms");
  g_autofree char *start = format_time (tally_event_get_time_us (event) - duration_ms * 1000);
  g_autofree char *end = format_time (tally_event_get_time_us (event));

  return tally_json_new ("s:startTime", start, "s:endTime", end, "i:totalTimeMs", duration_ms,
                         "o:usage", usage, NULL);
}

static const char *
get_optional (TallyEvent *event, const char *field)
{
  return tally_event_has (event, field, "") ? NULL : tally_event_get_string (event, field);
}

static JsonObject *
new_model_input (TallyConversation *conversation, TallyEvent *request)
{
  g_autofree char *body = tally_conversation_dup_request (conversation, request);

  return tally_json_new ("s:type", "ORCHESTRATION", "s:text", body, "s:foundationModel",
                         tally_event_get_string (request, "model"), NULL);
}

static JsonObject *
new_model_output (TallyEvent *reply)
{
  const char *reasoning = get_optional (reply, "reasoning");
  JsonObject *usage =
      tally_json_new ("i:inputTokens", tally_event_get_int (reply, "input_tokens"),
                      "i:outputTokens", tally_event_get_int (reply, "output_tokens"), NULL);
  JsonObject *output = tally_json_new (
      "o:rawResponse", tally_json_new ("s:content", tally_event_get_string (reply, "text"), NULL),
      "o:metadata", new_metadata (reply, usage), NULL);

  if (reasoning != NULL)
    json_object_set_object_member (
        output, "reasoningContent",
        tally_json_new ("o:reasoningText", tally_json_new ("s:text", reasoning, NULL), NULL));

  return output;
}

static gboolean
is_search (TallyEvent *call)
{
  return tally_event_has (call, "tool", TALLY_TOOL_SEARCH_DOCUMENTS);
}

static JsonObject *
new_function_input (TallyEvent *call, JsonObject *arguments)
{
  JsonObject *types = tally_json_get_object (tally_event_get_fields (call), "types");

  return tally_json_new ("s:actionGroupName", tally_event_get_string (call, "group"), "s:function",
                         tally_event_get_string (call, "function"), "a:parameters",
                         tally_arguments_list (types, arguments), "s:executionType",
                         tally_event_has (call, "executor", "lambda") ? "LAMBDA" : NULL, NULL);
}

/* With the whole reply, since a script could not parse the part that the model saw. */
static JsonObject *
new_function_observation (TallyConversation *conversation, TallyEvent *result)
{
  JsonObject *input = tally_json_get_object (tally_event_get_fields (result), "input");
  g_autofree char *path =
      input != NULL
          ? tally_conversation_dup_path (conversation, tally_json_get_string (input, "path"))
          : NULL;
  g_autofree char *whole = NULL;

  if (path == NULL || !g_file_get_contents (path, &whole, NULL, NULL))
    whole = g_strdup (tally_event_get_string (result, "output"));

  return tally_json_new (
      "s:type", "ACTION_GROUP", "o:actionGroupInvocationOutput",
      tally_json_new ("s:text", whole, "o:metadata", new_metadata (result, NULL), NULL), NULL);
}

static JsonObject *
new_search_observation (TallyEvent *result)
{
  JsonArray *passages = tally_json_get_array (tally_event_get_fields (result), "passages");
  JsonArray *references = json_array_new ();

  for (guint i = 0; i < tally_json_get_length (passages); i++)
    json_array_add_object_element (
        references, tally_attribution_new_reference (tally_json_get_object_at (passages, i)));

  return tally_json_new ("s:type", "KNOWLEDGE_BASE", "o:knowledgeBaseLookupOutput",
                         tally_json_new ("a:retrievedReferences", references, "o:metadata",
                                         new_metadata (result, NULL), NULL),
                         NULL);
}

/* Bedrock's outputs have no place for an error, and this is what it reports when one goes back to
 * the model. */
static JsonObject *
new_reprompt (TallyEvent *result, const char *source)
{
  return tally_json_new (
      "s:type", "REPROMPT", "o:repromptResponse",
      tally_json_new ("s:source", source, "s:text", tally_event_get_string (result, "text"), NULL),
      NULL);
}

static JsonObject *
new_invocation (TallyConversation *conversation, TallyEvent *call)
{
  JsonObject *arguments = tally_json_get_object (tally_event_get_fields (call), "arguments");

  if (tally_call_is_function (call))
    return tally_json_new ("s:invocationType", "ACTION_GROUP", "o:actionGroupInvocationInput",
                           new_function_input (call, arguments), NULL);
  if (is_search (call))
    return tally_json_new ("s:invocationType", "KNOWLEDGE_BASE", "o:knowledgeBaseLookupInput",
                           tally_json_new ("s:knowledgeBaseId",
                                           tally_conversation_get_agent_id (conversation), "s:text",
                                           tally_event_get_string (call, "query"), NULL),
                           NULL);

  return tally_json_new (
      "s:invocationType", "ACTION_GROUP_CODE_INTERPRETER", "o:codeInterpreterInvocationInput",
      tally_json_new ("s:code", tally_json_get_string (arguments, "code"), NULL), NULL);
}

static JsonObject *
new_code_observation (TallyConversation *conversation, guint position)
{
  TallyEvent *result = tally_conversation_get_event (conversation, position);
  JsonArray *files = json_array_new ();

  while (++position < tally_conversation_get_length (conversation))
    {
      TallyEvent *file = tally_conversation_get_event (conversation, position);

      if (tally_event_get_kind (file) != TALLY_EVENT_FILE)
        break;
      if (!tally_event_get_boolean (file, "table"))
        json_array_add_string_element (files, tally_event_get_string (file, "name"));
    }

  return tally_json_new (
      "s:type", "ACTION_GROUP", "o:codeInterpreterInvocationOutput",
      tally_json_new ("s:executionOutput", tally_event_get_string (result, "output"),
                      "s:executionError", get_optional (result, "error"), "b:executionTimeout",
                      tally_event_has (result, "status", TALLY_STATUS_TIMEOUT), "a:files", files,
                      "o:metadata", new_metadata (result, NULL), NULL),
      NULL);
}

static JsonObject *
new_observation (const TallyTracePlace *place, guint position)
{
  TallyEvent *result = tally_conversation_get_event (place->conversation, position);

  if (place->call == NULL || !(is_search (place->call) || tally_call_is_function (place->call)))
    return new_code_observation (place->conversation, position);
  if (!tally_event_has (result, "status", TALLY_STATUS_OK))
    return new_reprompt (result, is_search (place->call) ? "KNOWLEDGE_BASE" : "ACTION_GROUP");
  if (is_search (place->call))
    return new_search_observation (result);

  return new_function_observation (place->conversation, result);
}

void
tally_trace_json_print_event (const TallyTracePlace *place, guint position)
{
  TallyEvent *event = tally_conversation_get_event (place->conversation, position);
  const char *text = tally_event_get_string (event, "text");
  JsonObject *failure;

  switch (tally_event_get_kind (event))
    {
    case TALLY_EVENT_REQUEST:
      print_orchestration (place, event, "o:modelInvocationInput",
                           new_model_input (place->conversation, event));
      break;
    case TALLY_EVENT_REPLY:
      print_orchestration (place, event, "o:modelInvocationOutput", new_model_output (event));
      break;
    case TALLY_EVENT_RATIONALE:
      print_orchestration (place, event, "o:rationale", tally_json_new ("s:text", text, NULL));
      break;
    case TALLY_EVENT_CALL:
      print_orchestration (place, event, "o:invocationInput",
                           new_invocation (place->conversation, event));
      break;
    case TALLY_EVENT_RESULT:
      print_orchestration (place, event, "o:observation", new_observation (place, position));
      break;
    case TALLY_EVENT_ANSWER:
      print_orchestration (place, event, "o:observation",
                           tally_json_new ("s:type", "FINISH", "o:finalResponse",
                                           tally_json_new ("s:text", text, NULL), NULL));
      break;
    case TALLY_EVENT_FAILURE:
      failure =
          tally_json_new ("s:failureReason", text, "i:failureCode", (gint64) FAILURE_CODE, NULL);
      set_trace_id (place, failure);
      print_trace (place, event, tally_json_new ("o:failureTrace", failure, NULL));
      break;
    default:
      break;
    }
}

void
tally_trace_json_print_notice (const char *kind, const char *text)
{
  print_object ("o:notice", tally_json_new ("s:kind", kind, "s:text", text, NULL));
}

gboolean
tally_trace_json_print_file (const char *name, const char *type, const char *path, GError **error)
{
  g_autoptr (GMappedFile) file = g_mapped_file_new (path, FALSE, error);
  g_autofree char *encoded = NULL;
  JsonArray *files;

  if (file == NULL)
    return FALSE;

  encoded = g_base64_encode ((const guchar *) g_mapped_file_get_contents (file),
                             g_mapped_file_get_length (file));
  files = json_array_new ();
  json_array_add_object_element (
      files, tally_json_new ("s:name", name, "s:type", type, "s:bytes", encoded, NULL));
  print_object ("o:files", tally_json_new ("a:files", files, NULL));

  return TRUE;
}

void
tally_trace_json_print_answer (TallyEvent *answer)
{
  const char *text = tally_event_get_string (answer, "text");
  g_autofree char *encoded = g_base64_encode ((const guchar *) text, strlen (text));

  print_object ("o:chunk", tally_json_new ("s:bytes", encoded, "o:attribution",
                                           tally_attribution_new (answer), NULL));
}
