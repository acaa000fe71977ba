#pragma once

#include "ui/tests/tally-results.h"

#include <adwaita.h>

/* One test with a cell for each column, or the headings and totals of the columns. A test's cell
 * activates tests.compare (test, column). */
#define TALLY_TYPE_RESULT_ROW (tally_result_row_get_type ())
G_DECLARE_FINAL_TYPE (TallyResultRow, tally_result_row, TALLY, RESULT_ROW, AdwBin)

TallyResultRow *tally_result_row_new (TallyResults *results);
TallyResultRow *tally_result_row_new_heading (TallyResults *results);

void tally_result_row_set_test (TallyResultRow *self, guint test);
