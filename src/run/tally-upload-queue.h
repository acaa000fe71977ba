#pragma once

#include "run/tally-upload.h"
#include "store/tally-store.h"

/* Reads a conversation's uploads one after another, and appends their attachments. */
typedef struct _TallyUploadQueue TallyUploadQueue;

/* Called when an upload has ended and left the queue, before its task returns. */
typedef void (*TallyUploadFunc) (TallyUpload *upload, const GError *error, gpointer user_data);

/* With `has_branches`, a table's earlier readings are kept, since a branch may need them. */
TallyUploadQueue *tally_upload_queue_new (TallyStore *store,
                                          TallyConversation *conversation,
                                          gboolean has_branches,
                                          TallyUploadFunc ended,
                                          gpointer user_data);
void tally_upload_queue_free (TallyUploadQueue *self);

TallyStore *tally_upload_queue_get_store (TallyUploadQueue *self);

/* Of TallyUpload. The first is being read. */
GListModel *tally_upload_queue_get_uploads (TallyUploadQueue *self);
gboolean tally_upload_queue_is_empty (TallyUploadQueue *self);

/* Takes over `task`, which returns a boolean and must keep the queue alive. */
void tally_upload_queue_add (TallyUploadQueue *self, TallyUpload *upload, GTask *task);

/* Cancels the re-readings of one attachment or, given NULL, every upload. */
void tally_upload_queue_cancel (TallyUploadQueue *self, const char *name);
