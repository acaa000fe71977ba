#include "config.h"

#include "base/tally-text.h"
#include "cli/tally-test-report.h"

#include <glib/gi18n.h>

/* XML has no way at all to write most control characters, nor the last two of the first plane. */
static char *
escape (const char *text)
{
  g_autofree char *clean = tally_text_sanitize (text, -1);
  g_autoptr (GString) allowed = g_string_new (clean);

  g_string_replace (allowed, "\xef\xbf\xbe", "\ufffd", 0);
  g_string_replace (allowed, "\xef\xbf\xbf", "\ufffd", 0);
  return g_markup_escape_text (allowed->str, -1);
}

static void
append_attribute (GString *xml, const char *name, const char *value)
{
  g_autofree char *escaped = escape (value);

  g_string_append_printf (xml, " %s=\"%s\"", name, escaped);
}

/* With a decimal point in every locale. */
static void
append_time (GString *xml, gint64 duration_ms)
{
  char seconds[G_ASCII_DTOSTR_BUF_SIZE];

  append_attribute (xml, "time",
                    g_ascii_formatd (seconds, sizeof seconds, "%.3f", (double) duration_ms / 1000));
}

static const char *
find_first_reason (TallyTestRun *run, guint test, TallyOutcome outcome)
{
  for (guint repetition = 0; repetition < tally_test_run_get_repetitions (run); repetition++)
    {
      const TallyAttempt *attempt =
          tally_test_run_get_attempt (run, test, tally_test_report_get_subject (run), repetition);

      for (guint i = 0;
           attempt != NULL && attempt->outcome == outcome && i < attempt->verdicts->len; i++)
        if (!((TallyVerdict *) attempt->verdicts->pdata[i])->passed)
          return ((TallyVerdict *) attempt->verdicts->pdata[i])->text;
    }

  return "";
}

static void
append_problem (GString *xml, TallyTestRun *run, guint test, TallyOutcome outcome)
{
  const char *element = outcome == TALLY_OUTCOME_FAILED ? "failure" : "error";
  guint subject = tally_test_report_get_subject (run);
  gboolean is_worse = tally_test_run_get_change (run, test, subject, 0) == TALLY_CHANGE_WORSE;
  g_autofree char *reasons = tally_test_report_dup_reasons (run, test, subject, "");
  g_autofree char *escaped = escape (reasons);

  g_string_append_printf (xml, "      <%s", element);
  append_attribute (xml, "type", is_worse ? "worse" : tally_outcome_to_string (outcome));
  append_attribute (xml, "message", find_first_reason (run, test, outcome));
  g_string_append_printf (xml, ">%s</%s>\n", escaped, element);
}

/* Readers merge cases of the same name, and one question may well be asked of several files. */
static const char *
take_name (GHashTable *taken, const char *title)
{
  char *name = g_strdup (title);

  for (guint number = 2; g_hash_table_contains (taken, name); number++)
    {
      g_free (name);
      name = g_strdup_printf ("%s (%u)", title, number);
    }

  g_hash_table_add (taken, name);
  return name;
}

static TallyStanding
append_case (GString *xml, TallyTestRun *run, guint test, GHashTable *names)
{
  guint subject = tally_test_report_get_subject (run);
  const TallyScore *score = tally_test_run_get_cell_score (run, test, subject);
  TallyStanding standing = tally_score_get_standing (score);

  g_string_append (xml, "    <testcase");
  append_attribute (xml, "name",
                    take_name (names, tally_test_get_title (tally_test_run_get_test (run, test))));
  append_attribute (xml, "classname",
                    tally_agent_get_name (tally_test_run_get_column (run, subject)->agent));
  append_time (xml, score->duration_ms);
  g_string_append (xml, standing == TALLY_STANDING_PASSED ? "/>\n" : ">\n");

  if (standing == TALLY_STANDING_PASSED)
    return standing;

  if (standing == TALLY_STANDING_PENDING)
    {
      g_string_append (xml, "      <skipped");
      append_attribute (xml, "message", _ ("The tests were stopped."));
      g_string_append (xml, "/>\n");
    }
  else
    append_problem (xml, run, test,
                    standing == TALLY_STANDING_FAILED ? TALLY_OUTCOME_FAILED : TALLY_OUTCOME_ERROR);

  g_string_append (xml, "    </testcase>\n");
  return standing;
}

char *
tally_test_report_dup_junit (TallyTestRun *run)
{
  guint subject = tally_test_report_get_subject (run);
  g_autoptr (GDateTime) started =
      g_date_time_new_from_unix_utc (tally_test_run_get_started_us (run) / G_USEC_PER_SEC);
  g_autofree char *timestamp = g_date_time_format (started, "%FT%T");
  g_autoptr (GHashTable) names = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GString) cases = g_string_new (NULL);
  GString *xml =
      g_string_new ("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n  <testsuite");
  guint counts[TALLY_STANDING_PENDING + 1] = { 0 };

  for (guint test = 0; test < tally_test_run_get_n_tests (run); test++)
    counts[append_case (cases, run, test, names)]++;

  append_attribute (xml, "name", tally_test_run_get_column (run, subject)->title);
  g_string_append_printf (xml, " tests=\"%u\" failures=\"%u\" errors=\"%u\" skipped=\"%u\"",
                          tally_test_run_get_n_tests (run), counts[TALLY_STANDING_FAILED],
                          counts[TALLY_STANDING_ERROR], counts[TALLY_STANDING_PENDING]);
  append_time (xml, tally_test_run_get_column_score (run, subject)->duration_ms);
  append_attribute (xml, "timestamp", timestamp);
  g_string_append_printf (xml, ">\n%s  </testsuite>\n</testsuites>\n", cases->str);

  return g_string_free (xml, FALSE);
}
