#pragma once

#include "tools/tally-mcp-process.h"

/* The lines to and from a running MCP server. Freeing it ends the server. */
typedef struct _TallyMcpTransport TallyMcpTransport;

/* Gets lines that may be JSON objects; or, as the last call, no lines and an error that says why no
 * more will come. It may free the transport. */
typedef void (*TallyMcpReceiveFunc) (GPtrArray *lines, const GError *error, gpointer user_data);

/* `secrets` holds a value for each of the group's. No error shows them. */
TallyMcpTransport *tally_mcp_transport_new (const TallyActionGroup *group,
                                            const char *const *secrets,
                                            TallyMcpReceiveFunc receive,
                                            gpointer user_data,
                                            GError **error);
void tally_mcp_transport_free (TallyMcpTransport *self);

/* Queues a message. A failure to write shows as the server's end, or the lack of a reply. */
void tally_mcp_transport_send (TallyMcpTransport *self, JsonObject *message);

/* How many bytes the server has yet to take. */
gsize tally_mcp_transport_get_backlog (TallyMcpTransport *self);

/* FALSE from the first sign of the server's end, which may be a moment before the error. */
gboolean tally_mcp_transport_is_open (TallyMcpTransport *self);
