#pragma once

#include "run/tally-workspace.h"

#include <gtk/gtk.h>

/* Gives the window answer.save-as-test, which takes the position of an answer in the open chat. */
void tally_test_saving_install (GtkWindow *window, TallyWorkspace *workspace);
