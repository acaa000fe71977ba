#pragma once

#include <adwaita.h>

typedef void (*TallyChosenFunc) (GtkWindow *window, GtkFileChooser *chooser, gpointer data);

/* Shows `chooser`, which it takes over, and calls `chosen` if the user accepts. Either way it then
 * calls `free_data`. */
void tally_file_choice_run (GtkFileChooserNative *chooser,
                            TallyChosenFunc chosen,
                            gpointer data,
                            GDestroyNotify free_data);
