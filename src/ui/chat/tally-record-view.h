#pragma once

#include "run/tally-chat.h"

#include <adwaita.h>

/* A chat that is over, to be read and not carried on. It is as tall as its turns. */
#define TALLY_TYPE_RECORD_VIEW (tally_record_view_get_type ())
G_DECLARE_FINAL_TYPE (TallyRecordView, tally_record_view, TALLY, RECORD_VIEW, GtkBox)

GtkWidget *tally_record_view_new (TallyStore *store,
                                  TallyConversation *conversation,
                                  TallyAgent *agent);
