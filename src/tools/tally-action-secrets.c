#include "config.h"

#include "tools/tally-action-secrets.h"

#include "base/tally-keyring.h"
#include "net/tally-http.h"
#include "tools/tally-json-escapes.h"

#define HIDDEN "[secret]"
/* A shorter value would match ordinary words and numbers, and so change a result. */
#define MIN_SECRET_BYTES 6

static void
add_words (GChecksum *checksum, GStrv words)
{
  for (; *words != NULL; words++)
    {
      g_autofree char *quoted = tally_json_quote (*words);

      g_checksum_update (checksum, (const guchar *) quoted, -1);
    }

  g_checksum_update (checksum, (const guchar *) ";", -1);
}

static char *
dup_account (const TallyActionGroup *group, const char *name)
{
  g_autoptr (GChecksum) checksum = NULL;

  if (group->kind == TALLY_EXECUTOR_URL)
    {
      g_autoptr (GUri) uri = tally_http_parse_url (group->target);
      g_autofree char *origin = uri != NULL ? tally_http_dup_origin (uri) : NULL;

      return g_strjoin (" ", "action", origin, NULL);
    }

  checksum = g_checksum_new (G_CHECKSUM_SHA256);
  add_words (checksum, (char *[]){ group->target, NULL });
  add_words (checksum, group->arguments);
  add_words (checksum, group->environment);

  return g_strjoin (" ", "mcp", group->target, g_checksum_get_string (checksum), name, NULL);
}

void
tally_action_secret_store_async (const TallyActionGroup *group,
                                 const char *name,
                                 const char *value,
                                 GCancellable *cancellable,
                                 GAsyncReadyCallback callback,
                                 gpointer user_data)
{
  g_autofree char *account = dup_account (group, name);

  tally_keyring_store_async (account, value, cancellable, callback, user_data);
}

gboolean
tally_action_secret_store_finish (GAsyncResult *result)
{
  return tally_keyring_store_finish (result);
}

void
tally_action_secret_lookup_async (const TallyActionGroup *group,
                                  const char *name,
                                  GCancellable *cancellable,
                                  GAsyncReadyCallback callback,
                                  gpointer user_data)
{
  g_autofree char *account = dup_account (group, name);

  tally_keyring_lookup_async (account, NULL, cancellable, callback, user_data);
}

char *
tally_action_secret_lookup_finish (GAsyncResult *result)
{
  return tally_keyring_lookup_finish (result);
}

static char *
replace_all (const char *text, const char *old, const char *new)
{
  g_auto (GStrv) pieces = g_strsplit (text, old, -1);

  return g_strjoinv (new, pieces);
}

/* As JSON writes it, once and twice over, with and without \/, and as an address does. */
static GPtrArray *
list_spellings (const char *secret)
{
  GPtrArray *spellings = g_ptr_array_new_with_free_func (g_free);

  g_ptr_array_add (spellings, g_strdup (secret));
  for (guint i = 0; i < 3; i++)
    {
      g_autofree char *quoted = tally_json_quote (spellings->pdata[i]);
      char *escaped = g_strndup (quoted + 1, strlen (quoted) - 2);

      g_ptr_array_add (spellings, escaped);
      g_ptr_array_add (spellings, replace_all (escaped, "/", "\\/"));
    }
  g_ptr_array_add (spellings, g_uri_escape_string (secret, NULL, FALSE));

  return spellings;
}

static char *
hide_spellings (const char *text, const char *const *secrets)
{
  char *hidden = g_strdup (text);

  for (; *secrets != NULL; secrets++)
    {
      g_autoptr (GPtrArray) spellings = list_spellings (*secrets);

      for (guint i = 0; strlen (*secrets) >= MIN_SECRET_BYTES && i < spellings->len; i++)
        if (strstr (hidden, spellings->pdata[i]) != NULL)
          {
            g_autofree char *before = hidden;

            hidden = replace_all (before, spellings->pdata[i], HIDDEN);
          }
    }

  return hidden;
}

char *
tally_action_secrets_hide (const char *text, const char *const *secrets)
{
  g_autofree char *hidden = hide_spellings (text, secrets);
  /* Some writers of JSON escape even a plus sign. */
  g_autofree char *plain = tally_json_escapes_resolve (hidden);
  g_autofree char *plain_hidden = hide_spellings (plain, secrets);

  return g_str_equal (plain, plain_hidden) ? g_steal_pointer (&hidden)
                                           : g_steal_pointer (&plain_hidden);
}
