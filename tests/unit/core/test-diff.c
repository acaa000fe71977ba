#include "config.h"

#include "core/tally-diff.h"

#define N_RANDOM_PAIRS 500
#define MAX_RANDOM_LINES 12

/* Each line behind its sign, with brackets around its marks. */
static void
assert_diff (const char *before, const char *after, const char *expected)
{
  g_autoptr (GPtrArray) lines = tally_diff_texts (before, after);
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < lines->len; i++)
    {
      const TallyDiffLine *line = lines->pdata[i];
      gssize start = (gssize) text->len + 1;

      g_string_append_printf (text, "%c%s|", " -+"[line->kind], line -> text);
      for (guint m = line->marks->len; m-- > 0;)
        {
          g_string_insert_c (text, start + g_array_index (line->marks, TallyDiffMark, m).end, ']');
          g_string_insert_c (text, start + g_array_index (line->marks, TallyDiffMark, m).start,
                             '[');
        }
    }

  g_assert_cmpstr (text->str, ==, expected);
}

/* Checks that both texts can be read back, and counts the lines that they share. */
static guint
count_shared (const char *before, const char *after)
{
  g_autoptr (GPtrArray) lines = tally_diff_texts (before, after);
  g_autoptr (GString) old_text = g_string_new (NULL);
  g_autoptr (GString) new_text = g_string_new (NULL);
  guint n_shared = 0;

  for (guint i = 0; i < lines->len; i++)
    {
      const TallyDiffLine *line = lines->pdata[i];

      n_shared += line->kind == TALLY_DIFF_SAME;
      if (line->kind != TALLY_DIFF_ADDED)
        g_string_append_printf (old_text, "\n%s", line->text);
      if (line->kind != TALLY_DIFF_REMOVED)
        g_string_append_printf (new_text, "\n%s", line->text);
    }

  g_assert_cmpstr (old_text->str + 1, ==, before);
  g_assert_cmpstr (new_text->str + 1, ==, after);
  return n_shared;
}

static void
test_lines (void)
{
  assert_diff ("", "", "");
  assert_diff ("", "a", "+a|");
  assert_diff ("a", "a\n", " a|+|");
  assert_diff ("a\nb\nc", "a\nc\nd", " a|-b| c|+d|");
}

static void
test_words (void)
{
  assert_diff ("Round to 1,200 yen.", "Round to 1,250 yen.",
               "-Round to [1,200] yen.|+Round to [1,250] yen.|");
  assert_diff ("Be very brief here", "Be quite thorough here",
               "-Be [very brief] here|+Be [quite thorough] here|");
  assert_diff ("金額は税抜で答える。", "金額は必ず税込で答える。",
               "-金額は税[抜]で答える。|+金額は[必ず税込]で答える。|");
  assert_diff ("上位１０件", "上位１５件", "-上位[１０]件|+上位[１５]件|");
  assert_diff ("か\u3099", "か", "-[か\u3099]|+[か]|");
}

static char *
random_lines (GRand *random)
{
  GString *text = g_string_new (NULL);

  for (int n = g_rand_int_range (random, 1, MAX_RANDOM_LINES + 1); n > 0; n--)
    g_string_append_printf (text, "%c%s", 'a' + g_rand_int_range (random, 0, 3), n > 1 ? "\n" : "");

  return g_string_free (text, FALSE);
}

/* By the textbook's table, for lines of one letter. */
static guint
count_longest_common (const char *a, const char *b)
{
  guint table[MAX_RANDOM_LINES + 1][MAX_RANDOM_LINES + 1] = { 0 };
  gsize n = (strlen (a) + 1) / 2, m = (strlen (b) + 1) / 2;

  for (gsize i = 0; i < n; i++)
    for (gsize j = 0; j < m; j++)
      table[i + 1][j + 1] =
          a[2 * i] == b[2 * j] ? table[i][j] + 1 : MAX (table[i][j + 1], table[i + 1][j]);

  return table[n][m];
}

static void
test_shortest (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  for (guint i = 0; i < N_RANDOM_PAIRS; i++)
    {
      g_autofree char *before = random_lines (random);
      g_autofree char *after = random_lines (random);

      g_assert_cmpuint (count_shared (before, after), ==, count_longest_common (before, after));
    }
}

static void
test_long_texts (void)
{
  g_autoptr (GString) rising = g_string_new ("first");
  g_autoptr (GString) falling = g_string_new ("first");
  g_autofree char *framed = NULL;

  for (guint i = 0; i < 3000; i++)
    {
      g_string_append_printf (rising, "\n%u", i);
      g_string_append_printf (falling, "\n%u", 3000 - i);
    }
  framed = g_strconcat ("top\n", rising->str, "\nbottom", NULL);

  g_assert_cmpuint (count_shared (rising->str, framed), ==, 3001);
  /* Past the budget. */
  g_assert_cmpuint (count_shared (rising->str, falling->str), ==, 1);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  g_test_add_func ("/diff/lines", test_lines);
  g_test_add_func ("/diff/words", test_words);
  g_test_add_func ("/diff/shortest", test_shortest);
  g_test_add_func ("/diff/long-texts", test_long_texts);

  return g_test_run ();
}
