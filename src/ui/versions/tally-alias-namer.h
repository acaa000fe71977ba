#pragma once

#include "store/tally-store-versions.h"

#include <adwaita.h>

/* Asks for the name of an alias. Connect to "response::accept". */
#define TALLY_TYPE_ALIAS_NAMER (tally_alias_namer_get_type ())
G_DECLARE_FINAL_TYPE (TallyAliasNamer, tally_alias_namer, TALLY, ALIAS_NAMER, AdwMessageDialog)

/* `aliases` are those that the agent has. */
TallyAliasNamer *tally_alias_namer_show (GtkWindow *parent, GPtrArray *aliases, guint number);

const char *tally_alias_namer_get_name (TallyAliasNamer *self);
guint tally_alias_namer_get_number (TallyAliasNamer *self);
