#pragma once

#include "run/tally-workspace.h"

#include <adwaita.h>

/* The builder's way to the Tests page, with the number of tests or the progress of their run. */
#define TALLY_TYPE_TESTS_ROW (tally_tests_row_get_type ())
G_DECLARE_FINAL_TYPE (TallyTestsRow, tally_tests_row, TALLY, TESTS_ROW, AdwActionRow)

void tally_tests_row_set_workspace (TallyTestsRow *self, TallyWorkspace *workspace);
