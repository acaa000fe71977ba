#include "config.h"

#include "cli/tally-test-report.h"

#include "base/tally-text.h"
#include "store/tally-store-prices.h"

#include <glib/gi18n.h>

#define INDENT "    "

static void
append_means (GString *text, const TallyScore *score, const TallyPrice *price)
{
  double cost;

  if (score->judged == 0)
    return;

  g_string_append (text, "\n" INDENT);
  g_string_append_printf (text, _ ("On average: %.1f steps, %.1f s"),
                          (double) score->steps / score->judged,
                          (double) score->duration_ms / 1000 / score->judged);
  if (score->counted > 0)
    g_string_append_printf (text, _ (", %.0f tokens"),
                            (double) (score->input_tokens + score->output_tokens) / score->counted);
  if (tally_price_get_cost (price, score, &cost))
    {
      g_autofree char *amount = tally_price_format (price, cost);

      g_string_append_printf (text, ", %s", amount);
    }
}

static void
append_column (GString *text, TallyTestRun *run, guint index, TallyStore *store)
{
  const TallyTestColumn *column = tally_test_run_get_column (run, index);
  g_autoptr (TallyPrice) price =
      tally_store_load_price (store, tally_agent_get_model (column->agent));
  guint counts[TALLY_STANDING_PENDING + 1] = { 0 };

  for (guint test = 0; test < tally_test_run_get_n_tests (run); test++)
    counts[tally_score_get_standing (tally_test_run_get_cell_score (run, test, index))]++;

  g_string_append_c (text, '\n');
  g_string_append_printf (text,
                          ngettext ("%s: %u passed, %u failed, %u error",
                                    "%s: %u passed, %u failed, %u errors",
                                    counts[TALLY_STANDING_ERROR]),
                          column->title, counts[TALLY_STANDING_PASSED],
                          counts[TALLY_STANDING_FAILED], counts[TALLY_STANDING_ERROR]);
  if (counts[TALLY_STANDING_PENDING] > 0)
    g_string_append_printf (text, _ (", %u not finished"), counts[TALLY_STANDING_PENDING]);
  append_means (text, tally_test_run_get_column_score (run, index), price);
}

static void
append_changes (GString *text, TallyTestRun *run, TallyChange change)
{
  guint subject = tally_test_report_get_subject (run);

  for (guint test = 0; test < tally_test_run_get_n_tests (run); test++)
    if (tally_test_run_get_change (run, test, subject, 0) == change)
      {
        const TallyScore *before = tally_test_run_get_cell_score (run, test, 0);
        const TallyScore *after = tally_test_run_get_cell_score (run, test, subject);

        g_string_append_printf (text, "\n" INDENT "%s  %s (%u/%u → %u/%u)",
                                change == TALLY_CHANGE_WORSE ? _ ("WORSE") : _ ("better"),
                                tally_test_get_title (tally_test_run_get_test (run, test)),
                                before->passed, before->judged, after->passed, after->judged);
      }
}

/* Takes over `text`, which must not steer the terminal. */
static char *
finish_text (GString *text)
{
  g_autofree char *raw = g_string_free (text, FALSE);

  return g_strchomp (tally_text_sanitize (raw, -1));
}

guint
tally_test_report_get_subject (TallyTestRun *run)
{
  return tally_test_run_get_n_columns (run) - 1;
}

TallyStanding
tally_score_get_standing (const TallyScore *score)
{
  if (score->passed < score->judged)
    return TALLY_STANDING_FAILED;
  if (score->errors > 0)
    return TALLY_STANDING_ERROR;

  return score->pending > 0 ? TALLY_STANDING_PENDING : TALLY_STANDING_PASSED;
}

char *
tally_test_report_dup_reasons (TallyTestRun *run, guint test, guint column, const char *indent)
{
  guint repetitions = tally_test_run_get_repetitions (run);
  GString *text = g_string_new (NULL);

  for (guint repetition = 0; repetition < repetitions; repetition++)
    {
      const TallyAttempt *attempt = tally_test_run_get_attempt (run, test, column, repetition);

      for (guint i = 0; attempt != NULL && i < attempt->verdicts->len; i++)
        {
          const TallyVerdict *verdict = attempt->verdicts->pdata[i];
          g_autofree char *line = g_strdelimit (g_strdup (verdict->text), "\n", ' ');

          if (verdict->passed)
            continue;

          g_string_append (text, indent);
          if (repetitions > 1)
            g_string_append_printf (text, _ ("Try %u: "), repetition + 1);
          g_string_append_printf (text, "%s\n", line);
        }
    }

  return g_string_free (text, FALSE);
}

char *
tally_test_report_dup_cell (TallyTestRun *run, guint test, guint column)
{
  static const char *const marks[] = { "PASS", "FAIL", "ERROR", "--" };
  const TallyScore *score = tally_test_run_get_cell_score (run, test, column);
  g_autofree char *reasons = tally_test_report_dup_reasons (run, test, column, "       ");
  GString *text = g_string_new (NULL);

  g_string_append_printf (text, "%-6s %s", marks[tally_score_get_standing (score)],
                          tally_test_get_title (tally_test_run_get_test (run, test)));
  if (tally_test_run_get_repetitions (run) > 1 && score->judged > 0)
    g_string_append_printf (text, _ (" (%u of %u passed)"), score->passed, score->judged);
  g_string_append_printf (text, "\n%s", reasons);

  return finish_text (text);
}

char *
tally_test_report_dup_summary (TallyTestRun *run, TallyStore *store)
{
  guint subject = tally_test_report_get_subject (run);
  GString *text = g_string_new (NULL);

  for (guint column = 0; column <= subject; column++)
    append_column (text, run, column, store);

  if (subject > 0)
    {
      guint unknown = tally_test_run_count_changes (run, subject, 0, TALLY_CHANGE_UNKNOWN);

      g_string_append (text, "\n\n");
      g_string_append_printf (text, _ ("Against %s: %u worse, %u better"),
                              tally_test_run_get_column (run, 0)->title,
                              tally_test_run_count_changes (run, subject, 0, TALLY_CHANGE_WORSE),
                              tally_test_run_count_changes (run, subject, 0, TALLY_CHANGE_BETTER));
      if (unknown > 0)
        g_string_append_printf (text, _ (", %u not compared"), unknown);
      append_changes (text, run, TALLY_CHANGE_WORSE);
      append_changes (text, run, TALLY_CHANGE_BETTER);
    }

  return finish_text (text);
}
