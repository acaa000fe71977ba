#pragma once

#include <glib.h>

/* An answer's words as the user reads them, without Markdown marks, letter case or width. */
char *tally_words_new (const char *markdown);

typedef enum
{
  TALLY_WORDS_ABSENT,
  /* As "male" is in "female", and 京都 in 東京都. */
  TALLY_WORDS_INSIDE,
  TALLY_WORDS_PRESENT,
} TallyWordsMatch;

/* `words` is from tally_words_new(), and `phrase` is plain text. */
TallyWordsMatch tally_words_find (const char *words, const char *phrase);
