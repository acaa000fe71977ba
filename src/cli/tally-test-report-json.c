#include "config.h"

#include "cli/tally-test-report.h"
#include "store/tally-store-prices.h"

static const char *const standings[] = { "passed", "failed", "error", "pending" };
static const char *const changes[] = { "unknown", "same", "worse", "better" };

static JsonObject *
new_agent (TallyTestRun *run, guint index, TallyStore *store)
{
  const TallyTestColumn *column = tally_test_run_get_column (run, index);
  const TallyScore *score = tally_test_run_get_column_score (run, index);
  const TallyModelChoice *model = tally_agent_get_model (column->agent);
  guint number = tally_agent_get_version (column->agent);
  g_autofree char *version = number > 0 ? g_strdup_printf ("%u", number) : g_strdup ("DRAFT");
  g_autoptr (TallyPrice) price = tally_store_load_price (store, model);
  JsonObject *fields = tally_json_new (
      "s:title", column->title, "s:agentName", tally_agent_get_name (column->agent),
      "s:agentVersion", version, "s:modelProvider", tally_provider_to_string (model->provider),
      "s:foundationModel", model->model, "i:passed", (gint64) score->passed, "i:failed",
      (gint64) (score->judged - score->passed), "i:errors", (gint64) score->errors, "i:pending",
      (gint64) score->pending, NULL);
  double cost;

  if (score->judged > 0)
    {
      json_object_set_double_member (fields, "passRate", (double) score->passed / score->judged);
      json_object_set_double_member (fields, "meanSteps", (double) score->steps / score->judged);
      json_object_set_double_member (fields, "meanDurationMs",
                                     (double) score->duration_ms / score->judged);
    }
  if (score->counted > 0)
    json_object_set_double_member (fields, "meanTokens",
                                   (double) (score->input_tokens + score->output_tokens)
                                       / score->counted);
  if (tally_price_get_cost (price, score, &cost))
    {
      json_object_set_double_member (fields, "meanCost", cost);
      json_object_set_string_member (fields, "currency", price->currency);
    }

  return fields;
}

/* Adds to `fields`, and returns them. */
static JsonObject *
add_cell (JsonObject *fields, TallyTestRun *run, guint test, guint column)
{
  TallyStanding standing =
      tally_score_get_standing (tally_test_run_get_cell_score (run, test, column));
  JsonArray *attempts = json_array_new ();

  for (guint i = 0; i < tally_test_run_get_repetitions (run); i++)
    {
      const TallyAttempt *attempt = tally_test_run_get_attempt (run, test, column, i);

      if (attempt != NULL)
        json_array_add_object_element (attempts, tally_attempt_to_fields (attempt));
    }

  json_object_set_string_member (fields, "outcome", standings[standing]);
  json_object_set_array_member (fields, "attempts", attempts);
  return fields;
}

static JsonObject *
new_test (TallyTestRun *run, guint index)
{
  TallyTest *test = tally_test_run_get_test (run, index);
  guint subject = tally_test_report_get_subject (run);
  JsonObject *fields = tally_json_new ("s:name", tally_test_get_title (test), "s:prompt",
                                       tally_test_get_prompt (test), NULL);

  add_cell (fields, run, index, subject);
  if (subject > 0)
    {
      json_object_set_string_member (fields, "change",
                                     changes[tally_test_run_get_change (run, index, subject, 0)]);
      json_object_set_object_member (fields, "against",
                                     add_cell (json_object_new (), run, index, 0));
    }

  return fields;
}

char *
tally_test_report_dup_json (TallyTestRun *run, TallyStore *store)
{
  guint subject = tally_test_report_get_subject (run);
  TallyStanding standing =
      tally_score_get_standing (tally_test_run_get_column_score (run, subject));
  g_autoptr (GDateTime) started =
      g_date_time_new_from_unix_utc (tally_test_run_get_started_us (run) / G_USEC_PER_SEC);
  g_autofree char *time = g_date_time_format_iso8601 (started);
  JsonArray *tests = json_array_new ();
  g_autoptr (JsonObject) report = tally_json_new (
      "s:runId", tally_test_run_get_id (run), "s:started", time, "s:outcome", standings[standing],
      "i:repetitions", (gint64) tally_test_run_get_repetitions (run), "o:agent",
      new_agent (run, subject, store), "o:against", subject > 0 ? new_agent (run, 0, store) : NULL,
      "a:tests", tests, NULL);

  for (guint i = 0; i < tally_test_run_get_n_tests (run); i++)
    json_array_add_object_element (tests, new_test (run, i));

  return tally_json_to_string (report, FALSE);
}
