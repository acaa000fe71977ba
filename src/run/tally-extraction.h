#pragma once

#include "base/tally-json.h"
#include "base/tally-watch.h"

/* A document's passages, as the sandbox cut them and after they were checked. */
typedef struct
{
  /* Of TallyPassage, and never empty. */
  GArray *passages;
  /* pages, passages (how many) and warnings. */
  JsonObject *summary;

  /* Private */
  GStringChunk *texts;
} TallyExtraction;

/* A word for how a file of this name is read, or NULL if it cannot be. */
const char *tally_extraction_get_kind (const char *name);

/* Refuses at once what its name or size rules out. */
gboolean tally_extraction_check (GFile *file, GCancellable *cancellable, GError **error);

/* `scratch` is a folder to make, which is gone afterwards. It blocks, and may be called from any
 * thread. An error's message follows the file's name. */
TallyExtraction *tally_extraction_new (GFile *file,
                                       const char *scratch,
                                       const TallyWatch *watch,
                                       GError **error);

/* Reads what worker/convert/prose/passages.py wrote, which is untrusted. */
TallyExtraction *tally_extraction_parse (const char *bytes, gsize length, GError **error);

void tally_extraction_free (TallyExtraction *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TallyExtraction, tally_extraction_free)
