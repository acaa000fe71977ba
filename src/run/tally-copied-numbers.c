#include "config.h"

#include "run/tally-copied-numbers.h"

#define MIN_FIGURES 3
#define MAX_FOUND 5

/* Comment lines, dates, times and the settings of a chart are matched only to be passed over. */
#define PLAIN                                                                                      \
  "^[ \\t]*+#.*|\\b\\d{4}[-/]\\d\\d?\\b|:\\d\\d\\.\\d+"                                            \
  "|\\b(?:dpi|bins|s|width|height|rotation|startangle)=\\d+"                                       \
  "|(?<![\\w.])(\\d[\\d_]*+(?:\\.\\d+)?)"
/* Commas may as well part the items of a list, so a text is read both ways. */
#define GROUPED "(?<![\\w.,])(\\d{1,3}(?:,\\d{3}){1,6}(?:\\.\\d+)?)(?!\\d)"

typedef enum
{
  ORIGIN_WRITTEN,
  ORIGIN_OUTPUT,
  ORIGIN_LOOKUP,
} Origin;

struct _TallyCopiedNumbers
{
  GRegex *patterns[2];
  /* For each number, the Origin where it was first seen. */
  GHashTable *seen;
};

/* One spelling for each value. NULL for a short number or a power of ten, which any code has. */
static char *
normalize (const char *written)
{
  g_autoptr (GString) number = g_string_new (written);
  g_autoptr (GString) digits = NULL;
  const char *figures;

  g_string_replace (number, ",", "", 0);
  g_string_replace (number, "_", "", 0);
  if (strchr (number->str, '.') != NULL)
    {
      while (number->str[number->len - 1] == '0')
        g_string_truncate (number, number->len - 1);
      if (number->str[number->len - 1] == '.')
        g_string_truncate (number, number->len - 1);
    }

  digits = g_string_new (number->str);
  g_string_replace (digits, ".", "", 0);
  figures = digits->str + strspn (digits->str, "0");
  if (strlen (figures) < MIN_FIGURES
      || (figures[0] == '1' && figures[1 + strspn (figures + 1, "0")] == '\0'))
    return NULL;

  return g_strdup (number->str);
}

static GPtrArray *
list_numbers (TallyCopiedNumbers *self, const char *text)
{
  GPtrArray *numbers = g_ptr_array_new_with_free_func (g_free);

  for (gsize i = 0; i < G_N_ELEMENTS (self->patterns); i++)
    {
      g_autoptr (GMatchInfo) match = NULL;

      for (g_regex_match (self->patterns[i], text, 0, &match); g_match_info_matches (match);
           g_match_info_next (match, NULL))
        {
          g_autofree char *written = g_match_info_fetch (match, 1);
          char *number = normalize (written);

          if (number != NULL)
            g_ptr_array_add (numbers, number);
        }
    }

  return numbers;
}

static void
add (TallyCopiedNumbers *self, const char *text, Origin origin)
{
  g_autoptr (GPtrArray) numbers = list_numbers (self, text);

  for (guint i = 0; i < numbers->len; i++)
    if (!g_hash_table_contains (self->seen, numbers->pdata[i]))
      g_hash_table_insert (self->seen, g_strdup (numbers->pdata[i]), GINT_TO_POINTER (origin));
}

TallyCopiedNumbers *
tally_copied_numbers_new (void)
{
  TallyCopiedNumbers *self = g_new0 (TallyCopiedNumbers, 1);

  self->patterns[0] = g_regex_new (PLAIN, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
  self->patterns[1] = g_regex_new (GROUPED, G_REGEX_RAW, 0, NULL);
  self->seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  return self;
}

void
tally_copied_numbers_free (TallyCopiedNumbers *self)
{
  for (gsize i = 0; i < G_N_ELEMENTS (self->patterns); i++)
    g_regex_unref (self->patterns[i]);
  g_hash_table_unref (self->seen);
  g_free (self);
}

void
tally_copied_numbers_add_written (TallyCopiedNumbers *self, const char *text)
{
  add (self, text, ORIGIN_WRITTEN);
}

void
tally_copied_numbers_add_output (TallyCopiedNumbers *self, const char *output)
{
  add (self, output, ORIGIN_OUTPUT);
}

void
tally_copied_numbers_add_lookup (TallyCopiedNumbers *self, const char *text)
{
  add (self, text, ORIGIN_LOOKUP);
}

static JsonArray *
find (TallyCopiedNumbers *self, const char *code, Origin origin)
{
  g_autoptr (GPtrArray) numbers = list_numbers (self, code);
  g_autoptr (GHashTable) listed = g_hash_table_new (g_str_hash, g_str_equal);
  JsonArray *found = json_array_new ();

  for (guint i = 0; i < numbers->len && json_array_get_length (found) < MAX_FOUND; i++)
    if (g_hash_table_lookup (self->seen, numbers->pdata[i]) == GINT_TO_POINTER (origin)
        && g_hash_table_add (listed, numbers->pdata[i]))
      json_array_add_string_element (found, numbers->pdata[i]);

  return found;
}

JsonArray *
tally_copied_numbers_find (TallyCopiedNumbers *self, const char *code)
{
  return find (self, code, ORIGIN_OUTPUT);
}

JsonArray *
tally_copied_numbers_find_looked_up (TallyCopiedNumbers *self, const char *code)
{
  return find (self, code, ORIGIN_LOOKUP);
}

char *
tally_copied_numbers_join (JsonArray *numbers)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < tally_json_get_length (numbers); i++)
    g_string_append_printf (text, "%s%s", i > 0 ? ", " : "", tally_json_get_string_at (numbers, i));

  return g_string_free (text, FALSE);
}
