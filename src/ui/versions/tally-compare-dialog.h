#pragma once

#include "store/tally-store-versions.h"

#include <adwaita.h>

/* Shows what differs between any two of an agent's draft and its versions. */
#define TALLY_TYPE_COMPARE_DIALOG (tally_compare_dialog_get_type ())
G_DECLARE_FINAL_TYPE (TallyCompareDialog, tally_compare_dialog, TALLY, COMPARE_DIALOG, AdwWindow)

/* It opens on what version `number` changed, or for 0 on what the draft has changed since the
 * latest. The first version is compared with the draft. `versions` must not be empty. */
void tally_compare_dialog_show (GtkWindow *parent,
                                TallyAgent *draft,
                                GPtrArray *versions,
                                guint number);
