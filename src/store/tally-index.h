#pragma once

#include "base/tally-json.h"
#include "base/tally-watch.h"
#include "store/tally-store.h"

/* The passages of every agent's documents, in a database of their own that holds nothing which
 * cannot be made again: one that is damaged or has another format is thrown away. A document's key
 * starts with its asset's digest. These block, and may be called from any thread or process. */

#define TALLY_INDEX_DATABASE "documents.db"

#define TALLY_INDEX_ERROR (tally_index_error_quark ())
GQuark tally_index_error_quark (void);

typedef enum
{
  /* A document has to be added, or added again. */
  TALLY_INDEX_ERROR_MISSING,
} TallyIndexError;

typedef struct
{
  /* From 1, or 0. */
  guint page;
  const char *heading;
  const char *text;
} TallyPassage;

/* From the key of each indexed document to its summary, as text. */
GHashTable *tally_index_list (TallyStore *store, GError **error);

/* Adds all of the TallyPassages or none. It does nothing if the key is there already. */
gboolean tally_index_add (TallyStore *store,
                          const char *key,
                          const char *summary,
                          GArray *passages,
                          const TallyWatch *watch,
                          GError **error);

/* The best passages as in a result event. `assets` maps the keys to search to their assets. */
JsonArray *tally_index_search (
    TallyStore *store, GHashTable *assets, const char *query, guint limit, GError **error);

/* Leaves no trace of the documents whose digests are not in the set. Only while nothing else uses
 * the store. */
void tally_index_keep_only (TallyStore *store, GHashTable *digests);
