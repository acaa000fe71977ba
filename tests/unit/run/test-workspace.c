#include "config.h"

#include "run/tally-agents.h"
#include "run/tally-workspace-versions.h"
#include "scratch.h"
#include "store/tally-store-tests.h"

static TallyWorkspace *
open_workspace (void)
{
  g_autoptr (TallyStore) store = tally_store_open (".", NULL);

  return tally_workspace_new (store, &(TallyModelOptions){ 0 }, NULL);
}

static TallyAgent *
get_draft (TallyWorkspace *workspace)
{
  return tally_agent_record_get_draft (tally_workspace_get_record (workspace));
}

static gboolean
save (TallyWorkspace *workspace)
{
  return tally_workspace_save (workspace, tally_workspace_get_record (workspace), NULL);
}

static void
test_first_start (void)
{
  g_autoptr (TallyWorkspace) workspace = open_workspace ();

  g_assert_cmpstr (tally_agent_get_name (get_draft (workspace)), ==, "Data analyst");
  g_assert_true (tally_agent_get_code_interpreter (get_draft (workspace)));
  g_assert_false (tally_agent_record_get_unprepared (tally_workspace_get_record (workspace)));
  g_assert_true (tally_workspace_get_needs_model (workspace));
}

static void
test_saved_draft_is_not_what_the_chat_uses (void)
{
  g_autoptr (TallyWorkspace) workspace = open_workspace ();
  TallyChat *chat;

  g_assert_true (tally_workspace_add_agent (workspace, NULL));
  g_object_set (get_draft (workspace), "instruction", "Be brief.", NULL);
  g_assert_true (save (workspace));
  g_clear_object (&workspace);

  workspace = open_workspace ();
  chat = tally_workspace_get_chat (workspace);
  g_assert_cmpstr (tally_agent_get_instruction (get_draft (workspace)), ==, "Be brief.");
  g_assert_cmpstr (tally_agent_get_instruction (tally_chat_get_agent (chat)), ==, "");
  g_assert_true (tally_agent_record_get_unprepared (tally_workspace_get_record (workspace)));
}

static void
test_names_stay_distinct (void)
{
  g_autoptr (TallyWorkspace) workspace = open_workspace ();

  g_assert_true (tally_workspace_add_agent (workspace, NULL));
  g_assert_true (tally_workspace_add_agent (workspace, NULL));
  g_assert_cmpstr (tally_agent_get_name (get_draft (workspace)), ==, "New agent 2");

  g_object_set (get_draft (workspace), "name", "NEW AGENT", NULL);
  g_assert_false (save (workspace));
  g_object_set (get_draft (workspace), "name", " ", NULL);
  g_assert_false (save (workspace));
}

static void
test_there_is_always_an_agent (void)
{
  g_autoptr (TallyWorkspace) workspace = open_workspace ();

  g_assert_true (tally_workspace_duplicate_agent (workspace, NULL));
  g_assert_cmpstr (tally_agent_get_name (get_draft (workspace)), ==, "Data analyst (copy)");

  for (int i = 0; i < 3; i++)
    {
      g_assert_true (tally_workspace_delete_agent (workspace, NULL));
      g_assert_cmpuint (g_list_model_get_n_items (tally_workspace_get_records (workspace)), ==, 1);
      g_assert_cmpstr (tally_agent_get_name (get_draft (workspace)), ==, "Data analyst");
    }
}

/* As another process, or the next start after a crash, would find them. */
static guint
count_on_disk (GPtrArray *(*list) (TallyStore *store, GError **error))
{
  g_autoptr (TallyStore) store = tally_store_open (".", NULL);
  g_autoptr (GPtrArray) items = list (store, NULL);

  return items->len;
}

static TallyAgentRecord *
delete_agent (TallyWorkspace *workspace)
{
  TallyAgentRecord *record = g_object_ref (tally_workspace_get_record (workspace));

  g_assert_true (tally_workspace_delete_agent (workspace, NULL));

  return record;
}

static void
test_deleted_agent_comes_back (void)
{
  g_autoptr (TallyWorkspace) workspace = open_workspace ();
  GListModel *records = tally_workspace_get_records (workspace);
  g_autoptr (TallyAgentRecord) built_in = NULL;
  g_autoptr (TallyAgentRecord) added = NULL;
  g_autoptr (TallyAgentRecord) second = NULL;

  g_object_set (get_draft (workspace), "instruction", "Not saved yet.", NULL);
  built_in = delete_agent (workspace);
  g_assert_true (tally_workspace_restore_agent (workspace, built_in, NULL));
  g_assert_cmpuint (g_list_model_get_n_items (records), ==, 1);
  g_assert_cmpstr (tally_agent_get_instruction (get_draft (workspace)), ==, "Not saved yet.");

  g_assert_true (tally_workspace_add_agent (workspace, NULL));
  added = delete_agent (workspace);
  g_assert_cmpuint (count_on_disk (tally_store_load_agents), ==, 2);
  g_assert_true (tally_workspace_add_agent (workspace, NULL));
  g_assert_true (tally_workspace_restore_agent (workspace, added, NULL));
  second = g_list_model_get_item (records, 1);
  g_assert_true (second == added);
  g_assert_cmpstr (tally_agent_get_name (get_draft (workspace)), ==, "New agent 2");

  g_assert_true (tally_store_purge (tally_workspace_get_store (workspace),
                                    tally_agent_record_get_id (added), NULL));
  g_assert_cmpuint (count_on_disk (tally_store_load_agents), ==, 3);
  g_assert_true (tally_workspace_delete_agent (workspace, NULL));
  tally_workspace_close (workspace);
  g_assert_cmpuint (count_on_disk (tally_store_load_agents), ==, 2);
}

static guint
count_tests (TallyWorkspace *workspace)
{
  return tally_store_count_tests (
      tally_workspace_get_store (workspace),
      tally_agent_record_get_id (tally_workspace_get_record (workspace)));
}

static TallyWorkspace *
open_with_test_and_version (void)
{
  TallyWorkspace *workspace = open_workspace ();
  g_autoptr (TallyTest) test = tally_test_edit (NULL, NULL, "How many?", NULL, NULL, NULL);

  g_assert_true (tally_store_save_test (
      tally_workspace_get_store (workspace),
      tally_agent_record_get_id (tally_workspace_get_record (workspace)), test, NULL));
  g_assert_cmpuint (tally_workspace_publish (workspace, "", NULL), ==, 1);

  return workspace;
}

static void
test_a_duplicate_has_tests_of_its_own (void)
{
  g_autoptr (TallyWorkspace) workspace = open_with_test_and_version ();

  g_assert_true (tally_workspace_duplicate_agent (workspace, NULL));
  g_assert_cmpuint (count_tests (workspace), ==, 1);
  g_assert_true (tally_workspace_delete_agent (workspace, NULL));
  tally_store_empty_trash (tally_workspace_get_store (workspace));
  g_assert_cmpuint (count_tests (workspace), ==, 1);
}

static void
test_the_last_agent_takes_its_tests_and_versions (void)
{
  g_autoptr (TallyWorkspace) workspace = open_with_test_and_version ();
  TallyStore *store = tally_workspace_get_store (workspace);
  g_autoptr (TallyAgentRecord) deleted = delete_agent (workspace);
  g_autoptr (GPtrArray) left = NULL;

  g_assert_cmpuint (count_tests (workspace), ==, 0);
  g_assert_cmpuint (tally_workspace_publish (workspace, "", NULL), ==, 1);

  g_assert_true (tally_workspace_restore_agent (workspace, deleted, NULL));
  g_assert_cmpuint (count_tests (workspace), ==, 1);
  g_assert_cmpuint (count_on_disk (tally_store_load_agents), ==, 1);

  g_assert_true (tally_workspace_delete_agent (workspace, NULL));
  g_object_set (get_draft (workspace), "name", "データアナリスト", NULL);
  g_assert_true (save (workspace));
  tally_workspace_close (workspace);
  g_assert_cmpuint (tally_store_count_tests (store, tally_agent_record_get_id (deleted)), ==, 0);
  left = tally_agents_load (store, NULL);
  g_assert_nonnull (tally_agents_find_name (left, "Data analyst", NULL));
}

/* A crash before the deletion is final leaves both the agent and the one in its place. */
static void
test_undo_replaces_no_other_agent (void)
{
  g_autoptr (TallyWorkspace) crashed = open_with_test_and_version ();
  g_autoptr (TallyWorkspace) workspace = NULL;
  g_autoptr (TallyAgentRecord) second = NULL;

  g_assert_true (tally_workspace_delete_agent (crashed, NULL));
  workspace = open_workspace ();
  second = delete_agent (workspace);
  g_assert_true (tally_workspace_restore_agent (workspace, second, NULL));
  g_assert_cmpuint (count_on_disk (tally_store_load_agents), ==, 2);
}

static void
test_model_options_last (void)
{
  g_autoptr (TallyStore) store = tally_store_open (".", NULL);
  g_autoptr (TallyWorkspace) workspace = tally_workspace_new (
      store, &(TallyModelOptions){ .provider = "bedrock", .profile = "work" }, NULL);
  g_autoptr (TallyAgent) agent = tally_workspace_apply_options (workspace, get_draft (workspace));

  g_assert_cmpstr (tally_agent_get_model (agent)->profile, ==, "work");
}

static void
test_deleted_chat_stays_until_purged (void)
{
  g_autoptr (TallyWorkspace) workspace = open_workspace ();
  TallyStore *store = tally_workspace_get_store (workspace);
  TallyConversation *conversation =
      tally_chat_get_conversation (tally_workspace_get_chat (workspace));
  g_autofree char *id = g_strdup (tally_conversation_get_id (conversation));
  g_autoptr (TallyEvent) question = tally_event_new (TALLY_EVENT_QUESTION, "s:text", "Why?", NULL);
  g_autoptr (GPtrArray) listed = NULL;

  g_assert_true (tally_store_append (store, conversation, question, NULL));
  tally_workspace_delete_chat (workspace, id);
  listed = tally_store_list_conversations (store, NULL);
  g_assert_cmpuint (listed->len, ==, 0);
  g_assert_false (tally_workspace_is_open (workspace, id));

  tally_store_restore (store, id);
  g_assert_true (tally_store_purge (store, id, NULL));
  g_assert_cmpuint (count_on_disk (tally_store_list_conversations), ==, 1);

  tally_workspace_delete_chat (workspace, id);
  g_assert_true (tally_store_purge (store, id, NULL));
  g_assert_cmpuint (count_on_disk (tally_store_list_conversations), ==, 0);
}

int
main (int argc, char **argv)
{
  /* So that no model that the user has downloaded is found. */
  g_setenv ("XDG_DATA_HOME", "/nonexistent", TRUE);
  g_test_init (&argc, &argv, NULL);

  scratch_add_test ("/workspace/first-start", test_first_start);
  scratch_add_test ("/workspace/saved-is-not-prepared", test_saved_draft_is_not_what_the_chat_uses);
  scratch_add_test ("/workspace/names-stay-distinct", test_names_stay_distinct);
  scratch_add_test ("/workspace/there-is-always-an-agent", test_there_is_always_an_agent);
  scratch_add_test ("/workspace/deleted-agent-comes-back", test_deleted_agent_comes_back);
  scratch_add_test ("/workspace/duplicate-has-tests", test_a_duplicate_has_tests_of_its_own);
  scratch_add_test ("/workspace/last-agent-takes-its-tests",
                    test_the_last_agent_takes_its_tests_and_versions);
  scratch_add_test ("/workspace/undo-replaces-no-other-agent", test_undo_replaces_no_other_agent);
  scratch_add_test ("/workspace/model-options-last", test_model_options_last);
  scratch_add_test ("/workspace/deleted-chat-stays-until-purged",
                    test_deleted_chat_stays_until_purged);

  return g_test_run ();
}
