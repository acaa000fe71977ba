#include "config.h"

#include "run/tally-action-list.h"
#include "run/tally-action-words.h"
#include "run/tally-argument-form.h"
#include "run/tally-changes.h"
#include "run/tally-key-filter.h"
#include "run/tally-workspace.h"
#include "scratch.h"

#define FUNCTIONS(fields) "'functionSchema': {'functions': [{'name': 'rate'" fields "}]}"
#define GROUP(name, executor)                                                                      \
  "{'actionGroupName': '" name "', 'actionGroupExecutor': {" executor "}, " FUNCTIONS ("") "}"
#define URL_GROUP(name) GROUP (name, "'url': 'https://rates.example/'")
#define ARN "arn:aws:lambda:us-east-1:111122223333:function:rates"

/* Single quotes stand for double ones. */
static char *
dup_json (const char *format, const char *part)
{
  g_autoptr (GString) text = g_string_new (format);

  g_string_replace (text, "%s", part, 1);
  return g_strdelimit (g_strdup (text->str), "'", '"');
}

static TallyAgent *
parse_agent (const char *groups)
{
  g_autofree char *json = dup_json ("{'agentName': 'A', 'actionGroups': [%s]}", groups);
  g_autoptr (GError) error = NULL;
  TallyAgent *agent = tally_agent_new_from_json (json, &error);

  g_assert_no_error (error);
  return agent;
}

static TallyAgentFile *
read_file (const char *groups, GError **error)
{
  g_autofree char *json = dup_json ("{'agentName': 'A', 'actionGroups': [%s]}", groups);

  g_assert_true (g_file_set_contents ("agent.json", json, -1, NULL));
  return tally_agent_file_read ("agent.json", TALLY_AGENT_FILE_WITH_TESTS, error);
}

static gboolean
is_on (TallyAgent *agent, guint position)
{
  g_autoptr (TallyActionGroup) group = tally_action_list_dup (agent, position);

  return group->enabled;
}

static void
test_list_stays_valid (void)
{
  g_autoptr (TallyAgent) agent = parse_agent (URL_GROUP ("a") "," URL_GROUP ("b"));
  g_autoptr (TallyAgent) saved = tally_agent_copy (agent);
  g_autoptr (TallyActionGroup) group = tally_action_list_dup (agent, 0);
  g_autoptr (GError) error = NULL;

  g_assert_false (tally_action_list_put (agent, group, 1, TRUE, &error));
  g_assert_cmpstr (error->message, ==, "This name is in use already.");
  g_clear_error (&error);

  tally_action_list_remove (agent, 0);
  g_assert_cmpint (tally_action_list_find (saved, "a"), ==, 0);
  g_assert_true (tally_action_list_put (agent, group, 9, FALSE, NULL));
  g_assert_cmpint (tally_action_list_find (agent, "a"), ==, 1);

  while (group->functions->len < TALLY_MAX_FUNCTIONS)
    {
      g_autofree char *name = g_strdup_printf ("f%u", group->functions->len);

      g_ptr_array_add (group->functions, tally_function_new (name, ""));
    }
  g_assert_false (tally_action_list_put (agent, group, 1, TRUE, &error));
  g_assert_true (g_str_has_prefix (error->message, "An agent can have up to"));
}

static void
test_command_line (void)
{
  static const char *const pieces[] = { "a", " ", "'", "\"", "\\", "#", "$", "\n", "売", "-", "" };
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_autofree char *shown = tally_action_words_reveal ("売 a\nb\u202e\u200b\u3164\u2028\u05d0⟨");

  g_assert_cmpstr (shown, ==, "売 a⟨U+000A⟩b⟨U+202E⟩⟨U+200B⟩⟨U+3164⟩⟨U+2028⟩⟨U+05D0⟩⟨U+27E8⟩");

  for (guint round = 0; round < 500; round++)
    {
      g_autoptr (TallyActionGroup) group = tally_action_group_new (TALLY_EXECUTOR_MCP);
      g_autofree char *line = NULL;
      g_auto (GStrv) words = NULL;

      g_free (group->arguments);
      group->arguments = g_new0 (char *, 4);
      for (guint i = 0; i < 3; i++)
        group->arguments[i] =
            g_strconcat (pieces[g_rand_int_range (random, 0, G_N_ELEMENTS (pieces))],
                         pieces[g_rand_int_range (random, 0, G_N_ELEMENTS (pieces))], NULL);

      line = tally_action_words_dup_command (group);
      g_assert_true (g_shell_parse_argv (line, NULL, &words, NULL));
      g_assert_cmpstrv (words + 1, group->arguments);
    }
}

static void
test_every_difference_shows (void)
{
#define WITH(fields)                                                                               \
  "{'actionGroupName': 'a', 'actionGroupExecutor': {'lambda': '" ARN "'}, " fields "}"
#define PARAMETER(fields) WITH (FUNCTIONS (", 'parameters': {'p': {" fields "}}"))
  static const char *const groups[] = {
    "",
    URL_GROUP ("a"),
    URL_GROUP ("b"),
    GROUP ("a", "'url': 'https://rates.example/?x'"),
    GROUP ("a", "'lambda': '" ARN "', 'awsProfile': 'work'"),
    GROUP ("a", "'mcp': {'command': 'x y'}"),
    GROUP ("a", "'mcp': {'command': 'x', 'args': ['y']}"),
    GROUP ("a", "'mcp': {'command': 'x', 'args': ['y'], 'env': {'K': ''}}"),
    GROUP ("a", "'mcp': {'command': 'x', 'args': ['y'], 'secrets': ['K']}"),
    WITH (FUNCTIONS ("")),
    WITH (FUNCTIONS ("") ", 'description': 'd'"),
    WITH (FUNCTIONS ("") ", 'timeoutSeconds': 5"),
    WITH (FUNCTIONS ("") ", 'actionGroupState': 'DISABLED'"),
    WITH (FUNCTIONS (", 'description': 'd'")),
    WITH (FUNCTIONS (", 'requireConfirmation': 'DISABLED'")),
    WITH (FUNCTIONS (", 'inputSchema': {}")),
    WITH (FUNCTIONS (", 'inputSchema': {'type': 'object'}")),
    PARAMETER (""),
    PARAMETER ("'type': 'array'"),
    PARAMETER ("'required': true"),
    PARAMETER ("'description': 'd'"),
  };

  for (gsize i = 0; i < G_N_ELEMENTS (groups); i++)
    for (gsize j = 0; j <= i; j++)
      {
        g_autoptr (TallyAgent) before = parse_agent (groups[i]);
        g_autoptr (TallyAgent) after = parse_agent (groups[j]);
        g_autoptr (GPtrArray) changes = tally_changes_list (before, after);

        g_assert_cmpuint (changes->len, ==, i != j);
      }
}

static void
test_import_needs_acceptance (void)
{
  g_autoptr (TallyStore) store = tally_store_open ("data", NULL);
  g_autoptr (TallyWorkspace) workspace =
      tally_workspace_new (store, &(TallyModelOptions){ 0 }, NULL);
  g_autoptr (TallyAgentFile) file = read_file (URL_GROUP ("a") "," URL_GROUP ("b"), NULL);

  file->accepted[1] = TRUE;
  g_assert_true (tally_agent_file_copy_files (file, store, &(TallyWatch){ 0 }, NULL));
  g_assert_true (tally_workspace_import_agent (workspace, file, NULL));

  for (guint copy = 0; copy < 2; copy++)
    {
      TallyAgent *agent = tally_chat_get_agent (tally_workspace_get_chat (workspace));

      g_assert_false (is_on (agent, 0));
      g_assert_true (is_on (agent, 1));
      g_assert_true (tally_workspace_duplicate_agent (workspace, NULL));
    }
  tally_workspace_close (workspace);
}

static void
test_bedrock_groups (void)
{
#define BUILT_IN                                                                                   \
  "{'parentActionSignature': 'AMAZON.CodeInterpreter', 'actionGroupState': 'DISABLED'}"
  g_autoptr (TallyAgentFile) none = read_file ("", NULL);
  g_autoptr (TallyAgentFile) file = read_file (
      BUILT_IN
      ", {'parentActionGroupSignature': 'AMAZON.UserInput'},"
      "{'actionGroupName': 'api', 'apiSchema': {'payload': ''}},"
      "{'actionGroupName': 'back', 'actionGroupExecutor': {'customControl': 'RETURN_CONTROL'}},"
      "{'actionGroupName': 'shell', 'parentActionSignature': 'ANTHROPIC.Bash'},"
      "{'agentActionGroup': " WITH (FUNCTIONS ("") ", 'agentId': 'X', 'createdAt': 'now'") "}",
      NULL);
  g_autoptr (GError) error = NULL;

  g_assert_cmpuint (none->left_out->len, ==, 0);
  g_assert_false (tally_agent_get_code_interpreter (file->agent));
  g_assert_true (tally_agent_get_user_input (file->agent));
  g_assert_cmpuint (tally_json_get_length (tally_agent_get_action_groups (file->agent)), ==, 1);
  g_assert_cmpuint (file->left_out->len, ==, 3);
  g_assert_nonnull (strstr (file->left_out->pdata[1], "“back”"));

  g_assert_null (read_file (BUILT_IN ", 3", &error));
  g_assert_cmpstr (error->message, ==, "actionGroups[1] must be an object.");
}

static void
assert_exported (const char *executor, const char *expected)
{
  g_autofree char *given = dup_json (GROUP ("a", "%s"), executor);
  g_autofree char *wanted = dup_json (GROUP ("a", "%s"), expected ?: executor);
  g_autoptr (TallyAgent) agent = parse_agent (given);
  g_autoptr (TallyAgent) untouched = parse_agent (given);
  g_autoptr (TallyAgent) clean = parse_agent (wanted);
  g_autoptr (JsonObject) fields = tally_agent_to_fields (agent);
  gboolean cuts = tally_key_filter_clean_groups (fields);
  g_autofree char *a = tally_action_words_describe (tally_json_get_array (fields, "actionGroups"));
  g_autofree char *b = tally_action_words_describe (tally_agent_get_action_groups (clean));

  g_assert_cmpstr (a, ==, b);
  g_assert_cmpint (cuts, ==, expected != NULL);
  g_assert_true (tally_agent_equal (agent, untouched));
}

static void
test_export_holds_no_key (void)
{
#define SERVER(fields) "'mcp': {'command': 'npx', " fields "}"
  assert_exported ("'url': 'https://a.example/f?code=K#K'", "'url': 'https://a.example/f'");
  assert_exported ("'lambda': '" ARN "'", NULL);
  assert_exported (
      SERVER ("'args': ['-y', '@scope/server-files@1.2', '--key-file', '/k', '--port=80',"
              " '--no-auth', '-v', 'https://a.example:8/x'],"
              " 'env': {'KEYBOARD': 'jp', 'PATH': '/bin', 'MAX_TOKENS': '9'}"),
      NULL);
  assert_exported (SERVER ("'env': {'API_KEY': 'K', 'TZ': 'UTC', 'DB': 'pg://u:K@h', 'X': "
                           "'sk-SYNTHETIC0123456789abcd'}, 'secrets': ['S']"),
                   SERVER ("'env': {'TZ': 'UTC'}, 'secrets': ['S', 'API_KEY', 'DB', 'X']"));
  assert_exported (
      SERVER ("'args': ['--token', 'K', '--api-key=K', '-e', 'DB_PASSWORD=K', 'pg://u:K@h',"
              " 'Authorization: Bearer K', 'https://a.example/?key=K', 'end']"),
      SERVER ("'args': ['--token', '', '--api-key=', '-e', 'DB_PASSWORD=', '', '', '', 'end']"));
}

/* `expected` is NULL where the text is refused. */
static void
assert_argument (const char *schema, const char *text, const char *expected)
{
  g_autofree char *json =
      dup_json ("{'properties': {'a': %s}, 'required': ['a'], '$defs': {'Unit': "
                "{'enum': ['kg', 2]}, 'Loop': {'$ref': '#/$defs/Loop'}}}",
                schema);
  g_autofree char *wanted = dup_json (expected != NULL ? "{'a':%s}" : "{}", expected ?: "");
  g_autoptr (TallyFunction) function = tally_function_new ("f", "");
  g_autoptr (JsonObject) arguments = json_object_new ();
  g_autoptr (GPtrArray) inputs = NULL;
  g_autofree char *found = NULL;

  function->input_schema = tally_json_parse_object (json, -1, NULL);
  inputs = tally_argument_form_list (function);
  g_assert_cmpint (tally_argument_form_read (inputs->pdata[0], text, arguments) == NULL, ==,
                   expected != NULL);
  found = tally_json_to_string (arguments, FALSE);
  g_assert_cmpstr (found, ==, wanted);
}

static void
test_arguments (void)
{
  assert_argument ("{'type': 'string'}", "12", "'12'");
  assert_argument ("{'type': 'string'}", "", NULL);
  assert_argument ("{'type': 'number'}", " １．５", "1.5");
  assert_argument ("{'type': 'number'}", "1,234", NULL);
  assert_argument ("{'type': 'number'}", "1e999", NULL);
  assert_argument ("{'type': ['null', 'integer']}", "1.5", NULL);
  assert_argument ("{'anyOf': [{'type': 'integer'}, {'type': 'null'}]}", "-3", "-3");
  assert_argument ("{'type': 'boolean'}", "No", "false");
  assert_argument ("{'$ref': '#/$defs/Unit'}", "2", "2");
  assert_argument ("{'$ref': '#/$defs/Loop'}", "x", "'x'");
  assert_argument ("{'type': 'array', 'items': {}}", "a, b\r\n\n7\n007\n", "['a, b',7,'007']");
  assert_argument ("{'type': 'array', 'items': {'type': 'integer'}}", "1\nx", NULL);
  assert_argument ("{'type': 'array', 'items': {'type': 'object'}}", "[{}]", "[{}]");
  assert_argument ("{'type': 'object'}", "{}, \"b\": 1", NULL);
  assert_argument ("{'type': 'object'}", "{\"a\": [0120, 18446744073709551616]}",
                   "{'a':['0120','18446744073709551616']}");
  assert_argument ("true", "x", "'x'");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  g_test_add_func ("/action-forms/list-stays-valid", test_list_stays_valid);
  g_test_add_func ("/action-forms/command-line", test_command_line);
  g_test_add_func ("/action-forms/every-difference-shows", test_every_difference_shows);
  scratch_add_test ("/action-forms/import-needs-acceptance", test_import_needs_acceptance);
  scratch_add_test ("/action-forms/bedrock-groups", test_bedrock_groups);
  g_test_add_func ("/action-forms/export-holds-no-key", test_export_holds_no_key);
  g_test_add_func ("/action-forms/arguments", test_arguments);

  return g_test_run ();
}
