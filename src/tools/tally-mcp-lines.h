#pragma once

#include "base/tally-json.h"

/* What an MCP server writes: JSON objects, one to a line, among whatever else it prints. */

/* Takes the next bytes of a stream. Each line that they complete and that starts like a JSON object
 * is added to `lines`, which frees with g_free(). `partial` keeps the rest for the next time. FALSE
 * as soon as any line is longer than `max_bytes`. */
gboolean tally_mcp_lines_feed (
    GString *partial, const char *bytes, gsize length, gsize max_bytes, GPtrArray *lines);

/* A member of the JSON object in `text` exactly as it is written, or NULL. Parsing it and writing
 * it again would change the digits of its numbers. `text` may be NULL, or no valid JSON. */
char *tally_mcp_dup_raw_member (const char *text, const char *name);
