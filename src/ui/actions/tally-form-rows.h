#pragma once

#include <adwaita.h>

/* The rows of a form. No text is markup. */

GtkWidget *tally_form_list_new (void);

/* `type` is that of AdwEntryRow or AdwPasswordEntryRow. */
GtkWidget *tally_form_entry_new (GType type, const char *title, const char *text);

/* Gives the row, and in `toggle` its switch. */
GtkWidget *tally_form_switch_new (const char *title, gboolean active, GtkSwitch **toggle);

/* A caption above `content`, which is named after it unless it is a label. */
GtkWidget *tally_form_captioned_new (const char *caption, GtkWidget *content);

/* A flat button. Without an icon it shows `label`, and with one that is its tooltip. */
GtkWidget *tally_form_button_new (const char *icon, const char *label);

/* A button that takes `card` out of its GtkBox, and gives the focus to `heir`. */
GtkWidget *tally_form_remover_new (const char *name, GtkWidget *card, GtkWidget *heir);

/* Without the spaces around it, which may be full-width. */
char *tally_form_dup_text (gpointer editable);

/* If there is `advice`, shows it under `row` until that is edited, and goes there. Returns whether
 * there is none. Only a window's latest advice is shown. */
gboolean tally_form_check (gpointer row, const char *advice);
gboolean tally_form_check_length (gpointer editable, guint max_chars);
void tally_form_withdraw_advice (GtkWidget *widget);

/* Scrolls to `widget` once it has its place. The second also gives it the focus. */
void tally_form_scroll_to (GtkWidget *widget);
void tally_form_go_to (GtkWidget *widget);
