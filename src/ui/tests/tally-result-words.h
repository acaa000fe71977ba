#pragma once

#include "ui/tests/tally-results.h"

/* Results in plain, translated words. None of it is markup. */

/* In place of a test, it stands for the total of a column. */
#define TALLY_ALL_TESTS G_MAXUINT

typedef struct
{
  const char *icon_name;
  const char *css_class;
  /* Untranslated. */
  const char *label;
} TallyLook;

const TallyLook *tally_outcome_get_look (TallyOutcome outcome);

typedef struct
{
  const TallyLook *look;
  /* How it changed, or for a total how many tests did. May be "". */
  char *change;
  char *status;
  /* Lines of figures and errors. May be "". */
  char *details;
} TallyCellWords;

TallyCellWords tally_describe_cell (TallyResults *results, guint test, guint column);
void tally_cell_words_clear (TallyCellWords *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TallyCellWords, tally_cell_words_clear)

/* The mean steps, time, tokens and cost of the judged tries. `price` may be NULL. */
char *tally_describe_effort (const TallyScore *score,
                             const TallyPrice *price,
                             const char *separator);

/* Such as "2 tests got worse", and what else there is to say of the whole run. */
char *tally_describe_verdict (TallyResults *results);
char *tally_describe_remainder (TallyResults *results);

char *tally_describe_pass_rate (guint passed, guint judged);
char *tally_describe_errors (guint n_errors);
char *tally_describe_start (gint64 started_us);

/* Appends a part, after `separator` unless it is the first, and frees it. */
void tally_add_words (GString *text, const char *separator, char *part);
