#include "config.h"

#include "scratch.h"
#include "store/tally-store-prices.h"
#include "store/tally-store-runs.h"
#include "store/tally-store-tests.h"
#include "store/tally-sweep.h"

#include <math.h>
#include <unistd.h>

#define AGENT "sales"

static TallyStore *
open_store (void)
{
  TallyStore *store = tally_store_open (".", NULL);
  g_autoptr (TallyAgent) agent = tally_agent_new ("Sales");

  g_assert_true (tally_store_save_agent (store, AGENT, agent, agent, NULL));
  return store;
}

static void
assert_prompts (TallyStore *store, const char *expected)
{
  g_autoptr (GPtrArray) tests = tally_store_load_tests (store, AGENT, NULL);
  g_autoptr (GString) prompts = g_string_new (NULL);

  for (guint i = 0; i < tests->len; i++)
    g_string_append (prompts, tally_test_get_prompt (tests->pdata[i]));
  g_assert_cmpstr (prompts->str, ==, expected);
}

/* Of two tests, in one column, three times. */
static gboolean
add_run (TallyStore *store, const char *id, const char *agent_id, gint64 started_us)
{
  g_autoptr (JsonObject) plan = tally_json_parse_object (
      "{\"tests\": [{}, {}], \"columns\": [{\"title\": \"Draft\"}], \"repetitions\": 3}", -1, NULL);

  return tally_store_add_run (store, id, agent_id, started_us, plan, NULL);
}

static void
assert_runs (TallyStore *store, const char *agent_id, const char *expected)
{
  g_autoptr (GPtrArray) infos = tally_store_list_runs (store, agent_id, NULL);
  g_autoptr (GString) ids = g_string_new (NULL);

  for (guint i = 0; i < infos->len; i++)
    g_string_append (ids, ((TallyRunInfo *) infos->pdata[i])->id);
  g_assert_cmpstr (ids->str, ==, expected);
}

/* Gives its chat, which has a question and a folder. */
static TallyConversation *
add_attempt (TallyStore *store, guint slot, TallyOutcome outcome)
{
  TallyConversation *chat = tally_store_new_conversation (store, AGENT);
  g_autoptr (TallyEvent) question = tally_event_new (TALLY_EVENT_QUESTION, "s:text", "?", NULL);
  g_autoptr (TallyAttempt) attempt = tally_attempt_new (tally_conversation_get_id (chat));

  attempt->outcome = outcome;
  g_assert_true (tally_store_reset_attempt (store, "A", slot, attempt->conversation_id, NULL));
  g_assert_true (tally_store_append (store, chat, question, NULL));
  g_assert_no_errno (g_mkdir_with_parents (tally_conversation_get_folder (chat), 0700));
  g_assert_true (tally_store_save_attempt (store, "A", slot, attempt, NULL));

  return chat;
}

static void
assert_kept (TallyStore *store, TallyConversation *chat, gboolean kept)
{
  g_autoptr (TallyConversation) loaded =
      tally_store_load_conversation (store, tally_conversation_get_id (chat), NULL);

  g_assert_true (tally_sweep (".", NULL));
  g_assert_cmpint (loaded != NULL, ==, kept);
  g_assert_cmpint (g_file_test (tally_conversation_get_folder (chat), G_FILE_TEST_EXISTS), ==,
                   kept);
}

static void
test_tests (void)
{
  g_autoptr (TallyStore) store = open_store ();
  g_autoptr (TallyTest) first = tally_test_edit (NULL, NULL, "A", NULL, NULL, NULL);
  g_autoptr (TallyTest) second = tally_test_edit (NULL, NULL, "B", NULL, NULL, NULL);
  g_autoptr (TallyTest) edited = tally_test_edit (first, NULL, "C", NULL, NULL, NULL);
  g_autoptr (GError) error = NULL;

  g_assert_true (tally_store_save_test (store, AGENT, first, NULL));
  g_assert_true (tally_store_save_test (store, AGENT, second, NULL));
  g_assert_true (tally_store_save_test (store, AGENT, edited, NULL));
  assert_prompts (store, "CB");

  tally_store_trash (store, tally_test_get_id (first));
  assert_prompts (store, "B");
  tally_store_restore (store, tally_test_get_id (first));
  tally_store_trash (store, tally_test_get_id (second));
  g_assert_true (tally_store_purge (store, tally_test_get_id (second), NULL));
  assert_prompts (store, "C");

  g_assert_true (tally_store_delete_agent (store, AGENT, NULL));
  assert_prompts (store, "");
  g_assert_false (tally_store_save_test (store, AGENT, first, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND);
}

static void
test_most_tests (void)
{
  g_autoptr (TallyStore) store = open_store ();

  for (guint count = 1; count <= TALLY_MAX_TESTS + 1; count++)
    {
      g_autoptr (TallyTest) test = tally_test_edit (NULL, NULL, "?", NULL, NULL, NULL);

      g_assert_cmpint (tally_store_save_test (store, AGENT, test, NULL), ==,
                       count <= TALLY_MAX_TESTS);
      /* The last one can still be edited. */
      if (count == TALLY_MAX_TESTS)
        g_assert_true (tally_store_save_test (store, AGENT, test, NULL));
    }
}

static void
test_a_run_owns_its_chats (void)
{
  g_autoptr (TallyStore) store = open_store ();
  g_autoptr (TallyConversation) passed = NULL;
  g_autoptr (TallyConversation) error = NULL;
  g_autoptr (GPtrArray) infos = NULL;
  g_autoptr (GPtrArray) history = NULL;
  const TallyRunInfo *info;

  g_assert_true (add_run (store, "A", AGENT, 1));
  passed = add_attempt (store, 0, TALLY_OUTCOME_PASSED);
  error = add_attempt (store, 5, TALLY_OUTCOME_ERROR);
  g_assert_true (tally_store_reset_attempt (store, "A", 1, "under way", NULL));

  infos = tally_store_list_runs (store, AGENT, NULL);
  info = infos->pdata[0];
  g_assert_cmpstr (info->titles[0], ==, "Draft");
  g_assert_true (info->total == 6 && info->done == 2 && info->passed == 1 && info->errors == 1);
  history = tally_store_list_conversations (store, NULL);
  g_assert_cmpuint (history->len, ==, 0);

  g_assert_true (tally_store_reset_errors (store, "A", NULL));
  assert_kept (store, error, FALSE);
  assert_kept (store, passed, TRUE);

  g_assert_true (tally_store_delete_agent (store, AGENT, NULL));
  assert_kept (store, passed, FALSE);
  g_assert_false (tally_store_has_run (store, "A"));
  g_assert_false (tally_store_reset_attempt (store, "A", 0, "late", NULL));
  g_assert_false (add_run (store, "B", AGENT, 2));
}

static void
test_a_running_run_is_not_deleted (void)
{
  g_autoptr (TallyStore) store = open_store ();
  g_autoptr (TallyStore) other = open_store ();
  g_autoptr (GError) error = NULL;
  int lock = tally_store_lock_run (store, "A", NULL);

  g_assert_true (add_run (store, "A", AGENT, 1) && add_run (store, "B", AGENT, 2));
  g_assert_cmpint (tally_store_lock_run (other, "A", NULL), ==, -1);
  g_assert_false (tally_store_delete_run (other, "A", &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_BUSY);
  g_assert_true (tally_store_delete_run (other, "B", NULL));
  assert_runs (store, AGENT, "A");

  close (lock);
  tally_store_trash (other, "A");
  assert_runs (other, AGENT, "");
  g_assert_true (tally_store_purge (other, "A", NULL));
  assert_runs (store, AGENT, "");
}

static void
test_rotation (void)
{
  const char *const runs[][2] = { { "A", AGENT },      { "B", "file:one" }, { "C", AGENT },
                                  { "D", "file:two" }, { "E", AGENT },      { "F", "file:one" } };
  g_autoptr (TallyStore) store = open_store ();

  g_assert_true (add_run (store, "W", AGENT, -1));
  for (guint i = 0; i < G_N_ELEMENTS (runs); i++)
    {
      g_assert_true (add_run (store, runs[i][0], runs[i][1], i));
      g_assert_true (tally_store_rotate_runs (store, runs[i][0], 2, NULL));
    }

  assert_runs (store, AGENT, "ECW");
  assert_runs (store, "file:one", "F");
  assert_runs (store, "file:two", "D");
}

static void
test_prices (void)
{
  g_autoptr (TallyStore) store = open_store ();
  g_autoptr (TallyModelChoice) model = tally_model_choice_new (TALLY_PROVIDER_OPENAI, "a", "m", 0);
  g_autoptr (TallyModelChoice) other = tally_model_choice_new (TALLY_PROVIDER_OPENAI, "b", "m", 0);
  TallyScore score = { .judged = 3, .counted = 2, .input_tokens = 2000, .output_tokens = 400 };
  g_autoptr (TallyPrice) price = NULL;
  double cost;

  g_assert_true (
      tally_store_save_price (store, model, &(TallyPrice){ 3, 0.5, (char *) "$" }, NULL));
  g_assert_false (tally_store_save_price (store, model, &(TallyPrice){ -1, 0, (char *) "" }, NULL));
  g_assert_false (
      tally_store_save_price (store, model, &(TallyPrice){ 0, NAN, (char *) "" }, NULL));
  g_assert_null (tally_store_load_price (store, other));

  price = tally_store_load_price (store, model);
  g_assert_true (tally_price_get_cost (price, &score, &cost));
  g_assert_cmpfloat_with_epsilon (cost, 0.0031, 1e-12);
  g_assert_false (tally_price_get_cost (price, &(TallyScore){ .judged = 1 }, &cost));

  g_assert_true (tally_store_save_price (store, model, NULL, NULL));
  g_assert_null (tally_store_load_price (store, model));
}

static void
test_writing_costs (void)
{
  const struct
  {
    const char *currency;
    double cost;
    const char *text;
  } cases[] = { { "$", 0.00423, "$0.0042" },
                { "円", 1.25, "1.25円" },
                { "CHF", 12, "12.00 CHF" },
                { "", 0, "0.00" } };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *text = tally_price_format (
          &(TallyPrice){ .currency = (char *) cases[i].currency }, cases[i].cost);

      g_assert_cmpstr (text, ==, cases[i].text);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  scratch_add_test ("/test-storage/tests", test_tests);
  scratch_add_test ("/test-storage/most-tests", test_most_tests);
  scratch_add_test ("/test-storage/a-run-owns-its-chats", test_a_run_owns_its_chats);
  scratch_add_test ("/test-storage/a-running-run-is-not-deleted",
                    test_a_running_run_is_not_deleted);
  scratch_add_test ("/test-storage/rotation", test_rotation);
  scratch_add_test ("/test-storage/prices", test_prices);
  g_test_add_func ("/test-storage/writing-costs", test_writing_costs);

  return g_test_run ();
}
