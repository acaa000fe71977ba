#pragma once

#include "run/tally-workspace.h"

#include <adwaita.h>

/* The builder's way to the selected agent's versions. It shows the latest. */
#define TALLY_TYPE_VERSIONS_ROW (tally_versions_row_get_type ())
G_DECLARE_FINAL_TYPE (TallyVersionsRow, tally_versions_row, TALLY, VERSIONS_ROW, AdwActionRow)

void tally_versions_row_set_workspace (TallyVersionsRow *self, TallyWorkspace *workspace);
