#pragma once

#include "store/tally-store.h"

/* Every attempt makes its own copies of a test's files and of their clean tables. This has one that
 * has ended share them with the others, in a thread, so that a run keeps each only once. */
void tally_test_share_attachments (TallyStore *store, TallyConversation *conversation);
