#pragma once

#include "core/tally-agent-record.h"
#include "run/tally-agent-file.h"
#include "tools/tally-consent.h"

/* The options that override an agent's model and limits for one command. */
typedef struct
{
  TallyModelOptions model;
  gint64 step_timeout_s;
  gint64 memory_mb;
  gint64 max_steps;
  char *call_style;
  gboolean allow_calls;
} TallyAgentOptions;

/* tally_command_parse(), with these options after the command's own `entries`. */
gboolean tally_agent_options_parse (
    TallyAgentOptions *self, int argc, char **argv, const GOptionEntry *entries, GError **error);

/* tally_agent_file_load(), which also prints what the file loses. On success the caller owns
 * `record`, which stands for the file. */
TallyAgentFile *tally_command_load_agent_file (TallyStore *store,
                                               const char *path,
                                               TallyAgentFileScope scope,
                                               TallyAgentRecord **record,
                                               GError **error);

/* tally_agents_resolve(), but `wanted` may also be FILE.json. */
TallyAgent *tally_command_resolve_agent (TallyStore *store,
                                         const char *wanted,
                                         TallyConversation *resumed,
                                         TallyAgentRecord **record,
                                         GError **error);

/* A copy of `agent`, which is one of `record`'s, as the options want it. It tells the user when
 * that leaves out saved changes. */
TallyAgent *tally_agent_options_apply (const TallyAgentOptions *self,
                                       TallyAgentRecord *record,
                                       TallyAgent *agent,
                                       GError **error);

/* For the calls that need the user's consent. */
TallyConsentPolicy tally_agent_options_get_policy (const TallyAgentOptions *self);

void tally_agent_options_clear (TallyAgentOptions *self);
