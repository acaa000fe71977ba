#include "config.h"

#include "../scratch.h"
#include "base/tally-background.h"
#include "run/tally-test-judge.h"
#include "run/tally-test-proposal.h"
#include "store/tally-assets.h"
#include "turns.h"

static guint
get_last (TallyConversation *conversation)
{
  return tally_conversation_get_length (conversation) - 1;
}

/* A line for each: x or -, the expectation, [a number's label] and (the note). */
static void
assert_proposes (TallyConversation *conversation, const char *answer, const char *expected)
{
  g_autoptr (GPtrArray) proposals = NULL;
  g_autoptr (GString) found = g_string_new (NULL);

  turns_answer (conversation, answer);
  proposals = tally_test_propose (conversation, get_last (conversation));
  for (guint i = 0; i < proposals->len; i++)
    {
      const TallyProposal *proposal = proposals->pdata[i];
      g_autofree char *words = tally_expectation_describe (proposal->expectation);

      g_string_append_printf (found, "%c %s", proposal->ticked ? 'x' : '-', words);
      if (proposal->expectation->kind == TALLY_EXPECT_NUMBER)
        g_string_append_printf (found, " [%s]", proposal->expectation->text);
      if (proposal->note != NULL)
        g_string_append_printf (found, " (%s)", proposal->note);
      g_string_append_c (found, '\n');
    }

  g_assert_cmpstr (found->str, ==, expected);
}

static void
test_english (void)
{
  g_autoptr (TallyConversation) chat = turns_begin ("Which shop is above 35?");

  turns_add_step (chat, "14.23 1568 1212 0.617");
  ADD (chat, TALLY_EVENT_FILE, "s:name", "chart-1.png", "b:chart", TRUE);
  ADD (chat, TALLY_EVENT_FILE, "s:name", "Shops.XLSX");
  assert_proposes (
      chat,
      "**Summary**\n\n**Note:** **Tenjin** beat **Hakata**. Its mean is **14.2**. "
      "I read 1,568 rows. About 1,200 count. The limit is 35. I guess 999.\n\n"
      "| Shop | Share |\n|---|---|\n| Tenjin | 61.7% |\n| Again | 61.7% |",
      "x The number 14.2 ± 0.05 [Its mean is 14.2]\n"
      "x The number 1,568 [I read 1,568 rows]\n"
      "x The number 1,200 ± 50 [About 1,200 count]\n"
      "- The number 35 [The limit is 35] (It only repeats what the agent was told.)\n"
      "- The number 999 [I guess 999.] (It was not found in any output, so it may be wrong.)\n"
      "x The number 61.7% ± 0.05 [Tenjin · Share]\n"
      "x Says “Tenjin”\n"
      "- Says “Hakata”\n"
      "x A chart with no warning\n"
      "x Makes the file “*.xlsx”\n"
      "- No unsupported number (This answer has a number that was not found in any output.)\n"
      "x At most 3 steps\n");
}

static void
test_japanese (void)
{
  g_autoptr (TallyConversation) chat = turns_begin ("売上は？");

  turns_add_step (chat, "12345 -5.2");
  ADD (chat, TALLY_EVENT_FILE, "b:chart", TRUE, "a:warnings", turns_list ("Empty."));
  assert_proposes (
      chat, "最大は**天神**です。売上は1.2万円でした。前年比は▲５．２％です。2023年が最高です。",
      "x The number 12,000 ± 500 [売上は1.2万円でした]\n"
      "x The number -5.2% ± 0.05 [前年比は▲５．２％です]\n"
      "- The number 2,023 [2023年が最高です] (It looks like a year or an ID.)\n"
      "x Says “天神”\n"
      "- A chart with no warning (A chart of this answer has a warning.)\n"
      "x No unsupported number\n"
      "x At most 3 steps\n");
}

/* Ticked, a made-up rate would become the right answer of every later run. */
static void
test_doubtful_calculation (void)
{
  g_autoptr (TallyConversation) chat = turns_begin ("In yen?");

  turns_add_step (chat, "1050");
  json_object_set_array_member (
      tally_event_get_fields (tally_conversation_get_event (chat, get_last (chat))), "factors",
      turns_list ("150"));
  assert_proposes (
      chat, "It is 1,050 yen.",
      "- The number 1,050 [It is 1,050 yen.] (This answer has a warning about its calculation.)\n"
      "- No unsupported number (This answer has a warning about its calculation.)\n"
      "x At most 3 steps\n");
}

/* Proposed as 5%, a fall would be met by a rise. */
static void
test_a_fall_is_negative (void)
{
  static const struct
  {
    const char *answer;
    double number;
  } cases[] = {
    { "Sales fell by 5%.", -5 },
    { "Sales were down 5% on May.", -5 },
    { "That is a decrease of about $1,200.", -1200 },
    { "There was a 5% decline.", -5 },
    { "売上は5%減少しました。", -5 },
    { "前年比120万円の減です。", -1200000 },
    { "Sales fell to 5.", 5 },
    { "I dropped 5 rows.", 5 },
    { "The loss was 0.3.", 0.3 },
    { "North sold 5 fewer than South.", 5 },
    { "売上は120円と減少しました。", 120 },
    { "平均は120円（減価償却後）です。", 120 },
    { "120円の減価償却費です。", 120 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (TallyConversation) chat = turns_begin ("How did it change?");
      g_autoptr (GPtrArray) proposals = NULL;

      turns_answer (chat, cases[i].answer);
      proposals = tally_test_propose (chat, get_last (chat));
      g_test_message ("%s", cases[i].answer);
      g_assert_cmpfloat (((TallyProposal *) proposals->pdata[0])->expectation->number, ==,
                         cases[i].number);
    }
}

static char *
make_answer (GRand *random)
{
  static const char *const pieces[] = {
    " ",
    " ",
    "\n",
    "\n\n",
    ". ",
    "。",
    ",",
    ".",
    "-",
    "▲",
    "▼",
    "%",
    "万",
    "億",
    "e",
    "m",
    " million",
    "約",
    "about ",
    "fell by ",
    "**",
    "**",
    "~~",
    "`",
    "\n```\n",
    "\n```csv\n",
    "\n| a | b (%) |\n|-|-|\n| ",
    " | ",
    "\n1. ",
    "年",
    "月",
    "/",
    "(",
    ")",
    "$",
    "５",
    "000",
    "Tenjin",
    "**東京**",
    "**A b**",
    "ガス",
    "\xcc\x81",
    "\xe2\x80\x8b",
    "[x](y)",
    "<b>",
    "&amp;",
  };
  GString *text = g_string_new (NULL);

  for (int i = g_rand_int_range (random, 1, 60); i > 0; i--)
    if (g_rand_int_range (random, 0, 3) == 0)
      g_string_append_printf (text, "%u", g_rand_int (random) >> g_rand_int_range (random, 0, 32));
    else
      g_string_append (text, pieces[g_rand_int_range (random, 0, G_N_ELEMENTS (pieces))]);

  return g_string_free (text, FALSE);
}

/* Also once it has been stored, and for the numbers that are not ticked. */
static void
test_own_answer_passes (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (8);

  for (int round = 0; round < 300; round++)
    {
      g_autofree char *answer = make_answer (random);
      g_autoptr (TallyConversation) chat = turns_begin ("How much?");
      g_autoptr (GPtrArray) proposals = NULL, chosen = g_ptr_array_new ();
      g_autoptr (TallyTest) test = NULL, stored = NULL;
      g_autoptr (JsonObject) fields = NULL;
      g_autoptr (TallyAttempt) attempt = NULL;
      g_autoptr (GError) error = NULL;

      turns_add_step (chat, round % 2 == 0 ? answer : "");
      turns_answer (chat, answer);
      proposals = tally_test_propose (chat, get_last (chat));
      for (guint i = 0; i < proposals->len; i++)
        {
          TallyProposal *proposal = proposals->pdata[i];

          if (proposal->ticked || proposal->expectation->kind == TALLY_EXPECT_NUMBER)
            g_ptr_array_add (chosen, proposal->expectation);
        }

      test = tally_test_edit (NULL, NULL, "How much?", NULL, chosen, &error);
      g_assert_no_error (error);
      fields = tally_test_to_fields (test);
      stored = tally_test_new_from_fields (NULL, fields, "", NULL);
      attempt = tally_test_judge (chat, tally_test_get_expectations (stored));
      if (attempt->outcome != TALLY_OUTCOME_PASSED)
        g_error ("Fails its own proposals: %s", answer);
    }
}

static void
keep_result_cb (GObject *source, GAsyncResult *result, gpointer kept)
{
  *(GAsyncResult **) kept = g_object_ref (result);
}

static TallyTest *
capture (TallyStore *store, TallyConversation *conversation, guint position, GError **error)
{
  g_autoptr (GAsyncResult) result = NULL;

  tally_test_capture_async (store, conversation, position, NULL, keep_result_cb, &result);
  tally_finish_background_work ();

  return tally_test_capture_finish (result, error);
}

/* The file holds its own path. `more` is JSON members, with ' for ". */
static void
attach (TallyConversation *conversation, const char *name, const char *path, const char *more)
{
  g_autofree char *json =
      g_strdelimit (g_strdup_printf ("{'name': '%s', 'path': '%s'%s}", name, path, more), "'", '"');
  g_autoptr (JsonObject) fields = tally_json_parse_object (json, -1, NULL);

  g_assert_true (g_file_set_contents (path, path, -1, NULL));
  turns_add (conversation, tally_event_new_full (TALLY_EVENT_ATTACHMENT, 0, fields));
}

/* Each question, and after it the name, content and other fields of each file. */
static void
assert_captures (TallyStore *store,
                 TallyConversation *conversation,
                 guint position,
                 const char *expected)
{
  g_autoptr (TallyTest) test = capture (store, conversation, position, NULL);
  g_autoptr (GString) found = g_string_new (NULL);

  for (guint turn = 0; turn < tally_test_get_n_turns (test); turn++)
    {
      JsonArray *files = tally_test_get_turn_files (test, turn);

      g_string_append (found, tally_test_get_turn_prompt (test, turn));
      for (guint i = 0; i < tally_json_get_length (files); i++)
        {
          g_autoptr (JsonObject) asset = tally_json_copy (tally_json_get_object_at (files, i));
          g_autoptr (GFile) file = tally_assets_dup_file (store, asset);
          g_autofree char *content = NULL, *json = NULL;

          g_assert_true (g_file_get_contents (g_file_peek_path (file), &content, NULL, NULL));
          json_object_remove_member (asset, "sha256");
          json_object_remove_member (asset, "size");
          json = g_strdelimit (tally_json_to_string (asset, FALSE), "\"", '\'');
          g_string_append_printf (found, " %s=%s", content, json);
        }
      g_string_append_c (found, '\n');
    }

  g_assert_cmpstr (found->str, ==, expected);
}

static void
test_capture (void)
{
  g_autoptr (TallyStore) store = tally_store_open ("store", NULL);
  g_autoptr (TallyConversation) root = tally_conversation_new ("id", "agent", ".");
  g_autoptr (TallyConversation) chat = tally_conversation_new_branch (root, "branch");
  guint first;

  attach (chat, "own.csv", "own", ", 'agent_file': 'x'");
  attach (chat, "a.xlsx", "book", ", 'tables': [{'sheet': 'A'}, {'sheet': 'B'}, {'sheet': 'C'}]");
  attach (chat, "b.csv", "old", "");
  ADD (chat, TALLY_EVENT_QUESTION, "s:text", "One");
  turns_answer (chat, "Yes.");
  first = get_last (chat);

  attach (chat, "a.xlsx", "book",
          ", 'tables': [{'sheet': 'C', 'choices': {}}, {'sheet': 'B', 'choices': {'header_row': "
          "2}}, {'sheet': 'A'}]");
  ADD (chat, TALLY_EVENT_DETACHMENT, "s:name", "b.csv");
  attach (chat, "b.csv", "new", ", 'use': 'chat'");
  ADD (chat, TALLY_EVENT_QUESTION, "s:text", "Stopped");
  ADD (chat, TALLY_EVENT_NOTICE, "s:kind", TALLY_NOTICE_STOPPED);
  ADD (chat, TALLY_EVENT_QUESTION, "s:text", "Two");
  attach (chat, "late.csv", "late", "");
  turns_answer (chat, "Yes.");

  assert_captures (store, chat, first, "One book={'name':'a.xlsx'} old={'name':'b.csv'}\n");
  assert_captures (
      store, chat, get_last (chat),
      "One "
      "book={'name':'a.xlsx','readings':[{'sheet':'B','choices':{'header_row':2}},{'sheet':'C'}]}\n"
      "Two new={'name':'b.csv','use':'chat'}\n");
}

static void
test_capture_refusals (void)
{
  g_autoptr (TallyStore) store = tally_store_open ("store", NULL);
  g_autoptr (TallyConversation) chat = tally_conversation_new ("id", "agent", ".");
  g_autoptr (GError) missing = NULL, too_long = NULL;

  ADD (chat, TALLY_EVENT_ATTACHMENT, "s:name", "gone.csv", "s:path", "gone");
  for (int i = 0; i < TALLY_TEST_MAX_EARLIER + 2; i++)
    {
      ADD (chat, TALLY_EVENT_QUESTION, "s:text", "Again");
      ADD (chat, TALLY_EVENT_ANSWER, "s:text", "Yes.");
    }

  g_assert_null (capture (store, chat, 2, &missing));
  g_assert_true (g_str_has_prefix (missing->message, "“gone.csv” could not be added"));
  g_assert_null (capture (store, chat, get_last (chat), &too_long));
  g_assert_true (g_str_has_prefix (too_long->message, "A test can have at most 50 earlier"));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/proposal/fall", test_a_fall_is_negative);
  g_test_add_func ("/proposal/english", test_english);
  g_test_add_func ("/proposal/japanese", test_japanese);
  g_test_add_func ("/proposal/doubtful-calculation", test_doubtful_calculation);
  g_test_add_func ("/proposal/own-answer-passes", test_own_answer_passes);
  scratch_add_test ("/proposal/capture", test_capture);
  scratch_add_test ("/proposal/capture-refusals", test_capture_refusals);

  return g_test_run ();
}
