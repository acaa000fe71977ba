#include "config.h"

#include "base/tally-json.h"
#include "base/tally-legible.h"

static void
assert_gives (char *(*function) (const char *text), const char *text, const char *expected)
{
  g_autofree char *shown = function (text);

  g_assert_cmpstr (shown, ==, expected);
}

static void
test_expose (void)
{
  const char *const cases[][2] = {
    { "", "" },
    { "<b>円 相場</b>　USD", "<b>円 相場</b>　USD" },
    { " a  b ", "␣a␣␣b␣" },
    { "a\n\n\n\tb\n", "a↵↵↵\n⇥b↵" },
    { "a\r\nb", "a<U+000D>↵\nb" },
    { "1\u202e05\u202c", "1<U+202E>05<U+202C>" },
    { "a\u200b\u2028\u00a0\u3164\ufe0f", "a<U+200B><U+2028><U+00A0><U+3164><U+FE0F>" },
    { "\U000e0041", "<U+E0041>" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    assert_gives (tally_legible_expose, cases[i][0], cases[i][1]);
}

static void
test_indent (void)
{
  const char *const others[] = { "",    "12",    "[1 2 3]", "[1,000]", "[1] 2",   "[1,]",
                                 "[1}", "{1:2}", "[\"a",    "[\"a\\",  "{\"a\"}", "[nil]" };
  g_autofree char *deep = g_strnfill (100000, '[');

  assert_gives (tally_legible_indent_json,
                " {\"a\":[1.10,-2e3 ,12345678901234567890123],\"b\":{ },\"c\":null}\r\n",
                "{\n  \"a\": [\n    1.10,\n    -2e3,\n    12345678901234567890123\n  ],\n"
                "  \"b\": {},\n  \"c\": null\n}");
  assert_gives (tally_legible_indent_json, "[\"円, \\\"[\\\\\"]", "[\n  \"円, \\\"[\\\\\"\n]");
  for (gsize i = 0; i < G_N_ELEMENTS (others); i++)
    assert_gives (tally_legible_indent_json, others[i], NULL);
  assert_gives (tally_legible_indent_json, deep, NULL);
}

static void
assert_same_json (const char *a, const char *b)
{
  g_autoptr (JsonNode) first = json_from_string (a, NULL);
  g_autoptr (JsonNode) second = json_from_string (b, NULL);

  g_assert_true (first != NULL && second != NULL && json_node_equal (first, second));
}

static void
test_random_text (void)
{
  const char *const pieces[] = { "[",  "]",      "]",    "{\"k\":",        "}", ",", ",", "17", " ",
                                 "\n", "\"円\"", "true", "\"\\u5186\\\"\"" };
  g_autoptr (GRand) rand = g_rand_new_with_seed (9);
  guint n_indented = 0;

  for (guint i = 0; i < 20000; i++)
    {
      g_autoptr (GString) text = g_string_new ("[");
      g_autofree char *indented = NULL;
      g_autofree char *exposed = NULL;

      for (int n = g_rand_int_range (rand, 0, 7); n > 0; n--)
        g_string_append (text, pieces[g_rand_int_range (rand, 0, G_N_ELEMENTS (pieces))]);
      g_string_append_c (text, ']');

      exposed = tally_legible_expose (text->str);
      g_assert_true (strstr (exposed, "\n\n") == NULL && strstr (exposed, "  ") == NULL);
      indented = tally_legible_indent_json (text->str);
      if (indented == NULL)
        continue;

      n_indented++;
      assert_same_json (text->str, indented);
      assert_gives (tally_legible_indent_json, indented, indented);
    }
  g_assert_cmpuint (n_indented, >, 1000);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/legible/expose", test_expose);
  g_test_add_func ("/legible/indent", test_indent);
  g_test_add_func ("/legible/random-text", test_random_text);

  return g_test_run ();
}
