#pragma once

#include "run/tally-own-files.h"
#include "run/tally-workspace.h"

#include <adwaita.h>

/* What the builder's lists of files and of documents have in common. */

/* An addition that is under way. */
typedef struct
{
  TallyStore *store;
  /* Of GFile. */
  GPtrArray *files;
  /* These are for the work to fill: what to add, and lines to tell the user. */
  JsonArray *assets;
  GPtrArray *failures, *warnings;
} TallyShelving;

/* Its texts are translated, and static. */
typedef struct
{
  TallyShelf shelf;
  const char *choosing, *working, *failed;
  /* Gets a TallyShelving, in a thread. */
  gboolean (*work) (gpointer shelving, const TallyWatch *watch, GError **error);
} TallyShelvingPlan;

/* Lets the user choose files, and adds them to the draft that is selected by then. */
void tally_shelving_add (AdwExpanderRow *row,
                         TallyWorkspace *workspace,
                         const TallyShelvingPlan *plan);

/* The row has a button for `remove_action`, whose target is for tally_shelving_remove(). */
AdwActionRow *tally_shelving_create_row (JsonObject *asset, const char *remove_action);

/* Offers Undo in the window of `widget`. */
void tally_shelving_remove (GtkWidget *widget,
                            TallyAgent *draft,
                            TallyShelf shelf,
                            GVariant *target);
