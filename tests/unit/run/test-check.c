#include "config.h"

#include "../scratch.h"
#include "checking.h"
#include "core/tally-answer.h"

#include <math.h>

static void
assert_verdicts (const char *output, const char *text, const char *expected)
{
  g_autoptr (TallyConversation) conversation = turns_begin ("How much?");

  add_step (conversation, "work()", output);
  assert_marks (conversation, text, FALSE, expected);
}

static void
test_ways_to_write_a_number (void)
{
  static const char *const cases[][3] = {
    { "15", "It is 17, not 15.", "17? 15" },
    { "14.249", "14, 14.2, 14.25, 14.3 or 14.20", "14 14.2 14.25 14.3? 14.20?" },
    { "0.40566 14.3 7.69", "40.56%, 40.55%, 14.2, 7.6", "40.56% 40.55%? 14.2? 7.6?" },
    { "2.5", "2 or 3 or 4", "2 3 4?" },
    { "1234567.891", "1,234,567.89; 1.234.567,9; 1 234 568; 1'234'568; 12,34,568",
      "1,234,567.89 1.234.567,9 1 234 568 1'234'568 12,34,568" },
    { "1234567", "$1.2M, 1.23 million, 1,235k, 123万, 1.3 million",
      "1.2M 1.23 million 1,235k 123万 1.3 million?" },
    { "120034000", "1億2,000万円、１億２００３万、1.2億、1億2千万、1億3,000万",
      "1億2,000万 １億２００３万 1.2億 1億2千万 1億3,000万?" },
    { "35000 12345", "3万5千と1万2345と3万6千", "3万5千 1万2345 3万6千?" },
    { "0.1234", "12.3%, 12,3 %, １２．３％, 12 percent, 1.23%, 12.3",
      "12.3% 12,3 % １２．３％ 12 percent 1.23%? 12.3?" },
    { "31.5%", "0.315 と 3割 と 31.5ポイント", "0.315 3割 31.5" },
    { "-3.2 7", "−3.2, fell by 3.2, +3.2, -7, -$3.2", "−3.2 3.2 +3.2? -7? -$3.2" },
    { "1.234e-05", "1.2e-5, 1.23×10⁻⁵, 1.2 x 10^-5, 0.000012, 1.2e-4",
      "1.2e-5 1.23×10⁻⁵ 1.2 x 10^-5 0.000012 1.2e-4?" },
    { "0.05 0.1 30000 50000", "5-10% と 3〜5万円と 4–5万", "5 10% 3 5万 4? 5万" },
    { "2134 154", "2,100, 2,000, 150, about 150, over 2,000, 約170",
      "2,100 2,000? 150? 150 2,000 170?" },
    { "a,10,200", "10 and 200", "10 200" },
    { "1,200", "1200 and 200", "1200 200?" },
    { "2024-01-17 09:45:00\ndtype: int64", "17, 45, 64", "17? 45? 64?" },
    { "15", "15 million", "15 million?" },
    { "売上（千円）\n120000", "1.2億円、12万円", "1.2億 12万" },
    { "0.25 1200000", "|Rank|Share (%)|Sales ($M)|\n|-|-|-|\n|1|25|1.2|\n|2|26|1.3|",
      "25 1.2 26? 1.3?" },
    { "12000", "**1.2**万円 and `12000`, `f(3)`, **1.3**万", "1.2万 12000 1.3万?" },
    { "2023", "The total is 2024; 2022件; in 2021", "2024? 2022?" },
    { "2  a\n3  b\n5  1.2", "$5,000, 3,000円, 1,200, 3k, $2M, $2m, 5m deep",
      "5,000? 3,000? 1,200? 3k? 2M? 2m? 5m" },
    { "sales_k\n3", "3k", "3k" },
    { "3k 1.234", "3k and 1,234", "3k 1,234" },
    { "456789 3456789", "456,789円-3,456,789円、差は-456,789円", "456,789 3,456,789 -456,789?" },
    { "47458020", "It exceeded 50 million; over 40 million; over 45 million; under 47 million",
      "50 million? 40 million 45 million 47 million?" },
    { "47458020", "5,000万円以上、5,000万円未満、4,000万円超、5,000万円を超えていない",
      "5,000万? 5,000万 4,000万 5,000万" },
    { "0.073", "under 10%, over 10%, less than 5%, no more than 8%", "10% 10%? 5%? 8%" },
    { "-7.3", "below -5, above -5, fell by over 7", "-5 -5? 7" },
    { "23544000", "|A|Sales (¥M)|\n|-|-|\n|S|23.5|\n|N|23.9|", "23.5 23.9?" },
    { "23544000", "## Sales (¥M)\n\n|A|B|\n|-|-|\n|S|23.5|", "23.5" },
    { "23544000", "（単位：千円）\n\n|A|B|\n|-|-|\n|南|23,544|\n|北|23,644|", "23,544 23,644?" },
    { "23544000", "|A|B|\n|-|-|\n|南|23,544|\n\n※単位：千円", "23,544" },
    { "47458020 0.4961", "|A|B|\n|-|-|\n|総売上（万円）|4,746|\n|構成比（%）|49.6|\n|客|4,746|",
      "4,746 49.6 4,746?" },
    { "1995-01-03", "|A|Orders|Year|\n|-|-|-|\n|N|1942|1950|\n\n1995 sales", "1942? 1995" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    assert_verdicts (cases[i][0], cases[i][1], cases[i][2]);
}

static void
test_what_is_no_claim (void)
{
  static const char *const texts[] = {
    "1. a\n2. b\n\n### 3. Result\n\n(4) more",
    "PM2.5, PM 2.5, Q3, A-12, CO2, #7, 3D, 01234, v1.2.3, 2024_sales.csv, https://a.example/17",
    "On 2024-01-17, 17/01/2024, 17.01.2024, 3/15, March 5, 2024, 5 March, May 3–7, in 2023-24",
    "At 9:30, 17:45:10, 3 pm, in the 1990s, from 2019 to 2021",
    "2024年3月5日の10時30分、令和6年、２０２３年度、4〜6月、第3四半期",
    "The 1st, the 22nd, the top 5, step 2, week 12, 3位、2番目、上位10、30代",
    "A 7-day mean per 1,000 people, p < 0.05, a 95% confidence interval",
    "1人あたり、1時間ごと、もう1つ",
    "```python\nx = 17\n```",
    "### 1.1 Sales\n\n**2.3 地域**\n\nSection 2.7, the 80/20 rule, within 30 days, Jan '24",
    "24年3月期",
    "p < 0.0001, p<1e-6, p < 10^-5, 0.0001未満",
    "2024 sales, the 1987 crisis, in 1999 prices, 1987 was good, on March 5 sales rose",
    "at index 117",
    "平均気温が最も高いのは15日でした。期間は3日から9日、平均1日あたり",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
    assert_verdicts ("", texts[i], "");

  assert_verdicts ("", "10km in 3 days, 5日間、6時間、USD17, 2x, in May 15%",
                   "10? 3? 5? 6? 17? 2? 15%?");
  assert_verdicts ("", "1987 orders. 来客数は1950でした。平均リードタイムは13日",
                   "1987? 1950? 13?");
  assert_verdicts ("", "In March 47 orders, in May 12 orders. Jan 63, Feb 58", "47? 12? 63? 58?");
  assert_verdicts ("", "1 USD = 151.25 JPY、1ドル＝151円, 1 order, 2 kg = 17",
                   "151.25? 151? 1? 2? 17?");
  assert_verdicts ("", "1ドルは約151円、1 USD is 151 yen, 1 euro buys 163; 差は1円。1 order is 17",
                   "151? 151? 163? 1? 1? 17?");
  assert_verdicts ("", "Each month 873 customers, price index 117, INR8765, Q1 764 orders",
                   "873? 117? 8765? 764?");
}

static void
add_table (TallyConversation *conversation, const char *csv, gint64 n_rows)
{
  JsonArray *columns = json_array_new ();

  json_array_add_null_element (columns);
  g_assert_true (g_file_set_contents ("values", csv, -1, NULL));
  ADD (conversation, TALLY_EVENT_FILE, "b:chart", TRUE, "s:name", "図 a.png", "o:values",
       tally_json_new ("s:path", "values", "i:rows", n_rows, "a:columns", columns, NULL));
}

static void
test_sources (void)
{
  g_autoptr (TallyConversation) conversation = turns_begin ("Which are over 35?");

  ADD (conversation, TALLY_EVENT_ATTACHMENT, "s:name", "a.csv", "s:text", "294 rows, max 61.5");
  add_step (conversation, "old()", "71\n82");
  ADD (conversation, TALLY_EVENT_QUESTION, "s:text", "And now?");
  add_step (conversation, "q = f(0.9)  # 99\nplt.figure(figsize=(13, 6))\nprint(46)", "46");
  add_step (conversation, "new()", "title\n82\n61.5");
  add_table (conversation, "y\n27.18\n", 1);

  assert_marks (conversation, "82; 61.5; 71", TRUE,
                "Printed by step 2, line 2 Printed by step 2, line 3 "
                "Printed by step 1, line 1 (question 1)");
  assert_marks (conversation, "27.2; 35; 294; 8.5%", TRUE,
                "Plotted by step 2 In your own words (question 1) "
                "In what the model was shown of “a.csv” In the agent’s instructions");
  assert_marks (conversation, "46; 90%", TRUE,
                "Printed by step 1, but also typed into its code "
                "Typed into the code of step 1, not computed");
  assert_marks (conversation, "99; 13", FALSE, "99? 13?");

  add_table (conversation, "y\n27.18\n", 5000);
  assert_marks (conversation,
                "[a](sandbox:/mnt/%E5%9B%B3%20a.png) [b](out/b.xlsx) [c](input/a.csv) "
                "![d](d.png) [e](mailto:e@example.org) [f](#f) [g](https://example.org/g.csv)",
                TRUE, "Save “図 a.png” “b.xlsx” was not created?");
}

static void
test_a_crowd_matches_only_exactly (void)
{
  g_autoptr (TallyConversation) conversation = turns_begin ("Plot it");

  add_step (conversation, "plot()", "");
  add_table (conversation, "y\n27.18\n", 5000);
  assert_marks (conversation, "27.18; 27.2; 5,000", FALSE, "27.18 27.2? 5,000");
}

static void
test_typing_a_doubted_number_does_not_help (void)
{
  g_autoptr (TallyConversation) conversation = turns_begin ("How many?");

  turns_add (conversation, check (conversation, "17; 1,200; 35; 42"));
  add_step (conversation, "print(17, 'Sum: 1,200', count(x > 35))", "17 Sum: 1,200 42");
  assert_marks (conversation, "17; 1,200; 35; 42", FALSE, "17? 1,200? 35 42");
}

static void
test_a_computed_number_is_no_echo (void)
{
  g_autoptr (TallyConversation) conversation = turns_begin ("How many?");

  turns_add (conversation, check (conversation, "14; 100%; 25"));
  add_step (conversation, "print(df.head(14), f'{s.sum()*100:.1f}', x[:25])", "n 14 100.0");
  assert_marks (conversation, "14; 100%; 25", FALSE, "14 100% 25?");
}

static void
test_a_typed_result_is_no_source (void)
{
  static const char *const cases[][4] = {
    { "print('Total sales: 98,765')", "Total sales: 98,765", "98,765; 99,000", "98,765? 99,000?" },
    { "total = 98765\nprint(f'{total:,} {4321:,}')", "98,765 4,321", "98,765; 4,321",
      "98,765? 4,321?" },
    { "print('Share -> 41.7%', 15)", "Share -> 41.7% 15", "41.7%; 15", "41.7%? 15" },
    { "r = 0.0325\nprint(x * (1 + r))", "", "3.25%", "3.25%" },
    { "print('Over 1,250:', (x > 1250).sum())", "Over 1,250: 7", "1,250; 7", "1,250 7" },
    { "k = 149.5\ntax = 0.0825\nprint(x * k / 365, x.quantile(0.975))", "",
      "149.5; 8.25%; 365; 97.5%", "149.5 8.25% 365 97.5%" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (TallyConversation) conversation = turns_begin ("How much?");

      add_step (conversation, cases[i][0], cases[i][1]);
      assert_marks (conversation, cases[i][2], FALSE, cases[i][3]);
    }
}

static void
test_findings (void)
{
  static const char *const cases[][2] = {
    { "```\nTotal: 17\n```\n17 or about 1,200. a.csv?", "output: 17; 1,200" },
    { "```\nNorth: 8,761 (41.7%)\n```", "output: 8,761; 41.7%" },
    { "```csv\nN,12,762,\"1,300\"\n```", "output: 12; 762; 1,300" },
    { "```\ndf.head(17)\n```\n```\nx = 17\n```\nShall I?", NULL },
    { "Which column do you mean?\n- amt\n- id", NULL },
    { "どの列ですか。\n\n1. amt\n2. id\n", NULL },
    { "Why? It grew.\n- amt\n- id", "never read" },
    { "See sandbox:/mnt/data/report.xlsx.", "not created: report.xlsx" },
    { "`/mnt/data/a.csv`を/mnt/data/売上.tar.gzに保存", "not created: 売上.tar.gz" },
  };
  g_autoptr (TallyConversation) conversation = tally_conversation_new ("id", "agent", ".");

  ADD (conversation, TALLY_EVENT_ATTACHMENT, "s:name", "a.csv", "s:use", TALLY_USE_CODE);
  ADD (conversation, TALLY_EVENT_QUESTION, "s:text", "How many?");
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (TallyEvent) answer = check (conversation, cases[i][0]);
      g_autoptr (GPtrArray) findings = tally_answer_list_findings (answer);
      const char *first =
          findings->len > 0 ? tally_event_get_string (findings->pdata[0], "text") : "";

      if (cases[i][1] != NULL ? strstr (first, cases[i][1]) == NULL : *first != '\0')
        g_test_fail_printf ("%s gives “%s”", cases[i][0], first);
    }
}

static void
test_rounding_is_found_and_a_changed_digit_is_not (void)
{
  static const struct
  {
    const char *unit;
    double scale;
  } units[] = { { "", 1 },           { "%", 0.01 }, { "k", 1e3 },
                { " million", 1e6 }, { "万", 1e4 }, { "億", 1e8 } };
  g_autoptr (GRand) random = g_rand_new_with_seed (7);

  for (int round = 0; round < 300; round++)
    {
      int unit = g_rand_int_range (random, 0, G_N_ELEMENTS (units));
      int decimals = g_rand_int_range (random, 1, 5);
      double shown = g_rand_double_range (random, 1, 999) * (g_rand_boolean (random) ? 1 : -1);
      g_autofree char *output = g_strdup_printf ("value %.17g", shown * units[unit].scale);
      g_autofree char *right = g_strdup_printf ("%.*f%s", decimals, shown, units[unit].unit);
      g_autofree char *wrong =
          g_strdup_printf ("%.*f%s", decimals, shown + copysign (20, shown), units[unit].unit);
      g_autofree char *text = g_strdup_printf ("It is %s, not %s.", right, wrong);
      g_autofree char *expected = g_strdup_printf ("%s %s?", right, wrong);

      assert_verdicts (output, text, expected);
    }
}

static void
test_any_text_is_kept_and_is_its_own_source (void)
{
  g_auto (GStrv) pieces =
      g_strsplit ("0|1|7|25|000|2024|９|,|.|-|−|+| |; |e|E9|×10|^|⁻³|%|k|M|万|億|千|割| "
                  "million|$|:|/|~|about |年|a|(|)|'",
                  "|", -1);
  g_autoptr (GRand) random = g_rand_new_with_seed (7);

  for (int round = 0; round < 1500; round++)
    {
      g_autoptr (GString) source = g_string_new ("Is ");
      g_autoptr (TallyConversation) conversation = NULL;
      g_autoptr (TallyEvent) answer = NULL;
      g_autoptr (GPtrArray) blocks = NULL;
      g_autofree char *text = NULL;
      g_autofree char *unfound = NULL;

      for (int n = g_rand_int_range (random, 0, 20); n > 0; n--)
        g_string_append (source, pieces[g_rand_int_range (random, 0, g_strv_length (pieces))]);
      g_string_replace (source, "~~", "~ ~", 0);
      g_string_replace (source, "~~", "~ ~", 0);
      g_string_append_c (source, '?');

      conversation = turns_begin (source->str);
      answer = check (conversation, source->str);
      blocks = tally_answer_parse (answer, -1);
      text = tally_spans_dup_text (((TallyBlock *) blocks->pdata[0])->spans);
      unfound = tally_answer_dup_unfound (answer);
      g_assert_cmpstr (text, ==, source->str);
      if (unfound != NULL)
        g_test_fail_printf ("%s in %s", unfound, text);
    }
}

static void
assert_assumed (const char *factor, gboolean is_edited, guint expected)
{
  g_autoptr (TallyConversation) conversation = turns_begin ("In yen?");
  g_autoptr (TallyEvent) answer = NULL;

  ADD (conversation, TALLY_EVENT_CALL, "b:edited", is_edited);
  ADD (conversation, TALLY_EVENT_RESULT, "s:status", TALLY_STATUS_OK, "s:output", factor,
       "a:factors", turns_list (factor));
  answer = check (conversation, "Done.");

  g_assert_cmpuint (
      tally_json_get_length (tally_json_get_array (tally_event_get_fields (answer), "assumed")), ==,
      expected);
}

static void
test_a_factor_may_come_from_instructions_or_an_edit (void)
{
  assert_assumed ("150", FALSE, 1);
  assert_assumed ("150", TRUE, 0);
  assert_assumed ("1.085", FALSE, 0);
  assert_assumed ("1.09", FALSE, 1);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  g_test_add_func ("/check/ways-to-write-a-number", test_ways_to_write_a_number);
  g_test_add_func ("/check/what-is-no-claim", test_what_is_no_claim);
  scratch_add_test ("/check/sources", test_sources);
  scratch_add_test ("/check/a-crowd-matches-only-exactly", test_a_crowd_matches_only_exactly);
  g_test_add_func ("/check/typing-a-doubted-number", test_typing_a_doubted_number_does_not_help);
  g_test_add_func ("/check/computed-number", test_a_computed_number_is_no_echo);
  g_test_add_func ("/check/typed-result", test_a_typed_result_is_no_source);
  g_test_add_func ("/check/factors", test_a_factor_may_come_from_instructions_or_an_edit);
  g_test_add_func ("/check/findings", test_findings);
  g_test_add_func ("/check/rounding", test_rounding_is_found_and_a_changed_digit_is_not);
  g_test_add_func ("/check/any-text", test_any_text_is_kept_and_is_its_own_source);

  return g_test_run ();
}
