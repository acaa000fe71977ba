#pragma once

#include "run/tally-runtime.h"
#include "run/tally-text-call.h"

/* Whether `found`, in the reply `text`, is a call with effects that the model is only reporting,
 * proposing or passing on. */
gboolean tally_call_is_quoted (TallyConversation *conversation,
                               TallyRuntime *runtime,
                               const char *text,
                               const TallyTextCall *found);

/* Whether the words that have begun after it could still show that, so all must be heard. */
gboolean tally_call_awaits_comment (TallyRuntime *runtime,
                                    const char *text,
                                    const TallyTextCall *found);
