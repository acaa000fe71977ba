#include "config.h"

#include "tools/tally-http-executor.h"

#include "base/tally-background.h"
#include "net/tally-aws-profiles.h"
#include "net/tally-aws-signature.h"
#include "net/tally-http.h"
#include "tools/tally-action-secrets.h"
#include "tools/tally-function-event.h"
#include "tools/tally-http-reply.h"

#include <glib/gi18n.h>

enum
{
  ARN_PARTITION = 1,
  ARN_REGION = 3,
};

struct _TallyHttpExecutor
{
  GObject parent_instance;

  TallyActionGroup *group;
};

static void executor_iface_init (TallyExecutorInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE (TallyHttpExecutor,
                               tally_http_executor,
                               G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (TALLY_TYPE_EXECUTOR, executor_iface_init))

typedef struct
{
  char *event;
  SoupMessage *message;
  /* Some of it may have left this computer. */
  gboolean started;
  TallyHttpReply reply;
} Post;

static void
post_free (Post *post)
{
  g_free (post->event);
  g_clear_object (&post->message);
  g_free (post->reply.charset);
  g_string_free (post->reply.body, TRUE);
  g_strfreev (post->reply.secrets);
  g_free (post);
}

static const TallyActionGroup *
get_group (GTask *task)
{
  return TALLY_HTTP_EXECUTOR (g_task_get_source_object (task))->group;
}

static void
return_unsent (GTask *task, const char *message)
{
  g_task_return_new_error (task, G_IO_ERROR, G_IO_ERROR_NOT_CONNECTED, "%s", message);
}

static void
read_in_thread (GTask *task, gpointer source, gpointer task_data, GCancellable *cancellable)
{
  GError *error = NULL;
  JsonObject *reply = tally_http_reply_read (&((Post *) task_data)->reply, &error);

  if (reply != NULL)
    g_task_return_pointer (task, reply, (GDestroyNotify) json_object_unref);
  else
    g_task_return_error (task, error);
}

static gboolean
received_cb (const char *bytes, gsize length, gpointer task)
{
  Post *post = g_task_get_task_data (task);

  return g_string_append_len (post->reply.body, bytes, (gssize) length)->len
         <= TALLY_ACTION_MAX_REPLY_BYTES;
}

static void
read_reply (GTask *task)
{
  Post *post = g_task_get_task_data (task);
  SoupMessageHeaders *headers = soup_message_get_response_headers (post->message);
  g_autoptr (GHashTable) parameters = NULL;

  if (soup_message_headers_get_content_type (headers, &parameters) != NULL)
    post->reply.charset = g_strdup (g_hash_table_lookup (parameters, "charset"));
  post->reply.status = soup_message_get_status (post->message);
  post->reply.crashed = soup_message_headers_get_one (headers, "X-Amz-Function-Error") != NULL;

  g_clear_object (&post->message);
  tally_run_in_thread (task, read_in_thread);
}

/* The session takes an early end of the connection for the end of the body. */
static gboolean
is_cut_short (Post *post)
{
  SoupMessageHeaders *headers = soup_message_get_response_headers (post->message);

  return soup_message_get_status (post->message) != SOUP_STATUS_NO_CONTENT
         && soup_message_headers_get_encoding (headers) == SOUP_ENCODING_CONTENT_LENGTH
         && soup_message_headers_get_content_length (headers) > (goffset) post->reply.body->len;
}

static void
posted_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  Post *post = g_task_get_task_data (task);
  g_autoptr (GError) error = NULL;
  g_autofree char *refusal = tally_http_send_finish (result, &error);
  g_autofree char *limit =
      g_format_size_full (TALLY_ACTION_MAX_REPLY_BYTES, G_FORMAT_SIZE_IEC_UNITS);

  g_signal_handlers_disconnect_by_data (post->message, post);
  g_string_append (post->reply.body, refusal ?: "");

  if (post->reply.body->len > TALLY_ACTION_MAX_REPLY_BYTES)
    g_task_return_new_error (task, G_IO_ERROR, G_IO_ERROR_MESSAGE_TOO_LARGE,
                             _ ("The function’s reply is larger than %s. Ask it for less at once."),
                             limit);
  else if (error == NULL && !is_cut_short (post))
    read_reply (task);
  else if (error == NULL || post->started)
    g_task_return_new_error (task, G_IO_ERROR, G_IO_ERROR_CONNECTION_CLOSED,
                             _ ("The connection ended before the function’s reply was complete."));
  else
    g_task_return_new_error (task, G_IO_ERROR, G_IO_ERROR_NOT_CONNECTED,
                             _ ("Could not reach %s: %s"),
                             g_uri_get_host (soup_message_get_uri (post->message)), error->message);
}

static void
starting_cb (SoupMessage *message, Post *post)
{
  post->started = TRUE;
}

/* On status 421 the session would send the request again. */
static void
misdirected_cb (SoupMessage *message, Post *post)
{
  g_signal_stop_emission_by_name (message, "got-body");
}

/* Over a connection of its own, which is never one that a session would retry on. */
static void
send_once (GTask *task)
{
  Post *post = g_task_get_task_data (task);

  soup_message_add_flags (post->message, SOUP_MESSAGE_NO_REDIRECT);
  soup_message_disable_feature (post->message, SOUP_TYPE_AUTH_MANAGER);
  /* Uncompressed, the reply can be held to its stated length. */
  soup_message_disable_feature (post->message, SOUP_TYPE_CONTENT_DECODER);
  soup_message_add_status_code_handler (post->message, "got-body", SOUP_STATUS_MISDIRECTED_REQUEST,
                                        G_CALLBACK (misdirected_cb), post);
  g_signal_connect (post->message, "starting", G_CALLBACK (starting_cb), post);
  tally_http_send_async (post->message, NULL, received_cb, g_task_get_cancellable (task), posted_cb,
                         g_object_ref (task));
}

static void
token_found_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  Post *post = g_task_get_task_data (task);
  g_autofree char *token = tally_action_secret_lookup_finish (result);
  g_autofree char *header = g_strconcat ("Bearer ", token, NULL);

  post->reply.secrets = g_strdupv ((char *[]){ token, NULL });
  if (token == NULL || tally_http_set_secret_header (post->message, "Authorization", header))
    send_once (task);
  else
    return_unsent (
        task, _ ("The action group’s token has characters that cannot be sent. Enter it again."));
}

static void
credentials_found_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  Post *post = g_task_get_task_data (task);
  const TallyActionGroup *group = get_group (task);
  g_autoptr (GError) error = NULL;
  g_autoptr (TallyAwsCredentials) keys = tally_aws_credentials_find_finish (result, &error);
  g_auto (GStrv) arn = g_strsplit (group->target, ":", -1);
  g_autoptr (GDateTime) now = g_date_time_new_now_utc ();

  if (keys != NULL
      && tally_aws_sign (post->message, post->event, keys, arn[ARN_REGION], "lambda", now))
    {
      post->reply.secrets =
          g_strdupv ((char *[]){ keys->access_key, keys->secret_key, keys->session_token, NULL });
      send_once (task);
    }
  else if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_PERMISSION_DENIED))
    return_unsent (task, error->message);
  else
    /* The other messages send the user to the model's settings. */
    g_task_return_new_error (
        task, G_IO_ERROR, G_IO_ERROR_NOT_CONNECTED,
        _ ("Could not sign in to AWS with the profile “%s”. Check the action group’s AWS profile. "
           "Single sign-on and roles need version 2 of the AWS CLI."),
        tally_aws_choose_profile (group->profile));
}

static SoupMessage *
new_message (const TallyActionGroup *group, const char *event)
{
  g_autofree char *url = group->kind == TALLY_EXECUTOR_LAMBDA ? tally_lambda_dup_url (group->target)
                                                              : g_strdup (group->target);
  g_autoptr (GUri) uri = tally_http_parse_url (url);
  g_autoptr (GBytes) body = g_bytes_new (event, strlen (event));
  SoupMessage *message = uri != NULL ? soup_message_new_from_uri (SOUP_METHOD_POST, uri) : NULL;

  if (message != NULL)
    soup_message_set_request_body_from_bytes (message, "application/json", body);

  return message;
}

static void
tally_http_executor_invoke_async (TallyExecutor *executor,
                                  const TallyInvocation *invocation,
                                  GCancellable *cancellable,
                                  GAsyncReadyCallback callback,
                                  gpointer user_data)
{
  const TallyActionGroup *group = TALLY_HTTP_EXECUTOR (executor)->group;
  const char *fault = tally_action_target_find_fault (group->kind, group->target);
  g_autoptr (GTask) task = g_task_new (executor, cancellable, callback, user_data);
  Post *post = g_new0 (Post, 1);

  post->event = tally_function_event_write (group, invocation);
  post->message = fault == NULL ? new_message (group, post->event) : NULL;
  post->reply = (TallyHttpReply){ .kind = group->kind, .body = g_string_new (NULL) };

  g_task_set_source_tag (task, tally_http_executor_invoke_async);
  /* A reply that has come counts, and so does knowing that nothing was sent. */
  g_task_set_check_cancellable (task, FALSE);
  g_task_set_task_data (task, post, (GDestroyNotify) post_free);

  if (post->message == NULL)
    return_unsent (task, fault
                             ?: _ ("The action group’s address is not valid. For Lambda, check "
                                   "AWS_ENDPOINT_URL_LAMBDA and AWS_ENDPOINT_URL."));
  else if (group->kind == TALLY_EXECUTOR_LAMBDA)
    tally_aws_credentials_find_async (group->profile, cancellable, credentials_found_cb,
                                      g_steal_pointer (&task));
  else
    tally_action_secret_lookup_async (group, NULL, cancellable, token_found_cb,
                                      g_steal_pointer (&task));
}

static void
executor_iface_init (TallyExecutorInterface *iface)
{
  iface->invoke_async = tally_http_executor_invoke_async;
}

static void
tally_http_executor_finalize (GObject *object)
{
  tally_action_group_free (TALLY_HTTP_EXECUTOR (object)->group);

  G_OBJECT_CLASS (tally_http_executor_parent_class)->finalize (object);
}

static void
tally_http_executor_class_init (TallyHttpExecutorClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = tally_http_executor_finalize;
}

static void
tally_http_executor_init (TallyHttpExecutor *self)
{
}

TallyExecutor *
tally_http_executor_new (const TallyActionGroup *group)
{
  TallyHttpExecutor *self = g_object_new (TALLY_TYPE_HTTP_EXECUTOR, NULL);

  self->group = tally_action_group_copy (group);

  return TALLY_EXECUTOR (self);
}

static const char *
get_domain (const char *partition)
{
  static const char *const domains[][2] = {
    { "aws-cn", "amazonaws.com.cn" },  { "aws-eusc", "amazonaws.eu" },
    { "aws-iso", "c2s.ic.gov" },       { "aws-iso-b", "sc2s.sgov.gov" },
    { "aws-iso-e", "cloud.adc-e.uk" }, { "aws-iso-f", "csp.hci.ic.gov" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (domains); i++)
    if (g_str_equal (domains[i][0], partition))
      return domains[i][1];

  return "amazonaws.com";
}

char *
tally_lambda_dup_url (const char *arn)
{
  g_auto (GStrv) fields = g_strsplit (arn, ":", -1);
  g_autofree char *usual = g_strdup_printf ("https://lambda.%s.%s", fields[ARN_REGION],
                                            get_domain (fields[ARN_PARTITION]));
  const char *base = tally_aws_getenv ("AWS_ENDPOINT_URL_LAMBDA") ?: tally_aws_getenv ("AWS_ENDPOINT_URL") ?: usual;
  g_autofree char *name = g_uri_escape_string (arn, NULL, FALSE);

  return g_strconcat (base, g_str_has_suffix (base, "/") ? "" : "/", "2015-03-31/functions/", name,
                      "/invocations", NULL);
}
