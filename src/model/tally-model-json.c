#include "config.h"

#include "model/tally-model-json.h"

#define UNICODE_ESCAPE_LENGTH 6

/* The code unit of the \uXXXX at `p`, or 0. */
static guint
read_code_unit (const char *p)
{
  guint unit = 0;

  if (!g_str_has_prefix (p, "\\u"))
    return 0;

  for (int i = 2; i < UNICODE_ESCAPE_LENGTH; i++)
    {
      if (!g_ascii_isxdigit (p[i]))
        return 0;
      unit = unit * 16 + g_ascii_xdigit_value (p[i]);
    }

  return unit;
}

/* The length of the escape at `p`, or 0 where its backslash stands for itself. That includes \b
 * and \f, which are valid JSON but mean a word boundary or \frac, never a backspace or a form
 * feed; and NUL and lone surrogates, which no C string can hold but Python reads as written. */
static gsize
measure_escape (const char *p)
{
  guint unit = read_code_unit (p);

  if (p[1] != '\0' && strchr ("\"\\/nrt", p[1]) != NULL)
    return 2;

  if ((unit & 0xfc00) == 0xd800)
    return (read_code_unit (p + UNICODE_ESCAPE_LENGTH) & 0xfc00) == 0xdc00
               ? 2 * UNICODE_ESCAPE_LENGTH
               : 0;

  return unit == 0 || (unit & 0xfc00) == 0xdc00 ? 0 : UNICODE_ESCAPE_LENGTH;
}

/* Copies the string whose opening quote is at `p`. Returns its closing quote, or NULL. */
static const char *
copy_string (GString *json, const char *p)
{
  g_string_append_c (json, *p++);

  while (*p != '"')
    {
      gsize length = *p == '\\' ? measure_escape (p) : 1;

      if (*p == '\0')
        return NULL;

      if (length == 0)
        g_string_append (json, "\\\\");
      else if ((guchar) *p < ' ')
        g_string_append_printf (json, "\\u%04x", *p);
      else
        g_string_append_len (json, p, length);
      p += MAX (length, 1);
    }

  return p;
}

/* Copies the number at `p`, and returns its last character. An integer past 64 bits, or with a zero
 * in front, is most likely an ID, and keeps its digits only as a string. */
static const char *
copy_number (GString *json, const char *p)
{
  gsize length = strspn (p, G_CSET_DIGITS ".eE+-");
  g_autofree char *number = g_strndup (p, length);
  const char *digits = number + (*number == '-');
  gboolean is_id =
      *digits != '\0' && digits[strspn (digits, G_CSET_DIGITS)] == '\0'
      && ((digits[0] == '0' && digits[1] != '\0')
          || !g_ascii_string_to_signed (number, 10, G_MININT64, G_MAXINT64, NULL, NULL));

  g_string_append_printf (json, is_id ? "\"%s\"" : "%s", number);
  return p + length - 1;
}

JsonObject *
tally_model_json_parse (const char *text)
{
  g_autoptr (GString) json = g_string_new (NULL);
  int depth = 0;

  for (const char *p = text; *p != '\0'; p++)
    {
      if (g_ascii_isspace (*p) && depth == 0)
        continue;
      if (depth == 0 && (json->len > 0 || *p != '{'))
        return NULL;

      if (g_ascii_isdigit (*p) || *p == '-')
        {
          p = copy_number (json, p);
          continue;
        }

      if (*p == '"')
        p = copy_string (json, p);
      else if (*p == '{' || *p == '[')
        depth++;
      else if (*p == '}' || *p == ']')
        depth--;

      if (p == NULL)
        return NULL;
      g_string_append_c (json, *p);
    }

  return depth == 0 ? tally_json_parse_object (json->str, json->len, NULL) : NULL;
}
