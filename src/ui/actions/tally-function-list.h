#pragma once

#include "core/tally-function.h"

#include <adwaita.h>

/* The functions that the user defines, in their group's form. It emits "try" with a TallyFunction.
 * Both arrays are of those. */
#define TALLY_TYPE_FUNCTION_LIST (tally_function_list_get_type ())
G_DECLARE_FINAL_TYPE (
    TallyFunctionList, tally_function_list, TALLY, FUNCTION_LIST, AdwPreferencesGroup)

void tally_function_list_load (TallyFunctionList *self, GPtrArray *functions);
void tally_function_list_copy_all (TallyFunctionList *self, GPtrArray *functions);
