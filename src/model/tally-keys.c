#include "config.h"

#include "model/tally-keys.h"

#include "base/tally-keyring.h"
#include "model/tally-presets.h"
#include "net/tally-http.h"

static char *
dup_account (const TallyModelChoice *choice)
{
  g_autofree char *address = g_strstrip (g_strdup (tally_model_choice_get_address (choice)));
  g_autoptr (GUri) uri = tally_http_parse_url (address);
  g_autofree char *origin = uri != NULL ? tally_http_dup_origin (uri) : NULL;
  /* One gateway can serve many owners, each under a path of their own. */
  const char *path = uri != NULL && choice->is_foreign ? g_uri_get_path (uri) : NULL;

  return g_strjoin (" ", tally_provider_to_string (choice->provider), origin, path, NULL);
}

static const char *
get_key_variable (const TallyModelChoice *choice)
{
  static const char *const variables[] = {
    [TALLY_PROVIDER_ANTHROPIC] = "ANTHROPIC_API_KEY",
    [TALLY_PROVIDER_BEDROCK] = "AWS_BEARER_TOKEN_BEDROCK",
  };

  if (choice->is_foreign)
    return NULL;

  return choice->provider == TALLY_PROVIDER_OPENAI ? tally_presets_get_key_variable (choice)
                                                   : variables[choice->provider];
}

void
tally_keys_store_async (const TallyModelChoice *choice,
                        const char *key,
                        GCancellable *cancellable,
                        GAsyncReadyCallback callback,
                        gpointer user_data)
{
  g_autofree char *account = dup_account (choice);

  tally_keyring_store_async (account, key, cancellable, callback, user_data);
}

gboolean
tally_keys_store_finish (GAsyncResult *result)
{
  return tally_keyring_store_finish (result);
}

void
tally_keys_lookup_async (const TallyModelChoice *choice,
                         GCancellable *cancellable,
                         GAsyncReadyCallback callback,
                         gpointer user_data)
{
  g_autofree char *account = dup_account (choice);

  tally_keyring_lookup_async (account, get_key_variable (choice), cancellable, callback, user_data);
}

char *
tally_keys_lookup_finish (GAsyncResult *result)
{
  return tally_keyring_lookup_finish (result);
}
