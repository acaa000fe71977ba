#pragma once

#include "core/tally-action-group.h"

#include <gio/gio.h>

#define TALLY_RPC_METHOD_NOT_FOUND (-32601)

/* JSON-RPC with one run of an MCP server, which ends when this is finalized. */
#define TALLY_TYPE_MCP_RPC (tally_mcp_rpc_get_type ())
G_DECLARE_FINAL_TYPE (TallyMcpRpc, tally_mcp_rpc, TALLY, MCP_RPC, GObject)

/* `secrets` holds a value for each of the group's. */
TallyMcpRpc *tally_mcp_rpc_new (const TallyActionGroup *group,
                                const char *const *secrets,
                                GError **error);

gboolean tally_mcp_rpc_is_open (TallyMcpRpc *self);

/* In these, `params` may be NULL. */
void tally_mcp_rpc_notify (TallyMcpRpc *self, const char *method, JsonObject *params);

/* A `timeout_ms` of 0 is none. The server is told when it is given up. */
void tally_mcp_rpc_request_async (TallyMcpRpc *self,
                                  const char *method,
                                  JsonObject *params,
                                  guint timeout_ms,
                                  GCancellable *cancellable,
                                  GAsyncReadyCallback callback,
                                  gpointer user_data);

/* The whole response, unparsed because it can be large. It may hold an error, and secrets. */
char *tally_mcp_rpc_request_finish (TallyMcpRpc *self, GAsyncResult *result, GError **error);

/* An attached source that calls `function` once `cancellable`, which may be NULL, is cancelled, or
 * after `timeout_ms` unless that is 0. */
GSource *tally_mcp_watch_limit (GCancellable *cancellable,
                                guint timeout_ms,
                                GCancellableSourceFunc function,
                                gpointer user_data);
