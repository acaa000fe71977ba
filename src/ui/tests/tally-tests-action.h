#pragma once

#include "run/tally-workspace.h"

#include <adwaita.h>

/* Gives a TallyWindow the action win.tests, which opens the Tests page. The window also tells of a
 * run that ends while that page is closed, and stops a run when it closes itself. */
void tally_tests_action_install (GtkWindow *window, TallyWorkspace *workspace);
