#include "config.h"

#include "run/tally-doubts.h"

#include "run/tally-copied-numbers.h"
#include "run/tally-differences.h"

#include <glib/gi18n.h>

/* Sets of strings that belong to the conversation's events. */
struct _TallyDoubts
{
  GHashTable *untold_factors;
  GHashTable *told_columns;
};

static JsonArray *
get_list (TallyEvent *event, const char *field)
{
  return tally_json_get_array (tally_event_get_fields (event), field);
}

TallyDoubts *
tally_doubts_new (TallyConversation *conversation)
{
  TallyDoubts *self = g_new (TallyDoubts, 1);

  self->untold_factors = g_hash_table_new (g_str_hash, g_str_equal);
  self->told_columns = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < tally_conversation_get_length (conversation); i++)
    {
      /* Of an answer, or of a repeated call. */
      JsonArray *assumed = get_list (tally_conversation_get_event (conversation, i), "assumed");

      for (guint j = 0; j < tally_json_get_length (assumed); j++)
        g_hash_table_add (self->untold_factors, (gpointer) tally_json_get_string_at (assumed, j));
    }

  return self;
}

void
tally_doubts_free (TallyDoubts *self)
{
  g_hash_table_unref (self->untold_factors);
  g_hash_table_unref (self->told_columns);
  g_free (self);
}

static void
add_to_list (JsonObject *call, const char *field, const char *item)
{
  if (!json_object_has_member (call, field))
    json_object_set_array_member (call, field, json_array_new ());
  json_array_add_string_element (tally_json_get_array (call, field), item);
}

void
tally_doubts_describe (TallyDoubts *self, TallyPastStep *step, JsonObject *call)
{
  JsonArray *factors = get_list (step->result, "factors");
  JsonArray *columns = get_list (step->result, "repeated");

  for (guint i = 0; i < tally_json_get_length (factors); i++)
    if (g_hash_table_remove (self->untold_factors, tally_json_get_string_at (factors, i)))
      add_to_list (call, "assumed", tally_json_get_string_at (factors, i));

  for (guint i = 0; i < tally_json_get_length (columns); i++)
    if (g_hash_table_add (self->told_columns, (gpointer) tally_json_get_string_at (columns, i)))
      add_to_list (call, "changed_twice", tally_json_get_string_at (columns, i));
}

void
tally_doubts_repeat (JsonObject *call, guint number, JsonObject *fields, GPtrArray *warnings)
{
  g_autofree char *factors = tally_copied_numbers_join (tally_json_get_array (call, "assumed"));
  g_autofree char *columns =
      tally_copied_numbers_join (tally_json_get_array (call, "changed_twice"));

  if (*factors != '\0')
    {
      json_object_set_member (fields, "assumed", json_object_dup_member (call, "assumed"));
      tally_differences_add (
          warnings,
          _ ("Step %u calculates with a rate or factor that the agent chose itself in the earlier "
             "chat: %s. Check it before you rely on the results."),
          number, factors);
    }

  if (*columns != '\0')
    tally_differences_add (
        warnings,
        _ ("By step %u, the code has changed a column twice in the same way, as if adding a tax "
           "twice: %s. Unless you asked for that, the results that use it are wrong."),
        number, columns);
}
