#pragma once

#include "core/tally-event.h"

/* The numbers, as strings, that code multiplied or divided by though nothing had given them to the
 * model; or NULL. It looks at the steps behind an answer: the latest, and those that made one of
 * its `files` or are a source in the verdicts on its `numbers`. It blocks. */
JsonArray *tally_list_assumed (GPtrArray *events,
                               GPtrArray *files,
                               JsonObject *numbers,
                               const char *folder,
                               const char *instructions);
