#include "config.h"

#include "run/tally-revision.h"

#include "base/tally-text.h"
#include "core/tally-sent-calls.h"
#include "core/tally-tool-spec.h"
#include "store/tally-store-branches.h"

#include <glib/gi18n.h>

static gboolean
is_kind (TallyEvent *event, TallyEventKind kind)
{
  return tally_event_get_kind (event) == kind;
}

static gboolean
has_later_question (TallyConversation *conversation, guint position)
{
  return tally_conversation_count_questions (conversation, position + 1)
         < tally_conversation_count_questions (conversation,
                                               tally_conversation_get_length (conversation));
}

static gboolean
has_file (GPtrArray *events, TallyEvent *attachment)
{
  for (guint i = 0; i < events->len; i++)
    if (is_kind (events->pdata[i], TALLY_EVENT_ATTACHMENT)
        && tally_event_has (events->pdata[i], "path", tally_event_get_string (attachment, "path")))
      return TRUE;

  return FALSE;
}

/* Whoever mends how a file is read, or attaches a forgotten one and asks the last question again,
 * means that to count. Files that came with later questions do not. */
static void
carry_attachments (GPtrArray *events, TallyConversation *conversation, guint position)
{
  gboolean takes_all =
      is_kind (tally_conversation_get_event (conversation, position), TALLY_EVENT_QUESTION)
      && !has_later_question (conversation, position);

  for (guint i = position; i < tally_conversation_get_length (conversation); i++)
    {
      TallyEvent *event = tally_conversation_get_event (conversation, i);

      if ((is_kind (event, TALLY_EVENT_ATTACHMENT) && (takes_all || has_file (events, event)))
          || (is_kind (event, TALLY_EVENT_DETACHMENT) && takes_all))
        g_ptr_array_add (events, g_object_ref (event));
    }
}

static TallyEvent *
new_revised_event (TallyConversation *conversation, guint position, const char *text)
{
  TallyEvent *event = tally_conversation_get_event (conversation, position);
  g_autoptr (JsonObject) fields = tally_json_copy (tally_event_get_fields (event));
  g_autofree char *clean = tally_text_sanitize (text, -1);

  tally_sent_calls_hand_on (conversation, position, fields);
  if (is_kind (event, TALLY_EVENT_QUESTION))
    {
      json_object_set_string_member (fields, "text", clean);
      return tally_event_new_full (TALLY_EVENT_QUESTION, g_get_real_time (), fields);
    }

  json_object_set_string_member (tally_json_get_object (fields, "arguments"), "code", clean);
  json_object_set_string_member (fields, "summary", _ ("Ran the code as you edited it"));
  json_object_set_boolean_member (fields, "edited", TRUE);

  return tally_event_new_full (TALLY_EVENT_CALL, g_get_real_time (), fields);
}

TallyConversation *
tally_revise (TallyStore *store,
              TallyConversation *conversation,
              guint position,
              const char *text,
              GError **error)
{
  TallyEvent *event = tally_conversation_get_event (conversation, position);
  g_autoptr (GPtrArray) events = NULL;

  g_return_val_if_fail (tally_can_revise (event), NULL);

  events = g_ptr_array_new_with_free_func (g_object_unref);
  for (guint i = 0; i < position; i++)
    g_ptr_array_add (events, g_object_ref (tally_conversation_get_event (conversation, i)));
  carry_attachments (events, conversation, position);
  g_ptr_array_add (events, new_revised_event (conversation, position, text));

  return tally_store_add_branch (
      store, conversation, tally_conversation_count_questions (conversation, position + 1) - 1,
      events, error);
}

gboolean
tally_can_revise (TallyEvent *event)
{
  if (tally_event_get_boolean (event, "repeated"))
    return FALSE;

  return is_kind (event, TALLY_EVENT_QUESTION)
         || (is_kind (event, TALLY_EVENT_CALL)
             && tally_event_has (event, "tool", TALLY_TOOL_RUN_PYTHON));
}

TallyEvent *
tally_revision_get_waiting_call (TallyConversation *conversation)
{
  for (guint i = tally_conversation_get_length (conversation); i-- > 0;)
    {
      TallyEvent *event = tally_conversation_get_event (conversation, i);

      if (is_kind (event, TALLY_EVENT_CALL))
        return tally_event_get_boolean (event, "edited") ? event : NULL;
      if (is_kind (event, TALLY_EVENT_QUESTION) || is_kind (event, TALLY_EVENT_REQUEST)
          || is_kind (event, TALLY_EVENT_RESULT))
        break;
    }

  return NULL;
}
