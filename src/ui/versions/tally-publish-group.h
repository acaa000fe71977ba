#pragma once

#include "run/tally-workspace.h"

#include <adwaita.h>

/* Says how the draft stands to the latest version, and publishes it with a note. */
#define TALLY_TYPE_PUBLISH_GROUP (tally_publish_group_get_type ())
G_DECLARE_FINAL_TYPE (TallyPublishGroup, tally_publish_group, TALLY, PUBLISH_GROUP, AdwBin)

void tally_publish_group_set_workspace (TallyPublishGroup *self, TallyWorkspace *workspace);

/* `latest` is NULL where there is no version yet. */
void tally_publish_group_set_latest (TallyPublishGroup *self, TallyAgent *latest);
