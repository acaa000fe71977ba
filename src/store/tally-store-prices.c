#include "config.h"

#include "store/tally-store-prices.h"

#include "base/tally-text.h"

#include <glib/gi18n.h>
#include <math.h>

#define TOKENS_PRICED 1e6
#define MAX_DECIMALS 8

static char *
dup_setting_name (const TallyModelChoice *model)
{
  return g_strjoin (" ", "price", tally_provider_to_string (model->provider),
                    tally_model_choice_get_address (model), model->model, NULL);
}

static gboolean
is_valid (const TallyPrice *price)
{
  return price->input >= 0 && price->input <= TALLY_PRICE_MAX && price->output >= 0
         && price->output <= TALLY_PRICE_MAX
         && g_utf8_strlen (price->currency, -1) <= TALLY_PRICE_MAX_CURRENCY_CHARS;
}

TallyPrice *
tally_store_load_price (TallyStore *self, const TallyModelChoice *model)
{
  g_autofree char *name = dup_setting_name (model);
  g_autofree char *json = tally_store_dup_setting (self, name);
  g_autoptr (JsonObject) fields =
      !tally_text_is_blank (json) ? tally_json_parse_object (json, -1, NULL) : NULL;
  TallyPrice *price;

  if (fields == NULL)
    return NULL;

  price = g_new (TallyPrice, 1);
  price->input = tally_json_get_double (fields, "input");
  price->output = tally_json_get_double (fields, "output");
  price->currency = g_strdup (tally_json_get_string (fields, "currency"));

  return price;
}

gboolean
tally_store_save_price (TallyStore *self,
                        const TallyModelChoice *model,
                        const TallyPrice *price,
                        GError **error)
{
  g_autofree char *name = dup_setting_name (model);
  g_autoptr (JsonObject) fields = NULL;
  g_autofree char *json = NULL;

  if (price == NULL)
    return tally_store_set_setting (self, name, "", error);

  if (!is_valid (price))
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT,
                   _ ("A price is a number from 0 to a billion, and its currency has at most %d "
                      "characters."),
                   TALLY_PRICE_MAX_CURRENCY_CHARS);
      return FALSE;
    }

  fields = tally_json_new ("d:input", price->input, "d:output", price->output, "s:currency",
                           price->currency, NULL);
  json = tally_json_to_string (fields, FALSE);
  return tally_store_set_setting (self, name, json, error);
}

gboolean
tally_price_get_cost (const TallyPrice *self, const TallyScore *score, double *cost)
{
  if (self == NULL || score->counted == 0)
    return FALSE;

  *cost =
      (self->input * (double) score->input_tokens + self->output * (double) score->output_tokens)
      / TOKENS_PRICED / score->counted;
  return TRUE;
}

char *
tally_price_format (const TallyPrice *self, double cost)
{
  /* Two digits that say something, however small it is. */
  int decimals = cost > 0 ? CLAMP (1 - (int) floor (log10 (cost)), 2, MAX_DECIMALS) : 2;
  g_autofree char *currency = tally_text_shorten (self->currency, TALLY_PRICE_MAX_CURRENCY_CHARS);
  g_autofree char *amount = g_strdup_printf ("%.*f", decimals, cost);
  gunichar last = *currency != '\0' ? g_utf8_get_char (g_utf8_prev_char (strchr (currency, 0))) : 0;

  if (g_unichar_type (last) == G_UNICODE_CURRENCY_SYMBOL)
    return g_strconcat (currency, amount, NULL);

  return g_strconcat (amount, last == 0 || g_unichar_iswide (last) ? "" : " ", currency, NULL);
}

void
tally_price_free (TallyPrice *self)
{
  g_free (self->currency);
  g_free (self);
}
