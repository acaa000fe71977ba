#include "config.h"

#include "export/tally-report.h"

#include "base/tally-text.h"
#include "core/tally-answer.h"
#include "core/tally-missed-calls.h"
#include "core/tally-tool-spec.h"
#include "export/tally-call-parts.h"
#include "export/tally-parts.h"

#include <glib/gi18n.h>

#define MAX_SUMMARY_CHARS 200

typedef struct
{
  TallyReport *report;
  guint max_rows;
  /* The attachment and detachment events so far, and the attachments that were shown. */
  TallyConversation *attaching;
  GPtrArray *shown;
  gboolean after_attachment;

  /* The rest is of the turn being read. */
  TallyReportTurn *turn;
  TallyEvent *question;
  GPtrArray *final_files;
  TallyEvent *rationale;
  TallyEvent *ending;
  gboolean answered;
} Reader;

static void
step_free (gpointer data)
{
  TallyReportStep *step = data;

  g_free (step->heading);
  g_ptr_array_unref (step->attachments);
  g_ptr_array_unref (step->rationale);
  g_ptr_array_unref (step->listings);
  g_ptr_array_unref (step->charts);
  g_ptr_array_unref (step->remarks);
  g_free (step);
}

static void
turn_free (gpointer data)
{
  TallyReportTurn *turn = data;

  g_free (turn->question);
  g_ptr_array_unref (turn->opening);
  g_ptr_array_unref (turn->steps);
  g_ptr_array_unref (turn->outcome);
  g_free (turn);
}

static TallyReportStep *
get_step (Reader *self)
{
  GPtrArray *steps = self->turn->steps;

  return steps->len > 0 ? steps->pdata[steps->len - 1] : NULL;
}

/* Those in force, for one use or, with NULL, for any. */
static GPtrArray *
list_attachments (Reader *self, const char *use)
{
  GListModel *model = tally_conversation_get_attachments (self->attaching);
  GPtrArray *attachments = g_ptr_array_new ();

  for (guint i = 0; i < g_list_model_get_n_items (model); i++)
    {
      g_autoptr (TallyEvent) attachment = g_list_model_get_item (model, i);

      if (use == NULL || tally_event_has (attachment, "use", use))
        g_ptr_array_add (attachments, attachment);
    }

  return attachments;
}

static void
show_new_attachments (Reader *self)
{
  g_autoptr (GPtrArray) attachments = list_attachments (self, NULL);

  g_ptr_array_unref (self->report->attachments);
  self->report->attachments = list_attachments (self, TALLY_USE_CODE);
  for (guint i = 0; i < attachments->len; i++)
    if (!g_ptr_array_find (self->shown, attachments->pdata[i], NULL))
      {
        g_ptr_array_add (self->shown, attachments->pdata[i]);
        tally_parts_add_attachment (self->turn->opening, attachments->pdata[i]);
      }
}

static void
read_call (Reader *self, TallyEvent *call)
{
  JsonObject *arguments = tally_json_get_object (tally_event_get_fields (call), "arguments");
  TallyReportStep *step = g_new0 (TallyReportStep, 1);

  *step = (TallyReportStep){
    .call = call,
    .attachments = list_attachments (self, TALLY_USE_CODE),
    .rationale = tally_parts_new (),
    .listings = tally_parts_new (),
    .charts = tally_parts_new (),
    .remarks = tally_parts_new (),
  };
  g_ptr_array_add (self->turn->steps, step);
  /* A file may have been read anew since the question. */
  show_new_attachments (self);

  if (self->rationale != NULL)
    tally_parts_add_prose (
        step->rationale,
        tally_markdown_parse (tally_event_get_string (self->rationale, "text"), -1));
  self->rationale = NULL;

  if (tally_event_has (call, "tool", TALLY_TOOL_RUN_PYTHON))
    {
      step->code = tally_json_get_string (arguments, "code");
      tally_parts_add_listing (step->listings, _ ("Code"), step->code);
    }
  else
    tally_parts_add_call (step->listings, call);
}

static void
read_result (TallyReportStep *step, TallyEvent *result)
{
  step->result = result;
  if (step->code != NULL)
    tally_parts_add_listing (step->listings, _ ("Output"),
                             tally_event_get_string (result, "output"));
  else
    tally_parts_add_call_result (step->listings, step->call, result);
  tally_parts_add_listing (step->listings, _ ("Error"), tally_event_get_string (result, "error"));
}

static void
read_chart (Reader *self, TallyReportStep *step, TallyEvent *chart)
{
  tally_parts_add_file (step->charts, self->report->conversation, chart, 0);
  if (g_ptr_array_find (self->final_files, chart, NULL))
    return;

  tally_parts_add_chart_warnings (step->remarks, chart);
  tally_parts_add_replacement_note (step->remarks, chart);
}

static void
read_notice (Reader *self, TallyEvent *notice)
{
  static const char *const endings[] = { TALLY_NOTICE_STEP_LIMIT, TALLY_NOTICE_REPEATING,
                                         TALLY_NOTICE_STOPPED, NULL };
  const char *kind = tally_event_get_string (notice, "kind");

  /* These go with their attachment or chart. */
  if ((self->after_attachment && g_str_equal (kind, TALLY_NOTICE_TABLE_WARNING))
      || g_str_equal (kind, TALLY_NOTICE_CHART_WARNING))
    return;

  if (g_strv_contains (endings, kind))
    self->ending = notice;
  else
    tally_parts_add_text (self->turn->outcome,
                          g_str_has_suffix (kind, "-warning") ? TALLY_PART_WARNING
                                                              : TALLY_PART_NOTE,
                          tally_event_get_string (notice, "text"));
}

static void
read_answer (Reader *self, TallyEvent *answer)
{
  g_autoptr (GPtrArray) findings = tally_answer_list_findings (answer);
  g_autofree char *credit = tally_answer_dup_credit (answer);
  g_autofree char *missed = tally_missed_calls_dup_warning (self->report->conversation, answer);

  self->answered = TRUE;
  tally_parts_add_prose (self->turn->outcome, tally_answer_parse (answer, -1));
  if (missed != NULL)
    tally_parts_add_text (self->turn->outcome, TALLY_PART_WARNING, missed);
  for (guint i = 0; i < findings->len; i++)
    tally_parts_add_text (self->turn->outcome, TALLY_PART_WARNING,
                          tally_event_get_string (findings->pdata[i], "text"));
  tally_parts_add_passages (self->turn->outcome, answer);
  if (credit != NULL)
    tally_parts_add_text (self->turn->outcome, TALLY_PART_CAPTION, credit);
}

static const char *
describe_status (TallyEvent *result)
{
  if (result == NULL || tally_event_has (result, "status", TALLY_STATUS_STOPPED))
    return _ ("Stopped");
  if (tally_event_has (result, "status", TALLY_STATUS_TIMEOUT))
    return _ ("Timed out");
  if (tally_event_has (result, "status", TALLY_STATUS_DECLINED))
    return _ ("Declined");

  return tally_event_has (result, "status", TALLY_STATUS_OK) ? _ ("Done") : _ ("Failed");
}

static void
name_step (TallyReportStep *step, guint number)
{
  g_autofree char *clean = tally_text_sanitize (tally_event_get_string (step->call, "summary"), -1);
  g_autofree char *summary = tally_text_shorten (clean, MAX_SUMMARY_CHARS);

  /* A repeated step's summary is its number, which runs on across the questions. */
  if (tally_event_get_boolean (step->call, "repeated"))
    step->heading = g_strdup_printf ("%s (%s)", summary, describe_status (step->result));
  else
    step->heading =
        g_strdup_printf (_ ("Step %u: %s (%s)"), number, summary, describe_status (step->result));
}

/* With no model to put them in words, what the steps printed is the answer. */
static void
show_outputs (TallyReportTurn *turn)
{
  for (guint i = 0; i < turn->steps->len; i++)
    {
      const TallyReportStep *step = turn->steps->pdata[i];

      if (step->result != NULL && tally_event_has (step->result, "status", TALLY_STATUS_OK))
        tally_parts_add_listing (turn->outcome, step->heading,
                                 tally_event_get_string (step->result, "output"));
      else
        tally_parts_add_text (turn->outcome, TALLY_PART_WARNING, step->heading);
    }
}

static void
end_turn (Reader *self)
{
  TallyReportTurn *turn = self->turn;
  gboolean repeated = tally_event_get_boolean (self->question, "repeated");

  for (guint i = 0; i < turn->steps->len; i++)
    name_step (turn->steps->pdata[i], i + 1);

  if (repeated)
    show_outputs (turn);
  if (!self->answered && self->ending != NULL)
    tally_parts_add_text (turn->outcome, TALLY_PART_WARNING,
                          tally_event_get_string (self->ending, "text"));
  else if (repeated ? turn->steps->len < tally_event_get_int (self->question, "n_steps")
                    : !self->answered)
    tally_parts_add_text (turn->outcome, TALLY_PART_WARNING, _ ("This question was not answered."));

  for (guint i = 0; i < self->final_files->len; i++)
    {
      tally_parts_add_file (turn->outcome, self->report->conversation, self->final_files->pdata[i],
                            self->max_rows);
      tally_parts_add_chart_warnings (turn->outcome, self->final_files->pdata[i]);
    }

  g_clear_pointer (&self->final_files, g_ptr_array_unref);
}

static void
begin_turn (Reader *self, TallyEvent *question, guint position)
{
  if (self->turn != NULL)
    end_turn (self);

  self->turn = g_new (TallyReportTurn, 1);
  *self->turn = (TallyReportTurn){
    .question = g_strstrip (tally_text_sanitize (tally_event_get_string (question, "text"), -1)),
    .opening = tally_parts_new (),
    .steps = g_ptr_array_new_with_free_func (step_free),
    .outcome = tally_parts_new (),
  };
  g_ptr_array_add (self->report->turns, self->turn);
  self->question = question;
  self->final_files = tally_conversation_list_files (self->report->conversation, position);
  self->rationale = self->ending = NULL;
  self->answered = FALSE;
  show_new_attachments (self);
}

static void
read_within_turn (Reader *self, TallyEvent *event)
{
  TallyReportStep *step = get_step (self);

  switch (tally_event_get_kind (event))
    {
    case TALLY_EVENT_REQUEST:
      self->rationale = self->ending = NULL;
      break;
    case TALLY_EVENT_RATIONALE:
      self->rationale = event;
      break;
    case TALLY_EVENT_CALL:
      read_call (self, event);
      break;
    case TALLY_EVENT_RESULT:
      if (step != NULL)
        read_result (step, event);
      break;
    case TALLY_EVENT_FILE:
      if (step != NULL && tally_event_get_boolean (event, "chart"))
        read_chart (self, step, event);
      break;
    case TALLY_EVENT_NOTICE:
      read_notice (self, event);
      break;
    case TALLY_EVENT_ANSWER:
      read_answer (self, event);
      break;
    case TALLY_EVENT_FAILURE:
      self->ending = event;
      break;
    default:
      break;
    }
}

static void
read_event (Reader *self, guint position)
{
  TallyEvent *event = tally_conversation_get_event (self->report->conversation, position);
  TallyEventKind kind = tally_event_get_kind (event);

  if (kind == TALLY_EVENT_ATTACHMENT || kind == TALLY_EVENT_DETACHMENT)
    tally_conversation_append (self->attaching, event);
  else if (kind == TALLY_EVENT_QUESTION)
    begin_turn (self, event, position);
  else if (self->turn != NULL)
    read_within_turn (self, event);
  else if (kind == TALLY_EVENT_NOTICE
           && !tally_event_has (event, "kind", TALLY_NOTICE_TABLE_WARNING))
    tally_parts_add_text (self->report->preface, TALLY_PART_WARNING,
                          tally_event_get_string (event, "text"));

  if (kind != TALLY_EVENT_NOTICE)
    self->after_attachment = kind == TALLY_EVENT_ATTACHMENT;
}

static char *
dup_byline (TallyConversation *conversation)
{
  TallyEvent *question = tally_conversation_get_last (conversation, TALLY_EVENT_QUESTION);
  g_autoptr (GDateTime) time = g_date_time_new_from_unix_local (
      (question != NULL ? tally_event_get_time_us (question) : g_get_real_time ())
      / G_USEC_PER_SEC);
  g_autofree char *date = g_date_time_format (time, "%F %R");

  if (tally_conversation_get_last (conversation, TALLY_EVENT_ANSWER) == NULL)
    return g_strdup_printf ("Sandtally · %s", date);

  return g_strdup_printf ("Sandtally · %s · %s", date,
                          _ ("An AI model wrote the answers, and they may hold mistakes."));
}

static gboolean
has_kana (const char *text)
{
  for (const char *p = text; *p != '\0'; p = g_utf8_next_char (p))
    {
      GUnicodeScript script = g_unichar_get_script (g_utf8_get_char (p));

      if (script == G_UNICODE_SCRIPT_HIRAGANA || script == G_UNICODE_SCRIPT_KATAKANA)
        return TRUE;
    }

  return FALSE;
}

static const char *
guess_language (TallyConversation *conversation)
{
  for (guint i = 0; i < tally_conversation_get_length (conversation); i++)
    if (has_kana (tally_event_get_string (tally_conversation_get_event (conversation, i), "text")))
      return "ja";

  return NULL;
}

TallyReport *
tally_report_new (TallyConversation *conversation, const char *title, guint max_rows)
{
  TallyReport *report = g_new0 (TallyReport, 1);
  g_autoptr (TallyConversation) attaching = tally_conversation_new ("", "", "");
  g_autoptr (GPtrArray) shown = g_ptr_array_new ();
  Reader self = { report, max_rows, attaching, shown };

  report->conversation = g_object_ref (conversation);
  report->title = tally_text_sanitize (title, -1);
  report->language = guess_language (conversation);
  report->byline = dup_byline (conversation);
  report->preface = tally_parts_new ();
  report->attachments = g_ptr_array_new ();
  report->turns = g_ptr_array_new_with_free_func (turn_free);

  for (guint i = 0; i < tally_conversation_get_length (conversation); i++)
    read_event (&self, i);
  if (self.turn != NULL)
    end_turn (&self);

  return report;
}

void
tally_report_free (TallyReport *self)
{
  g_object_unref (self->conversation);
  g_free (self->title);
  g_free (self->byline);
  g_ptr_array_unref (self->preface);
  g_ptr_array_unref (self->turns);
  g_ptr_array_unref (self->attachments);
  g_free (self);
}
