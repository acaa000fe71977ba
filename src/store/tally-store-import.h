#pragma once

#include "store/tally-store-tests.h"

/* Stores a new agent, saved and prepared, with its TallyTests: all of it or nothing. */
gboolean tally_store_import_agent (
    TallyStore *self, const char *id, TallyAgent *agent, GPtrArray *tests, GError **error);
