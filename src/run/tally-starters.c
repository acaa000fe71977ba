#include "config.h"

#include "run/tally-starters.h"

#include "base/tally-files.h"

#include <stdlib.h>

#define FOLDER "agents/starters"

static int
compare_ids (const void *a, const void *b)
{
  return strcmp (*(char *const *) a, *(char *const *) b);
}

GStrv
tally_starters_list (void)
{
  GStrv ids = g_resources_enumerate_children (TALLY_RESOURCE_PATH "/" FOLDER,
                                              G_RESOURCE_LOOKUP_FLAGS_NONE, NULL);

  qsort (ids, g_strv_length (ids), sizeof *ids, compare_ids);
  return ids;
}

TallyAgent *
tally_starters_load (const char *id)
{
  g_auto (GStrv) ids = tally_starters_list ();
  g_autofree char *path = g_build_path ("/", FOLDER, id, NULL);
  g_autofree char *text = NULL;

  if (!g_strv_contains ((const char *const *) ids, id))
    return NULL;

  text = tally_dup_resource_text (path);
  return tally_agent_new_from_json (text, NULL);
}
