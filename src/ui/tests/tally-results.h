#pragma once

#include "run/tally-test-run.h"
#include "store/tally-store-prices.h"

/* A run as it is being looked at: against a baseline column, and with the prices of its models.
 *
 * It emits "changed" when either of those does. */
#define TALLY_TYPE_RESULTS (tally_results_get_type ())
G_DECLARE_FINAL_TYPE (TallyResults, tally_results, TALLY, RESULTS, GObject)

TallyResults *tally_results_new (TallyStore *store, TallyTestRun *run);

TallyStore *tally_results_get_store (TallyResults *self);
TallyTestRun *tally_results_get_run (TallyResults *self);

/* The first column, until another is set. */
guint tally_results_get_baseline (TallyResults *self);
void tally_results_set_baseline (TallyResults *self, guint column);

/* NULL where the user gave none. */
const TallyPrice *tally_results_get_price (TallyResults *self, guint column);
void tally_results_reload_prices (TallyResults *self);

/* Whether a test changed in that way in any column but the baseline, and how many did. */
gboolean tally_results_has_change (TallyResults *self, guint test, TallyChange change);
guint tally_results_count_changes (TallyResults *self, TallyChange change);

/* The first try of a cell that ended in that way, or -1. */
int tally_results_find_try (TallyResults *self, guint test, guint column, TallyOutcome outcome);

/* What the first error of a cell says, or NULL. */
const char *tally_results_get_cause (TallyResults *self, guint test, guint column);
