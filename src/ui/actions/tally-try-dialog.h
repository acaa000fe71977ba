#pragma once

#include "core/tally-action-group.h"
#include "core/tally-agent.h"
#include "ui/actions/tally-form.h"

/* Calls a function with arguments that the user types, and shows what comes back. */
#define TALLY_TYPE_TRY_DIALOG (tally_try_dialog_get_type ())
G_DECLARE_FINAL_TYPE (TallyTryDialog, tally_try_dialog, TALLY, TRY_DIALOG, TallyForm)

/* Over the window of `widget`, for the first function of `group`, which is copied. What is typed is
 * kept in `typed` for the next time, as strings that it owns. */
void tally_try_dialog_show (GtkWidget *widget,
                            TallyAgent *agent,
                            const TallyActionGroup *group,
                            GHashTable *typed);
