#include "config.h"

#include "core/tally-passages.h"

#include "base/tally-text.h"

#include <glib/gi18n.h>

#define MAX_NAME_CHARS 255
#define MAX_HEADING_CHARS 120

static JsonObject *
get_citations (TallyEvent *answer)
{
  return tally_json_get_object (tally_event_get_fields (answer), "citations");
}

static char *
dup_line (JsonObject *passage, const char *member, gsize max_chars)
{
  g_autofree char *clean = tally_text_sanitize (tally_json_get_string (passage, member), -1);

  return tally_text_shorten (clean, max_chars);
}

char *
tally_passage_dup_place (JsonObject *passage)
{
  g_autofree char *name = dup_line (passage, "document", MAX_NAME_CHARS);
  int page = tally_json_get_int (passage, "page");

  /* Translators: a document and a page in it. */
  return page > 0 ? g_strdup_printf (_ ("%s, p. %d"), name, page) : g_steal_pointer (&name);
}

char *
tally_passage_dup_title (JsonObject *passage)
{
  g_autofree char *place = tally_passage_dup_place (passage);
  g_autofree char *heading = dup_line (passage, "heading", MAX_HEADING_CHARS);

  return g_strjoin (" · ", place, *heading != '\0' ? heading : NULL, NULL);
}

gboolean
tally_passage_has_columns (JsonObject *passage)
{
  return g_regex_match_simple ("\\S(?: {3}|\\t)", tally_json_get_string (passage, "text"),
                               G_REGEX_RAW, 0);
}

JsonArray *
tally_answer_get_documents (TallyEvent *answer)
{
  return tally_json_get_array (get_citations (answer), "documents");
}

JsonArray *
tally_answer_get_passages (TallyEvent *answer)
{
  JsonArray *passages = tally_json_get_array (get_citations (answer), "passages");

  return tally_json_get_length (passages) > 0 ? passages : NULL;
}

const char *
tally_answer_get_passages_heading (TallyEvent *answer)
{
  return tally_json_get_boolean (get_citations (answer), "only_read")
             ? _ ("Read by the agent, but not cited")
             : _ ("Sources");
}

GPtrArray *
tally_passages_group (JsonArray *passages)
{
  GPtrArray *groups = g_ptr_array_new_with_free_func ((GDestroyNotify) json_array_unref);
  g_autoptr (GHashTable) by_place = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (guint i = 0; i < tally_json_get_length (passages); i++)
    {
      JsonObject *passage = tally_json_get_object_at (passages, i);
      g_autofree char *place = tally_passage_dup_place (passage);
      JsonArray *group = g_hash_table_lookup (by_place, place);

      if (group == NULL)
        {
          group = json_array_new ();
          g_ptr_array_add (groups, group);
          g_hash_table_insert (by_place, g_steal_pointer (&place), group);
        }
      if (passage != NULL)
        json_array_add_object_element (group, json_object_ref (passage));
    }

  return groups;
}
