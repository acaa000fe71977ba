#pragma once

#include "core/tally-event.h"

/* The numbers, as strings, that the steps in `grounds` (see tally-grounds.h) multiplied or divided
 * by though nothing had given them to the model; or NULL. It blocks. */
JsonArray *tally_list_assumed (GPtrArray *events,
                               GHashTable *grounds,
                               const char *folder,
                               const char *instructions);
