#include "config.h"

#include "run/tally-chat-private.h"

#include <glib/gi18n.h>

void
tally_chat_attach_async (
    TallyChat *self, GFile *file, const char *use, GAsyncReadyCallback callback, gpointer user_data)
{
  g_autoptr (TallyUpload) upload = tally_upload_new (file, use);

  /* They come first, and keep their names. The question tries again, and reports a failure. */
  if (!tally_chat_get_busy (self))
    tally_chat_follow_own_files (self, NULL);
  tally_upload_queue_add (tally_chat_get_upload_queue (self), upload,
                          g_task_new (self, NULL, callback, user_data));
  tally_chat_warm_up_python (self);
}

void
tally_chat_reread_async (TallyChat *self,
                         const char *name,
                         const char *sheet,
                         JsonObject *choices,
                         GAsyncReadyCallback callback,
                         gpointer user_data)
{
  g_autoptr (TallyUpload) upload = tally_upload_new_reread (name, sheet, choices);

  tally_upload_queue_cancel (tally_chat_get_upload_queue (self), name);
  tally_upload_queue_add (tally_chat_get_upload_queue (self), upload,
                          g_task_new (self, NULL, callback, user_data));
}

gboolean
tally_chat_attach_finish (TallyChat *self, GAsyncResult *result, GError **error)
{
  return g_task_propagate_boolean (G_TASK (result), error);
}

gboolean
tally_chat_detach (TallyChat *self, const char *name, GError **error)
{
  tally_upload_queue_cancel (tally_chat_get_upload_queue (self), name);

  return tally_chat_append (self, tally_event_new (TALLY_EVENT_DETACHMENT, "s:name", name, NULL),
                            error);
}

gboolean
tally_chat_reattach (TallyChat *self, TallyEvent *attachment, GError **error)
{
  const char *name = tally_event_get_string (attachment, "name");

  if (tally_conversation_get_attachment (tally_chat_get_conversation (self), name) != NULL)
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_EXISTS,
                   _ ("Another file named “%s” is attached now."), name);
      return FALSE;
    }

  return tally_chat_append (self,
                            tally_event_new_full (TALLY_EVENT_ATTACHMENT, g_get_real_time (),
                                                  tally_event_get_fields (attachment)),
                            error);
}
