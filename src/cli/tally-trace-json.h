#pragma once

#include "core/tally-conversation.h"

/* Prints events in the shapes of Amazon Bedrock's InvokeAgent, one JSON object a line. */

/* `step` counts the turn's requests from 0, and `turn_id` is a UUID. */
typedef struct
{
  TallyConversation *conversation;
  const char *turn_id;
  guint step;
  /* Of the agent: 0 for the draft, and "" for a version that was asked for by its number. */
  guint version;
  const char *alias;
  /* The latest call, or NULL. */
  TallyEvent *call;
} TallyTracePlace;

/* Prints the event at `position`, if it has a shape there. A result's files must be in the
 * conversation by then. */
void tally_trace_json_print_event (const TallyTracePlace *place, guint position);

void tally_trace_json_print_notice (const char *kind, const char *text);
gboolean tally_trace_json_print_file (const char *name,
                                      const char *type,
                                      const char *path,
                                      GError **error);
void tally_trace_json_print_answer (TallyEvent *answer);
