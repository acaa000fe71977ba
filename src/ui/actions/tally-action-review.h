#pragma once

#include "core/tally-action-group.h"
#include "ui/actions/tally-form.h"

/* Showing what an action group starts or calls, whole, before it does. */

/* Adds a row for the address or command, and for all that goes with it. */
void tally_action_review_add_target (AdwPreferencesGroup *section, const TallyActionGroup *group);

/* A section with those rows, and with which functions ask first. */
AdwPreferencesGroup *tally_action_review_new (const TallyActionGroup *group);

/* Asks over the window of `widget`. Connect to the dialog's "accepted", after which it closes. */
TallyForm *tally_action_review_ask (GtkWidget *widget,
                                    const TallyActionGroup *group,
                                    const char *title);
