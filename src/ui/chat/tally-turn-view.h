#pragma once

#include "run/tally-chat.h"

#include <adwaita.h>

/* A question and what came of it. Its buttons use the action chat.resume. */
#define TALLY_TYPE_TURN_VIEW (tally_turn_view_get_type ())
G_DECLARE_FINAL_TYPE (TallyTurnView, tally_turn_view, TALLY, TURN_VIEW, GtkBox)

/* Shows the turn whose question is at `position`, as far as it has got. */
TallyTurnView *tally_turn_view_new (TallyChat *chat, guint position);

guint tally_turn_view_get_position (TallyTurnView *self);

/* Shows what has happened since. Only the latest turn follows the chat's work and has buttons. */
void tally_turn_view_update (TallyTurnView *self);

/* What asks the user about a call, or NULL. */
GtkWidget *tally_turn_view_get_consent_card (TallyTurnView *self);

/* Opens the step of one of its events, and selects `line` of it unless that is 0. Gives the widget
 * to scroll to. */
GtkWidget *tally_turn_view_reveal (TallyTurnView *self, TallyEvent *event, guint line);
