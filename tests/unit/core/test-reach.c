#include "config.h"

#include "core/tally-action-group.h"
#include "core/tally-reach.h"

/* Gives the group one function. */
static void
add_group (JsonArray *groups, TallyExecutorKind kind, const char *target, TallyReach reach)
{
  g_autoptr (TallyActionGroup) group = tally_action_group_new (kind);
  TallyFunction *function = tally_function_new ("f", "");

  g_free (group->name);
  g_free (group->target);
  group->name = g_strdup_printf ("group%u", json_array_get_length (groups));
  group->target = g_strdup (target);
  group->enabled = reach != TALLY_REACH_NONE;
  function->needs_consent = reach == TALLY_REACH_ASKED;
  g_ptr_array_add (group->functions, function);
  json_array_add_object_element (groups, tally_action_group_to_fields (group));
}

static void
assert_reach (JsonArray *groups, TallyReach reach, const char *expected)
{
  g_autoptr (TallyAgent) agent = g_object_new (TALLY_TYPE_AGENT, "action-groups", groups, NULL);
  g_autofree char *recipients = tally_reach_dup_recipients (agent);

  g_assert_cmpint (tally_reach_of (agent), ==, reach);
  g_assert_cmpstr (recipients, ==, expected);
}

static void
test_reach (void)
{
  g_autoptr (JsonArray) groups = json_array_new ();

  add_group (groups, TALLY_EXECUTOR_URL, "https://off.example/", TALLY_REACH_NONE);
  assert_reach (groups, TALLY_REACH_NONE, NULL);

  add_group (groups, TALLY_EXECUTOR_URL, "https://rates.example/a", TALLY_REACH_UNASKED);
  add_group (groups, TALLY_EXECUTOR_URL, "https://rates.example:8443/b", TALLY_REACH_UNASKED);
  assert_reach (groups, TALLY_REACH_UNASKED, "rates.example");

  add_group (groups, TALLY_EXECUTOR_MCP, "npx", TALLY_REACH_ASKED);
  add_group (groups, TALLY_EXECUTOR_LAMBDA, "arn:aws:lambda:us-east-1:123456789012:function:f",
             TALLY_REACH_ASKED);
  add_group (groups, TALLY_EXECUTOR_URL, "https://more.example/", TALLY_REACH_ASKED);
  assert_reach (groups, TALLY_REACH_UNASKED | TALLY_REACH_ASKED,
                "rates.example, the program of “group3”, AWS Lambda and 1 other");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/reach/reach", test_reach);

  return g_test_run ();
}
