#pragma once

#include "core/tally-action-group.h"

#include <adwaita.h>

/* The part of a group's form that says what carries out its functions. Each kind of executor keeps
 * what was typed for it. It emits "kind-changed". */
#define TALLY_TYPE_EXECUTOR_FORM (tally_executor_form_get_type ())
G_DECLARE_FINAL_TYPE (TallyExecutorForm, tally_executor_form, TALLY, EXECUTOR_FORM, GtkBox)

void tally_executor_form_load (TallyExecutorForm *self, const TallyActionGroup *group);
TallyExecutorKind tally_executor_form_get_kind (TallyExecutorForm *self);

/* A new group with nothing but this executor. Where it gives NULL, it says what is wrong. */
TallyActionGroup *tally_executor_form_read (TallyExecutorForm *self);

/* Of TallySecretField. */
GArray *tally_executor_form_list_secrets (TallyExecutorForm *self);
