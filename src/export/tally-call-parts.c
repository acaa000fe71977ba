#include "config.h"

#include "export/tally-call-parts.h"

#include "core/tally-passages.h"
#include "export/tally-parts.h"

#include <glib/gi18n.h>

static gboolean
is_search (TallyEvent *call)
{
  return !tally_event_has (call, "query", "");
}

static void
append_argument (JsonObject *arguments, const char *name, JsonNode *node, gpointer lines)
{
  g_autofree char *value = tally_json_node_to_string (node, FALSE);

  g_string_append_printf (lines, "%s: %s\n", name, value);
}

void
tally_parts_add_call (GPtrArray *parts, TallyEvent *call)
{
  JsonObject *arguments = tally_json_get_object (tally_event_get_fields (call), "arguments");
  g_autoptr (GString) lines = g_string_new (NULL);

  if (is_search (call))
    {
      tally_parts_add_listing (parts, _ ("Searched the documents for"),
                               tally_event_get_string (call, "query"));
      return;
    }

  if (!tally_event_has (call, "function", ""))
    {
      g_autofree char *function = g_strdup_printf (_ ("%s, of the action group “%s”"),
                                                   tally_event_get_string (call, "function"),
                                                   tally_event_get_string (call, "group"));

      tally_parts_add_listing (parts, _ ("Function"), function);
    }

  if (arguments != NULL)
    json_object_foreach_member (arguments, append_argument, lines);
  tally_parts_add_listing (parts, _ ("With these values"), lines->str);
}

static void
add_passages (GPtrArray *parts, JsonArray *passages)
{
  if (tally_json_get_length (passages) == 0)
    tally_parts_add_text (parts, TALLY_PART_CAPTION, _ ("The search found nothing."));

  for (guint i = 0; i < tally_json_get_length (passages); i++)
    {
      JsonObject *passage = tally_json_get_object_at (passages, i);
      g_autofree char *title = tally_passage_dup_title (passage);
      g_autofree char *text =
          g_strjoin ("\n\n", title, tally_json_get_string (passage, "text"), NULL);

      tally_parts_add_listing (parts, _ ("Passage found"), text);
    }
}

void
tally_parts_add_call_result (GPtrArray *parts, TallyEvent *call, TallyEvent *result)
{
  JsonObject *fields = tally_event_get_fields (result);
  JsonObject *input = tally_json_get_object (fields, "input");

  if (is_search (call) && tally_event_has (result, "status", TALLY_STATUS_OK))
    add_passages (parts, tally_json_get_array (fields, "passages"));
  else
    tally_parts_add_listing (parts, _ ("Result"), tally_event_get_string (result, "output"));

  if (input != NULL)
    {
      g_autofree char *note = g_strdup_printf (_ ("Later code finds the whole result in input/%s."),
                                               tally_json_get_string (input, "name"));

      tally_parts_add_text (parts, TALLY_PART_CAPTION, note);
    }
}
