#pragma once

#include "core/tally-agent.h"
#include "store/tally-store.h"
#include "tools/tally-code-interpreter.h"
#include "tools/tally-consent.h"

/* What a chat lends to the tools of each agent that carries it on. This is the one place that knows
 * which kinds of tool there are. */
typedef struct
{
  TallyStore *store;
  TallyConversation *conversation;
  /* It outlives a change of agent, with its variables. NULL once the chat is closed. */
  TallyCodeInterpreter *interpreter;
  TallyConsent *consent;
} TallyToolbox;

/* The TallyTools that `agent` has switched on. None has started anything yet. */
GPtrArray *tally_toolbox_list (const TallyToolbox *self, TallyAgent *agent);
