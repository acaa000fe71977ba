#pragma once

#include "core/tally-function.h"

/* The arguments as they are to be shown and sent: what can mean only one thing, such as "5" for an
 * integer, has its proper type, and an optional null is left out. NULL with an error that lists
 * what to mend. Of an MCP server's schema it checks type, required, enum, properties, items and
 * additionalProperties, and leaves the rest to the server. */
JsonObject *tally_arguments_check (const TallyFunction *function,
                                   JsonObject *arguments,
                                   GError **error);

/* A string as it is, and anything else as JSON with no more digits than it needs. */
char *tally_arguments_format_value (JsonNode *value);

/* By name, the type of each argument for which the function declares a single one. */
JsonObject *tally_arguments_dup_types (const TallyFunction *function, JsonObject *arguments);

/* As Bedrock lists them: [{name, type, value}], each value a string. What is not in `types`, which
 * may be NULL, has the type of its value. */
JsonArray *tally_arguments_list (JsonObject *types, JsonObject *arguments);
