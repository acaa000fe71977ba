#pragma once

#include "run/tally-test-run.h"

/* The plain data of a run: what it compares, and the results so far with their sums. A `slot` is
 * the place of one attempt; they are in the order in which they are made. */
typedef struct
{
  /* Of TallyTest and of TallyTestColumn. */
  GPtrArray *tests;
  GPtrArray *columns;
  guint repetitions;

  /* By slot: a TallyAttempt, or NULL. */
  GPtrArray *attempts;
  TallyScore score;
  TallyScore *column_scores;
  TallyScore *cell_scores;
} TallyTestGrid;

typedef struct
{
  guint test, column, repetition;
} TallyTestPlace;

/* What the store keeps of a run, and a grid of that without results. */
JsonObject *tally_test_plan_new (GPtrArray *tests, GPtrArray *columns, guint repetitions);
TallyTestGrid *tally_test_grid_new (JsonObject *plan, GError **error);
void tally_test_grid_free (TallyTestGrid *self);

guint tally_test_grid_get_slot (TallyTestGrid *self, TallyTestPlace place);
TallyTestPlace tally_test_grid_get_place (TallyTestGrid *self, guint slot);
TallyScore *tally_test_grid_get_cell_score (TallyTestGrid *self, guint test, guint column);

/* Takes over the attempt. NULL empties the slot. */
void tally_test_grid_put (TallyTestGrid *self, guint slot, TallyAttempt *attempt);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TallyTestGrid, tally_test_grid_free)
