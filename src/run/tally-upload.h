#pragma once

#include "core/tally-conversation.h"

/* A file that is being copied into a conversation and read.
 * Read-only properties: name, and progress from 0 to 1. */
#define TALLY_TYPE_UPLOAD (tally_upload_get_type ())
G_DECLARE_FINAL_TYPE (TallyUpload, tally_upload, TALLY, UPLOAD, GObject)

TallyUpload *tally_upload_new (GFile *file, const char *use);

/* One of the agent's own files. The getter gives its `identity`, and NULL for any other upload. */
TallyUpload *tally_upload_new_own (GFile *file, const char *use, const char *identity);
const char *tally_upload_get_agent_file (TallyUpload *self);

/* See tally_chat_reread_async(). */
TallyUpload *tally_upload_new_reread (const char *name, const char *sheet, JsonObject *choices);
gboolean tally_upload_is_reread_of (TallyUpload *self, const char *name);

const char *tally_upload_get_name (TallyUpload *self);
/* The path of the delimited text that is being read as a table, or NULL. */
const char *tally_upload_get_table_path (TallyUpload *self);
double tally_upload_get_progress (TallyUpload *self);

/* The attach call then ends with G_IO_ERROR_CANCELLED. */
void tally_upload_cancel (TallyUpload *self);

/* Gives the attachment event, for the caller to append. */
void tally_upload_run_async (TallyUpload *self,
                             TallyConversation *conversation,
                             GAsyncReadyCallback callback,
                             gpointer user_data);
TallyEvent *tally_upload_run_finish (TallyUpload *self, GAsyncResult *result, GError **error);

/* The name that a file gets as an attachment. `file` may be NULL. */
char *tally_dup_readable_name (GFile *file);
