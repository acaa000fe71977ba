#pragma once

#include "core/tally-conversation.h"

/* The stored replies of functions, which later code finds in input/. Each is an object with name,
 * path and size. It comes as the `input` of a result event, or among the `replies` of a repeated
 * call, which brings them along from an earlier chat.
 *
 * The result of run_python has the names of those that it opened as `replies_read`. */

/* Those that the code of `call` had, or with NULL all, oldest first. The events own them. */
GPtrArray *tally_replies_list (TallyConversation *conversation, TallyEvent *call);

/* Adds those that one event brings to such a list. */
void tally_replies_follow (GPtrArray *replies, TallyEvent *event);

/* Whether an attachment that is in force, or a reply, has this name in input/. */
gboolean tally_input_name_is_taken (TallyConversation *conversation, const char *name);
