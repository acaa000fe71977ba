#pragma once

#include "store/tally-database.h"

/* Orders the passages of the index by BM25, with more for terms that stand together as they do in
 * the query. FTS5's own ranking reads a row for each match, which is too slow for a common word,
 * and it would weigh words by every agent's documents. */

/* A document: the passages from the row `first` on. */
typedef struct
{
  gint64 first;
  /* A character for each passage, from tally_ranking_measure(). */
  char *sizes;
  /* The caller's. */
  const char *name;
  gpointer data;
} TallyRowSpan;

typedef struct
{
  const TallyRowSpan *span;
  gint64 row;
} TallyRanked;

char tally_ranking_measure (const char *passage);

/* At most `limit` TallyRanked, best first, without those far behind the best. `spans` holds
 * TallyRowSpans in the order of their rows. */
GArray *tally_ranking_find (
    sqlite3 *database, GArray *spans, const char *query, guint limit, GError **error);
