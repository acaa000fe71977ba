#pragma once

#include "run/tally-test-run.h"

/* A run for people, for scripts and for CI. Its last column is the agent under test, and any
 * before that is what it is compared against. docs/command-line.md has the formats. */

guint tally_test_report_get_subject (TallyTestRun *run);

/* Of one cell. A failure outweighs an error, and that an attempt which was not made. */
typedef enum
{
  TALLY_STANDING_PASSED,
  TALLY_STANDING_FAILED,
  TALLY_STANDING_ERROR,
  TALLY_STANDING_PENDING,
} TallyStanding;

TallyStanding tally_score_get_standing (const TallyScore *score);

/* A line for each thing that went wrong in a cell, each ending in a newline. */
char *tally_test_report_dup_reasons (TallyTestRun *run,
                                     guint test,
                                     guint column,
                                     const char *indent);

/* None of these ends in a newline. */
char *tally_test_report_dup_cell (TallyTestRun *run, guint test, guint column);
char *tally_test_report_dup_summary (TallyTestRun *run, TallyStore *store);
char *tally_test_report_dup_json (TallyTestRun *run, TallyStore *store);

char *tally_test_report_dup_junit (TallyTestRun *run);
