#pragma once

#include "store/tally-database.h"

/* How documents and queries become the terms of the index. Text is folded by NFKC, case, accent and
 * kana, and English words are stemmed. Where a script has no spaces, each character is a term, and
 * so is each pair. A change to any of this needs a new format of the index. */

#define TALLY_TERMS_TOKENIZER "sandtally"

typedef struct
{
  char *text;
  /* In words, or in characters where there are no spaces. */
  guint position;
  double weight;
  /* Two kana of a longer word, which say nothing unless their neighbours are there too. */
  gboolean is_fragment;
} TallyQueryTerm;

/* Lends FTS5's interface, or gives NULL where SQLite was built without it. */
fts5_api *tally_terms_get_api (sqlite3 *database);

/* Adds the tokenizer to a connection. In a MATCH, it takes each quoted string as one term. */
gboolean tally_terms_register (sqlite3 *database);

/* The different TallyQueryTerms of a query, in its order. Words that only make it a sentence are
 * left out, unless it has no others. */
GArray *tally_terms_from_query (sqlite3 *database, const char *query);
