#pragma once

#include "run/tally-workspace.h"

#include <adwaita.h>

/* The builder's section for the knowledge base of the selected draft. */
#define TALLY_TYPE_DOCUMENTS_ROW (tally_documents_row_get_type ())
G_DECLARE_FINAL_TYPE (TallyDocumentsRow, tally_documents_row, TALLY, DOCUMENTS_ROW, AdwExpanderRow)

void tally_documents_row_set_workspace (TallyDocumentsRow *self, TallyWorkspace *workspace);
