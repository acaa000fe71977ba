#pragma once

#include "core/tally-action-group.h"

#include <gio/gio.h>

/* An MCP server's program, outside the sandbox. */
typedef struct
{
  GSubprocess *server;
  /* Our ends of its standard streams, none of which blocks. */
  int input, output, errors;
  /* Once this closes, the server and its children have a few seconds left. */
  int lifeline;
} TallyMcpProcess;

/* `secrets` holds a value for each of the group's. */
TallyMcpProcess *tally_mcp_process_start (const TallyActionGroup *group,
                                          const char *const *secrets,
                                          GError **error);

/* Closes its input. What still runs after that gets SIGTERM and then SIGKILL, as it does when the
 * app dies. */
void tally_mcp_process_end (TallyMcpProcess *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TallyMcpProcess, tally_mcp_process_end)
