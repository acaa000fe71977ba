#pragma once

#include "run/tally-test-run.h"
#include "run/tally-workspace.h"

/* Keeps the one run that is under way in a workspace, so that it goes on without the Tests page.
 *
 * Signals:
 *   changed                                      a run began, got further or ended
 *   ended (TallyTestRun *run, GError *error)     the error is NULL if it finished or was stopped.
 *                                                A handler that has told the user returns TRUE */
#define TALLY_TYPE_TEST_RUNNER (tally_test_runner_get_type ())
G_DECLARE_FINAL_TYPE (TallyTestRunner, tally_test_runner, TALLY, TEST_RUNNER, GObject)

/* The workspace owns it. */
TallyTestRunner *tally_test_runner_get (TallyWorkspace *workspace);

/* NULL while none is under way. */
TallyTestRun *tally_test_runner_get_run (TallyTestRunner *self);

/* The one under way if it has that ID, so that it can be watched, or else the stored one. */
TallyTestRun *tally_test_runner_dup_run (TallyTestRunner *self, const char *id, GError **error);

/* None may be under way. */
void tally_test_runner_start (TallyTestRunner *self, TallyTestRun *run, gboolean retry_errors);
void tally_test_runner_stop (TallyTestRunner *self);
