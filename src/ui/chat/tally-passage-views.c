#include "config.h"

#include "ui/chat/tally-passage-views.h"

#include "base/tally-text.h"
#include "core/tally-passages.h"
#include "ui/chat/tally-chat-widgets.h"
#include "ui/tally-alerts.h"

#include <glib/gi18n.h>

static GtkWidget *
create_card (JsonObject *passage)
{
  GtkWidget *card = gtk_box_new (GTK_ORIENTATION_VERTICAL, 6);
  g_autofree char *place = tally_passage_dup_place (passage);
  g_autofree char *heading = tally_text_sanitize (tally_json_get_string (passage, "heading"), -1);
  g_autofree char *text = tally_text_sanitize (tally_json_get_string (passage, "text"), -1);

  gtk_widget_add_css_class (card, "card");
  gtk_box_append (GTK_BOX (card), tally_text_label_new (place, "heading"));
  if (!tally_text_is_blank (heading))
    gtk_box_append (GTK_BOX (card), tally_text_label_new (heading, "dim-label"));
  gtk_box_append (GTK_BOX (card),
                  tally_text_label_new (g_strchomp (text),
                                        tally_passage_has_columns (passage) ? "monospace" : NULL));

  return card;
}

static void
source_clicked_cb (GtkWidget *button, JsonArray *passages)
{
  tally_show_passages (button, _ ("What the agent read"), passages);
}

static void
release_passages (gpointer passages, GClosure *closure)
{
  json_array_unref (passages);
}

static GtkWidget *
create_source (JsonArray *passages)
{
  g_autofree char *place = tally_passage_dup_place (tally_json_get_object_at (passages, 0));
  /* Cut in the middle, so that the page stays in sight. */
  GtkWidget *label =
      g_object_new (GTK_TYPE_LABEL, "label", place, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, NULL);
  GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, "child", label, "tooltip-text", place,
                                    "halign", GTK_ALIGN_START, NULL);

  /* Translators: %s is a document, and perhaps a page. */
  tally_set_accessible_name (button, _ ("Show the passage from %s"), place);
  g_signal_connect_data (button, "clicked", G_CALLBACK (source_clicked_cb),
                         json_array_ref (passages), release_passages, 0);

  return button;
}

void
tally_show_passages (GtkWidget *widget, const char *title, JsonArray *passages)
{
  g_autoptr (GtkBuilder) builder =
      gtk_builder_new_from_resource (TALLY_CHAT_TEMPLATE ("tally-passage-dialog"));
  GtkWindow *dialog = GTK_WINDOW (gtk_builder_get_object (builder, "dialog"));
  GtkBox *cards = GTK_BOX (gtk_builder_get_object (builder, "cards"));
  GtkWidget *scroller = GTK_WIDGET (gtk_builder_get_object (builder, "scroller"));

  for (guint i = 0; i < tally_json_get_length (passages); i++)
    gtk_box_append (cards, create_card (tally_json_get_object_at (passages, i)));

  gtk_window_set_title (dialog, title);
  tally_set_accessible_name (scroller, "%s", title);
  /* A label would select all of its text on getting the focus. */
  gtk_window_set_focus (dialog, scroller);
  gtk_window_set_transient_for (dialog, GTK_WINDOW (gtk_widget_get_root (widget)));
  tally_present_dialog (dialog);
}

void
tally_add_sources_row (GtkBox *box, TallyEvent *answer)
{
  g_autoptr (GPtrArray) groups = tally_passages_group (tally_answer_get_passages (answer));
  GtkWidget *heading, *sources;

  if (groups->len == 0)
    return;

  heading = tally_text_label_new (tally_answer_get_passages_heading (answer), "section-title");
  gtk_label_set_selectable (GTK_LABEL (heading), FALSE);
  sources = gtk_box_new (GTK_ORIENTATION_VERTICAL, 3);
  gtk_widget_add_css_class (sources, "sources");
  for (guint i = 0; i < groups->len; i++)
    gtk_box_append (GTK_BOX (sources), create_source (groups->pdata[i]));

  tally_box_append_and_show (box, heading);
  gtk_box_append (box, sources);
}
