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
  /* If not NULL, a model that writes its calls as text must use this tool before its first code or
   * answer, and the question will do for this argument. */
  const char *opening_argument;
  /* A call can change something outside the app, so it must never be made by mistake. */
  gboolean has_effects;
} TallyToolSpec;

#define TALLY_TOOL_RUN_PYTHON "run_python"
#define TALLY_TOOL_SEARCH_DOCUMENTS "search_documents"
