#pragma once

#include "store/tally-store.h"

#include <adwaita.h>

/* The files of a test's question, to add and remove. It tells the editor of each change through
 * the action test-editor.changed. */
#define TALLY_TYPE_TEST_EDITOR_FILES (tally_test_editor_files_get_type ())
G_DECLARE_FINAL_TYPE (
    TallyTestEditorFiles, tally_test_editor_files, TALLY, TEST_EDITOR_FILES, AdwPreferencesGroup)

/* Until this is called, it shows that the files are being copied. `assets` may be NULL. */
void tally_test_editor_files_load (TallyTestEditorFiles *self,
                                   TallyStore *store,
                                   JsonArray *assets);

gboolean tally_test_editor_files_is_busy (TallyTestEditorFiles *self);

JsonArray *tally_test_editor_files_dup_assets (TallyTestEditorFiles *self);
