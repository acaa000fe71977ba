#include "config.h"

#include "run/tally-test-words.h"

#include "base/tally-text.h"
#include "core/tally-markdown.h"

#include <unicode/ubrk.h>
#include <unicode/utext.h>

/* How much of each side the dictionary is shown. */
#define CONTEXT_CHARS 12

static gboolean
is_han (gunichar c)
{
  return g_unichar_get_script (c) == G_UNICODE_SCRIPT_HAN;
}

static gboolean
is_katakana (gunichar c)
{
  return g_unichar_get_script (c) == G_UNICODE_SCRIPT_KATAKANA || c == U'ー';
}

/* A letter of a script that has spaces between its words, and adds no particles to them. */
static gboolean
is_spaced_letter (gunichar c)
{
  GUnicodeScript script = g_unichar_get_script (c);

  return script == G_UNICODE_SCRIPT_LATIN || script == G_UNICODE_SCRIPT_GREEK
         || script == G_UNICODE_SCRIPT_CYRILLIC;
}

/* Forms that a model varies and a keyboard does not have. */
static gunichar
fold_punctuation (gunichar c)
{
  if (c == U'‘' || c == U'’')
    return '\'';
  if (c == U'“' || c == U'”')
    return '"';
  if (c == U'〜')
    return '~';

  return c == U'−' || g_unichar_type (c) == G_UNICODE_DASH_PUNCTUATION ? '-' : c;
}

/* A run of white space is one space, or none beside Japanese, where writers differ. */
static void
append_folded (GString *words, const char *text)
{
  g_autofree char *plain = g_utf8_normalize (text, -1, G_NORMALIZE_NFKC);
  g_autofree char *caseless = g_utf8_casefold (plain, -1);
  g_autofree char *folded = g_utf8_normalize (caseless, -1, G_NORMALIZE_NFKC);
  gunichar last = 0;
  gboolean spaced = FALSE;

  for (const char *p = folded; *p != '\0'; p = g_utf8_next_char (p))
    {
      gunichar c = fold_punctuation (g_utf8_get_char (p));

      spaced |= g_unichar_isspace (c);
      if (g_unichar_isspace (c) || g_unichar_type (c) == G_UNICODE_FORMAT
          || (c >= 0xfe00 && c <= 0xfe0f) || (c >= 0xe0100 && c <= 0xe01ef))
        continue;

      if (spaced && last != 0 && !g_unichar_iswide (last) && !g_unichar_iswide (c))
        g_string_append_c (words, ' ');
      g_string_append_unichar (words, c);
      last = c;
      spaced = FALSE;
    }
}

static void
append_spans (GString *words, GPtrArray *spans)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < spans->len; i++)
    {
      const TallySpan *span = spans->pdata[i];

      g_string_append (text, span->style & TALLY_STYLE_STRUCK ? " " : span->text);
    }

  append_folded (words, text->str);
  g_string_append_c (words, ' ');
}

char *
tally_words_new (const char *markdown)
{
  g_autoptr (GPtrArray) blocks = tally_markdown_parse (markdown, -1);
  GString *words = g_string_new (NULL);

  for (guint i = 0; i < blocks->len; i++)
    {
      const TallyBlock *block = blocks->pdata[i];

      if (block->spans != NULL)
        append_spans (words, block->spans);
      for (guint j = 0; block->cells != NULL && j < block->cells->len; j++)
        append_spans (words, block->cells->pdata[j]);
      if (block->code != NULL)
        {
          append_folded (words, block->code);
          g_string_append_c (words, ' ');
        }
    }

  return g_string_free (words, FALSE);
}

static gboolean
dictionary_parts_at (const char *words, const char *edge)
{
  const char *first = edge, *last = edge;
  UErrorCode status = U_ZERO_ERROR;
  UBreakIterator *breaks = ubrk_open (UBRK_WORD, "ja", NULL, 0, &status);
  UText *text;
  gboolean parts;

  for (int i = 0; i < CONTEXT_CHARS; i++)
    {
      first = first > words ? g_utf8_prev_char (first) : first;
      last = *last != '\0' ? g_utf8_next_char (last) : last;
    }

  text = utext_openUTF8 (NULL, first, last - first, &status);
  ubrk_setUText (breaks, text, &status);
  parts = U_FAILURE (status) || ubrk_isBoundary (breaks, (int32_t) (edge - first));
  ubrk_close (breaks);
  utext_close (text);

  return parts;
}

static gboolean
is_separator_in_number (const char *words, const char *p)
{
  return p > words && (*p == '.' || *p == ',') && g_ascii_isdigit (p[-1]) && g_ascii_isdigit (p[1]);
}

/* Kanji after a name are mostly its suffix, as in 大阪府, so only those before it are doubted. */
static gboolean
cuts_word (const char *words, const char *edge, gboolean is_start)
{
  gunichar before = edge > words ? g_utf8_get_char (g_utf8_prev_char (edge)) : ' ';
  gunichar after = g_utf8_get_char (edge);

  if ((is_katakana (before) && is_katakana (after))
      || (is_start && is_han (before) && is_han (after)))
    return !dictionary_parts_at (words, edge);

  return (is_spaced_letter (before) && is_spaced_letter (after))
         || (g_unichar_isdigit (before) && g_unichar_isdigit (after))
         || (is_start ? edge > words && is_separator_in_number (words, edge - 1)
                      : is_separator_in_number (words, edge));
}

TallyWordsMatch
tally_words_find (const char *words, const char *phrase)
{
  g_autofree char *clean = tally_text_sanitize (phrase, -1);
  g_autoptr (GString) wanted = g_string_new (NULL);
  TallyWordsMatch match = TALLY_WORDS_ABSENT;
  const char *end = words + strlen (words);

  append_folded (wanted, clean);
  for (const char *p = words;
       wanted->len > 0 && (p = memmem (p, end - p, wanted->str, wanted->len)) != NULL; p++)
    {
      if (!cuts_word (words, p + wanted->len, FALSE) && !cuts_word (words, p, TRUE))
        return TALLY_WORDS_PRESENT;
      match = TALLY_WORDS_INSIDE;
    }

  return match;
}
