#pragma once

#include "run/tally-workspace.h"

#include <adwaita.h>

/* The selected agent's tests and their runs, and the form for a new one. A run's row activates
 * tests.open (its ID). */
#define TALLY_TYPE_TESTS_OVERVIEW (tally_tests_overview_get_type ())
G_DECLARE_FINAL_TYPE (TallyTestsOverview, tally_tests_overview, TALLY, TESTS_OVERVIEW, GtkBox)

/* It must be in an AdwToastOverlay. */
gboolean tally_tests_overview_load (TallyTestsOverview *self,
                                    TallyWorkspace *workspace,
                                    GError **error);
