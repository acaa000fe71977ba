#pragma once

#include "base/tally-watch.h"
#include "core/tally-asset.h"
#include "store/tally-store.h"

/* The files of assets. The last process to close the store removes those that nothing stored
 * names, so an unsaved draft and an Undo never lose theirs. */

/* Copies `file` in under `name`, which has no slash, and gives the asset. It blocks, and may be
 * called from any thread. */
JsonObject *tally_assets_add (
    TallyStore *store, GFile *file, const char *name, const TallyWatch *watch, GError **error);

/* The file of a valid asset, which has the asset's name. Only read it. */
GFile *tally_assets_dup_file (TallyStore *store, JsonObject *asset);

/* A new path for work on an asset. What a crash leaves there goes with the unused ones. */
char *tally_assets_dup_scratch_path (TallyStore *store);

/* Makes a stored file that never changes a link to an equal one that came here since the store was
 * opened, so that they take up room once. Where it cannot, the file stays as it is. It blocks, and
 * may be called from any thread. */
void tally_assets_share (TallyStore *store, const char *path);
