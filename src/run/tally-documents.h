#pragma once

#include "base/tally-watch.h"
#include "store/tally-store.h"

/* The documents of a knowledge base. Each is an asset; the index of its text can always be made
 * again from that. These block, and may be called from any thread. */

/* For one agent. */
#define TALLY_MAX_DOCUMENTS 1000

/* Copies `file` in, extracts its text inside the sandbox and indexes it. Gives the asset, for the
 * agent's `documents`. An error names the file. */
JsonObject *tally_documents_add (TallyStore *store,
                                 GFile *file,
                                 const TallyWatch *watch,
                                 GError **error);

/* Indexes an asset, such as an imported one, unless that is done already. Gives pages (0 where the
 * format has none), passages, and warnings (translated strings, as for pages without text). */
JsonObject *tally_documents_index (TallyStore *store,
                                   JsonObject *asset,
                                   const TallyWatch *watch,
                                   GError **error);

/* The same for a list, stopping at the first that cannot be read. It is quick, and reports no
 * progress, when none is missing. */
gboolean tally_documents_index_all (TallyStore *store,
                                    JsonArray *assets,
                                    const TallyWatch *watch,
                                    GError **error);

/* The best passages of these assets, as in a result event. What the index lacks is indexed first.
 */
JsonArray *tally_documents_search (TallyStore *store,
                                   JsonArray *assets,
                                   const char *query,
                                   GError **error);
JsonArray *tally_documents_search_watched (TallyStore *store,
                                           JsonArray *assets,
                                           const char *query,
                                           const TallyWatch *watch,
                                           GError **error);
