#pragma once

#include "export/tally-report.h"

/* Each of these adds to a list of TallyPart what a reader is shown of one thing. */

GPtrArray *tally_parts_new (void);

/* Blank text adds nothing. */
void tally_parts_add_text (GPtrArray *parts, TallyPartKind kind, const char *text);
void tally_parts_add_listing (GPtrArray *parts, const char *label, const char *text);

/* Takes over `blocks`. */
void tally_parts_add_prose (GPtrArray *parts, GPtrArray *blocks);

/* The passages behind an answer, if it has any. */
void tally_parts_add_passages (GPtrArray *parts, TallyEvent *answer);

/* With the notes and warnings of its tables. */
void tally_parts_add_attachment (GPtrArray *parts, TallyEvent *attachment);

/* A chart, a table of up to `max_rows` or another file. One that cannot be read becomes a warning.
 * It blocks. */
void tally_parts_add_file (GPtrArray *parts,
                           TallyConversation *conversation,
                           TallyEvent *file,
                           guint max_rows);

/* Nothing, unless `file` is a chart with findings. */
void tally_parts_add_chart_warnings (GPtrArray *parts, TallyEvent *file);
void tally_parts_add_replacement_note (GPtrArray *parts, TallyEvent *chart);
