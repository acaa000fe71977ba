#include "config.h"

#include "run/tally-toolbox.h"

#include "tools/tally-actions.h"

GPtrArray *
tally_toolbox_list (const TallyToolbox *self, TallyAgent *agent)
{
  GPtrArray *tools = g_ptr_array_new_with_free_func (g_object_unref);

  if (self->interpreter != NULL && tally_agent_get_code_interpreter (agent))
    g_ptr_array_add (tools, g_object_ref (self->interpreter));
  tally_actions_add_tools (tools, agent, self->conversation, self->consent);

  return tools;
}
