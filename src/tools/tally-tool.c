#include "config.h"

#include "tools/tally-tool.h"

G_DEFINE_INTERFACE (TallyTool, tally_tool, G_TYPE_OBJECT)

static guint activity_signal;

static void
tally_tool_default_init (TallyToolInterface *iface)
{
  activity_signal = g_signal_new ("activity", TALLY_TYPE_TOOL, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                  NULL, G_TYPE_NONE, 1, G_TYPE_STRING);
}

const TallyToolSpec *
tally_tool_get_spec (TallyTool *self)
{
  g_return_val_if_fail (TALLY_IS_TOOL (self), NULL);

  return TALLY_TOOL_GET_IFACE (self)->get_spec (self);
}

char *
tally_tool_dup_guide (TallyTool *self)
{
  g_return_val_if_fail (TALLY_IS_TOOL (self), NULL);

  return TALLY_TOOL_GET_IFACE (self)->dup_guide (self);
}

char *
tally_tool_explain_attachment (TallyTool *self, TallyEvent *attachment)
{
  TallyToolInterface *iface = TALLY_TOOL_GET_IFACE (self);

  return iface->explain_attachment != NULL ? iface->explain_attachment (self, attachment) : NULL;
}

char *
tally_tool_summarize (TallyTool *self, JsonObject *arguments)
{
  g_return_val_if_fail (TALLY_IS_TOOL (self), NULL);

  return TALLY_TOOL_GET_IFACE (self)->summarize (self, arguments);
}

void
tally_tool_annotate (TallyTool *self, JsonObject *call)
{
  if (TALLY_TOOL_GET_IFACE (self)->annotate != NULL)
    TALLY_TOOL_GET_IFACE (self)->annotate (self, call);
}

void
tally_tool_report (TallyTool *self, const char *activity)
{
  g_signal_emit (self, activity_signal, 0, activity);
}

void
tally_tool_return_result (GTask *task, TallyEvent *result)
{
  GPtrArray *events = g_ptr_array_new_with_free_func (g_object_unref);

  g_ptr_array_add (events, result);
  g_task_return_pointer (task, events, (GDestroyNotify) g_ptr_array_unref);
}

void
tally_tool_start_async (TallyTool *self,
                        GCancellable *cancellable,
                        GAsyncReadyCallback callback,
                        gpointer user_data)
{
  g_return_if_fail (TALLY_IS_TOOL (self));

  TALLY_TOOL_GET_IFACE (self)->start_async (self, cancellable, callback, user_data);
}

gboolean
tally_tool_start_finish (TallyTool *self, GAsyncResult *result, GError **error)
{
  g_return_val_if_fail (g_task_is_valid (result, self), FALSE);

  return g_task_propagate_boolean (G_TASK (result), error);
}

void
tally_tool_call_async (TallyTool *self,
                       JsonObject *arguments,
                       GCancellable *cancellable,
                       GAsyncReadyCallback callback,
                       gpointer user_data)
{
  g_return_if_fail (TALLY_IS_TOOL (self));

  TALLY_TOOL_GET_IFACE (self)->call_async (self, arguments, cancellable, callback, user_data);
}

GPtrArray *
tally_tool_call_finish (TallyTool *self, GAsyncResult *result, GError **error)
{
  g_return_val_if_fail (g_task_is_valid (result, self), NULL);

  return g_task_propagate_pointer (G_TASK (result), error);
}

TallyTool *
tally_tools_find (GPtrArray *tools, const char *name)
{
  TallyTool *aliased = NULL;

  for (guint i = 0; tools != NULL && i < tools->len; i++)
    {
      const TallyToolSpec *spec = tally_tool_get_spec (tools->pdata[i]);

      if (g_str_equal (spec->name, name))
        return tools->pdata[i];
      if (g_strcmp0 (spec->alias, name) == 0)
        aliased = tools->pdata[i];
    }

  return aliased;
}

const TallyToolSpec *
tally_tools_find_opening (GPtrArray *tools)
{
  for (guint i = 0; tools != NULL && i < tools->len; i++)
    if (tally_tool_get_spec (tools->pdata[i])->opening_argument != NULL)
      return tally_tool_get_spec (tools->pdata[i]);

  return NULL;
}
