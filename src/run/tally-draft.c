#include "config.h"

#include "run/tally-draft.h"

#include "core/tally-answer.h"
#include "run/tally-conduct.h"

#include <glib/gi18n.h>

#define HINT                                                                                       \
  "These numbers in your answer are not in any output: %s\n%s Then write the whole answer again, " \
  "in the same language and form. The user has seen neither your answer nor this message."
#define COMPUTE "Run code that computes and prints them, without typing them in, or remove them."
#define REMOVE "You cannot run code now. Use only numbers that you were given, and remove the rest."

/* `edited` tells whether the user has changed a step's code since. */
static TallyEvent *
find_draft (TallyConversation *conversation, gboolean *edited)
{
  *edited = FALSE;
  for (guint i = tally_conversation_get_length (conversation); i-- > 0;)
    {
      TallyEvent *event = tally_conversation_get_event (conversation, i);

      if (tally_event_get_kind (event) == TALLY_EVENT_DRAFT)
        return event;
      if (tally_event_get_kind (event) == TALLY_EVENT_QUESTION)
        break;
      *edited |= tally_event_get_boolean (event, "edited");
    }

  return NULL;
}

TallyEvent *
tally_draft_new (TallyConversation *conversation, JsonObject *fields, gboolean can_compute)
{
  g_autoptr (TallyEvent) draft =
      tally_event_new_full (TALLY_EVENT_DRAFT, g_get_real_time (), fields);
  g_autofree char *unfound = tally_answer_dup_unfound (draft);
  g_autofree char *hint = NULL;
  gboolean edited;

  /* What the model read from a picture is in no output, and no code could put it there. */
  if (unfound == NULL || tally_conduct_sees_picture (conversation)
      || find_draft (conversation, &edited) != NULL)
    return NULL;

  hint = g_strdup_printf (HINT, unfound, can_compute ? COMPUTE : REMOVE);
  json_object_set_string_member (fields, "hint", hint);

  return g_steal_pointer (&draft);
}

TallyEvent *
tally_draft_find_fallback (TallyConversation *conversation)
{
  gboolean edited;
  TallyEvent *draft = find_draft (conversation, &edited);

  return edited ? NULL : draft;
}

TallyEvent *
tally_draft_new_kept_notice (TallyEvent *ending)
{
  /* Translators: %s is a sentence that says why. */
  g_autofree char *text = g_strdup_printf (
      _ ("The agent did not finish revising its answer, so this is its first one. %s"),
      tally_event_get_string (ending, "text"));

  return tally_event_new (TALLY_EVENT_NOTICE, "s:kind", TALLY_NOTICE_DRAFT_KEPT, "s:text", text,
                          "s:remedy", tally_event_get_string (ending, "remedy"), "b:bad_reply",
                          tally_event_get_boolean (ending, "bad_reply"), NULL);
}
