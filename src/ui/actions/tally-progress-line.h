#pragma once

#include <adwaita.h>

/* A button that starts some work, and gives way to a spinner and Cancel while that lasts. The work
 * is also cancelled when its window closes. */
#define TALLY_TYPE_PROGRESS_LINE (tally_progress_line_get_type ())
G_DECLARE_FINAL_TYPE (TallyProgressLine, tally_progress_line, TALLY, PROGRESS_LINE, GtkBox)

/* Gives the button. */
GtkWidget *tally_progress_line_set_up (TallyProgressLine *self,
                                       const char *label,
                                       const char *action,
                                       const char *activity);

/* NULL while earlier work has not ended. */
GCancellable *tally_progress_line_begin (TallyProgressLine *self);

/* Whether the work was left to finish. */
gboolean tally_progress_line_end (TallyProgressLine *self);
