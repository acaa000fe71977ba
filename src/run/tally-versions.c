#include "config.h"

#include "run/tally-versions.h"

#include "base/tally-text.h"

#include <glib/gi18n.h>

static TallyAgent *
copy_version (const TallyVersion *version, const TallyAlias *alias)
{
  TallyAgent *agent = tally_agent_copy (version->agent);

  /* An alias that has moved on no longer names it. */
  if (alias != NULL && alias->number == version->number)
    tally_agent_set_version (agent, version->number, alias->name);

  return agent;
}

static char *
list_choices (GPtrArray *versions, GPtrArray *aliases)
{
  GString *choices = g_string_new (TALLY_DRAFT_NAME);

  for (guint i = versions->len; i-- > 0;)
    g_string_append_printf (choices, ", %u", ((TallyVersion *) versions->pdata[i])->number);
  for (guint i = 0; i < aliases->len; i++)
    g_string_append_printf (choices, ", %s", ((TallyAlias *) aliases->pdata[i])->name);

  return g_string_free (choices, FALSE);
}

static gboolean
load (TallyStore *store,
      TallyAgentRecord *record,
      GPtrArray **versions,
      GPtrArray **aliases,
      GError **error)
{
  const char *id = tally_agent_record_get_id (record);

  return (*versions = tally_store_list_versions (store, id, error)) != NULL
         && (*aliases = tally_store_list_aliases (store, id, error)) != NULL;
}

TallyAgent *
tally_versions_dup_agent (TallyStore *store,
                          TallyAgentRecord *record,
                          const char *which,
                          GError **error)
{
  g_autoptr (GPtrArray) versions = NULL;
  g_autoptr (GPtrArray) aliases = NULL;
  g_autofree char *choices = NULL;
  TallyVersion *version;
  TallyAlias *alias;
  guint64 number = 0;

  if (tally_text_equal_caseless (which, TALLY_DRAFT_NAME))
    return tally_agent_copy (tally_agent_record_get_prepared (record));

  if (!load (store, record, &versions, &aliases, error))
    return NULL;

  alias = tally_aliases_find (aliases, which);
  g_ascii_string_to_unsigned (which, 10, 1, G_MAXUINT, &number, NULL);
  version = tally_versions_find (versions, alias != NULL ? alias->number : number);
  if (version != NULL)
    return copy_version (version, alias);

  choices = list_choices (versions, aliases);
  g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
               _ ("“%s” has no version or alias “%s”. It has: %s."),
               tally_agent_get_name (tally_agent_record_get_saved (record)), which, choices);
  return NULL;
}

/* The latest event that tells who the chat was with, or NULL. */
static TallyEvent *
find_last_exchange (TallyConversation *conversation)
{
  for (guint i = tally_conversation_get_length (conversation); i-- > 0;)
    {
      TallyEvent *event = tally_conversation_get_event (conversation, i);
      TallyEventKind kind = tally_event_get_kind (event);

      if (kind == TALLY_EVENT_QUESTION || kind == TALLY_EVENT_ANSWER)
        return event;
    }

  return NULL;
}

TallyAgent *
tally_versions_dup_agent_of_chat (TallyStore *store,
                                  TallyAgentRecord *record,
                                  TallyConversation *conversation,
                                  GError **error)
{
  TallyEvent *last = find_last_exchange (conversation);
  g_autoptr (GPtrArray) versions = NULL;
  g_autoptr (GPtrArray) aliases = NULL;
  TallyVersion *version;

  if (last == NULL || tally_event_get_int (last, "agent_version") == 0
      || !g_str_equal (tally_conversation_get_agent_id (conversation),
                       tally_agent_record_get_id (record)))
    return tally_agent_copy (tally_agent_record_get_prepared (record));

  if (!load (store, record, &versions, &aliases, error))
    return NULL;

  /* A store without agents gets the built-in one under its old ID, and that counts from 1 again. */
  version = tally_versions_find (versions, tally_event_get_int (last, "agent_version"));
  if (version == NULL || version->published_us > tally_event_get_time_us (last))
    return tally_agent_copy (tally_agent_record_get_prepared (record));

  return copy_version (version,
                       tally_aliases_find (aliases, tally_event_get_string (last, "agent_alias")));
}

JsonObject *
tally_versions_stamp (JsonObject *fields, TallyAgent *agent)
{
  if (tally_agent_get_version (agent) > 0)
    json_object_set_int_member (fields, "agent_version", tally_agent_get_version (agent));
  if (*tally_agent_get_alias (agent) != '\0')
    json_object_set_string_member (fields, "agent_alias", tally_agent_get_alias (agent));

  return fields;
}

void
tally_versions_restore (TallyAgentRecord *record, TallyAgent *agent)
{
  guint n_settings;
  g_autofree GParamSpec **settings =
      g_object_class_list_properties (G_OBJECT_GET_CLASS (agent), &n_settings);

  for (guint i = 0; i < n_settings; i++)
    {
      g_auto (GValue) value = G_VALUE_INIT;

      g_object_get_property (G_OBJECT (agent), settings[i]->name, &value);
      if (!g_str_equal (settings[i]->name, "name"))
        g_object_set_property (G_OBJECT (tally_agent_record_get_draft (record)), settings[i]->name,
                               &value);
    }
}
