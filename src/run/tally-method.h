#pragma once

#include "core/tally-conversation.h"

/* A method is all that it takes to do a conversation's work again, and none of the model's prose.
 * It is a JSON object, and is stored as one:
 *
 *   agent_id
 *   files   for each file that the code had: former_names (what the code calls it), and name and
 *           path (of the latest file to play that part); agent_file, if it is the agent's own
 *   events  in order, each with a kind:
 *           attachment  file (an index); tables, each with former_names, sheet and choices
 *           detachment  file
 *           question    text; n_steps
 *           call        code; midway (it is the start of a step that failed inside a loop);
 *                       copied (numbers in the code that an earlier step had printed).
 *                       If it is the first with them, assumed (factors that the model chose itself)
 *                       and changed_twice (columns).
 *                       After a function or a search, also looked_up_us (the time of the first);
 *                       quoted (numbers in the code that they gave); replies (those that it is the
 *                       first to read, as in tally-replies.h, with function and time_us)
 *
 * Only in memory, it also has `folder`, to which paths are relative, and may have `name`. */

/* Fails if there is nothing to repeat, or no file to replace. A conversation that is itself a
 * repetition, and no more, gives the whole method that it set out with, however far it got. */
JsonObject *tally_method_new (TallyConversation *conversation, GError **error);

guint tally_method_count_steps (JsonObject *method);

/* The code of all its steps. */
char *tally_method_dup_code (JsonObject *method);

/* Gives each table `assumptions` (see tally-assumptions.h) in place of its profile, so that the
 * method no longer needs the old tables. Blocks, and is quick the second time. */
gboolean tally_method_study (JsonObject *method, GCancellable *cancellable, GError **error);

/* A copy without what belongs only in memory. */
JsonObject *tally_method_dup_storable (JsonObject *method);

/* Whether one of its events is of this kind. */
gboolean tally_method_is_kind (JsonObject *event, TallyEventKind kind);
