#pragma once

#include "run/tally-workspace.h"

#include <adwaita.h>

/* The selected agent's draft and versions. */
#define TALLY_TYPE_VERSIONS_DIALOG (tally_versions_dialog_get_type ())
G_DECLARE_FINAL_TYPE (TallyVersionsDialog, tally_versions_dialog, TALLY, VERSIONS_DIALOG, AdwWindow)

/* `parent` has the actions of tally-versioning.h. */
void tally_versions_dialog_show (GtkWindow *parent, TallyWorkspace *workspace);
