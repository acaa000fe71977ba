#include "config.h"

#include "core/tally-test-attempt.h"
#include "core/tally-test.h"

#include <gio/gio.h>
#include <math.h>

#define SEED 20240611
#define N_ROUNDS 400
#define DIGEST "0000000000000000000000000000000000000000000000000000000000000000"
#define FILE_WITH(more)                                                                            \
  "{'prompt': '?', 'files': [{'name': 'a.csv', 'sha256': '" DIGEST "'" more "}]}"
#define EXPECTING(expectation) "{'prompt': '?', 'expect': [{'chart': true}, " expectation "]}"

#define WHOLE                                                                                      \
  "{'name': 'Totals', 'prompt': 'Last', 'earlier': [{'prompt': 'First', 'files': [{'name': "       \
  "'a.csv', 'sha256': '" DIGEST "', 'use': 'code', 'readings': [{'sheet': 'S', 'choices': "        \
  "{'header_row': 2}}]}]}], 'expect': [{'number': 1234.5, 'tolerance': 0.5, 'label': 'Sum'}, "     \
  "{'text': 'East'}, {'notText': 'sorry'}, {'chart': true}, {'file': '*.xlsx'}, {'file': true}, "  \
  "{'noUnsupportedNumber': true}, {'maxSteps': 1}, {'number': 12, 'percent': true}]}"

/* With single quotes for double ones. */
static JsonObject *
parse_fields (const char *text)
{
  g_autofree char *json = g_strdelimit (g_strdup (text), "'", '"');
  JsonObject *fields = tally_json_parse_object (json, -1, NULL);

  g_assert_nonnull (fields);
  return fields;
}

static TallyTest *
parse (const char *text, GError **error)
{
  g_autoptr (JsonObject) fields = parse_fields (text);

  return tally_test_new_from_fields (NULL, fields, "tests[2]", error);
}

/* As the store does it: through text. */
static TallyTest *
store_and_load (TallyTest *test)
{
  g_autoptr (JsonObject) fields = tally_test_to_fields (test);
  g_autofree char *text = tally_json_to_string (fields, FALSE);
  g_autoptr (JsonObject) read = tally_json_parse_object (text, -1, NULL);
  TallyTest *loaded = tally_test_new_from_fields (tally_test_get_id (test), read, "", NULL);

  g_assert_nonnull (loaded);
  g_assert_true (tally_test_equal (test, loaded));
  return loaded;
}

static void
test_reading (void)
{
  const char *const described[] = {
    "The number 1,234.5 ± 0.5", "Says “East”",  "Does not say “sorry”",  "A chart with no warning",
    "Makes the file “*.xlsx”",  "Makes a file", "No unsupported number", "At most 1 step",
    "The number 12%",
  };
  g_autoptr (TallyTest) test = parse (WHOLE, NULL);
  GPtrArray *expectations = tally_test_get_expectations (test);

  g_assert_cmpstr (tally_test_get_title (test), ==, "Totals");
  g_assert_cmpuint (tally_test_get_n_turns (test), ==, 2);
  g_assert_cmpstr (tally_test_get_turn_prompt (test, 0), ==, "First");
  g_assert_cmpstr (tally_test_get_turn_prompt (test, 1), ==, "Last");
  g_assert_cmpuint (tally_json_get_length (tally_test_get_turn_files (test, 0)), ==, 1);
  g_assert_null (tally_test_get_turn_files (test, 1));

  g_assert_cmpuint (expectations->len, ==, G_N_ELEMENTS (described));
  for (guint i = 0; i < expectations->len; i++)
    {
      g_autofree char *text = tally_expectation_describe (expectations->pdata[i]);

      g_assert_cmpstr (text, ==, described[i]);
    }
}

static void
test_refusals_name_the_field (void)
{
  const char *const cases[][2] = {
    { "{}", "prompt" },
    { "{'prompt': ' '}", "prompt" },
    { "{'prompt': 7}", "prompt" },
    { "{'prompt': '?', 'name': null}", "name" },
    { "{'prompt': '?', 'expects': []}", "expects" },
    { "{'prompt': '?', 'expect': {'number': 1}}", "expect" },
    { "{'prompt': '?', 'earlier': ['?']}", "earlier[0]" },
    { "{'prompt': '?', 'earlier': [{'prompt': '?', 'expect': []}]}", "earlier[0].expect" },
    { "{'prompt': '?', 'files': [{'name': '../a', 'sha256': '" DIGEST "'}]}", "files" },
    { FILE_WITH (", 'use': 'both'"), "files[0].use" },
    { FILE_WITH (", 'readings': [{'choices': {'row': 1}}]"), "files[0].readings[0].choices.row" },
    { EXPECTING ("42"), "expect[1]" },
    { EXPECTING ("{'number': '42'}"), "expect[1].number" },
    { EXPECTING ("{'number': 1e999}"), "expect[1].number" },
    { EXPECTING ("{'number': 1, 'tolerance': -1}"), "expect[1].tolerance" },
    { EXPECTING ("{'number': 1, 'text': 'a'}"), "expect[1].text" },
    { EXPECTING ("{'text': ' '}"), "expect[1].text" },
    { EXPECTING ("{'chart': false}"), "expect[1].chart" },
    { EXPECTING ("{'maxSteps': 1.5}"), "expect[1].maxSteps" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GError) error = NULL;
      g_autofree char *field = g_strconcat ("tests[2].", cases[i][1], NULL);
      g_auto (GStrv) words = NULL;

      g_assert_null (parse (cases[i][0], &error));
      words = g_strsplit (error->message, " ", 2);
      g_assert_cmpstr (words[0], ==, field);
    }
}

static void
test_editing (void)
{
  g_autoptr (TallyTest) test = parse (WHOLE, NULL);
  g_autoptr (TallyTest) edited = tally_test_edit (test, " ", "Two\n lines", NULL, NULL, NULL);
  g_autofree char *longest = g_strnfill (TALLY_TEST_MAX_PROMPT_CHARS + 1, 'a');
  g_autoptr (TallyTest) at_limit = tally_test_edit (NULL, NULL, longest + 1, NULL, NULL, NULL);

  g_assert_cmpstr (tally_test_get_id (edited), ==, tally_test_get_id (test));
  g_assert_cmpstr (tally_test_get_title (edited), ==, "Two lines");
  g_assert_cmpuint (tally_test_get_n_turns (edited), ==, 2);
  g_assert_cmpuint (tally_test_get_expectations (edited)->len, ==, 9);
  g_assert_cmpstr (tally_test_get_prompt (test), ==, "Last");
  g_assert_false (tally_test_equal (test, edited));

  g_assert_nonnull (at_limit);
  g_assert_null (tally_test_edit (test, NULL, longest, NULL, NULL, NULL));
}

static char *
dup_random_text (GRand *random)
{
  const char *const pieces[] = { "a",    " ", "\"",      "\\", "\n", "\t",
                                 "売上", "😀", "1e-08.0", "<",  "'",  "/" };
  GString *text = g_string_new ("x");

  for (int n = g_rand_int_range (random, 0, 12); n > 0; n--)
    g_string_append (text, pieces[g_rand_int_range (random, 0, G_N_ELEMENTS (pieces))]);

  return g_string_free (text, FALSE);
}

static double
make_random_number (GRand *random)
{
  double digits = g_rand_boolean (random) ? g_rand_double_range (random, -10, 10)
                                          : g_rand_int_range (random, -9, 10);

  return digits * pow (10, g_rand_int_range (random, -25, 26));
}

static TallyExpectation *
new_random_expectation (GRand *random)
{
  TallyExpectationKind kind = g_rand_int_range (random, 0, TALLY_EXPECT_STEPS + 1);
  g_autofree char *text = dup_random_text (random);
  double number = make_random_number (random);

  if (kind == TALLY_EXPECT_NUMBER)
    return tally_expectation_new (kind, number, fabs (make_random_number (random)), text);
  if (kind == TALLY_EXPECT_STEPS)
    return tally_expectation_new (kind, g_rand_int_range (random, 0, TALLY_EXPECT_MAX_STEPS), 0,
                                  NULL);

  return tally_expectation_new (
      kind, 0, 0, kind == TALLY_EXPECT_CHART || kind == TALLY_EXPECT_SUPPORTED ? NULL : text);
}

static void
test_any_test_survives_storing (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (SEED);

  for (guint round = 0; round < N_ROUNDS; round++)
    {
      g_autoptr (GPtrArray) given = tally_expectations_new ();
      g_autofree char *prompt = dup_random_text (random);
      g_autoptr (TallyTest) test = NULL;
      g_autoptr (TallyTest) loaded = NULL;

      for (guint i = 0; i < round % 8; i++)
        g_ptr_array_add (given, new_random_expectation (random));
      test = tally_test_edit (NULL, NULL, prompt, NULL, given, NULL);
      loaded = store_and_load (test);

      g_assert_cmpstr (tally_test_get_prompt (loaded), ==, prompt);
      g_assert_cmpuint (tally_test_get_expectations (loaded)->len, ==, given->len);
      for (guint i = 0; i < given->len; i++)
        {
          const TallyExpectation *before = given->pdata[i];
          const TallyExpectation *after = tally_test_get_expectations (loaded)->pdata[i];

          g_assert_cmpint (after->kind, ==, before->kind);
          g_assert_cmpfloat (after->number, ==, before->number);
          g_assert_cmpfloat (after->tolerance, ==, before->tolerance);
          g_assert_cmpstr (after->text, ==, before->text);
        }
    }
}

static void
collect_objects (JsonNode *node, GPtrArray *objects)
{
  g_autoptr (GList) children = NULL;

  if (JSON_NODE_HOLDS_OBJECT (node))
    {
      g_ptr_array_add (objects, json_node_get_object (node));
      children = json_object_get_values (json_node_get_object (node));
    }
  else if (JSON_NODE_HOLDS_ARRAY (node))
    children = json_array_get_elements (json_node_get_array (node));

  for (GList *link = children; link != NULL; link = link->next)
    collect_objects (link->data, objects);
}

/* Gives one member of one object, anywhere in the fields, some other value. */
static void
spoil (JsonObject *fields, GRand *random)
{
  const char *const values[] = { "null", "true",   "false", "0",  "-1.5",   "1e999",
                                 "\"\"", "\"a/\"", "[]",    "{}", "[null]", "[{}]" };
  g_autoptr (JsonNode) root = json_node_init_object (json_node_alloc (), fields);
  g_autoptr (GPtrArray) objects = g_ptr_array_new ();
  g_autoptr (GList) names = NULL;
  g_autofree char *name = NULL;
  g_autofree char *text = g_strdup_printf (
      "{\"value\": %s}", values[g_rand_int_range (random, 0, G_N_ELEMENTS (values))]);
  g_autoptr (JsonObject) holder = parse_fields (text);
  JsonObject *object;

  collect_objects (root, objects);
  object = objects->pdata[g_rand_int_range (random, 0, (int) objects->len)];
  names = json_object_get_members (object);
  name = g_strdup (
      g_list_nth_data (names, g_rand_int_range (random, 0, (int) g_list_length (names) + 1))
          ?: "size");
  json_object_set_member (object, name, json_object_dup_member (holder, "value"));
}

static void
test_any_fields_are_kept_or_refused (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (SEED);
  guint n_kept = 0;

  for (guint round = 0; round < N_ROUNDS * 4; round++)
    {
      g_autoptr (JsonObject) fields = parse_fields (WHOLE);
      g_autoptr (GError) error = NULL;
      g_autoptr (TallyTest) test = NULL;

      for (guint i = 0; i <= round % 2; i++)
        spoil (fields, random);
      test = tally_test_new_from_fields (NULL, fields, "tests[2]", &error);

      n_kept += test != NULL;
      if (test != NULL)
        g_object_unref (store_and_load (test));
      else
        g_assert_true (g_str_has_prefix (error->message, "tests[2]"));
    }

  g_assert_cmpuint (n_kept, >, 0);
}

static void
test_numbers_as_people_write_them (void)
{
  const struct
  {
    const char *text;
    double number;
  } cases[] = { { "1,234.5", 1234.5 }, { "1.2万", 12000 }, { " １２％ ", 12 }, { "▲5", -5 } };
  g_autoptr (GRand) random = g_rand_new_with_seed (SEED);
  double read;

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_assert_true (tally_expectation_parse_number (cases[i].text, &read));
      g_assert_cmpfloat (read, ==, cases[i].number);
    }
  g_assert_false (tally_expectation_parse_number ("", &read));
  g_assert_false (tally_expectation_parse_number ("1 or 2", &read));

  for (guint round = 0; round < N_ROUNDS; round++)
    {
      double number = make_random_number (random);
      g_autofree char *text = tally_expectation_format_number (number);

      if (!tally_expectation_parse_number (text, &read)
          || fabs (read - number) > fabs (number) * 1e-14)
        g_test_fail_printf ("%s is not read back", text);
    }
}

static void
test_attempts_and_scores (void)
{
  g_autoptr (TallyAttempt) passed = tally_attempt_new ("a");
  g_autoptr (TallyAttempt) failed = tally_attempt_new ("b");
  g_autoptr (TallyAttempt) error = tally_attempt_new ("");
  TallyAttempt *attempts[] = { passed, failed, error };
  TallyScore score = { .pending = 3 };

  passed->steps = 2;
  passed->input_tokens = 100;
  passed->output_tokens = 20;
  error->steps = 9;
  tally_attempt_add_verdict (failed, FALSE, g_strdup ("No"));
  tally_attempt_add_verdict (failed, TRUE, g_strdup ("Yes"));
  tally_attempt_set_error (error, g_strdup ("Down"), "retry");

  for (gsize i = 0; i < G_N_ELEMENTS (attempts); i++)
    {
      g_autoptr (JsonObject) fields = tally_attempt_to_fields (attempts[i]);
      g_autoptr (TallyAttempt) loaded = tally_attempt_new_from_fields (fields);
      g_autoptr (JsonObject) again = tally_attempt_to_fields (loaded);

      g_assert_cmpint (loaded->outcome, ==, (TallyOutcome) i);
      g_assert_true (json_object_equal (fields, again));
      tally_score_add (&score, loaded, 1);
    }

  g_assert_true (score.passed == 1 && score.judged == 2 && score.errors == 1 && score.pending == 0);
  g_assert_true (score.steps == 2 && score.counted == 1 && score.input_tokens == 100);
  g_assert_cmpint (tally_score_compare (&score, &(TallyScore){ 2, 4 }), ==, TALLY_CHANGE_SAME);
  g_assert_cmpint (tally_score_compare (&score, &(TallyScore){ 2, 3 }), ==, TALLY_CHANGE_WORSE);
  g_assert_cmpint (tally_score_compare (&score, &(TallyScore){ 1, 3 }), ==, TALLY_CHANGE_BETTER);
  g_assert_cmpint (tally_score_compare (&score, &(TallyScore){ .errors = 3 }), ==,
                   TALLY_CHANGE_UNKNOWN);

  tally_score_add (&score, passed, -1);
  g_assert_true (score.passed == 0 && score.pending == 1 && score.steps == 0 && score.counted == 0);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/test/reading", test_reading);
  g_test_add_func ("/test/refusals-name-the-field", test_refusals_name_the_field);
  g_test_add_func ("/test/editing", test_editing);
  g_test_add_func ("/test/any-test-survives-storing", test_any_test_survives_storing);
  g_test_add_func ("/test/any-fields-are-kept-or-refused", test_any_fields_are_kept_or_refused);
  g_test_add_func ("/test/numbers-as-people-write-them", test_numbers_as_people_write_them);
  g_test_add_func ("/test/attempts-and-scores", test_attempts_and_scores);

  return g_test_run ();
}
