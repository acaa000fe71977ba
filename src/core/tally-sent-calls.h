#pragma once

#include "core/tally-conversation.h"

/* A branch forgets the rest of the turn that it revises, but what functions did there stays done.
 * So the revised question or call has `sent_before`: [{destination, group, function, arguments}].
 */

/* Whether the fields of two calls would send the same to the same place. */
gboolean tally_calls_are_same (JsonObject *a, JsonObject *b);

/* Gives `revised`, the fields that replace the event at `position`, their sent_before. */
void tally_sent_calls_hand_on (TallyConversation *conversation,
                               guint position,
                               JsonObject *revised);

/* Whether an earlier version of its turn may have sent the same. */
gboolean tally_sent_calls_contain (TallyConversation *conversation, TallyEvent *call);
