#pragma once

#include "core/tally-function.h"
#include "ui/actions/tally-form.h"

/* The form of one function. It emits "saved" with a valid TallyFunction, and closes. */
#define TALLY_TYPE_FUNCTION_EDITOR (tally_function_editor_get_type ())
G_DECLARE_FINAL_TYPE (TallyFunctionEditor, tally_function_editor, TALLY, FUNCTION_EDITOR, TallyForm)

/* Over the window of `widget`, for one of a group's `functions`, or past their end a new one. */
TallyFunctionEditor *tally_function_editor_show (GtkWidget *widget,
                                                 GPtrArray *functions,
                                                 guint position);
