#pragma once

#include "core/tally-agent.h"

/* The agents that ship as starting points, each an agent file in resources/agents/starters. */

/* Their IDs, in the order in which they are offered. */
GStrv tally_starters_list (void);

/* NULL for an unknown ID. */
TallyAgent *tally_starters_load (const char *id);
