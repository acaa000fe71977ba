#pragma once

#include "core/tally-function.h"

/* Reads the responses of an MCP server. These can run in a thread, and keep `secrets` out of the
 * errors, bodies and functions that they give. */

/* Its result, as it is; or the server's error. */
JsonObject *tally_mcp_read_result (const char *response, GStrv secrets, GError **error);

/* A response to tools/call, as tally_executor_invoke_finish() gives it. */
JsonObject *tally_mcp_read_call (const char *response, GStrv secrets, GError **error);

/* One entry of tools/list, which may be NULL; or NULL if no agent could hold it. */
TallyFunction *tally_mcp_read_tool (JsonObject *tool, GStrv secrets);

/* Says that a reply is past the limit. */
char *tally_mcp_dup_too_large (void);
