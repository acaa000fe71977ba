#pragma once

#include "base/tally-json.h"

/* The result of running one test once. */

typedef enum
{
  TALLY_OUTCOME_PASSED,
  /* A wrong answer, or none because the agent ran out of steps or repeated itself. */
  TALLY_OUTCOME_FAILED,
  /* The server, the sandbox or a file failed, which says nothing about the agent. */
  TALLY_OUTCOME_ERROR,
} TallyOutcome;

typedef struct
{
  gboolean passed;
  /* A plain, translated sentence of what was expected and what was found. */
  char *text;
} TallyVerdict;

typedef struct
{
  TallyOutcome outcome;
  /* Of TallyVerdict: one for each expectation, in order. Without an answer, a single one that says
   * why. */
  GPtrArray *verdicts;
  /* For tally_store_load_conversation(); "" if it ended before there was one. */
  char *conversation_id;
  /* For an error: a TALLY_REMEDY_*, or "". */
  char *remedy;
  /* Of the judged question. */
  guint steps;
  /* Of all its questions. The tokens are -1 unless every reply counted them. */
  gint64 duration_ms;
  gint64 input_tokens;
  gint64 output_tokens;
} TallyAttempt;

/* Passed, so far. */
TallyAttempt *tally_attempt_new (const char *conversation_id);
void tally_attempt_free (TallyAttempt *self);

/* Both take over `text`. A verdict that did not pass fails the attempt. */
void tally_attempt_add_verdict (TallyAttempt *self, gboolean passed, char *text);
void tally_attempt_set_error (TallyAttempt *self, char *text, const char *remedy);

TallyAttempt *tally_attempt_new_from_fields (JsonObject *fields);
JsonObject *tally_attempt_to_fields (const TallyAttempt *self);

/* "passed", "failed" or "error". */
const char *tally_outcome_to_string (TallyOutcome outcome);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TallyAttempt, tally_attempt_free)

/* Attempts added up. */
typedef struct
{
  /* The pass rate is passed / judged. Errors are not judged; pending attempts have not run. */
  guint passed, judged, errors, pending;
  /* Sums over the judged attempts: divide by `judged` for a mean. */
  gint64 steps, duration_ms;
  /* Sums over the `counted` ones of those, which have token counts. */
  guint counted;
  gint64 input_tokens, output_tokens;
} TallyScore;

/* Moves an attempt out of `pending` for a `sign` of 1, and back into it for -1. */
void tally_score_add (TallyScore *self, const TallyAttempt *attempt, int sign);

typedef enum
{
  /* One side has nothing judged. */
  TALLY_CHANGE_UNKNOWN,
  TALLY_CHANGE_SAME,
  TALLY_CHANGE_WORSE,
  TALLY_CHANGE_BETTER,
} TallyChange;

/* By pass rate. */
TallyChange tally_score_compare (const TallyScore *self, const TallyScore *baseline);
