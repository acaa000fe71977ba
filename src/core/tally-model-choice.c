#include "config.h"

#include "core/tally-model-choice.h"

#include "base/tally-text.h"

#include <glib/gi18n.h>

#define ANTHROPIC_ADDRESS "https://api.anthropic.com"

G_DEFINE_BOXED_TYPE (TallyModelChoice,
                     tally_model_choice,
                     tally_model_choice_copy,
                     tally_model_choice_free)

static const char *const provider_names[] = {
  [TALLY_PROVIDER_LOCAL] = "local",
  [TALLY_PROVIDER_OPENAI] = "openai",
  [TALLY_PROVIDER_ANTHROPIC] = "anthropic",
  [TALLY_PROVIDER_BEDROCK] = "bedrock",
  NULL,
};

TallyModelChoice *
tally_model_choice_new (TallyProvider provider,
                        const char *endpoint,
                        const char *model,
                        guint context_tokens)
{
  TallyModelChoice *self = g_new (TallyModelChoice, 1);

  self->provider = provider;
  self->endpoint = g_strdup (endpoint != NULL ? endpoint : "");
  self->model = g_strdup (model != NULL ? model : "");
  self->context_tokens = context_tokens;
  self->profile = g_strdup ("");
  self->is_foreign = FALSE;

  return self;
}

TallyModelChoice *
tally_model_choice_copy (const TallyModelChoice *self)
{
  TallyModelChoice *copy =
      tally_model_choice_new (self->provider, self->endpoint, self->model, self->context_tokens);

  tally_model_choice_set_profile (copy, self->profile);
  copy->is_foreign = self->is_foreign;

  return copy;
}

void
tally_model_choice_free (TallyModelChoice *self)
{
  g_free (self->endpoint);
  g_free (self->model);
  g_free (self->profile);
  g_free (self);
}

gboolean
tally_model_choice_equal (const TallyModelChoice *a, const TallyModelChoice *b)
{
  return a->provider == b->provider && g_str_equal (a->endpoint, b->endpoint)
         && g_str_equal (a->model, b->model) && a->context_tokens == b->context_tokens
         && g_str_equal (a->profile, b->profile) && a->is_foreign == b->is_foreign;
}

void
tally_model_choice_set_profile (TallyModelChoice *self, const char *profile)
{
  char *copy = g_strdup (profile != NULL ? profile : "");

  g_free (self->profile);
  self->profile = copy;
}

const char *
tally_model_choice_get_address (const TallyModelChoice *self)
{
  if (self->provider == TALLY_PROVIDER_ANTHROPIC && tally_text_is_blank (self->endpoint))
    return ANTHROPIC_ADDRESS;

  return self->endpoint;
}

const char *
tally_provider_to_string (TallyProvider provider)
{
  return provider_names[provider];
}

gboolean
tally_provider_from_string (const char *name, TallyProvider *provider, GError **error)
{
  g_autofree char *known = NULL;

  for (guint i = 0; provider_names[i] != NULL; i++)
    if (g_ascii_strcasecmp (name, provider_names[i]) == 0)
      {
        *provider = i;
        return TRUE;
      }

  known = g_strjoinv (", ", (char **) provider_names);
  g_set_error (error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
               _ ("There is no provider “%s”. Choose one of: %s."), name, known);
  return FALSE;
}

static gboolean
check_options_cb (GOptionContext *context, GOptionGroup *group, gpointer user_data, GError **error)
{
  TallyModelOptions *self = user_data;
  TallyProvider provider;

  if (self->context_tokens < 0 || self->context_tokens > TALLY_MAX_CONTEXT_TOKENS)
    {
      g_set_error (error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                   _ ("%s must be a whole number from %u to %u."), "--context", 1,
                   TALLY_MAX_CONTEXT_TOKENS);
      return FALSE;
    }

  return self->provider == NULL || tally_provider_from_string (self->provider, &provider, error);
}

GOptionGroup *
tally_model_options_new_group (TallyModelOptions *self)
{
  const GOptionEntry entries[] = {
    { "provider", 0, 0, G_OPTION_ARG_STRING, &self->provider, N_ ("Where the model runs"),
      "local|openai|anthropic|bedrock" },
    { "endpoint", 0, 0, G_OPTION_ARG_STRING, &self->endpoint, N_ ("Address of the model server"),
      "URL" },
    { "model", 0, 0, G_OPTION_ARG_FILENAME, &self->model, N_ ("Name of the model, or a GGUF file"),
      "ID" },
    { "context", 0, 0, G_OPTION_ARG_INT, &self->context_tokens,
      N_ ("How much the model can read at once"), "TOKENS" },
    { "profile", 0, 0, G_OPTION_ARG_STRING, &self->profile, N_ ("AWS profile to use for Bedrock"),
      "NAME" },
    G_OPTION_ENTRY_NULL,
  };
  GOptionGroup *group =
      g_option_group_new ("model", _ ("Model Options:"), _ ("Show model options"), self, NULL);

  g_option_group_add_entries (group, entries);
  g_option_group_set_translation_domain (group, GETTEXT_PACKAGE);
  g_option_group_set_parse_hooks (group, NULL, check_options_cb);

  return group;
}

TallyModelChoice *
tally_model_options_apply (const TallyModelOptions *self, const TallyModelChoice *choice)
{
  const TallyModelChoice blank = { 0 };
  TallyProvider provider = choice->provider;
  TallyModelChoice *applied;

  if (self->provider != NULL)
    tally_provider_from_string (self->provider, &provider, NULL);
  else if (self->endpoint != NULL && provider == TALLY_PROVIDER_LOCAL)
    provider = TALLY_PROVIDER_OPENAI;

  /* One provider's address and model name mean nothing to another. */
  if (provider != choice->provider)
    choice = &blank;

  applied = tally_model_choice_new (provider, self->endpoint ?: choice->endpoint,
                                    self->model ?: choice->model,
                                    (guint) self->context_tokens ?: choice->context_tokens);
  tally_model_choice_set_profile (applied, self->profile ?: choice->profile);
  applied->is_foreign = choice->is_foreign && self->endpoint == NULL;

  return applied;
}

void
tally_model_options_clear (TallyModelOptions *self)
{
  g_clear_pointer (&self->provider, g_free);
  g_clear_pointer (&self->endpoint, g_free);
  g_clear_pointer (&self->model, g_free);
  g_clear_pointer (&self->profile, g_free);
  self->context_tokens = 0;
}
