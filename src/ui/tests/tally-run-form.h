#pragma once

#include "run/tally-workspace.h"

#include <adwaita.h>

/* Asks what to compare, and starts a run of the selected agent's tests. Then it activates
 * tests.open (the run's ID). */
#define TALLY_TYPE_RUN_FORM (tally_run_form_get_type ())
G_DECLARE_FINAL_TYPE (TallyRunForm, tally_run_form, TALLY, RUN_FORM, GtkBox)

void tally_run_form_set_workspace (TallyRunForm *self, TallyWorkspace *workspace);
void tally_run_form_set_n_tests (TallyRunForm *self, guint n_tests);
