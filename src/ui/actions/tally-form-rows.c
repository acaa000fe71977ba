#include "config.h"

#include "ui/actions/tally-form-rows.h"

#include "ui/chat/tally-chat-widgets.h"
#include "ui/tally-rows.h"

#include <glib/gi18n.h>

#define ADVICE_KEY "tally-advice"
#define MARGIN_PX 24

/* Kept on the window. */
typedef struct
{
  GtkWidget *row, *note;
} Advice;

GtkWidget *
tally_form_list_new (void)
{
  return g_object_new (GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, "css-classes",
                       (const char *[]){ "boxed-list", NULL }, NULL);
}

GtkWidget *
tally_form_entry_new (GType type, const char *title, const char *text)
{
  GtkWidget *row = g_object_new (type, "use-markup", FALSE, "activates-default", TRUE, NULL);

  g_object_set (row, "title", title, "text", text, NULL);
  tally_row_name_buttons (row);

  return row;
}

GtkWidget *
tally_form_switch_new (const char *title, gboolean active, GtkSwitch **toggle)
{
  AdwActionRow *row = tally_plain_row_new (title, NULL);

  *toggle = g_object_new (GTK_TYPE_SWITCH, "active", active, "valign", GTK_ALIGN_CENTER, NULL);
  adw_action_row_add_suffix (row, GTK_WIDGET (*toggle));
  adw_action_row_set_activatable_widget (row, GTK_WIDGET (*toggle));

  return GTK_WIDGET (row);
}

static GtkWidget *
wrap_in_row (GtkWidget *child)
{
  gtk_widget_add_css_class (child, "form-note");

  return g_object_new (ADW_TYPE_PREFERENCES_ROW, "activatable", FALSE, "focusable", FALSE, "child",
                       child, NULL);
}

GtkWidget *
tally_form_captioned_new (const char *caption, GtkWidget *content)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 3);
  GtkWidget *label = tally_text_label_new (caption, "caption");

  gtk_label_set_selectable (GTK_LABEL (label), FALSE);
  gtk_widget_add_css_class (label, "dim-label");
  gtk_box_append (GTK_BOX (box), label);
  gtk_box_append (GTK_BOX (box), content);
  if (!GTK_IS_LABEL (content))
    tally_set_accessible_name (content, "%s", caption);

  return wrap_in_row (box);
}

GtkWidget *
tally_form_button_new (const char *icon, const char *label)
{
  GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, "valign", GTK_ALIGN_CENTER, NULL);

  /* In current GTK, a button's own label would override its name. */
  if (icon == NULL)
    gtk_button_set_child (GTK_BUTTON (button), gtk_label_new (label));
  else
    g_object_set (button, "icon-name", icon, "tooltip-text", label, NULL);
  gtk_widget_add_css_class (button, "flat");

  return button;
}

static void
remove_card_cb (GtkWidget *card)
{
  tally_form_withdraw_advice (card);
  gtk_box_remove (GTK_BOX (gtk_widget_get_parent (card)), card);
}

GtkWidget *
tally_form_remover_new (const char *name, GtkWidget *card, GtkWidget *heir)
{
  GtkWidget *button = tally_form_button_new ("user-trash-symbolic", name);

  tally_set_accessible_name (button, "%s", name);
  g_signal_connect_swapped (button, "clicked", G_CALLBACK (gtk_widget_grab_focus), heir);
  g_signal_connect_swapped (button, "clicked", G_CALLBACK (remove_card_cb), card);

  return button;
}

char *
tally_form_dup_text (gpointer editable)
{
  const char *start = gtk_editable_get_text (editable);
  const char *end = start + strlen (start);

  while (g_unichar_isspace (g_utf8_get_char (start)))
    start = g_utf8_next_char (start);
  while (end > start && g_unichar_isspace (g_utf8_get_char (g_utf8_prev_char (end))))
    end = g_utf8_prev_char (end);

  return g_strndup (start, end - start);
}

static gboolean
scroll_cb (GtkWidget *widget, GdkFrameClock *clock, gpointer n_frames)
{
  GtkWidget *viewport = gtk_widget_get_ancestor (widget, GTK_TYPE_VIEWPORT);
  graphene_rect_t box;

  /* A frame's ticks come before its layout. */
  if (++*(guint *) n_frames == 1)
    return G_SOURCE_CONTINUE;

  if (gtk_widget_compute_bounds (widget, gtk_viewport_get_child (GTK_VIEWPORT (viewport)), &box))
    gtk_adjustment_clamp_page (gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (viewport)),
                               box.origin.y, box.origin.y + box.size.height + MARGIN_PX);
  return G_SOURCE_REMOVE;
}

void
tally_form_scroll_to (GtkWidget *widget)
{
  gtk_widget_add_tick_callback (widget, scroll_cb, g_new0 (guint, 1), g_free);
}

void
tally_form_go_to (GtkWidget *widget)
{
  if (!gtk_widget_grab_focus (widget))
    gtk_widget_child_focus (widget, GTK_DIR_TAB_FORWARD);
  tally_form_scroll_to (widget);
}

static void
mark (GtkWidget *row, const char *advice)
{
  GtkEditable *text = GTK_IS_EDITABLE (row) ? gtk_editable_get_delegate (GTK_EDITABLE (row)) : NULL;
  GtkAccessible *field = text != NULL ? GTK_ACCESSIBLE (text) : GTK_ACCESSIBLE (row);

  (*advice != '\0' ? gtk_widget_add_css_class : gtk_widget_remove_css_class) (row, "error");
  gtk_accessible_update_state (
      field, GTK_ACCESSIBLE_STATE_INVALID,
      *advice != '\0' ? GTK_ACCESSIBLE_INVALID_TRUE : GTK_ACCESSIBLE_INVALID_FALSE, -1);
  gtk_accessible_update_property (field, GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, advice, -1);
}

void
tally_form_withdraw_advice (GtkWidget *widget)
{
  GtkRoot *root = gtk_widget_get_root (widget);
  /* A row may still report a change while its window goes. */
  g_autofree Advice *advice =
      root != NULL ? g_object_steal_data (G_OBJECT (root), ADVICE_KEY) : NULL;

  if (advice == NULL)
    return;

  g_signal_handlers_disconnect_by_func (advice->row, tally_form_withdraw_advice, NULL);
  mark (advice->row, "");
  gtk_list_box_remove (GTK_LIST_BOX (gtk_widget_get_parent (advice->note)), advice->note);
}

gboolean
tally_form_check (gpointer row, const char *advice)
{
  Advice *shown;

  if (advice == NULL)
    return TRUE;

  tally_form_withdraw_advice (row);
  shown = g_new (Advice, 1);
  *shown = (Advice){ row, wrap_in_row (g_object_new (GTK_TYPE_LABEL, "label", advice, "wrap", TRUE,
                                                     "wrap-mode", PANGO_WRAP_WORD_CHAR, "xalign",
                                                     0.0, NULL)) };
  gtk_widget_add_css_class (shown->note, "error");
  gtk_list_box_insert (GTK_LIST_BOX (gtk_widget_get_parent (row)), shown->note,
                       gtk_list_box_row_get_index (row) + 1);
  g_object_set_data_full (G_OBJECT (gtk_widget_get_root (row)), ADVICE_KEY, shown, g_free);

  if (GTK_IS_EDITABLE (row) || ADW_IS_COMBO_ROW (row))
    g_signal_connect (row, GTK_IS_EDITABLE (row) ? "changed" : "notify::selected",
                      G_CALLBACK (tally_form_withdraw_advice), NULL);
  mark (row, advice);
  tally_form_go_to (row);
  /* The next key would replace all that was typed. */
  if (GTK_IS_EDITABLE (row))
    gtk_editable_set_position (row, -1);
  tally_form_scroll_to (shown->note);

  return FALSE;
}

gboolean
tally_form_check_length (gpointer editable, guint max_chars)
{
  g_autofree char *advice = g_strdup_printf (_ ("Shorten this to %u characters."), max_chars);

  return g_utf8_strlen (gtk_editable_get_text (editable), -1) <= max_chars
         || tally_form_check (editable, advice);
}
