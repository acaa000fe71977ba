#pragma once

#include "base/tally-watch.h"
#include "core/tally-action-group.h"
#include "core/tally-test.h"
#include "run/tally-file-sources.h"

/* An agent file that has been read and checked: Sandtally's own, or what Bedrock's GetAgent gives.
 * It comes from anywhere, so it can name only files in its own folder, and its address is foreign.
 * docs/agent-file.md has the format. */
typedef struct
{
  TallyAgent *agent;
  /* Of TallyTest, each with a new ID. */
  GPtrArray *tests;
  /* What was not carried over, as lines of plain words. */
  GPtrArray *left_out;
  /* Otherwise the agent has the default model. */
  gboolean names_model;
  TallyFileSources *sources;
  /* For each action group, whether the user has seen and accepted it. An import switches on those
   * alone. */
  gboolean accepted[TALLY_MAX_ACTION_GROUPS];

  /* Private */
  JsonObject *fields;
} TallyAgentFile;

typedef enum
{
  /* Its tests are not even looked at. */
  TALLY_AGENT_FILE_AGENT_ONLY,
  TALLY_AGENT_FILE_WITH_TESTS,
} TallyAgentFileScope;

#define TALLY_AGENT_FILE_MAX_BYTES 20000000

/* All that a command needs: the three steps below in one. It stores no agent and no test, and the
 * copies of their files go when the store is closed. An error starts with `path`. */
TallyAgentFile *tally_agent_file_load (TallyStore *store,
                                       const char *path,
                                       TallyAgentFileScope scope,
                                       GError **error);

/* Checks everything and writes nothing, so assets have their names and sizes but no content yet.
 * An error names the field at fault. It blocks, and may be called from any thread. */
TallyAgentFile *tally_agent_file_read (const char *path, TallyAgentFileScope scope, GError **error);

/* An address that one of these TallyAgentRecords has from the user is not foreign. */
void tally_agent_file_trust_known_address (TallyAgentFile *self, GPtrArray *records);

/* Makes the assets real, and replaces `agent` and `tests` with ones that hold them. The agent keeps
 * its name and model. It blocks, and may be called from any thread. */
gboolean tally_agent_file_copy_files (TallyAgentFile *self,
                                      TallyStore *store,
                                      const TallyWatch *watch,
                                      GError **error);

void tally_agent_file_free (TallyAgentFile *self);

/* What the user should know before using a model that a file chose, or NULL. */
char *tally_agent_file_dup_caution (const TallyModelChoice *model);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TallyAgentFile, tally_agent_file_free)
