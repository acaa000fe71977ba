#include "config.h"

#include "base/tally-legible.h"

#define JSON_SPACE " \t\r\n"
#define MAX_JSON_DEPTH 32
#define INDENT 2
#define IDEOGRAPHIC_SPACE 0x3000

/* Letters, marks and symbols that fonts draw as nothing. */
static const gunichar blanks[][2] = {
  { 0x034f, 0x034f }, { 0x115f, 0x1160 }, { 0x17b4, 0x17b5 },
  { 0x180b, 0x180f }, { 0x2800, 0x2800 }, { 0x3164, 0x3164 },
  { 0xfe00, 0xfe0f }, { 0xffa0, 0xffa0 }, { 0xe0100, 0xe01ef },
};

static gboolean
is_visible (gunichar c)
{
  for (gsize i = 0; i < G_N_ELEMENTS (blanks); i++)
    if (c >= blanks[i][0] && c <= blanks[i][1])
      return FALSE;

  return g_unichar_isprint (c) && !g_unichar_isspace (c);
}

char *
tally_legible_expose (const char *text)
{
  GString *shown = g_string_new (NULL);
  gunichar previous = 0;

  for (const char *p = text; *p != '\0'; p = g_utf8_next_char (p))
    {
      gunichar c = g_utf8_get_char (p);
      gunichar next = g_utf8_get_char (g_utf8_next_char (p));
      gboolean parts_words =
          (c == ' ' || c == IDEOGRAPHIC_SPACE) && is_visible (previous) && is_visible (next);

      if (is_visible (c) || parts_words)
        g_string_append_unichar (shown, c);
      else if (c == '\n')
        g_string_append (shown, next == '\n' || next == '\0' ? "↵" : "↵\n");
      else if (c == ' ')
        g_string_append (shown, "␣");
      else if (c == '\t')
        g_string_append (shown, "⇥");
      else
        g_string_append_printf (shown, "<U+%04X>", c);
      previous = c;
    }

  return g_string_free (shown, FALSE);
}

/* Each copy_ function gives the end of what it copied, or NULL if that is not JSON. */
static const char *
copy_string (GString *shown, const char *start)
{
  const char *p = start + 1;

  for (; *p != '"'; p += *p == '\\' && p[1] != '\0' ? 2 : 1)
    if (*p == '\0' || *p == '\n')
      return NULL;

  g_string_append_len (shown, start, p + 1 - start);
  return p + 1;
}

static const char *
copy_scalar (GString *shown, const char *p)
{
  static const char *const words[] = { "true", "false", "null" };
  gsize length = g_ascii_isdigit (p[*p == '-']) ? strspn (p, "+-.0123456789eE") : 0;

  if (*p == '"')
    return copy_string (shown, p);

  for (gsize i = 0; i < G_N_ELEMENTS (words); i++)
    if (strncmp (p, words[i], strlen (words[i])) == 0)
      length = strlen (words[i]);

  /* As in [1,000], which is one number and no list. */
  if (length == 0 || (*p == '0' && g_ascii_isdigit (p[1])))
    return NULL;

  g_string_append_len (shown, p, (gssize) length);
  return p + length;
}

static const char *
skip_space (const char *p)
{
  return p != NULL ? p + strspn (p, JSON_SPACE) : NULL;
}

static void
break_line (GString *shown, int depth)
{
  g_string_append_printf (shown, "\n%*s", depth * INDENT, "");
}

static const char *
copy_name (GString *shown, const char *p)
{
  p = *p == '"' ? skip_space (copy_string (shown, p)) : NULL;
  g_string_append (shown, ": ");

  return p != NULL && *p == ':' ? skip_space (p + 1) : NULL;
}

static const char *
copy_value (GString *shown, const char *p, int depth)
{
  char closer = *p == '{' ? '}' : ']';

  if (*p != '{' && *p != '[')
    return skip_space (copy_scalar (shown, p));
  if (depth == MAX_JSON_DEPTH)
    return NULL;

  g_string_append_c (shown, *p);
  p = skip_space (p + 1);
  for (gboolean goes_on = *p != closer; goes_on;)
    {
      break_line (shown, depth + 1);
      p = closer == '}' ? copy_name (shown, p) : p;
      p = p != NULL ? copy_value (shown, p, depth + 1) : NULL;
      if (p == NULL || (*p != ',' && *p != closer))
        return NULL;

      goes_on = *p == ',';
      if (goes_on)
        g_string_append_c (shown, *p++);
      else
        break_line (shown, depth);
      p = skip_space (p);
    }
  g_string_append_c (shown, closer);

  return skip_space (p + 1);
}

char *
tally_legible_indent_json (const char *text)
{
  GString *shown = g_string_new (NULL);
  const char *start = skip_space (text);
  const char *end = *start == '{' || *start == '[' ? copy_value (shown, start, 0) : NULL;

  return g_string_free (shown, end == NULL || *end != '\0');
}
