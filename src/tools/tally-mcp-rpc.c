#include "config.h"

#include "tools/tally-mcp-rpc.h"

#include "tools/tally-mcp-lines.h"
#include "tools/tally-mcp-transport.h"

/* A server that asks without reading gets no more answers than this. */
#define MAX_BACKLOG_BYTES (1 << 20)
#define MAX_ID_BYTES 1024

struct _TallyMcpRpc
{
  GObject parent_instance;

  /* After the server's end this is NULL, and `end` says why. */
  TallyMcpTransport *transport;
  GError *end;
  /* Of Request. Each keeps this object alive. */
  GQueue requests;
  gint64 last_id;
};

G_DEFINE_FINAL_TYPE (TallyMcpRpc, tally_mcp_rpc, G_TYPE_OBJECT)

typedef struct
{
  GTask *task;
  gint64 id;
  gboolean is_initialize;
  /* Fires when it is cancelled or overdue. */
  GSource *limit;
} Request;

static GTask *
take_request (TallyMcpRpc *self, Request *request)
{
  GTask *task = request->task;

  g_queue_remove (&self->requests, request);
  g_source_destroy (request->limit);
  g_source_unref (request->limit);
  g_free (request);

  return task;
}

static JsonObject *
new_message (const char *method, JsonObject *params)
{
  return tally_json_new ("s:jsonrpc", "2.0", "s:method", method, "o:params",
                         params != NULL ? json_object_ref (params) : NULL, NULL);
}

/* We declare no capabilities, so a ping is all that a server may ask. */
static void
answer_server (TallyMcpRpc *self, const char *raw_id, const char *raw_method)
{
  g_autofree char *text = NULL;
  g_autoptr (JsonObject) response = NULL;

  if (strlen (raw_id) > MAX_ID_BYTES
      || tally_mcp_transport_get_backlog (self->transport) > MAX_BACKLOG_BYTES)
    return;

  text = g_strdup_printf ("{\"jsonrpc\":\"2.0\",\"id\":%s}", raw_id);
  response = tally_json_parse_object (text, -1, NULL);
  if (response == NULL)
    return;

  if (g_str_equal (raw_method, "\"ping\""))
    json_object_set_object_member (response, "result", json_object_new ());
  else
    json_object_set_object_member (response, "error",
                                   tally_json_new ("i:code", (gint64) TALLY_RPC_METHOD_NOT_FOUND,
                                                   "s:message", "Method not found", NULL));
  tally_mcp_transport_send (self->transport, response);
}

static Request *
find_request (TallyMcpRpc *self, const char *raw_id)
{
  /* Some servers give a number back as a string. */
  gint64 id = g_ascii_strtoll (raw_id + (*raw_id == '"'), NULL, 10);

  for (GList *link = self->requests.head; link != NULL; link = link->next)
    if (((Request *) link->data)->id == id)
      return link->data;

  return NULL;
}

static void
take_line (TallyMcpRpc *self, const char *line)
{
  g_autofree char *version = tally_mcp_dup_raw_member (line, "jsonrpc");
  g_autofree char *id = tally_mcp_dup_raw_member (line, "id");
  g_autofree char *method = tally_mcp_dup_raw_member (line, "method");
  Request *request;

  /* Something printed by mistake, or a notification. */
  if (version == NULL || id == NULL)
    return;

  if (method != NULL)
    answer_server (self, id, method);
  else if ((request = find_request (self, id)) != NULL)
    {
      g_autoptr (GTask) task = take_request (self, request);

      g_task_return_pointer (task, g_strdup (line), g_free);
    }
}

static void
receive_cb (GPtrArray *lines, const GError *error, gpointer user_data)
{
  g_autoptr (TallyMcpRpc) self = g_object_ref (user_data);

  if (error == NULL)
    {
      for (guint i = 0; i < lines->len; i++)
        take_line (self, lines->pdata[i]);
      return;
    }

  self->end = g_error_copy (error);
  g_clear_pointer (&self->transport, tally_mcp_transport_free);
  while (self->requests.head != NULL)
    {
      g_autoptr (GTask) task = take_request (self, self->requests.head->data);

      g_task_return_error (task, g_error_copy (error));
    }
}

static gboolean
given_up_cb (GCancellable *cancellable, gpointer user_data)
{
  Request *request = user_data;
  TallyMcpRpc *self = g_task_get_source_object (request->task);
  g_autoptr (JsonObject) params = tally_json_new ("i:requestId", request->id, NULL);
  g_autoptr (GTask) task = NULL;

  /* The protocol forbids cancelling that one. */
  if (!request->is_initialize)
    tally_mcp_rpc_notify (self, "notifications/cancelled", params);

  task = take_request (self, request);
  if (!g_task_return_error_if_cancelled (task))
    g_task_return_new_error (task, G_IO_ERROR, G_IO_ERROR_TIMED_OUT, "%s", g_strerror (ETIMEDOUT));

  return G_SOURCE_REMOVE;
}

static void
tally_mcp_rpc_finalize (GObject *object)
{
  TallyMcpRpc *self = TALLY_MCP_RPC (object);

  g_clear_pointer (&self->transport, tally_mcp_transport_free);
  g_clear_error (&self->end);

  G_OBJECT_CLASS (tally_mcp_rpc_parent_class)->finalize (object);
}

static void
tally_mcp_rpc_class_init (TallyMcpRpcClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = tally_mcp_rpc_finalize;
}

static void
tally_mcp_rpc_init (TallyMcpRpc *self)
{
}

TallyMcpRpc *
tally_mcp_rpc_new (const TallyActionGroup *group, const char *const *secrets, GError **error)
{
  g_autoptr (TallyMcpRpc) self = g_object_new (TALLY_TYPE_MCP_RPC, NULL);

  self->transport = tally_mcp_transport_new (group, secrets, receive_cb, self, error);
  return self->transport != NULL ? g_steal_pointer (&self) : NULL;
}

gboolean
tally_mcp_rpc_is_open (TallyMcpRpc *self)
{
  return self->transport != NULL && tally_mcp_transport_is_open (self->transport);
}

void
tally_mcp_rpc_notify (TallyMcpRpc *self, const char *method, JsonObject *params)
{
  g_autoptr (JsonObject) message = new_message (method, params);

  if (self->transport != NULL)
    tally_mcp_transport_send (self->transport, message);
}

void
tally_mcp_rpc_request_async (TallyMcpRpc *self,
                             const char *method,
                             JsonObject *params,
                             guint timeout_ms,
                             GCancellable *cancellable,
                             GAsyncReadyCallback callback,
                             gpointer user_data)
{
  g_autoptr (GTask) task = g_task_new (self, cancellable, callback, user_data);
  g_autoptr (JsonObject) message = new_message (method, params);
  Request *request;

  g_task_set_source_tag (task, tally_mcp_rpc_request_async);
  if (g_task_return_error_if_cancelled (task))
    return;
  if (self->transport == NULL)
    {
      g_task_return_error (task, g_error_copy (self->end));
      return;
    }

  request = g_new (Request, 1);
  *request =
      (Request){ g_steal_pointer (&task), ++self->last_id, g_str_equal (method, "initialize"),
                 tally_mcp_watch_limit (cancellable, timeout_ms, given_up_cb, request) };
  g_queue_push_tail (&self->requests, request);

  json_object_set_int_member (message, "id", request->id);
  tally_mcp_transport_send (self->transport, message);
}

char *
tally_mcp_rpc_request_finish (TallyMcpRpc *self, GAsyncResult *result, GError **error)
{
  g_return_val_if_fail (g_task_is_valid (result, self), NULL);

  return g_task_propagate_pointer (G_TASK (result), error);
}

GSource *
tally_mcp_watch_limit (GCancellable *cancellable,
                       guint timeout_ms,
                       GCancellableSourceFunc function,
                       gpointer user_data)
{
  GSource *source = g_cancellable_source_new (cancellable);

  if (timeout_ms > 0)
    {
      g_autoptr (GSource) timer = g_timeout_source_new (timeout_ms);

      g_source_set_dummy_callback (timer);
      g_source_add_child_source (source, timer);
    }
  g_source_set_callback (source, G_SOURCE_FUNC (function), user_data, NULL);
  g_source_attach (source, NULL);

  return source;
}
