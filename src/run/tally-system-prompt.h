#pragma once

#include "core/tally-agent.h"

/* For an agent with these started TallyTools. Nothing in it changes during a conversation, so that
 * servers can cache it. */
char *tally_system_prompt_write (TallyAgent *agent, GPtrArray *tools, TallyCallStyle style);
