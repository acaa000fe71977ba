#pragma once

#include "run/tally-runtime.h"
#include "run/tally-text-call.h"
#include "run/tally-transcript.h"

/* Judging a model's conduct by what it has done so far in the conversation. */

/* The call that the model means to make in a reply's text, or NULL. Code that it only shows to the
 * user is no call. */
TallyTextCall *tally_conduct_find_call (TallyConversation *conversation,
                                        TallyRuntime *runtime,
                                        const char *text);

/* How often the latest call has been made with the same result, from the event at `start` on.
 * A failing call counts wherever it stood; one that succeeded only when nothing came between. */
guint tally_conduct_count_repeats (TallyConversation *conversation, guint start);

/* Whether the model is sent a picture. */
gboolean tally_conduct_sees_picture (TallyConversation *conversation);

/* The call to make in place of a reply with these `calls`, where it passes over the tool that it
 * had to begin with; or NULL. */
TallyToolCall *tally_conduct_new_opening (TallyConversation *conversation,
                                          TallyRuntime *runtime,
                                          GPtrArray *calls);
