#pragma once

#include "store/tally-store-versions.h"

/* Which version of an agent is meant: by its number or alias, or by a chat that was held with it.
 */

/* A copy of the agent that `which` stands for: a number, an alias, or TALLY_DRAFT_NAME. It knows
 * its version and alias. An error lists what there is. */
TallyAgent *tally_versions_dup_agent (TallyStore *store,
                                      TallyAgentRecord *record,
                                      const char *which,
                                      GError **error);

/* A copy of the agent that carries `conversation` on: the version that it was last held with, or
 * else the prepared draft. */
TallyAgent *tally_versions_dup_agent_of_chat (TallyStore *store,
                                              TallyAgentRecord *record,
                                              TallyConversation *conversation,
                                              GError **error);

/* Notes in the fields of a question or an answer which version `agent` is. Returns `fields`. */
JsonObject *tally_versions_stamp (JsonObject *fields, TallyAgent *agent);

/* Gives the record's draft the settings of `agent`, but for its name. */
void tally_versions_restore (TallyAgentRecord *record, TallyAgent *agent);
