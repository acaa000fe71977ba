#pragma once

#include "store/tally-store-versions.h"

#include <adwaita.h>

/* One version in the list. Its buttons use the "version." actions of TallyVersionsDialog. */
#define TALLY_TYPE_VERSION_CARD (tally_version_card_get_type ())
G_DECLARE_FINAL_TYPE (TallyVersionCard, tally_version_card, TALLY, VERSION_CARD, GtkListBoxRow)

TallyVersionCard *tally_version_card_new (const TallyVersion *version);

/* All of the agent's TallyAliases: it shows its own, and offers to move the others here. */
void tally_version_card_set_aliases (TallyVersionCard *self, GPtrArray *aliases);
