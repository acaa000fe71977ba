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

/* Gives what takes the place of `entry`, or NULL with an error. `field` is the entry's full path,
 * such as "tests[2].files[0]". */
typedef JsonNode *(*TallyFileEntryFunc) (JsonNode *entry,
                                         const char *field,
                                         const TallyFilePlace *place,
                                         gpointer user_data,
                                         GError **error);

/* Replaces every entry, until `replace` fails. A list that is none, or too long, is an error too.
 */
gboolean tally_file_places_replace (JsonObject *fields,
                                    TallyFileEntryFunc replace,
                                    gpointer user_data,
                                    GError **error);
