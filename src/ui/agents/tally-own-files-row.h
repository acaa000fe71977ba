#pragma once

#include "run/tally-workspace.h"

#include <adwaita.h>

/* The builder's list of the files that the selected draft gives to every chat. */
#define TALLY_TYPE_OWN_FILES_ROW (tally_own_files_row_get_type ())
G_DECLARE_FINAL_TYPE (TallyOwnFilesRow, tally_own_files_row, TALLY, OWN_FILES_ROW, AdwExpanderRow)

void tally_own_files_row_set_workspace (TallyOwnFilesRow *self, TallyWorkspace *workspace);
