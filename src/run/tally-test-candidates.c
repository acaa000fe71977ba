#include "config.h"

#include "run/tally-test-candidates.h"

#include "model/tally-model.h"
#include "store/tally-store-tests.h"
#include "store/tally-store-versions.h"

#include <glib/gi18n.h>

static void
candidate_free (gpointer data)
{
  TallyCandidate *self = data;

  g_free (self->title);
  g_free (self->remark);
  g_clear_object (&self->version);
  g_clear_pointer (&self->model, tally_model_choice_free);
  g_free (self);
}

/* Takes over both texts. */
static TallyCandidate *
insert (GPtrArray *candidates, guint place, char *title, char *remark)
{
  TallyCandidate *self = g_new0 (TallyCandidate, 1);

  self->title = title;
  self->remark = remark;
  g_ptr_array_insert (candidates, (int) place, self);

  return self;
}

static void
add_versions (GPtrArray *candidates, TallyStore *store, TallyAgentRecord *record)
{
  /* The list of versions says why they cannot be read. */
  g_autoptr (GPtrArray) versions =
      tally_store_list_versions (store, tally_agent_record_get_id (record), NULL);
  gboolean has_rival = FALSE;

  for (guint i = 0; versions != NULL && i < versions->len; i++)
    {
      const TallyVersion *version = versions->pdata[i];
      gboolean is_same = tally_agent_equal (version->agent, tally_agent_record_get_draft (record));
      TallyCandidate *added =
          insert (candidates, candidates->len, g_strdup_printf (_ ("Version %u"), version->number),
                  g_strdup (is_same ? _ ("The same as the draft") : version->note));

      added->version = g_object_ref (version->agent);
      added->is_chosen = !has_rival && !is_same;
      has_rival |= added->is_chosen;
    }
}

static TallyTestRun *
load_latest_run (TallyStore *store, TallyAgentRecord *record)
{
  g_autoptr (GPtrArray) runs =
      tally_store_list_runs (store, tally_agent_record_get_id (record), NULL);

  if (runs == NULL || runs->len == 0)
    return NULL;

  return tally_test_run_load (store, ((TallyRunInfo *) runs->pdata[0])->id, NULL);
}

/* They are offered but not chosen, since each answer may cost money. */
static void
add_models_of_run (GPtrArray *candidates, TallyTestRun *run, const TallyModelChoice *own)
{
  for (guint i = 0; i < tally_test_run_get_n_columns (run); i++)
    {
      TallyAgent *agent = tally_test_run_get_column (run, i)->agent;
      guint place;

      if (tally_agent_get_version (agent) > 0
          || tally_model_choice_equal (tally_agent_get_model (agent), own))
        continue;

      place = tally_candidates_add_model (candidates, tally_agent_get_model (agent));
      ((TallyCandidate *) candidates->pdata[place])->is_chosen = FALSE;
    }
}

GPtrArray *
tally_candidates_list (TallyWorkspace *workspace, guint *n_tries)
{
  GPtrArray *candidates = g_ptr_array_new_with_free_func (candidate_free);
  TallyAgentRecord *record = tally_workspace_get_record (workspace);
  g_autoptr (TallyAgent) draft =
      tally_workspace_apply_options (workspace, tally_agent_record_get_draft (record));
  g_autoptr (TallyTestRun) latest = load_latest_run (tally_workspace_get_store (workspace), record);

  insert (candidates, 0, g_strdup (_ ("Draft")),
          tally_model_dup_title (tally_agent_get_model (draft)))
      ->is_chosen = TRUE;
  add_versions (candidates, tally_workspace_get_store (workspace), record);
  if (latest != NULL)
    add_models_of_run (candidates, latest, tally_agent_get_model (draft));
  *n_tries = latest != NULL ? tally_test_run_get_repetitions (latest) : 1;

  return candidates;
}

guint
tally_candidates_add_model (GPtrArray *candidates, const TallyModelChoice *model)
{
  g_autofree char *name = tally_model_dup_title (model);
  TallyCandidate *candidate;
  guint place;

  for (place = 1; place < candidates->len; place++)
    {
      candidate = candidates->pdata[place];
      if (candidate->model == NULL)
        break;
      if (tally_model_choice_equal (candidate->model, model))
        {
          candidate->is_chosen = TRUE;
          return place;
        }
    }

  candidate = insert (candidates, place, g_strdup_printf (_ ("%s (draft)"), name),
                      g_strdup (tally_model_choice_get_address (model)));
  candidate->model = tally_model_choice_copy (model);
  candidate->is_chosen = TRUE;

  return place;
}

guint
tally_candidates_count_chosen (GPtrArray *candidates)
{
  guint count = 0;

  for (guint i = 0; i < candidates->len; i++)
    count += ((TallyCandidate *) candidates->pdata[i])->is_chosen;

  return count;
}

gboolean
tally_candidates_use_draft (GPtrArray *candidates)
{
  for (guint i = 0; i < candidates->len; i++)
    {
      const TallyCandidate *candidate = candidates->pdata[i];

      if (candidate->is_chosen && candidate->version == NULL)
        return TRUE;
    }

  return FALSE;
}

TallyReach
tally_candidates_get_reach (GPtrArray *candidates, TallyAgent *draft)
{
  TallyReach reach = TALLY_REACH_NONE;

  for (guint i = 0; i < candidates->len; i++)
    {
      const TallyCandidate *candidate = candidates->pdata[i];

      if (candidate->is_chosen)
        reach |= tally_reach_of (candidate->version != NULL ? candidate->version : draft);
    }

  return reach;
}

static void
add_column (GPtrArray *columns, TallyWorkspace *workspace, const TallyCandidate *candidate)
{
  TallyAgent *prepared = tally_agent_record_get_prepared (tally_workspace_get_record (workspace));
  g_autoptr (TallyAgent) agent = tally_workspace_apply_options (
      workspace, candidate->version != NULL ? candidate->version : prepared);

  if (candidate->is_chosen)
    tally_test_columns_add (columns, candidate->title, agent, candidate->model);
}

TallyTestRun *
tally_candidates_plan_run (GPtrArray *candidates,
                           TallyWorkspace *workspace,
                           guint n_tries,
                           GError **error)
{
  TallyStore *store = tally_workspace_get_store (workspace);
  const char *agent_id = tally_agent_record_get_id (tally_workspace_get_record (workspace));
  g_autoptr (GPtrArray) tests = tally_store_load_tests (store, agent_id, error);
  g_autoptr (GPtrArray) columns = tally_test_columns_new ();
  guint n_drafts = candidates->len;

  if (tests == NULL)
    return NULL;

  while (((TallyCandidate *) candidates->pdata[n_drafts - 1])->version != NULL)
    add_column (columns, workspace, candidates->pdata[--n_drafts]);
  for (guint i = 0; i < n_drafts; i++)
    add_column (columns, workspace, candidates->pdata[i]);

  return tally_test_run_new (store, agent_id, tests, columns, n_tries, error);
}
