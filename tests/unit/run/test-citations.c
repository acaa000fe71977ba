#include "config.h"

#include "checking.h"
#include "core/tally-answer.h"
#include "core/tally-citations.h"
#include "core/tally-passages.h"
#include "core/tally-tool-spec.h"
#include "run/tally-test-figures.h"

typedef struct
{
  const char *document;
  int page;
  const char *text;
} Passage;

static const Passage library[] = {
  { "rules.pdf", 3, "A meal costs at most 1,200 yen." },
  { "rules.pdf", 4, "Returns are taken off at 8%.\n- 4 -" },
  { "rules.pdf", 17, "Keep receipts. A meal is 1,200 yen." },
  { "規程.pdf", 3, "宿泊費は1.2万円、日当は２，５００円とする。" },
  { "glossary.md", 0, "Churn is the share of customers who left." },
  { "Price_List 750.docx", 0, "Tea is cheap." },
  { "カ\u3099イト\u3099.pdf", 2, "手引き" },
  { NULL },
};

static void
add_search (TallyConversation *conversation, const char *query, const Passage *passages)
{
  g_autofree char *told = g_strdup_printf ("61 passages for %s: [rules.pdf, p. 17]", query);
  JsonArray *found = json_array_new ();

  for (const Passage *p = passages; p->document != NULL; p++)
    json_array_add_object_element (found,
                                   tally_json_new ("s:document", p->document, "i:page",
                                                   (gint64) p->page, "s:text", p->text, NULL));

  ADD (conversation, TALLY_EVENT_REQUEST, "s:model", "m");
  ADD (conversation, TALLY_EVENT_CALL, "s:tool", TALLY_TOOL_SEARCH_DOCUMENTS, "s:query", query,
       "o:arguments", tally_json_new ("s:query", query, NULL));
  ADD (conversation, TALLY_EVENT_RESULT, "s:status", TALLY_STATUS_OK, "s:output", told, "s:text",
       told, "a:passages", found);
}

static void
add_call (TallyConversation *conversation,
          const char *arguments,
          const char *status,
          const char *reply)
{
  ADD (conversation, TALLY_EVENT_REQUEST, "s:model", "m");
  ADD (conversation, TALLY_EVENT_CALL, "s:tool", "bank_rate", "s:function", "rate", "o:arguments",
       tally_json_parse_object (arguments, -1, NULL));
  ADD (conversation, TALLY_EVENT_RESULT, "s:status", status, "s:output", reply, "s:text",
       "It is in input/rate-77.json, of 913 bytes.");
}

static TallyConversation *
search_library (void)
{
  TallyConversation *conversation = turns_begin ("What are the rules?");

  add_search (conversation, "limit of 9,876", library);
  return conversation;
}

static void
assert_cases (TallyConversation *conversation, const char *const (*cases)[2])
{
  for (; (*cases)[0] != NULL; cases++)
    assert_marks (conversation, (*cases)[0], FALSE, (*cases)[1]);
}

static void
assert_sources (TallyConversation *conversation, const char *text, const char *expected)
{
  g_autoptr (TallyEvent) answer = check (conversation, text);
  g_autoptr (GPtrArray) groups = tally_passages_group (tally_answer_get_passages (answer));
  g_autoptr (GString) list =
      g_string_new (groups->len > 0 ? tally_answer_get_passages_heading (answer) : "");

  for (guint i = 0; i < groups->len; i++)
    {
      g_autofree char *place =
          tally_passage_dup_place (tally_json_get_object_at (groups->pdata[i], 0));

      g_string_append_printf (list, "|%s", place);
    }

  g_assert_cmpstr (list->str, ==, expected);
}

static void
test_ways_to_cite (void)
{
  static const char *const cases[][2] = {
    { "Yes [rules.pdf, p. 3].", "rules.pdf, p. 3" },
    { "Yes (rules.pdf p.3), (RULES.PDF: Page 17)", "rules.pdf p.3 RULES.PDF: Page 17" },
    { "Yes [rules, p. 3] [rules] (glossary)", "rules, p. 3 rules glossary" },
    { "[rules.pdf, pp. 3–4] [rules.pdf pp. 3, 17]", "rules.pdf, pp. 3–4 rules.pdf pp. 3, 17" },
    { "[rules.pdf, p. 3; glossary.md; 規程.pdf, p. 3]",
      "rules.pdf, p. 3 glossary.md 規程.pdf, p. 3" },
    { "[rules.pdf, p. 3, p. 17]", "rules.pdf, p. 3, p. 17" },
    { "Pages 3 and 17 of rules.pdf say so.", "Pages 3 and 17 of rules.pdf" },
    { "In rules.pdf (page 17), and (as set out in rules.pdf, p. 4)",
      "rules.pdf (page 17) rules.pdf, p. 4" },
    { "[*rules.pdf*, p. **17**] `glossary.md`", "rules.pdf, p. 17 glossary.md" },
    { "[rules.pdf, Travel, p. 17]", "rules.pdf p. 17" },
    { "[Source: rules.pdf, Page: 17] [^rules.pdf]", "rules.pdf, Page: 17 rules.pdf" },
    { "[rules.pdf, p. 3][glossary.md]", "rules.pdf, p. 3 glossary.md" },
    { "rules.pdf says so on page 17.", "rules.pdf page 17" },
    { "See glossary.md. Yes (p. 17) [glossary.md] and yes (p. 3)",
      "glossary.md p. 17 glossary.md p. 3" },
    { "Source: glossary", "glossary" },
    { "Yes (p. 17).", "p. 17" },
    { "[glossary.md, p. 1]", "glossary.md, p. 1" },
    { "The price list 750 says so [Price_List 750.docx]", "Price_List 750.docx" },
    { "です【規程.pdf 3ページ】。", "規程.pdf 3ページ" },
    { "です（規程．ＰＤＦ、３頁）［規程 p.3］", "規程．ＰＤＦ、３頁 規程 p.3" },
    { "「規程」の3ページ目によると", "規程」の3ページ目" },
    { "（出典：規程）詳しくは規程.pdfを", "規程 規程.pdf" },
    { "【rules.pdf 3〜4ページ】【rules.pdf 3、17ページ】",
      "rules.pdf 3〜4ページ rules.pdf 3、17ページ" },
    { "【ガイド.pdf 第2頁】", "ガイド.pdf 第2頁" },
    { "[rules.pdf, p. 17](rules.pdf) [here](docs/rules.pdf#page=4)",
      "rules.pdf, p. 17 rules.pdf, p. 4" },
    { "[1](%E8%A6%8F%E7%A8%8B.pdf) [p. 17](rules.pdf)", "規程.pdf rules.pdf, p. 17" },
    { "[rules.pdf, p. 3](https://example.org/rules.pdf)", "rules.pdf, p. 3" },
    { "|A|B|\n|-|-|\n|Meal|[rules.pdf, p. 17]|", "rules.pdf, p. 17" },
    { "The rules and the glossary agree (mostly). 規程では", "" },
    { "https://example.org/rules.pdf and [a](https://example.org/b.pdf)", "" },
    { NULL },
  };
  g_autoptr (TallyConversation) conversation = search_library ();

  assert_cases (conversation, cases);
}

static void
test_what_was_not_retrieved (void)
{
  static const char *const cases[][2] = {
    { "[rules.pdf, p. 9] [rules.pdf, p. 3]", "rules.pdf, p. 9? rules.pdf, p. 3" },
    { "[rules.pdf, pp. 4-5] [rules.pdf, pp. 3, 9]", "rules.pdf, pp. 4-5? rules.pdf, pp. 3, 9?" },
    { "[rules.pdf, Travel, p. 9]", "rules.pdf? p. 9?" },
    { "[handbook.pdf] [Staff Handbook, p. 3]", "handbook.pdf? Staff Handbook, p. 3?" },
    { "[travel rules.pdf, p. 3] [old-rules.pdf]", "travel rules.pdf, p. 3? old-rules.pdf?" },
    { "[rules.docx, p. 3] [glossary.md, p. 6]", "rules.docx, p. 3? glossary.md, p. 6?" },
    { "(see handbook.pdf p. 3) and page 2 of faq.pdf", "handbook.pdf p. 3? page 2 of faq.pdf?" },
    { "【旧規程.pdf 3ページ】【規程集 3ページ】（9ページ）",
      "旧規程.pdf 3ページ? 規程集 3ページ? 9ページ?" },
    { "これは就業規則.pdfの12ページにあります", "就業規則.pdfの12ページ?" },
    { "[2023 rules.pdf, p. 3] [旧 規程.pdf, p. 3]", "2023 rules.pdf, p. 3? 旧 規程.pdf, p. 3?" },
    { "[規程.pdf] (p. 4), 【規程.pdf】9ページ", "規程.pdf? p. 4? 規程.pdf? 9ページ?" },
    { "[rules.pdf] [p. 9]", "rules.pdf? p. 9?" },
    { "rules.pdf says on page 9 that", "rules.pdf? page 9?" },
    { "規程.pdfの第5条（4ページ）", "規程.pdf? 4ページ?" },
    { "[here](faq.pdf#page=2)", "faq.pdf, p. 2?" },
    { "[notes.txt] [report.pdf] (other.pdf) [listed.pdf]", "" },
    { NULL },
  };
  g_autoptr (TallyConversation) conversation = search_library ();
  g_autoptr (TallyConversation) unsearched = turns_begin ("Well?");
  g_autoptr (TallyEvent) answer = check (unsearched, "Yes [rules.pdf] (p. 3).");
  g_autoptr (GPtrArray) findings = tally_answer_list_findings (answer);

  ADD (conversation, TALLY_EVENT_ATTACHMENT, "s:name", "notes.txt");
  add_step (conversation, "work()", "listed.pdf");
  ADD (conversation, TALLY_EVENT_FILE, "s:name", "report.pdf");
  assert_cases (conversation, cases);
  assert_marks (conversation, "[Totals, page 2](sandbox:/report.pdf)", TRUE, "Save “report.pdf”");

  g_assert_cmpuint (findings->len, ==, 1);
  g_assert_true (tally_event_has (findings->pdata[0], "kind", "unsupported-citation"));
  g_assert_true (
      g_str_has_suffix (tally_event_get_string (findings->pdata[0], "text"), ": rules.pdf, p. 3"));
  g_assert_null (tally_answer_get_passages (answer));
}

static void
test_a_citation_hides_no_number (void)
{
  static const char *const cases[][2] = {
    { "(rules.pdf, p. 3, 15 people)", "rules.pdf, p. 3 15?" },
    { "[rules.pdf p. 3, 1,300 yen]", "rules.pdf p. 3 1,300?" },
    { "rules.pdf p. 3 - 15% of it", "rules.pdf p. 3 15%?" },
    { "[rules.pdf: up to 500 yen, p. 3]", "rules.pdf 500? p. 3" },
    { "price list 750,000; price list 750%", "750,000? 750%?" },
    { "[1,300 yen](rules.pdf)", "1,300? rules.pdf" },
    { "規程.pdf 3ページ、600円", "規程.pdf 3ページ 600?" },
    { NULL },
  };
  g_autoptr (TallyConversation) conversation = search_library ();
  g_autoptr (TallyEvent) answer =
      check (conversation, "It is 42 [Price_List 750.docx] 【rules.pdf 1700ページ】.");
  g_autoptr (GPtrArray) figures = tally_figures_find (tally_event_get_string (answer, "text"),
                                                      tally_answer_get_documents (answer));

  assert_cases (conversation, cases);
  g_assert_cmpuint (figures->len, ==, 1);
  g_assert_cmpstr (((TallyFigure *) figures->pdata[0])->text, ==, "42");
}

static void
test_numbers_from_passages (void)
{
  g_autoptr (TallyConversation) conversation = search_library ();

  assert_marks (conversation, "1,200円; 8%; 0.08; 12,000円; 2500; 1,300", FALSE,
                "1,200 8% 0.08 12,000 2500 1,300?");
  assert_marks (conversation, "17 people; 4 people; 9,876; 61", FALSE, "17? 4? 9,876? 61?");
  assert_marks (conversation, "1,200 yen [rules.pdf, p. 17]", TRUE,
                "Stated in rules.pdf, p. 17 Show the passage");

  turns_add (conversation, check (conversation, "It is 31,750."));
  add_search (conversation, "31,750", (Passage[]){ { "caps.md", 0, "At most 31,750." }, { NULL } });
  ADD (conversation, TALLY_EVENT_QUESTION, "s:text", "Apply that.");
  add_step (conversation, "cap = 31750\nshare = 0.08\nprint(cap, share)", "31750 0.08");
  assert_marks (conversation, "31,750; 8%", TRUE, "Stated in caps.md Stated in rules.pdf, p. 4");
}

static void
test_what_a_passage_states (void)
{
  static const char *const cases[][3] = {
    { "自己負担は三割、上限は四万五千円。", "30%; 3割; 45,000円; 4.5万; 5,000",
      "30% 3割 45,000 4.5万 5,000?" },
    { "百分の八、1000分の25、三割五分、二・七倍", "8%; 2.5%; 35%; 2.7; 7", "8% 2.5% 35% 2.7 7?" },
    { "一億二千万円を十四日間、四五〇人", "1.2億; 14; 450", "1.2億 14 450" },
    { "十分に注意し、万一の際は四国へ。（単位：千円）", "10; 4; 1,000", "10? 4? 1,000?" },
    { "Thirty-five euros, sixteen percent, two thousand five hundred and six; often",
      "35; 16%; 2,506; 500; 10", "35 16% 2,506 500? 10?" },
    { "損失は▲1,870円、△2.5％、(4,310)、620円", "-1,870; -2.5%; -4,310; -620",
      "-1,870 -2.5% -4,310 -620?" },
    { "第15条 ４月２６日から８％\n(7) Article 27: 64 days", "15人; 26; 8%; 7; 27%; 64",
      "15? 26? 8% 7? 27%? 64" },
    { "第15条 Article 27", "Article 27(2), clause 4.2, 15条3項", "" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (TallyConversation) conversation = turns_begin ("How much?");

      add_search (conversation, "limit", (Passage[]){ { "law.txt", 0, cases[i][0] }, { NULL } });
      assert_marks (conversation, cases[i][1], FALSE, cases[i][2]);
    }
}

static void
test_numbers_from_functions (void)
{
  static const char *const cases[][5] = {
    { "{}", "ok", "{\"rate\":151.37,\"of\":[1,200,300]}", "151.4; 200; 1,200; 77; 913",
      "151.4 200 1,200? 77? 913?" },
    { "{}", "ok", "{\"a\":\"1,200\\u5186\\n45\",\"b\":\"3\\u4e07\"}", "1200; 45; 30,000; 5186",
      "1200 45 30,000 5186?" },
    { "{}", "ok", "{\"body\":\"{\\\"cap\\\": \\\"6\\\\u4e07\\\"}\"}", "60,000", "60,000" },
    { "{}", "ok", "割引は三割です", "30%", "30%" },
    { "{}", "ok", "在庫は１，２３４個です", "1,234", "1,234" },
    { "{\"amount\":640,\"tax\":0.07}", "ok", "640 at 7% is 684.8", "640; 7%; 684.8",
      "640? 7%? 684.8" },
    { "{\"code\":\"x > 512\"}", "ok", "{\"stock\":36}", "512; 36", "512? 36" },
    { "{\"day\":\"2024-05-12\"}", "ok", "{\"orders\":12}", "12", "12" },
    { "{\"n\":55}", "error", "Status 503 after 30 s", "503; 30; 55", "503? 30? 55?" },
    { "{\"n\":55}", "declined", "Not sent: 55", "55", "55?" },
  };
  g_autoptr (TallyConversation) typed = turns_begin ("In yen?");

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (TallyConversation) conversation = turns_begin ("How much?");

      add_call (conversation, cases[i][0], cases[i][1], cases[i][2]);
      assert_marks (conversation, cases[i][3], FALSE, cases[i][4]);
    }

  add_call (typed, "{}", TALLY_STATUS_OK, "{\"rate\": 151.37}");
  add_step (typed, "r = 151.37\nprint(r)", "151.37");
  assert_marks (typed, "151.37", TRUE, "Returned by “rate” in step 1");
}

static void
test_sources_of_an_answer (void)
{
  g_autoptr (TallyConversation) conversation = turns_begin ("What are the rules?");

  assert_sources (conversation, "None.", "");
  add_search (conversation, "meal", library + 3);
  add_search (conversation, "meal", library);
  assert_sources (conversation, "Yes [glossary] [rules.pdf, pp. 3-17].",
                  "Sources|glossary.md|rules.pdf, p. 3|rules.pdf, p. 4|rules.pdf, p. 17");
  assert_sources (conversation, "It is 8%.", "Sources|rules.pdf, p. 4");

  ADD (conversation, TALLY_EVENT_QUESTION, "s:text", "And?");
  assert_sources (conversation, "Nothing else.", "");
  assert_sources (conversation, "As before [規程.pdf].", "Sources|規程.pdf, p. 3");
  add_search (conversation, "receipts", (Passage[]){ library[2], { NULL } });
  assert_sources (conversation, "Keep them [rules.pdf].", "Sources|rules.pdf, p. 17");
  assert_sources (conversation, "Keep them [rules.pdf, p. 9].",
                  "Read by the agent, but not cited|rules.pdf, p. 17");
}

/* Whatever is around them, text is kept, and only pages that were retrieved are shown as real. */
static void
test_any_text (void)
{
  g_auto (GStrv) pieces =
      g_strsplit ("[|] |(|)|【|】|「|」|（|）|rules|.pdf|rules.pdf|規程|規程.pdf|glossary.md|x| |, "
                  "|; |、|。|p. |pp.|page "
                  "|ページ|第|3|4|9|17|３|-|〜|%| of |see |Source: |の|İ|1,200",
                  "|", -1);
  g_autoptr (TallyConversation) conversation = search_library ();
  g_autoptr (GRand) random = g_rand_new_with_seed (9);

  for (int round = 0; round < 600; round++)
    {
      g_autoptr (GString) source = g_string_new ("Is ");
      g_autoptr (TallyEvent) answer = NULL;
      g_autoptr (GPtrArray) blocks = NULL;
      g_autofree char *text = NULL;
      GPtrArray *spans;
      const TallySpan *last;
      JsonObject *shown;

      for (int n = g_rand_int_range (random, 0, 24); n > 0; n--)
        g_string_append (source, pieces[g_rand_int_range (random, 0, g_strv_length (pieces))]);
      g_string_append (source, "。[rules.pdf, p. 9] [rules.pdf, p. 3]");

      answer = check (conversation, source->str);
      blocks = tally_answer_parse (answer, -1);
      spans = ((TallyBlock *) blocks->pdata[0])->spans;
      text = tally_spans_dup_text (spans);
      g_assert_cmpstr (text, ==, source->str);
      last = spans->pdata[spans->len - 2];
      g_assert_cmpint (last->mark, ==, TALLY_MARK_CITED);
      shown = tally_json_get_object_at (tally_answer_get_passages (answer),
                                        g_array_index (last->passages, guint, 0));
      g_assert_cmpstr (tally_json_get_string (shown, "text"), ==, library[0].text);

      for (guint i = 0; i < spans->len; i++)
        {
          const TallySpan *span = spans->pdata[i];

          if (span->mark == TALLY_MARK_CITED && strchr (span->text, '9') != NULL
              && !g_regex_match_simple ("-|〜", span->text, 0, 0))
            g_test_fail_printf ("%s in %s", span->text, text);
        }
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  g_test_add_func ("/citations/ways-to-cite", test_ways_to_cite);
  g_test_add_func ("/citations/not-retrieved", test_what_was_not_retrieved);
  g_test_add_func ("/citations/no-number-is-hidden", test_a_citation_hides_no_number);
  g_test_add_func ("/citations/numbers-from-passages", test_numbers_from_passages);
  g_test_add_func ("/citations/what-a-passage-states", test_what_a_passage_states);
  g_test_add_func ("/citations/numbers-from-functions", test_numbers_from_functions);
  g_test_add_func ("/citations/sources-of-an-answer", test_sources_of_an_answer);
  g_test_add_func ("/citations/any-text", test_any_text);

  return g_test_run ();
}
