#include "config.h"

#include "cli/tally-attribution.h"

#include "core/tally-answer.h"
#include "core/tally-passages.h"

static void
note_passages (GHashTable *used, GPtrArray *spans)
{
  for (guint i = 0; spans != NULL && i < spans->len; i++)
    {
      GArray *passages = ((TallySpan *) spans->pdata[i])->passages;

      for (guint j = 0; passages != NULL && j < passages->len; j++)
        g_hash_table_add (used, GUINT_TO_POINTER (g_array_index (passages, guint, j)));
    }
}

static JsonArray *
list_references (TallyEvent *answer, const char *line)
{
  g_autoptr (GPtrArray) blocks = tally_answer_parse_part (answer, line, -1);
  g_autoptr (GHashTable) used = g_hash_table_new (NULL, NULL);
  JsonArray *passages = tally_answer_get_passages (answer);
  JsonArray *references = json_array_new ();

  for (guint i = 0; i < blocks->len; i++)
    note_passages (used, ((TallyBlock *) blocks->pdata[i])->spans);

  for (guint i = 0; i < tally_json_get_length (passages); i++)
    if (g_hash_table_contains (used, GUINT_TO_POINTER (i)))
      json_array_add_object_element (
          references, tally_attribution_new_reference (tally_json_get_object_at (passages, i)));

  return references;
}

/* A span counts characters, and its end is its last one. */
static JsonObject *
new_part (const char *line, gint64 start)
{
  return tally_json_new (
      "o:textResponsePart",
      tally_json_new (
          "s:text", line, "o:span",
          tally_json_new ("i:start", start, "i:end", start + g_utf8_strlen (line, -1) - 1, NULL),
          NULL),
      NULL);
}

JsonObject *
tally_attribution_new_reference (JsonObject *passage)
{
  gint64 page = tally_json_get_int (passage, "page");
  const char *heading = tally_json_get_string (passage, "heading");
  const char *document = tally_json_get_string (passage, "document");
  JsonObject *metadata = tally_json_new ("s:x-amz-bedrock-kb-source-uri", document, "s:heading",
                                         *heading != '\0' ? heading : NULL, NULL);

  if (page > 0)
    json_object_set_int_member (metadata, "x-amz-bedrock-kb-document-page-number", page);

  return tally_json_new (
      "o:content",
      tally_json_new ("s:type", "TEXT", "s:text", tally_json_get_string (passage, "text"), NULL),
      "o:location",
      tally_json_new ("s:type", "CUSTOM", "o:customDocumentLocation",
                      tally_json_new ("s:id", document, NULL), NULL),
      "o:metadata", metadata, NULL);
}

JsonObject *
tally_attribution_new (TallyEvent *answer)
{
  g_auto (GStrv) lines = g_strsplit (tally_event_get_string (answer, "text"), "\n", -1);
  g_autoptr (JsonArray) citations = json_array_new ();
  gint64 start = 0;

  for (GStrv line = lines; *line != NULL && tally_answer_get_passages (answer) != NULL; line++)
    {
      /* By itself, an indented line would be code. */
      g_autoptr (JsonArray) references = list_references (answer, *line + strspn (*line, " \t"));

      if (json_array_get_length (references) > 0)
        json_array_add_object_element (
            citations, tally_json_new ("o:generatedResponsePart", new_part (*line, start),
                                       "a:retrievedReferences", json_array_ref (references), NULL));
      start += g_utf8_strlen (*line, -1) + 1;
    }

  return json_array_get_length (citations) > 0
             ? tally_json_new ("a:citations", g_steal_pointer (&citations), NULL)
             : NULL;
}
