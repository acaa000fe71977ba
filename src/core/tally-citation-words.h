#pragma once

#include <glib.h>

/* The words of a citation, in English and Japanese. All of this reads folded text. */

typedef struct
{
  guint first, last;
} TallyPages;

/* In lower case and narrow forms, with each kind of bracket, quote, comma and dash as one. */
gunichar tally_citation_fold (gunichar c);

typedef enum
{
  /* These are looked for from a place on. */
  TALLY_CITING_EXTENSION,
  TALLY_CITING_BEFORE_PAGES,
  /* From a name in running text to its page, as in " says on ". */
  TALLY_CITING_UP_TO_PAGES,
  TALLY_CITING_PAGES_OF,
  TALLY_CITING_ITEM_END,
  /* Up to a name in brackets, as in "(as set out in ". */
  TALLY_CITING_LEAD_IN,

  /* These are looked for up to a place. */
  TALLY_CITING_LABEL,
  TALLY_CITING_ITEM_START,
  TALLY_CITING_OTHER_WORD,
} TallyCiting;

/* Moves `p` past the words, if they are there. */
gboolean tally_citing_take (TallyCiting words, const char **p);
gboolean tally_citing_precedes (TallyCiting words, const char *text, const char *p);

/* Moves `p` past "p. 3", "pp. 3-5, 8" or 3〜5ページ, and gives their TallyPages; or else NULL. */
GArray *tally_citing_take_pages (const char **p);
