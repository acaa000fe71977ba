#pragma once

#include "run/tally-test-run.h"
#include "run/tally-workspace.h"

/* What a run of the selected agent's tests could have as a column. */
typedef struct
{
  char *title;
  char *remark;
  /* A version, or NULL for the draft. */
  TallyAgent *version;
  /* In place of the draft's own, or NULL. */
  TallyModelChoice *model;
  gboolean is_chosen;
} TallyCandidate;

/* Of TallyCandidate: the draft, the other models that its latest run tried it with, and the
 * versions, latest first. The draft is chosen, and the latest version that differs from it.
 * `n_tries` is that of the latest run. */
GPtrArray *tally_candidates_list (TallyWorkspace *workspace, guint *n_tries);

/* Chooses the draft with that model, and gives its place in the list. */
guint tally_candidates_add_model (GPtrArray *candidates, const TallyModelChoice *model);

guint tally_candidates_count_chosen (GPtrArray *candidates);
gboolean tally_candidates_use_draft (GPtrArray *candidates);
/* What those that are chosen can call, taken together. */
TallyReach tally_candidates_get_reach (GPtrArray *candidates, TallyAgent *draft);

/* A new run of those that are chosen: versions from the oldest, the prepared draft, other models.
 */
TallyTestRun *tally_candidates_plan_run (GPtrArray *candidates,
                                         TallyWorkspace *workspace,
                                         guint n_tries,
                                         GError **error);
