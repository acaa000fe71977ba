#pragma once

#include "run/tally-chat.h"
#include "run/tally-runtime.h"
#include "run/tally-upload-queue.h"

/* For the other files of this folder. */

TallyRuntime *tally_chat_get_runtime (TallyChat *self);
TallyUploadQueue *tally_chat_get_upload_queue (TallyChat *self);

/* Takes over the event. */
gboolean tally_chat_append (TallyChat *self, TallyEvent *new_event, GError **error);

/* Unless the chat is busy or closed, or its agent runs no code. */
void tally_chat_warm_up_python (TallyChat *self);

/* Starts to attach those of the agent's own files that the chat lacks, and takes away those that
 * the agent no longer has. Only between turns. */
gboolean tally_chat_follow_own_files (TallyChat *self, GError **error);

/* As a Prepare, without the check. A running turn keeps the agent that it started with. */
void tally_chat_set_agent (TallyChat *self, TallyAgent *agent);
