#include "config.h"

#include "ui/chat/tally-search-view.h"

#include "base/tally-text.h"
#include "ui/chat/tally-chat-widgets.h"

#include <glib/gi18n.h>

#define MAX_HEADING_CHARS 120
#define PASSAGES_KEY "passages"

static char *
describe_place (JsonObject *passage)
{
  GString *place = g_string_new (tally_json_get_string (passage, "document"));
  g_autofree char *heading =
      tally_text_shorten (tally_json_get_string (passage, "heading"), MAX_HEADING_CHARS);
  int page = (int) tally_json_get_int (passage, "page");

  if (page > 0)
    g_string_append_printf (g_string_append (place, " · "), _ ("page %d"), page);
  if (*heading != '\0')
    g_string_append_printf (place, " · %s", heading);

  return g_string_free (place, FALSE);
}

static GtkWidget *
create_passage (JsonObject *passage)
{
  g_autofree char *place = describe_place (passage);
  g_autofree char *text = tally_text_sanitize (tally_json_get_string (passage, "text"), -1);
  GtkWidget *section = tally_section_new (place, tally_text_label_new (g_strstrip (text), NULL));

  gtk_widget_add_css_class (section, "framed");

  return section;
}

GtkWidget *
tally_search_view_new (TallyEvent *result)
{
  JsonArray *passages = tally_json_get_array (tally_event_get_fields (result), "passages");
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 6);
  GtkWidget *view = NULL;

  if (tally_json_get_length (passages) == 0)
    return tally_text_label_new (_ ("The search found nothing."), "dim-label");

  for (guint i = 0; i < tally_json_get_length (passages); i++)
    gtk_box_append (GTK_BOX (box), create_passage (tally_json_get_object_at (passages, i)));
  view = tally_section_new (_ ("Passages found"), box);
  g_object_set_data (G_OBJECT (view), PASSAGES_KEY, box);

  return view;
}

GtkWidget *
tally_search_view_reveal (GtkWidget *view, guint number)
{
  GtkWidget *box = g_object_get_data (G_OBJECT (view), PASSAGES_KEY);
  GtkWidget *passage = box != NULL ? gtk_widget_get_first_child (box) : NULL;

  for (guint i = 1; passage != NULL && i < number; i++)
    passage = gtk_widget_get_next_sibling (passage);
  if (passage != NULL)
    gtk_widget_grab_focus (gtk_widget_get_last_child (passage));

  return passage;
}
