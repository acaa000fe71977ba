#include "config.h"

#include "run/tally-attachment-text.h"

#include "base/tally-text.h"
#include "core/tally-attachment-order.h"
#include "table/tally-table.h"

#define FIRST_TABLE_TOKENS 900
#define OTHER_TABLES_TOKENS 700
#define LEAST_TABLE_TOKENS 140
#define NAMES_TOKENS 150

static void
append_quoted (GString *text, const char *before, const char *value, const char *after)
{
  g_autofree char *quoted = tally_json_quote (value);

  g_string_append_printf (text, "%s%s%s", before, quoted, after);
}

static void
append_table (GString *text, JsonObject *table, gsize max_tokens)
{
  const char *sheet = tally_json_get_string (table, "sheet");
  g_autofree char *description = tally_table_describe (table, max_tokens);

  append_quoted (text, "Attached table tables[", tally_json_get_string (table, "name"), "]");
  if (*sheet != '\0')
    append_quoted (text, " (sheet ", sheet, ")");
  g_string_append_printf (text, ": %s\n", g_strchomp (description));
}

static void
append_tables (GString *text, JsonArray *tables, guint percent)
{
  guint length = tally_json_get_length (tables);
  guint others_tokens = OTHER_TABLES_TOKENS * percent / 100;
  guint n_described = MIN (length, 1 + others_tokens / LEAST_TABLE_TOKENS);
  g_autoptr (GString) names = g_string_new (NULL);

  for (guint i = 0; i < n_described; i++)
    append_table (text, tally_json_get_object_at (tables, i),
                  i == 0 ? FIRST_TABLE_TOKENS * percent / 100 : others_tokens / (n_described - 1));

  if (n_described == length)
    return;

  for (guint i = n_described; i < length && tally_text_estimate_tokens (names->str) < NAMES_TOKENS;
       i++)
    append_quoted (names, " ", tally_json_get_string (tally_json_get_object_at (tables, i), "name"),
                   ",");
  g_string_append_printf (text, "%u more tables are not described here:%s see list(tables).\n",
                          length - n_described, names->str);
}

static char *
finish (GString *text, JsonObject *fields)
{
  JsonObject *namesake = tally_json_get_object (fields, "namesake");

  if (json_object_has_member (fields, TALLY_AGENT_FILE_FIELD))
    append_quoted (text, "", tally_json_get_string (fields, "name"),
                   " is your own reference file, not the user's. Use it when a question needs it.");
  else if (namesake != NULL)
    {
      append_quoted (text, "The user's name for ", tally_json_get_string (fields, "name"), "");
      append_quoted (text, " is also ", tally_json_get_string (namesake, "name"), ".");
      append_quoted (text, " It is the later of the two, from their folder ",
                     tally_json_get_string (fields, "origin"), ";");
      append_quoted (text, " the earlier is from ", tally_json_get_string (namesake, "origin"),
                     ".");
    }

  return g_strchomp (g_string_free (text, FALSE));
}

char *
tally_attachment_describe (JsonObject *fields, guint percent)
{
  const char *name = tally_json_get_string (fields, "name");
  JsonArray *tables = tally_json_get_array (fields, "tables");
  GString *text = g_string_new (NULL);

  if (tally_json_get_length (tables) > 0)
    append_tables (text, tables, percent);
  else if (json_object_has_member (fields, "image"))
    append_quoted (text, "Attached picture ", name, ".\n");
  else
    append_quoted (text, "Attached file ", name, ", in the folder input/.\n");

  return finish (text, fields);
}

char *
tally_attachment_quote (JsonObject *fields, const char *body)
{
  g_autofree char *clean = tally_text_sanitize (body, -1);
  GString *text = g_string_new (clean);
  g_autoptr (GString) opening = g_string_new (NULL);

  /* The document must not be able to end its own quotation. */
  g_string_replace (text, "</attached_text", "<\\/attached_text", 0);
  append_quoted (opening, "<attached_text name=", tally_json_get_string (fields, "name"), ">\n");
  g_string_prepend (text, opening->str);
  g_string_append (text, "\n</attached_text>\n");

  return finish (text, fields);
}
