#pragma once

#include "core/tally-agent.h"
#include "ui/actions/tally-form.h"

/* The form of one action group. It emits "saved" once it has put the group into the draft. */
#define TALLY_TYPE_GROUP_EDITOR (tally_group_editor_get_type ())
G_DECLARE_FINAL_TYPE (TallyGroupEditor, tally_group_editor, TALLY, GROUP_EDITOR, TallyForm)

/* Over the window of `widget`. A `position` past the draft's last group makes a new one. */
TallyGroupEditor *tally_group_editor_show (GtkWidget *widget, TallyAgent *draft, guint position);
