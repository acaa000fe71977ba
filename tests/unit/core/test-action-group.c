#include "config.h"

#include "core/tally-action-group.h"
#include "core/tally-agent.h"

#define URL "'actionGroupExecutor': {'url': 'https://rates.example/api'}"
#define FUNCTIONS(list) "'functionSchema': {'functions': [" list "]}"
#define GROUP(executor, list) "{'actionGroupName': 'rates', " executor ", " FUNCTIONS (list) "}"

#define WHOLE                                                                                      \
  "{'actionGroupName': 'files', 'description': '社内', 'actionGroupState': 'disabled', "         \
  "'timeoutSeconds': 5, 'actionGroupExecutor': {'mcp': {'command': 'server', 'args': ['-v'], "     \
  "'env': {'MODE': 'a=b'}, 'secrets': ['TOKEN']}}, " FUNCTIONS (                                   \
      "{'name': 'list.all', 'inputSchema': {'type': 'object'}}, {'name': 'rate', "                 \
      "'requireConfirmation': 'DISABLED', 'parameters': {'n': {'type': 'Integer', "                \
      "'required': true}, 'codes': {'type': 'array', 'description': 'ISO'}}}") "}"

static JsonObject *
parse (const char *text)
{
  g_autofree char *json = g_strdelimit (g_strdup (text), "'", '"');

  return tally_json_parse_object (json, -1, NULL);
}

static void
assert_reads_back (const TallyActionGroup *group)
{
  g_autoptr (JsonObject) written = tally_action_group_to_fields (group);
  g_autoptr (TallyActionGroup) again = tally_action_group_new_from_fields (written, "", NULL);
  g_autoptr (JsonObject) rewritten = tally_action_group_to_fields (again);

  g_assert_true (json_object_equal (written, rewritten));
}

static void
test_read (void)
{
  g_autoptr (JsonObject) fields = parse (WHOLE);
  g_autoptr (TallyActionGroup) group = tally_action_group_new_from_fields (fields, "", NULL);
  const TallyFunction *listed = group->functions->pdata[0];
  const TallyFunction *rate = group->functions->pdata[1];
  g_autoptr (JsonObject) schema = tally_function_dup_schema (rate);
  g_autoptr (JsonObject) expected =
      parse ("{'type': 'object', 'required': ['n'], 'properties': {'n': {'type': 'integer'}, "
             "'codes': {'type': 'array', 'description': 'ISO'}}}");

  g_assert_false (group->enabled);
  g_assert_cmpuint (group->timeout_s, ==, 5);
  g_assert_cmpint (group->kind, ==, TALLY_EXECUTOR_MCP);
  g_assert_cmpstr (group->environment[0], ==, "MODE=a=b");
  g_assert_true (listed->needs_consent);
  g_assert_false (rate->needs_consent);
  g_assert_true (json_object_equal (schema, expected));
  assert_reads_back (group);
}

static void
test_faults_name_their_field (void)
{
  const char *const cases[][2] = {
    { "3", "actionGroups[0] " },
    { "{" URL "}", "actionGroups[0].actionGroupName:" },
    { GROUP ("'actionGroupExecutor': {}", ""), "actionGroups[0].actionGroupExecutor:" },
    { GROUP ("'actionGroupExecutor': {'url': 'file:///a'}", ""), ".actionGroupExecutor.url:" },
    { GROUP ("'actionGroupExecutor': {'url': 'https://a:b@c.example'}", ""), ".url:" },
    { GROUP ("'actionGroupExecutor': {'lambda': 'rates'}", ""), ".lambda:" },
    { GROUP ("'actionGroupExecutor': {'mcp': {'command': 'a', 'args': [1]}}", ""), ".mcp.args:" },
    { GROUP ("'actionGroupExecutor': {'mcp': {'command': 'a', 'env': {'A=': ''}}}", ""),
      ".mcp.env:" },
    { GROUP (URL ", 'timeoutSeconds': 0", ""), ".timeoutSeconds:" },
    { GROUP (URL, "{'name': '為替'}"), ".functionSchema.functions[0].name:" },
    { GROUP (URL, "{'name': 'a'}, {'name': 'a'}"), ".functions[1].name:" },
    { GROUP (URL, "{'name': 'a', 'requireConfirmation': false}"), ".requireConfirmation " },
    { GROUP (URL, "{'name': 'a', 'parameters': {'b': {'type': 'date'}}}"), ".parameters.b.type " },
    { GROUP (URL, "{'name': 'a', 'parameters': {'b': {'required': 1}}}"), ".b.required:" },
    { GROUP (URL, "") ", " GROUP (URL, ""), "actionGroups[1].actionGroupName:" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *text =
          g_strdup_printf ("{'agentName': 'A', 'actionGroups': [%s]}", cases[i][0]);
      g_autoptr (JsonObject) fields = parse (text);
      g_autoptr (GError) error = NULL;

      g_assert_null (tally_agent_new_from_fields (fields, &error));
      if (strstr (error->message, cases[i][1]) == NULL)
        g_error ("%s does not name %s", error->message, cases[i][1]);
    }
}

/* Puts a value of another kind somewhere in the tree. */
static void
spoil (JsonObject *object, GRand *rand)
{
  const char *const values[] = { "null", "0", "1.5", "true", "\"\"", "\"x\"", "[]", "[{}]", "{}" };
  g_autoptr (GList) names = json_object_get_members (object);
  const char *name =
      g_list_nth_data (names, g_rand_int_range (rand, 0, (int) g_list_length (names)));
  JsonObject *inner =
      tally_json_get_object (object, name)
          ?: tally_json_get_object_at (tally_json_get_array (object, name), g_rand_boolean (rand));
  g_autofree char *key = g_strdup (name);

  if (inner != NULL && g_rand_int_range (rand, 0, 5) > 0)
    spoil (inner, rand);
  else
    json_object_set_member (
        object, key,
        json_from_string (values[g_rand_int_range (rand, 0, G_N_ELEMENTS (values))], NULL));
}

static void
test_spoilt_is_refused_or_reads_back (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (9);

  for (int i = 0; i < 1000; i++)
    {
      g_autoptr (JsonObject) fields = parse (WHOLE);
      g_autoptr (TallyActionGroup) group = NULL;
      g_autoptr (GError) error = NULL;

      spoil (fields, rand);
      group = tally_action_group_new_from_fields (fields, "group", &error);
      if (group != NULL)
        assert_reads_back (group);
      else
        g_assert_true (g_str_has_prefix (error->message, "group."));
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  g_test_add_func ("/action-group/read", test_read);
  g_test_add_func ("/action-group/faults-name-their-field", test_faults_name_their_field);
  g_test_add_func ("/action-group/spoilt", test_spoilt_is_refused_or_reads_back);

  return g_test_run ();
}
