#include "config.h"

#include "run/tally-source-texts.h"

#include "base/tally-text.h"

#include <gio/gio.h>

/* The model saw far less of it. */
#define TABLE_BYTES (256 << 10)
#define DIGITS G_CSET_DIGITS
#define PAGE_LINE "(?:[-–—(（ ]|page|p\\.)*%d(?: ?(?:/|of) ?\\d+)?(?:[-–—)） ]|ページ|頁)*"
#define NUMBERING                                                                                  \
  "第 ?\\d+ ?[編章節条項号](?:の\\d{1,2}(?=[\\s(（第]))?|\\d{1,2}月\\d{1,2}日|"        \
  "(?:\\b(?:article|section|chapter|clause|paragraph|appendix|table|figure) |§ ?)"                \
  "\\d{1,3}(?:\\.\\d+)*(?![,.]?\\d|%)|"                                                            \
  "^[ \u3000]*(?:[(（]?\\d{1,2}[)）]|\\d{1,2}[.．](?!\\d|$))"

gboolean
tally_source_is_in_name (const char *line, const TallyNumeral *numeral)
{
  return numeral->start > line
         && (g_ascii_isalpha (numeral->start[-1]) || numeral->start[-1] == '_');
}

gboolean
tally_source_is_type_name (const char *line, const TallyNumeral *numeral)
{
  return tally_source_is_in_name (line, numeral) && numeral->start[-1] != '_'
         && (numeral->readings[0].value == 64 || numeral->readings[0].value == 32)
         && strchr ("te", numeral->start[-1]) != NULL;
}

static gboolean
is_join (const char *line, const char *p)
{
  return p > line && *p != '\0' && strchr ("-/:", *p) != NULL && g_ascii_isdigit (p[-1])
         && g_ascii_isdigit (p[1]);
}

gboolean
tally_source_is_date_part (const char *line, const TallyNumeral *numeral)
{
  const char *before = numeral->start > line ? numeral->start - 1 : line;
  const char *after = numeral->end;

  if (!is_join (line, before))
    return is_join (line, after) && is_join (line, after + 1 + strspn (after + 1, DIGITS));
  if (is_join (line, after))
    return TRUE;

  for (before--; before > line && g_ascii_isdigit (*before);)
    before--;

  return is_join (line, before);
}

gboolean
tally_source_is_row_label (const char *line, const TallyNumeral *numeral)
{
  return numeral->start == line && g_str_has_prefix (numeral->end, "  ");
}

gboolean
tally_source_is_divisor (const char *line, const char *operand)
{
  while (operand > line && (operand[-1] == ' ' || operand[-1] == '='))
    operand--;

  return operand > line && operand[-1] == '/';
}

gboolean
tally_source_may_be_csv (const char *line)
{
  for (const char *comma = strchr (line, ','); comma != NULL; comma = strchr (comma + 1, ','))
    if (comma[1] != ' ' && comma[1] != '\0'
        && (comma == line || !g_ascii_isdigit (comma[-1]) || strspn (comma + 1, DIGITS) != 3))
      return TRUE;

  return FALSE;
}

/* Gives the end of the escape. JSON inside a string of JSON has more backslashes. */
static const char *
append_escape (GString *text, const char *backslash)
{
  const char *letter = backslash + strspn (backslash, "\\");
  gunichar c = 0;

  if (*letter != 'u' || strspn (letter + 1, DIGITS "abcdefABCDEF") < 4)
    {
      gboolean is_quote = *letter == '"' && (letter - backslash) % 2 == 1;

      g_string_append_c (text, ' ');
      return letter + (is_quote || (*letter != '\0' && strchr ("nrt", *letter) != NULL));
    }

  for (int i = 1; i <= 4; i++)
    c = c * 16 + g_ascii_xdigit_value (letter[i]);
  g_string_append_unichar (text, g_unichar_validate (c) && !g_unichar_iscntrl (c) ? c : ' ');

  return letter + 5;
}

char *
tally_source_dup_reply (const char *reply)
{
  const char *first = reply + strspn (reply, " \t\r\n");
  gboolean in_string = FALSE;
  GString *text;

  if (*first != '{' && *first != '[' && *first != '"')
    return g_strdup (reply);

  text = g_string_new (NULL);
  for (const char *p = reply; *p != '\0';)
    if (*p == '\\')
      p = append_escape (text, p);
    else
      {
        in_string ^= *p == '"';
        g_string_append_c (text, *p == ',' && !in_string ? ';' : *p);
        p++;
      }

  return g_string_free (text, FALSE);
}

char *
tally_source_dup_unnumbered (const char *text)
{
  g_autoptr (GRegex) regex = g_regex_new (NUMBERING, G_REGEX_CASELESS | G_REGEX_MULTILINE, 0, NULL);
  g_autofree char *valid = g_utf8_make_valid (text, -1);

  return g_regex_replace_literal (regex, valid, -1, 0, "; ", 0, NULL) ?: g_steal_pointer (&valid);
}

char *
tally_source_dup_passage (JsonObject *passage)
{
  g_autofree char *text = g_utf8_make_valid (tally_json_get_string (passage, "text"), -1);
  int page = tally_json_get_int (passage, "page");
  g_autofree char *pattern = NULL;
  g_autoptr (GRegex) regex = NULL;

  if (page <= 0)
    return g_steal_pointer (&text);

  pattern = g_strdup_printf ("\\A" PAGE_LINE "\\n|\\n" PAGE_LINE "\\s*\\z", page, page);
  regex = g_regex_new (pattern, G_REGEX_CASELESS, 0, NULL);
  return g_regex_replace_literal (regex, text, -1, 0, "", 0, NULL) ?: g_steal_pointer (&text);
}

char *
tally_source_read_table (const char *folder, JsonObject *table)
{
  g_autoptr (GFile) file =
      g_file_new_build_filename (folder, tally_json_get_string (table, "path"), NULL);
  g_autoptr (GFileInputStream) stream = g_file_read (file, NULL, NULL);
  g_autofree char *start = g_malloc (TABLE_BYTES);
  const char *end = NULL;
  gsize length = 0;

  if (stream != NULL
      && g_input_stream_read_all (G_INPUT_STREAM (stream), start, TABLE_BYTES, &length, NULL, NULL))
    end = memrchr (start, '\n', length);

  return end != NULL ? tally_text_sanitize (start, end - start) : NULL;
}
