#include "config.h"

#include "run/tally-test-grid.h"

#include <glib/gi18n.h>

static void
column_free (gpointer data)
{
  TallyTestColumn *column = data;

  g_free (column->title);
  g_object_unref (column->agent);
  g_free (column);
}

static gboolean
check_size (JsonObject *plan, GError **error)
{
  guint n_tests = tally_json_get_length (tally_json_get_array (plan, "tests"));
  guint n_columns = tally_json_get_length (tally_json_get_array (plan, "columns"));
  gint64 repetitions = tally_json_get_int (plan, "repetitions");

  if (n_tests >= 1 && n_tests <= TALLY_MAX_TESTS && n_columns >= 1
      && n_columns <= TALLY_RUN_MAX_COLUMNS && repetitions >= 1
      && repetitions <= TALLY_RUN_MAX_REPETITIONS)
    return TRUE;

  g_set_error (
      error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT,
      _ ("A run takes 1 to %d tests and 1 to %d versions or models, and tries each 1 to %d "
         "times."),
      TALLY_MAX_TESTS, TALLY_RUN_MAX_COLUMNS, TALLY_RUN_MAX_REPETITIONS);
  return FALSE;
}

static gboolean
read_tests (TallyTestGrid *self, JsonArray *tests, GError **error)
{
  for (guint i = 0; i < json_array_get_length (tests); i++)
    {
      JsonObject *entry = tally_json_get_object_at (tests, i);
      TallyTest *test = tally_test_new_from_fields (
          tally_json_get_string (entry, "id"), tally_json_get_object (entry, "test"), "", error);

      if (test == NULL)
        return FALSE;
      g_ptr_array_add (self->tests, test);
    }

  return TRUE;
}

static gboolean
read_columns (TallyTestGrid *self, JsonArray *columns, GError **error)
{
  for (guint i = 0; i < json_array_get_length (columns); i++)
    {
      JsonObject *entry = tally_json_get_object_at (columns, i);
      g_autoptr (TallyAgent) agent =
          tally_agent_new_from_json (tally_json_get_string (entry, "agent"), error);

      if (agent == NULL)
        return FALSE;
      tally_agent_set_version (agent, tally_json_get_int (entry, "version"),
                               tally_json_get_string (entry, "alias"));
      tally_test_columns_add (self->columns, tally_json_get_string (entry, "title"), agent, NULL);
    }

  return TRUE;
}

static void
count (TallyTestGrid *self, guint slot, int sign)
{
  TallyTestPlace place = tally_test_grid_get_place (self, slot);
  const TallyAttempt *attempt = self->attempts->pdata[slot];

  if (attempt == NULL)
    return;

  tally_score_add (&self->score, attempt, sign);
  tally_score_add (&self->column_scores[place.column], attempt, sign);
  tally_score_add (tally_test_grid_get_cell_score (self, place.test, place.column), attempt, sign);
}

static TallyScore *
new_scores (guint n_scores, guint pending)
{
  TallyScore *scores = g_new0 (TallyScore, n_scores);

  for (guint i = 0; i < n_scores; i++)
    scores[i].pending = pending;

  return scores;
}

GPtrArray *
tally_test_columns_new (void)
{
  return g_ptr_array_new_with_free_func (column_free);
}

void
tally_test_columns_add (GPtrArray *columns,
                        const char *title,
                        TallyAgent *agent,
                        const TallyModelChoice *model)
{
  TallyTestColumn *column = g_new (TallyTestColumn, 1);

  *column = (TallyTestColumn){ g_strdup (title), tally_agent_copy (agent) };
  if (model != NULL)
    g_object_set (column->agent, "model", model, NULL);
  g_ptr_array_add (columns, column);
}

JsonObject *
tally_test_plan_new (GPtrArray *tests, GPtrArray *columns, guint repetitions)
{
  JsonArray *test_entries = json_array_new ();
  JsonArray *column_entries = json_array_new ();

  for (guint i = 0; i < tests->len; i++)
    json_array_add_object_element (
        test_entries, tally_json_new ("s:id", tally_test_get_id (tests->pdata[i]), "o:test",
                                      tally_test_to_fields (tests->pdata[i]), NULL));

  for (guint i = 0; i < columns->len; i++)
    {
      const TallyTestColumn *column = columns->pdata[i];
      g_autofree char *agent = tally_agent_to_json (column->agent);

      json_array_add_object_element (
          column_entries, tally_json_new ("s:title", column->title, "s:agent", agent, "i:version",
                                          (gint64) tally_agent_get_version (column->agent),
                                          "s:alias", tally_agent_get_alias (column->agent), NULL));
    }

  return tally_json_new ("a:tests", test_entries, "a:columns", column_entries, "i:repetitions",
                         (gint64) repetitions, NULL);
}

TallyTestGrid *
tally_test_grid_new (JsonObject *plan, GError **error)
{
  g_autoptr (TallyTestGrid) self = g_new0 (TallyTestGrid, 1);

  self->tests = g_ptr_array_new_with_free_func (g_object_unref);
  self->columns = tally_test_columns_new ();
  self->attempts = g_ptr_array_new_with_free_func ((GDestroyNotify) tally_attempt_free);
  if (!check_size (plan, error) || !read_tests (self, tally_json_get_array (plan, "tests"), error)
      || !read_columns (self, tally_json_get_array (plan, "columns"), error))
    return NULL;

  self->repetitions = tally_json_get_int (plan, "repetitions");
  self->score.pending = self->tests->len * self->columns->len * self->repetitions;
  self->column_scores = new_scores (self->columns->len, self->tests->len * self->repetitions);
  self->cell_scores = new_scores (self->tests->len * self->columns->len, self->repetitions);
  g_ptr_array_set_size (self->attempts, (int) self->score.pending);

  return g_steal_pointer (&self);
}

void
tally_test_grid_free (TallyTestGrid *self)
{
  g_ptr_array_unref (self->tests);
  g_ptr_array_unref (self->columns);
  g_ptr_array_unref (self->attempts);
  g_free (self->column_scores);
  g_free (self->cell_scores);
  g_free (self);
}

/* Column by column, so that a model on this computer is loaded once; and there, every test before
 * any is repeated. Slots are stored, so this never changes. */
guint
tally_test_grid_get_slot (TallyTestGrid *self, TallyTestPlace place)
{
  g_assert (place.test < self->tests->len && place.column < self->columns->len
            && place.repetition < self->repetitions);

  return (((place.column * self->repetitions) + place.repetition) * self->tests->len) + place.test;
}

TallyTestPlace
tally_test_grid_get_place (TallyTestGrid *self, guint slot)
{
  guint round = slot / self->tests->len;

  return (TallyTestPlace){ slot % self->tests->len, round / self->repetitions,
                           round % self->repetitions };
}

TallyScore *
tally_test_grid_get_cell_score (TallyTestGrid *self, guint test, guint column)
{
  g_assert (test < self->tests->len && column < self->columns->len);

  return &self->cell_scores[(column * self->tests->len) + test];
}

void
tally_test_grid_put (TallyTestGrid *self, guint slot, TallyAttempt *attempt)
{
  count (self, slot, -1);
  tally_attempt_free (self->attempts->pdata[slot]);
  self->attempts->pdata[slot] = attempt;
  count (self, slot, 1);
}
