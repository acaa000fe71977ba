#pragma once

#include "base/tally-json.h"

/* An asset is a file that an agent or a test holds. It never changes, so every version that has it
 * shares one copy. It is named by a JSON object of name, sha256 and size, to which its holder may
 * add fields; store/tally-assets.h has the files themselves. */

#define TALLY_ASSET_DIGEST_PATTERN "[0-9a-f]{64}"

/* Whether it can be made into a path safely. `asset` may be NULL. */
gboolean tally_asset_is_valid (JsonObject *asset);

/* Checks a list of them. An error calls it `field`. */
gboolean tally_asset_check_list (JsonNode *list, const char *field, GError **error);
