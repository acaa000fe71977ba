#pragma once

#include "base/tally-watch.h"
#include "tools/tally-tool.h"

/* What keeps the documents. Both block, and are called in a thread with the tool's `keeper`. */
typedef struct
{
  gboolean (*index) (gpointer keeper, JsonArray *assets, const TallyWatch *watch, GError **error);
  /* Gives passages as in a result event. */
  JsonArray *(*search) (gpointer keeper,
                        JsonArray *assets,
                        const char *query,
                        const TallyWatch *watch,
                        GError **error);
} TallyLibrary;

/* The tool search_documents. */
#define TALLY_TYPE_KNOWLEDGE_BASE (tally_knowledge_base_get_type ())
G_DECLARE_FINAL_TYPE (TallyKnowledgeBase, tally_knowledge_base, TALLY, KNOWLEDGE_BASE, GObject)

/* `about` tells the model when to search, and may be empty. */
TallyTool *tally_knowledge_base_new (const TallyLibrary *library,
                                     GObject *keeper,
                                     JsonArray *assets,
                                     const char *about);
