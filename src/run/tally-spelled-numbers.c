#include "config.h"

#include "run/tally-spelled-numbers.h"

#include "core/tally-numerals.h"

#include <math.h>

#define KANJI_DIGITS "〇一二三四五六七八九"
#define KANJI KANJI_DIGITS "十百千万億兆"
#define FIGURE "[" KANJI "\\d][" KANJI "\\d・.．，,]{0,24}+"
/* Without one, 一 and 十 are mostly parts of words. */
#define COUNTER                                                                                                                 \
  "[円銭日週年月時分秒人名件回歳才泊倍個台枚点部本株口]|[かヵヶカケ箇][月年所国]|営業日|" \
  "ドル|ユーロ|キロ|メートル|グラム|トン|リットル"
/* "Enough", "a part", and the unit of a table. */
#define NO_AMOUNT "十分(?!間|以)|一[部時]|(?<=[:：(（])[十百千万億]+円"

#define SMALL_WORDS                                                                                \
  "zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|thirteen|fourteen|fifteen|" \
  "sixteen|seventeen|eighteen|nineteen"
#define TENS_WORDS "twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety"
#define SCALE_WORDS "thousand|million|billion"
#define BELOW_100                                                                                  \
  "(?:(?:" TENS_WORDS ")(?:[- ](?:one|two|three|four|five|six|seven|eight|nine)\\b)?|"             \
  "(?:" SMALL_WORDS "))\\b"

/* Gives the value of a match. */
typedef double (*Reader) (const GMatchInfo *match, gboolean *is_percent);

static int
find_kanji (const char *list, gunichar c)
{
  const char *found = g_utf8_strchr (list, -1, c);

  return found != NULL ? (int) g_utf8_pointer_to_offset (list, found) : -1;
}

/* 四万五千, 四五，〇〇〇 and 二・五. A group that did not match gives 0. */
static double
read_figure (const GMatchInfo *match, int group)
{
  g_autofree char *figure = g_match_info_fetch (match, group);
  double total = 0, section = 0, digits = 0, place = 0;

  for (const char *p = figure ?: ""; *p != '\0'; p = g_utf8_next_char (p))
    {
      gunichar c = tally_numeral_fold (g_utf8_get_char (p));
      int digit = MAX (find_kanji (KANJI_DIGITS, c), g_unichar_digit_value (c));
      int small = find_kanji ("十百千", c), large = find_kanji ("万億兆", c);

      if (digit >= 0)
        {
          place /= 10;
          digits = place > 0 ? digits + digit * place : digits * 10 + digit;
        }
      else if (small >= 0)
        {
          section += (digits > 0 ? digits : 1) * pow (10, small + 1);
          digits = place = 0;
        }
      else if (large >= 0)
        {
          total += (section + digits > 0 ? section + digits : 1) * pow (1e4, large + 1);
          section = digits = place = 0;
        }
      else if (c != ',')
        place = 1;
    }

  return total + section + digits;
}

static gboolean
has_group (const GMatchInfo *match, int group)
{
  int start = -1;

  return g_match_info_fetch_pos (match, group, &start, NULL) && start >= 0;
}

static double
read_fraction (const GMatchInfo *match, gboolean *is_percent)
{
  *is_percent = TRUE;
  return 100 * read_figure (match, 2) / read_figure (match, 1);
}

static double
read_tenths (const GMatchInfo *match, gboolean *is_percent)
{
  *is_percent = TRUE;
  return 10 * read_figure (match, 1) + read_figure (match, 2);
}

static double
read_count (const GMatchInfo *match, gboolean *is_percent)
{
  *is_percent = has_group (match, 2);
  return read_figure (match, 1);
}

static double
read_loss (const GMatchInfo *match, gboolean *is_percent)
{
  *is_percent = has_group (match, 2);
  return -read_figure (match, 1);
}

static int
find_word (const char *list, const char *word)
{
  g_auto (GStrv) words = g_strsplit (list, "|", -1);

  for (int i = 0; words[i] != NULL; i++)
    if (g_ascii_strcasecmp (words[i], word) == 0)
      return i;

  return -1;
}

static double
read_words (const GMatchInfo *match, gboolean *is_percent)
{
  g_autofree char *phrase = g_match_info_fetch (match, 1);
  g_auto (GStrv) words = g_strsplit_set (phrase, " -", -1);
  double total = 0, section = 0;

  for (guint i = 0; words[i] != NULL; i++)
    {
      int tens = find_word (TENS_WORDS, words[i]), scale = find_word (SCALE_WORDS, words[i]);

      section += tens >= 0 ? 10 * (tens + 2) : MAX (find_word (SMALL_WORDS, words[i]), 0);
      if (g_ascii_strcasecmp (words[i], "hundred") == 0)
        section *= 100;
      if (scale >= 0)
        {
          total += section * pow (1e3, scale + 1);
          section = 0;
        }
    }

  *is_percent = has_group (match, 2);
  return total + section;
}

static const struct
{
  const char *pattern;
  Reader read;
} forms[] = {
  { "(?<![" KANJI "\\d])(" FIGURE ")分の(" FIGURE ")", read_fraction },
  { "(?<![" KANJI "\\d.．])(" FIGURE ")割(?:([" KANJI_DIGITS "\\d])分)?", read_tenths },
  { "(?<![" KANJI "\\d第数何])(?<![" KANJI "][・，割]|分の)(?!\\d|" NO_AMOUNT ")(" FIGURE ")"
    "(?:([%％]|パーセント)|(?!分の)(?:" COUNTER "))",
    read_count },
  { "(?:[▲△] ?|\\((?=\\d{1,3}(?:,\\d{3})+\\)))(" FIGURE ")([%％])?", read_loss },
  { "\\b(" BELOW_100 "(?: (?:hundred|" SCALE_WORDS ")\\b(?:(?: and)? " BELOW_100 ")?){0,8})"
    "( per ?cent\\b)?",
    read_words },
};

char *
tally_spelled_numbers_list (const char *text)
{
  static GRegex *compiled[G_N_ELEMENTS (forms)];
  GString *list = g_string_new (NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (forms); i++)
    {
      g_autoptr (GMatchInfo) match = NULL;

      if (g_once_init_enter (&compiled[i]))
        g_once_init_leave (&compiled[i], g_regex_new (forms[i].pattern, G_REGEX_CASELESS, 0, NULL));

      for (g_regex_match (compiled[i], text, 0, &match); g_match_info_matches (match);
           g_match_info_next (match, NULL))
        {
          char digits[G_ASCII_DTOSTR_BUF_SIZE];
          gboolean is_percent = FALSE;
          double value = forms[i].read (match, &is_percent);

          g_ascii_formatd (digits, sizeof digits, "%.14g", value);
          g_string_append_printf (list, "%s%s\n", digits, is_percent ? "%" : "");
        }
    }

  return g_string_free (list, FALSE);
}
