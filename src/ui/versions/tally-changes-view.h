#pragma once

#include "core/tally-agent.h"

#include <adwaita.h>

/* What differs between two agents, as text to read and copy. */
#define TALLY_TYPE_CHANGES_VIEW (tally_changes_view_get_type ())
G_DECLARE_FINAL_TYPE (TallyChangesView, tally_changes_view, TALLY, CHANGES_VIEW, GtkTextView)

void tally_changes_view_compare (TallyChangesView *self, TallyAgent *before, TallyAgent *after);
