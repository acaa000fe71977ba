#pragma once

#include "core/tally-conversation.h"

/* The calls of functions that gave the agent nothing to go on. */

/* The `fault` of a function's result whose status is an error, unless the function reported it. */
#define TALLY_FAULT_ARGUMENTS "arguments"
#define TALLY_FAULT_NO_REPLY "no-reply"

typedef enum
{
  TALLY_MISS_DECLINED,
  /* Its server or program gave no reply. */
  TALLY_MISS_UNREACHED,
  TALLY_MISS_TIMEOUT,
  /* The arguments did not fit, so it was not made. */
  TALLY_MISS_MISTAKEN,
  /* The function reported an error. */
  TALLY_MISS_FAILED,
  /* The turn was stopped, or the program ended. */
  TALLY_MISS_INTERRUPTED,
} TallyMissKind;

/* The events are borrowed. `result` is NULL if none was stored. */
typedef struct
{
  TallyMissKind kind;
  TallyEvent *call, *result;
} TallyMiss;

gboolean tally_call_is_function (TallyEvent *call);

/* Of TallyMiss, in order, from position `start` up to `end`. It leaves out what the agent made up
 * for: a call that it later made with success, and a mistaken one of a function that then worked.
 */
GArray *tally_missed_calls_list (TallyConversation *conversation, guint start, guint end);

/* Whether its turn has tried the same call before, and cannot tell if that took effect, or an
 * earlier version of the turn has sent it. */
gboolean tally_call_may_repeat (TallyConversation *conversation, TallyEvent *call);

/* What happened, in one sentence. */
char *tally_miss_describe (const TallyMiss *miss);

/* What the reader of that answer must be told about its turn's calls, or NULL. */
char *tally_missed_calls_dup_warning (TallyConversation *conversation, TallyEvent *answer);
