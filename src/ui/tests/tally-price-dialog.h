#pragma once

#include "ui/tests/tally-results.h"

#include <adwaita.h>

/* Asks what each model of a run costs. */
#define TALLY_TYPE_PRICE_DIALOG (tally_price_dialog_get_type ())
G_DECLARE_FINAL_TYPE (TallyPriceDialog, tally_price_dialog, TALLY, PRICE_DIALOG, AdwWindow)

void tally_price_dialog_show (GtkWindow *parent, TallyResults *results);
