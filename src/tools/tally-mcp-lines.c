#include "config.h"

#include "tools/tally-mcp-lines.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define SPACES " \t\r\n"

static void
take_line (GString *line, GPtrArray *lines)
{
  const char *start = line->str;

  if (g_str_has_prefix (start, BYTE_ORDER_MARK))
    start += strlen (BYTE_ORDER_MARK);
  start += strspn (start, SPACES);
  if (*start == '{')
    g_ptr_array_add (lines, g_strchomp (g_strdup (start)));

  g_string_truncate (line, 0);
}

gboolean
tally_mcp_lines_feed (
    GString *partial, const char *bytes, gsize length, gsize max_bytes, GPtrArray *lines)
{
  while (length > 0)
    {
      const char *end = memchr (bytes, '\n', length);
      gsize taken = end != NULL ? (gsize) (end - bytes) : length;

      if (partial->len + taken > max_bytes)
        return FALSE;

      g_string_append_len (partial, bytes, (gssize) taken);
      if (end == NULL)
        break;

      take_line (partial, lines);
      bytes += taken + 1;
      length -= taken + 1;
    }

  return TRUE;
}

/* The colon, comma or bracket after the name or value that starts at `p`, or the text's end. */
static const char *
skip_item (const char *p)
{
  gboolean quoted = FALSE;

  for (gsize depth = 0; *p != '\0'; p++)
    if (quoted && *p == '\\' && p[1] != '\0')
      p++;
    else if (*p == '"')
      quoted = !quoted;
    else if (!quoted && depth == 0 && strchr (":,]}", *p) != NULL)
      break;
    else if (!quoted)
      depth += (*p == '[' || *p == '{') - (*p == ']' || *p == '}');

  return p;
}

char *
tally_mcp_dup_raw_member (const char *text, const char *name)
{
  g_autofree char *quoted = tally_json_quote (name);

  if (text == NULL || *text != '{')
    return NULL;

  do
    {
      const char *key = text + 1 + strspn (text + 1, SPACES);
      const char *colon = skip_item (key);

      if (*colon != ':')
        return NULL;

      text = skip_item (colon + 1);
      if (g_str_has_prefix (key, quoted))
        return g_strstrip (g_strndup (colon + 1, text - colon - 1));
    }
  while (*text == ',');

  return NULL;
}
