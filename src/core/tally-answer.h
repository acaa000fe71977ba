#pragma once

#include "core/tally-event.h"
#include "core/tally-markdown.h"

/* An answer or a draft with the verdicts of its check, as every view shows them. They are stored in
 * three fields:
 *
 *   numbers  by a claim's key: text and, if it was found, origin (a TALLY_ORIGIN_*), position,
 * line, name (of a file), step and turn (from 1; turn only if it is an earlier one) links    by a
 * link's target: name and, if a step made that file, position unread   the names of the attachments
 * that it is about, but that no step read
 */

#define TALLY_ORIGIN_OUTPUT "output"
/* Printed, but by code that has the same number typed in it. */
#define TALLY_ORIGIN_ECHO "echo"
#define TALLY_ORIGIN_CODE "code"
#define TALLY_ORIGIN_CHART "chart"
#define TALLY_ORIGIN_TABLE "table"
#define TALLY_ORIGIN_ATTACHMENT "attachment"
#define TALLY_ORIGIN_QUESTION "question"
#define TALLY_ORIGIN_INSTRUCTIONS "instructions"

/* A view puts this after a number that was not found, and shows the findings, which explain it. */
#define TALLY_NOT_FOUND_SIGN "⚠\ufe0e"

/* Of TallyBlock, with marks on the spans, for the first `length` bytes of its text or -1 for all.
 */
GPtrArray *tally_answer_parse (TallyEvent *answer, gssize length);

/* What the reader must be told along with the answer, as notice events that are in no conversation:
 * at most one each of unsupported-number, missing-file and attachment-unread. */
GPtrArray *tally_answer_list_findings (TallyEvent *answer);

/* Its numbers that were not found, as written and joined for a sentence; NULL if there are none. */
char *tally_answer_dup_unfound (TallyEvent *answer);

/* Which published version of the agent gave it, in a few words; NULL if the draft did. */
char *tally_answer_dup_credit (TallyEvent *answer);
