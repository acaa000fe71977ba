#pragma once

#include "core/tally-conversation.h"

/* Conversations made by hand. */

#define ADD(conversation, kind, ...)                                                               \
  turns_add (conversation, tally_event_new (kind, __VA_ARGS__, NULL))

/* Takes over the event. */
void turns_add (TallyConversation *conversation, TallyEvent *new_event);

TallyConversation *turns_begin (const char *question);

/* Each of these two has a reply of 100 tokens in and 10 out. The answer goes through the check. */
void turns_add_step (TallyConversation *conversation, const char *output);
void turns_answer (TallyConversation *conversation, const char *text);

JsonArray *turns_list (const char *only_item);
