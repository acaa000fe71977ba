#include "config.h"

#include "table/tally-choices.h"

#include "table/tally-remarks.h"

#include <glib/gi18n.h>
#include <unicode/ucnv.h>

const char *const tally_order_names[] = { "dmy", "mdy", "ymd", NULL };
const char *const tally_decimal_names[] = { ".", ",", NULL };
const char *const tally_type_names[] = {
  "text", "integer", "number", "date", "datetime", "boolean", NULL,
};

static int
find_name (const char *const *names, const char *name)
{
  for (int i = 0; names[i] != NULL; i++)
    if (g_str_equal (names[i], name))
      return i;

  return TALLY_NOT_CHOSEN;
}

static gboolean
is_encoding (const char *name)
{
  UErrorCode status = U_ZERO_ERROR;

  if (ucnv_countAliases (name, &status) == 0)
    return FALSE;

  ucnv_close (ucnv_open (name, &status));
  return U_SUCCESS (status);
}

/* Also takes Python's spellings, in which cp949 is the code page of Windows and not IBM's. */
static char *
find_encoding (const char *given)
{
  g_autofree char *name = g_ascii_strdown (given, -1);
  g_autofree char *windows =
      g_str_has_prefix (name, "cp") ? g_strconcat ("windows-", name + 2, NULL) : NULL;
  const char *known = windows != NULL && is_encoding (windows) ? windows : given;
  UErrorCode status = U_ZERO_ERROR;
  const char *standard;

  if (ucnv_compareNames (name, "utf-8-sig") == 0)
    return g_strdup ("UTF-8");
  if (!is_encoding (known))
    return NULL;

  standard = ucnv_getStandardName (known, "MIME", &status);
  return g_strdup (standard != NULL ? standard : known);
}

static gboolean
is_separator (const char *text)
{
  return strlen (text) == 1 && strchr ("\"\r\n", *text) == NULL;
}

static gboolean
take_choice (TallyChoices *self, const char *name, JsonNode *node)
{
  const char *text = tally_json_get_string (self->given, name);

  if (g_str_equal (name, "encoding"))
    return (self->encoding = find_encoding (text)) != NULL;
  if (g_str_equal (name, "date_order"))
    return (self->order = find_name (tally_order_names, text)) != TALLY_NOT_CHOSEN;
  if (g_str_equal (name, "decimal"))
    return (self->decimal = find_name (tally_decimal_names, text)) != TALLY_NOT_CHOSEN;
  if (g_str_equal (name, "separator"))
    {
      self->separator = (guchar) *text;
      return is_separator (text);
    }
  if (g_str_equal (name, "header_row"))
    {
      self->header_row = tally_json_get_int (self->given, name);
      return json_node_get_value_type (node) == G_TYPE_INT64 && self->header_row >= 0;
    }

  /* Other members, such as a workbook's sheet, are the caller's. */
  return !g_str_equal (name, "types") || JSON_NODE_HOLDS_OBJECT (node);
}

static gboolean
refuse (const char *name, JsonNode *node, GError **error)
{
  g_autofree char *text = json_node_get_value_type (node) == G_TYPE_STRING
                              ? json_node_dup_string (node)
                              : tally_json_node_to_string (node, FALSE);
  g_autofree char *value = tally_quote (text);
  g_autofree char *subject = tally_quote (name);

  g_set_error (error, TALLY_TABLE_ERROR, TALLY_TABLE_ERROR_CHOICE,
               /* Translators: a value, then the name of a setting or of a column. */
               _ ("%s is not a possible choice for %s. Choose another."), value, subject);
  return FALSE;
}

gboolean
tally_choices_init (TallyChoices *self, JsonObject *given, GError **error)
{
  g_autofree char *text = given != NULL ? tally_json_to_string (given, FALSE) : g_strdup ("{}");
  JsonObjectIter iter;
  const char *name;
  JsonNode *node;

  /* A copy, since the table may outlive the caller's object or be on another thread. */
  *self = (TallyChoices){ .given = tally_json_parse_object (text, -1, error),
                          .separator = TALLY_NOT_CHOSEN,
                          .header_row = TALLY_NOT_CHOSEN,
                          .order = TALLY_NOT_CHOSEN,
                          .decimal = TALLY_NOT_CHOSEN };
  if (self->given == NULL)
    return FALSE;

  json_object_iter_init (&iter, self->given);
  while (json_object_iter_next (&iter, &name, &node))
    if (!JSON_NODE_HOLDS_NULL (node) && !take_choice (self, name, node))
      return refuse (name, node, error);

  return TRUE;
}

void
tally_choices_clear (TallyChoices *self)
{
  g_clear_pointer (&self->given, json_object_unref);
  g_clear_pointer (&self->encoding, g_free);
}

gboolean
tally_choices_force_types (const TallyChoices *self, GPtrArray *columns, GError **error)
{
  JsonObject *types = tally_json_get_object (self->given, "types");
  g_autoptr (GHashTable) by_name = g_hash_table_new (g_str_hash, g_str_equal);
  JsonObjectIter iter;
  const char *name;
  JsonNode *node;

  if (types == NULL)
    return TRUE;

  for (guint i = 0; i < columns->len; i++)
    g_hash_table_insert (by_name, ((TallyColumn *) columns->pdata[i])->name, columns->pdata[i]);

  json_object_iter_init (&iter, types);
  while (json_object_iter_next (&iter, &name, &node))
    {
      int type = find_name (tally_type_names, tally_json_get_string (types, name));
      TallyColumn *column = g_hash_table_lookup (by_name, name);
      g_autofree char *quoted = tally_quote (name);

      if (type == TALLY_NOT_CHOSEN)
        return refuse (name, node, error);
      if (column == NULL)
        {
          g_set_error (error, TALLY_TABLE_ERROR, TALLY_TABLE_ERROR_CHOICE,
                       _ ("A type was chosen for %s, but the table has no such column."), quoted);
          return FALSE;
        }

      column->is_forced = TRUE;
      column->type = column->spelling = type;
    }

  return TRUE;
}

const char *const *
tally_list_encodings (void)
{
  static const char *const names[] = {
    "UTF-8",        "UTF-16LE",     "UTF-16BE",     "Shift_JIS",    "EUC-JP",       "ISO-2022-JP",
    "GB18030",      "Big5",         "EUC-KR",       "windows-1250", "windows-1251", "windows-1252",
    "windows-1253", "windows-1254", "windows-1255", "windows-1256", "windows-1257", "windows-1258",
    "windows-874",  "macintosh",    NULL,
  };

  return names;
}

const char *const *
tally_list_types (void)
{
  return tally_type_names;
}
