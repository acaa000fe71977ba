#pragma once

#include "core/tally-conversation.h"

/* The calls of run_python that a conversation has seen through, and how they build on each other.
 *
 * It goes by the `state` of their results, which has:
 *   variables  a digest for each one that the step set, and "" for each that it removed
 *   needs      those that it used without setting them first
 *   alters     those that it might change on other data, such as by dropping duplicates
 *   completed  of a step that raised an exception, the statements before that one
 *   midway     the statement that raised it was a loop or the like, and had begun its work
 *   forgotten  those that a rebuild had to give up just before the step */
typedef struct _TallyPastStep TallyPastStep;

struct _TallyPastStep
{
  /* The conversation owns the events. `question` and `state` may be NULL. */
  TallyEvent *question;
  TallyEvent *call;
  TallyEvent *result;
  JsonObject *state;
  /* The attachment events that were in force. */
  GPtrArray *attachments;
  /* The replies of functions until then; see tally-replies.h. */
  GPtrArray *replies;
  /* The steps that last set what it needs. */
  GPtrArray *sources;

  gboolean succeeded;
  /* It printed nothing, and made only charts that a later step has replaced. */
  gboolean is_draft;
  /* What to run in order to repeat it, or NULL. A failed step counts only if a later one needs
   * what it left behind, and then only as far as it got. */
  const char *code;
};

/* Oldest first. `for_new_data`, a draft has code only if a later step needs it, and a step counts
 * as setting all that it `alters`. */
GPtrArray *tally_list_past_steps (TallyConversation *conversation, gboolean for_new_data);

/* A clean copy of the `state` in a worker's reply, or NULL. */
JsonObject *tally_past_step_new_state (JsonObject *reply);

/* Clean copies of the names in an untrusted array. */
JsonArray *tally_past_step_copy_names (JsonArray *names);
