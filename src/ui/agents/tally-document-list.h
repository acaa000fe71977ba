#pragma once

#include "store/tally-store.h"

#include <adwaita.h>

/* Documents with their pages and warnings. Of many it shows a few, and finds the rest by name. Its
 * buttons activate "documents.remove". */
#define TALLY_TYPE_DOCUMENT_LIST (tally_document_list_get_type ())
G_DECLARE_FINAL_TYPE (TallyDocumentList, tally_document_list, TALLY, DOCUMENT_LIST, GtkBox)

void tally_document_list_show (TallyDocumentList *self, TallyStore *store, JsonArray *assets);
