#pragma once

#include "store/tally-assets.h"

/* Changing the files that an agent holds itself. */

/* Copies each GFile into the store, and gives their assets. It checks them all first, and an error
 * names the one at fault. It blocks, and may be called from any thread. */
JsonArray *tally_own_files_copy (TallyStore *store,
                                 GPtrArray *files,
                                 const TallyWatch *watch,
                                 GError **error);

/* Each asset takes the place of the one with its name, if there is one. An agent that would have
 * too many is left as it is. */
gboolean tally_own_files_add (TallyAgent *agent, JsonArray *assets, GError **error);

/* The asset with that name, or NULL. */
JsonObject *tally_own_files_find (TallyAgent *agent, const char *name);
void tally_own_files_remove (TallyAgent *agent, const char *name);
