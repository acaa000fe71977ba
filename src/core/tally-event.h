#pragma once

#include "base/tally-json.h"

/* What can happen in a conversation, with the fields of each. Events are stored under these names
 * and fields, so add to them but never rename one. A `path` is relative to the conversation's
 * folder. */
typedef enum
{
  /* name; use ("code" or "chat"); path; size; text (what the model is told); origin (the name of
   * the folder that it came from); namesake (the name and origin of an attachment whose name it
   * had too); for a picture, image (a path) and image_type;
   * tables: [a profile from tally_table_dup_profile(), plus path and size (of the clean table),
   * source (the path of the delimited text that was read) and, from a workbook, sheet].
   * The first table has the attachment's name; the others are named "NAME:SHEET".
   * It replaces an earlier attachment of the same name. One of the agent's own has agent_file.
   * A file that an analysis was run on again, and each of its tables, has former_names: what the
   * code of repeated turns calls it, in input/ and in `tables`. */
  TALLY_EVENT_ATTACHMENT,
  /* name: the user took this attachment away. */
  TALLY_EVENT_DETACHMENT,
  /* text; agent_version and agent_alias (as for an answer: who was asked). Starts a turn.
   * repeated: it only heads n_steps calls that are run again on a new file. No model takes part,
   * so the turn has no request and no answer. The first has method (see tally-method.h,
   * also for the replies, quoted and looked_up_us of its calls).
   * A revised one may have sent_before (see tally-sent-calls.h), and so may an edited call. */
  TALLY_EVENT_QUESTION,
  /* model; shared, rest: see tally_conversation_dup_request(). Starts a step. */
  TALLY_EVENT_REQUEST,
  /* text (as received); reasoning; input_tokens; output_tokens; duration_ms;
   * replay (what the provider wants back with this reply, in its own terms) */
  TALLY_EVENT_REPLY,
  /* text: what the model said before its calls. */
  TALLY_EVENT_RATIONALE,
  /* id; tool; arguments (an object; `code` for run_python); summary (one plain line);
   * from_text (it was written in the reply's text); edited (the user changed its code);
   * repeated (it belongs to a repeated turn).
   * Of an action group: group; function; executor ("lambda", "url" or "mcp"); destination (the
   * ARN, address or program, for people to read); types (by name, those declared for its
   * arguments). Of the knowledge base: query. */
  TALLY_EVENT_CALL,
  /* Of the call before it: status (a TALLY_STATUS_*); output; error; text (what the model is
   * told); state (what run_python did to the variables; see tally-past-steps.h);
   * duration_ms; memory_mb (the limit that run_python had);
   * read and replies_read (the names of the attachments and of the replies that it opened);
   * factors (the typed numbers that scale what it showed, as strings; see worker/factors.py);
   * repeated (the columns that it used after two steps had changed them alike; worker/repeats.py).
   * Of a function: input (its whole reply, which later code finds in input/: name, path, size);
   * session_attributes and prompt_attributes (what a handler wants back with later calls);
   * fault (see tally-missed-calls.h); uncertain (it failed, but may have taken effect).
   * Of a search: passages: [{document (its name), sha256, page (from 1, or 0 where the document
   * has none), heading, text}], best first. */
  TALLY_EVENT_RESULT,
  /* Made by the call before it: name; path; type (MIME); size; replaces (the paths of earlier
   * files of the turn that it supersedes).
   * chart (a PNG that is safe to decode), with width, height (pixels), scale (pixels per point on
   * screen), title, warnings (translated strings), values (a table of what is plotted: path, rows,
   * columns), and svg and pdf (paths, whose files may come a moment later, or never).
   * table (a result to show as one), with rows, total_rows (more, if it was cut) and columns.
   * A table's file is clean CSV, as from tally_table_write_csv(); each column has name and type.
   * Either may have digest (equal for equal content) and provisional (a chart of a step that then
   * failed, or a peek at an attachment); a chart, text (what the model is told). */
  TALLY_EVENT_FILE,
  /* kind (a TALLY_NOTICE_*); text; hint (what the model is told, if anything) */
  TALLY_EVENT_NOTICE,
  /* text: a word to the model alone, about the result before it. */
  TALLY_EVENT_HINT,
  /* An answer that went back to the model, and belongs in the trace alone: the fields of an answer,
   * and hint (what the model is told). */
  TALLY_EVENT_DRAFT,
  /* text (Markdown); numbers, links, unread, assumed, repeated and citations (the check's verdicts,
   * which tally-answer.h reads); from_draft (no better one came); agent_version (the published
   * version that gave it; none for the agent's draft) and agent_alias (what that was asked for by).
   * Ends a turn. */
  TALLY_EVENT_ANSWER,
  /* text; remedy (a TALLY_REMEDY_*); bad_reply (the model's reply was empty or too long).
   * Ends a turn, which can be resumed. */
  TALLY_EVENT_FAILURE,
} TallyEventKind;

#define TALLY_STATUS_OK "ok"
#define TALLY_STATUS_ERROR "error"
#define TALLY_STATUS_TIMEOUT "timeout"
#define TALLY_STATUS_STOPPED "stopped"
/* The call needed the user's consent, and was not made. */
#define TALLY_STATUS_DECLINED "declined"

#define TALLY_USE_CODE "code"
#define TALLY_USE_CHAT "chat"

#define TALLY_NOTICE_TABLE_WARNING "table-warning"
#define TALLY_NOTICE_CHART_WARNING "chart-warning"
#define TALLY_NOTICE_RESTORED "restored"
#define TALLY_NOTICE_RESTARTED "restarted"
#define TALLY_NOTICE_REBUILT "rebuilt"
/* With variables: the names of those that could not be rebuilt. */
#define TALLY_NOTICE_REBUILD_WARNING "rebuild-warning"
#define TALLY_NOTICE_REPLAY "replay"
#define TALLY_NOTICE_REPLAY_WARNING "replay-warning"
#define TALLY_NOTICE_RETRYING "retrying"
#define TALLY_NOTICE_SHORTENED "context-shortened"
/* With remedy and bad_reply, if a failure was the cause. */
#define TALLY_NOTICE_DRAFT_KEPT "draft-kept"
/* These are no events, but findings of an answer. */
#define TALLY_NOTICE_UNSUPPORTED_NUMBER "unsupported-number"
#define TALLY_NOTICE_ASSUMED_NUMBER "assumed-number"
#define TALLY_NOTICE_REPEATED_CHANGE "repeated-change"
#define TALLY_NOTICE_MISSING_FILE "missing-file"
#define TALLY_NOTICE_ATTACHMENT_UNREAD "attachment-unread"
#define TALLY_NOTICE_MISSED_CALL "missed-call"
/* These end a turn, which can be resumed. */
#define TALLY_NOTICE_REPEATING "repeating"
#define TALLY_NOTICE_STEP_LIMIT "step-limit"
#define TALLY_NOTICE_STOPPED "stopped"

/* The next step to offer beside Retry. */
#define TALLY_REMEDY_RETRY "retry"
#define TALLY_REMEDY_MODEL "model"
#define TALLY_REMEDY_SANDBOX "sandbox"
#define TALLY_REMEDY_NEW_CHAT "new-chat"

#define TALLY_TYPE_EVENT (tally_event_get_type ())
G_DECLARE_FINAL_TYPE (TallyEvent, tally_event, TALLY, EVENT, GObject)

/* An event of this moment. Fields are given as to tally_json_new(), and never change. */
TallyEvent *tally_event_new (TallyEventKind kind,
                             const char *first_field,
                             ...) G_GNUC_NULL_TERMINATED;
TallyEvent *tally_event_new_full (TallyEventKind kind, gint64 time_us, JsonObject *fields);

TallyEventKind tally_event_get_kind (TallyEvent *self);
gint64 tally_event_get_time_us (TallyEvent *self);
JsonObject *tally_event_get_fields (TallyEvent *self);

/* A missing field reads as "", 0 or FALSE. */
const char *tally_event_get_string (TallyEvent *self, const char *field);
gint64 tally_event_get_int (TallyEvent *self, const char *field);
gboolean tally_event_get_boolean (TallyEvent *self, const char *field);
gboolean tally_event_has (TallyEvent *self, const char *field, const char *value);

/* The profiles of an attachment's tables, or NULL. `self` may be NULL. */
JsonArray *tally_event_get_tables (TallyEvent *self);

const char *tally_event_kind_to_string (TallyEventKind kind);
gboolean tally_event_kind_from_string (const char *name, TallyEventKind *kind);
