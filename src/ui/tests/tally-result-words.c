#include "config.h"

#include "ui/tests/tally-result-words.h"

#include "base/tally-text.h"
#include "ui/chat/tally-chat-widgets.h"

#include <glib/gi18n.h>

#define MAX_CAUSE_CHARS 160

static const TallyLook outcome_looks[] = {
  [TALLY_OUTCOME_PASSED] = { "object-select-symbolic", "is-passed", N_ ("Test passed") },
  [TALLY_OUTCOME_FAILED] = { "window-close-symbolic", "is-failed", N_ ("Test failed") },
  [TALLY_OUTCOME_ERROR] = { "dialog-warning-symbolic", "is-error", N_ ("Error") },
};
static const TallyLook worse_look = { "tally-worse-symbolic", "is-worse", N_ ("Got worse") };
static const TallyLook better_look = { "tally-better-symbolic", "is-better", N_ ("Got better") };
static const TallyLook running_look = { "media-playback-start-symbolic", "is-running",
                                        N_ ("Running…") };
static const TallyLook waiting_look = { "content-loading-symbolic", "is-waiting",
                                        N_ ("Not run yet") };

const TallyLook *
tally_outcome_get_look (TallyOutcome outcome)
{
  return &outcome_looks[outcome];
}

void
tally_add_words (GString *text, const char *separator, char *part)
{
  if (text->len > 0)
    g_string_append (text, separator);
  g_string_append (text, part);
  g_free (part);
}

char *
tally_describe_pass_rate (guint passed, guint judged)
{
  return g_strdup_printf (_ ("%u of %u passed"), passed, judged);
}

char *
tally_describe_errors (guint n_errors)
{
  return g_strdup_printf (ngettext ("%u error", "%u errors", n_errors), n_errors);
}

char *
tally_describe_start (gint64 started_us)
{
  g_autoptr (GDateTime) time = g_date_time_new_from_unix_local (started_us / G_USEC_PER_SEC);

  return time != NULL ? g_date_time_format (time, "%F %R") : g_strdup ("");
}

static char *
describe_steps (const TallyScore *score)
{
  guint whole = score->steps / score->judged;

  if (score->steps % score->judged == 0)
    return g_strdup_printf (ngettext ("%u step", "%u steps", whole), whole);

  return g_strdup_printf (_ ("%.1f steps"), (double) score->steps / score->judged);
}

char *
tally_describe_effort (const TallyScore *score, const TallyPrice *price, const char *separator)
{
  GString *text = g_string_new (NULL);
  double cost;

  if (score->judged > 0)
    {
      tally_add_words (text, "", describe_steps (score));
      tally_add_words (text, " · ", tally_format_duration (score->duration_ms / score->judged));
    }
  if (score->counted > 0)
    tally_add_words (
        text, separator,
        g_strdup_printf (_ ("%'.0f tokens"),
                         (double) (score->input_tokens + score->output_tokens) / score->counted));
  if (tally_price_get_cost (price, score, &cost))
    tally_add_words (text, separator, tally_price_format (price, cost));

  return g_string_free (text, FALSE);
}

static const TallyLook *
get_score_look (const TallyScore *score)
{
  if (score->judged == 0)
    return score->errors > 0 ? &outcome_looks[TALLY_OUTCOME_ERROR] : &waiting_look;
  if (score->passed < score->judged)
    return &outcome_looks[TALLY_OUTCOME_FAILED];

  return &outcome_looks[score->errors > 0 ? TALLY_OUTCOME_ERROR : TALLY_OUTCOME_PASSED];
}

static char *
describe_worse (guint count)
{
  return g_strdup_printf (ngettext ("%u got worse", "%u got worse", count), count);
}

static char *
describe_better (guint count)
{
  return g_strdup_printf (ngettext ("%u got better", "%u got better", count), count);
}

static void
describe_column_change (TallyResults *results, guint column, TallyCellWords *words)
{
  TallyTestRun *run = tally_results_get_run (results);
  guint baseline = tally_results_get_baseline (results);
  guint n_worse = tally_test_run_count_changes (run, column, baseline, TALLY_CHANGE_WORSE);
  guint n_better = tally_test_run_count_changes (run, column, baseline, TALLY_CHANGE_BETTER);
  GString *text = g_string_new (NULL);

  if (n_worse > 0)
    tally_add_words (text, "\n", describe_worse (n_worse));
  if (n_better > 0)
    tally_add_words (text, "\n", describe_better (n_better));
  if (text->len > 0)
    words->look = n_worse > 0 ? &worse_look : &better_look;

  words->change = g_string_free (text, FALSE);
}

static void
describe_test_change (TallyResults *results, guint test, guint column, TallyCellWords *words)
{
  TallyChange change = tally_test_run_get_change (tally_results_get_run (results), test, column,
                                                  tally_results_get_baseline (results));
  gboolean differs = change == TALLY_CHANGE_WORSE || change == TALLY_CHANGE_BETTER;

  if (differs)
    words->look = change == TALLY_CHANGE_WORSE ? &worse_look : &better_look;
  words->change = g_strdup (differs ? _ (words->look->label) : "");
}

static gboolean
is_running (TallyTestRun *run, guint test, guint column)
{
  guint current_test, current_column;

  return tally_test_run_get_current (run, &current_test, &current_column, NULL)
         && current_test == test && current_column == column;
}

TallyCellWords
tally_describe_cell (TallyResults *results, guint test, guint column)
{
  TallyTestRun *run = tally_results_get_run (results);
  gboolean is_total = test == TALLY_ALL_TESTS;
  const TallyScore *score = is_total ? tally_test_run_get_column_score (run, column)
                                     : tally_test_run_get_cell_score (run, test, column);
  gboolean is_single = !is_total && tally_test_run_get_repetitions (run) == 1;
  const char *cause = is_total ? NULL : tally_results_get_cause (results, test, column);
  g_autofree char *effort =
      tally_describe_effort (score, tally_results_get_price (results, column), "\n");
  GString *details = g_string_new (effort);
  TallyCellWords words = { is_running (run, test, column) ? &running_look
                                                          : get_score_look (score) };

  words.status = score->judged == 0 || is_single
                     ? g_strdup (_ (words.look->label))
                     : tally_describe_pass_rate (score->passed, score->judged);
  if (score->errors > 0 && !is_single)
    tally_add_words (details, "\n", tally_describe_errors (score->errors));
  if (cause != NULL)
    tally_add_words (details, "\n", tally_text_shorten (cause, MAX_CAUSE_CHARS));
  if (score->pending > 0 && score->judged + score->errors > 0)
    tally_add_words (details, "\n", g_strdup_printf (_ ("%u still to run"), score->pending));
  words.details = g_string_free (details, FALSE);

  if (is_total)
    describe_column_change (results, column, &words);
  else
    describe_test_change (results, test, column, &words);

  return words;
}

void
tally_cell_words_clear (TallyCellWords *self)
{
  g_free (self->change);
  g_free (self->status);
  g_free (self->details);
}

char *
tally_describe_verdict (TallyResults *results)
{
  TallyTestRun *run = tally_results_get_run (results);
  const TallyScore *score = tally_test_run_get_score (run);
  guint n_worse = tally_results_count_changes (results, TALLY_CHANGE_WORSE);

  if (score->judged == 0)
    return g_strdup (_ ("No answers yet"));
  if (tally_test_run_get_n_columns (run) == 1)
    return tally_describe_pass_rate (score->passed, score->judged);
  if (n_worse > 0)
    return g_strdup_printf (ngettext ("%u test got worse", "%u tests got worse", n_worse), n_worse);
  if (tally_results_count_changes (results, TALLY_CHANGE_SAME)
          + tally_results_count_changes (results, TALLY_CHANGE_BETTER)
      == 0)
    return g_strdup (_ ("Nothing to compare yet"));

  return g_strdup (score->pending + score->errors > 0 ? _ ("Nothing got worse so far")
                                                      : _ ("Nothing got worse"));
}

char *
tally_describe_remainder (TallyResults *results)
{
  TallyTestRun *run = tally_results_get_run (results);
  const TallyScore *score = tally_test_run_get_score (run);
  guint n_better = tally_results_count_changes (results, TALLY_CHANGE_BETTER);
  guint n_tests = tally_test_run_get_n_tests (run);
  GString *text = g_string_new (NULL);

  g_string_printf (text, ngettext ("%u test", "%u tests", n_tests), n_tests);
  if (n_better > 0)
    tally_add_words (text, " · ", describe_better (n_better));
  if (score->errors > 0)
    tally_add_words (text, " · ", tally_describe_errors (score->errors));
  if (score->pending > 0)
    tally_add_words (text, " · ",
                     g_strdup_printf (tally_test_run_get_running (run)
                                          ? _ ("%u still to run")
                                          : _ ("Stopped with %u still to run"),
                                      score->pending));

  return g_string_free (text, FALSE);
}
