#pragma once

#include "core/tally-agent.h"
#include "core/tally-diff.h"

/* One thing that differs between two agents, in translated words. */
typedef struct
{
  const char *title;
  char *before;
  char *after;
  /* For a long text or a list, the TallyDiffLines of those two. NULL for a single value. */
  GPtrArray *lines;
} TallyChange;

/* Of TallyChange, in the builder's order. */
GPtrArray *tally_changes_list (TallyAgent *before, TallyAgent *after);
