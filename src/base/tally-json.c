#include "config.h"

#include "base/tally-json.h"

#include <glib/gi18n.h>

#define MAX_DEPTH 64
/* Fewer always fit into 64 bits. */
#define LONG_DIGITS 19

/* The parser recurses, so a run of brackets could overflow the stack. It also takes comments and
 * single quotes, which could hide brackets from this count, and a second value after the first,
 * which it drops and leaks. */
static gboolean
is_shallow (const char *text, gsize length, gboolean *has_long_number)
{
  gboolean quoted = FALSE, begun = FALSE;
  gsize n_digits = 0;
  int depth = 0;

  for (gsize i = 0; i < length; i++)
    {
      if (quoted && text[i] == '\\')
        i++;
      else if (text[i] == '"')
        quoted = !quoted;
      else if (!quoted)
        {
          gboolean opens = text[i] == '[' || text[i] == '{';

          if (opens && begun && depth == 0)
            return FALSE;

          n_digits = g_ascii_isdigit (text[i]) ? n_digits + 1 : 0;
          *has_long_number |= n_digits >= LONG_DIGITS;
          begun |= g_ascii_isgraph (text[i]);
          depth += opens - (text[i] == ']' || text[i] == '}');
          if (depth < 0 || depth > MAX_DEPTH || strchr ("'/#", text[i]) != NULL)
            return FALSE;
        }
    }

  return TRUE;
}

/* json-glib would read an integer past 64 bits as another one, such as -1. */
static char *
widen_integers (const char *text, gsize size)
{
  g_autofree char *json = g_strndup (text, size);
  GString *wide = g_string_sized_new (size);
  gboolean quoted = FALSE;
  gsize length;

  for (const char *p = json; *p != '\0'; p += length)
    {
      gboolean is_number = !quoted && (g_ascii_isdigit (*p) || *p == '-');
      const char *number;

      length = is_number ? strspn (p, G_CSET_DIGITS ".eE+-")
                         : 1U + (quoted && *p == '\\' && p[1] != '\0');
      quoted ^= *p == '"';
      g_string_append_len (wide, p, (gssize) length);

      number = wide->str + wide->len - length;
      if (is_number && length >= LONG_DIGITS && strpbrk (number, ".eE") == NULL
          && !g_ascii_string_to_signed (number, 10, G_MININT64, G_MAXINT64, NULL, NULL))
        g_string_append (wide, ".0");
    }

  return g_string_free (wide, FALSE);
}

static JsonNode *
member (JsonObject *object, const char *name)
{
  return object != NULL ? json_object_get_member (object, name) : NULL;
}

static JsonNode *
element (JsonArray *array, guint index)
{
  return index < tally_json_get_length (array) ? json_array_get_element (array, index) : NULL;
}

static gboolean
holds (JsonNode *node, GType type)
{
  return node != NULL && json_node_get_value_type (node) == type;
}

static const char *
as_string (JsonNode *node)
{
  return holds (node, G_TYPE_STRING) ? json_node_get_string (node) : "";
}

static JsonObject *
as_object (JsonNode *node)
{
  return holds (node, JSON_TYPE_OBJECT) ? json_node_get_object (node) : NULL;
}

/* With the fewest digits that give the same number, and never like an integer. */
static void
append_double (GString *text, double value)
{
  const char *const formats[] = { "%.15g", "%.16g", "%.17g" };
  char digits[G_ASCII_DTOSTR_BUF_SIZE];

  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++)
    if (g_ascii_strtod (g_ascii_formatd (digits, sizeof digits, formats[i], value), NULL) == value)
      break;

  g_string_append (text, digits);
  if (strpbrk (digits, ".e") == NULL)
    g_string_append (text, ".0");
}

/* json-glib 1.6 writes 0.1 as 0.10000000000000001, which is not what a function was asked for, and
 * 1e-08 as 1e-08.0, which nothing can read. */
static GString *
mend_numbers (const char *json)
{
  GString *text = g_string_sized_new (strlen (json));
  gboolean quoted = FALSE;

  for (gsize length; *json != '\0'; json += length)
    {
      gboolean is_number = !quoted && g_ascii_isdigit (*json);

      length = is_number ? strspn (json, G_CSET_DIGITS ".e+-") : 1U + (quoted && *json == '\\');
      quoted ^= *json == '"';
      if (is_number && strspn (json, G_CSET_DIGITS) < length)
        append_double (text, g_ascii_strtod (json, NULL));
      else if (length == 1)
        g_string_append_c (text, *json);
      else
        g_string_append_len (text, json, (gssize) length);
    }

  return text;
}

char *
tally_json_node_to_string (JsonNode *node, gboolean pretty)
{
  g_autofree char *raw = json_to_string (node, pretty);
  g_autofree char *valid = g_utf8_make_valid (raw, -1);
  GString *text = mend_numbers (valid);

  /* json-glib 1.6 leaves this one control character, and invalid UTF-8, unescaped. */
  g_string_replace (text, "\x1f", "\\u001f", 0);

  return g_string_free (text, FALSE);
}

JsonObject *
tally_json_parse_object (const char *text, gssize length, GError **error)
{
  g_autoptr (JsonParser) parser = json_parser_new ();
  gsize size = length < 0 ? strlen (text) : (gsize) length;
  gboolean has_long_number = FALSE;
  gboolean is_safe = size > 0 && is_shallow (text, size, &has_long_number);
  g_autofree char *wide = is_safe && has_long_number ? widen_integers (text, size) : NULL;
  JsonObject *object;

  if (is_safe
      && !json_parser_load_from_data (parser, wide ?: text, wide != NULL ? -1 : (gssize) size,
                                      error))
    return NULL;

  object = as_object (json_parser_get_root (parser));
  if (object == NULL)
    {
      g_set_error_literal (error, JSON_PARSER_ERROR, JSON_PARSER_ERROR_INVALID_DATA,
                           _ ("The text is not a JSON object."));
      return NULL;
    }

  return json_object_ref (object);
}

char *
tally_json_to_string (JsonObject *object, gboolean pretty)
{
  g_autoptr (JsonNode) node = json_node_init_object (json_node_alloc (), object);

  return tally_json_node_to_string (node, pretty);
}

JsonObject *
tally_json_copy (JsonObject *object)
{
  g_autofree char *text = tally_json_to_string (object, FALSE);

  return tally_json_parse_object (text, -1, NULL);
}

char *
tally_json_quote (const char *text)
{
  g_autoptr (JsonNode) node = json_node_init_string (json_node_alloc (), text);

  return tally_json_node_to_string (node, FALSE);
}

JsonObject *
tally_json_new_valist (const char *first_name, va_list args)
{
  JsonObject *object = json_object_new ();

  for (const char *typed = first_name; typed != NULL; typed = va_arg (args, const char *))
    {
      const char *name = typed + strlen ("s:");
      gpointer value = NULL;

      g_assert (typed[0] != '\0' && typed[1] == ':');

      if (strchr ("soa", typed[0]) != NULL && (value = va_arg (args, gpointer)) == NULL)
        continue;

      switch (typed[0])
        {
        case 's':
          json_object_set_string_member (object, name, value);
          break;
        case 'o':
          json_object_set_object_member (object, name, value);
          break;
        case 'a':
          json_object_set_array_member (object, name, value);
          break;
        case 'i':
          json_object_set_int_member (object, name, va_arg (args, gint64));
          break;
        case 'd':
          json_object_set_double_member (object, name, va_arg (args, double));
          break;
        case 'b':
          json_object_set_boolean_member (object, name, va_arg (args, gboolean));
          break;
        default:
          g_assert_not_reached ();
        }
    }

  return object;
}

JsonObject *
tally_json_new (const char *first_name, ...)
{
  JsonObject *object;
  va_list args;

  va_start (args, first_name);
  object = tally_json_new_valist (first_name, args);
  va_end (args);

  return object;
}

const char *
tally_json_get_string (JsonObject *object, const char *name)
{
  return as_string (member (object, name));
}

gint64
tally_json_get_int (JsonObject *object, const char *name)
{
  JsonNode *node = member (object, name);

  return holds (node, G_TYPE_INT64) ? json_node_get_int (node) : 0;
}

double
tally_json_get_double (JsonObject *object, const char *name)
{
  JsonNode *node = member (object, name);

  return holds (node, G_TYPE_DOUBLE) || holds (node, G_TYPE_INT64) ? json_node_get_double (node)
                                                                   : 0;
}

gboolean
tally_json_get_boolean (JsonObject *object, const char *name)
{
  JsonNode *node = member (object, name);

  return holds (node, G_TYPE_BOOLEAN) && json_node_get_boolean (node);
}

JsonObject *
tally_json_get_object (JsonObject *object, const char *name)
{
  return as_object (member (object, name));
}

JsonArray *
tally_json_get_array (JsonObject *object, const char *name)
{
  JsonNode *node = member (object, name);

  return holds (node, JSON_TYPE_ARRAY) ? json_node_get_array (node) : NULL;
}

guint
tally_json_get_length (JsonArray *array)
{
  return array != NULL ? json_array_get_length (array) : 0;
}

const char *
tally_json_get_string_at (JsonArray *array, guint index)
{
  return as_string (element (array, index));
}

JsonObject *
tally_json_get_object_at (JsonArray *array, guint index)
{
  return as_object (element (array, index));
}
