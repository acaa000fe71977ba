#pragma once

#include "base/tally-json.h"

/* Turns what `aws bedrock-agent get-agent-action-group` prints, where it is among the
 * `actionGroups` of an agent file's `fields`, into groups and switches of ours. It adds a line to
 * `left_out` for each group that has no counterpart. An error names the field at fault. */
gboolean tally_bedrock_groups_convert (JsonObject *fields, GPtrArray *left_out, GError **error);
