#pragma once

#include <adwaita.h>

/* A boxed list that builds its first few rows, and the others on request. Empty, it is hidden. */
#define TALLY_TYPE_SHORT_LIST (tally_short_list_get_type ())
G_DECLARE_FINAL_TYPE (TallyShortList, tally_short_list, TALLY, SHORT_LIST, GtkBox)

typedef GtkWidget *(*TallyRowFunc) (gpointer item, gpointer user_data);

/* Replaces the rows, and keeps the keyboard's place among them. */
void tally_short_list_set_items (TallyShortList *self,
                                 GPtrArray *items,
                                 TallyRowFunc create_row,
                                 gpointer user_data);

/* Builds the rows up to that one, and gives it the keyboard. */
void tally_short_list_focus (TallyShortList *self, guint index);

/* Adds an icon button to a row. It takes over `name`, and activates `action` with `id`. */
GtkWidget *tally_row_add_button (
    AdwActionRow *row, const char *icon_name, char *name, const char *action, const char *id);

/* A click on the row presses the button, which keeps its own name. */
void tally_row_set_main_button (AdwActionRow *row, GtkWidget *button);
