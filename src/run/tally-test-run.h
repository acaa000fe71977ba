#pragma once

#include "core/tally-reach.h"
#include "core/tally-test.h"
#include "store/tally-store-runs.h"

/* What a run compares: a frozen agent, such as a version or the prepared one, perhaps with another
 * model. */
typedef struct
{
  char *title;
  TallyAgent *agent;
} TallyTestColumn;

/* An empty array that owns its columns, and adding to it. The agent is copied, with `model` in
 * place of its own unless that is NULL. */
GPtrArray *tally_test_columns_new (void);
void tally_test_columns_add (GPtrArray *columns,
                             const char *title,
                             TallyAgent *agent,
                             const TallyModelChoice *model);

/* Tests by columns by repetitions, with the results so far. It stores its own copy of the tests and
 * columns, and each result as it comes. Every attempt is a new chat with a fresh sandbox.
 *
 * Read-only properties:
 *   running   attempts are being made by this object
 *   progress  the share of attempts that have a result, from 0 to 1
 *   activity  what the current attempt is waiting for, in plain words, or ""
 * Signal:
 *   cell-changed (guint test, guint column)  an attempt began, ended or was taken back */
#define TALLY_TYPE_TEST_RUN (tally_test_run_get_type ())
G_DECLARE_FINAL_TYPE (TallyTestRun, tally_test_run, TALLY, TEST_RUN, GObject)

#define TALLY_RUN_MAX_COLUMNS 8
#define TALLY_RUN_MAX_REPETITIONS 20

/* Stores a run of these TallyTest and TallyTestColumn, without starting it. None of either, or more
 * than the limits, is an error. */
TallyTestRun *tally_test_run_new (TallyStore *store,
                                  const char *agent_id,
                                  GPtrArray *tests,
                                  GPtrArray *columns,
                                  guint repetitions,
                                  GError **error);
/* It reads no conversation. */
TallyTestRun *tally_test_run_load (TallyStore *store, const char *id, GError **error);

/* What its columns can call, taken together. */
TallyReach tally_test_run_get_reach (TallyTestRun *self);

/* Whether calls that need consent are made. It is not stored: a run that is loaded declines them.
 */
void tally_test_run_set_allow_calls (TallyTestRun *self, gboolean allow_calls);

/* Starts or resumes: makes the attempts that have no result and, with `retry_errors`, those that
 * ended in an error. When a column's server or sandbox fails several times in a row, the rest of
 * the column becomes errors untried.
 *
 * After Stop the error is G_IO_ERROR_CANCELLED, and while another process runs it, G_IO_ERROR_BUSY.
 * Any other means that results could not be stored. */
void tally_test_run_start_async (TallyTestRun *self,
                                 gboolean retry_errors,
                                 GAsyncReadyCallback callback,
                                 gpointer user_data);
gboolean tally_test_run_start_finish (TallyTestRun *self, GAsyncResult *result, GError **error);

/* The attempt under way leaves no result. A run that is running keeps itself alive, so stop it when
 * the window closes. */
void tally_test_run_stop (TallyTestRun *self);

const char *tally_test_run_get_id (TallyTestRun *self);
const char *tally_test_run_get_agent_id (TallyTestRun *self);
gint64 tally_test_run_get_started_us (TallyTestRun *self);
gboolean tally_test_run_get_running (TallyTestRun *self);
double tally_test_run_get_progress (TallyTestRun *self);
const char *tally_test_run_get_activity (TallyTestRun *self);
/* The attempt under way, if there is one. Each of the three may be NULL. */
gboolean tally_test_run_get_current (TallyTestRun *self,
                                     guint *test,
                                     guint *column,
                                     guint *repetition);

guint tally_test_run_get_n_tests (TallyTestRun *self);
guint tally_test_run_get_n_columns (TallyTestRun *self);
guint tally_test_run_get_repetitions (TallyTestRun *self);
/* As they were when the run was made. The test has the ID of the agent's own. */
TallyTest *tally_test_run_get_test (TallyTestRun *self, guint test);
const TallyTestColumn *tally_test_run_get_column (TallyTestRun *self, guint column);

/* These take constant time. */
const TallyScore *tally_test_run_get_score (TallyTestRun *self);
const TallyScore *tally_test_run_get_column_score (TallyTestRun *self, guint column);
const TallyScore *tally_test_run_get_cell_score (TallyTestRun *self, guint test, guint column);
/* NULL while it has no result. Valid until its cell changes. */
const TallyAttempt *tally_test_run_get_attempt (TallyTestRun *self,
                                                guint test,
                                                guint column,
                                                guint repetition);
TallyChange tally_test_run_get_change (TallyTestRun *self,
                                       guint test,
                                       guint column,
                                       guint baseline);

/* How many tests of a column changed in that way. It looks at each. */
guint tally_test_run_count_changes (TallyTestRun *self,
                                    guint column,
                                    guint baseline,
                                    TallyChange change);
