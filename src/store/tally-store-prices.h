#pragma once

#include "core/tally-test-attempt.h"
#include "store/tally-store.h"

/* What the user says that a model costs. It goes by the provider, address and model, so all agents
 * share it, and no agent file holds it. */
typedef struct
{
  /* For a million tokens. */
  double input, output;
  /* Such as "$" or "円". */
  char *currency;
} TallyPrice;

#define TALLY_PRICE_MAX 1e9
#define TALLY_PRICE_MAX_CURRENCY_CHARS 8

/* NULL where none was given. */
TallyPrice *tally_store_load_price (TallyStore *self, const TallyModelChoice *model);
/* A NULL `price` removes it. One below 0 or past the limits is an error. */
gboolean tally_store_save_price (TallyStore *self,
                                 const TallyModelChoice *model,
                                 const TallyPrice *price,
                                 GError **error);

/* The mean cost of one judged attempt. FALSE for a NULL price, or without token counts. */
gboolean tally_price_get_cost (const TallyPrice *self, const TallyScore *score, double *cost);
/* "$0.0042" or "1.25円". */
char *tally_price_format (const TallyPrice *self, double cost);

void tally_price_free (TallyPrice *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TallyPrice, tally_price_free)
