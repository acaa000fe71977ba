#pragma once

#include "core/tally-action-group.h"

#include <adwaita.h>

/* The tools of an MCP server for the user to tick, in its group's form. Its button activates
 * group.list-tools, and it emits "try" with a TallyFunction. Both arrays are of those. */
#define TALLY_TYPE_TOOL_LIST (tally_tool_list_get_type ())
G_DECLARE_FINAL_TYPE (TallyToolList, tally_tool_list, TALLY, TOOL_LIST, AdwPreferencesGroup)

/* They are ticked. */
void tally_tool_list_load (TallyToolList *self, GPtrArray *functions);

/* Starts the group's server and shows its tools, keeping the user's choices. */
void tally_tool_list_refresh (TallyToolList *self, const TallyActionGroup *group);

void tally_tool_list_copy_ticked (TallyToolList *self, GPtrArray *functions);
