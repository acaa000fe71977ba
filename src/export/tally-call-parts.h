#pragma once

#include "export/tally-report.h"

/* These add to a list of TallyPart what a reader is shown of a call that is not Python. A report
 * gets passed around, so it leaves out a function's address, which can hold a key. */

void tally_parts_add_call (GPtrArray *parts, TallyEvent *call);
void tally_parts_add_call_result (GPtrArray *parts, TallyEvent *call, TallyEvent *result);
