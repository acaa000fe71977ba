#pragma once

#include <glib.h>

/* What differs between two texts: by line, and within changed lines by word or, in a script that
 * has no spaces, by character. */

typedef enum
{
  TALLY_DIFF_SAME,
  TALLY_DIFF_REMOVED,
  TALLY_DIFF_ADDED,
} TallyDiffKind;

/* In bytes of its line. */
typedef struct
{
  guint start;
  guint end;
} TallyDiffMark;

typedef struct
{
  TallyDiffKind kind;
  char *text;
  /* Of TallyDiffMark, in order: what changed in a line that replaces others, or is replaced. */
  GArray *marks;
} TallyDiffLine;

/* Every TallyDiffLine of both UTF-8 texts, removed ones before those that replace them. The search
 * has a fixed budget; once that is spent, more is reported as changed than need be, never less. */
GPtrArray *tally_diff_texts (const char *before, const char *after);

/* Whether a line is changed, or near enough to a change to be shown with it. */
gboolean tally_diff_is_near_change (GPtrArray *lines, guint index);
