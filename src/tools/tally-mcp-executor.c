#include "config.h"

#include "tools/tally-mcp-executor.h"

#include "base/tally-background.h"
#include "tools/tally-mcp-client.h"
#include "tools/tally-mcp-reply.h"

#define TALLY_TYPE_MCP_EXECUTOR (tally_mcp_executor_get_type ())
G_DECLARE_FINAL_TYPE (TallyMcpExecutor, tally_mcp_executor, TALLY, MCP_EXECUTOR, GObject)

struct _TallyMcpExecutor
{
  GObject parent_instance;

  TallyMcpClient *client;
};

static void executor_iface_init (TallyExecutorInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE (TallyMcpExecutor,
                               tally_mcp_executor,
                               G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (TALLY_TYPE_EXECUTOR, executor_iface_init))

typedef struct
{
  char *response;
  GStrv secrets;
} Reading;

static void
reading_free (Reading *reading)
{
  g_free (reading->response);
  g_strfreev (reading->secrets);
  g_free (reading);
}

static void
read_in_thread (GTask *task, gpointer source, gpointer task_data, GCancellable *cancellable)
{
  Reading *reading = task_data;
  GError *error = NULL;
  JsonObject *reply = tally_mcp_read_call (reading->response, reading->secrets, &error);

  if (reply != NULL)
    g_task_return_pointer (task, reply, (GDestroyNotify) json_object_unref);
  else
    g_task_return_error (task, error);
}

/* The thread's task has no source, as the thread could be the last to let go of one. */
static void
read_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  GError *error = NULL;
  JsonObject *reply = g_task_propagate_pointer (G_TASK (result), &error);

  if (reply == NULL)
    g_task_return_error (task, error);
  else
    g_task_return_pointer (task, reply, (GDestroyNotify) json_object_unref);
}

static void
called_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  g_autoptr (GTask) work = NULL;
  TallyMcpClient *client = TALLY_MCP_CLIENT (source);
  GError *error = NULL;
  Reading reading = { tally_mcp_client_request_finish (client, result, &error) };

  if (reading.response == NULL)
    {
      g_task_return_error (task, error);
      return;
    }

  reading.secrets = tally_mcp_client_dup_secrets (client);
  work = g_task_new (NULL, NULL, read_cb, g_steal_pointer (&task));
  g_task_set_task_data (work, g_memdup2 (&reading, sizeof reading), (GDestroyNotify) reading_free);
  tally_run_in_thread (work, read_in_thread);
}

static void
invoke_async (TallyExecutor *executor,
              const TallyInvocation *invocation,
              GCancellable *cancellable,
              GAsyncReadyCallback callback,
              gpointer user_data)
{
  GTask *task = g_task_new (executor, cancellable, callback, user_data);
  g_autoptr (JsonObject) params =
      tally_json_new ("s:name", invocation->function->name, "o:arguments",
                      tally_json_copy (invocation->arguments), NULL);

  g_task_set_source_tag (task, invoke_async);
  tally_mcp_client_request_async (TALLY_MCP_EXECUTOR (executor)->client, "tools/call", params,
                                  cancellable, called_cb, task);
}

static void
tally_mcp_executor_finalize (GObject *object)
{
  g_object_unref (TALLY_MCP_EXECUTOR (object)->client);

  G_OBJECT_CLASS (tally_mcp_executor_parent_class)->finalize (object);
}

static void
executor_iface_init (TallyExecutorInterface *iface)
{
  iface->invoke_async = invoke_async;
}

static void
tally_mcp_executor_class_init (TallyMcpExecutorClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = tally_mcp_executor_finalize;
}

static void
tally_mcp_executor_init (TallyMcpExecutor *self)
{
}

TallyExecutor *
tally_mcp_executor_new (const TallyActionGroup *group)
{
  TallyMcpExecutor *self = g_object_new (TALLY_TYPE_MCP_EXECUTOR, NULL);

  self->client = tally_mcp_client_new (group);
  return TALLY_EXECUTOR (self);
}
