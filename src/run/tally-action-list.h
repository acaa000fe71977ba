#pragma once

#include "core/tally-action-group.h"
#include "core/tally-agent.h"

/* Changing an agent's action groups, which always stay valid. */

/* The position of the group of that name, or -1. */
int tally_action_list_find (TallyAgent *agent, const char *name);

TallyActionGroup *tally_action_list_dup (TallyAgent *agent, guint position);

/* Puts a copy of `group` at `position`, which may be past the end, in place of the one there if it
 * `replaces`. On an error, which is in plain words, nothing changes. */
gboolean tally_action_list_put (TallyAgent *agent,
                                const TallyActionGroup *group,
                                guint position,
                                gboolean replaces,
                                GError **error);

/* What is wrong with the executor of a group that needs no name yet, in plain words; or NULL. */
char *tally_action_list_dup_executor_fault (const TallyActionGroup *group);

void tally_action_list_remove (TallyAgent *agent, guint position);
void tally_action_list_switch (TallyAgent *agent, guint position, gboolean enabled);
