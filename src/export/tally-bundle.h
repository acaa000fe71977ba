#pragma once

#include "export/tally-report.h"

/* What a notebook needs beside its steps: the data, and the Python that loads it. */
typedef struct _TallyBundle TallyBundle;

TallyBundle *tally_bundle_new (TallyConversation *conversation);
void tally_bundle_free (TallyBundle *self);

/* Takes in the attachment events that a step could read, or with NULL those at the end, and the
 * replies of functions until then. Gives the number for Session.attach(), or 0 if nothing differs
 * from the last time. */
guint tally_bundle_attach (TallyBundle *self, GPtrArray *attachments, const TallyReportStep *step);

/* Whether the data is too large to go into the notebook itself. */
gboolean tally_bundle_is_large (TallyBundle *self);

/* Copies the data to a new folder beside `notebook`, and gives that. It blocks. */
GFile *tally_bundle_copy_beside (TallyBundle *self,
                                 GFile *notebook,
                                 GCancellable *cancellable,
                                 GError **error);

/* Python that unpacks everything, but for data that is large. It blocks. */
char *tally_bundle_dup_code (TallyBundle *self, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TallyBundle, tally_bundle_free)
