#include "config.h"

#include "run/tally-test-evidence.h"

#include "core/tally-passages.h"
#include "run/tally-test-figures.h"
#include "run/tally-test-words.h"

guint
tally_evidence_find_question (TallyConversation *conversation, guint position)
{
  while (position > 0
         && tally_event_get_kind (tally_conversation_get_event (conversation, position))
                != TALLY_EVENT_QUESTION)
    position--;

  return position;
}

static gboolean
is_ending (TallyEvent *event)
{
  TallyEventKind kind = tally_event_get_kind (event);

  return kind == TALLY_EVENT_ANSWER || kind == TALLY_EVENT_FAILURE
         || tally_event_has (event, "kind", TALLY_NOTICE_STEP_LIMIT)
         || tally_event_has (event, "kind", TALLY_NOTICE_REPEATING)
         || tally_event_has (event, "kind", TALLY_NOTICE_STOPPED);
}

static void
read_steps (TallyEvidence *self, TallyConversation *conversation, guint question, guint last)
{
  guint n_requests = 0, n_working = 0, last_working = 0;

  for (guint i = question; i <= last; i++)
    {
      TallyEvent *event = tally_conversation_get_event (conversation, i);
      TallyEventKind kind = tally_event_get_kind (event);

      n_requests += kind == TALLY_EVENT_REQUEST;
      if (kind == TALLY_EVENT_CALL && last_working < n_requests)
        {
          last_working = n_requests;
          n_working++;
        }

      if (kind == TALLY_EVENT_REQUEST || is_ending (event))
        self->ending = kind == TALLY_EVENT_REQUEST ? NULL : event;
      if (tally_event_has (event, "kind", TALLY_NOTICE_DRAFT_KEPT))
        self->draft_kept = event;
    }

  self->worked = n_working > 0;
  self->steps = self->worked ? n_working : n_requests;
}

static void
read_files (TallyEvidence *self, TallyConversation *conversation, guint question)
{
  g_autoptr (GPtrArray) files = tally_conversation_list_files (conversation, question);

  for (guint i = 0; i < files->len; i++)
    {
      TallyEvent *file = files->pdata[i];
      JsonArray *warnings = tally_json_get_array (tally_event_get_fields (file), "warnings");

      if (self->chart_warning == NULL && tally_json_get_length (warnings) > 0)
        self->chart_warning = tally_json_get_string_at (warnings, 0);
      if (!tally_event_get_boolean (file, "provisional")
          && !tally_event_get_boolean (file, "table"))
        g_ptr_array_add (tally_event_get_boolean (file, "chart") ? self->charts : self->files,
                         file);
    }
}

TallyEvidence *
tally_evidence_new (TallyConversation *conversation, guint position)
{
  TallyEvidence *self = g_new0 (TallyEvidence, 1);
  guint question;

  self->charts = g_ptr_array_new ();
  self->files = g_ptr_array_new ();
  if (position >= tally_conversation_get_length (conversation))
    return self;

  question = tally_evidence_find_question (conversation, position);
  read_steps (self, conversation, question, position);
  read_files (self, conversation, question);
  if (self->ending != NULL && tally_event_get_kind (self->ending) == TALLY_EVENT_ANSWER)
    {
      self->figures = tally_figures_find (tally_event_get_string (self->ending, "text"),
                                          tally_answer_get_documents (self->ending));
      self->words = tally_words_new (tally_event_get_string (self->ending, "text"));
    }

  return self;
}

void
tally_evidence_free (TallyEvidence *self)
{
  g_ptr_array_unref (self->charts);
  g_ptr_array_unref (self->files);
  g_clear_pointer (&self->figures, g_ptr_array_unref);
  g_free (self->words);
  g_free (self);
}
