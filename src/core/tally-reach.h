#pragma once

#include "core/tally-agent.h"

/* What an agent can reach outside the sandbox, through the action groups that are enabled. */

typedef enum
{
  TALLY_REACH_NONE = 0,
  /* It has a function that is called without asking. */
  TALLY_REACH_UNASKED = 1 << 0,
  /* It has one that needs the user's consent. */
  TALLY_REACH_ASKED = 1 << 1,
} TallyReach;

TallyReach tally_reach_of (TallyAgent *agent);

/* The hosts, services and programs that its calls go to, joined for a sentence; or NULL. */
char *tally_reach_dup_recipients (TallyAgent *agent);
