#pragma once

#include <glib-object.h>

typedef enum
{
  TALLY_PROVIDER_LOCAL,
  TALLY_PROVIDER_OPENAI,
  TALLY_PROVIDER_ANTHROPIC,
  TALLY_PROVIDER_BEDROCK,
} TallyProvider;

/* Which model to use, and where. It never holds a key, and its strings are never NULL. */
typedef struct
{
  TallyProvider provider;
  /* "" is Anthropic's own service, or for Bedrock the region of the environment or profile. */
  char *endpoint;
  /* For the local provider: a catalog ID, the path of a GGUF file, or "" for the default. */
  char *model;
  /* 0 for the provider's default. */
  guint context_tokens;
  /* For Bedrock: the AWS profile, or "" for the environment's. */
  char *profile;
  /* An agent file gave the endpoint, not the user. It gets only a key that was entered for it, and
   * none of the environment's. */
  gboolean is_foreign;
} TallyModelChoice;

#define TALLY_MAX_CONTEXT_TOKENS 10000000

#define TALLY_TYPE_MODEL_CHOICE (tally_model_choice_get_type ())
GType tally_model_choice_get_type (void);

/* NULL stands for "". */
TallyModelChoice *tally_model_choice_new (TallyProvider provider,
                                          const char *endpoint,
                                          const char *model,
                                          guint context_tokens);
TallyModelChoice *tally_model_choice_copy (const TallyModelChoice *self);
void tally_model_choice_free (TallyModelChoice *self);
gboolean tally_model_choice_equal (const TallyModelChoice *a, const TallyModelChoice *b);

/* NULL stands for "". */
void tally_model_choice_set_profile (TallyModelChoice *self, const char *profile);

/* The endpoint or, where that is blank, the provider's own address if it has just one. */
const char *tally_model_choice_get_address (const TallyModelChoice *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TallyModelChoice, tally_model_choice_free)

const char *tally_provider_to_string (TallyProvider provider);
gboolean tally_provider_from_string (const char *name, TallyProvider *provider, GError **error);

/* The MODEL OPTIONS of the command line; NULL and 0 leave the agent's choice alone. */
typedef struct
{
  char *provider;
  char *endpoint;
  char *model;
  int context_tokens;
  char *profile;
} TallyModelOptions;

/* The group writes into `self`, and refuses values that make no sense. */
GOptionGroup *tally_model_options_new_group (TallyModelOptions *self);
TallyModelChoice *tally_model_options_apply (const TallyModelOptions *self,
                                             const TallyModelChoice *choice);
void tally_model_options_clear (TallyModelOptions *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TallyModelOptions, tally_model_options_clear)
