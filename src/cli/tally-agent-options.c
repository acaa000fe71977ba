#include "config.h"

#include "cli/tally-agent-options.h"

#include "cli/tally-command.h"
#include "run/tally-agents.h"

#include <glib/gi18n.h>

#define NOT_GIVEN G_MININT64

static gboolean
apply_limit (TallyAgent *agent, const char *property, gint64 value, GError **error)
{
  g_autofree char *flag = g_strconcat ("--", property, NULL);

  return value == NOT_GIVEN || tally_agent_set_limit (agent, property, value, flag, error);
}

gboolean
tally_agent_options_parse (
    TallyAgentOptions *self, int argc, char **argv, const GOptionEntry *entries, GError **error)
{
  const GOptionEntry limits[] = {
    { "step-timeout", 0, 0, G_OPTION_ARG_INT64, &self->step_timeout_s,
      N_ ("Time limit for one step"), "SECONDS" },
    { "memory", 0, 0, G_OPTION_ARG_INT64, &self->memory_mb, N_ ("Memory limit for the code"),
      "MB" },
    { "max-steps", 0, 0, G_OPTION_ARG_INT64, &self->max_steps, N_ ("Most steps for one question"),
      "N" },
    { "call-style", 0, 0, G_OPTION_ARG_FILENAME, &self->call_style,
      N_ ("How the model sends its code"), "auto|native|fenced" },
    { "allow-calls", 0, 0, G_OPTION_ARG_NONE, &self->allow_calls,
      N_ ("Allow the function calls that the window would ask about") },
  };
  g_autoptr (GArray) all = g_array_new (TRUE, FALSE, sizeof (GOptionEntry));

  for (const GOptionEntry *entry = entries; entry->long_name != NULL; entry++)
    g_array_append_vals (all, entry, 1);
  g_array_append_vals (all, limits, G_N_ELEMENTS (limits));

  self->step_timeout_s = self->memory_mb = self->max_steps = NOT_GIVEN;
  return tally_command_parse (argc, argv, &g_array_index (all, GOptionEntry, 0),
                              tally_model_options_new_group (&self->model), error);
}

/* Nobody has reviewed a file's model, so an unusual one is named before it is used. */
static void
caution_of_file (const TallyAgentOptions *self, const TallyModelChoice *model)
{
  g_autofree char *caution = tally_agent_file_dup_caution (model);

  if (caution != NULL && (model->is_foreign || self->model.model == NULL))
    tally_print_message ("%s", caution);
  if (model->is_foreign)
    tally_print_message (
        "%s",
        _ ("To send it a key from the environment, give the address yourself with --endpoint."));
}

TallyAgentFile *
tally_command_load_agent_file (TallyStore *store,
                               const char *path,
                               TallyAgentFileScope scope,
                               TallyAgentRecord **record,
                               GError **error)
{
  TallyAgentFile *file = tally_agent_file_load (store, path, scope, error);

  if (file == NULL)
    return NULL;

  /* A misspelt "instruction" would otherwise go unnoticed. */
  for (guint i = 0; i < file->left_out->len; i++)
    tally_print_message (_ ("Not carried over from the agent file: %s"),
                         (const char *) file->left_out->pdata[i]);

  *record = tally_agent_record_new (TALLY_FILE_AGENT_ID, file->agent, file->agent);
  return file;
}

TallyAgent *
tally_command_resolve_agent (TallyStore *store,
                             const char *wanted,
                             TallyConversation *resumed,
                             TallyAgentRecord **record,
                             GError **error)
{
  g_autoptr (TallyAgentFile) file = NULL;

  if (!tally_agents_is_file (wanted))
    return tally_agents_resolve (store, wanted, resumed, record, error);

  file = tally_command_load_agent_file (store, wanted, TALLY_AGENT_FILE_AGENT_ONLY, record, error);
  return file != NULL ? g_object_ref (file->agent) : NULL;
}

TallyAgent *
tally_agent_options_apply (const TallyAgentOptions *self,
                           TallyAgentRecord *record,
                           TallyAgent *agent,
                           GError **error)
{
  g_autoptr (TallyAgent) copy = tally_agent_with_options (agent, &self->model);

  if (g_str_equal (tally_agent_record_get_id (record), TALLY_FILE_AGENT_ID))
    caution_of_file (self, tally_agent_get_model (copy));
  if (tally_agent_get_version (agent) == 0 && tally_agent_record_get_unprepared (record))
    tally_print_message ("%s", _ ("This agent has saved changes that are not prepared yet. It runs "
                                  "as it was last prepared."));

  if (!apply_limit (copy, "step-timeout", self->step_timeout_s, error)
      || !apply_limit (copy, "memory", self->memory_mb, error)
      || !apply_limit (copy, "max-steps", self->max_steps, error)
      || (self->call_style != NULL
          && !tally_agent_set_option (copy, "call-style", self->call_style, "--call-style", error)))
    return NULL;

  return g_steal_pointer (&copy);
}

TallyConsentPolicy
tally_agent_options_get_policy (const TallyAgentOptions *self)
{
  return self->allow_calls ? TALLY_CONSENT_ALLOW : TALLY_CONSENT_DECLINE;
}

void
tally_agent_options_clear (TallyAgentOptions *self)
{
  tally_model_options_clear (&self->model);
  g_free (self->call_style);
}
