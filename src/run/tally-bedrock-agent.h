#pragma once

#include "base/tally-json.h"

/* What `aws bedrock-agent get-agent` and `get-agent-version` print, whole or without the object
 * around it. */

gboolean tally_bedrock_agent_is_in (JsonObject *printed);

/* The fields of an agent file, with any that it does not know passed on. It adds a line to
 * `left_out` for each of Bedrock's features that is lost. */
JsonObject *tally_bedrock_agent_convert (JsonObject *printed, GPtrArray *left_out, GError **error);
