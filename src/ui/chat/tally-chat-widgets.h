#pragma once

#include "base/tally-files.h"

#include <adwaita.h>

/* What the widgets of the chat have in common. */

#define TALLY_CHAT_TEMPLATE(stem) TALLY_RESOURCE_PATH "/chat/" stem ".ui"

/* A wrapping, selectable label. `css_class` may be NULL. */
GtkWidget *tally_text_label_new (const char *text, const char *css_class);

/* The same for tally_markup_from_spans(). A web link shows its address before it opens. */
GtkWidget *tally_markup_label_new (const char *markup);

/* `content` under a small title. */
GtkWidget *tally_section_new (const char *title, GtkWidget *content);

/* Also shows the box: while empty it is kept hidden, so that it takes up no spacing. */
void tally_box_append_and_show (GtkBox *box, GtkWidget *child);

void tally_set_accessible_name (GtkWidget *widget, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* A short confirmation, in the nearest AdwToastOverlay around `widget`. */
void tally_show_toast (GtkWidget *widget, const char *text);

void tally_copy_text (GtkWidget *widget, const char *text);

/* As in "3.1 s". */
char *tally_format_duration (gint64 duration_ms);

/* Call it for every expander, or Shift+Tab goes into its child even while that is put away. */
void tally_expander_guard_focus (GtkExpander *expander);

/* Turns a boolean property, such as "visible", off where the chat is only there to be read. */
void tally_turn_off_in_record (gpointer widget, const char *property);
