#include "config.h"

#include "run/tally-typed.h"

#include "run/tally-source-texts.h"

#include <math.h>

/* 0.07 * 100 is not quite 7. */
static double
tidy (double value)
{
  char digits[G_ASCII_DTOSTR_BUF_SIZE];

  return value == floor (value)
             ? value
             : g_ascii_strtod (g_ascii_formatd (digits, sizeof digits, "%.14g", value), NULL);
}

GHashTable *
tally_typed_new (void)
{
  return g_hash_table_new_full (g_double_hash, g_double_equal, g_free, NULL);
}

GHashTable *
tally_typed_new_from_call (TallyEvent *call)
{
  GHashTable *self = tally_typed_new ();
  JsonObject *arguments = tally_json_get_object (tally_event_get_fields (call), "arguments");
  g_autofree char *json = arguments != NULL ? tally_json_to_string (arguments, FALSE) : NULL;
  g_autofree char *text = tally_source_dup_reply (json ?: "");
  TallyNumeral numeral;

  for (const char *p = text; tally_numeral_find (text, p, TALLY_WRITING_OUTPUT, &numeral);
       p = numeral.end)
    {
      double value = numeral.readings[0].value;

      if (tally_source_is_date_part (text, &numeral) || tally_source_is_in_name (text, &numeral))
        continue;
      tally_typed_note (self, value, TALLY_LITERAL_RESULT);
      if (numeral.percent || value < 1)
        tally_typed_note (self, numeral.percent ? value / 100 : value * 100, TALLY_LITERAL_RESULT);
    }

  return self;
}

void
tally_typed_note (GHashTable *self, double value, TallyLiteralRole role)
{
  double key = tidy (value);

  if (role >= TALLY_LITERAL_SETTING && !g_hash_table_contains (self, &key))
    g_hash_table_insert (self, g_memdup2 (&key, sizeof key), GINT_TO_POINTER (role));
}

TallyLiteralRole
tally_typed_get_role (GHashTable *self, double value)
{
  if (self == NULL || g_hash_table_size (self) == 0)
    return TALLY_LITERAL_THRESHOLD;

  return GPOINTER_TO_INT (g_hash_table_lookup (self, &(double){ tidy (value) }));
}
