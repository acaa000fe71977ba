#pragma once

#include "run/tally-workspace.h"

#include <adwaita.h>

/* The builder's list of the selected draft's action groups. */
#define TALLY_TYPE_ACTION_GROUPS_ROW (tally_action_groups_row_get_type ())
G_DECLARE_FINAL_TYPE (
    TallyActionGroupsRow, tally_action_groups_row, TALLY, ACTION_GROUPS_ROW, AdwExpanderRow)

void tally_action_groups_row_set_workspace (TallyActionGroupsRow *self, TallyWorkspace *workspace);
