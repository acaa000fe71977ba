#include "config.h"

#include "core/tally-test-expectation.h"
#include "run/tally-test-judge.h"
#include "turns.h"

typedef struct
{
  const char *answer;
  /* The inside of an expectation's object, with ' for ". */
  const char *expected;
  gboolean passes;
} Case;

/* clang-format off */
static const Case numbers[] = {
  { "The total is 42.", "'number': 42", TRUE },
  { "42", "'number': 42", TRUE },
  { "It is **42.0** exactly", "'number': 42", TRUE },
  { "The total is `42`", "'number': 42", TRUE },
  { "It weighs 42kg", "'number': 42", TRUE },
  { "The total is 142.", "'number': 42", FALSE },
  { "The total is 42.5.", "'number': 42", FALSE },
  { "The total is 0.42.", "'number': 42", FALSE },
  { "The total is 42,000.", "'number': 42", FALSE },
  { "The total is 42 million.", "'number': 42", FALSE },
  { "The total is -42.", "'number': 42", FALSE },
  { "The total is ~~42~~ 43.", "'number': 42", FALSE },
  { "See sales_42.csv, 42.csv and model X42.", "'number': 42", FALSE },
  { "See [it](http://example.com/42) or http://example.com/a/42", "'number': 42", FALSE },
  { "```python\nx = 42\n```", "'number': 42", FALSE },
  { "```python\nx = 7\n```\n```text\ntotal  42\n```", "'number': 42", TRUE },
  { "42. First\n43. Second", "'number': 42", FALSE },
  { "On 2024-03-12 at 12:30, and on March 12.", "'number': 12", FALSE },
  { "2024年3月12日に最大でした。", "'number': 12", FALSE },
  { "The top 5 are below, from step 5.", "'number': 5", FALSE },
  { "**14.2 µg/m³**", "'number': 14.2", TRUE },
  { "**3.5 時間**", "'number': 3.5", TRUE },
  { "## 3.5 時間帯の傾向\n## 3.5 Results", "'number': 3.5", FALSE },
  { "PM2.5 rose.", "'number': 2.5", FALSE },

  { "It came to $1,234.5.", "'number': 1234.5", TRUE },
  { "It came to 1,234.", "'number': 1.234", FALSE },
  { "It came to 1.234.", "'number': 1234", FALSE },
  { "It came to $3.4M.", "'number': 3400000", TRUE },
  { "The track is 400m long.", "'number': 400", TRUE },
  { "p = 1.2e-5", "'number': 0.000012", TRUE },
  { "売上は1.2万円です。", "'number': 12000", TRUE },
  { "売上は1.2万円です。", "'number': 1.2", FALSE },
  { "売上は１億２，０００万円です。", "'number': 120000000", TRUE },
  { "合計は４２件です。", "'number': 42", TRUE },
  { "| Shop | Sales |\n|---|--:|\n| A | 1,234.5 |\n| B | 7 |", "'number': 1234.5", TRUE },
  { "| Shop | n |\n|---|--:|\n| 1 | 234 |", "'number': 1234", FALSE },
  { "| 店 | 売上（千円） |\n|---|--:|\n| 天神 | 1,200 |", "'number': 1200000", TRUE },
  { "| 店 | 売上（千円） |\n|---|--:|\n| 天神 | 1,200 |", "'number': 1200", TRUE },

  { "The best year was 2023.", "'number': 2023", TRUE },
  { "最も多いのは2023年です。", "'number': 2023", TRUE },
  { "That is order ID 10452.", "'number': 10452", TRUE },
  { "On 2023-04-01, 1/4/2023 and April 1, 2023.", "'number': 2023", FALSE },
  { "2023年4月のFY2023_a、2023.csvです。", "'number': 2023", FALSE },

  { "It changed by -5.", "'number': -5", TRUE },
  { "It changed by −5.", "'number': -5", TRUE },
  { "It changed by 5.", "'number': -5", FALSE },
  { "It is minus 5 degrees.", "'number': -5", TRUE },
  { "It is minus 5 degrees.", "'number': 5", FALSE },
  { "From 3-5 items.", "'number': -5", FALSE },
  { "前年比は▲5です。", "'number': -5", TRUE },
  { "前年比は▲5です。", "'number': 5", FALSE },
  { "損益は△¥1,200です。", "'number': -1200", TRUE },
  { "▲5", "'number': -5", TRUE },
  { "天神 ▲5、博多 ▼7", "'number': -5", FALSE },
  { "天神 ▲5、博多 ▼7", "'number': -7", TRUE },
  { "気温はマイナス５度です。", "'number': -5", TRUE },
  { "Sales fell by 5%.", "'number': -5", TRUE },
  { "Sales fell by 5%.", "'number': 5", TRUE },
  { "Sales fell to 5.", "'number': -5", FALSE },
  { "Sales rose by 5%.", "'number': -5", FALSE },
  { "売上は5%減少しました。", "'number': -5", TRUE },
  { "売上は5件に減少しました。", "'number': -5", FALSE },
  { "| Shop | Profit |\n|---|--:|\n| A | (1,200) |", "'number': -1200", TRUE },

  { "It is 14.2.", "'number': 14.23", FALSE },
  { "It is 14.2.", "'number': 14.23, 'tolerance': 0.05", TRUE },
  { "It is 14.25.", "'number': 14.2, 'tolerance': 0.05", TRUE },
  { "It is 14.15.", "'number': 14.2, 'tolerance': 0.05", TRUE },
  { "It is 14.2501.", "'number': 14.2, 'tolerance': 0.05", FALSE },
  { "It is 0.3.", "'number': 0.3", TRUE },
  { "It is 1,234,567,890,124.", "'number': 1234567890123", FALSE },

  { "The share is 12.5%.", "'number': 12.5", TRUE },
  { "The share is 12.5%.", "'number': 0.125", TRUE },
  { "割合は１２．５％です。", "'number': 12.5, 'percent': true", TRUE },
  { "全体の3割です。", "'number': 30, 'percent': true", TRUE },
  { "The share is 0.125.", "'number': 12.5, 'percent': true", TRUE },
  { "| Shop | Share (%) |\n|---|--:|\n| A | 12.5 |", "'number': 12.5, 'percent': true", TRUE },
  { "The share is 50%.", "'number': 0.5, 'percent': true", FALSE },
  { "The share is 0.125%.", "'number': 12.5, 'percent': true", FALSE },
  { "There are 42 rows.", "'number': 42, 'percent': true", FALSE },
  { "There is 1 row.", "'number': 100, 'percent': true", FALSE },
  { "I am 100% sure.", "'number': 1", FALSE },
  { "The share is 30%.", "'number': 0, 'tolerance': 0.5", FALSE },
};

static const Case texts[] = {
  { "**Ten**jin won.", "'text': 'TENJIN'", TRUE },
  { "The *best*\nshop   won.", "'text': 'best shop won'", TRUE },
  { "ＴＥＮＪＩＮ", "'text': 'tenjin'", TRUE },
  { "ｶﾞｽの使用量", "'text': 'ガス'", TRUE },
  { "Cafe\xcc\x81 STRASSE", "'text': 'café straße'", TRUE },
  { "A &amp; B\\_1", "'text': 'a & b_1'", TRUE },
  { "North‑east", "'text': 'north-east'", TRUE },
  { "担当は山田　太郎です。", "'text': '山田太郎'", TRUE },
  { "最大は**「天神」**です。", "'text': '「天神」です'", TRUE },
  { "最大は大阪府です。", "'text': '大阪'", TRUE },
  { "福岡市博多区です。", "'text': '博多'", TRUE },
  { "最大はTenjinです。", "'text': 'tenjin'", TRUE },
  { "| a | b |\n|---|---|\n| Tenjin | 1 |", "'text': 'Tenjin'", TRUE },
  { "```\nTenjin\n```", "'text': 'Tenjin'", TRUE },
  { "Mostly female, few male.", "'text': 'male'", TRUE },
  { "Mostly female.", "'text': 'male'", FALSE },
  { "最大は東京都です。", "'text': '京都'", FALSE },
  { "最大はインドネシアです。", "'text': 'インド'", FALSE },
  { "Shop A12", "'text': 'A1'", FALSE },
  { "It is 42.5 or 1,42", "'text': '42'", FALSE },
  { "[Here](http://tenjin.example)", "'text': 'tenjin'", FALSE },
  { "**Bold**", "'text': '*'", FALSE },
  { "~~Tenjin~~ Hakata", "'text': 'Tenjin'", FALSE },
  { "| 天 | 神 |\n|---|---|", "'text': '天神'", FALSE },
  { "I am **Sorry**.", "'notText': 'sorry'", FALSE },
  { "申し訳ありません。", "'notText': '申し訳'", FALSE },
  { "Finance is fine.", "'notText': 'NaN'", TRUE },
};
/* clang-format on */

static TallyAttempt *
judge (TallyConversation *conversation, const char *expected)
{
  g_autofree char *json = g_strdelimit (g_strdup_printf ("{%s}", expected), "'", '"');
  g_autoptr (JsonObject) fields = tally_json_parse_object (json, -1, NULL);
  g_autoptr (GPtrArray) expectations = tally_expectations_new ();

  g_ptr_array_add (expectations, tally_expectation_new_from_fields (fields, "", NULL));
  g_assert_nonnull (expectations->pdata[0]);

  return tally_test_judge (conversation, expectations);
}

static const char *
get_verdict (TallyAttempt *attempt)
{
  g_assert_cmpuint (attempt->verdicts->len, ==, 1);

  return ((TallyVerdict *) attempt->verdicts->pdata[0])->text;
}

static void
assert_judged (TallyConversation *conversation, const char *expected, const char *verdict)
{
  g_autoptr (TallyAttempt) attempt = judge (conversation, expected);
  g_autofree char *found =
      g_strconcat (tally_outcome_to_string (attempt->outcome), ": ", get_verdict (attempt), NULL);

  g_assert_cmpstr (found, ==, verdict);
}

static void
run_cases (const Case *cases, gsize n_cases)
{
  for (const Case *c = cases; c < cases + n_cases; c++)
    {
      g_autoptr (TallyConversation) conversation = turns_begin ("How much?");
      g_autoptr (TallyAttempt) attempt = NULL;

      ADD (conversation, TALLY_EVENT_ANSWER, "s:text", c->answer);
      attempt = judge (conversation, c->expected);
      if (attempt->outcome != (c->passes ? TALLY_OUTCOME_PASSED : TALLY_OUTCOME_FAILED))
        {
          g_test_message ("%s {%s}: %s", c->answer, c->expected, get_verdict (attempt));
          g_test_fail ();
        }
    }
}

static void
test_numbers (void)
{
  run_cases (numbers, G_N_ELEMENTS (numbers));
}

static void
test_texts (void)
{
  run_cases (texts, G_N_ELEMENTS (texts));
}

static void
test_verdicts (void)
{
  g_autoptr (TallyConversation) chat = turns_begin ("How much?");

  turns_add_step (chat, "1234.5");
  turns_answer (chat, "Females spent 1,234.5 and 777. 前年比▲8%");
  assert_judged (chat, "'number': 1234, 'tolerance': 1",
                 "passed: Expected 1,234 ± 1, and the answer says 1,234.5.");
  assert_judged (chat, "'number': 8, 'percent': true",
                 "failed: Expected 8%, but the closest number in the answer is ▲8%.");
  assert_judged (
      chat, "'text': 'males'",
      "failed: Expected “males”, but the answer has it only inside a longer word or number.");
  assert_judged (chat, "'noUnsupportedNumber': true",
                 "failed: Expected no unsupported number, but no output has these: 777; 8%");

  ADD (chat, TALLY_EVENT_QUESTION, "s:text", "And now?");
  turns_answer (chat, "Nothing.");
  assert_judged (chat, "'number': 777", "failed: Expected 777, but the answer states no amount.");
  assert_judged (chat, "'noUnsupportedNumber': true",
                 "passed: The answer has no unsupported number, as expected.");
}

static void
test_doubtful_calculations (void)
{
  g_autoptr (TallyConversation) chat = turns_begin ("In yen?");

  ADD (chat, TALLY_EVENT_ANSWER, "s:text", "Done.", "a:assumed", turns_list ("150"));
  assert_judged (chat, "'noUnsupportedNumber': true",
                 "failed: Expected no unsupported number, but the answer has a warning. Calculated "
                 "with a rate or factor that the agent chose itself: 150. Check it before you rely "
                 "on the result.");

  ADD (chat, TALLY_EVENT_QUESTION, "s:text", "With tax?");
  ADD (chat, TALLY_EVENT_ANSWER, "s:text", "Done.", "a:repeated", turns_list ("price"));
  assert_judged (chat, "'noUnsupportedNumber': true",
                 "failed: Expected no unsupported number, but the answer has a warning. The agent "
                 "changed a column twice in the same way, as if adding a tax twice: price. Unless "
                 "you asked for that, the result is wrong: ask again in a new chat.");
}

static void
test_charts (void)
{
  g_autoptr (TallyConversation) chat = turns_begin ("Plot it");

  ADD (chat, TALLY_EVENT_FILE, "s:path", "a", "b:chart", TRUE, "b:provisional", TRUE);
  turns_answer (chat, "Done.");
  assert_judged (chat, "'chart': true", "failed: Expected a chart, but none was finished.");

  ADD (chat, TALLY_EVENT_QUESTION, "s:text", "Again");
  ADD (chat, TALLY_EVENT_FILE, "s:path", "b", "b:chart", TRUE);
  ADD (chat, TALLY_EVENT_FILE, "s:path", "c", "b:chart", TRUE, "a:warnings",
       turns_list ("Labels overlap."));
  turns_answer (chat, "Done.");
  assert_judged (chat, "'chart': true",
                 "failed: Expected no warning, but a chart has this one: Labels overlap.");

  ADD (chat, TALLY_EVENT_QUESTION, "s:text", "Again");
  ADD (chat, TALLY_EVENT_FILE, "s:path", "d", "b:chart", TRUE, "a:warnings", turns_list ("Empty."));
  ADD (chat, TALLY_EVENT_FILE, "s:path", "e", "b:chart", TRUE, "a:replaces", turns_list ("d"));
  turns_answer (chat, "Done.");
  assert_judged (chat, "'chart': true", "passed: There is a chart with no warning, as expected.");
}

static void
test_files (void)
{
  g_autoptr (TallyConversation) chat = turns_begin ("Make it");

  ADD (chat, TALLY_EVENT_FILE, "s:name", "Report.XLSX");
  turns_answer (chat, "Done.");
  assert_judged (chat, "'file': '*.xlsx'", "passed: The file “Report.XLSX” was made, as expected.");
  assert_judged (chat, "'file': 'port.xlsx'",
                 "failed: Expected the file “port.xlsx”, but got only: Report.XLSX");

  ADD (chat, TALLY_EVENT_QUESTION, "s:text", "Again");
  ADD (chat, TALLY_EVENT_FILE, "s:name", "table-1.csv", "b:table", TRUE);
  ADD (chat, TALLY_EVENT_FILE, "s:name", "plot.png", "b:chart", TRUE);
  turns_answer (chat, "See [it](report.csv).");
  assert_judged (chat, "'file': true", "failed: Expected a file, but none was made.");
  assert_judged (chat, "'file': '*.csv'",
                 "failed: Expected the file “*.csv”, but got only: plot.png");
  assert_judged (chat, "'file': 'plot.png'", "passed: The file “plot.png” was made, as expected.");
}

static void
test_steps_and_tokens (void)
{
  g_autoptr (TallyConversation) chat = turns_begin ("Hello");
  g_autoptr (TallyAttempt) counted = NULL, uncounted = NULL;

  turns_answer (chat, "Hello.");
  assert_judged (chat, "'maxSteps': 0", "passed: Expected at most 0 steps; it took 0.");

  ADD (chat, TALLY_EVENT_QUESTION, "s:text", "Work");
  turns_add_step (chat, "");
  ADD (chat, TALLY_EVENT_CALL, "s:id", "a second call of one step");
  turns_add_step (chat, "");
  turns_answer (chat, "Done.");
  assert_judged (chat, "'maxSteps': 1", "failed: Expected at most 1 step; it took 2.");
  counted = judge (chat, "'maxSteps': 2");
  g_assert_cmpint (counted->outcome, ==, TALLY_OUTCOME_PASSED);
  g_assert_cmpint (counted->input_tokens, ==, 400);
  g_assert_cmpint (counted->output_tokens, ==, 40);

  ADD (chat, TALLY_EVENT_REPLY, "s:text", "Without counts");
  uncounted = judge (chat, "'maxSteps': 2");
  g_assert_cmpint (uncounted->input_tokens, ==, -1);
}

static void
test_endings (void)
{
  g_autoptr (TallyConversation) chat = tally_conversation_new ("id", "agent", ".");
  const char *expected = "'notText': 'wrong'";

  assert_judged (chat, expected, "error: This question was not answered.");
  ADD (chat, TALLY_EVENT_QUESTION, "s:text", "One");
  turns_answer (chat, "Fine.");
  ADD (chat, TALLY_EVENT_QUESTION, "s:text", "Two");
  assert_judged (chat, expected, "error: This question was not answered.");
  ADD (chat, TALLY_EVENT_FAILURE, "s:text", "No server.", "s:remedy", TALLY_REMEDY_MODEL);
  assert_judged (chat, expected, "error: No server.");
  ADD (chat, TALLY_EVENT_NOTICE, "s:kind", TALLY_NOTICE_STOPPED, "s:text", "Stopped.");
  assert_judged (chat, expected, "error: Stopped.");
  ADD (chat, TALLY_EVENT_NOTICE, "s:kind", TALLY_NOTICE_STEP_LIMIT, "s:text", "Too long.");
  assert_judged (chat, expected, "failed: Too long.");

  ADD (chat, TALLY_EVENT_NOTICE, "s:kind", TALLY_NOTICE_DRAFT_KEPT, "s:text", "Cut off.",
       "s:remedy", TALLY_REMEDY_RETRY);
  turns_answer (chat, "Wrong.");
  assert_judged (chat, expected, "error: Cut off.");
  assert_judged (chat, "'text': 'wrong'", "passed: The answer says “wrong”, as expected.");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/judge/numbers", test_numbers);
  g_test_add_func ("/judge/texts", test_texts);
  g_test_add_func ("/judge/verdicts", test_verdicts);
  g_test_add_func ("/judge/charts", test_charts);
  g_test_add_func ("/judge/doubtful-calculations", test_doubtful_calculations);
  g_test_add_func ("/judge/files", test_files);
  g_test_add_func ("/judge/steps-and-tokens", test_steps_and_tokens);
  g_test_add_func ("/judge/endings", test_endings);

  return g_test_run ();
}
