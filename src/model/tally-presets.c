#include "config.h"

#include "model/tally-presets.h"

#include "net/tally-http.h"

#define OLLAMA_CLOUD_NAME "Ollama Cloud"
#define OLLAMA_CLOUD_HOST "ollama.com"
/* Ollama passes requests for a model with such a tag on to its makers' servers. */
#define OLLAMA_CLOUD_TAG_PATTERN ":(.*-)?cloud$"
#define BEDROCK_ORIGIN_PATTERN                                                                     \
  "^https://bedrock-runtime(-fips)?\\.[a-z]{2,4}(-[a-z]+)+-[0-9]+\\.amazonaws\\.com\\z"

static const TallyPreset presets[TALLY_N_SERVICES] = {
  { TALLY_SERVICE_OPENAI, TALLY_PROVIDER_OPENAI, "OpenAI", "https://api.openai.com/v1",
    "https://platform.openai.com/api-keys" },
  { TALLY_SERVICE_ANTHROPIC, TALLY_PROVIDER_ANTHROPIC, "Anthropic", "https://api.anthropic.com",
    "https://platform.claude.com/settings/keys" },
  { TALLY_SERVICE_BEDROCK, TALLY_PROVIDER_BEDROCK, "Amazon Bedrock", "us-east-1",
    "https://console.aws.amazon.com/bedrock" },
  { TALLY_SERVICE_GEMINI, TALLY_PROVIDER_OPENAI, "Google Gemini",
    "https://generativelanguage.googleapis.com/v1beta/openai",
    "https://aistudio.google.com/apikey" },
  { TALLY_SERVICE_OPENROUTER, TALLY_PROVIDER_OPENAI, "OpenRouter", "https://openrouter.ai/api/v1",
    "https://openrouter.ai/keys" },
  { TALLY_SERVICE_OLLAMA, TALLY_PROVIDER_OPENAI, "Ollama", "http://localhost:11434/v1", NULL },
  { TALLY_SERVICE_LM_STUDIO, TALLY_PROVIDER_OPENAI, "LM Studio", "http://localhost:1234/v1", NULL },
  { TALLY_SERVICE_VLLM, TALLY_PROVIDER_OPENAI, "vLLM", "http://localhost:8000/v1", NULL },
  { TALLY_SERVICE_OTHER, TALLY_PROVIDER_OPENAI, NULL, "", NULL },
};

static GUri *
parse_endpoint (const TallyModelChoice *choice)
{
  g_autofree char *address = g_strstrip (g_strdup (choice->endpoint));

  return tally_http_parse_url (address);
}

static gboolean
has_host (GUri *uri, const char *host)
{
  return g_ascii_strcasecmp (g_uri_get_host (uri), host) == 0;
}

/* The preset that usually lives at this address, whichever dialect is spoken to it. */
static const TallyPreset *
find_by_address (GUri *uri)
{
  for (guint i = 0; uri != NULL && i < TALLY_N_SERVICES; i++)
    {
      g_autoptr (GUri) usual = tally_http_parse_url (presets[i].endpoint);

      if (usual != NULL
          && (presets[i].key_page != NULL ? has_host (uri, g_uri_get_host (usual))
                                          : g_uri_get_port (uri) == g_uri_get_port (usual)))
        return &presets[i];
    }

  return &presets[TALLY_SERVICE_OTHER];
}

static const char *
name_host (GUri *uri)
{
  const TallyPreset *preset = find_by_address (uri);

  if (has_host (uri, OLLAMA_CLOUD_HOST))
    return OLLAMA_CLOUD_NAME;

  return preset->key_page != NULL ? preset->name : g_uri_get_host (uri);
}

const TallyPreset *
tally_presets_get (TallyService service)
{
  g_return_val_if_fail (service < TALLY_N_SERVICES, &presets[TALLY_SERVICE_OTHER]);

  return &presets[service];
}

const TallyPreset *
tally_presets_find (const TallyModelChoice *choice)
{
  g_autoptr (GUri) uri = parse_endpoint (choice);
  const TallyPreset *preset = find_by_address (uri);

  if (choice->provider == TALLY_PROVIDER_ANTHROPIC)
    return &presets[TALLY_SERVICE_ANTHROPIC];
  if (choice->provider == TALLY_PROVIDER_BEDROCK)
    return &presets[TALLY_SERVICE_BEDROCK];

  return preset->provider == choice->provider ? preset : &presets[TALLY_SERVICE_OTHER];
}

const char *
tally_presets_get_key_variable (const TallyModelChoice *choice)
{
  g_autoptr (GUri) uri = parse_endpoint (choice);

  if (uri != NULL && has_host (uri, OLLAMA_CLOUD_HOST))
    return "OLLAMA_API_KEY";

  switch (find_by_address (uri)->service)
    {
    case TALLY_SERVICE_OPENAI:
    case TALLY_SERVICE_OTHER:
      return "OPENAI_API_KEY";
    case TALLY_SERVICE_GEMINI:
      return "GEMINI_API_KEY";
    case TALLY_SERVICE_OPENROUTER:
      return "OPENROUTER_API_KEY";
    case TALLY_SERVICE_LM_STUDIO:
      return "LM_API_TOKEN";
    case TALLY_SERVICE_VLLM:
      /* Many other servers use its port. */
      return g_getenv ("VLLM_API_KEY") != NULL ? "VLLM_API_KEY" : "OPENAI_API_KEY";
    default:
      return NULL;
    }
}

gboolean
tally_presets_is_own_address (const TallyModelChoice *choice)
{
  g_autoptr (GUri) uri = parse_endpoint (choice);
  g_autofree char *origin = uri != NULL ? tally_http_dup_origin (uri) : NULL;
  const TallyPreset *preset = find_by_address (uri);

  if (uri == NULL || choice->provider == TALLY_PROVIDER_LOCAL)
    return TRUE;
  if (choice->provider == TALLY_PROVIDER_BEDROCK)
    return g_regex_match_simple (BEDROCK_ORIGIN_PATTERN, origin, G_REGEX_RAW, 0);
  if (!g_str_equal (g_uri_get_scheme (uri), "https")
      || strchr (origin + strlen ("https:"), ':') != NULL)
    return FALSE;
  if (has_host (uri, OLLAMA_CLOUD_HOST))
    return choice->provider == TALLY_PROVIDER_OPENAI;

  return preset->key_page != NULL && preset->provider == choice->provider;
}

void
tally_destination_init (TallyDestination *self, const TallyModelChoice *choice)
{
  g_autoptr (GUri) uri = parse_endpoint (choice);

  *self = (TallyDestination){ .is_local = choice->provider == TALLY_PROVIDER_LOCAL };
  if (self->is_local)
    return;

  if (uri == NULL)
    {
      /* A region, or nothing, stands for the provider's own address. */
      if (choice->provider != TALLY_PROVIDER_OPENAI && strchr (choice->endpoint, '/') == NULL)
        self->name = g_strdup (tally_presets_find (choice)->name);
    }
  else if (!tally_http_is_loopback (g_uri_get_host (uri)))
    {
      self->name = g_strdup (name_host (uri));
      self->is_unencrypted = g_str_equal (g_uri_get_scheme (uri), "http");
    }
  else if (g_regex_match_simple (OLLAMA_CLOUD_TAG_PATTERN, choice->model, G_REGEX_CASELESS, 0))
    self->name = g_strdup (OLLAMA_CLOUD_NAME);
  else
    self->is_local = TRUE;
}

void
tally_destination_clear (TallyDestination *self)
{
  g_clear_pointer (&self->name, g_free);
}
