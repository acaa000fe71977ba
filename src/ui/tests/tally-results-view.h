#pragma once

#include "ui/tests/tally-results.h"
#include "ui/tests/tally-test-runner.h"

#include <adwaita.h>

/* One run: what came of it, its progress and buttons, and its grid. */
#define TALLY_TYPE_RESULTS_VIEW (tally_results_view_get_type ())
G_DECLARE_FINAL_TYPE (TallyResultsView, tally_results_view, TALLY, RESULTS_VIEW, GtkBox)

GtkWidget *tally_results_view_new (TallyResults *results, TallyTestRunner *runner);
