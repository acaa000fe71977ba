#pragma once

#include "core/tally-test-expectation.h"

#include <adwaita.h>

/* One expectation in the test editor, to tick, edit or remove. It tells the editor of each change
 * through the action test-editor.changed. */
#define TALLY_TYPE_TEST_EDITOR_ROW (tally_test_editor_row_get_type ())
G_DECLARE_FINAL_TYPE (
    TallyTestEditorRow, tally_test_editor_row, TALLY, TEST_EDITOR_ROW, GtkListBoxRow)

/* `note` is shown as a caution, and may be NULL. */
TallyTestEditorRow *tally_test_editor_row_new (const TallyExpectation *expectation,
                                               gboolean ticked,
                                               const char *note);

/* Ticked, with nothing filled in. */
TallyTestEditorRow *tally_test_editor_row_new_blank (TallyExpectationKind kind);

gboolean tally_test_editor_row_is_ticked (TallyTestEditorRow *self);

/* Opens the fields, if it has any, and takes the focus. */
void tally_test_editor_row_open (TallyTestEditorRow *self);

/* NULL if a field is wrong, which then says why and takes the focus. */
TallyExpectation *tally_test_editor_row_dup_expectation (TallyTestEditorRow *self);
