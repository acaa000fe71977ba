#include "config.h"

#include "run/tally-test-judge.h"

#include "base/tally-text.h"
#include "core/tally-answer.h"
#include "core/tally-test-expectation.h"
#include "run/tally-test-evidence.h"
#include "run/tally-test-figures.h"
#include "run/tally-test-words.h"

#include <glib/gi18n.h>

#define SHOWN_CHARS 80
#define MAX_LISTED_FILES 5

static void
judge_number (TallyAttempt *attempt,
              const TallyEvidence *evidence,
              const TallyExpectation *expected)
{
  g_autofree char *number = tally_expectation_dup_range (expected);
  g_autofree char *found = NULL;
  const TallyFigure *closest = NULL;

  for (guint i = 0; i < evidence->figures->len; i++)
    if (closest == NULL
        || tally_figure_measure (evidence->figures->pdata[i], expected)
               < tally_figure_measure (closest, expected))
      closest = evidence->figures->pdata[i];

  if (closest == NULL)
    {
      tally_attempt_add_verdict (
          attempt, FALSE,
          g_strdup_printf (_ ("Expected %s, but the answer states no amount."), number));
      return;
    }

  found = tally_text_shorten (closest->text, SHOWN_CHARS);
  if (tally_figure_satisfies (closest, expected))
    tally_attempt_add_verdict (
        attempt, TRUE, g_strdup_printf (_ ("Expected %s, and the answer says %s."), number, found));
  else
    tally_attempt_add_verdict (
        attempt, FALSE,
        g_strdup_printf (_ ("Expected %s, but the closest number in the answer is %s."), number,
                         found));
}

static void
judge_text (TallyAttempt *attempt, const TallyEvidence *evidence, const TallyExpectation *expected)
{
  TallyWordsMatch match = tally_words_find (evidence->words, expected->text);
  gboolean wanted = expected->kind == TALLY_EXPECT_TEXT, present = match == TALLY_WORDS_PRESENT;
  g_autofree char *text = tally_text_shorten (expected->text, SHOWN_CHARS);
  char *verdict;

  if (present)
    verdict = wanted ? g_strdup_printf (_ ("The answer says “%s”, as expected."), text)
                     : g_strdup_printf (_ ("The answer says “%s”, but should not."), text);
  else if (!wanted)
    verdict = g_strdup_printf (_ ("The answer does not say “%s”, as expected."), text);
  else if (match == TALLY_WORDS_INSIDE)
    verdict = g_strdup_printf (
        _ ("Expected “%s”, but the answer has it only inside a longer word or number."), text);
  else
    verdict = g_strdup_printf (_ ("Expected “%s”, but the answer does not say it."), text);

  tally_attempt_add_verdict (attempt, present == wanted, verdict);
}

static void
judge_chart (TallyAttempt *attempt, const TallyEvidence *evidence)
{
  if (evidence->charts->len == 0)
    tally_attempt_add_verdict (attempt, FALSE,
                               g_strdup (_ ("Expected a chart, but none was finished.")));
  else if (evidence->chart_warning != NULL)
    tally_attempt_add_verdict (
        attempt, FALSE,
        /* Translators: %s is a sentence. */
        g_strdup_printf (_ ("Expected no warning, but a chart has this one: %s"),
                         evidence->chart_warning));
  else
    tally_attempt_add_verdict (attempt, TRUE,
                               g_strdup (_ ("There is a chart with no warning, as expected.")));
}

static char *
fold_name (const char *name)
{
  g_autofree char *plain = g_utf8_normalize (name, -1, G_NORMALIZE_NFKC);

  return g_strstrip (g_utf8_casefold (plain != NULL ? plain : "", -1));
}

static gboolean
fits_pattern (gconstpointer file, gconstpointer pattern)
{
  g_autofree char *name = fold_name (tally_event_get_string ((TallyEvent *) file, "name"));
  g_autofree char *wanted = fold_name (pattern);

  return *wanted == '\0' || g_pattern_match_simple (wanted, name);
}

static char *
dup_names (GPtrArray *files)
{
  GString *list = g_string_new (NULL);

  for (guint i = 0; i < MIN (files->len, MAX_LISTED_FILES + 1); i++)
    g_string_append_printf (list, "%s%s", i > 0 ? ", " : "",
                            i < MAX_LISTED_FILES ? tally_event_get_string (files->pdata[i], "name")
                                                 : "…");

  return g_string_free (list, FALSE);
}

static void
judge_file (TallyAttempt *attempt, const TallyEvidence *evidence, const TallyExpectation *expected)
{
  g_autoptr (GPtrArray) files = g_ptr_array_copy (evidence->files, NULL, NULL);
  g_autofree char *name = tally_text_shorten (expected->text, SHOWN_CHARS);
  g_autofree char *made = NULL;
  char *verdict;
  gboolean passed;
  guint index;

  /* A picture that the code saves is shown as a chart. */
  if (*name != '\0')
    g_ptr_array_extend (files, evidence->charts, NULL, NULL);
  passed = g_ptr_array_find_with_equal_func (files, expected->text, fits_pattern, &index);
  made = dup_names (files);

  if (passed)
    verdict = g_strdup_printf (_ ("The file “%s” was made, as expected."),
                               tally_event_get_string (files->pdata[index], "name"));
  else if (*name == '\0')
    verdict = g_strdup (_ ("Expected a file, but none was made."));
  else if (files->len == 0)
    verdict = g_strdup_printf (_ ("Expected the file “%s”, but none was made."), name);
  else
    verdict = g_strdup_printf (_ ("Expected the file “%s”, but got only: %s"), name, made);

  tally_attempt_add_verdict (attempt, passed, verdict);
}

static void
judge_support (TallyAttempt *attempt, const TallyEvidence *evidence)
{
  g_autofree char *unfound = tally_answer_dup_unfound (evidence->ending);
  g_autofree char *doubt = tally_answer_dup_doubt (evidence->ending);
  char *verdict;

  if (unfound != NULL)
    verdict = g_strdup_printf (_ ("Expected no unsupported number, but no output has these: %s"),
                               unfound);
  else if (doubt != NULL)
    verdict = g_strdup_printf (
        _ ("Expected no unsupported number, but the answer has a warning. %s"), doubt);
  else
    verdict = g_strdup (_ ("The answer has no unsupported number, as expected."));

  tally_attempt_add_verdict (attempt, unfound == NULL && doubt == NULL, verdict);
}

static void
judge_steps (TallyAttempt *attempt, const TallyEvidence *evidence, const TallyExpectation *expected)
{
  guint most = (guint) expected->number;
  /* A trace shows a direct answer as one step, yet that is what a limit of none asks for. */
  guint steps = most == 0 && !evidence->worked ? 0 : evidence->steps;

  tally_attempt_add_verdict (
      attempt, steps <= most,
      g_strdup_printf (ngettext ("Expected at most %u step; it took %u.",
                                 "Expected at most %u steps; it took %u.", most),
                       most, steps));
}

static void
judge (TallyAttempt *attempt, const TallyEvidence *evidence, const TallyExpectation *expected)
{
  switch (expected->kind)
    {
    case TALLY_EXPECT_NUMBER:
      judge_number (attempt, evidence, expected);
      break;
    case TALLY_EXPECT_TEXT:
    case TALLY_EXPECT_NO_TEXT:
      judge_text (attempt, evidence, expected);
      break;
    case TALLY_EXPECT_CHART:
      judge_chart (attempt, evidence);
      break;
    case TALLY_EXPECT_FILE:
      judge_file (attempt, evidence, expected);
      break;
    case TALLY_EXPECT_SUPPORTED:
      judge_support (attempt, evidence);
      break;
    default:
      judge_steps (attempt, evidence, expected);
    }
}

static void
judge_unanswered (TallyAttempt *attempt, TallyEvent *ending)
{
  if (ending == NULL)
    tally_attempt_set_error (attempt, g_strdup (_ ("This question was not answered.")), "");
  else if (tally_event_has (ending, "kind", TALLY_NOTICE_STEP_LIMIT)
           || tally_event_has (ending, "kind", TALLY_NOTICE_REPEATING)
           || tally_event_get_boolean (ending, "bad_reply"))
    tally_attempt_add_verdict (attempt, FALSE, g_strdup (tally_event_get_string (ending, "text")));
  else
    tally_attempt_set_error (attempt, g_strdup (tally_event_get_string (ending, "text")),
                             tally_event_get_string (ending, "remedy"));
}

static void
count_tokens (TallyAttempt *attempt, TallyConversation *conversation, guint last)
{
  gint64 input = 0, output = 0;

  for (guint i = 0; i <= last && i < tally_conversation_get_length (conversation); i++)
    {
      TallyEvent *event = tally_conversation_get_event (conversation, i);

      if (tally_event_get_kind (event) != TALLY_EVENT_REPLY)
        continue;
      if (tally_event_get_int (event, "input_tokens") <= 0)
        return;

      input += tally_event_get_int (event, "input_tokens");
      output += MAX (tally_event_get_int (event, "output_tokens"), 0);
    }

  if (input > 0)
    {
      attempt->input_tokens = input;
      attempt->output_tokens = output;
    }
}

TallyAttempt *
tally_test_judge (TallyConversation *conversation, GPtrArray *expectations)
{
  return tally_test_judge_at (conversation, tally_conversation_get_length (conversation) - 1,
                              expectations);
}

TallyAttempt *
tally_test_judge_at (TallyConversation *conversation, guint position, GPtrArray *expectations)
{
  g_autoptr (TallyEvidence) evidence = tally_evidence_new (conversation, position);
  TallyAttempt *attempt = tally_attempt_new (tally_conversation_get_id (conversation));

  attempt->steps = evidence->steps;
  count_tokens (attempt, conversation, position);
  if (evidence->words == NULL)
    {
      judge_unanswered (attempt, evidence->ending);
      return attempt;
    }

  for (guint i = 0; i < expectations->len; i++)
    judge (attempt, evidence, expectations->pdata[i]);

  /* The server failed while the agent was correcting this very answer. */
  if (attempt->outcome == TALLY_OUTCOME_FAILED && evidence->draft_kept != NULL
      && !tally_event_has (evidence->draft_kept, "remedy", "")
      && !tally_event_get_boolean (evidence->draft_kept, "bad_reply"))
    {
      g_ptr_array_set_size (attempt->verdicts, 0);
      judge_unanswered (attempt, evidence->draft_kept);
    }

  return attempt;
}
