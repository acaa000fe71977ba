#pragma once

#include "run/tally-workspace.h"
#include "store/tally-store-versions.h"

/* The versions of the selected agent. */

/* Freezes the prepared agent, and has the workspace emit "published". Gives the new number, or 0
 * with an error, as when the latest version is the same. */
guint tally_workspace_publish (TallyWorkspace *self, const char *note, GError **error);

/* Opens a new chat with a version, given as to tally_versions_dup_agent(). */
gboolean tally_workspace_chat_with (TallyWorkspace *self, const char *which, GError **error);

/* The open chat goes on with the prepared draft, and keeps its variables. */
void tally_workspace_use_draft (TallyWorkspace *self);
