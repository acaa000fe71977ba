#include "config.h"

#include "store/tally-ranking.h"

#include "base/tally-text.h"
#include "store/tally-terms.h"

#include <math.h>

/* Terms are read from the rarest on, until this many matches are in. That bounds the time of any
 * query, and gives up only words that are in too many passages to tell them apart. */
#define MATCH_BUDGET 30000
#define SAMPLE_MATCHES 128

#define SATURATION 1.2
#define LENGTH_EFFECT 0.5
#define HEADING_COUNT 2
#define PAIR_WEIGHT 0.7
#define MAX_PAIR_DISTANCE 5
#define LEAST_SHARE_OF_BEST 0.2

#define TOKENS_PER_SIZE 8
#define SMALLEST_SIZE '!'
#define LARGEST_SIZE '~'

/* A place is a passage's number, then a bit that is set in its heading, then a position. */
#define IN_HEADING (G_GUINT64_CONSTANT (1) << 31)
#define PASSAGE_OF(place) ((guint) ((place) >> 32))

typedef struct
{
  const TallyQueryTerm *term;
  /* Ascending. */
  GArray *places;
  guint n_passages;
  gboolean is_whole;
  /* The indices of the spans whose names have the term. */
  GArray *named;
} Matches;

typedef struct
{
  sqlite3 *database;
  GArray *spans;
  /* Passages are numbered through all spans. This has where each span starts, and the total. */
  guint *starts;
  guint n_passages;
  GString *sizes;
  double mean_size;
  double *scores;

  /* While a term is read. */
  Matches *matches;
  guint span;
  guint limit;
} Ranking;

typedef struct
{
  /* Of Matches. */
  GArray *all;
  guint span;
} Naming;

static const TallyRowSpan *
get_span (const Ranking *self, guint index)
{
  return &g_array_index (self->spans, TallyRowSpan, index);
}

static gint64
get_end_row (const Ranking *self, guint index)
{
  return get_span (self, index)->first + self->starts[index + 1] - self->starts[index];
}

/* An FTS5 function, since nothing else is told positions. It gives whether to stop. */
static void
collect_cb (const Fts5ExtensionApi *api,
            Fts5Context *match,
            sqlite3_context *context,
            int n_values,
            sqlite3_value **values)
{
  Ranking *self = api->xUserData (match);
  gint64 row = api->xRowid (match);
  Fts5PhraseIter iter;
  int column = -1, position;
  guint64 passage;

  while (self->span + 1 < self->spans->len && row >= get_end_row (self, self->span))
    self->span++;
  if (row < get_span (self, self->span)->first || row >= get_end_row (self, self->span))
    return;

  passage = self->starts[self->span] + (row - get_span (self, self->span)->first);
  for (api->xPhraseFirst (match, 0, &iter, &column, &position); column >= 0;
       api->xPhraseNext (match, &iter, &column, &position))
    {
      guint64 place = passage << 32 | (column > 0 ? IN_HEADING : 0) | (guint32) position;

      g_array_append_val (self->matches->places, place);
    }

  sqlite3_result_int (context, ++self->matches->n_passages == self->limit);
}

static gboolean
read_matches (Ranking *self, Matches *matches, guint limit, GError **error)
{
  /* A term has no punctuation but a decimal point. */
  g_autofree char *quoted = g_strdup_printf ("\"%s\"", matches->term->text);

  g_array_set_size (matches->places, 0);
  matches->n_passages = 0;
  self->matches = matches;
  self->span = 0;
  self->limit = limit;

  if (!tally_database_run (self->database, error,
                           "SELECT 1 FROM terms WHERE terms MATCH ? AND rowid >= ? AND rowid < ?"
                           " AND collect (terms) LIMIT 1",
                           "sii", quoted, get_span (self, 0)->first,
                           get_end_row (self, self->spans->len - 1)))
    return FALSE;

  matches->is_whole = matches->n_passages < limit;
  return TRUE;
}

/* How many passages it took to fill a sample: the more, the rarer the term. */
static guint
get_reach (const Matches *matches)
{
  const guint64 *places = (guint64 *) matches->places->data;
  guint length = matches->places->len;

  return length > 0 ? PASSAGE_OF (places[length - 1]) - PASSAGE_OF (places[0]) : 0;
}

static gboolean
read_terms (Ranking *self, Matches *all, guint n_terms, GError **error)
{
  for (guint i = 0; i < n_terms; i++)
    if (!read_matches (self, &all[i], SAMPLE_MATCHES, error))
      return FALSE;

  for (guint n_read = 0; n_read < MATCH_BUDGET;)
    {
      Matches *rarest = NULL;

      for (guint i = 0; i < n_terms; i++)
        if (!all[i].is_whole && (rarest == NULL || get_reach (&all[i]) > get_reach (rarest)))
          rarest = &all[i];

      if (rarest == NULL)
        break;
      if (!read_matches (self, rarest, G_MAXUINT, error))
        return FALSE;
      n_read += rarest->n_passages;
    }

  return TRUE;
}

static double
get_rarity (double n_having, double n_all)
{
  return log (1 + (n_all - n_having + 0.5) / (n_having + 0.5));
}

static double
weigh (const Ranking *self, const Matches *matches)
{
  return matches->term->weight * get_rarity (matches->n_passages, self->n_passages);
}

static void
score (Ranking *self, GArray *list, double weight)
{
  const guint64 *places = (guint64 *) list->data;

  for (guint i = 0; i < list->len;)
    {
      guint passage = PASSAGE_OF (places[i]);
      double size = (self->sizes->str[passage] - SMALLEST_SIZE + 1) / self->mean_size;
      double count = 0;

      for (; i < list->len && PASSAGE_OF (places[i]) == passage; i++)
        count += places[i] & IN_HEADING ? HEADING_COUNT : 1;

      self->scores[passage] += weight * count * (SATURATION + 1)
                               / (count + SATURATION * (1 - LENGTH_EFFECT + LENGTH_EFFECT * size));
    }
}

static void
score_pair (Ranking *self, const Matches *first, const Matches *second)
{
  g_autoptr (GArray) together = g_array_new (FALSE, FALSE, sizeof (guint64));
  guint distance = second->term->position - first->term->position;
  const guint64 *seconds = (guint64 *) second->places->data;

  for (guint i = 0, j = 0; distance <= MAX_PAIR_DISTANCE && i < first->places->len; i++)
    {
      guint64 wanted = g_array_index (first->places, guint64, i) + distance;

      while (j < second->places->len && seconds[j] < wanted)
        j++;
      if (j < second->places->len && seconds[j] == wanted)
        g_array_append_val (together, wanted);
    }

  score (self, together, PAIR_WEIGHT * (weigh (self, first) + weigh (self, second)) / 2);
}

static void
score_terms (Ranking *self, const Matches *all, guint n_terms)
{
  const Matches *previous = NULL;

  for (const Matches *matches = all; matches < all + n_terms; matches++)
    {
      if (!matches->is_whole || matches->n_passages == 0)
        continue;

      if (!matches->term->is_fragment)
        score (self, matches->places, weigh (self, matches));
      if (previous != NULL && previous->term->position < matches->term->position)
        score_pair (self, previous, matches);
      previous = matches;
    }
}

static int
name_term_cb (void *user_data, int flags, const char *term, int length, int start, int end)
{
  const Naming *naming = user_data;

  for (guint i = 0; i < naming->all->len; i++)
    {
      const Matches *matches = &g_array_index (naming->all, Matches, i);
      GArray *named = matches->named;

      if (strncmp (matches->term->text, term, length) == 0 && matches->term->text[length] == '\0'
          && (named->len == 0 || g_array_index (named, guint, named->len - 1) != naming->span))
        g_array_append_val (named, naming->span);
    }

  return SQLITE_OK;
}

/* Names are not in the index, since each agent gives its own. */
static void
read_names (const Ranking *self, fts5_api *api, GArray *all)
{
  fts5_tokenizer methods;
  Fts5Tokenizer *tokenizer;
  void *context;

  if (api->xFindTokenizer (api, TALLY_TERMS_TOKENIZER, &context, &methods) != SQLITE_OK
      || methods.xCreate (context, NULL, 0, &tokenizer) != SQLITE_OK)
    return;

  for (Naming naming = { all }; naming.span < self->spans->len; naming.span++)
    {
      const char *name = get_span (self, naming.span)->name;
      const char *stem_end = strrchr (name, '.') ?: name + strlen (name);

      methods.xTokenize (tokenizer, &naming, FTS5_TOKENIZE_DOCUMENT, name, (int) (stem_end - name),
                         name_term_cb);
    }
  methods.xDelete (tokenizer);
}

/* A term in a document's name lifts the passages that were found in it. If the term is in no
 * passage at all, it finds the document's first. */
static void
score_names (Ranking *self, const Matches *matches)
{
  guint n_named = matches->named->len;
  double weight = matches->term->weight * get_rarity (n_named, self->spans->len);
  gboolean finds_first = matches->n_passages == 0 && !matches->term->is_fragment;

  for (guint i = 0; n_named < self->spans->len && i < n_named; i++)
    {
      const guint *start = &self->starts[g_array_index (matches->named, guint, i)];

      for (guint passage = start[0]; passage < start[1]; passage++)
        if (self->scores[passage] > 0 || (finds_first && passage == start[0]))
          self->scores[passage] += weight;
    }
}

static GArray *
take_best (Ranking *self, guint limit)
{
  GArray *ranked = g_array_new (FALSE, FALSE, sizeof (TallyRanked));
  double least = 0;

  while (ranked->len < limit)
    {
      guint best = 0, span = 0;
      TallyRanked found;

      for (guint i = 1; i < self->n_passages; i++)
        if (self->scores[i] > self->scores[best])
          best = i;
      if (self->scores[best] <= least)
        break;

      while (self->starts[span + 1] <= best)
        span++;
      found = (TallyRanked){ get_span (self, span),
                             get_span (self, span)->first + best - self->starts[span] };
      g_array_append_val (ranked, found);
      least = MAX (least, self->scores[best] * LEAST_SHARE_OF_BEST);
      self->scores[best] = 0;
    }

  return ranked;
}

static void
ranking_clear (Ranking *self)
{
  g_free (self->starts);
  g_free (self->scores);
  g_string_free (self->sizes, TRUE);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Ranking, ranking_clear)

static void
number_passages (Ranking *self)
{
  self->starts = g_new0 (guint, self->spans->len + 1);
  for (guint i = 0; i < self->spans->len; i++)
    self->starts[i + 1] = g_string_append (self->sizes, get_span (self, i)->sizes)->len;

  self->n_passages = self->sizes->len;
  self->scores = g_new0 (double, self->n_passages + 1);
  for (guint i = 0; i < self->n_passages; i++)
    self->mean_size += (self->sizes->str[i] - SMALLEST_SIZE + 1.0) / self->n_passages;
}

static void
clear_matches (gpointer matches)
{
  g_array_unref (((Matches *) matches)->places);
  g_array_unref (((Matches *) matches)->named);
}

char
tally_ranking_measure (const char *passage)
{
  return (char) MIN (SMALLEST_SIZE + tally_text_estimate_tokens (passage) / TOKENS_PER_SIZE,
                     LARGEST_SIZE);
}

GArray *
tally_ranking_find (
    sqlite3 *database, GArray *spans, const char *query, guint limit, GError **error)
{
  g_auto (Ranking) self = { .database = database, .spans = spans, .sizes = g_string_new (NULL) };
  g_autoptr (GArray) terms = tally_terms_from_query (database, query);
  g_autoptr (GArray) all = g_array_new (FALSE, FALSE, sizeof (Matches));
  fts5_api *api = tally_terms_get_api (database);

  number_passages (&self);
  if (self.n_passages == 0 || terms->len == 0)
    return take_best (&self, 0);

  g_array_set_clear_func (all, clear_matches);
  for (guint i = 0; i < terms->len; i++)
    {
      Matches matches = { &g_array_index (terms, TallyQueryTerm, i),
                          g_array_new (FALSE, FALSE, sizeof (guint64)),
                          .named = g_array_new (FALSE, FALSE, sizeof (guint)) };

      g_array_append_val (all, matches);
    }

  api->xCreateFunction (api, "collect", &self, collect_cb, NULL);
  if (!read_terms (&self, (Matches *) all->data, all->len, error))
    return NULL;

  score_terms (&self, (Matches *) all->data, all->len);
  read_names (&self, api, all);
  for (guint i = 0; i < all->len; i++)
    score_names (&self, &g_array_index (all, Matches, i));

  return take_best (&self, limit);
}
