#pragma once

#include "store/tally-assets.h"

/* The files that an agent file names, on their way from its folder into the store. */
typedef struct TallyFileSources TallyFileSources;

typedef struct
{
  /* The first that names it, and how. */
  char *field;
  char *path;
  gint64 size;
  /* Every JsonObject that stands for it. */
  GPtrArray *assets;
} TallyFileSource;

/* For all the different files of an agent and its tests together. */
#define TALLY_SOURCES_MAX_FILES 5000
#define TALLY_SOURCES_MAX_BYTES G_GINT64_CONSTANT (20000000000)

/* Checks each path in `fields` without reading the file, and puts an asset with a blank digest in
 * its place. An error names the field. */
TallyFileSources *tally_file_sources_find (JsonObject *fields, const char *folder, GError **error);

/* Of TallyFileSource, the agent's own first. */
GPtrArray *tally_file_sources_list (TallyFileSources *self);

/* Copies each file once, and fills in those assets. */
gboolean tally_file_sources_copy (TallyFileSources *self,
                                  TallyStore *store,
                                  const TallyWatch *watch,
                                  GError **error);

void tally_file_sources_free (TallyFileSources *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TallyFileSources, tally_file_sources_free)
