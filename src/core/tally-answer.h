#pragma once

#include "core/tally-event.h"
#include "core/tally-markdown.h"

/* An answer or a draft with the verdicts of its check, as every view shows them. Its fields:
 *
 * - numbers, by a claim's key: text and, if it was found, origin (a TALLY_ORIGIN_*), position, line
 *   (or which of a search's passages), name (of a file or function), passages (as below), step and
 *   turn (from 1; turn only if it is an earlier one).
 * - links, by a link's target: name and, if a step made that file, position.
 * - unread: the names of the attachments that it is about, but that no step read.
 * - assumed, if there are any: the factors in its code that the model was not given, as strings.
 * - repeated, if there are any: the columns behind it that had the same change twice.
 * - citations, if it has any or a search came before: documents, passages and only_read (which
 *   tally-passages.h reads); places, by a citation's key: text and, if all of it was retrieved,
 *   passages (indices into the answer's).
 */

#define TALLY_ORIGIN_OUTPUT "output"
/* Printed, but by code that has the same number typed in it. */
#define TALLY_ORIGIN_ECHO "echo"
#define TALLY_ORIGIN_CODE "code"
#define TALLY_ORIGIN_CHART "chart"
#define TALLY_ORIGIN_TABLE "table"
#define TALLY_ORIGIN_FUNCTION "function"
#define TALLY_ORIGIN_PASSAGE "passage"
#define TALLY_ORIGIN_ATTACHMENT "attachment"
#define TALLY_ORIGIN_QUESTION "question"
#define TALLY_ORIGIN_INSTRUCTIONS "instructions"

/* The kind of a finding. */
#define TALLY_NOTICE_UNSUPPORTED_CITATION "unsupported-citation"

/* A view puts this after a number that was not found, and shows the findings, which explain it. */
#define TALLY_NOT_FOUND_SIGN "⚠\ufe0e"

/* Of TallyBlock, with marks on the spans, for the first `length` bytes of its text or -1 for all.
 */
GPtrArray *tally_answer_parse (TallyEvent *answer, gssize length);

/* The same for any part of its text. */
GPtrArray *tally_answer_parse_part (TallyEvent *answer, const char *text, gssize length);

/* What the reader must be told along with the answer, as notice events that are in no conversation:
 * at most one each of unsupported-number, assumed-number, repeated-change, unsupported-citation,
 * missing-file and attachment-unread. */
GPtrArray *tally_answer_list_findings (TallyEvent *answer);

/* Its numbers that were not found, as written and joined for a sentence; NULL if there are none. */
char *tally_answer_dup_unfound (TallyEvent *answer);

/* The first finding that puts its calculation in doubt, printed numbers included; or NULL. */
char *tally_answer_dup_doubt (TallyEvent *answer);

/* Which published version of the agent gave it, in a few words; NULL if the draft did. */
char *tally_answer_dup_credit (TallyEvent *answer);
