#pragma once

#include "ui/tests/tally-results.h"

#include <adwaita.h>

/* One try of a test, in a column that the user can choose: its verdicts, and then its chat. */
#define TALLY_TYPE_ATTEMPT_PANE (tally_attempt_pane_get_type ())
G_DECLARE_FINAL_TYPE (TallyAttemptPane, tally_attempt_pane, TALLY, ATTEMPT_PANE, GtkBox)

/* It starts at the first try that did not pass. Call it once. */
void tally_attempt_pane_show (TallyAttemptPane *self,
                              TallyResults *results,
                              guint test,
                              guint column);
