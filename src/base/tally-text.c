#include "config.h"

#include "base/tally-text.h"

#define MAX_DIGIT_GROUPS 6

char *
tally_text_sanitize (const char *bytes, gssize length)
{
  char *text = g_utf8_make_valid (bytes, length);
  char *end = text;

  for (const char *p = text; *p != '\0'; p++)
    if (!g_ascii_iscntrl (*p) || *p == '\n' || *p == '\t')
      *end++ = *p;
  *end = '\0';

  return text;
}

char *
tally_text_shorten (const char *text, gsize max_chars)
{
  GString *line = g_string_new (NULL);
  gboolean after_space = FALSE;
  gsize n_chars = 0;

  for (const char *p = text; *p != '\0'; p = g_utf8_next_char (p))
    {
      gunichar c = g_utf8_get_char (p);

      if (g_unichar_isspace (c))
        {
          after_space = n_chars > 0;
          continue;
        }

      n_chars += 1 + after_space;
      if (n_chars > max_chars)
        {
          g_string_truncate (
              line, g_utf8_offset_to_pointer (line->str, MIN (g_utf8_strlen (line->str, -1),
                                                              (glong) MAX (max_chars, 1) - 1))
                        - line->str);
          g_string_append (line, "…");
          break;
        }

      if (after_space)
        g_string_append_c (line, ' ');
      g_string_append_unichar (line, c);
      after_space = FALSE;
    }

  return g_string_free (line, FALSE);
}

/* More groups than any number has are a list, such as 100,200,300. */
static gboolean
is_thousands_comma (const char *p)
{
  guint n_groups = 0;

  for (; n_groups <= MAX_DIGIT_GROUPS && *p == ',' && g_ascii_isdigit (p[1])
         && g_ascii_isdigit (p[2]) && g_ascii_isdigit (p[3]) && !g_ascii_isdigit (p[4]);
       p += 4)
    n_groups++;

  return n_groups > 0 && n_groups <= MAX_DIGIT_GROUPS;
}

static gboolean
is_in_number (const char *text, const char *p)
{
  if (g_ascii_isdigit (*p) || *p == '.' || *p == '-' || *p == '+')
    return TRUE;
  if (p == text || !g_ascii_isdigit (p[-1]))
    return FALSE;

  return g_ascii_tolower (*p) == 'e' || is_thousands_comma (p);
}

static gboolean
splits_number (const char *text, const char *p)
{
  return p > text && is_in_number (text, p) && is_in_number (text, p - 1);
}

char *
tally_text_clip (const char *text, gsize max_chars, const char *note)
{
  glong n_chars = g_utf8_strlen (text, -1);
  glong n_tail_chars = (glong) max_chars * 3 / 10;
  const char *head_end, *tail, *newline;

  if (n_chars <= (glong) max_chars)
    return g_strdup (text);

  head_end = g_utf8_offset_to_pointer (text, (glong) max_chars - n_tail_chars);
  newline = memrchr (text, '\n', head_end - text);
  if (newline != NULL && newline - text > head_end - newline)
    head_end = newline;
  while (splits_number (text, head_end))
    head_end--;

  tail = g_utf8_offset_to_pointer (text, n_chars - n_tail_chars);
  newline = strchr (tail, '\n');
  if (newline != NULL && (gsize) (newline - tail) < strlen (newline))
    tail = newline + 1;
  while (splits_number (text, tail))
    tail++;

  return g_strdup_printf ("%.*s\n%s\n%s", (int) (head_end - text), text, note, tail);
}

gboolean
tally_text_is_blank (const char *text)
{
  for (const char *p = text; p != NULL && *p != '\0'; p = g_utf8_next_char (p))
    if (!g_unichar_isspace (g_utf8_get_char (p)))
      return FALSE;

  return TRUE;
}

gboolean
tally_text_equal_caseless (const char *a, const char *b)
{
  g_autofree char *folded_a = g_utf8_casefold (a, -1);
  g_autofree char *folded_b = g_utf8_casefold (b, -1);

  return g_str_equal (folded_a, folded_b);
}

gsize
tally_text_estimate_tokens (const char *text)
{
  /* In quarters of a token: words pack well, while digits and CJK take a token each. */
  gsize quarters = 0;

  for (const char *p = text; *p != '\0'; p = g_utf8_next_char (p))
    if (g_ascii_isalpha (*p) || *p == ' ')
      quarters += 1;
    else if (g_ascii_ispunct (*p) || g_ascii_isspace (*p))
      quarters += 3;
    else
      quarters += 4;

  return (quarters + 3) / 4;
}
