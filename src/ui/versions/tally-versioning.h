#pragma once

#include "run/tally-workspace.h"

#include <adwaita.h>

/* Gives a TallyWindow the actions on the selected agent's versions.
 *
 *   versions.show              lists them
 *   versions.chat (which)      opens a new chat with one, by its number or alias
 *   versions.restore (which)   puts its settings into the draft, and offers Undo
 *   versions.export (which)    writes it as an agent file
 *   versions.use-draft         has the open chat go on with the draft */
void tally_versioning_install (GtkWindow *window, TallyWorkspace *workspace);
