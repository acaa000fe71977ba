#pragma once

#include "run/tally-chat.h"

#include <adwaita.h>

/* Presents a dialog, no wider than the window that it is transient for. */
void tally_present_dialog (GtkWindow *dialog);

/* Each of these presents a modal dialog over the window of `widget`. The texts are not markup. */

/* The dialog has Close, and takes further responses. */
AdwMessageDialog *tally_alert_error (GtkWidget *widget, const char *heading, const GError *error);

void tally_alert_note (GtkWidget *widget, const char *heading, const char *text);

/* Destroys `window` if the user agrees to lose what was typed into it. */
void tally_confirm_discarding (GtkWindow *window, const char *heading);

typedef void (*TallyLeaveFunc) (GtkWidget *widget, const char *argument);

/* Calls `leave`, which is going to close `chat`: at once, or if that would stop a turn, when the
 * user has agreed. `argument` is copied, and may be NULL. */
void tally_confirm_leaving (GtkWidget *widget,
                            TallyChat *chat,
                            TallyLeaveFunc leave,
                            const char *argument);

typedef struct
{
  const char *remedy;
  const char *action;
  /* Untranslated. */
  const char *label;
} TallyRemedyAction;

/* The button for a TALLY_REMEDY_*, or NULL where trying again is all there is. */
const TallyRemedyAction *tally_find_remedy_action (const char *remedy);
