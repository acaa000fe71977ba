#pragma once

/* A tool as the model sees it. */
typedef struct
{
  const char *name;
  const char *description;
  /* A JSON Schema, as text. */
  const char *parameters;
  /* Another name that a model may call it by, or NULL. */
  const char *alias;
} TallyToolSpec;

#define TALLY_TOOL_RUN_PYTHON "run_python"
#define TALLY_TOOL_SEARCH_DOCUMENTS "search_documents"
