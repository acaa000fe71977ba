#include "config.h"

#include "tools/tally-function-event.h"

#include "core/tally-draft-names.h"
#include "net/tally-http.h"
#include "tools/tally-action-secrets.h"
#include "tools/tally-arguments.h"
#include "tools/tally-json-escapes.h"

#include <glib/gi18n.h>

/* They are stored with each result, and sent with each call. */
#define MAX_ATTRIBUTES_BYTES (256 * 1024)
#define ARN_ACCOUNT_FIELD 4

/* An ARN's account or an address's origin; NULL for anything else. */
static char *
dup_owner (const char *destination)
{
  g_autoptr (GUri) uri = tally_http_parse_url (destination);
  g_auto (GStrv) fields = g_strsplit (destination, ":", -1);

  if (uri != NULL)
    return tally_http_dup_origin (uri);

  return g_strv_length (fields) > ARN_ACCOUNT_FIELD ? g_strdup (fields[ARN_ACCOUNT_FIELD]) : NULL;
}

/* Bedrock shares attributes among all of an agent's groups. Here those can have different owners,
 * and none gets another's. */
static JsonObject *
dup_attributes (TallyConversation *conversation,
                const char *target,
                const char *field,
                gboolean of_turn)
{
  g_autofree char *owner = dup_owner (target);
  JsonObject *attributes = NULL;

  for (guint i = conversation != NULL ? tally_conversation_get_length (conversation) : 0; i-- > 0;)
    {
      TallyEvent *event = tally_conversation_get_event (conversation, i);
      TallyEventKind kind = tally_event_get_kind (event);

      if (kind == TALLY_EVENT_QUESTION && of_turn)
        break;
      if (kind == TALLY_EVENT_RESULT)
        attributes = tally_json_get_object (tally_event_get_fields (event), field);

      if (kind == TALLY_EVENT_CALL && attributes != NULL)
        {
          g_autofree char *sender = dup_owner (tally_event_get_string (event, "destination"));

          if (g_strcmp0 (sender, owner) == 0)
            return json_object_ref (attributes);
          attributes = NULL;
        }
    }

  return json_object_new ();
}

static JsonObject *
describe_agent (TallyAgent *agent, TallyConversation *conversation)
{
  guint number = tally_agent_get_version (agent);
  g_autofree char *version =
      number > 0 ? g_strdup_printf ("%u", number) : g_strdup (TALLY_DRAFT_NAME);

  return tally_json_new ("s:name", tally_agent_get_name (agent), "s:id",
                         conversation != NULL ? tally_conversation_get_agent_id (conversation)
                                              : TALLY_DRAFT_NAME,
                         "s:alias", number > 0 ? tally_agent_get_alias (agent) : TALLY_DRAFT_ALIAS,
                         "s:version", version, NULL);
}

char *
tally_function_event_write (const TallyActionGroup *group, const TallyInvocation *invocation)
{
  TallyConversation *conversation = invocation->conversation;
  TallyEvent *question = conversation != NULL
                             ? tally_conversation_get_last (conversation, TALLY_EVENT_QUESTION)
                             : NULL;
  g_autofree char *session = conversation != NULL
                                 ? g_strdup (tally_conversation_get_id (conversation))
                                 : g_uuid_string_random ();
  g_autoptr (JsonObject) types =
      tally_arguments_dup_types (invocation->function, invocation->arguments);
  g_autoptr (JsonObject) event = tally_json_new (
      "s:messageVersion", "1.0", "o:agent", describe_agent (invocation->agent, conversation),
      "s:inputText", question != NULL ? tally_event_get_string (question, "text") : "",
      "s:sessionId", session, "s:actionGroup", group->name, "s:function",
      invocation->function->name, "a:parameters",
      tally_arguments_list (types, invocation->arguments), "o:sessionAttributes",
      dup_attributes (conversation, group->target, "session_attributes", FALSE),
      "o:promptSessionAttributes",
      dup_attributes (conversation, group->target, "prompt_attributes", TRUE), NULL);

  return tally_json_to_string (event, FALSE);
}

static JsonObject *
parse (const char *text)
{
  g_autofree char *plain = tally_json_escapes_resolve (text);

  return tally_json_parse_object (plain, -1, NULL);
}

gboolean
tally_function_response_is_meant (const char *text)
{
  g_autoptr (JsonObject) whole = NULL;
  JsonObject *response;

  if (text[strspn (text, " \t\r\n")] != '{'
      || (strstr (text, "\"functionResponse\"") == NULL
          && strstr (text, "\"messageVersion\"") == NULL))
    return FALSE;

  whole = parse (text);
  response = tally_json_get_object (whole, "response");

  return whole == NULL || json_object_has_member (whole, "functionResponse")
         || (json_object_has_member (whole, "messageVersion")
             && json_object_has_member (whole, "response"))
         || (response != NULL && json_object_has_member (response, "functionResponse"));
}

static gboolean
copy_attributes (JsonObject *whole,
                 const char *name,
                 JsonObject *reply,
                 const char *field,
                 const char *const *secrets,
                 GError **error)
{
  JsonObject *attributes = tally_json_get_object (whole, name);
  g_autofree char *text = attributes != NULL ? tally_json_to_string (attributes, FALSE) : NULL;
  g_autofree char *hidden = NULL;
  JsonObject *copy = NULL;

  if (attributes == NULL)
    return TRUE;

  if (strlen (text) <= MAX_ATTRIBUTES_BYTES)
    {
      hidden = tally_action_secrets_hide (text, secrets);
      copy = tally_json_parse_object (hidden, -1, NULL);
    }

  if (copy != NULL)
    json_object_set_object_member (reply, field, copy);
  else
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_MESSAGE_TOO_LARGE,
                 _ ("The function’s reply has too much in %s."), name);

  return copy != NULL;
}

JsonObject *
tally_function_response_read (const char *text, const char *const *secrets, GError **error)
{
  g_autoptr (JsonObject) whole = parse (text);
  JsonObject *response =
      tally_json_get_object (tally_json_get_object (whole, "response"), "functionResponse");
  JsonObject *content =
      tally_json_get_object (tally_json_get_object (response, "responseBody"), "TEXT");
  JsonNode *body = content != NULL ? json_object_get_member (content, "body") : NULL;
  gboolean failed = *tally_json_get_string (response, "responseState") != '\0';
  g_autofree char *hidden = NULL;
  g_autoptr (JsonObject) reply = NULL;

  if (!failed && (body == NULL || json_node_get_value_type (body) != G_TYPE_STRING))
    {
      g_set_error (
          error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
          _ ("The function’s reply is not in Bedrock’s format. It must be JSON with text at %s."),
          "response.functionResponse.responseBody.TEXT.body");
      return NULL;
    }

  hidden = tally_action_secrets_hide (tally_json_get_string (content, "body"), secrets);
  reply = tally_json_new ("s:body", hidden, "b:failed", failed, NULL);

  return copy_attributes (whole, "sessionAttributes", reply, "session_attributes", secrets, error)
                 && copy_attributes (whole, "promptSessionAttributes", reply, "prompt_attributes",
                                     secrets, error)
             ? g_steal_pointer (&reply)
             : NULL;
}
