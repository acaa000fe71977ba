#pragma once

#include "ui/tests/tally-results.h"

#include <adwaita.h>

/* Tests by columns, under headings that stay in view. */
#define TALLY_TYPE_RESULT_GRID (tally_result_grid_get_type ())
G_DECLARE_FINAL_TYPE (TallyResultGrid, tally_result_grid, TALLY, RESULT_GRID, AdwBin)

TallyResultGrid *tally_result_grid_new (TallyResults *results);

/* Call it again when results have come in. */
void tally_result_grid_filter (TallyResultGrid *self, gboolean only_worse);
