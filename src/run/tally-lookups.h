#pragma once

#include "run/tally-copied-numbers.h"
#include "tools/tally-past-steps.h"

/* What the steps of a method (see tally-method.h) took from functions and from the knowledge base.
 * A repetition calls and searches nothing, so it brings that along, and says how old it is. */
typedef struct _TallyLookups TallyLookups;

/* It tells `numbers`, which it borrows, what was looked up. */
TallyLookups *tally_lookups_new (TallyConversation *conversation, TallyCopiedNumbers *numbers);
void tally_lookups_free (TallyLookups *self);

/* Reads on, up to and with this call. */
void tally_lookups_advance (TallyLookups *self, TallyEvent *call);

/* Gives the method's `call` for that step its replies, quoted and looked_up_us. */
void tally_lookups_describe (TallyLookups *self, TallyPastStep *step, JsonObject *call);

/* The replies of all the method's calls, which own them. */
GPtrArray *tally_lookups_list_replies (JsonObject *method);

/* Copies their files from the method's folder to another, and changes their paths. It blocks. */
gboolean tally_lookups_copy_replies (JsonObject *method, const char *folder, GError **error);

/* Hands what describe() gave a method's `call` on to the `fields` of the event that repeats it as
 * step `number`, and adds what the user must know to `warnings`. */
void tally_lookups_repeat (JsonObject *call, guint number, JsonObject *fields, GPtrArray *warnings);

/* Says that nothing is looked up again; or NULL, if nothing was. */
char *tally_lookups_dup_note (JsonObject *method);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TallyLookups, tally_lookups_free)
