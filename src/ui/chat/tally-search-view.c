#include "config.h"

#include "ui/chat/tally-search-view.h"

#include "base/tally-text.h"
#include "core/tally-passages.h"
#include "ui/chat/tally-chat-widgets.h"

#include <glib/gi18n.h>

#define MAX_HEADING_CHARS 120

static char *
describe_place (JsonObject *passage)
{
  g_autofree char *place = tally_passage_dup_place (passage);
  g_autofree char *heading =
      tally_text_shorten (tally_json_get_string (passage, "heading"), MAX_HEADING_CHARS);

  return g_strjoin (" · ", place, *heading != '\0' ? heading : NULL, NULL);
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
  GtkWidget *box = NULL;

  if (tally_json_get_length (passages) == 0)
    return tally_text_label_new (_ ("The search found nothing."), "dim-label");

  box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 6);
  for (guint i = 0; i < tally_json_get_length (passages); i++)
    gtk_box_append (GTK_BOX (box), create_passage (tally_json_get_object_at (passages, i)));

  return tally_section_new (_ ("Passages found"), box);
}
