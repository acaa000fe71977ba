#pragma once

#include "core/tally-event.h"
#include "run/tally-literals.h"

/* The values that the model typed into a call, and that may come back as they are. */

GHashTable *tally_typed_new (void);

/* A function's arguments, each as a result: it proves nothing by coming back, even as a percentage.
 */
GHashTable *tally_typed_new_from_call (TallyEvent *call);

/* Only settings and results are kept, and of one value the first. */
void tally_typed_note (GHashTable *self, double value, TallyLiteralRole role);

/* For a value that was not kept, a lesser role than those. `self` may be NULL. */
TallyLiteralRole tally_typed_get_role (GHashTable *self, double value);
