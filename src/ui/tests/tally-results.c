#include "config.h"

#include "ui/tests/tally-results.h"

struct _TallyResults
{
  GObject parent_instance;

  TallyStore *store;
  TallyTestRun *run;
  TallyPrice *prices[TALLY_RUN_MAX_COLUMNS];
  guint baseline;
};

G_DEFINE_FINAL_TYPE (TallyResults, tally_results, G_TYPE_OBJECT)

static guint changed_signal;

static void
tally_results_dispose (GObject *object)
{
  TallyResults *self = TALLY_RESULTS (object);

  for (guint i = 0; i < TALLY_RUN_MAX_COLUMNS; i++)
    g_clear_pointer (&self->prices[i], tally_price_free);
  g_clear_object (&self->run);
  g_clear_object (&self->store);

  G_OBJECT_CLASS (tally_results_parent_class)->dispose (object);
}

static void
tally_results_class_init (TallyResultsClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = tally_results_dispose;

  changed_signal = g_signal_new ("changed", TALLY_TYPE_RESULTS, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 0);
}

static void
tally_results_init (TallyResults *self)
{
}

TallyResults *
tally_results_new (TallyStore *store, TallyTestRun *run)
{
  TallyResults *self = g_object_new (TALLY_TYPE_RESULTS, NULL);

  self->store = g_object_ref (store);
  self->run = g_object_ref (run);
  tally_results_reload_prices (self);

  return self;
}

TallyStore *
tally_results_get_store (TallyResults *self)
{
  return self->store;
}

TallyTestRun *
tally_results_get_run (TallyResults *self)
{
  return self->run;
}

guint
tally_results_get_baseline (TallyResults *self)
{
  return self->baseline;
}

void
tally_results_set_baseline (TallyResults *self, guint column)
{
  self->baseline = column;
  g_signal_emit (self, changed_signal, 0);
}

const TallyPrice *
tally_results_get_price (TallyResults *self, guint column)
{
  return self->prices[column];
}

void
tally_results_reload_prices (TallyResults *self)
{
  for (guint i = 0; i < tally_test_run_get_n_columns (self->run); i++)
    {
      g_clear_pointer (&self->prices[i], tally_price_free);
      self->prices[i] = tally_store_load_price (
          self->store, tally_agent_get_model (tally_test_run_get_column (self->run, i)->agent));
    }

  g_signal_emit (self, changed_signal, 0);
}

gboolean
tally_results_has_change (TallyResults *self, guint test, TallyChange change)
{
  for (guint i = 0; i < tally_test_run_get_n_columns (self->run); i++)
    if (i != self->baseline
        && tally_test_run_get_change (self->run, test, i, self->baseline) == change)
      return TRUE;

  return FALSE;
}

guint
tally_results_count_changes (TallyResults *self, TallyChange change)
{
  guint count = 0;

  for (guint i = 0; i < tally_test_run_get_n_tests (self->run); i++)
    count += tally_results_has_change (self, i, change);

  return count;
}

int
tally_results_find_try (TallyResults *self, guint test, guint column, TallyOutcome outcome)
{
  for (guint i = 0; i < tally_test_run_get_repetitions (self->run); i++)
    {
      const TallyAttempt *attempt = tally_test_run_get_attempt (self->run, test, column, i);

      if (attempt != NULL && attempt->outcome == outcome)
        return (int) i;
    }

  return -1;
}

const char *
tally_results_get_cause (TallyResults *self, guint test, guint column)
{
  int try = tally_results_find_try (self, test, column, TALLY_OUTCOME_ERROR);
  GPtrArray *verdicts =
      try >= 0 ? tally_test_run_get_attempt (self->run, test, column, try)->verdicts : NULL;

  return verdicts != NULL && verdicts->len > 0 ? ((TallyVerdict *) verdicts->pdata[0])->text : NULL;
}
