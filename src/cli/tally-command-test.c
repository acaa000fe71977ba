#include "config.h"

#include "base/tally-files.h"
#include "base/tally-text.h"
#include "cli/tally-agent-options.h"
#include "cli/tally-command.h"
#include "cli/tally-test-report.h"
#include "run/tally-agent-file.h"
#include "run/tally-agents.h"
#include "store/tally-store-tests.h"

#include <glib-unix.h>
#include <glib/gi18n.h>

#define NOT_GIVEN G_MININT
/* A scheduled job would otherwise fill the disk with runs that nobody reads. */
#define KEPT_RUNS 20

typedef struct
{
  TallyAgentOptions overrides;
  GStrv agents;
  char *against;
  char *junit_path;
  gboolean json;
  gboolean resume;
  int repetitions;
} Options;

/* What the options ask to be run. */
typedef struct
{
  char *agent_id;
  GPtrArray *tests;
  GPtrArray *columns;
} Plan;

static void
options_clear (Options *options)
{
  tally_agent_options_clear (&options->overrides);
  g_strfreev (options->agents);
  g_free (options->against);
  g_free (options->junit_path);
}

static void
plan_clear (Plan *plan)
{
  g_free (plan->agent_id);
  g_clear_pointer (&plan->tests, g_ptr_array_unref);
  g_clear_pointer (&plan->columns, g_ptr_array_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Options, options_clear)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Plan, plan_clear)

static gboolean
parse_options (Options *options, int argc, char **argv, GError **error)
{
  const GOptionEntry entries[] = {
    { "json", 0, 0, G_OPTION_ARG_NONE, &options->json, N_ ("Print the results as JSON") },
    { "junit", 0, 0, G_OPTION_ARG_FILENAME, &options->junit_path,
      N_ ("Also write the results as JUnit XML"), "FILE" },
    { "repeat", 0, 0, G_OPTION_ARG_INT, &options->repetitions, N_ ("Try each test this many times"),
      "N" },
    { "against", 0, 0, G_OPTION_ARG_FILENAME, &options->against,
      N_ ("Compare with another version or agent"), "AGENT" },
    { "resume", 0, 0, G_OPTION_ARG_NONE, &options->resume,
      N_ ("Finish a stopped run, and try its errors again") },
    { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->agents, NULL,
      "NAME[:VERSION|:ALIAS]|FILE.json" },
    G_OPTION_ENTRY_NULL,
  };

  options->repetitions = NOT_GIVEN;
  if (!tally_agent_options_parse (&options->overrides, argc, argv, entries, error))
    return FALSE;

  if (options->agents == NULL || g_strv_length (options->agents) != 1)
    g_set_error_literal (error, G_OPTION_ERROR, G_OPTION_ERROR_FAILED,
                         _ ("Give one agent, by name or as an agent file, as in: sandtally test "
                            "\"Data analyst\""));
  else if (options->repetitions != NOT_GIVEN
           && (options->repetitions < 1 || options->repetitions > TALLY_RUN_MAX_REPETITIONS))
    g_set_error (error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                 _ ("--repeat must be a whole number from 1 to %d."), TALLY_RUN_MAX_REPETITIONS);
  else
    return TRUE;

  return FALSE;
}

/* Takes over `xml`. Written empty before a run, which proves the place and leaves no earlier
 * results to be taken for this run's. */
static gboolean
write_junit (const char *path, char *xml, GError **error)
{
  g_autofree char *text = xml;
  g_autofree char *folder = g_path_get_dirname (path);
  g_autoptr (GFile) file = g_file_new_for_path (path);

  return tally_make_folder (folder, error)
         && g_file_replace_contents (file, text, strlen (text), NULL, FALSE, G_FILE_CREATE_NONE,
                                     NULL, NULL, error);
}

static gboolean
add_column (Plan *plan,
            const Options *options,
            const char *wanted,
            TallyAgentRecord *record,
            TallyAgent *found,
            GError **error)
{
  g_autoptr (TallyAgent) agent =
      tally_agent_options_apply (&options->overrides, record, found, error);
  g_autofree char *title = tally_text_sanitize (wanted, -1);

  if (agent != NULL)
    tally_test_columns_add (plan->columns, title, agent, NULL);

  return agent != NULL;
}

static gboolean
add_baseline (Plan *plan, TallyStore *store, const Options *options, GError **error)
{
  g_autoptr (TallyAgentRecord) record = NULL;
  g_autoptr (TallyAgent) agent =
      tally_command_resolve_agent (store, options->against, NULL, &record, error);

  return agent != NULL && add_column (plan, options, options->against, record, agent, error);
}

static gboolean
add_stored (Plan *plan, TallyStore *store, const Options *options, GError **error)
{
  g_autoptr (TallyAgentRecord) record = NULL;
  g_autoptr (TallyAgent) agent =
      tally_agents_resolve (store, options->agents[0], NULL, &record, error);

  if (agent == NULL)
    return FALSE;

  plan->agent_id = g_strdup (tally_agent_record_get_id (record));
  plan->tests = tally_store_load_tests (store, plan->agent_id, error);

  return plan->tests != NULL
         && add_column (plan, options, options->agents[0], record, agent, error);
}

static gboolean
add_file (Plan *plan, TallyStore *store, const Options *options, GError **error)
{
  g_autoptr (GFile) place = g_file_new_for_path (options->agents[0]);
  g_autofree char *uri = g_file_get_uri (place);
  g_autoptr (TallyAgentRecord) record = NULL;
  g_autoptr (TallyAgentFile) file = tally_command_load_agent_file (
      store, options->agents[0], TALLY_AGENT_FILE_WITH_TESTS, &record, error);

  if (file == NULL)
    return FALSE;

  plan->agent_id = g_strconcat (TALLY_RUN_FILE_PREFIX, uri, NULL);
  plan->tests = g_ptr_array_ref (file->tests);

  return add_column (plan, options, options->agents[0], record, file->agent, error);
}

static gboolean
make_plan (Plan *plan, TallyStore *store, const Options *options, GError **error)
{
  plan->columns = tally_test_columns_new ();
  if ((options->against != NULL && !add_baseline (plan, store, options, error))
      || !(tally_agents_is_file (options->agents[0]) ? add_file : add_stored) (plan, store, options,
                                                                               error))
    return FALSE;

  if (plan->tests->len == 0)
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                         _ ("This agent has no tests. Save an answer as a test in the window, or "
                            "add “tests” to its agent file."));
  return plan->tests->len > 0;
}

/* Results of other tests or settings would say nothing about these. --repeat and --against need not
 * be given again. */
static gboolean
fits_plan (TallyTestRun *run, const Plan *plan, const Options *options)
{
  guint n_columns = tally_test_run_get_n_columns (run);
  gboolean fits = n_columns >= plan->columns->len && n_columns <= 2
                  && tally_test_run_get_n_tests (run) == plan->tests->len
                  && (options->repetitions == NOT_GIVEN
                      || tally_test_run_get_repetitions (run) == (guint) options->repetitions);

  for (guint i = 0; fits && i < plan->columns->len; i++)
    fits = tally_agent_equal (
        tally_test_run_get_column (run, n_columns - plan->columns->len + i)->agent,
        ((TallyTestColumn *) plan->columns->pdata[i])->agent);
  for (guint i = 0; fits && i < plan->tests->len; i++)
    fits = tally_test_equal (tally_test_run_get_test (run, i), plan->tests->pdata[i]);

  return fits;
}

static TallyTestRun *
find_run (TallyStore *store, const Plan *plan, const Options *options, GError **error)
{
  g_autoptr (GPtrArray) infos = tally_store_list_runs (store, plan->agent_id, error);

  if (infos == NULL)
    return NULL;

  for (guint i = 0; i < infos->len; i++)
    {
      g_autoptr (TallyTestRun) run =
          tally_test_run_load (store, ((TallyRunInfo *) infos->pdata[i])->id, NULL);

      if (run != NULL && fits_plan (run, plan, options))
        return g_steal_pointer (&run);
    }

  g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                       _ ("There is no run of these tests with this agent and these options. Give "
                          "the same options as before, or leave out --resume to start afresh."));
  return NULL;
}

static TallyTestRun *
begin_run (TallyStore *store, const Plan *plan, const Options *options, GError **error)
{
  g_autoptr (TallyTestRun) run = tally_test_run_new (
      store, plan->agent_id, plan->tests, plan->columns, MAX (options->repetitions, 1), error);

  /* Only marked for now. Deleting others rewrites the database, which would hold this one up. */
  return run != NULL
                 && tally_store_rotate_runs (store, tally_test_run_get_id (run), G_MAXUINT, error)
             ? g_steal_pointer (&run)
             : NULL;
}

/* Prints the cells that are whole, in order from `next`. At the end, also the rest. */
static void
print_cells (TallyTestRun *run, guint *next)
{
  guint n_tests = tally_test_run_get_n_tests (run);
  guint n_columns = tally_test_run_get_n_columns (run);

  for (; *next < n_tests * n_columns; (*next)++)
    {
      guint test = *next % n_tests, column = *next / n_tests;
      g_autofree char *cell = NULL;

      if (tally_test_run_get_running (run)
          && tally_test_run_get_cell_score (run, test, column)->pending > 0)
        return;

      if (test == 0 && column > 0)
        tally_print_line ("");
      if (test == 0 && n_columns > 1)
        tally_print_line (tally_test_run_get_column (run, column)->title);
      cell = tally_test_report_dup_cell (run, test, column);
      tally_print_line (cell);
    }
}

static void
progress_cb (TallyTestRun *run, GParamSpec *pspec, gpointer next)
{
  print_cells (run, next);
}

static gboolean
interrupted_cb (gpointer run)
{
  tally_test_run_stop (run);

  return G_SOURCE_CONTINUE;
}

static int
report (TallyTestRun *run, TallyStore *store, const Options *options)
{
  const TallyScore *score =
      tally_test_run_get_column_score (run, tally_test_report_get_subject (run));
  g_autofree char *text = options->json ? tally_test_report_dup_json (run, store)
                                        : tally_test_report_dup_summary (run, store);
  g_autoptr (GError) error = NULL;

  tally_print_line (text);
  if (options->junit_path != NULL
      && !write_junit (options->junit_path, tally_test_report_dup_junit (run), &error))
    return tally_command_fail (TALLY_EXIT_FAILED, error);

  return tally_score_get_standing (score) == TALLY_STANDING_PASSED ? TALLY_EXIT_DONE
                                                                   : TALLY_EXIT_FAILED;
}

static void
caution_of_repeats (TallyTestRun *run)
{
  if (tally_test_run_get_reach (run) != TALLY_REACH_NONE)
    tally_print_message ("%s", _ ("A try that was interrupted or ended in an error starts over, so "
                                  "it can repeat calls that it has already made."));
}

static void
set_up_calls (TallyTestRun *run, const Options *options)
{
  TallyReach reach = tally_test_run_get_reach (run);
  const TallyScore *score = tally_test_run_get_score (run);

  tally_test_run_set_allow_calls (run, options->overrides.allow_calls);
  if (score->pending + score->errors == 0)
    return;

  if ((reach & TALLY_REACH_ASKED) != 0 && !options->overrides.allow_calls)
    tally_print_message ("%s", _ ("This run declines calls that need confirmation. With "
                                  "--allow-calls, every try really makes them."));
  if (options->resume)
    caution_of_repeats (run);
}

static int
carry_out (TallyTestRun *run, TallyStore *store, const Options *options)
{
  guint on_interrupt = g_unix_signal_add (SIGINT, interrupted_cb, run);
  guint on_terminate = g_unix_signal_add (SIGTERM, interrupted_cb, run);
  g_autoptr (GAsyncResult) result = NULL;
  g_autoptr (GError) error = NULL;
  guint n_printed = 0;
  int status;

  set_up_calls (run, options);
  tally_test_run_start_async (run, TRUE, tally_keep_result_cb, &result);
  if (!options->json)
    g_signal_connect (run, "notify::progress", G_CALLBACK (progress_cb), &n_printed);
  tally_test_run_start_finish (run, tally_wait_for (&result), &error);
  g_signal_handlers_disconnect_by_data (run, &n_printed);
  g_source_remove (on_interrupt);
  g_source_remove (on_terminate);

  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_BUSY))
    return tally_command_fail (TALLY_EXIT_FAILED, error);

  if (!options->json)
    print_cells (run, &n_printed);
  status = report (run, store, options);
  if (!options->resume)
    tally_store_rotate_runs (store, tally_test_run_get_id (run), KEPT_RUNS, NULL);

  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    {
      tally_print_message ("%s", _ ("The tests were stopped. Add --resume to go on with them."));
      caution_of_repeats (run);
    }
  else if (error != NULL)
    tally_print_message ("%s", error->message);

  return error != NULL ? TALLY_EXIT_FAILED : status;
}

int
tally_command_test (int argc, char **argv)
{
  g_auto (Options) options = { 0 };
  g_auto (Plan) plan = { 0 };
  g_autoptr (TallyStore) store = NULL;
  g_autoptr (TallyTestRun) run = NULL;
  g_autoptr (GError) error = NULL;

  if (!parse_options (&options, argc, argv, &error))
    return tally_command_fail (TALLY_EXIT_USAGE, error);

  store = tally_store_open (NULL, &error);
  if (store == NULL)
    return tally_command_fail (TALLY_EXIT_FAILED, error);

  if (!make_plan (&plan, store, &options, &error)
      || (options.resume && (run = find_run (store, &plan, &options, &error)) == NULL)
      || (options.junit_path != NULL && !write_junit (options.junit_path, g_strdup (""), &error)))
    return tally_command_fail (TALLY_EXIT_USAGE, error);

  if (run == NULL && (run = begin_run (store, &plan, &options, &error)) == NULL)
    return tally_command_fail (TALLY_EXIT_FAILED, error);

  return carry_out (run, store, &options);
}
