#include "config.h"

#include "run/tally-grounds.h"

/* The positions of the events that the answer rests on. */
static GHashTable *
list_positions (GPtrArray *events, GPtrArray *files, JsonObject *numbers)
{
  GHashTable *positions = g_hash_table_new (NULL, NULL);
  g_autoptr (GList) keys = json_object_get_members (numbers);
  gboolean wants_latest = TRUE;

  for (GList *key = keys; key != NULL; key = key->next)
    {
      JsonObject *verdict = tally_json_get_object (numbers, key->data);

      g_hash_table_add (positions, GINT_TO_POINTER (tally_json_get_int (verdict, "position")));
    }

  for (guint i = events->len; i-- > 0;)
    {
      TallyEvent *event = events->pdata[i];
      gboolean is_latest = wants_latest && tally_event_has (event, "status", TALLY_STATUS_OK);

      if (tally_event_get_kind (event) == TALLY_EVENT_QUESTION)
        break;
      if (is_latest || g_ptr_array_find (files, event, NULL))
        g_hash_table_add (positions, GUINT_TO_POINTER (i));
      wants_latest &= !is_latest;
    }

  return positions;
}

/* Whether a result, or a file that came with it, is at one of the positions. */
static gboolean
is_ground (GPtrArray *events, guint result, GHashTable *positions)
{
  for (guint i = result; i < events->len; i++)
    {
      if (i > result && tally_event_get_kind (events->pdata[i]) != TALLY_EVENT_FILE)
        break;
      if (g_hash_table_contains (positions, GUINT_TO_POINTER (i)))
        return TRUE;
    }

  return FALSE;
}

GHashTable *
tally_grounds_new (GPtrArray *events, GPtrArray *files, JsonObject *numbers)
{
  g_autoptr (GHashTable) positions = list_positions (events, files, numbers);
  GHashTable *grounds = g_hash_table_new (NULL, NULL);

  for (guint i = 0; i < events->len; i++)
    if (tally_event_get_kind (events->pdata[i]) == TALLY_EVENT_RESULT
        && is_ground (events, i, positions))
      g_hash_table_add (grounds, events->pdata[i]);

  return grounds;
}

JsonArray *
tally_grounds_list_repeated (GHashTable *grounds, GPtrArray *events)
{
  g_autoptr (JsonArray) repeated = json_array_new ();

  for (guint i = 0; i < events->len; i++)
    if (g_hash_table_contains (grounds, events->pdata[i]))
      {
        JsonObject *fields = tally_event_get_fields (events->pdata[i]);
        JsonArray *columns = tally_json_get_array (fields, "repeated");

        for (guint j = 0; j < tally_json_get_length (columns); j++)
          json_array_add_string_element (repeated, tally_json_get_string_at (columns, j));
      }

  return json_array_get_length (repeated) > 0 ? g_steal_pointer (&repeated) : NULL;
}
