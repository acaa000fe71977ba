#pragma once

#include "core/tally-event.h"

#include <gtk/gtk.h>

/* Presents passages, as plain text, in a dialog over the window of `widget`. */
void tally_show_passages (GtkWidget *widget, const char *title, JsonArray *passages);

/* Adds a button for each page behind the answer, if there is any. */
void tally_add_sources_row (GtkBox *box, TallyEvent *answer);
