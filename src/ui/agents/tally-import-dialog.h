#pragma once

#include "run/tally-agent-file.h"
#include "run/tally-workspace.h"

#include <adwaita.h>

/* Shows what an agent file would bring in, and stores it if the user agrees. */
#define TALLY_TYPE_IMPORT_DIALOG (tally_import_dialog_get_type ())
G_DECLARE_FINAL_TYPE (TallyImportDialog, tally_import_dialog, TALLY, IMPORT_DIALOG, AdwWindow)

/* `parent` is a TallyWindow. It takes `file` over. */
void tally_import_dialog_show (GtkWindow *parent, TallyWorkspace *workspace, TallyAgentFile *file);
