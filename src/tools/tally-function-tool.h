#pragma once

#include "tools/tally-function-call.h"

/* One function of an action group, as a tool. */
#define TALLY_TYPE_FUNCTION_TOOL (tally_function_tool_get_type ())
G_DECLARE_FINAL_TYPE (TallyFunctionTool, tally_function_tool, TALLY, FUNCTION_TOOL, GObject)

/* It copies or holds all that it is given. */
TallyTool *tally_function_tool_new (const TallyActionGroup *group, const TallyCallee *callee);
