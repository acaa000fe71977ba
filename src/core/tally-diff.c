#include "config.h"

#include "core/tally-diff.h"

/* For the lines, and again for the words of all changed lines together. */
#define BUDGET_STEPS 1000000
#define CONTEXT_LINES 2

/* A line, or a word of one. */
typedef struct
{
  /* Equal for equal text. */
  guint id;
  gboolean changed;
  TallyDiffLine *line;
  TallyDiffMark place;
} Piece;

typedef struct
{
  Piece *pieces;
  int length;
} Run;

typedef struct
{
  GHashTable *ids;
  gint64 steps_left;
} Search;

static void
line_free (gpointer data)
{
  TallyDiffLine *line = data;

  g_free (line->text);
  g_array_unref (line->marks);
  g_free (line);
}

static void
add_piece (Search *search, GArray *pieces, TallyDiffLine *line, guint start, guint end)
{
  g_autofree char *text = g_strndup (line->text + start, end - start);
  Piece piece = { .id = GPOINTER_TO_UINT (g_hash_table_lookup (search->ids, text)),
                  .line = line,
                  .place = { start, end } };

  if (piece.id == 0)
    {
      piece.id = g_hash_table_size (search->ids) + 1;
      g_hash_table_insert (search->ids, g_steal_pointer (&text), GUINT_TO_POINTER (piece.id));
    }
  g_array_append_val (pieces, piece);
}

/* Myers's search. For each number of edits and each diagonal (x - y) that so many can reach,
 * `reached` holds the furthest x. */
static int
get_reach (GArray *reached, int edits, int diagonal)
{
  return g_array_index (reached, int, (edits * (edits + 1) + diagonal + edits) / 2);
}

static gboolean
comes_by_adding (GArray *reached, int edits, int diagonal)
{
  return diagonal == -edits
         || (diagonal != edits
             && get_reach (reached, edits - 1, diagonal - 1)
                    < get_reach (reached, edits - 1, diagonal + 1));
}

/* The fewest edits that turn `a` into `b`, or -1 if the budget ran out. */
static int
count_edits (Search *search, Run a, Run b, GArray *reached)
{
  for (int edits = 0; search->steps_left > 0; edits++)
    for (int diagonal = -edits; diagonal <= edits; diagonal += 2)
      {
        int x = 0;

        if (edits > 0)
          x = comes_by_adding (reached, edits, diagonal)
                  ? get_reach (reached, edits - 1, diagonal + 1)
                  : get_reach (reached, edits - 1, diagonal - 1) + 1;

        for (search->steps_left--; search->steps_left > 0 && x < a.length && x - diagonal < b.length
                                   && a.pieces[x].id == b.pieces[x - diagonal].id;
             search->steps_left--)
          x++;

        if (x == a.length && x - diagonal == b.length)
          return edits;
        g_array_append_val (reached, x);
      }

  return -1;
}

static void
flag_all (Run run)
{
  for (int i = 0; i < run.length; i++)
    run.pieces[i].changed = TRUE;
}

static void
flag_changes (Search *search, GArray *before, GArray *after)
{
  Run a = { &g_array_index (before, Piece, 0), (int) before->len };
  Run b = { &g_array_index (after, Piece, 0), (int) after->len };
  g_autoptr (GArray) reached = g_array_new (FALSE, FALSE, sizeof (int));
  int edits;

  for (; a.length > 0 && b.length > 0 && a.pieces->id == b.pieces->id; a.length--, b.length--)
    a.pieces++, b.pieces++;
  while (a.length > 0 && b.length > 0 && a.pieces[a.length - 1].id == b.pieces[b.length - 1].id)
    a.length--, b.length--;

  edits = a.length > 0 && b.length > 0 ? count_edits (search, a, b, reached) : -1;
  if (edits < 0)
    {
      flag_all (a);
      flag_all (b);
    }

  for (int diagonal = a.length - b.length; edits > 0; edits--)
    {
      gboolean added = comes_by_adding (reached, edits, diagonal);
      int x;

      diagonal += added ? 1 : -1;
      x = get_reach (reached, edits - 1, diagonal);
      (added ? &b.pieces[x - diagonal] : &a.pieces[x])->changed = TRUE;
    }
}

static gboolean
is_in_word (const char *p)
{
  gunichar c = g_utf8_get_char (p);

  return g_unichar_isdigit (c) || (g_unichar_isalpha (c) && !g_unichar_iswide (c));
}

/* A number stays whole, so that 1,200 and 1,250 are read as two numbers. */
static const char *
find_word_end (const char *word)
{
  const char *p = g_utf8_next_char (word);

  while (
      g_unichar_ismark (g_utf8_get_char (p))
      || (is_in_word (word)
          && (is_in_word (p)
              || ((*p == '.' || *p == ',') && g_ascii_isdigit (p[-1]) && g_ascii_isdigit (p[1])))))
    p = g_utf8_next_char (p);

  return p;
}

static GArray *
split_words (Search *search, GPtrArray *lines, guint start, guint end)
{
  GArray *words = g_array_sized_new (FALSE, FALSE, sizeof (Piece), 1);

  for (guint i = start; i < end; i++)
    {
      TallyDiffLine *line = lines->pdata[i];

      for (const char *p = line->text, *next; *p != '\0'; p = next)
        {
          next = find_word_end (p);
          add_piece (search, words, line, p - line->text, next - line->text);
        }
    }

  return words;
}

/* One character that two changes have between them, such as a space, only matches by chance. */
static void
mark_changed_words (GArray *words)
{
  for (guint i = 0; i < words->len; i++)
    {
      const Piece *word = &g_array_index (words, Piece, i);
      GArray *marks = word->line->marks;
      const char *text = word->line->text;
      TallyDiffMark *last =
          marks->len > 0 ? &g_array_index (marks, TallyDiffMark, marks->len - 1) : NULL;

      if (!word->changed)
        continue;

      if (last != NULL && g_utf8_next_char (text + last->end) >= text + word->place.start)
        last->end = word->place.end;
      else
        g_array_append_val (marks, word->place);
    }
}

/* The lines from `removed` up to `added` were replaced by those from there on. */
static void
mark_replacement (Search *search, GPtrArray *lines, guint removed, guint added)
{
  g_autoptr (GArray) before = split_words (search, lines, removed, added);
  g_autoptr (GArray) after = split_words (search, lines, added, lines->len);

  flag_changes (search, before, after);
  mark_changed_words (before);
  mark_changed_words (after);
}

/* The caller owns the line of each piece. */
static GArray *
split_lines (Search *search, const char *text, TallyDiffKind kind)
{
  GArray *pieces = g_array_sized_new (FALSE, FALSE, sizeof (Piece), 1);
  const char *end = text + strlen (text);

  for (const char *p = text, *line_end; end > text && p <= end; p = line_end + 1)
    {
      TallyDiffLine *line = g_new (TallyDiffLine, 1);

      line_end = memchr (p, '\n', end - p) ?: end;
      *line = (TallyDiffLine){ kind, g_strndup (p, line_end - p),
                               g_array_new (FALSE, FALSE, sizeof (TallyDiffMark)) };
      add_piece (search, pieces, line, 0, line_end - p);
    }

  return pieces;
}

static void
take_changed (GPtrArray *lines, GArray *pieces, guint *next)
{
  while (*next < pieces->len && g_array_index (pieces, Piece, *next).changed)
    g_ptr_array_add (lines, g_array_index (pieces, Piece, (*next)++).line);
}

GPtrArray *
tally_diff_texts (const char *before, const char *after)
{
  g_autoptr (GHashTable) ids = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  Search search = { ids, BUDGET_STEPS };
  g_autoptr (GArray) a = split_lines (&search, before, TALLY_DIFF_REMOVED);
  g_autoptr (GArray) b = split_lines (&search, after, TALLY_DIFF_ADDED);
  GPtrArray *lines = g_ptr_array_new_with_free_func (line_free);

  flag_changes (&search, a, b);
  search.steps_left = BUDGET_STEPS;

  for (guint i = 0, j = 0; i < a->len || j < b->len; i++, j++)
    {
      guint removed = lines->len;
      guint added;

      take_changed (lines, a, &i);
      added = lines->len;
      take_changed (lines, b, &j);
      if (removed < added && added < lines->len)
        mark_replacement (&search, lines, removed, added);

      if (i < a->len)
        {
          g_array_index (a, Piece, i).line->kind = TALLY_DIFF_SAME;
          g_ptr_array_add (lines, g_array_index (a, Piece, i).line);
          line_free (g_array_index (b, Piece, j).line);
        }
    }

  return lines;
}

gboolean
tally_diff_is_near_change (GPtrArray *lines, guint index)
{
  for (guint i = index - MIN (index, CONTEXT_LINES); i < lines->len && i <= index + CONTEXT_LINES;
       i++)
    if (((TallyDiffLine *) lines->pdata[i])->kind != TALLY_DIFF_SAME)
      return TRUE;

  return FALSE;
}
