#include "config.h"

#include "core/tally-citations.h"

typedef struct
{
  TallyCitationFinder *finder;
  TallyCitationFunc function;
  gpointer user_data;
} Cutter;

/* What a text would cite if it stood in brackets. */
typedef struct
{
  gboolean is_known, has_name, has_pages;
} Gist;

static Gist
get_gist (const Cutter *self, const char *text)
{
  g_autofree char *bracketed = g_strconcat ("[", text, "]", NULL);
  g_autoptr (GArray) citations = tally_citation_finder_find (self->finder, bracketed);
  const TallyCitation *first = (TallyCitation *) citations->data;

  if (citations->len == 0)
    return (Gist){ 0 };

  return (Gist){ first->is_known, *first->name != '\0', first->pages != NULL };
}

/* "docs/a%20b.pdf#page=3" gives "a b.pdf, p. 3". */
static char *
dup_place (const char *target)
{
  const char *slash = strrchr (target, '/');
  const char *name = slash != NULL ? slash + 1 : target;
  g_autofree char *unescaped = g_uri_unescape_string (name, NULL);
  GString *place =
      g_string_new (unescaped != NULL && g_utf8_validate (unescaped, -1, NULL) ? unescaped : name);

  g_string_replace (place, "#page=", ", p. ", 1);
  return g_string_free (place, FALSE);
}

/* A link that cites, as text with the citation in brackets; otherwise NULL. */
static char *
spell_out_link (const Cutter *self, const TallySpan *link, const char *text)
{
  g_autofree char *place = dup_place (link->target ?: "");
  Gist shown = get_gist (self, text), hidden = get_gist (self, place);
  gboolean is_footnote = strlen (text) <= 2 && strspn (text, G_CSET_DIGITS) == strlen (text);
  /* The check of links tells whether a step made that file. */
  gboolean leads_elsewhere = link->address != NULL || (strchr (place, '.') && !hidden.has_pages);

  if (shown.has_name && shown.has_pages && (shown.is_known || !leads_elsewhere))
    return g_strdup_printf ("[%s]", text);
  if (shown.is_known && hidden.has_pages && !hidden.has_name)
    return g_strdup_printf ("[%s, %s]", text, place);
  if (hidden.is_known && !hidden.has_pages && shown.has_pages)
    return g_strdup_printf ("[%s, %s]", place, text);
  if (hidden.is_known || (hidden.has_name && hidden.has_pages))
    return shown.has_name || is_footnote ? g_strdup_printf ("[%s]", place)
                                         : g_strdup_printf ("%s [%s]", text, place);

  return shown.is_known ? g_strdup_printf ("[%s]", text) : NULL;
}

static gboolean
is_link (const TallySpan *span)
{
  return span->address != NULL || span->target != NULL;
}

static void
spell_out_links (const Cutter *self, GPtrArray *spans)
{
  for (guint i = 0, end; i < spans->len; i = end)
    {
      TallySpan *first = spans->pdata[i];
      g_autoptr (GString) text = NULL;
      char *words;

      end = i + 1;
      if (!is_link (first) || first->style & TALLY_STYLE_IMAGE)
        continue;

      text = g_string_new (first->text);
      for (; end < spans->len; end++)
        {
          const TallySpan *next = spans->pdata[end];

          if (g_strcmp0 (next->target, first->target) != 0
              || g_strcmp0 (next->address, first->address) != 0)
            break;
          g_string_append (text, next->text);
        }

      if ((words = spell_out_link (self, first, text->str)) == NULL)
        continue;

      g_free (first->text);
      first->text = words;
      g_clear_pointer (&first->address, g_free);
      g_clear_pointer (&first->target, g_free);
      g_ptr_array_remove_range (spans, i + 1, end - (i + 1));
      end = i + 1;
    }
}

/* The links that are left lead elsewhere. */
static char *
dup_text_without_links (GPtrArray *spans)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < spans->len; i++)
    {
      const TallySpan *span = spans->pdata[i];
      gsize start = text->len;

      g_string_append (text, span->text);
      if (is_link (span))
        memset (text->str + start, '\n', text->len - start);
    }

  return g_string_free (text, FALSE);
}

static void
cut_spans (const Cutter *self, GPtrArray **spans)
{
  g_autoptr (GPtrArray) whole = NULL;
  g_autoptr (GArray) citations = NULL;
  g_autofree char *text = NULL;
  gsize offset = 0, end = 0;
  guint next = 0;

  spell_out_links (self, *spans);
  text = dup_text_without_links (*spans);
  citations = tally_citation_finder_find (self->finder, text);
  if (citations->len == 0)
    return;

  whole = *spans;
  *spans = tally_spans_new ();
  for (guint i = 0; i < whole->len; i++)
    {
      const TallySpan *span = whole->pdata[i];
      gsize start = end;

      for (end += strlen (span->text); offset < end;)
        {
          const TallyCitation *citation =
              next < citations->len ? &g_array_index (citations, TallyCitation, next) : NULL;
          gsize cut = citation != NULL ? MIN (end, citation->start) : end;
          TallySpan *piece;

          if (citation == NULL || offset < citation->start)
            {
              tally_spans_add (*spans, span, span->text + (offset - start), cut - offset);
              offset = cut;
              continue;
            }

          piece = tally_spans_add (*spans, span, text + offset, citation->end - offset);
          piece->style |= TALLY_STYLE_CITATION;
          if (self->function != NULL && !citation->is_mention)
            self->function (piece, citation, self->user_data);
          offset = citation->end;
          next++;
        }
    }
}

void
tally_citations_foreach (GPtrArray *blocks,
                         JsonArray *documents,
                         TallyCitationFunc function,
                         gpointer user_data)
{
  g_autoptr (TallyCitationFinder) finder = tally_citation_finder_new (documents);
  Cutter self = { finder, function, user_data };

  for (guint i = 0; i < blocks->len; i++)
    {
      TallyBlock *block = blocks->pdata[i];

      if (block->spans != NULL)
        cut_spans (&self, &block->spans);
      for (guint j = 0; block->cells != NULL && j < block->cells->len; j++)
        cut_spans (&self, (GPtrArray **) &block->cells->pdata[j]);
    }
}
