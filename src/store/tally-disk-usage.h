#pragma once

#include "store/tally-store.h"

/* The room that a store's folder takes on the disk. A file with several names counts once. */
typedef struct
{
  /* The database, and the files of the chats in the history. */
  guint64 chats_bytes;
  /* The files of test runs, of tests, and of agents themselves, with the index of their documents.
   */
  guint64 tests_bytes;
  /* Downloaded models, and the program that runs them. */
  guint64 models_bytes;
} TallyDiskUsage;

GFile *tally_disk_usage_dup_folder (TallyStore *store);

void tally_disk_usage_measure_async (TallyStore *store,
                                     GCancellable *cancellable,
                                     GAsyncReadyCallback callback,
                                     gpointer user_data);
/* To be freed with g_free(). */
TallyDiskUsage *tally_disk_usage_measure_finish (GAsyncResult *result, GError **error);
