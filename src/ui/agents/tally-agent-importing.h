#pragma once

#include "run/tally-workspace.h"

#include <adwaita.h>

/* Asks for an agent file, reads it, and shows it for review. `window` is a TallyWindow. */
void tally_agent_importing_start (GtkWindow *window, TallyWorkspace *workspace);
