#pragma once

#include "base/tally-watch.h"
#include "core/tally-test.h"
#include "store/tally-store.h"

/* An agent and its tests on their way out as an agent file. It keeps copies, and never a key. */
typedef struct TallyAgentExport TallyAgentExport;

/* `tests` is of TallyTest. `stem` names what is made, and has no slash. */
TallyAgentExport *tally_agent_export_new (
    TallyStore *store, TallyAgent *agent, GPtrArray *tests, const char *stem, GError **error);
void tally_agent_export_free (TallyAgentExport *self);

/* Whether there are files to go beside the agent file. */
gboolean tally_agent_export_needs_folder (TallyAgentExport *self);

/* Whether a part of the model's address, which could be a key, is left out. */
gboolean tally_agent_export_cuts_address (TallyAgentExport *self);

/* The same for the addresses, arguments and variables of action groups. */
gboolean tally_agent_export_cuts_groups (TallyAgentExport *self);

/* If it needs a folder, it makes a new one inside `target`, with a number if the name is taken.
 * Otherwise `target` is the file, and is replaced. Either appears whole or not at all. It gives
 * what it made, blocks, and may be called from any thread. */
GFile *tally_agent_export_write (TallyAgentExport *self,
                                 GFile *target,
                                 const TallyWatch *watch,
                                 GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TallyAgentExport, tally_agent_export_free)
