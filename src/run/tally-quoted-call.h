#pragma once

#include "run/tally-runtime.h"
#include "run/tally-text-call.h"

/* Whether `found`, in the reply `text`, is a call with effects that the model is only reporting,
 * proposing or passing on. */
gboolean tally_call_is_quoted (TallyConversation *conversation,
                               TallyRuntime *runtime,
                               const char *text,
                               const TallyTextCall *found);
