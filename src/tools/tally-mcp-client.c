#include "config.h"

#include "tools/tally-mcp-client.h"

#include "base/tally-text.h"
#include "tools/tally-action-secrets.h"
#include "tools/tally-mcp-reply.h"
#include "tools/tally-mcp-rpc.h"

#include <glib/gi18n.h>

#define PING_PATIENCE_MS 2000
#define MAX_VERSION_CHARS 40
#define UNSUPPORTED_VERSION (-32022)
#define META_PREFIX "io.modelcontextprotocol/"
/* This revision has no handshake: each request says what it speaks. */
#define STATELESS_VERSION "2026-07-28"

/* We offer the first. Tools work alike in all of them. */
static const char *const handshake_versions[] = { "2025-11-25", "2025-06-18", "2025-03-26",
                                                  "2024-11-05", NULL };

struct _TallyMcpClient
{
  GObject parent_instance;

  TallyActionGroup *group;
  GPtrArray *secrets;
  /* The run that has shaken hands, or NULL. */
  TallyMcpRpc *rpc;
  gboolean stateless;
  /* A request was given up, and the server may still be busy with it. */
  gboolean in_doubt;
};

G_DEFINE_FINAL_TYPE (TallyMcpClient, tally_mcp_client, G_TYPE_OBJECT)

typedef struct
{
  char *method;
  JsonObject *params;
  /* Those looked up so far. */
  GPtrArray *secrets;
  gboolean sent;
} Errand;

static void start_server (GTask *task);

static void
errand_free (Errand *errand)
{
  g_free (errand->method);
  json_object_unref (errand->params);
  g_ptr_array_unref (errand->secrets);
  g_free (errand);
}

static JsonObject *
describe_client (void)
{
  return tally_json_new ("s:name", "sandtally", "s:version", PACKAGE_VERSION, NULL);
}

static void
answered_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  TallyMcpClient *self = g_task_get_source_object (task);
  GError *error = NULL;
  char *response = tally_mcp_rpc_request_finish (TALLY_MCP_RPC (source), result, &error);

  self->in_doubt = response == NULL;
  if (response != NULL)
    g_task_return_pointer (task, response, g_free);
  else
    g_task_return_error (task, error);
}

static void
send_request (GTask *task)
{
  TallyMcpClient *self = g_task_get_source_object (task);
  Errand *errand = g_task_get_task_data (task);

  errand->sent = TRUE;
  if (self->stateless)
    json_object_set_object_member (
        errand->params, "_meta",
        tally_json_new ("s:" META_PREFIX "protocolVersion", STATELESS_VERSION,
                        "o:" META_PREFIX "clientInfo", describe_client (),
                        "o:" META_PREFIX "clientCapabilities", json_object_new (), NULL));

  tally_mcp_rpc_request_async (self->rpc, errand->method, errand->params, 0,
                               g_task_get_cancellable (task), answered_cb, g_object_ref (task));
}

static gboolean
wants_no_handshake (const char *response)
{
  g_autoptr (JsonObject) message = tally_json_parse_object (response, -1, NULL);
  JsonObject *refusal = tally_json_get_object (message, "error");
  JsonArray *supported =
      tally_json_get_array (tally_json_get_object (refusal, "data"), "supported");
  gint64 code = tally_json_get_int (refusal, "code");

  for (guint i = 0; code == UNSUPPORTED_VERSION && i < tally_json_get_length (supported); i++)
    if (g_str_equal (tally_json_get_string_at (supported, i), STATELESS_VERSION))
      return TRUE;

  return code == TALLY_RPC_METHOD_NOT_FOUND;
}

static gboolean
finish_handshake (TallyMcpClient *self, TallyMcpRpc *rpc, const char *response, GError **error)
{
  g_auto (GStrv) secrets = tally_mcp_client_dup_secrets (self);
  g_autoptr (JsonObject) result = tally_mcp_read_result (response, secrets, error);
  g_autofree char *safe = tally_action_secrets_hide (
      tally_json_get_string (result, "protocolVersion"), (const char *const *) secrets);
  g_autofree char *version = tally_text_shorten (safe, MAX_VERSION_CHARS);

  if (result == NULL)
    return FALSE;

  if (!g_strv_contains (handshake_versions, version))
    {
      g_set_error (
          error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED,
          _ ("The MCP server speaks version “%s” of the protocol, which Sandtally does not know."),
          version);
      return FALSE;
    }

  tally_mcp_rpc_notify (rpc, "notifications/initialized", NULL);
  return TRUE;
}

static void
initialized_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  TallyMcpClient *self = g_task_get_source_object (task);
  TallyMcpRpc *rpc = TALLY_MCP_RPC (source);
  GError *error = NULL;
  g_autofree char *response = tally_mcp_rpc_request_finish (rpc, result, &error);
  gboolean stateless = response != NULL && wants_no_handshake (response);

  if (response == NULL || (!stateless && !finish_handshake (self, rpc, response, &error)))
    {
      g_task_return_error (task, error);
      return;
    }

  g_set_object (&self->rpc, rpc);
  self->stateless = stateless;
  send_request (task);
}

static void
secret_found_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  TallyMcpClient *self = g_task_get_source_object (task);
  Errand *errand = g_task_get_task_data (task);
  char *secret = tally_action_secret_lookup_finish (result);

  if (secret == NULL)
    {
      g_task_return_new_error (task, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                               _ ("The MCP server needs the secret %s, which is not in the "
                                  "keyring. Enter it in the action group’s settings."),
                               self->group->secrets[errand->secrets->len]);
      return;
    }

  if (!g_ptr_array_find_with_equal_func (self->secrets, secret, g_str_equal, NULL))
    g_ptr_array_add (self->secrets, g_strdup (secret));
  g_ptr_array_add (errand->secrets, secret);
  start_server (task);
}

static void
start_server (GTask *task)
{
  TallyMcpClient *self = g_task_get_source_object (task);
  Errand *errand = g_task_get_task_data (task);
  GCancellable *cancellable = g_task_get_cancellable (task);
  const char *next_secret = self->group->secrets[errand->secrets->len];
  g_autoptr (TallyMcpRpc) rpc = NULL;
  g_autoptr (JsonObject) params = NULL;
  GError *error = NULL;

  if (g_task_return_error_if_cancelled (task))
    return;

  g_clear_object (&self->rpc);
  if (next_secret != NULL)
    {
      tally_action_secret_lookup_async (self->group, next_secret, cancellable, secret_found_cb,
                                        g_object_ref (task));
      return;
    }

  rpc = tally_mcp_rpc_new (self->group, (const char *const *) errand->secrets->pdata, &error);
  if (rpc == NULL)
    {
      g_task_return_error (task, error);
      return;
    }

  params = tally_json_new ("s:protocolVersion", handshake_versions[0], "o:capabilities",
                           json_object_new (), "o:clientInfo", describe_client (), NULL);
  tally_mcp_rpc_request_async (rpc, "initialize", params, 0, cancellable, initialized_cb,
                               g_object_ref (task));
}

static void
pinged_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  TallyMcpClient *self = g_task_get_source_object (task);
  g_autofree char *response = tally_mcp_rpc_request_finish (TALLY_MCP_RPC (source), result, NULL);

  /* Even a refusal shows that it listens. */
  if (response != NULL && self->rpc != NULL)
    send_request (task);
  else
    start_server (task);
}

static void
tally_mcp_client_finalize (GObject *object)
{
  TallyMcpClient *self = TALLY_MCP_CLIENT (object);

  g_clear_object (&self->rpc);
  tally_action_group_free (self->group);
  g_ptr_array_unref (self->secrets);

  G_OBJECT_CLASS (tally_mcp_client_parent_class)->finalize (object);
}

static void
tally_mcp_client_class_init (TallyMcpClientClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = tally_mcp_client_finalize;
}

/* Its `pdata` is a GStrv, even while it is empty. */
static GPtrArray *
new_string_list (void)
{
  return g_ptr_array_new_null_terminated (1, g_free, TRUE);
}

static void
tally_mcp_client_init (TallyMcpClient *self)
{
  self->secrets = new_string_list ();
}

static void
replace_strings (GStrv *strings, GStrv others)
{
  g_strfreev (*strings);
  *strings = g_strdupv (others);
}

TallyMcpClient *
tally_mcp_client_new (const TallyActionGroup *group)
{
  TallyMcpClient *self = g_object_new (TALLY_TYPE_MCP_CLIENT, NULL);

  self->group = tally_action_group_new (TALLY_EXECUTOR_MCP);
  g_free (self->group->target);
  self->group->target = g_strdup (group->target);
  replace_strings (&self->group->arguments, group->arguments);
  replace_strings (&self->group->environment, group->environment);
  replace_strings (&self->group->secrets, group->secrets);

  return self;
}

void
tally_mcp_client_request_async (TallyMcpClient *self,
                                const char *method,
                                JsonObject *params,
                                GCancellable *cancellable,
                                GAsyncReadyCallback callback,
                                gpointer user_data)
{
  g_autoptr (GTask) task = g_task_new (self, cancellable, callback, user_data);
  Errand errand = { g_strdup (method), json_object_ref (params), new_string_list () };

  g_task_set_source_tag (task, tally_mcp_client_request_async);
  g_task_set_task_data (task, g_memdup2 (&errand, sizeof errand), (GDestroyNotify) errand_free);

  if (self->rpc == NULL || !tally_mcp_rpc_is_open (self->rpc))
    start_server (task);
  else if (self->in_doubt)
    tally_mcp_rpc_request_async (self->rpc, "ping", NULL, PING_PATIENCE_MS, cancellable, pinged_cb,
                                 g_object_ref (task));
  else
    send_request (task);
}

char *
tally_mcp_client_request_finish (TallyMcpClient *self, GAsyncResult *result, GError **error)
{
  g_autoptr (GError) cause = NULL;
  const Errand *errand;
  char *response;

  g_return_val_if_fail (g_task_is_valid (result, self), NULL);

  errand = g_task_get_task_data (G_TASK (result));
  response = g_task_propagate_pointer (G_TASK (result), &cause);

  /* A server that never started has done nothing. */
  if (cause != NULL && !errand->sent && !g_error_matches (cause, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_NOT_CONNECTED, cause->message);
  else if (cause != NULL)
    g_propagate_error (error, g_steal_pointer (&cause));

  return response;
}

GStrv
tally_mcp_client_dup_secrets (TallyMcpClient *self)
{
  return g_strdupv ((GStrv) self->secrets->pdata);
}
