#pragma once

#include "base/tally-json.h"

/* The places in an agent file that hold lists of files: paths in the file, assets in the store. */

#define TALLY_AGENT_MAX_FILES 50

typedef struct
{
  /* The lists that lead to it, such as "tests" and then "files". */
  const char *steps[4];
  /* What an entry may have. */
  const char *members[5];
  /* Its files are all there at once, so no two can have the same name. */
  gboolean needs_distinct_names;
} TallyFilePlace;

/* `field` is the entry's full path, such as "tests[2].files[0]". The function may put another value
 * into `entry`. */
typedef gboolean (*TallyFileEntryFunc) (JsonNode *entry,
                                        const char *field,
                                        const TallyFilePlace *place,
                                        gpointer user_data,
                                        GError **error);

/* Visits every entry until `visit` fails. A list that is none, or too long, is an error too. */
gboolean tally_file_places_visit (JsonObject *fields,
                                  TallyFileEntryFunc visit,
                                  gpointer user_data,
                                  GError **error);
