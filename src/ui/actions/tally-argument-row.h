#pragma once

#include "run/tally-argument-form.h"

#include <adwaita.h>

/* Appends the control for an argument, with its description, and gives the control's row. */
GtkWidget *tally_argument_row_add (GtkBox *box, const TallyInput *input, const char *text);

/* For tally_argument_form_read(). */
char *tally_argument_row_dup_text (GtkWidget *row);
