#pragma once

#include "core/tally-event.h"

#include <gtk/gtk.h>

/* The call of a function: its group, where it goes, and every argument whole. */
GtkWidget *tally_call_view_new (TallyEvent *call);

/* What came of it. `result` is NULL if the chat ended before there was one. */
GtkWidget *tally_call_result_view_new (TallyEvent *result);

/* Selects a line of the result, from 1. FALSE if `view` is no such view, or shows no text. */
gboolean tally_call_result_view_reveal (GtkWidget *view, guint line);
