#pragma once

#include "run/tally-workspace.h"

#include <adwaita.h>

/* Asks where to put the selected agent with its tests, and says how it went. `which` is a version's
 * number or alias, or NULL for the draft as the builder shows it. `window` is a TallyWindow. */
void tally_agent_exporting_start (GtkWindow *window, TallyWorkspace *workspace, const char *which);
