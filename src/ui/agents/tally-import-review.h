#pragma once

#include "run/tally-agent-file.h"

#include <adwaita.h>

/* Adds a group to `page` for each part of what the file brings. */
void tally_import_review_fill (AdwPreferencesPage *page, const TallyAgentFile *file);
