#include "config.h"

#include "run/tally-toolbox.h"

#include "run/tally-documents.h"
#include "tools/tally-actions.h"
#include "tools/tally-knowledge-base.h"

static gboolean
index_cb (gpointer store, JsonArray *assets, const TallyWatch *watch, GError **error)
{
  return tally_documents_index_all (store, assets, watch, error);
}

static JsonArray *
search_cb (
    gpointer store, JsonArray *assets, const char *query, const TallyWatch *watch, GError **error)
{
  return tally_documents_search_watched (store, assets, query, watch, error);
}

GPtrArray *
tally_toolbox_list (const TallyToolbox *self, TallyAgent *agent)
{
  GPtrArray *tools = g_ptr_array_new_with_free_func (g_object_unref);

  if (self->interpreter != NULL && tally_agent_get_code_interpreter (agent))
    g_ptr_array_add (tools, g_object_ref (self->interpreter));
  tally_actions_add_tools (tools, agent, self->conversation, self->consent);

  if (tally_json_get_length (tally_agent_get_documents (agent)) > 0)
    g_ptr_array_add (tools, tally_knowledge_base_new (&(TallyLibrary){ index_cb, search_cb },
                                                      G_OBJECT (self->store),
                                                      tally_agent_get_documents (agent),
                                                      tally_agent_get_documents_about (agent)));

  return tools;
}
