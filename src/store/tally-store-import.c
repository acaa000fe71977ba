#include "config.h"

#include "store/tally-store-import.h"

#include "store/tally-store-private.h"

gboolean
tally_store_import_agent (
    TallyStore *self, const char *id, TallyAgent *agent, GPtrArray *tests, GError **error)
{
  sqlite3 *database = tally_store_get_database (self);
  gboolean stored = tally_database_run (database, error, "BEGIN IMMEDIATE", "")
                    && tally_store_save_agent (self, id, agent, agent, error);

  for (guint i = 0; stored && tests != NULL && i < tests->len; i++)
    stored = tally_store_save_test (self, id, tests->pdata[i], error);

  if (!tally_database_end (database, stored, error))
    return FALSE;

  tally_store_queue_sync (self);
  return TRUE;
}
