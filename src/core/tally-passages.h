#pragma once

#include "core/tally-event.h"

/* Passages of documents, as a search's result event has them, and those behind an answer. */

/* "rules.pdf, p. 3", translated. */
char *tally_passage_dup_place (JsonObject *passage);

/* The same with its heading, on one line. */
char *tally_passage_dup_title (JsonObject *passage);

/* Spaces line up its table, so it needs letters of one width. */
gboolean tally_passage_has_columns (JsonObject *passage);

/* The names of the documents that had been retrieved when it was checked, or NULL. */
JsonArray *tally_answer_get_documents (TallyEvent *answer);

/* What it cites or took a number from, or else what the agent read for it; NULL for nothing. */
JsonArray *tally_answer_get_passages (TallyEvent *answer);

/* Says which of the two those are. Translated. */
const char *tally_answer_get_passages_heading (TallyEvent *answer);

/* A JsonArray of passages for each page, in the order of their first. `passages` may be NULL. */
GPtrArray *tally_passages_group (JsonArray *passages);
