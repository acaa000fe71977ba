#pragma once

#include "core/tally-test.h"
#include "store/tally-store.h"

/* An agent's tests, which go when it does. To delete one with an Undo, give its ID to
 * tally_store_trash(), and then to tally_store_restore() or tally_store_purge().
 *
 * The store emits "tests-changed" when one may have been saved, trashed or restored. */

/* Of TallyTest, oldest first, without those in the trash. */
GPtrArray *tally_store_load_tests (TallyStore *self, const char *agent_id, GError **error);

/* As many as that gives, or 0 if they cannot be read. */
guint tally_store_count_tests (TallyStore *self, const char *agent_id);

/* Adds it, or replaces the one with its ID. The agent must be stored, and may have up to
 * TALLY_MAX_TESTS. It is one statement, so it can be part of a transaction. */
gboolean tally_store_save_test (TallyStore *self,
                                const char *agent_id,
                                TallyTest *test,
                                GError **error);

gboolean tally_store_delete_test (TallyStore *self, const char *id, GError **error);
