#pragma once

#include "core/tally-event.h"

/* The set of results among `events` that an answer rests on: the latest, and those that made one of
 * its `files` or are a source in the verdicts on its `numbers`. */
GHashTable *tally_grounds_new (GPtrArray *events, GPtrArray *files, JsonObject *numbers);

/* The columns that those steps used after the same change was made to them twice; or NULL. */
JsonArray *tally_grounds_list_repeated (GHashTable *grounds, GPtrArray *events);
