#pragma once

#include "core/tally-action-group.h"
#include "core/tally-agent.h"
#include "core/tally-conversation.h"
#include "tools/tally-consent.h"

/* An agent's action groups, as tools and for the builder. */

/* Adds a TallyTool for each function of each group that is enabled. */
void tally_actions_add_tools (GPtrArray *tools,
                              TallyAgent *agent,
                              TallyConversation *conversation,
                              TallyConsent *consent);

/* Calls a function once, as a chat would but without asking. It copies what it is given. The result
 * is a result event, whatever happened. */
void tally_actions_try_async (TallyAgent *agent,
                              const TallyActionGroup *group,
                              const TallyFunction *function,
                              JsonObject *arguments,
                              GCancellable *cancellable,
                              GAsyncReadyCallback callback,
                              gpointer user_data);
TallyEvent *tally_actions_try_finish (GAsyncResult *result);
