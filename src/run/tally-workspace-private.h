#pragma once

#include "run/tally-workspace.h"

/* For the other tally-workspace-*.c. */

GPtrArray *tally_workspace_list_records (TallyWorkspace *self);

/* Selects `record` and opens a chat with it. A NULL conversation stands for a new one. */
void tally_workspace_show (TallyWorkspace *self,
                           TallyAgentRecord *record,
                           TallyConversation *conversation);

/* The same with a version of its agent, in place of the prepared one. */
void tally_workspace_show_agent (TallyWorkspace *self,
                                 TallyAgentRecord *record,
                                 TallyAgent *agent,
                                 TallyConversation *conversation);

/* The open chat goes on with `agent`. */
void tally_workspace_switch_agent (TallyWorkspace *self, TallyAgent *agent);
