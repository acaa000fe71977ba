#include "config.h"

#include "ui/chat/tally-chat-widgets.h"

#include "ui/chat/tally-markup.h"
#include "ui/chat/tally-record-view.h"

#include <glib/gi18n.h>

static void
open_link_cb (AdwMessageDialog *dialog)
{
  gtk_show_uri (gtk_window_get_transient_for (GTK_WINDOW (dialog)),
                adw_message_dialog_get_body (dialog), GDK_CURRENT_TIME);
}

static void
confirm_address (GtkWidget *label, const char *address)
{
  GtkWidget *dialog = adw_message_dialog_new (GTK_WINDOW (gtk_widget_get_root (label)),
                                              _ ("Open this web address?"), address);

  adw_message_dialog_add_responses (ADW_MESSAGE_DIALOG (dialog), "close", _ ("_Cancel"), "open",
                                    _ ("_Open"), NULL);
  g_signal_connect (dialog, "response::open", G_CALLBACK (open_link_cb), NULL);
  gtk_window_present (GTK_WINDOW (dialog));
}

static gboolean
activate_link_cb (GtkWidget *label, const char *address)
{
  char *rest = NULL;
  int position = (int) g_ascii_strtoll (strchr (address, ':') + 1, &rest, 10);

  if (g_str_has_prefix (address, TALLY_LINK_SOURCE))
    gtk_widget_activate_action (label, "transcript.reveal", "(iu)", position,
                                (guint) g_ascii_strtoull (rest + 1, NULL, 10));
  else if (g_str_has_prefix (address, TALLY_LINK_FILE))
    gtk_widget_activate_action (label, "transcript.save", "u", (guint) position);
  else if (g_str_has_prefix (address, TALLY_LINK_PASSAGES))
    gtk_widget_activate_action (label, "markdown.show-passages", "s", strchr (address, ':') + 1);
  else
    confirm_address (label, address);

  return GDK_EVENT_STOP;
}

GtkWidget *
tally_text_label_new (const char *text, const char *css_class)
{
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();
  GtkWidget *label = NULL;

  /* A hyphen added at a line's end could be read as a minus sign. */
  pango_attr_list_insert (attributes, pango_attr_insert_hyphens_new (FALSE));
  label = g_object_new (GTK_TYPE_LABEL, "label", text, "attributes", attributes, "selectable", TRUE,
                        "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR, "xalign", 0.0, "yalign",
                        0.0, NULL);
  if (css_class != NULL)
    gtk_widget_add_css_class (label, css_class);

  return label;
}

/* A label selects all of itself when Tab reaches it, and then skips its links. */
static gboolean
key_pressed_cb (GtkLabel *label, guint key)
{
  int start, end;

  if (key == GDK_KEY_Tab && gtk_label_get_selection_bounds (label, &start, &end))
    gtk_label_select_region (label, start, start);

  return GDK_EVENT_PROPAGATE;
}

GtkWidget *
tally_markup_label_new (const char *markup)
{
  GtkWidget *label = tally_text_label_new ("", NULL);
  GtkEventController *keys = gtk_event_controller_key_new ();

  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (key_pressed_cb), label);
  gtk_widget_add_controller (label, keys);
  gtk_label_set_markup (GTK_LABEL (label), markup);
  g_signal_connect (label, "activate-link", G_CALLBACK (activate_link_cb), NULL);

  return label;
}

GtkWidget *
tally_section_new (const char *title, GtkWidget *content)
{
  GtkWidget *section = gtk_box_new (GTK_ORIENTATION_VERTICAL, 3);
  GtkWidget *label = tally_text_label_new (title, "section-title");

  gtk_label_set_selectable (GTK_LABEL (label), FALSE);
  gtk_box_append (GTK_BOX (section), label);
  gtk_box_append (GTK_BOX (section), content);

  return section;
}

static void
follow_expander_cb (GtkExpander *expander)
{
  if (gtk_expander_get_child (expander) != NULL)
    gtk_widget_set_visible (gtk_expander_get_child (expander),
                            gtk_expander_get_expanded (expander));
}

void
tally_expander_guard_focus (GtkExpander *expander)
{
  g_signal_connect (expander, "notify::expanded", G_CALLBACK (follow_expander_cb), NULL);
  g_signal_connect (expander, "notify::child", G_CALLBACK (follow_expander_cb), NULL);
  follow_expander_cb (expander);
}

void
tally_box_append_and_show (GtkBox *box, GtkWidget *child)
{
  /* GTK 4.8 remembers that an empty box does not wrap, until it has been measured and changed. */
  if (!gtk_widget_get_visible (GTK_WIDGET (box)))
    {
      gtk_widget_set_visible (GTK_WIDGET (box), TRUE);
      gtk_widget_measure (GTK_WIDGET (box), GTK_ORIENTATION_HORIZONTAL, -1, NULL, NULL, NULL, NULL);
    }

  gtk_box_append (box, child);
}

void
tally_set_accessible_name (GtkWidget *widget, const char *format, ...)
{
  g_autofree char *name = NULL;
  va_list args;

  va_start (args, format);
  name = g_strdup_vprintf (format, args);
  va_end (args);

  gtk_accessible_update_property (GTK_ACCESSIBLE (widget), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
}

void
tally_show_toast (GtkWidget *widget, const char *text)
{
  GtkWidget *overlay = gtk_widget_get_ancestor (widget, ADW_TYPE_TOAST_OVERLAY);
  g_autofree char *markup = g_markup_escape_text (text, -1);

  if (overlay != NULL)
    adw_toast_overlay_add_toast (ADW_TOAST_OVERLAY (overlay),
                                 g_object_new (ADW_TYPE_TOAST, "title", markup, "timeout", 2,
                                               "priority", ADW_TOAST_PRIORITY_HIGH, NULL));
}

void
tally_copy_text (GtkWidget *widget, const char *text)
{
  gdk_clipboard_set_text (gtk_widget_get_clipboard (widget), text);
  tally_show_toast (widget, _ ("Copied"));
}

char *
tally_format_duration (gint64 duration_ms)
{
  int seconds = duration_ms / 1000;

  if (seconds < 60)
    return g_strdup_printf (_ ("%.1f s"), duration_ms / 1000.0);

  return g_strdup_printf (_ ("%d min %d s"), seconds / 60, seconds % 60);
}

static void
rooted_cb (GtkWidget *widget, GParamSpec *pspec, const char *property)
{
  if (gtk_widget_get_root (widget) != NULL
      && gtk_widget_get_ancestor (widget, TALLY_TYPE_RECORD_VIEW) != NULL)
    g_object_set (widget, property, FALSE, NULL);
}

void
tally_turn_off_in_record (gpointer widget, const char *property)
{
  g_signal_connect (widget, "notify::root", G_CALLBACK (rooted_cb), (gpointer) property);
}
