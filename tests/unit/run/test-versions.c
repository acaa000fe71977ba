#include "config.h"

#include "run/tally-agents.h"
#include "run/tally-changes.h"
#include "run/tally-versions.h"
#include "run/tally-workspace-versions.h"
#include "scratch.h"

#define ID "data-analyst"
#define DIGEST "000000000000000000000000000000000000000000000000000000000000000"
#define FILES(last) "'files': [{'name': 'prices.csv', 'size': 5, 'sha256': '" DIGEST last "'}]"

/* Version 1 says "One", version 2, which is "Live", says "Two", and the draft says "Draft". */
static TallyWorkspace *
open_workspace (void)
{
  g_autoptr (TallyStore) store = tally_store_open (".", NULL);
  g_autoptr (TallyAgent) agent = tally_agent_new ("Sales");
  g_autoptr (TallyAgent) namesake = tally_agent_new ("Sales:1st");

  g_object_set (agent, "instruction", "Draft", NULL);
  g_assert_true (tally_store_save_agent (store, ID, agent, agent, NULL));
  g_assert_true (tally_store_save_agent (store, "other", namesake, namesake, NULL));
  g_object_set (agent, "instruction", "One", "name", "Former name", NULL);
  g_assert_cmpuint (tally_store_publish_version (store, ID, agent, "", NULL), ==, 1);
  g_assert_cmpuint (tally_store_publish_version (store, "other", namesake, "", NULL), ==, 1);
  g_object_set (agent, "instruction", "Two", NULL);
  g_assert_cmpuint (tally_store_publish_version (store, ID, agent, "", NULL), ==, 2);
  g_assert_true (tally_store_set_alias (store, ID, "Live", 2, NULL));

  return tally_workspace_new (store, &(TallyModelOptions){ 0 }, NULL);
}

/* As "ID, version, alias, instructions", or the error. */
static void
assert_resolves (TallyStore *store, const char *wanted, const char *expected)
{
  g_autoptr (TallyAgentRecord) record = NULL;
  g_autoptr (GError) error = NULL;
  g_autoptr (TallyAgent) agent = tally_agents_resolve (store, wanted, NULL, &record, &error);
  g_autofree char *found =
      agent == NULL
          ? g_strdup (error->message)
          : g_strdup_printf ("%s,%u,%s,%s", tally_agent_record_get_id (record),
                             tally_agent_get_version (agent), tally_agent_get_alias (agent),
                             tally_agent_get_instruction (agent));

  g_assert_cmpstr (found, ==, expected);
}

static void
test_resolving (void)
{
  g_autoptr (TallyWorkspace) workspace = open_workspace ();
  TallyStore *store = tally_workspace_get_store (workspace);

  assert_resolves (store, NULL, ID ",0,,Draft");
  assert_resolves (store, "sales:draft", ID ",0,,Draft");
  assert_resolves (store, "Sales:1", ID ",1,,One");
  assert_resolves (store, "Sales:LIVE", ID ",2,Live,Two");
  assert_resolves (store, "Sales:1st", "other,0,,");
  assert_resolves (store, "Sales:1st:1", "other,1,,");
  assert_resolves (store, "Sales:3",
                   "“Sales” has no version or alias “3”. It has: DRAFT, 1, 2, Live.");
  assert_resolves (store,
                   "Sales:", "“Sales” has no version or alias “”. It has: DRAFT, 1, 2, Live.");
  assert_resolves (store, "No:1",
                   "There is no agent named “No”. Your agents are: Sales, Sales:1st.");
}

static void
test_aliases (void)
{
  const char *const refused[] = { "",      "2",   "-2",  "２",     "1.5",
                                  "Draft", "a b", "a:b", "a.json", "\xff" };
  g_autoptr (TallyWorkspace) workspace = open_workspace ();
  TallyStore *store = tally_workspace_get_store (workspace);
  g_autoptr (GPtrArray) left = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (refused); i++)
    g_assert_false (tally_store_set_alias (store, ID, refused[i], 1, NULL));
  g_assert_false (tally_store_set_alias (store, ID, "live", 3, NULL));
  assert_resolves (store, "Sales:live", ID ",2,Live,Two");

  g_assert_true (tally_store_set_alias (store, ID, "Été_リリース-1", 1, NULL));
  g_assert_true (tally_store_set_alias (store, ID, "éTÉ_リリース-1", 2, NULL));
  g_assert_true (tally_store_remove_alias (store, ID, "LIVE", NULL));
  assert_resolves (store, "Sales:été_リリース-1", ID ",2,Été_リリース-1,Two");
  left = tally_store_list_aliases (store, ID, NULL);
  g_assert_cmpuint (left->len, ==, 1);
}

static void
test_publishing_and_restoring (void)
{
  g_autoptr (TallyWorkspace) workspace = open_workspace ();
  TallyStore *store = tally_workspace_get_store (workspace);
  TallyAgentRecord *record = tally_workspace_get_record (workspace);
  TallyAgent *draft = tally_agent_record_get_draft (record);
  g_autoptr (TallyAgent) first = tally_versions_dup_agent (store, record, "1", NULL);
  g_autoptr (GPtrArray) left = NULL;

  tally_versions_restore (record, first);
  g_assert_cmpstr (tally_agent_get_instruction (draft), ==, "One");
  g_assert_cmpstr (tally_agent_get_name (draft), ==, "Sales");
  g_assert_cmpuint (tally_agent_get_version (draft), ==, 0);

  g_assert_cmpuint (tally_workspace_publish (workspace, "", NULL), ==, 3);
  assert_resolves (store, "Sales:3", ID ",3,,Draft");
  g_assert_cmpuint (tally_workspace_publish (workspace, "", NULL), ==, 0);

  g_assert_true (tally_store_delete_agent (store, ID, NULL));
  left = tally_store_list_versions (store, ID, NULL);
  g_assert_cmpuint (left->len, ==, 0);
  g_assert_cmpuint (tally_workspace_publish (workspace, "", NULL), ==, 0);
}

static TallyAgent *
get_chat_agent (TallyWorkspace *workspace)
{
  return tally_chat_get_agent (tally_workspace_get_chat (workspace));
}

static void
test_chat_keeps_its_version (void)
{
  g_autoptr (TallyWorkspace) workspace = open_workspace ();
  TallyStore *store = tally_workspace_get_store (workspace);
  g_autoptr (JsonObject) fields = tally_json_new ("s:text", "Total?", NULL);
  g_autoptr (TallyEvent) question = NULL;
  g_autofree char *id = NULL;
  TallyConversation *conversation;

  g_assert_true (tally_workspace_chat_with (workspace, "live", NULL));
  conversation = tally_chat_get_conversation (tally_workspace_get_chat (workspace));
  question = tally_event_new_full (TALLY_EVENT_QUESTION, g_get_real_time (),
                                   tally_versions_stamp (fields, get_chat_agent (workspace)));
  g_assert_true (tally_store_append (store, conversation, question, NULL));

  g_assert_true (tally_workspace_revise (workspace, 0, "Mean?", NULL));
  g_assert_cmpstr (tally_agent_get_alias (get_chat_agent (workspace)), ==, "Live");
  conversation = tally_chat_get_conversation (tally_workspace_get_chat (workspace));
  id = g_strdup (tally_conversation_get_id (conversation));

  tally_workspace_new_chat (workspace);
  g_assert_cmpuint (tally_agent_get_version (get_chat_agent (workspace)), ==, 0);

  g_assert_true (tally_store_set_alias (store, ID, "live", 1, NULL));
  g_assert_true (tally_workspace_open_chat (workspace, id, NULL));
  g_assert_cmpstr (tally_agent_get_instruction (get_chat_agent (workspace)), ==, "Two");
  g_assert_cmpstr (tally_agent_get_alias (get_chat_agent (workspace)), ==, "");

  tally_workspace_use_draft (workspace);
  g_assert_cmpstr (tally_agent_get_instruction (get_chat_agent (workspace)), ==, "Draft");
  g_assert_true (tally_workspace_is_open (workspace, id));
  tally_workspace_close (workspace);
}

static TallyAgent *
parse_agent (const char *members)
{
  g_autofree char *json = g_strdelimit (g_strdup_printf ("{%s}", members), "'", '"');

  return tally_agent_new_from_json (json, NULL);
}

/* A new setting fails here until it has both a value below and a row among the changes. */
static void
test_every_setting_is_compared (void)
{
  g_autoptr (TallyAgent) plain = tally_agent_new ("A");
  g_autoptr (TallyAgent) other = parse_agent (
      "'agentName': 'B', 'description': 'd', 'instruction': 'i', 'foundationModel': 'm.gguf',"
      "'codeInterpreter': false, 'userInput': false, 'callStyle': 'fenced', 'maxSteps': 3,"
      "'actionGroups': [{'actionGroupName': 'g', 'actionGroupExecutor': {'url': 'http://h'},"
      "'functionSchema': {}}], 'documentsDescription': 'Rules',"
      "'stepTimeoutSeconds': 1, 'memoryMB': 600," FILES ("0"));
  guint n_settings;
  g_autofree GParamSpec **settings =
      g_object_class_list_properties (G_OBJECT_GET_CLASS (plain), &n_settings);

  g_object_set (other, "documents", tally_agent_get_files (other), NULL);
  for (guint i = 0; i < n_settings; i++)
    {
      g_autoptr (TallyAgent) changed = tally_agent_copy (plain);
      g_auto (GValue) value = G_VALUE_INIT;
      g_autoptr (GPtrArray) changes = NULL;

      g_object_get_property (G_OBJECT (other), settings[i]->name, &value);
      g_object_set_property (G_OBJECT (changed), settings[i]->name, &value);
      changes = tally_changes_list (plain, changed);
      g_test_message ("%s", settings[i]->name);
      g_assert_cmpuint (changes->len, ==, 1);
    }
}

static void
assert_change (const char *before, const char *after, const char *old_text, const char *new_text)
{
  g_autofree char *old_members = g_strconcat ("'agentName': 'A',", before, NULL);
  g_autofree char *new_members = g_strconcat ("'agentName': 'A',", after, NULL);
  g_autoptr (TallyAgent) earlier = parse_agent (old_members);
  g_autoptr (TallyAgent) later = parse_agent (new_members);
  g_autoptr (GPtrArray) changes = tally_changes_list (earlier, later);

  g_assert_cmpuint (changes->len, ==, 1);
  g_assert_cmpstr (((TallyChange *) changes->pdata[0])->before, ==, old_text);
  g_assert_cmpstr (((TallyChange *) changes->pdata[0])->after, ==, new_text);
}

static void
test_changes_in_words (void)
{
  assert_change ("'stepTimeoutSeconds': 1", "'stepTimeoutSeconds': 9", "1 second", "9 seconds");
  assert_change ("'contextTokens': 0", "'contextTokens': 99", "Automatic", "99 tokens");
  assert_change ("'foundationModel': '/a/m'", "'foundationModel': '/b/m'", "m (/a/m)", "m (/b/m)");
  assert_change (FILES ("0"), FILES ("1"), "prices.csv (5 bytes)",
                 "prices.csv (5 bytes), a different file");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  scratch_add_test ("/versions/resolving", test_resolving);
  scratch_add_test ("/versions/aliases", test_aliases);
  scratch_add_test ("/versions/publishing-and-restoring", test_publishing_and_restoring);
  scratch_add_test ("/versions/chat-keeps-its-version", test_chat_keeps_its_version);
  g_test_add_func ("/versions/every-setting-is-compared", test_every_setting_is_compared);
  g_test_add_func ("/versions/changes-in-words", test_changes_in_words);

  return g_test_run ();
}
