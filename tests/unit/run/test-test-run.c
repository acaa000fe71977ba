#include "config.h"

#include "base/tally-background.h"
#include "net/loopback.h"
#include "run/tally-test-run.h"
#include "scratch.h"

#define AGENT "sales"

typedef struct
{
  TallyStore *store;
  SoupServer *server;
  TallyTestRun *run;
  /* A letter for each request to come: y and n are answered so, and e is refused. */
  const char *script;
} Fixture;

static void
answer_cb (SoupServer *server,
           SoupServerMessage *message,
           const char *path,
           GHashTable *query,
           gpointer user_data)
{
  Fixture *self = user_data;
  g_autofree char *stream = NULL;

  if (!g_str_has_suffix (path, "/chat/completions"))
    {
      loopback_respond (message, SOUP_STATUS_NOT_FOUND, "{}");
      return;
    }

  g_assert_cmpint (*self->script, !=, '\0');
  stream = g_strdup_printf ("data: {\"choices\": [{\"delta\": {\"content\": \"%s\"}, "
                            "\"finish_reason\": \"stop\"}]}\n\ndata: [DONE]\n\n",
                            *self->script == 'y' ? "Yes" : "No");
  loopback_respond (message, *self->script++ == 'e' ? SOUP_STATUS_BAD_REQUEST : SOUP_STATUS_OK,
                    stream);
}

/* Two tests that expect a yes, for version 7 and the draft. */
static TallyTestRun *
new_run (Fixture *self, guint repetitions)
{
  g_autofree char *url = loopback_dup_url (self->server, "/v1");
  g_autoptr (TallyModelChoice) model = tally_model_choice_new (TALLY_PROVIDER_OPENAI, url, "m", 0);
  g_autoptr (TallyAgent) agent =
      g_object_new (TALLY_TYPE_AGENT, "name", "Sales", "code-interpreter", FALSE, NULL);
  g_autoptr (GPtrArray) tests = g_ptr_array_new_with_free_func (g_object_unref);
  g_autoptr (GPtrArray) expectations = tally_expectations_new ();
  g_autoptr (GPtrArray) columns = tally_test_columns_new ();

  g_assert_true (tally_store_save_agent (self->store, AGENT, agent, agent, NULL));
  g_ptr_array_add (expectations, tally_expectation_new (TALLY_EXPECT_TEXT, 0, 0, "yes"));
  g_ptr_array_add (tests, tally_test_edit (NULL, NULL, "One", NULL, expectations, NULL));
  g_ptr_array_add (tests, tally_test_edit (NULL, NULL, "Two", NULL, expectations, NULL));
  tally_agent_set_version (agent, 7, "live");
  tally_test_columns_add (columns, "Version 7", agent, model);
  tally_agent_set_version (agent, 0, "");
  tally_test_columns_add (columns, "Draft", agent, model);

  return tally_test_run_new (self->store, AGENT, tests, columns, repetitions, NULL);
}

static void
fixture_init (Fixture *self, guint repetitions)
{
  self->store = tally_store_open (".", NULL);
  self->server = loopback_new (answer_cb, self);
  self->run = new_run (self, repetitions);
}

static void
fixture_clear (Fixture *self)
{
  g_autoptr (GPtrArray) history = tally_store_list_conversations (self->store, NULL);

  g_assert_cmpuint (history->len, ==, 0);
  g_assert_finalize_object (self->run);
  loopback_close (self->server);
  tally_finish_background_work ();
  g_assert_finalize_object (self->store);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Fixture, fixture_clear)

/* Uses up the script, and gives the code of the error, or -1. */
static int
play (Fixture *self, TallyTestRun *run, gboolean retry_errors, const char *script)
{
  g_autoptr (GAsyncResult) result = NULL;
  g_autoptr (GError) error = NULL;

  self->script = script;
  tally_test_run_start_async (run, retry_errors, keep_result_cb, &result);
  tally_test_run_start_finish (run, wait_for_result (&result), &error);
  g_assert_cmpstr (self->script, ==, "");
  g_assert_false (tally_test_run_get_running (run));
  g_assert_false (tally_test_run_get_current (run, NULL, NULL, NULL));
  g_assert_cmpstr (tally_test_run_get_activity (run), ==, "");

  return error != NULL ? error->code : -1;
}

/* A word for each cell, column by column, with the first letter of each outcome. */
static void
assert_cells (TallyTestRun *run, const char *expected)
{
  g_autoptr (GString) cells = g_string_new (NULL);

  for (guint cell = 0; cell < 4; cell++)
    {
      for (guint i = 0; i < tally_test_run_get_repetitions (run); i++)
        {
          const TallyAttempt *attempt = tally_test_run_get_attempt (run, cell % 2, cell / 2, i);

          g_string_append_c (cells,
                             attempt != NULL ? *tally_outcome_to_string (attempt->outcome) : '-');
        }
      g_string_append (cells, cell < 3 ? " " : "");
    }

  g_assert_cmpstr (cells->str, ==, expected);
}

static void
note_cell_cb (TallyTestRun *run, guint test, guint column, GString *log)
{
  g_string_append_printf (log, "%u%u%s", test, column,
                          tally_test_run_get_current (run, NULL, NULL, NULL) ? "-" : " ");
}

static void
stop_in_second_column_cb (TallyTestRun *run)
{
  guint column;

  if (tally_test_run_get_current (run, NULL, &column, NULL) && column == 1)
    tally_test_run_stop (run);
}

static void
delete_agent_cb (Fixture *self)
{
  g_assert_true (tally_store_delete_agent (self->store, AGENT, NULL));
}

static void
test_results_are_kept (void)
{
  g_auto (Fixture) self = { 0 };
  g_autoptr (TallyTestRun) loaded = NULL;
  const TallyScore *score;

  fixture_init (&self, 2);
  g_assert_cmpint (play (&self, self.run, FALSE, "ynynyyne"), ==, -1);

  loaded = tally_test_run_load (self.store, tally_test_run_get_id (self.run), NULL);
  assert_cells (self.run, "pp ff pf pe");
  assert_cells (loaded, "pp ff pf pe");
  score = tally_test_run_get_column_score (loaded, 1);
  g_assert_true (score->passed == 2 && score->judged == 3 && score->errors == 1);
  g_assert_cmpfloat (tally_test_run_get_progress (loaded), ==, 1);
  g_assert_cmpint (tally_test_run_get_change (loaded, 0, 1, 0), ==, TALLY_CHANGE_WORSE);
  g_assert_cmpuint (tally_test_run_count_changes (loaded, 1, 0, TALLY_CHANGE_BETTER), ==, 1);
  g_assert_cmpuint (tally_agent_get_version (tally_test_run_get_column (loaded, 0)->agent), ==, 7);
  g_assert_cmpstr (tally_test_get_id (tally_test_run_get_test (loaded, 1)), ==,
                   tally_test_get_id (tally_test_run_get_test (self.run, 1)));

  g_assert_cmpint (play (&self, loaded, FALSE, ""), ==, -1);
  g_assert_cmpint (play (&self, loaded, TRUE, "y"), ==, -1);
  assert_cells (loaded, "pp ff pf pp");
  g_assert_cmpuint (tally_test_run_get_score (loaded)->errors, ==, 0);
}

static void
test_an_outage_spoils_only_its_column (void)
{
  g_auto (Fixture) self = { 0 };

  fixture_init (&self, 3);
  g_assert_cmpint (play (&self, self.run, FALSE, "yeeeeeyeey"), ==, -1);
  assert_cells (self.run, "pee eee epe eep");
}

static void
test_stopping_and_resuming_elsewhere (void)
{
  g_auto (Fixture) self = { 0 };
  g_autoptr (TallyTestRun) other = NULL;
  g_autoptr (GString) log = g_string_new (NULL);

  fixture_init (&self, 1);
  other = tally_test_run_load (self.store, tally_test_run_get_id (self.run), NULL);
  g_signal_connect (self.run, "cell-changed", G_CALLBACK (stop_in_second_column_cb), NULL);
  g_assert_cmpint (play (&self, self.run, FALSE, "yn"), ==, G_IO_ERROR_CANCELLED);
  assert_cells (self.run, "p f - -");
  g_assert_cmpfloat (tally_test_run_get_progress (self.run), ==, 0.5);

  g_signal_connect (other, "cell-changed", G_CALLBACK (note_cell_cb), log);
  g_assert_cmpint (play (&self, other, FALSE, "ny"), ==, -1);
  assert_cells (other, "p f f p");
  g_assert_cmpstr (log->str, ==, "00 10 01-01 11-11 ");
}

static void
test_deleting_before_the_first_event (void)
{
  g_auto (Fixture) self = { 0 };

  fixture_init (&self, 1);
  g_signal_connect_swapped (self.run, "cell-changed", G_CALLBACK (delete_agent_cb), &self);
  g_assert_cmpint (play (&self, self.run, FALSE, ""), ==, G_IO_ERROR_NOT_FOUND);
  assert_cells (self.run, "- - - -");
}

static void
test_limits (void)
{
  g_auto (Fixture) self = { 0 };

  fixture_init (&self, TALLY_RUN_MAX_REPETITIONS);
  g_assert_cmpuint (tally_test_run_get_score (self.run)->pending, ==, 80);
  g_assert_null (new_run (&self, 0));
  g_assert_null (new_run (&self, TALLY_RUN_MAX_REPETITIONS + 1));
  g_assert_null (tally_test_run_load (self.store, "none", NULL));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  scratch_add_test ("/test-run/results-are-kept", test_results_are_kept);
  scratch_add_test ("/test-run/an-outage-spoils-only-its-column",
                    test_an_outage_spoils_only_its_column);
  scratch_add_test ("/test-run/stopping-and-resuming-elsewhere",
                    test_stopping_and_resuming_elsewhere);
  scratch_add_test ("/test-run/deleting-before-the-first-event",
                    test_deleting_before_the_first_event);
  scratch_add_test ("/test-run/limits", test_limits);

  return run_tests_in_own_home ();
}
