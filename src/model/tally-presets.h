#pragma once

#include "core/tally-model-choice.h"

/* The services that Sandtally knows by name, in the order in which they are offered. */
typedef enum
{
  TALLY_SERVICE_OPENAI,
  TALLY_SERVICE_ANTHROPIC,
  TALLY_SERVICE_BEDROCK,
  TALLY_SERVICE_GEMINI,
  TALLY_SERVICE_OPENROUTER,
  TALLY_SERVICE_OLLAMA,
  TALLY_SERVICE_LM_STUDIO,
  TALLY_SERVICE_VLLM,
  TALLY_SERVICE_OTHER,
  TALLY_N_SERVICES
} TallyService;

typedef struct
{
  TallyService service;
  TallyProvider provider;
  /* NULL for TALLY_SERVICE_OTHER. */
  const char *name;
  /* The usual address, or Bedrock's usual region. */
  const char *endpoint;
  /* Where to get a key; NULL for a program that people run themselves. */
  const char *key_page;
} TallyPreset;

const TallyPreset *tally_presets_get (TallyService service);

/* Goes by the provider, the host of a hosted service, and the usual port of a program. */
const TallyPreset *tally_presets_find (const TallyModelChoice *choice);

/* For TALLY_PROVIDER_OPENAI: the environment variable whose key may go to this address, or NULL. */
const char *tally_presets_get_key_variable (const TallyModelChoice *choice);

/* Whether it names no address, or just that of the hosted service whose key it would be sent. */
gboolean tally_presets_is_own_address (const TallyModelChoice *choice);

/* Where questions and the contents of files go. */
typedef struct
{
  /* A service, or else a host. NULL when they stay on this computer, or no address is set. */
  char *name;
  gboolean is_local;
  gboolean is_unencrypted;
} TallyDestination;

void tally_destination_init (TallyDestination *self, const TallyModelChoice *choice);
void tally_destination_clear (TallyDestination *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TallyDestination, tally_destination_clear)
