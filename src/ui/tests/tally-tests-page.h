#pragma once

#include "run/tally-test-run.h"
#include "run/tally-workspace.h"

#include <adwaita.h>

/* The selected agent's tests, and from there a run's grid, and from there a cell's answers. */
#define TALLY_TYPE_TESTS_PAGE (tally_tests_page_get_type ())
G_DECLARE_FINAL_TYPE (TallyTestsPage, tally_tests_page, TALLY, TESTS_PAGE, AdwWindow)

/* It opens at `run`, unless that is NULL. */
void tally_tests_page_show (GtkWindow *parent, TallyWorkspace *workspace, TallyTestRun *run);
