#pragma once

#include "core/tally-test.h"
#include "store/tally-store.h"

#include <adwaita.h>

/* A modal dialog that edits one test of an agent, and stores it.
 *
 * It emits "saved" with the TallyTest once that is in the store, and then closes. */
#define TALLY_TYPE_TEST_EDITOR (tally_test_editor_get_type ())
G_DECLARE_FINAL_TYPE (TallyTestEditor, tally_test_editor, TALLY, TEST_EDITOR, AdwWindow)

/* For a stored test, or a new and blank one if `test` is NULL. */
TallyTestEditor *tally_test_editor_show (GtkWindow *parent,
                                         TallyStore *store,
                                         const char *agent_id,
                                         TallyTest *test);

/* For a new test, proposed from the answer event at `position`. */
TallyTestEditor *tally_test_editor_show_for_answer (GtkWindow *parent,
                                                    TallyStore *store,
                                                    const char *agent_id,
                                                    TallyConversation *conversation,
                                                    guint position);
