#pragma once

#include "tools/tally-executor.h"

/* An MCP server over standard input and output. It runs from the first call until the executor is
 * finalized. The group is copied. */
TallyExecutor *tally_mcp_executor_new (const TallyActionGroup *group);

/* Starts the group's server, lists its tools as TallyFunctions that need consent, and ends it,
 * all within the group's time limit. The group needs no name and no functions. */
void tally_mcp_list_async (const TallyActionGroup *group,
                           GCancellable *cancellable,
                           GAsyncReadyCallback callback,
                           gpointer user_data);
/* `n_left_out` counts the tools whose name or schema cannot be used. */
GPtrArray *tally_mcp_list_finish (GAsyncResult *result, guint *n_left_out, GError **error);
