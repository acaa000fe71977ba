#pragma once

#include "run/tally-agent-file.h"

#include <adwaita.h>

/* Adds a group to `page` for each part of what the file brings. Its switches set the file's
 * `accepted`. */
void tally_import_review_fill (AdwPreferencesPage *page, TallyAgentFile *file);
