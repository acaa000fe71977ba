#include "config.h"

#include "tools/tally-mcp-client.h"
#include "tools/tally-mcp-executor.h"
#include "tools/tally-mcp-reply.h"
#include "tools/tally-mcp-rpc.h"

#include <glib/gi18n.h>

/* These also end a list whose pages go round in a circle. */
#define MAX_TOOLS 1000
#define MAX_PAGES 1000

typedef struct
{
  GPtrArray *functions;
  GHashTable *names;
  guint n_left_out, n_pages, timeout_s;
  /* Cancelled by `limit`, when the caller cancels or the time is up. */
  GCancellable *stop;
  GSource *limit;
} Listing;

static void request_page (GTask *task, TallyMcpClient *client, const char *cursor);

static void
listing_free (Listing *listing)
{
  g_source_destroy (listing->limit);
  g_source_unref (listing->limit);
  g_object_unref (listing->stop);
  g_hash_table_unref (listing->names);
  g_ptr_array_unref (listing->functions);
  g_free (listing);
}

static gboolean
limit_cb (GCancellable *cancellable, gpointer stop)
{
  g_cancellable_cancel (stop);
  return G_SOURCE_REMOVE;
}

static void
add_tools (Listing *listing, JsonArray *tools, GStrv secrets)
{
  for (guint i = 0; i < tally_json_get_length (tools) && listing->functions->len <= MAX_TOOLS; i++)
    {
      g_autoptr (TallyFunction) function =
          tally_mcp_read_tool (tally_json_get_object_at (tools, i), secrets);

      listing->n_left_out += function == NULL;
      if (function != NULL && g_hash_table_add (listing->names, g_strdup (function->name)))
        g_ptr_array_add (listing->functions, g_steal_pointer (&function));
    }
}

static void
page_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  Listing *listing = g_task_get_task_data (task);
  TallyMcpClient *client = TALLY_MCP_CLIENT (source);
  g_autoptr (GError) error = NULL;
  g_autofree char *response = tally_mcp_client_request_finish (client, result, &error);
  g_auto (GStrv) secrets = tally_mcp_client_dup_secrets (client);
  g_autoptr (JsonObject) page =
      response != NULL ? tally_mcp_read_result (response, secrets, &error) : NULL;
  const char *cursor = tally_json_get_string (page, "nextCursor");

  add_tools (listing, tally_json_get_array (page, "tools"), secrets);

  /* Where it was the caller who cancelled, the task says so instead. */
  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    g_task_return_new_error (
        task, G_IO_ERROR, G_IO_ERROR_TIMED_OUT,
        _ ("The program did not list its tools within %u s. Check that it is an MCP server for "
           "standard input and output, or allow it more time."),
        listing->timeout_s);
  else if (page == NULL)
    g_task_return_error (task, g_steal_pointer (&error));
  else if (listing->functions->len > MAX_TOOLS || ++listing->n_pages > MAX_PAGES)
    g_task_return_new_error (task, G_IO_ERROR, G_IO_ERROR_MESSAGE_TOO_LARGE,
                             _ ("The MCP server’s list of tools goes on past the limit of %d."),
                             MAX_TOOLS);
  else if (*cursor != '\0')
    request_page (task, client, cursor);
  else
    g_task_return_pointer (task, g_ptr_array_ref (listing->functions),
                           (GDestroyNotify) g_ptr_array_unref);
}

static void
request_page (GTask *task, TallyMcpClient *client, const char *cursor)
{
  Listing *listing = g_task_get_task_data (task);
  g_autoptr (JsonObject) params = tally_json_new ("s:cursor", cursor, NULL);

  tally_mcp_client_request_async (client, "tools/list", params, listing->stop, page_cb,
                                  g_object_ref (task));
}

void
tally_mcp_list_async (const TallyActionGroup *group,
                      GCancellable *cancellable,
                      GAsyncReadyCallback callback,
                      gpointer user_data)
{
  g_autoptr (GTask) task = g_task_new (NULL, cancellable, callback, user_data);
  g_autoptr (TallyMcpClient) client = tally_mcp_client_new (group);
  Listing listing = {
    .functions = g_ptr_array_new_with_free_func ((GDestroyNotify) tally_function_free),
    .names = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL),
    .timeout_s = group->timeout_s,
    .stop = g_cancellable_new (),
  };

  listing.limit =
      tally_mcp_watch_limit (cancellable, group->timeout_s * 1000, limit_cb, listing.stop);
  g_task_set_source_tag (task, tally_mcp_list_async);
  g_task_set_task_data (task, g_memdup2 (&listing, sizeof listing), (GDestroyNotify) listing_free);
  if (!g_task_return_error_if_cancelled (task))
    request_page (task, client, NULL);
}

GPtrArray *
tally_mcp_list_finish (GAsyncResult *result, guint *n_left_out, GError **error)
{
  g_return_val_if_fail (g_async_result_is_tagged (result, tally_mcp_list_async), NULL);

  *n_left_out = ((Listing *) g_task_get_task_data (G_TASK (result)))->n_left_out;
  return g_task_propagate_pointer (G_TASK (result), error);
}
