#pragma once

#include "core/tally-test-expectation.h"

/* The numbers that an answer states, as a test compares them. docs/expectations.md has the rules.
 */
typedef struct
{
  /* As written, with a sign such as ▲. */
  char *text;
  /* Of its verdict in the answer's check; NULL for a year or an ID, which has none. */
  char *key;
  /* Its row and column, or the words around it. */
  char *label;
  /* With its sign, and what its last digit is worth. 12.5% is 12.5. */
  double value, step;
  /* A unit that it may have besides, such as that of its column; otherwise 1. */
  double other_scale;
  /* "Fell by 5" states both 5 and -5. Its value is -5, unlike that of "dropped 5 rows". */
  gboolean either_sign;
  /* It has a percent sign, or only stands under or beside one. */
  gboolean percent, implied_percent;
  /* "About 1,200" and "over 1,200". */
  gboolean hedged, bound;
  gboolean in_table, strong;
} TallyFigure;

/* Of TallyFigure, in the order of the answer's Markdown. `documents` has the names that it may
 * cite, or is NULL. */
GPtrArray *tally_figures_find (const char *markdown, JsonArray *documents);

/* How far it is from the expected number, in the reading that comes closest. */
double tally_figure_measure (const TallyFigure *self, const TallyExpectation *expectation);

gboolean tally_figure_satisfies (const TallyFigure *self, const TallyExpectation *expectation);
