#pragma once

#include "turns.h"

/* Conversations for the check of an answer. */

void add_step (TallyConversation *conversation, const char *code, const char *output);

/* Gives the answer, for an agent whose instructions say that the tax is 8.5%. */
TallyEvent *check (TallyConversation *conversation, const char *text);

/* `expected` has each marked text, or its note, with a question mark if it is doubted. */
void assert_marks (TallyConversation *conversation,
                   const char *text,
                   gboolean notes,
                   const char *expected);
