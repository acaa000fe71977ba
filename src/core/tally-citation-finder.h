#pragma once

#include "base/tally-json.h"
#include "core/tally-citation-words.h"

/* Citations as models write them: [rules.pdf, p. 3], (rules p.3-5), 【規程.pdf 3ページ】. */
typedef struct
{
  /* In bytes of the text. */
  gsize start, end;
  /* Folded; empty where only a page is given. */
  char *name;
  /* It is the name of one of the documents. */
  gboolean is_known;
  /* It only shares its words with one, as PM2.5 may, and cites nothing. */
  gboolean is_mention;
  /* Of TallyPages; NULL for a document as a whole. */
  GArray *pages;
  /* They are written further on, as the next citation. */
  gboolean pages_follow;
} TallyCitation;

typedef struct _TallyCitationFinder TallyCitationFinder;

/* `documents` has their names, and may be NULL. */
TallyCitationFinder *tally_citation_finder_new (JsonArray *documents);
void tally_citation_finder_free (TallyCitationFinder *self);

/* Of TallyCitation, in the order of the plain `text`, and never overlapping. */
GArray *tally_citation_finder_find (TallyCitationFinder *self, const char *text);

gboolean tally_citation_names (const TallyCitation *self, const char *document);

/* Equal for citations of the same place. */
char *tally_citation_dup_key (const TallyCitation *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TallyCitationFinder, tally_citation_finder_free)
