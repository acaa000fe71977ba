#pragma once

#include "core/tally-event.h"

#include <gtk/gtk.h>

/* The passages that a search of the knowledge base found, each with its document and page. */
GtkWidget *tally_search_view_new (TallyEvent *result);
