#pragma once

#include "core/tally-function.h"

/* The JSON Schema of its arguments, in a form that every provider takes. They refuse a whole
 * request over one tool. It may allow more than the function's own does. */
char *tally_tool_schema_write (const TallyFunction *function);
