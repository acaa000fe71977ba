#include "config.h"

#include "core/tally-attachment-order.h"
#include "run/tally-chat-private.h"
#include "store/tally-assets.h"

/* Keeps the agent's own files among a chat's attachments. */

static const char *
get_use (JsonObject *asset)
{
  return g_str_equal (tally_json_get_string (asset, "use"), TALLY_USE_CHAT) ? TALLY_USE_CHAT
                                                                            : TALLY_USE_CODE;
}

/* Equal for files that would make the same attachment. */
static char *
dup_identity (JsonObject *asset)
{
  return g_strjoin ("/", tally_json_get_string (asset, "sha256"), get_use (asset),
                    tally_json_get_string (asset, "name"), NULL);
}

static void
follow_uploads (TallyChat *self, GHashTable *missing)
{
  GListModel *uploads = tally_chat_get_uploads (self);

  for (guint i = 0; i < g_list_model_get_n_items (uploads); i++)
    {
      g_autoptr (TallyUpload) upload = g_list_model_get_item (uploads, i);
      const char *identity = tally_upload_get_agent_file (upload);

      if (identity != NULL && !g_hash_table_remove (missing, identity))
        tally_upload_cancel (upload);
    }
}

static gboolean
follow_attachments (TallyChat *self, GHashTable *missing, GError **error)
{
  GListModel *attachments = tally_conversation_get_attachments (tally_chat_get_conversation (self));

  for (guint i = g_list_model_get_n_items (attachments); i-- > 0;)
    {
      g_autoptr (TallyEvent) attachment = g_list_model_get_item (attachments, i);

      if (tally_attachment_is_agents (attachment)
          && !g_hash_table_remove (missing,
                                   tally_event_get_string (attachment, TALLY_AGENT_FILE_FIELD))
          && !tally_chat_detach (self, tally_event_get_string (attachment, "name"), error))
        return FALSE;
    }

  return TRUE;
}

gboolean
tally_chat_follow_own_files (TallyChat *self, GError **error)
{
  TallyStore *store = tally_upload_queue_get_store (tally_chat_get_upload_queue (self));
  JsonArray *assets = tally_agent_get_files (tally_chat_get_agent (self));
  g_autoptr (GHashTable) missing = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (guint i = 0; i < tally_json_get_length (assets); i++)
    g_hash_table_add (missing, dup_identity (tally_json_get_object_at (assets, i)));

  if (!follow_attachments (self, missing, error))
    return FALSE;
  follow_uploads (self, missing);

  for (guint i = 0; i < tally_json_get_length (assets); i++)
    {
      JsonObject *asset = tally_json_get_object_at (assets, i);
      g_autofree char *identity = dup_identity (asset);
      g_autoptr (GFile) file = tally_assets_dup_file (store, asset);
      g_autoptr (TallyUpload) upload = tally_upload_new_own (file, get_use (asset), identity);

      if (g_hash_table_remove (missing, identity))
        tally_upload_queue_add (tally_chat_get_upload_queue (self), upload,
                                g_task_new (self, NULL, NULL, NULL));
    }

  return TRUE;
}
