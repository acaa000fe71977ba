#pragma once

#include "store/tally-assets.h"

/* Changing the files that an agent holds itself. */

typedef enum
{
  /* For every chat. */
  TALLY_SHELF_FILES,
  /* The knowledge base. */
  TALLY_SHELF_DOCUMENTS,
} TallyShelf;

/* Copies each GFile into the store, and gives their assets. It checks them all first, and an error
 * names the one at fault. It blocks, and may be called from any thread. */
JsonArray *tally_own_files_copy (TallyStore *store,
                                 GPtrArray *files,
                                 const TallyWatch *watch,
                                 GError **error);

/* Adds and indexes each GFile as a document, and gives the assets. One that fails is left out, with
 * a line in `failures`; what was not read of the others goes to `warnings`. Both take strings to
 * free. It blocks, and may be called from any thread. */
JsonArray *tally_own_files_read_documents (TallyStore *store,
                                           GPtrArray *files,
                                           GPtrArray *failures,
                                           GPtrArray *warnings,
                                           const TallyWatch *watch);

/* Whether the agent has room for these GFiles, besides those of the same names. */
gboolean tally_own_files_check_room (TallyAgent *agent,
                                     TallyShelf shelf,
                                     GPtrArray *files,
                                     GError **error);

/* Each asset takes the place of the one with its name, if there is one. `replaced` gets those, and
 * may be NULL. An agent that would have too many is left as it is. */
gboolean tally_own_files_add (
    TallyAgent *agent, TallyShelf shelf, JsonArray *assets, JsonArray *replaced, GError **error);

/* Gives the asset that had that name, or NULL. */
JsonObject *tally_own_files_remove (TallyAgent *agent, TallyShelf shelf, const char *name);
