#include "config.h"

#include "run/tally-assumed.h"

#include "core/tally-answer.h"
#include "run/tally-sources.h"

#include <math.h>

#define EXACT 1e-9

static JsonArray *
get_factors (TallyEvent *result)
{
  return tally_json_get_array (tally_event_get_fields (result), "factors");
}

/* Where the model was given `value`, or "". */
static char *
dup_origin (TallySources *sources, double value, double step)
{
  TallyClaim claim = {
    .text = (char *) "",
    .numeral = { .readings = { { value, step } }, .scale = 1 },
    .implied_scale = 1,
  };
  g_autoptr (JsonObject) verdict = tally_sources_judge (sources, &claim, TRUE);
  const char *origin = tally_json_get_string (verdict, "origin");

  return g_strdup (g_str_equal (origin, TALLY_ORIGIN_CODE) ? "" : origin);
}

/* From three figures up, a decimal may be a longer one that was rounded. */
static double
get_step (const char *factor, double value)
{
  const char *point = strchr (factor, '.');
  double step = point != NULL ? pow (10, -(double) strlen (point + 1)) : EXACT;

  return round (value / step) >= 100 ? step : EXACT;
}

static gboolean
was_given (TallySources *sources, const char *factor)
{
  double value = g_ascii_strtod (factor, NULL);
  /* 8% is typed as 0.08, 1.08, 0.92 or 108. */
  const double shares[] = { value, fabs (value - 1), fabs (value / 100 - 1) };
  g_autofree char *origin = dup_origin (sources, value, get_step (factor, value));

  if (*origin != '\0')
    return TRUE;

  for (gsize i = 0; i < G_N_ELEMENTS (shares); i++)
    {
      g_autofree char *of_share = NULL;
      g_autofree char *of_percent = NULL;

      if (shares[i] < EXACT || shares[i] >= 1)
        continue;

      /* A bare 8 may be anything, unless a function replied with it. */
      of_share = dup_origin (sources, shares[i], EXACT);
      of_percent = dup_origin (sources, shares[i] * 100, EXACT);
      if (*of_share != '\0' || g_str_equal (of_percent, TALLY_ORIGIN_FUNCTION))
        return TRUE;
    }

  return FALSE;
}

JsonArray *
tally_list_assumed (GPtrArray *events,
                    GHashTable *grounds,
                    const char *folder,
                    const char *instructions)
{
  g_autoptr (GHashTable) judged = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GHashTable) cited = g_hash_table_new (NULL, NULL);
  g_autoptr (JsonArray) assumed = json_array_new ();
  /* A step may print its own factor, so only what came before its call counts. */
  g_autoptr (GPtrArray) before = g_ptr_array_new ();
  gboolean is_edited = FALSE;

  for (guint i = 0; i < events->len; i++)
    {
      JsonArray *factors = get_factors (events->pdata[i]);
      g_autoptr (TallySources) sources = NULL;

      if (tally_event_get_kind (events->pdata[i]) == TALLY_EVENT_CALL)
        {
          is_edited = tally_event_get_boolean (events->pdata[i], "edited");
          while (before->len < i)
            g_ptr_array_add (before, events->pdata[before->len]);
        }
      if (factors == NULL || !(is_edited || g_hash_table_contains (grounds, events->pdata[i])))
        continue;

      for (guint j = 0; j < tally_json_get_length (factors); j++)
        {
          const char *factor = tally_json_get_string_at (factors, j);

          /* The numbers in edited code are the user's. */
          if (!g_hash_table_add (judged, (gpointer) factor) || is_edited)
            continue;
          if (sources == NULL)
            sources = tally_sources_new (before, folder, instructions, cited);
          if (!was_given (sources, factor))
            json_array_add_string_element (assumed, factor);
        }
    }

  return json_array_get_length (assumed) > 0 ? g_steal_pointer (&assumed) : NULL;
}
