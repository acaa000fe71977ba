#pragma once

#include <adwaita.h>

/* Two children: side by side from `fold-width` pixels on, where the first gets `share` of the
 * width, and otherwise one above the other. A hidden child leaves all the room to the other. */
#define TALLY_TYPE_PAIR (tally_pair_get_type ())
G_DECLARE_FINAL_TYPE (TallyPair, tally_pair, TALLY, PAIR, GtkWidget)

/* Which of the two is on top while they are stacked. */
void tally_pair_set_second_on_top (TallyPair *self, gboolean second_on_top);
