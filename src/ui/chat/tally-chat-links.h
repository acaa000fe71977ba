#pragma once

#include "core/tally-conversation.h"

#include <gtk/gtk.h>

/* What the links in an answer do. `position` is that of a TallySpan. */

/* The event that a number came from. Where no turn shows it, a toast says what it is, and the
 * result is NULL. */
TallyEvent *tally_follow_source_link (GtkWidget *widget,
                                      TallyConversation *conversation,
                                      int position);

void tally_follow_file_link (GtkWidget *widget, TallyConversation *conversation, guint position);
