#pragma once

#include "core/tally-test-attempt.h"
#include "store/tally-store.h"

/* Runs of an agent's tests, which go when it does. run/tally-test-run.h makes and reads them.
 * To delete one with an Undo, give its ID to tally_store_trash(), as for a test. */

typedef struct
{
  char *id;
  gint64 started_us;
  /* Of its columns. */
  GStrv titles;
  guint n_tests, repetitions;
  /* Attempts in all columns: planned, with any result, passed, and ended by an error. */
  guint total, done, passed, errors;
} TallyRunInfo;

/* Of TallyRunInfo, latest first, without those in the trash. */
GPtrArray *tally_store_list_runs (TallyStore *self, const char *agent_id, GError **error);

/* With its conversations. While it is running, here or elsewhere, the error is G_IO_ERROR_BUSY. */
gboolean tally_store_delete_run (TallyStore *self, const char *id, GError **error);

/* The rest is for TallyTestRun. */

/* The runs of an agent file have this and its path in place of an agent's ID. */
#define TALLY_RUN_FILE_PREFIX "file:"

/* `plan` has tests, columns (each with a title) and repetitions. */
gboolean tally_store_add_run (TallyStore *self,
                              const char *id,
                              const char *agent_id,
                              gint64 started_us,
                              JsonObject *plan,
                              GError **error);
/* FALSE only if it is known to be gone. */
gboolean tally_store_has_run (TallyStore *self, const char *id);
/* The plan, plus agent_id and started_us. */
JsonObject *tally_store_load_run (TallyStore *self, const char *id, GError **error);

/* Marks a run as one that nobody may come back to, and deletes the oldest that are so marked: all
 * but `keep` of its agent, or of all agent files together. */
gboolean tally_store_rotate_runs (TallyStore *self, const char *id, guint keep, GError **error);

/* A file descriptor that keeps the run to this caller until it is closed, or -1. */
int tally_store_lock_run (TallyStore *self, const char *id, GError **error);

/* A `slot` is the place of an attempt in its run. The function takes over the attempt. */
typedef void (*TallyAttemptFunc) (guint slot, TallyAttempt *attempt, gpointer user_data);
gboolean tally_store_load_attempts (TallyStore *self,
                                    const char *id,
                                    TallyAttemptFunc function,
                                    gpointer user_data,
                                    GError **error);

/* Empties the slot and deletes its conversation. One that is given takes its place, and so stays
 * out of the history. */
gboolean tally_store_reset_attempt (
    TallyStore *self, const char *id, guint slot, const char *conversation_id, GError **error);
/* Empties every slot whose attempt ended in an error. */
gboolean tally_store_reset_errors (TallyStore *self, const char *id, GError **error);
gboolean tally_store_save_attempt (
    TallyStore *self, const char *id, guint slot, const TallyAttempt *attempt, GError **error);
