#include "config.h"

#include "model/tally-bedrock-model.h"

#include "model/tally-bedrock-endpoint.h"
#include "model/tally-bedrock-reply.h"
#include "model/tally-bedrock-request.h"
#include "net/tally-aws-profiles.h"
#include "net/tally-aws-signature.h"

#include <glib/gi18n.h>

/* Both of Bedrock's hosts sign with this name. */
#define SIGNING_NAME "bedrock"
#define MAX_PAGES 20

struct _TallyBedrockModel
{
  TallyRemoteModel parent_instance;

  char *id;
  TallyBedrockEncoder *encoder;
  /* As they were last found, or NULL. */
  TallyAwsCredentials *credentials;
};

/* The data of each task. */
typedef struct
{
  /* Runs once there is a key or there are credentials. */
  void (*proceed) (GTask *task);
  const char *service;
  char *key;
  /* NULL where the key is used. */
  TallyAwsCredentials *credentials;
  TallyEndpoint *endpoint;

  char *body;
  TallyTextFunc on_text;
  gpointer text_data;

  GPtrArray *ids;
  /* The IDs of the models that write no text. */
  GHashTable *unfit;
  guint n_pages;
} Call;

G_DEFINE_FINAL_TYPE (TallyBedrockModel, tally_bedrock_model, TALLY_TYPE_REMOTE_MODEL)

static void
call_free (Call *call)
{
  g_free (call->key);
  g_clear_pointer (&call->credentials, tally_aws_credentials_unref);
  g_clear_pointer (&call->endpoint, tally_endpoint_unref);
  g_free (call->body);
  g_clear_pointer (&call->ids, g_ptr_array_unref);
  g_clear_pointer (&call->unfit, g_hash_table_unref);
  g_free (call);
}

static const TallyModelChoice *
get_choice (GTask *task)
{
  return tally_remote_model_get_choice (g_task_get_source_object (task));
}

static void
proceed (GTask *task)
{
  Call *call = g_task_get_task_data (task);
  /* An endpoint keeps its key out of messages, which is as good for a session token. */
  const char *secret = call->credentials != NULL ? call->credentials->session_token : call->key;
  GError *error = NULL;

  call->endpoint = tally_bedrock_endpoint_new (get_choice (task), call->service, secret, &error);
  if (call->endpoint == NULL)
    g_task_return_error (task, error);
  else
    call->proceed (task);
}

static void
credentials_found_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  TallyBedrockModel *self = g_task_get_source_object (task);
  Call *call = g_task_get_task_data (task);
  g_autoptr (GError) error = NULL;

  call->credentials = tally_aws_credentials_find_finish (result, &error);
  if (g_task_return_error_if_cancelled (task))
    return;

  if (call->credentials == NULL)
    {
      g_task_return_new_error (task, TALLY_MODEL_ERROR, TALLY_MODEL_ERROR_KEY, "%s",
                               error->message);
      return;
    }

  g_clear_pointer (&self->credentials, tally_aws_credentials_unref);
  self->credentials = tally_aws_credentials_ref (call->credentials);
  proceed (task);
}

/* Takes over what `plan` holds. */
static void
sign_in (GTask *task, const char *key, Call plan)
{
  TallyBedrockModel *self = g_task_get_source_object (task);
  const char *profile = get_choice (task)->profile;
  Call *call = g_memdup2 (&plan, sizeof plan);

  g_task_set_task_data (task, call, (GDestroyNotify) call_free);

  /* A signature comes with the access key's ID and the session token. */
  if (key == NULL && get_choice (task)->is_foreign)
    {
      g_task_return_new_error (task, TALLY_MODEL_ERROR, TALLY_MODEL_ERROR_KEY, "%s",
                               _ ("This address came from an agent file, so your AWS sign-in is "
                                  "not sent to it. If you trust it, enter it yourself in the "
                                  "model settings or with --endpoint."));
      return;
    }

  if (key != NULL && (*profile == '\0' || get_choice (task)->is_foreign))
    call->key = g_strdup (key);
  else if (self->credentials != NULL && tally_aws_credentials_are_worth_keeping (self->credentials))
    call->credentials = tally_aws_credentials_ref (self->credentials);

  if (call->key != NULL || call->credentials != NULL)
    proceed (task);
  else
    tally_aws_credentials_find_async (profile, g_task_get_cancellable (task), credentials_found_cb,
                                      g_object_ref (task));
}

static gboolean
authorize (GTask *task, SoupMessage *message, GError **error)
{
  Call *call = g_task_get_task_data (task);
  g_autoptr (GDateTime) now = g_date_time_new_now_utc ();
  g_autofree char *region = NULL;

  if (call->credentials == NULL)
    return tally_endpoint_add_key (call->endpoint, message, "Authorization", "Bearer ", error);

  region = tally_bedrock_dup_region (get_choice (task), error);
  if (region == NULL)
    return FALSE;
  if (tally_aws_sign (message, call->body, call->credentials, region, SIGNING_NAME, now))
    return TRUE;

  g_set_error_literal (error, TALLY_MODEL_ERROR, TALLY_MODEL_ERROR_KEY,
                       _ ("Your AWS keys contain a line break or another character that no key "
                          "has. Set them up again, or choose another profile."));
  return FALSE;
}

/* Completes `task` where it gives NULL. */
static SoupMessage *
new_message (GTask *task, const char *path, const char *query)
{
  Call *call = g_task_get_task_data (task);
  g_autoptr (SoupMessage) message =
      tally_endpoint_new_plain_message (call->endpoint, path, query, call->body);
  GError *error = NULL;

  if (authorize (task, message, &error))
    return g_steal_pointer (&message);

  g_task_return_error (task, error);
  return NULL;
}

static void
finish_start (GTask *task)
{
  g_task_return_boolean (task, TRUE);
}

static gboolean
refused_cb (GTask *task, const char *refusal)
{
  TallyBedrockModel *self = g_task_get_source_object (task);
  Call *call = g_task_get_task_data (task);
  g_autofree char *text = g_utf8_make_valid (refusal, -1);

  if (tally_bedrock_encoder_learn (self->encoder, call->body, text))
    return TRUE;

  /* They may have been withdrawn before their time. */
  g_clear_pointer (&self->credentials, tally_aws_credentials_unref);
  return FALSE;
}

static void
converse (GTask *task)
{
  TallyBedrockModel *self = g_task_get_source_object (task);
  Call *call = g_task_get_task_data (task);
  gboolean is_streamed = tally_bedrock_encoder_is_streaming (self->encoder);
  g_autofree char *id = g_uri_escape_string (self->id, NULL, FALSE);
  g_autofree char *path = g_strdup_printf ("model/%s/converse%s", id, is_streamed ? "-stream" : "");
  g_autoptr (SoupMessage) message = new_message (task, path, NULL);

  if (message != NULL)
    tally_transfer_stream (
        task, call->endpoint, message, &tally_bedrock_reply_funcs,
        tally_bedrock_reply_new (self->id, is_streamed, call->on_text, call->text_data),
        refused_cb);
}

static void
fetch (GTask *task, const char *path, const char *query, GAsyncReadyCallback callback)
{
  Call *call = g_task_get_task_data (task);
  g_autoptr (SoupMessage) message = new_message (task, path, query);

  if (message != NULL)
    tally_transfer_fetch_async (call->endpoint, message, g_task_get_cancellable (task), callback,
                                g_object_ref (task));
}

/* Completes `task` where it gives NULL. */
static JsonObject *
finish_fetch (GTask *task, GAsyncResult *result)
{
  TallyBedrockModel *self = g_task_get_source_object (task);
  GError *error = NULL;
  JsonObject *page = tally_transfer_fetch_finish (result, &error);

  if (page == NULL)
    {
      g_clear_pointer (&self->credentials, tally_aws_credentials_unref);
      g_task_return_error (task, error);
    }

  return page;
}

static gboolean
lists (JsonObject *model, const char *member, const char *value)
{
  JsonArray *values = tally_json_get_array (model, member);

  for (guint i = 0; i < tally_json_get_length (values); i++)
    if (g_str_equal (tally_json_get_string_at (values, i), value))
      return TRUE;

  return FALSE;
}

static void
profiles_fetched_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  Call *call = g_task_get_task_data (task);
  g_autoptr (JsonObject) page = finish_fetch (task, result);
  g_autoptr (JsonArray) fit = json_array_new ();
  JsonArray *profiles = tally_json_get_array (page, "inferenceProfileSummaries");
  g_autofree char *token =
      g_uri_escape_string (tally_json_get_string (page, "nextToken"), NULL, FALSE);
  g_autofree char *query = g_strconcat ("maxResults=1000&nextToken=", token, NULL);

  if (page == NULL)
    return;

  for (guint i = 0; i < tally_json_get_length (profiles); i++)
    {
      JsonObject *profile = tally_json_get_object_at (profiles, i);
      /* The ID is that of the model, after a prefix such as "us.". */
      const char *dot = strchr (tally_json_get_string (profile, "inferenceProfileId"), '.');

      if (dot != NULL && !g_hash_table_contains (call->unfit, dot + 1))
        json_array_add_object_element (fit, json_object_ref (profile));
    }
  tally_transfer_collect_ids (call->ids, fit, "inferenceProfileId");

  if (*token != '\0' && ++call->n_pages < MAX_PAGES)
    fetch (task, "inference-profiles", query, profiles_fetched_cb);
  else
    tally_transfer_return_ids (task, call->ids);
}

static void
models_fetched_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  Call *call = g_task_get_task_data (task);
  g_autoptr (JsonObject) page = finish_fetch (task, result);
  g_autoptr (JsonArray) fit = json_array_new ();
  JsonArray *models = tally_json_get_array (page, "modelSummaries");

  if (page == NULL)
    return;

  for (guint i = 0; i < tally_json_get_length (models); i++)
    {
      JsonObject *model = tally_json_get_object_at (models, i);

      if (!lists (model, "outputModalities", "TEXT"))
        g_hash_table_add (call->unfit, g_strdup (tally_json_get_string (model, "modelId")));
      else if (lists (model, "inferenceTypesSupported", "ON_DEMAND"))
        json_array_add_object_element (fit, json_object_ref (model));
    }
  tally_transfer_collect_ids (call->ids, fit, "modelId");

  fetch (task, "inference-profiles", "maxResults=1000", profiles_fetched_cb);
}

static void
fetch_models (GTask *task)
{
  Call *call = g_task_get_task_data (task);

  call->ids = g_ptr_array_new_with_free_func (g_free);
  call->unfit = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  fetch (task, "foundation-models", NULL, models_fetched_cb);
}

static TallyEndpoint *
tally_bedrock_model_new_endpoint (TallyRemoteModel *model, const char *key, GError **error)
{
  return tally_bedrock_endpoint_new (tally_remote_model_get_choice (model), "bedrock-runtime", key,
                                     error);
}

static void
tally_bedrock_model_start (GTask *task, TallyEndpoint *endpoint)
{
  sign_in (task, endpoint->key, (Call){ finish_start, "bedrock-runtime" });
}

static char *
tally_bedrock_model_encode (TallyRemoteModel *model, const TallyModelRequest *request)
{
  return tally_bedrock_encode (TALLY_BEDROCK_MODEL (model)->encoder, request);
}

static void
tally_bedrock_model_send (GTask *task,
                          TallyEndpoint *endpoint,
                          const char *body,
                          TallyTextFunc on_text,
                          gpointer text_data)
{
  sign_in (task, endpoint->key,
           (Call){ converse, "bedrock-runtime", .body = g_strdup (body), on_text, text_data });
}

static void
tally_bedrock_model_list (GTask *task, TallyEndpoint *endpoint)
{
  sign_in (task, endpoint->key, (Call){ fetch_models, "bedrock" });
}

static void
tally_bedrock_model_finalize (GObject *object)
{
  TallyBedrockModel *self = TALLY_BEDROCK_MODEL (object);

  g_free (self->id);
  tally_bedrock_encoder_free (self->encoder);
  g_clear_pointer (&self->credentials, tally_aws_credentials_unref);

  G_OBJECT_CLASS (tally_bedrock_model_parent_class)->finalize (object);
}

static void
tally_bedrock_model_class_init (TallyBedrockModelClass *klass)
{
  TallyRemoteModelClass *remote_class = TALLY_REMOTE_MODEL_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = tally_bedrock_model_finalize;
  remote_class->new_endpoint = tally_bedrock_model_new_endpoint;
  remote_class->start = tally_bedrock_model_start;
  remote_class->encode = tally_bedrock_model_encode;
  remote_class->send = tally_bedrock_model_send;
  remote_class->list = tally_bedrock_model_list;
}

static void
tally_bedrock_model_init (TallyBedrockModel *self)
{
}

TallyModel *
tally_bedrock_model_new (const TallyModelChoice *choice)
{
  TallyBedrockModel *self = tally_remote_model_new (TALLY_TYPE_BEDROCK_MODEL, choice);

  self->id = g_strstrip (g_strdup (choice->model));
  self->encoder = tally_bedrock_encoder_new (self->id);

  return TALLY_MODEL (self);
}

const char *const *
tally_bedrock_get_regions (void)
{
  static const char *const regions[] = {
    "us-east-1",      "us-east-2",  "us-west-2",      "ap-northeast-1", "ap-northeast-2",
    "ap-northeast-3", "ap-south-1", "ap-southeast-1", "ap-southeast-2", "ca-central-1",
    "eu-central-1",   "eu-north-1", "eu-west-1",      "eu-west-2",      "eu-west-3",
    "sa-east-1",      NULL,
  };

  return regions;
}

GStrv
tally_bedrock_list_profiles (void)
{
  return tally_aws_list_profiles ();
}
