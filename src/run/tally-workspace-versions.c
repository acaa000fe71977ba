#include "config.h"

#include "run/tally-workspace-versions.h"

#include "run/tally-versions.h"
#include "run/tally-workspace-private.h"

#include <glib/gi18n.h>

guint
tally_workspace_publish (TallyWorkspace *self, const char *note, GError **error)
{
  TallyStore *store = tally_workspace_get_store (self);
  const char *id = tally_agent_record_get_id (tally_workspace_get_record (self));
  TallyAgent *prepared = tally_agent_record_get_prepared (tally_workspace_get_record (self));
  g_autoptr (GPtrArray) versions = tally_store_list_versions (store, id, error);
  const TallyVersion *latest;
  guint number;

  if (versions == NULL)
    return 0;

  latest = versions->len > 0 ? versions->pdata[0] : NULL;
  if (latest != NULL && tally_agent_equal (latest->agent, prepared))
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_EXISTS,
                   _ ("The same as version %u, so there is nothing to publish."), latest->number);
      return 0;
    }

  number = tally_store_publish_version (store, id, prepared, note, error);
  if (number > 0)
    g_signal_emit_by_name (self, "published");

  return number;
}

gboolean
tally_workspace_chat_with (TallyWorkspace *self, const char *which, GError **error)
{
  TallyAgentRecord *record = tally_workspace_get_record (self);
  g_autoptr (TallyAgent) agent =
      tally_versions_dup_agent (tally_workspace_get_store (self), record, which, error);

  if (agent != NULL)
    tally_workspace_show_agent (self, record, agent, NULL);

  return agent != NULL;
}

void
tally_workspace_use_draft (TallyWorkspace *self)
{
  tally_workspace_switch_agent (
      self, tally_agent_record_get_prepared (tally_workspace_get_record (self)));
}
