#include "config.h"

#include "core/tally-citation-words.h"

#include "core/tally-numerals.h"

/* Looking no further keeps the cost linear. */
#define BYTES_AHEAD 200
#define BYTES_BEHIND 40
#define MAX_PAGE_ITEMS 12

#define LEAD_WORD "(?<![a-z])(?:see|in|per|from|under|cf\\.?|according to|based on|also)"

enum
{
  PAGE_WORD = TALLY_CITING_OTHER_WORD + 1,
  PAGE_NUMBER,
  PAGE_COUNTER,
  PAGE_RANGE,
  PAGE_LIST,
  PAGE_LIST_END,
  N_PATTERNS
};

/* They match bytes, so a class holds only ASCII. */
static const char *const patterns[N_PATTERNS] = {
  [TALLY_CITING_EXTENSION] = "\\.(?:pdf|docx?|md|markdown|te?xt|x?html?)(?![a-z0-9]|\\.[a-z])",
  [TALLY_CITING_BEFORE_PAGES] = "\"?(?:[ ,:#|-]|の){0,4}(?:on |at )?\\(?",
  [TALLY_CITING_UP_TO_PAGES] = "\\](?:[ ,]|の){0,2}[[(]?.|(?:(?![.!?] |全|計)[^]);\\n])*",
  [TALLY_CITING_PAGES_OF] = " (?:of|in) (?:the )?\"?",
  [TALLY_CITING_ITEM_END] = "\"? ?(?:[]),;\\n]|\\.(?![a-z0-9])|を?参照|より|and |$)",
  [TALLY_CITING_LEAD_IN] = "(?:[^]),;\\n]*(?:" LEAD_WORD " (?:the )?|詳しくは|詳細は))? *",
  [TALLY_CITING_LABEL] =
      "(?:(?<![a-z])(?:sources?|ref(?:erence)?s?|citations?)|出典|出所|参照|参考|根拠|引用)"
      "(?:元|資料)? ?: ?\"?\\z",
  [TALLY_CITING_ITEM_START] = "(?:[[(\"]|[;,:]|" LEAD_WORD "| and) ?\\z",
  [TALLY_CITING_OTHER_WORD] =
      "(?<![a-z])(?!(?:" LEAD_WORD "|and|of|to|on|the|source|document|file) \\z)[a-z]+ \\z|"
      "(?:\\d{4}|v\\d+|年|年度|版|旧|新)(?: |の)\\z",
  [PAGE_WORD] = "(?:pages?|pgs?|pp?|ページ)[.=:]? ?(?=\\d)",
  [PAGE_NUMBER] = "(?:第)?\\d{1,5}(?![\\d%]|\\.\\d)",
  [PAGE_COUNTER] = " ?(?:ページ|頁)(?:目)?",
  [PAGE_RANGE] = " ?(?:-|to |から) ?",
  [PAGE_LIST] = "(?:,? and | ?[,;&] ?|・|と|および)",
  [PAGE_LIST_END] = " ?(?:[]);\\n]|[,.](?!\\d)|$)",
};

static GRegex *
get_regex (int pattern)
{
  static GRegex *compiled[N_PATTERNS];

  if (g_once_init_enter (&compiled[pattern]))
    g_once_init_leave (&compiled[pattern], g_regex_new (patterns[pattern], G_REGEX_RAW, 0, NULL));

  return compiled[pattern];
}

static gboolean
take (int pattern, const char **p)
{
  g_autoptr (GMatchInfo) match = NULL;
  int end = 0;

  if (!g_regex_match_full (get_regex (pattern), *p, strnlen (*p, BYTES_AHEAD), 0,
                           G_REGEX_MATCH_ANCHORED, &match, NULL))
    return FALSE;

  g_match_info_fetch_pos (match, 0, NULL, &end);
  *p += end;
  return TRUE;
}

gunichar
tally_citation_fold (gunichar c)
{
  static const char *const kinds[] = {
    "[【〔〖", "]】〕〗", "\"「」『』《》“”", ",、", "-–—〜~", "\n。", " \u3000\u00a0\u202f",
  };

  c = g_unichar_tolower (tally_numeral_fold (c));
  for (gsize i = 0; (c >= 0x80 || c == '~') && i < G_N_ELEMENTS (kinds); i++)
    if (g_utf8_strchr (kinds[i], -1, c) != NULL)
      return *kinds[i];

  return c;
}

gboolean
tally_citing_take (TallyCiting words, const char **p)
{
  return take (words, p);
}

gboolean
tally_citing_precedes (TallyCiting words, const char *text, const char *p)
{
  gsize length = MIN (p - text, BYTES_BEHIND);

  return g_regex_match_full (get_regex (words), p - length, length, 0, 0, NULL, NULL);
}

/* Digits with no word of their own count only once what follows shows that they are a page, as the
 * 15 of "p. 3, 15 people" is not. */
GArray *
tally_citing_take_pages (const char **p)
{
  g_autoptr (GArray) pages = g_array_new (FALSE, FALSE, sizeof (TallyPages));
  gboolean is_plural = g_str_has_prefix (*p, "pp") || g_str_has_prefix (*p, "pages");
  gboolean has_word = FALSE, in_range = FALSE;
  const char *q = *p;
  TallyPages last_sure = { 0 };
  guint n_sure = 0;

  for (int i = 0; i < MAX_PAGE_ITEMS; i++)
    {
      gboolean is_named = take (PAGE_WORD, &q);
      const char *digits = q;
      guint page;

      if (!take (PAGE_NUMBER, &q))
        break;
      page = g_ascii_strtoull (digits + strcspn (digits, G_CSET_DIGITS), NULL, 10);
      if (in_range)
        g_array_index (pages, TallyPages, pages->len - 1).last = page;
      else
        g_array_append_vals (pages, &(TallyPages){ page, page }, 1);

      has_word |= is_named;
      if (take (PAGE_COUNTER, &q) || (is_named && !g_ascii_isalpha (*q))
          || (has_word && !is_named
              && (take (PAGE_LIST_END, &(const char *){ q })
                  || (in_range && digits[-1] == '-' && digits[-2] != ' ')
                  || (is_plural && (in_range || strncmp (digits - 4, "and ", 4) == 0)))))
        {
          *p = q;
          n_sure = pages->len;
          last_sure = g_array_index (pages, TallyPages, n_sure - 1);
        }

      in_range = take (PAGE_RANGE, &q);
      if (!in_range && !take (PAGE_LIST, &q))
        break;
    }

  if (n_sure == 0)
    return NULL;

  g_array_set_size (pages, n_sure);
  g_array_index (pages, TallyPages, n_sure - 1) = last_sure;
  return g_steal_pointer (&pages);
}
