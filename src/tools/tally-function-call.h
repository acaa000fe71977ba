#pragma once

#include "tools/tally-consent.h"
#include "tools/tally-executor.h"
#include "tools/tally-tool.h"

/* A function, and all that a call of it needs. */
typedef struct
{
  /* What the model calls it. */
  const char *name;
  const TallyFunction *function;
  guint timeout_s;
  TallyExecutor *executor;
  TallyAgent *agent;
  /* Both NULL for a try from the builder. Otherwise the call is the conversation's latest. */
  TallyConversation *conversation;
  TallyConsent *consent;
} TallyCallee;

/* Checks the arguments, gets consent, and makes the call within its time limit. `callee` belongs to
 * `tool`, which reports the activity. tally_tool_call_finish() gives one result event, whatever
 * happened. */
void tally_function_call_async (TallyTool *tool,
                                const TallyCallee *callee,
                                JsonObject *arguments,
                                GCancellable *cancellable,
                                GAsyncReadyCallback callback,
                                gpointer user_data);
