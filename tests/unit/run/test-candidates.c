#include "config.h"

#include "run/tally-test-candidates.h"
#include "scratch.h"
#include "store/tally-store-tests.h"
#include "store/tally-store-versions.h"

#define ID "data-analyst"

/* With one test. Each version's instructions are a letter of `published`, and the draft's are "C".
 */
static TallyWorkspace *
open_workspace (const char *published)
{
  g_autoptr (TallyStore) store = tally_store_open (".", NULL);
  g_autoptr (TallyAgent) agent = tally_agent_new ("Sales");
  g_autoptr (TallyTest) test = tally_test_edit (NULL, NULL, "How many?", NULL, NULL, NULL);

  g_object_set (agent, "instruction", "C", NULL);
  g_assert_true (tally_store_save_agent (store, ID, agent, agent, NULL));
  g_assert_true (tally_store_save_test (store, ID, test, NULL));
  for (const char *letter = published; *letter != '\0'; letter++)
    {
      g_object_set (agent, "instruction", (char[]){ *letter, '\0' }, NULL);
      g_assert_cmpuint (tally_store_publish_version (store, ID, agent, "", NULL), >, 0);
    }

  return tally_workspace_new (store, &(TallyModelOptions){ .provider = "openai", .model = "given" },
                              NULL);
}

/* Each column as "title:instructions:model". */
static void
assert_plan (GPtrArray *candidates, TallyWorkspace *workspace, const char *expected)
{
  g_autoptr (TallyTestRun) run = tally_candidates_plan_run (candidates, workspace, 3, NULL);
  g_autoptr (GString) found = g_string_new (NULL);

  for (guint i = 0; i < tally_test_run_get_n_columns (run); i++)
    {
      const TallyTestColumn *column = tally_test_run_get_column (run, i);

      g_string_append_printf (found, "%s%s:%s:%s", i > 0 ? " " : "", column->title,
                              tally_agent_get_instruction (column->agent),
                              tally_agent_get_model (column->agent)->model);
    }

  g_assert_cmpstr (found->str, ==, expected);
}

static void
test_default (void)
{
  g_autoptr (TallyWorkspace) workspace = open_workspace ("ABC");
  guint n_tries;
  g_autoptr (GPtrArray) candidates = tally_candidates_list (workspace, &n_tries);

  g_assert_cmpuint (n_tries, ==, 1);
  g_assert_true (tally_candidates_use_draft (candidates));
  assert_plan (candidates, workspace, "Version 2:B:given Draft:C:given");

  for (guint i = 0; i < candidates->len; i++)
    ((TallyCandidate *) candidates->pdata[i])->is_chosen = i > 0;
  g_assert_false (tally_candidates_use_draft (candidates));
  assert_plan (candidates, workspace, "Version 1:A:given Version 2:B:given Version 3:C:given");
}

static void
test_other_model (void)
{
  g_autoptr (TallyWorkspace) workspace = open_workspace ("");
  g_autoptr (TallyModelChoice) model =
      tally_model_choice_new (TALLY_PROVIDER_OPENAI, "http://127.0.0.1:1/v1", "other", 0);
  guint n_tries;
  g_autoptr (GPtrArray) first = tally_candidates_list (workspace, &n_tries);
  g_autoptr (GPtrArray) next = NULL;

  g_assert_cmpuint (tally_candidates_add_model (first, model), ==, 1);
  g_assert_cmpuint (tally_candidates_add_model (first, model), ==, 1);
  assert_plan (first, workspace, "Draft:C:given other (draft):C:other");

  next = tally_candidates_list (workspace, &n_tries);
  g_assert_cmpuint (n_tries, ==, 3);
  g_assert_cmpuint (next->len, ==, 2);
  assert_plan (next, workspace, "Draft:C:given");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  scratch_add_test ("/candidates/default", test_default);
  scratch_add_test ("/candidates/other-model", test_other_model);

  return g_test_run ();
}
