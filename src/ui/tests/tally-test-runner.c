#include "config.h"

#include "ui/tests/tally-test-runner.h"

#define RUNNER_KEY "test-runner"

struct _TallyTestRunner
{
  GObject parent_instance;

  TallyStore *store;
  TallyTestRun *run;
};

G_DEFINE_FINAL_TYPE (TallyTestRunner, tally_test_runner, G_TYPE_OBJECT)

static guint changed_signal, ended_signal;

static void
emit_changed (TallyTestRunner *self)
{
  g_signal_emit (self, changed_signal, 0);
}

static void
ended_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (TallyTestRunner) self = user_data;
  g_autoptr (TallyTestRun) run = g_steal_pointer (&self->run);
  g_autoptr (GError) error = NULL;
  gboolean told;

  tally_test_run_start_finish (run, result, &error);
  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    g_clear_error (&error);

  g_signal_handlers_disconnect_by_data (run, self);
  emit_changed (self);
  g_signal_emit (self, ended_signal, 0, run, error, &told);
}

/* The results of a deleted agent would have nowhere to go. */
static void
records_changed_cb (
    GListModel *records, guint position, guint removed, guint added, TallyTestRunner *self)
{
  for (guint i = 0; self->run != NULL && i < g_list_model_get_n_items (records); i++)
    {
      g_autoptr (TallyAgentRecord) record = g_list_model_get_item (records, i);

      if (g_str_equal (tally_agent_record_get_id (record), tally_test_run_get_agent_id (self->run)))
        return;
    }

  tally_test_runner_stop (self);
}

static void
tally_test_runner_dispose (GObject *object)
{
  TallyTestRunner *self = TALLY_TEST_RUNNER (object);

  g_clear_object (&self->store);

  G_OBJECT_CLASS (tally_test_runner_parent_class)->dispose (object);
}

static void
tally_test_runner_class_init (TallyTestRunnerClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = tally_test_runner_dispose;

  changed_signal = g_signal_new ("changed", TALLY_TYPE_TEST_RUNNER, G_SIGNAL_RUN_LAST, 0, NULL,
                                 NULL, NULL, G_TYPE_NONE, 0);
  ended_signal = g_signal_new ("ended", TALLY_TYPE_TEST_RUNNER, G_SIGNAL_RUN_LAST, 0,
                               g_signal_accumulator_true_handled, NULL, NULL, G_TYPE_BOOLEAN, 2,
                               TALLY_TYPE_TEST_RUN, G_TYPE_ERROR);
}

static void
tally_test_runner_init (TallyTestRunner *self)
{
}

TallyTestRunner *
tally_test_runner_get (TallyWorkspace *workspace)
{
  TallyTestRunner *self = g_object_get_data (G_OBJECT (workspace), RUNNER_KEY);

  if (self != NULL)
    return self;

  self = g_object_new (TALLY_TYPE_TEST_RUNNER, NULL);
  self->store = g_object_ref (tally_workspace_get_store (workspace));
  g_signal_connect_object (tally_workspace_get_records (workspace), "items-changed",
                           G_CALLBACK (records_changed_cb), self, 0);
  g_object_set_data_full (G_OBJECT (workspace), RUNNER_KEY, self, g_object_unref);

  return self;
}

TallyTestRun *
tally_test_runner_get_run (TallyTestRunner *self)
{
  return self->run;
}

TallyTestRun *
tally_test_runner_dup_run (TallyTestRunner *self, const char *id, GError **error)
{
  if (self->run != NULL && g_str_equal (tally_test_run_get_id (self->run), id))
    return g_object_ref (self->run);

  return tally_test_run_load (self->store, id, error);
}

void
tally_test_runner_start (TallyTestRunner *self, TallyTestRun *run, gboolean retry_errors)
{
  g_return_if_fail (self->run == NULL);

  self->run = g_object_ref (run);
  g_signal_connect_swapped (run, "notify::progress", G_CALLBACK (emit_changed), self);
  tally_test_run_start_async (run, retry_errors, ended_cb, g_object_ref (self));
  emit_changed (self);
}

void
tally_test_runner_stop (TallyTestRunner *self)
{
  if (self->run != NULL)
    tally_test_run_stop (self->run);
}
