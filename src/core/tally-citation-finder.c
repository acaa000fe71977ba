#include "config.h"

#include "core/tally-citation-finder.h"

#define MAX_BRACKET_BYTES 400
#define MAX_NAME_BYTES 180

struct _TallyCitationFinder
{
  /* Of Spelling, the longest first. */
  GArray *spellings;
};

typedef struct
{
  char *text;
  /* It lacks the extension, and so may be an ordinary word. */
  gboolean is_stem;
} Spelling;

typedef struct
{
  GArray *spellings;
  /* Folded. Until the end, citations are placed in this. */
  const char *text;
  GArray *citations;
  /* The end of the latest citation. */
  const char *free;
} Scan;

/* `offsets` may be NULL, and gets the place in `text` of each byte. */
static char *
dup_folded (const char *text, GArray *offsets)
{
  GString *folded = g_string_new (NULL);

  for (const char *p = text;; p = g_utf8_next_char (p))
    {
      gsize offset = p - text;

      g_string_append_unichar (folded, tally_citation_fold (g_utf8_get_char (p)));
      while (offsets != NULL && offsets->len < folded->len)
        g_array_append_val (offsets, offset);
      if (*p == '\0')
        return g_string_free (folded, FALSE);
    }
}

static void
spelling_clear (gpointer data)
{
  g_free (((Spelling *) data)->text);
}

static GArray *
new_spellings (void)
{
  GArray *spellings = g_array_new (FALSE, FALSE, sizeof (Spelling));

  g_array_set_clear_func (spellings, spelling_clear);
  return spellings;
}

/* A Mac stores が as two characters, which a model may write as one. */
static void
add_spellings (GArray *spellings, const char *document)
{
  g_autofree char *valid = g_utf8_make_valid (document, -1);
  g_autofree char *composed = g_utf8_normalize (valid, -1, G_NORMALIZE_NFKC);

  for (int i = g_str_equal (valid, composed); *valid != '\0' && i < 2; i++)
    {
      char *whole = dup_folded (i == 0 ? valid : composed, NULL);
      const char *dot = strrchr (whole, '.');

      g_array_append_vals (spellings, &(Spelling){ whole, dot == NULL }, 1);
      if (dot != NULL && dot > whole)
        g_array_append_vals (spellings, &(Spelling){ g_strndup (whole, dot - whole), TRUE }, 1);
    }
}

static gboolean
is_joiner (char c)
{
  return c == ' ' || c == '_' || c == '-';
}

static gboolean
starts_with (const char *p, const char *name)
{
  for (; *name != '\0'; p++, name++)
    if (*p != *name && !(is_joiner (*p) && is_joiner (*name)))
      return FALSE;

  return TRUE;
}

/* Japanese has no spaces, but its names are seldom in hiragana. */
static gboolean
is_name_char (const char *p)
{
  gunichar c = g_utf8_get_char (p);

  return (g_unichar_isalnum (c) && g_unichar_get_script (c) != G_UNICODE_SCRIPT_HIRAGANA)
         || c == '_' || c == '-' || c == '.' || c == '/';
}

/* The bracket that is open at `p`, or NULL. */
static const char *
find_bracket (const Scan *scan, const char *p)
{
  int depth = 0;

  for (const char *q = p; q > scan->text && p - q < MAX_BRACKET_BYTES && q[-1] != '\n';)
    {
      q--;
      depth += (*q == ')' || *q == ']') - (*q == '(' || *q == '[');
      if (depth < 0)
        return q;
    }

  return NULL;
}

/* Round brackets hold any aside, but square ones and "Source:" announce a citation. */
static gboolean
is_announced (const Scan *scan, const char *p)
{
  const char *bracket = find_bracket (scan, p);

  return (bracket != NULL && *bracket == '[')
         || tally_citing_precedes (TALLY_CITING_LABEL, scan->text, p);
}

static GArray *
take_pages_after_name (const char **end)
{
  const char *p = *end;
  gboolean in_brackets;
  GArray *pages;

  tally_citing_take (TALLY_CITING_BEFORE_PAGES, &p);
  in_brackets = p > *end && p[-1] == '(';
  pages = tally_citing_take_pages (&p);
  if (pages != NULL)
    *end = p + (in_brackets && *p == ')');

  return pages;
}

/* Takes over `name` and `pages`. */
static gboolean
add (Scan *scan, const char *start, const char *end, char *name, gboolean is_known, GArray *pages)
{
  g_array_append_vals (
      scan->citations,
      &(TallyCitation){ start - scan->text, end - scan->text, name, is_known, .pages = pages }, 1);
  scan->free = end;

  return TRUE;
}

static TallyCitation *
get_last (const Scan *scan)
{
  return &g_array_index (scan->citations, TallyCitation, scan->citations->len - 1);
}

/* Whether the word or number that a name ends with goes on after it. */
static gboolean
goes_on (const char *end)
{
  if (*end == '.' || *end == '_' || *end == '-')
    return g_ascii_isalnum (end[1]);
  if (*end == ',' || *end == '%')
    return g_ascii_isdigit (end[-1]) && (*end == '%' || g_ascii_isdigit (end[1]));

  return g_ascii_isalnum (*end) && g_ascii_isalnum (end[-1]);
}

static gboolean
stands_for_document (const Scan *scan, const char *stem, const char *start, const char *end)
{
  return (find_bracket (scan, start) != NULL || (start > scan->text && start[-1] == '"')
          || is_announced (scan, start))
         && tally_citing_precedes (TALLY_CITING_ITEM_START, scan->text, start)
         && tally_citing_take (TALLY_CITING_ITEM_END, &end)
         && strspn (stem, G_CSET_DIGITS ".,%") < strlen (stem);
}

/* The name is at `p`. `pages` came before it, from `start` on, and may be NULL. */
static gboolean
read_known (Scan *scan, const char *start, const char *p, GArray *pages)
{
  for (guint i = 0; i < scan->spellings->len; i++)
    {
      const Spelling *spelling = &g_array_index (scan->spellings, Spelling, i);
      g_autoptr (GArray) own = NULL;
      const char *end;

      if (!starts_with (p, spelling->text))
        continue;

      end = p + strlen (spelling->text);
      if (goes_on (end))
        continue;
      /* "[travel rules.pdf]" is another document than rules.pdf. */
      if (is_announced (scan, p) && tally_citing_precedes (TALLY_CITING_OTHER_WORD, scan->text, p))
        return FALSE;

      own = pages != NULL ? g_array_ref (pages) : take_pages_after_name (&end);
      if (own != NULL || !spelling->is_stem || stands_for_document (scan, spelling->text, p, end))
        return add (scan, start, end, g_strdup (spelling->text), TRUE, g_steal_pointer (&own));

      /* Its digits are no amount, unless it is one itself, such as "3 days". */
      if (g_regex_match_simple ("\\pL{2}.*\\d", spelling->text, 0, 0))
        {
          add (scan, start, end, g_strdup (spelling->text), TRUE, NULL);
          get_last (scan)->is_mention = TRUE;
          return TRUE;
        }
    }

  return FALSE;
}

/* Where the name begins that ends at `end`. Only in brackets can it be told to hold spaces. */
static const char *
find_name_start (const Scan *scan, const char *end, gboolean in_brackets)
{
  const char *start = end, *lead;

  while (start > scan->free && end - start < MAX_NAME_BYTES
         && (in_brackets ? strchr ("[](),;:\"\n", start[-1]) == NULL
                         : is_name_char (g_utf8_prev_char (start))))
    start = g_utf8_prev_char (start);

  lead = start;
  tally_citing_take (TALLY_CITING_LEAD_IN, &lead);
  return lead <= end ? lead : start;
}

static gboolean
read_unknown (Scan *scan, const char *dot)
{
  const char *start, *name_end = dot, *end;
  g_autoptr (GArray) pages = NULL;

  if (!tally_citing_take (TALLY_CITING_EXTENSION, &name_end))
    return FALSE;

  start = find_name_start (scan, dot, find_bracket (scan, dot) != NULL);
  end = name_end;
  pages = take_pages_after_name (&end);
  if (start == dot || *start == '/' || (pages == NULL && !is_announced (scan, start)))
    return FALSE;

  return add (scan, start, end, g_strndup (start, name_end - start), FALSE,
              g_steal_pointer (&pages));
}

/* "page 3 of rules.pdf" */
static gboolean
read_pages_of (Scan *scan, const char *start, const char *name, GArray *pages)
{
  const char *end;

  if (!tally_citing_take (TALLY_CITING_PAGES_OF, &name))
    return FALSE;
  if (read_known (scan, start, name, pages))
    return TRUE;

  for (const char *p = name; p - name < MAX_NAME_BYTES && is_name_char (p);
       p = g_utf8_next_char (p))
    if (end = p, *p == '.' && tally_citing_take (TALLY_CITING_EXTENSION, &end))
      return add (scan, start, end, g_strndup (name, end - name), FALSE, g_array_ref (pages));

  return FALSE;
}

/* "rules.pdf says on page 3": the sentence has named a document, and no page of it yet. */
static gboolean
awaits_pages (const Scan *scan, const char *start)
{
  const char *reach = scan->free;

  return scan->citations->len > 0 && get_last (scan)->pages == NULL && !get_last (scan)->is_mention
         && tally_citing_take (TALLY_CITING_UP_TO_PAGES, &reach) && reach > start;
}

/* Pages that no name comes right before. */
static gboolean
read_pages (Scan *scan, const char *start)
{
  const char *end = start, *name_end = start, *name, *bracket;
  g_autoptr (GArray) pages = tally_citing_take_pages (&end);
  TallyCitation *last = NULL;

  if (pages == NULL)
    return FALSE;
  if (read_pages_of (scan, start, end, pages))
    return TRUE;

  /* "[rules.pdf, Travel, p. 3]" */
  bracket = find_bracket (scan, start);
  if ((bracket != NULL && scan->free > bracket
       && memchr (scan->free, ';', start - scan->free) == NULL)
      || awaits_pages (scan, start))
    last = get_last (scan);
  if (last != NULL && last->pages == NULL)
    {
      last->pages = g_array_ref (pages);
      last->pages_follow = TRUE;
    }
  if (last != NULL)
    return add (scan, start, end, g_strdup (last->name), last->is_known, g_array_ref (pages));
  if (bracket == NULL)
    return FALSE;

  while (name_end > MAX (bracket + 1, scan->free) && strchr (" ,", name_end[-1]) != NULL)
    name_end--;
  name = find_name_start (scan, name_end, TRUE);
  if (name < name_end && is_announced (scan, name))
    return add (scan, name, end, g_strndup (name, name_end - name), FALSE, g_array_ref (pages));

  return name == name_end && scan->spellings->len > 0
         && add (scan, start, end, g_strdup (""), FALSE, g_array_ref (pages));
}

static gboolean
read_at (Scan *scan, const char *p)
{
  gboolean starts_word = p == scan->text || !is_name_char (g_utf8_prev_char (p));
  gboolean may_be_pages = (g_ascii_isdigit (*p) || *p == 'p' || g_str_has_prefix (p, "第")
                           || g_str_has_prefix (p, "ページ"))
                          && (p == scan->text || !(g_ascii_isalnum (p[-1]) || p[-1] == '.'));

  return (starts_word && read_known (scan, p, p, NULL)) || (*p == '.' && read_unknown (scan, p))
         || (may_be_pages && read_pages (scan, p));
}

static int
compare_lengths (gconstpointer a, gconstpointer b)
{
  return (int) strlen (((const Spelling *) b)->text) - (int) strlen (((const Spelling *) a)->text);
}

static void
citation_clear (gpointer data)
{
  TallyCitation *self = data;

  g_free (self->name);
  g_clear_pointer (&self->pages, g_array_unref);
}

TallyCitationFinder *
tally_citation_finder_new (JsonArray *documents)
{
  TallyCitationFinder *self = g_new (TallyCitationFinder, 1);

  self->spellings = new_spellings ();
  for (guint i = 0; i < tally_json_get_length (documents); i++)
    add_spellings (self->spellings, tally_json_get_string_at (documents, i));
  g_array_sort (self->spellings, compare_lengths);

  return self;
}

void
tally_citation_finder_free (TallyCitationFinder *self)
{
  g_array_unref (self->spellings);
  g_free (self);
}

GArray *
tally_citation_finder_find (TallyCitationFinder *self, const char *text)
{
  g_autoptr (GArray) offsets = g_array_new (FALSE, FALSE, sizeof (gsize));
  g_autofree char *folded = dup_folded (text, offsets);
  Scan scan = { self->spellings, folded, g_array_new (FALSE, FALSE, sizeof (TallyCitation)),
                folded };

  g_array_set_clear_func (scan.citations, citation_clear);
  for (const char *p = folded; *p != '\0';)
    p = read_at (&scan, p) ? scan.free : g_utf8_next_char (p);

  for (guint i = 0; i < scan.citations->len; i++)
    {
      TallyCitation *citation = &g_array_index (scan.citations, TallyCitation, i);

      citation->start = g_array_index (offsets, gsize, citation->start);
      citation->end = g_array_index (offsets, gsize, citation->end);
    }

  return scan.citations;
}

gboolean
tally_citation_names (const TallyCitation *self, const char *document)
{
  g_autoptr (GArray) spellings = new_spellings ();

  add_spellings (spellings, document);
  for (guint i = 0; i < spellings->len; i++)
    {
      const char *spelling = g_array_index (spellings, Spelling, i).text;

      if (strlen (spelling) == strlen (self->name) && starts_with (self->name, spelling))
        return TRUE;
    }

  return FALSE;
}

char *
tally_citation_dup_key (const TallyCitation *self)
{
  GString *key = g_string_new (self->name);

  for (guint i = 0; self->pages != NULL && i < self->pages->len; i++)
    g_string_append_printf (key, "/%u-%u", g_array_index (self->pages, TallyPages, i).first,
                            g_array_index (self->pages, TallyPages, i).last);

  return g_string_free (key, FALSE);
}
