#include "config.h"

#include "tools/tally-json-escapes.h"

#define ESCAPE_BYTES 6
#define REPLACEMENT 0xfffd

/* -1 unless `text` starts with an escape. */
static int
read_escape (const char *text)
{
  int unit = 0;

  if (text[0] != '\\' || text[1] != 'u')
    return -1;

  for (int i = 2; i < ESCAPE_BYTES; i++)
    {
      if (!g_ascii_isxdigit (text[i]))
        return -1;
      unit = unit * 16 + g_ascii_xdigit_value (text[i]);
    }

  return unit;
}

char *
tally_json_escapes_resolve (const char *json)
{
  GString *plain = g_string_sized_new (strlen (json));

  for (const char *p = json; *p != '\0';)
    {
      int c = read_escape (p);
      int low;

      if (c < 0 || c == '"' || c == '\\' || (c > 0 && c < ' '))
        {
          if (p[0] == '\\' && p[1] == '\\')
            g_string_append_c (plain, *p++);
          g_string_append_c (plain, *p++);
          continue;
        }

      p += ESCAPE_BYTES;
      low = read_escape (p);
      if (c >= 0xd800 && c < 0xdc00 && low >= 0xdc00 && low < 0xe000)
        {
          c = 0x10000 + (c - 0xd800) * 0x400 + (low - 0xdc00);
          p += ESCAPE_BYTES;
        }

      g_string_append_unichar (plain, c != 0 && g_unichar_validate (c) ? c : REPLACEMENT);
    }

  return g_string_free (plain, FALSE);
}
