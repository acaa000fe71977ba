#include "config.h"

#include "tools/tally-executor.h"

G_DEFINE_INTERFACE (TallyExecutor, tally_executor, G_TYPE_OBJECT)

static void
tally_executor_default_init (TallyExecutorInterface *iface)
{
}

void
tally_executor_invoke_async (TallyExecutor *self,
                             const TallyInvocation *invocation,
                             GCancellable *cancellable,
                             GAsyncReadyCallback callback,
                             gpointer user_data)
{
  g_return_if_fail (TALLY_IS_EXECUTOR (self));

  TALLY_EXECUTOR_GET_IFACE (self)->invoke_async (self, invocation, cancellable, callback,
                                                 user_data);
}

JsonObject *
tally_executor_invoke_finish (TallyExecutor *self, GAsyncResult *result, GError **error)
{
  g_return_val_if_fail (g_task_is_valid (result, self), NULL);

  return g_task_propagate_pointer (G_TASK (result), error);
}
