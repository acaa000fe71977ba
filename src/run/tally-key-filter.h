#pragma once

#include "base/tally-json.h"

/* Takes what could be a key out of an agent's `fields`, which may share their lists with the agent.
 * Each tells whether there was any. */

gboolean tally_key_filter_clean_model (JsonObject *fields);

/* An address loses its query, an argument its value, and a variable becomes a secret one. */
gboolean tally_key_filter_clean_groups (JsonObject *fields);
