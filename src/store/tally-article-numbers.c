#include "config.h"

#include "store/tally-article-numbers.h"

#define ARTICLE                                                                                    \
  "(?<![\\d一二三四五六七八九十百千])([0-9]{1,3}|[一二三四五六七八九十百]{1,5}) ?([編章節条項])"
#define N_NUMBERS 1000

static char *
dup_kanji (guint number)
{
  static const char *const digits[] = { "", "一", "二", "三", "四", "五", "六", "七", "八", "九" };
  guint hundreds = number / 100, tens = number / 10 % 10;

  return g_strconcat (hundreds > 1 ? digits[hundreds] : "", hundreds > 0 ? "百" : "",
                      tens > 1 ? digits[tens] : "", tens > 0 ? "十" : "", digits[number % 10],
                      NULL);
}

/* NULL if `written` is no number. */
static char *
dup_other_spelling (const char *written)
{
  if (g_ascii_isdigit (*written))
    return dup_kanji (g_ascii_strtoull (written, NULL, 10));

  for (guint number = 1; number < N_NUMBERS; number++)
    {
      g_autofree char *kanji = dup_kanji (number);

      if (g_str_equal (kanji, written))
        return g_strdup_printf ("%u", number);
    }

  return NULL;
}

char *
tally_article_numbers_respell (const char *query)
{
  g_autoptr (GRegex) regex = g_regex_new (ARTICLE, 0, 0, NULL);
  g_autofree char *narrow = g_utf8_normalize (query, -1, G_NORMALIZE_NFKC);
  g_autoptr (GMatchInfo) match = NULL;
  GString *both = g_string_new (query);

  for (g_regex_match (regex, narrow, 0, &match); g_match_info_matches (match);
       g_match_info_next (match, NULL))
    {
      g_autofree char *written = g_match_info_fetch (match, 1);
      g_autofree char *unit = g_match_info_fetch (match, 2);
      g_autofree char *other = dup_other_spelling (written);

      if (other != NULL)
        g_string_append_printf (both, ", 第%s%s", other, unit);
    }

  return g_string_free (both, FALSE);
}
