#pragma once

#include "core/tally-action-group.h"

#include <adwaita.h>

/* The variables of an MCP server, plain and secret, in its group's form. */
#define TALLY_TYPE_VARIABLE_LIST (tally_variable_list_get_type ())
G_DECLARE_FINAL_TYPE (TallyVariableList, tally_variable_list, TALLY, VARIABLE_LIST, GtkBox)

void tally_variable_list_load (TallyVariableList *self, const TallyActionGroup *group);

/* Sets the group's `environment` and `secrets`, or says what is wrong. */
gboolean tally_variable_list_read (TallyVariableList *self, TallyActionGroup *group);

/* `fields` is of TallySecretField. */
void tally_variable_list_add_secrets (TallyVariableList *self, GArray *fields);
