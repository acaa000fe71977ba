#pragma once

#include "core/tally-action-group.h"

/* Action groups, for people to read. */

/* All of `text` on one line, with each character that is invisible, breaks the line or changes the
 * order of others spelt out, as in ⟨U+202E⟩. Different texts stay different. */
char *tally_action_words_reveal (const char *text);

/* An MCP server's program and arguments, quoted so that g_shell_parse_argv() gives them back. */
char *tally_action_words_dup_command (const TallyActionGroup *group);

/* Translated, as in "MCP server". */
const char *tally_action_words_name_kind (TallyExecutorKind kind);

typedef struct
{
  /* Translated. */
  const char *title;
  /* Revealed, with a line for each item. */
  char *text;
} TallyActionFact;

/* Of TallyActionFact: all that decides what the group starts or calls. */
GPtrArray *tally_action_words_list_facts (const TallyActionGroup *group);

/* The names of the functions that ask before each call, or of the others; NULL if there is none. */
char *tally_action_words_dup_names (const TallyActionGroup *group, gboolean needs_consent);

/* Every setting of an agent's groups, on lines that each say what they belong to. */
char *tally_action_words_describe (JsonArray *list);

/* Translated: whether it asks before each call. */
const char *tally_action_words_name_consent (const TallyFunction *function);

/* Translated, as in "Whole number". */
const char *tally_action_words_name_type (TallyParameterType type);
