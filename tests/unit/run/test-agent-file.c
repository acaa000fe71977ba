#include "config.h"

#include "base/tally-files.h"
#include "run/tally-file-places.h"
#include "run/tally-starters.h"
#include "run/tally-workspace.h"
#include "scratch.h"
#include "store/tally-store-import.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define PATH "in/agent.json"
#define SALES "shop,sales\nNorth,42\n"
#define WITH(fields) "{'agentName': 'Sales', " fields "}"
#define BEDROCK(fields) "{'agent': {'agentName': 'sales-bot', " fields "}}"
#define AGENT_ARN "'agentArn': 'arn:aws:bedrock:ap-northeast-1:111122223333:agent/ABCDEFGHIJ'"

static void
write_file (const char *path, const char *text, gssize length)
{
  g_autofree char *folder = g_path_get_dirname (path);

  g_assert_true (tally_make_folder (folder, NULL) && tally_remove_tree (path, NULL));
  g_assert_true (
      g_file_set_contents_full (path, text, length, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
}

static void
write_oversized (const char *path, gint64 size)
{
  write_file (path, "{", -1);
  g_assert_no_errno (truncate (path, size));
}

/* Single quotes stand for double ones. */
static TallyAgentFile *
read_json (const char *json, GError **error)
{
  g_autofree char *text = g_strdelimit (g_strdup (json), "'", '"');

  write_file ("in/sales.csv", SALES, -1);
  write_file (PATH, text, -1);
  return tally_agent_file_read (PATH, TALLY_AGENT_FILE_WITH_TESTS, error);
}

static void
assert_refused (const char *json, const char *start)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *found = NULL;

  g_assert_null (read_json (json, &error));
  found = g_strndup (error->message, strlen (start));
  g_assert_cmpstr (found, ==, start);
}

static void
assert_left_out (TallyAgentFile *file, const char *expected)
{
  g_autoptr (GString) lines = g_string_new (NULL);

  for (guint i = 0; i < file->left_out->len; i++)
    g_string_append_printf (lines, "%s|", (char *) file->left_out->pdata[i]);
  if (!g_pattern_match_simple (expected, lines->str))
    g_assert_cmpstr (lines->str, ==, expected);
}

static TallyWorkspace *
open_workspace (void)
{
  g_autoptr (TallyStore) store = tally_store_open ("data", NULL);

  return tally_workspace_new (store, &(TallyModelOptions){ 0 }, NULL);
}

static void
test_import (void)
{
  g_autoptr (TallyWorkspace) workspace = open_workspace ();
  TallyStore *store = tally_workspace_get_store (workspace);
  g_autoptr (TallyAgentFile) file = read_json (
      "{'agentName': 'data ANALYST', 'instruction': '...', 'files': ['.\\\\sales.csv'], 'tags': [],"
      " 'tests': [{'prompt': '...', 'files': ['sales.csv'], 'expect': [{'number': 42}]}],"
      " 'guardrails': [{'name': 'strict'}]}",
      NULL);
  g_autoptr (GPtrArray) tests = NULL;
  g_autoptr (GFile) copy = NULL;
  g_autofree char *content = NULL;

  assert_left_out (file, "“guardrails”, which Sandtally does not know|");
  tally_workspace_fit_import (workspace, file);
  g_assert_cmpuint (tally_file_sources_list (file->sources)->len, ==, 1);
  g_assert_false (g_file_test ("data/assets", G_FILE_TEST_EXISTS));

  g_assert_true (tally_agent_file_copy_files (file, store, &(TallyWatch){ 0 }, NULL));
  g_assert_true (tally_workspace_import_agent (workspace, file, NULL));
  g_assert_cmpstr (
      tally_agent_get_name (tally_chat_get_agent (tally_workspace_get_chat (workspace))), ==,
      "data ANALYST 2");
  tests = tally_store_load_tests (
      store, tally_agent_record_get_id (tally_workspace_get_record (workspace)), NULL);
  copy = tally_assets_dup_file (
      store, tally_json_get_object_at (tally_test_get_turn_files (tests->pdata[0], 0), 0));
  g_assert_true (g_file_get_contents (g_file_peek_path (copy), &content, NULL, NULL));
  g_assert_cmpstr (content, ==, SALES);
  tally_workspace_close (workspace);
}

static void
test_all_or_nothing (void)
{
  g_autoptr (TallyStore) store = tally_store_open ("data", NULL);
  g_autoptr (TallyAgentFile) file = read_json (WITH ("'tests': []"), NULL);
  g_autoptr (GPtrArray) records = NULL;

  for (guint i = 0; i <= TALLY_MAX_TESTS; i++)
    g_ptr_array_add (file->tests, tally_test_edit (NULL, NULL, "Total?", NULL, NULL, NULL));

  g_assert_false (tally_store_import_agent (store, "new", file->agent, file->tests, NULL));
  records = tally_store_load_agents (store, NULL);
  g_assert_cmpuint (records->len, ==, 0);
}

static void
test_malformed (void)
{
  assert_refused ("[]", "An agent file must be one JSON object");
  assert_refused ("// Mine\n{}", "An agent file must be one JSON object");
  assert_refused ("{'agentName': 'a',\n 'b' 1}",
                  "This is not an agent file, or its JSON is damaged. (Details: 2:");
  assert_refused ("{}", "agentName is missing.");
  assert_refused (WITH ("'maxSteps': '3'"), "maxSteps must be a whole number");
  assert_refused (WITH ("'files': 'sales.csv'"), "files must be a list");
  assert_refused (WITH ("'files': [3]"), "files[0] must be the path");
  assert_refused (WITH ("'files': [null]"), "files[0] must be the path");
  assert_refused (WITH ("'files': ['sales.csv', './sales.csv']"), "files[1] has the same name");
  assert_refused (WITH ("'files': [{'path': 'sales.csv', 'use': 'x'}]"),
                  "files[0].use must be one of");
  assert_refused (WITH ("'tests': {}"), "tests must be a list");
  assert_refused (WITH ("'tests': [7]"), "tests[0] must be an object");
  assert_refused (WITH ("'tests': [{'prompt': 'a'}, {'prompt': 'b', 'expect': [{'number': 'x'}]}]"),
                  "tests[1].expect[0].number must be a number");
  assert_refused (
      WITH ("'tests': [{'prompt': 'a', 'earlier': [{'prompt': 'b', 'files': ['no.csv']}]}]"),
      "tests[0].earlier[0].files[0], “no.csv”: The file is not in");
  assert_refused (BEDROCK ("'instruction': 3"), "agent.instruction must be text");
  assert_refused ("{'agent': {}}", "agent.agentName is missing");
}

static void
test_stays_in_folder (void)
{
  static const char *const cases[][2] = {
    { "/outside.csv", "Give a path" },
    { "../outside.csv", "Give a path" },
    { "~/outside.csv", "Give a path" },
    { "C:/outside.csv", "Give a path" },
    { "../in/sales.csv", "Give a path" },
    { "link.csv", "This is a link" },
    { "up/outside.csv", "This is a link" },
    { "near/x.csv", "This is a link" },
    { ".aws/keys", "An agent file cannot take hidden" },
    { "plain.csv", "An agent file cannot take hidden" },
    { "pipe.csv", "This is a folder or a device" },
    { ".", "This is a folder or a device" },
  };
  g_autoptr (TallyStore) store = tally_store_open ("data", NULL);
  g_autoptr (TallyAgentFile) file = NULL;

  write_file ("outside.csv", SALES, -1);
  write_file ("in-too/x.csv", SALES, -1);
  write_file ("in/.aws/keys", SALES, -1);
  g_assert_no_errno (symlink ("../outside.csv", "in/link.csv") | symlink ("..", "in/up")
                     | symlink ("../in-too", "in/near") | symlink (".aws/keys", "in/plain.csv")
                     | symlink ("sales.csv", "in/alias.csv") | mkfifo ("in/pipe.csv", 0600));

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *json = g_strdup_printf (WITH ("'files': ['%s']"), cases[i][0]);
      g_autofree char *start = g_strdup_printf ("files[0], “%s”: %s", cases[i][0], cases[i][1]);

      assert_refused (json, start);
    }

  assert_refused (WITH ("'files': [{'path': 'sales.csv', 'name': '../x'}]"), "files[0].name must");
  assert_refused (WITH ("'files': [{'path': 'sales.csv', 'name': '..'}]"), "files[0].name must");
  assert_refused (WITH ("'files': [{'name': 'a.csv', 'sha256': 'ab'}]"),
                  "files[0].sha256 is not a known");
  g_assert_null (tally_agent_file_read ("in/pipe.csv", TALLY_AGENT_FILE_AGENT_ONLY, NULL));

  /* A link is fine while it stays inside, and is looked at again after the review. */
  file = read_json (WITH ("'files': ['alias.csv']"), NULL);
  g_assert_no_errno (rename ("in/link.csv", "in/alias.csv"));
  g_assert_false (tally_agent_file_copy_files (file, store, &(TallyWatch){ 0 }, NULL));
}

static void
test_limits (void)
{
  g_autoptr (GString) many = g_string_new ("{'agentName': 'a', 'files': ['x'");
  g_autoptr (GString) large = g_string_new ("{'agentName': 'a', 'files': ['sales.csv'");
  g_autoptr (GError) error = NULL;

  for (guint i = 0; i < TALLY_AGENT_MAX_FILES; i++)
    {
      g_string_append (many, ", 'x'");
      if (i < 4)
        g_string_append_printf (large, ", {'path': 'big.csv', 'name': '%u.csv'}", i);
    }

  assert_refused (g_string_append (many, "]}")->str, "files must be a list of at most 50");
  write_oversized ("in/big.csv", TALLY_SOURCES_MAX_BYTES / 4);
  assert_refused (g_string_append (large, "]}")->str, "files[4]: An agent file can bring at most");
  write_oversized (PATH, TALLY_AGENT_FILE_MAX_BYTES + 1);
  g_assert_null (tally_agent_file_read (PATH, TALLY_AGENT_FILE_AGENT_ONLY, &error));
  g_assert_true (g_str_has_prefix (error->message, "An agent file can be at most 20"));
}

static void
test_as_saved (void)
{
  static const char *const encodings[] = { "UTF-8", "UTF-16LE", "UTF-16BE" };
  /* Tests that are not asked for are not checked. */
  const char *text = "\ufeff{\r\n\"agentName\": \"売上\",\r\n\"tests\": 3\r\n}\r\n";

  for (gsize i = 0; i < G_N_ELEMENTS (encodings); i++)
    {
      gsize length;
      g_autofree char *bytes = g_convert (text, -1, encodings[i], "UTF-8", NULL, &length, NULL);
      g_autoptr (TallyAgentFile) file = NULL;

      write_file (PATH, bytes, (gssize) length);
      file = tally_agent_file_read (PATH, TALLY_AGENT_FILE_AGENT_ONLY, NULL);
      g_assert_cmpstr (tally_agent_get_name (file->agent), ==, "売上");
    }
}

static void
test_damaged_at_random (void)
{
  const char *whole = WITH (
      "'description': '\\u58f2\\u4e0a', 'files': [{'path': 'sales.csv', 'use': 'chat'}], 'tests': "
      "[{'prompt': 'a',"
      " 'earlier': [{'prompt': 'b', 'files': ['sales.csv']}], 'expect': [{'number': 1e30}]}]");
  const char *noise = "{}[]',:\\/.09aun \x01";
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  for (guint round = 0; round < 500; round++)
    {
      g_autofree char *json = g_strdup (whole);
      g_autoptr (GError) error = NULL;
      g_autoptr (TallyAgentFile) file = NULL;

      for (guint i = 0; i <= round % 2; i++)
        json[g_rand_int_range (random, 0, (int) strlen (whole))] =
            noise[g_rand_int_range (random, 0, (int) strlen (noise))];

      file = read_json (json, &error);
      g_assert_true ((file == NULL) == (error != NULL));
      g_assert_true (g_utf8_validate (
          file != NULL ? tally_agent_get_description (file->agent) : error->message, -1, NULL));
    }
}

static void
test_addresses (void)
{
  static const struct
  {
    const char *provider, *address;
    gboolean is_foreign;
  } cases[] = {
    { "openai", "https://api.openai.com/v1", FALSE },
    { "anthropic", "", FALSE },
    { "bedrock", "ap-northeast-1", FALSE },
    { "openai", "https://known.example/v1", FALSE },
    { "openai", "https://known.example/other/v1", TRUE },
    { "anthropic", "https://known.example/v1", TRUE },
    { "openai", " https://new.example/v1 ", TRUE },
    { "openai", "http://api.openai.com/v1", TRUE },
    { "openai", "https://api.openai.com:8443/v1", TRUE },
    { "openai", "https://api.openai.com@new.example/v1", TRUE },
    { "openai", "https://api.openai.com.new.example/v1", TRUE },
    { "anthropic", "https://api.openai.com/v1", TRUE },
    { "bedrock", "https://bedrock-runtime.s3-us-east-1.amazonaws.com", TRUE },
  };
  g_autoptr (TallyAgent) known = tally_agent_new_from_json (
      "{\"agentName\": \"a\", \"modelEndpoint\": \"https://known.example/v1\"}", NULL);
  g_autoptr (GPtrArray) records = g_ptr_array_new_with_free_func (g_object_unref);

  g_ptr_array_add (records, tally_agent_record_new ("known", known, known));
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *json = g_strdup_printf (
          WITH ("'modelProvider': '%s', 'modelEndpoint': '%s', 'foreignEndpoint': false"),
          cases[i].provider, cases[i].address);
      g_autoptr (TallyAgentFile) file = read_json (json, NULL);

      tally_agent_file_trust_known_address (file, records);
      g_assert_cmpint (tally_agent_get_model (file->agent)->is_foreign, ==, cases[i].is_foreign);
      /* An earlier import does not vouch for a later one. */
      g_ptr_array_add (records, tally_agent_record_new ("imported", file->agent, file->agent));
      g_clear_pointer (&file, tally_agent_file_free);
      file = read_json (json, NULL);
      tally_agent_file_trust_known_address (file, records);
      g_assert_cmpint (tally_agent_get_model (file->agent)->is_foreign, ==, cases[i].is_foreign);
    }
}

static void
assert_bedrock (const char *json, const char *model, const char *region, const char *left_out)
{
  g_autoptr (TallyAgentFile) file = read_json (json, NULL);
  const TallyModelChoice *choice = tally_agent_get_model (file->agent);

  g_assert_cmpstr (tally_agent_get_name (file->agent), ==, "sales-bot");
  g_assert_cmpint (choice->provider, ==, TALLY_PROVIDER_BEDROCK);
  g_assert_cmpstr (choice->model, ==, model);
  g_assert_cmpstr (choice->endpoint, ==, region);
  assert_left_out (file, left_out);
}

static void
test_bedrock (void)
{
#define OWN_PROFILE "arn:aws:bedrock:us-west-2:111122223333:application-inference-profile/a1"
  assert_bedrock (BEDROCK (AGENT_ARN
                           ", 'foundationModel': 'amazon.nova-pro-v1:0', 'agentStatus': 'PREPARED',"
                           " 'agentCollaboration': 'DISABLED', 'orchestrationType': 'DEFAULT', "
                           "'guardrailConfiguration': {},"
                           " 'promptOverrideConfiguration': {'promptConfigurations': "
                           "[{'promptCreationMode': 'DEFAULT'}]}"),
                  "amazon.nova-pro-v1:0", "ap-northeast-1", "Action groups*file|");
  assert_bedrock (
      BEDROCK (
          "'foundationModel': 'arn:aws:bedrock:eu-west-1::foundation-model/amazon.nova-pro-v1:0',"
          " 'guardrailConfiguration': {'guardrailVersion': '1'}, 'orchestrationType': "
          "'CUSTOM_ORCHESTRATION',"
          " 'customOrchestration': {'executor': {}}, 'later': 1,"
          " 'promptOverrideConfiguration': {'promptConfigurations': [{'promptCreationMode': "
          "'OVERRIDDEN'}]}"),
      "amazon.nova-pro-v1:0", "eu-west-1",
      "Action*|The guardrail*|Advanced prompts|Custom orchestration|“later”*");
  assert_bedrock (
      "{'agentName': 'sales-bot', " AGENT_ARN ", 'foundationModel': "
      "'arn:aws:bedrock:ap-northeast-1:111122223333:inference-profile/apac.amazon.nova-pro-v1:0'}",
      "apac.amazon.nova-pro-v1:0", "ap-northeast-1", "Action groups*file|");
  assert_bedrock (
      "{'agentVersion': {'agentName': 'sales-bot', 'version': '2', 'foundationModel': '" OWN_PROFILE
      "'}}",
      OWN_PROFILE, "us-west-2", "Action groups*file|");
}

static void
test_starters (void)
{
  g_autoptr (TallyWorkspace) workspace = open_workspace ();
  g_autoptr (TallyModelChoice) model =
      tally_model_choice_new (TALLY_PROVIDER_ANTHROPIC, "", "chosen", 0);
  g_auto (GStrv) ids = tally_starters_list ();

  g_object_set (tally_agent_record_get_prepared (tally_workspace_get_record (workspace)), "model",
                model, NULL);
  g_assert_cmpuint (g_strv_length (ids), ==, 3);
  for (guint i = 0; ids[i] != NULL; i++)
    {
      TallyAgent *agent;

      g_assert_true (tally_workspace_add_starter (workspace, ids[i], NULL));
      agent = tally_agent_record_get_prepared (tally_workspace_get_record (workspace));
      g_assert_cmpstr (tally_agent_get_instruction (agent), !=, "");
      g_assert_true (tally_model_choice_equal (tally_agent_get_model (agent), model));
    }

  tally_workspace_close (workspace);
}

static void
test_names_from_a_mac (void)
{
  g_autoptr (TallyAgentFile) file = NULL;

  write_file ("in/カ\u3099ス.csv", SALES, -1);
  write_file ("in/caf\u00e9.csv", SALES, -1);
  file = read_json (WITH ("'files': ['\u30acス.csv', 'cafe\u0301.csv']"), NULL);
  g_assert_nonnull (file);
  g_assert_cmpuint (tally_file_sources_list (file->sources)->len, ==, 2);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  scratch_add_test ("/agent-file/names-from-a-mac", test_names_from_a_mac);
  scratch_add_test ("/agent-file/import", test_import);
  scratch_add_test ("/agent-file/all-or-nothing", test_all_or_nothing);
  scratch_add_test ("/agent-file/malformed", test_malformed);
  scratch_add_test ("/agent-file/stays-in-folder", test_stays_in_folder);
  scratch_add_test ("/agent-file/limits", test_limits);
  scratch_add_test ("/agent-file/as-saved", test_as_saved);
  scratch_add_test ("/agent-file/damaged-at-random", test_damaged_at_random);
  scratch_add_test ("/agent-file/addresses", test_addresses);
  scratch_add_test ("/agent-file/bedrock", test_bedrock);
  scratch_add_test ("/agent-file/starters", test_starters);

  return g_test_run ();
}
