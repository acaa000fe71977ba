#include "config.h"

#include "run/tally-test-run-private.h"

#include <glib/gi18n.h>

G_DEFINE_FINAL_TYPE (TallyTestRun, tally_test_run, G_TYPE_OBJECT)

enum
{
  PROP_0,
  PROP_RUNNING,
  PROP_PROGRESS,
  PROP_ACTIVITY,
  N_PROPS
};

static GParamSpec *properties[N_PROPS];
static guint cell_changed_signal;

static TallyTestRun *
new_from_plan (TallyStore *store,
               const char *id,
               const char *agent_id,
               gint64 started_us,
               JsonObject *plan,
               GError **error)
{
  g_autoptr (TallyTestRun) self = g_object_new (TALLY_TYPE_TEST_RUN, NULL);

  self->store = g_object_ref (store);
  self->id = g_strdup (id);
  self->agent_id = g_strdup (agent_id);
  self->started_us = started_us;
  self->grid = tally_test_grid_new (plan, error);

  return self->grid != NULL ? g_steal_pointer (&self) : NULL;
}

static void
collect_attempt_cb (guint slot, TallyAttempt *attempt, gpointer user_data)
{
  GPtrArray *attempts = user_data;

  if (slot < attempts->len)
    attempts->pdata[slot] = attempt;
  else
    tally_attempt_free (attempt);
}

static gboolean
is_same_attempt (const TallyAttempt *a, const TallyAttempt *b)
{
  if (a == NULL || b == NULL)
    return a == b;

  return *a->conversation_id != '\0' && g_str_equal (a->conversation_id, b->conversation_id);
}

static void
tally_test_run_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  TallyTestRun *self = TALLY_TEST_RUN (object);

  if (id == PROP_RUNNING)
    g_value_set_boolean (value, tally_test_run_get_running (self));
  else if (id == PROP_PROGRESS)
    g_value_set_double (value, tally_test_run_get_progress (self));
  else
    g_value_set_string (value, tally_test_run_get_activity (self));
}

static void
tally_test_run_finalize (GObject *object)
{
  TallyTestRun *self = TALLY_TEST_RUN (object);

  g_clear_pointer (&self->grid, tally_test_grid_free);
  g_clear_object (&self->store);
  g_free (self->id);
  g_free (self->agent_id);

  G_OBJECT_CLASS (tally_test_run_parent_class)->finalize (object);
}

static void
tally_test_run_class_init (TallyTestRunClass *klass)
{
  const GParamFlags flags = G_PARAM_READABLE | G_PARAM_STATIC_STRINGS;
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->get_property = tally_test_run_get_property;
  object_class->finalize = tally_test_run_finalize;

  properties[PROP_RUNNING] = g_param_spec_boolean ("running", NULL, NULL, FALSE, flags);
  properties[PROP_PROGRESS] = g_param_spec_double ("progress", NULL, NULL, 0, 1, 0, flags);
  properties[PROP_ACTIVITY] = g_param_spec_string ("activity", NULL, NULL, "", flags);
  g_object_class_install_properties (object_class, N_PROPS, properties);

  cell_changed_signal = g_signal_new ("cell-changed", TALLY_TYPE_TEST_RUN, G_SIGNAL_RUN_LAST, 0,
                                      NULL, NULL, NULL, G_TYPE_NONE, 2, G_TYPE_UINT, G_TYPE_UINT);
}

static void
tally_test_run_init (TallyTestRun *self)
{
}

TallyTestRun *
tally_test_run_new (TallyStore *store,
                    const char *agent_id,
                    GPtrArray *tests,
                    GPtrArray *columns,
                    guint repetitions,
                    GError **error)
{
  g_autofree char *id = g_uuid_string_random ();
  g_autoptr (JsonObject) plan = tally_test_plan_new (tests, columns, repetitions);
  g_autoptr (TallyTestRun) self =
      new_from_plan (store, id, agent_id, g_get_real_time (), plan, error);

  return self != NULL && tally_store_add_run (store, id, agent_id, self->started_us, plan, error)
             ? g_steal_pointer (&self)
             : NULL;
}

TallyTestRun *
tally_test_run_load (TallyStore *store, const char *id, GError **error)
{
  g_autoptr (JsonObject) plan = tally_store_load_run (store, id, error);
  g_autoptr (TallyTestRun) self = NULL;

  if (plan != NULL)
    self = new_from_plan (store, id, tally_json_get_string (plan, "agent_id"),
                          tally_json_get_int (plan, "started_us"), plan, error);

  return self != NULL && tally_test_run_reload (self, error) ? g_steal_pointer (&self) : NULL;
}

gboolean
tally_test_run_reload (TallyTestRun *self, GError **error)
{
  g_autoptr (GPtrArray) stored =
      g_ptr_array_new_with_free_func ((GDestroyNotify) tally_attempt_free);

  g_ptr_array_set_size (stored, (int) self->grid->attempts->len);
  if (!tally_store_load_attempts (self->store, self->id, collect_attempt_cb, stored, error))
    return FALSE;

  g_object_freeze_notify (G_OBJECT (self));
  for (guint slot = 0; slot < stored->len; slot++)
    if (!is_same_attempt (stored->pdata[slot], self->grid->attempts->pdata[slot]))
      tally_test_run_put (self, slot, g_steal_pointer (&stored->pdata[slot]));
  g_object_thaw_notify (G_OBJECT (self));

  return TRUE;
}

void
tally_test_run_put (TallyTestRun *self, guint slot, TallyAttempt *attempt)
{
  TallyTestPlace place = tally_test_grid_get_place (self->grid, slot);
  guint pending = self->grid->score.pending;

  tally_test_grid_put (self->grid, slot, attempt);
  g_signal_emit (self, cell_changed_signal, 0, place.test, place.column);
  if (pending != self->grid->score.pending)
    g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_PROGRESS]);
}

TallyReach
tally_test_run_get_reach (TallyTestRun *self)
{
  TallyReach reach = TALLY_REACH_NONE;

  for (guint i = 0; i < self->grid->columns->len; i++)
    reach |= tally_reach_of (tally_test_run_get_column (self, i)->agent);

  return reach;
}

void
tally_test_run_set_allow_calls (TallyTestRun *self, gboolean allow_calls)
{
  self->allow_calls = allow_calls;
}

const char *
tally_test_run_get_id (TallyTestRun *self)
{
  return self->id;
}

const char *
tally_test_run_get_agent_id (TallyTestRun *self)
{
  return self->agent_id;
}

gint64
tally_test_run_get_started_us (TallyTestRun *self)
{
  return self->started_us;
}

gboolean
tally_test_run_get_running (TallyTestRun *self)
{
  return self->stop != NULL;
}

double
tally_test_run_get_progress (TallyTestRun *self)
{
  return 1 - ((double) self->grid->score.pending / self->grid->attempts->len);
}

const char *
tally_test_run_get_activity (TallyTestRun *self)
{
  if (self->chat == NULL)
    return "";

  return tally_chat_get_busy (self->chat) ? tally_chat_get_activity (self->chat)
                                          : _ ("Getting ready…");
}

gboolean
tally_test_run_get_current (TallyTestRun *self, guint *test, guint *column, guint *repetition)
{
  TallyTestPlace place = tally_test_grid_get_place (self->grid, self->slot);

  if (self->chat == NULL)
    return FALSE;

  if (test != NULL)
    *test = place.test;
  if (column != NULL)
    *column = place.column;
  if (repetition != NULL)
    *repetition = place.repetition;
  return TRUE;
}

guint
tally_test_run_get_n_tests (TallyTestRun *self)
{
  return self->grid->tests->len;
}

guint
tally_test_run_get_n_columns (TallyTestRun *self)
{
  return self->grid->columns->len;
}

guint
tally_test_run_get_repetitions (TallyTestRun *self)
{
  return self->grid->repetitions;
}

TallyTest *
tally_test_run_get_test (TallyTestRun *self, guint test)
{
  g_return_val_if_fail (test < self->grid->tests->len, NULL);

  return self->grid->tests->pdata[test];
}

const TallyTestColumn *
tally_test_run_get_column (TallyTestRun *self, guint column)
{
  g_return_val_if_fail (column < self->grid->columns->len, NULL);

  return self->grid->columns->pdata[column];
}

const TallyScore *
tally_test_run_get_score (TallyTestRun *self)
{
  return &self->grid->score;
}

const TallyScore *
tally_test_run_get_column_score (TallyTestRun *self, guint column)
{
  g_return_val_if_fail (column < self->grid->columns->len, NULL);

  return &self->grid->column_scores[column];
}

const TallyScore *
tally_test_run_get_cell_score (TallyTestRun *self, guint test, guint column)
{
  return tally_test_grid_get_cell_score (self->grid, test, column);
}

const TallyAttempt *
tally_test_run_get_attempt (TallyTestRun *self, guint test, guint column, guint repetition)
{
  guint slot = tally_test_grid_get_slot (self->grid, (TallyTestPlace){ test, column, repetition });

  return self->grid->attempts->pdata[slot];
}

TallyChange
tally_test_run_get_change (TallyTestRun *self, guint test, guint column, guint baseline)
{
  return tally_score_compare (tally_test_run_get_cell_score (self, test, column),
                              tally_test_run_get_cell_score (self, test, baseline));
}

guint
tally_test_run_count_changes (TallyTestRun *self, guint column, guint baseline, TallyChange change)
{
  guint count = 0;

  for (guint test = 0; test < self->grid->tests->len; test++)
    count += tally_test_run_get_change (self, test, column, baseline) == change;

  return count;
}
