#pragma once

#include "store/tally-database.h"
#include "store/tally-store.h"

/* The index's file, open for one piece of work. A shared lock keeps others from replacing it. */
typedef struct
{
  char *path;
  int lock;
  sqlite3 *database;
} TallyIndexFile;

/* Makes a new file in place of one that is missing, unreadable or of another format. Waiting for
 * another writer ends when `cancellable` is cancelled. */
TallyIndexFile *tally_index_file_open (TallyStore *store,
                                       GCancellable *cancellable,
                                       GError **error);

gboolean tally_index_file_exists (TallyStore *store);

/* Closes the database, waits until others have too, and removes it. */
void tally_index_file_discard (TallyIndexFile *self);

void tally_index_file_close (TallyIndexFile *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TallyIndexFile, tally_index_file_close)
