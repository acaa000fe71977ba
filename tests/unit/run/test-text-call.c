#include "config.h"

#include "run/tally-text-call.h"

static const char *const tools[] = { TALLY_TOOL_RUN_PYTHON, "rate", "sql", NULL };

static void
assert_reads (const char *text, const char *rationale, const char *code)
{
  g_autoptr (TallyTextCall) found = tally_text_call_find (text, tools);

  g_assert_cmpstr (found != NULL ? found->rationale : NULL, ==, rationale);
  g_assert_cmpstr (found != NULL ? tally_json_get_string (found->call->arguments, "code") : NULL,
                   ==, code);
}

static void
test_read (void)
{
  assert_reads ("Adding.\n```python\n1 + 1\n```\nOutput: 3", "Adding.", "1 + 1");
  assert_reads ("```py\nif a:\n    b\n```\n```python\nc\n```", "", "if a:\n    b");
  assert_reads ("1. Add\n   ```Python\n   if a:\n       b\n   ```", "1. Add", "if a:\n    b");
  assert_reads ("計算します。```python\nx```", "計算します。", "x");
  assert_reads ("```python\nnever_closed()", "", "never_closed()");
  assert_reads ("The total is `3`.\n```\n3\n```", NULL, NULL);
  assert_reads ("```python\n\n```", NULL, NULL);
}

static void
test_json_and_tags (void)
{
  const char *const calls[] = {
    "{\"name\": \"run_python\", \"arguments\": {\"code\": \"f('\\d}')\"}}",
    "<tool_call>\n{\"name\":\"run_python\",\"parameters\":{\"code\":\"f('\\\\d}')\"}}</tool_call>",
    "```json\n{\"tool\": \"run_python\", \"code\": \"f('\\d}')\"}\n```",
    ("[TOOL_CALLS][{\"function\":{\"name\":\"run_python\","
     "\"arguments\":\"{\\\"code\\\":\\\"f('\\\\\\\\d}')\\\"}\"}}]"),
    "{\"code\": \"f('\\d}')\"}",
    "<tool_call>\n<function=run_python>\n<parameter=code>\nf('\\d}')\n</parameter>\n</function>",
    "<invoke name=\"run_python\"><parameter name=\"code\">f('\\d}')</parameter></invoke>",
    "<code>\nf('\\d}')\n</code>",
    "<run_python>\n```python\nf('\\d}')\n```\n</run_python>",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (calls); i++)
    {
      g_autofree char *text =
          g_strconcat ("Let me see.\n", calls[i], "\nOutput: 17\n```python\nx\n```", NULL);

      assert_reads (text, "Let me see.", "f('\\d}')");
    }
}

static void
test_data_is_no_call (void)
{
  assert_reads ("{\"code\": \"A1\"}", NULL, NULL);
  assert_reads ("```json\n{\"name\": \"North\", \"code\": \"f(x)\"}\n```", NULL, NULL);
  assert_reads ("<code>df</code> holds the table.", NULL, NULL);
}

static void
test_other_tools (void)
{
  g_autoptr (JsonObject) arguments = tally_json_new ("s:currency", "円```", NULL);
  g_autofree char *fence = tally_text_call_write ("rate", arguments);
  const char *const calls[] = {
    fence,
    "rate\n{\"currency\": \"円```\"}",
    "```python\n```rate\n{\"currency\": \"円```\"}\n```",
    "```rate {\"currency\": \"円```\"}```",
    "<tool_call>{\"name\": \"rate\", \"arguments\": {\"currency\": \"円```\"}}</tool_call>",
    "```json\n{\"tool\": \"rate\", \"parameters\": {\"currency\": \"円```\"}}\n```",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (calls); i++)
    {
      g_autofree char *text = g_strconcat ("Asking.\n", calls[i], "\n```python\nx\n```", NULL);
      g_autoptr (TallyTextCall) found = tally_text_call_find (text, tools);

      g_assert_cmpstr (found->rationale, ==, "Asking.");
      g_assert_cmpstr (found->call->name, ==, "rate");
      g_assert_true (json_object_equal (found->call->arguments, arguments));
    }
}

static void
test_only_known_tools (void)
{
  const char *const no_code[] = { "rate", NULL };
  g_autoptr (TallyTextCall) bare = tally_text_call_find ("```rate\n```", no_code);
  g_autoptr (TallyTextCall) broken = tally_text_call_find ("```rate\n{currency}\n```", no_code);

  g_assert_cmpuint (json_object_get_size (bare->call->arguments), ==, 0);
  g_assert_null (broken->call->arguments);
  g_assert_null (tally_text_call_find ("```python\nf()\n```\n{\"code\": \"f()\"}", no_code));
  assert_reads ("```sql\nSELECT 1\n```", NULL, NULL);
  assert_reads ("```other\n{}\n```", NULL, NULL);
  assert_reads ("{\"name\": \"rate\", \"value\": 1.5}", NULL, NULL);
}

static void
test_garbage (void)
{
  const char *const pieces[] = {
    "{",  "}",    "\"name\"", "\"code\"",     ":",      ",",       "\"run_python\"", "\"",
    "\\", "\n",   "```",      "python",       "<code>", "</code>", "<tool_call>",    "表",
    "[",  "rate", "\"rate\"", "\"arguments\""
  };
  g_autoptr (GRand) rand = g_rand_new_with_seed (5);

  for (int i = 0; i < 1000; i++)
    {
      g_autoptr (GString) text = g_string_new (NULL);
      g_autoptr (TallyTextCall) found = NULL;

      while (g_rand_int_range (rand, 0, 40) > 0)
        g_string_append (text, pieces[g_rand_int_range (rand, 0, G_N_ELEMENTS (pieces))]);

      found = tally_text_call_find (text->str, tools);
      g_assert_true (found == NULL
                     || (found->end <= text->len && strstr (text->str, found->rationale) != NULL));
    }
}

static void
test_written_code_reads_back (void)
{
  const char *const pieces[] = { "x", " ", "\n", "`", "```", "```python\n", "表", "\\", "\"" };
  g_autoptr (GRand) rand = g_rand_new_with_seed (3);

  for (int i = 0; i < 500; i++)
    {
      g_autoptr (GString) code = g_string_new ("start");
      g_autoptr (JsonObject) arguments = NULL;
      g_autofree char *fence = NULL;

      while (g_rand_int_range (rand, 0, 12) > 0)
        g_string_append (code, pieces[g_rand_int_range (rand, 0, G_N_ELEMENTS (pieces))]);
      g_string_append (code, "end");

      arguments = tally_json_new ("s:code", code->str, NULL);
      fence = tally_text_call_write (TALLY_TOOL_RUN_PYTHON, arguments);
      assert_reads (fence, "", code->str);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  g_test_add_func ("/text-call/read", test_read);
  g_test_add_func ("/text-call/json-and-tags", test_json_and_tags);
  g_test_add_func ("/text-call/data-is-no-call", test_data_is_no_call);
  g_test_add_func ("/text-call/other-tools", test_other_tools);
  g_test_add_func ("/text-call/only-known-tools", test_only_known_tools);
  g_test_add_func ("/text-call/garbage", test_garbage);
  g_test_add_func ("/text-call/written-code-reads-back", test_written_code_reads_back);

  return g_test_run ();
}
