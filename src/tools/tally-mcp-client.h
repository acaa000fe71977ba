#pragma once

#include "core/tally-action-group.h"

#include <gio/gio.h>

/* Talks to the MCP server of an action group. It starts the server for the first request, and again
 * for one that finds it dead or stuck. It sends no request twice. */
#define TALLY_TYPE_MCP_CLIENT (tally_mcp_client_get_type ())
G_DECLARE_FINAL_TYPE (TallyMcpClient, tally_mcp_client, TALLY, MCP_CLIENT, GObject)

/* The group is copied. */
TallyMcpClient *tally_mcp_client_new (const TallyActionGroup *group);

/* It keeps `params`, and may add to it. */
void tally_mcp_client_request_async (TallyMcpClient *self,
                                     const char *method,
                                     JsonObject *params,
                                     GCancellable *cancellable,
                                     GAsyncReadyCallback callback,
                                     gpointer user_data);

/* The response, for tally-mcp-reply.h. It may hold secrets, which an error does not. */
char *tally_mcp_client_request_finish (TallyMcpClient *self, GAsyncResult *result, GError **error);

/* Every secret that a run of the server was given. */
GStrv tally_mcp_client_dup_secrets (TallyMcpClient *self);
