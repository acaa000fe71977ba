#pragma once

#include "tools/tally-python-step.h"

/* The disk had no room for a chart or file that the step made. */
#define TALLY_NOTICE_DISK_WARNING "disk-warning"

/* The events of a step that has been run and collected: its result, files and notices. */
GPtrArray *tally_python_result_new (TallyPythonStep *step);

/* The events of a call whose code never ran. */
GPtrArray *tally_python_result_new_unrun (const char *status, const char *text);
