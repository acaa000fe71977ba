#include "config.h"

#include "run/tally-agents.h"

#include "base/tally-text.h"
#include "run/tally-versions.h"

#include <glib/gi18n.h>

#define BUILT_IN_ID "data-analyst"
#define BUILT_IN_NAME N_ ("Data analyst")

static TallyAgentRecord *
add_built_in (TallyStore *store, const char *id, GError **error)
{
  g_autoptr (TallyAgent) agent = g_object_new (
      TALLY_TYPE_AGENT, "name", _ (BUILT_IN_NAME), "description",
      _ ("Answers questions about your spreadsheets, with charts"), "instruction",
      _ ("You are a careful data analyst. Give the result first, with its unit, and mention any "
         "values that you left out."),
      NULL);

  return tally_store_save_agent (store, id, agent, agent, error)
             ? tally_agent_record_new (id, agent, agent)
             : NULL;
}

GPtrArray *
tally_agents_load (TallyStore *store, GError **error)
{
  g_autoptr (GPtrArray) records = tally_store_load_agents (store, error);
  TallyAgentRecord *built_in;

  if (records == NULL || records->len > 0)
    return g_steal_pointer (&records);

  built_in = add_built_in (store, BUILT_IN_ID, error);
  if (built_in == NULL)
    return NULL;

  g_ptr_array_add (records, built_in);
  return g_steal_pointer (&records);
}

TallyAgentRecord *
tally_agents_add_stand_in (TallyStore *store, GError **error)
{
  g_autofree char *unique = g_uuid_string_random ();
  g_autofree char *id = g_strconcat (BUILT_IN_ID "-", unique, NULL);

  return add_built_in (store, id, error);
}

gboolean
tally_agents_is_built_in (TallyAgentRecord *record)
{
  return g_str_has_prefix (tally_agent_record_get_id (record), BUILT_IN_ID);
}

static TallyAgentRecord *
find_built_in (GPtrArray *records)
{
  for (guint i = 0; i < records->len; i++)
    if (tally_agents_is_built_in (records->pdata[i]))
      return records->pdata[i];

  return NULL;
}

TallyAgentRecord *
tally_agents_find_id (GPtrArray *records, const char *id)
{
  for (guint i = 0; i < records->len; i++)
    if (g_strcmp0 (tally_agent_record_get_id (records->pdata[i]), id) == 0)
      return records->pdata[i];

  return NULL;
}

TallyAgentRecord *
tally_agents_find_name (GPtrArray *records, const char *name, GError **error)
{
  TallyAgentRecord *built_in = find_built_in (records);
  g_autoptr (GString) known = g_string_new (NULL);

  if (name == NULL)
    return built_in != NULL ? built_in : records->pdata[0];

  for (guint i = 0; i < records->len; i++)
    {
      const char *own = tally_agent_get_name (tally_agent_record_get_saved (records->pdata[i]));

      if (tally_text_equal_caseless (own, name))
        return records->pdata[i];
      g_string_append_printf (known, "%s%s", i > 0 ? ", " : "", own);
    }

  /* It was stored under its name in the user's language, which scripts cannot know. */
  if (built_in != NULL && tally_text_equal_caseless (name, BUILT_IN_NAME))
    return built_in;

  g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
               _ ("There is no agent named “%s”. Your agents are: %s."), name, known->str);
  return NULL;
}

/* A name may hold a colon of its own, so the whole is tried first. */
static TallyAgentRecord *
find_versioned_name (GPtrArray *records, const char *wanted, const char **which, GError **error)
{
  const char *colon = strrchr (wanted, ':');
  g_autofree char *name = NULL;

  *which = TALLY_DRAFT_NAME;
  if (colon == NULL || tally_agents_find_name (records, wanted, NULL) != NULL)
    return tally_agents_find_name (records, wanted, error);

  *which = colon + 1;
  name = g_strndup (wanted, colon - wanted);
  return tally_agents_find_name (records, name, error);
}

/* A chat notes only the numbers of its versions, so they must be its own agent's. */
static gboolean
check_can_resume (TallyConversation *resumed,
                  TallyAgentRecord *record,
                  TallyAgent *agent,
                  GError **error)
{
  if (resumed == NULL || tally_agent_get_version (agent) == 0
      || g_str_equal (tally_conversation_get_agent_id (resumed),
                      tally_agent_record_get_id (record)))
    return TRUE;

  g_set_error_literal (
      error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT,
      _ ("A chat cannot go on with a version of another agent. Start a new chat."));
  return FALSE;
}

TallyAgent *
tally_agents_resolve (TallyStore *store,
                      const char *wanted,
                      TallyConversation *resumed,
                      TallyAgentRecord **record,
                      GError **error)
{
  g_autoptr (GPtrArray) records = tally_agents_load (store, error);
  g_autofree char *text = wanted != NULL ? g_utf8_make_valid (wanted, -1) : NULL;
  g_autoptr (TallyAgent) agent = NULL;
  const char *which = TALLY_DRAFT_NAME;
  TallyAgentRecord *found = NULL;

  if (records == NULL)
    return NULL;

  if (text == NULL && resumed != NULL)
    found = tally_agents_find_id (records, tally_conversation_get_agent_id (resumed));

  if (found != NULL)
    agent = tally_versions_dup_agent_of_chat (store, found, resumed, error);
  else
    {
      found = text != NULL ? find_versioned_name (records, text, &which, error)
                           : tally_agents_find_name (records, NULL, error);
      if (found != NULL)
        agent = tally_versions_dup_agent (store, found, which, error);
    }

  if (agent == NULL || !check_can_resume (resumed, found, agent, error))
    return NULL;

  *record = g_object_ref (found);
  return g_steal_pointer (&agent);
}

gboolean
tally_agents_is_file (const char *wanted)
{
  const char *extension = wanted != NULL ? strrchr (wanted, '.') : NULL;

  return extension != NULL && g_ascii_strcasecmp (extension, ".json") == 0;
}

TallyAgent *
tally_agent_with_options (TallyAgent *agent, const TallyModelOptions *options)
{
  TallyAgent *copy = tally_agent_copy (agent);
  g_autoptr (TallyModelChoice) model =
      tally_model_options_apply (options, tally_agent_get_model (agent));

  g_object_set (copy, "model", model, NULL);

  return copy;
}
