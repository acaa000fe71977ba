#pragma once

#include "run/tally-chat.h"
#include "run/tally-test-grid.h"

/* Shared by tally-test-run.c, which holds the results, and tally-test-run-loop.c, which gets them.
 */
struct _TallyTestRun
{
  GObject parent_instance;

  TallyStore *store;
  char *id;
  char *agent_id;
  gint64 started_us;
  TallyTestGrid *grid;
  gboolean allow_calls;

  /* Set while running. */
  GCancellable *stop;
  /* Set during an attempt. */
  TallyChat *chat;
  guint slot;
};

/* Takes in the stored results, which another process may have changed. */
gboolean tally_test_run_reload (TallyTestRun *self, GError **error);

/* Takes over the attempt, which may be NULL, and tells whoever watches. */
void tally_test_run_put (TallyTestRun *self, guint slot, TallyAttempt *attempt);
