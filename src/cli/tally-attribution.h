#pragma once

#include "core/tally-event.h"

/* Passages in the shapes of Amazon Bedrock's InvokeAgent. */

JsonObject *tally_attribution_new_reference (JsonObject *passage);

/* A citation for each line of the answer that cites a passage or has a number from one; NULL if
 * there is none. */
JsonObject *tally_attribution_new (TallyEvent *answer);
