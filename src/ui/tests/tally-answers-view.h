#pragma once

#include "ui/tests/tally-results.h"

#include <adwaita.h>

/* A cell's answer beside that of another column. */
#define TALLY_TYPE_ANSWERS_VIEW (tally_answers_view_get_type ())
G_DECLARE_FINAL_TYPE (TallyAnswersView, tally_answers_view, TALLY, ANSWERS_VIEW, GtkBox)

GtkWidget *tally_answers_view_new (TallyResults *results, guint test, guint column);
