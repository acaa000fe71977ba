#pragma once

#include "store/tally-store.h"

/* Finding agents, the same way for the window and the command line. */

/* The stored TallyAgentRecords. Where there are none, it stores the built-in one first. */
GPtrArray *tally_agents_load (TallyStore *store, GError **error);

/* Stores the built-in agent afresh, for when the last agent is deleted. Its ID is new, so that it
 * inherits no versions, tests or runs. */
TallyAgentRecord *tally_agents_add_stand_in (TallyStore *store, GError **error);

/* Whatever it has been renamed to. */
gboolean tally_agents_is_built_in (TallyAgentRecord *record);

/* The record with that ID, or NULL. */
TallyAgentRecord *tally_agents_find_id (GPtrArray *records, const char *id);

/* The record with that name, in any letter case. A NULL name gives the built-in agent, or the
 * first one if the user has deleted that. */
TallyAgentRecord *tally_agents_find_name (GPtrArray *records, const char *name, GError **error);

/* The ID of the record that stands for an agent file. */
#define TALLY_FILE_AGENT_ID "file"

/* Whether `wanted`, which may be NULL, names an agent file rather than a stored agent. */
gboolean tally_agents_is_file (const char *wanted);

/* A copy of the stored agent that `wanted` stands for: NAME[:VERSION or ALIAS]. A name
 * alone, or with :DRAFT, is the prepared draft. NULL is whoever held `resumed`, at that version, or
 * if that is NULL too the built-in agent. On success the caller also owns `record`, for its ID. */
TallyAgent *tally_agents_resolve (TallyStore *store,
                                  const char *wanted,
                                  TallyConversation *resumed,
                                  TallyAgentRecord **record,
                                  GError **error);

/* A copy of `agent` with the model that the options ask for. */
TallyAgent *tally_agent_with_options (TallyAgent *agent, const TallyModelOptions *options);
