#pragma once

#include "core/tally-test-expectation.h"

/* A saved question with its files, and what its answer must satisfy. It belongs to an agent, not to
 * a version, and never changes: an edit is a new object with the same ID. Its fields:
 *
 *   prompt   the question whose answer is judged; the only field that is needed
 *   files    assets, attached just before it. Each may add use ("code", the default, or "chat") and
 *            readings: [{sheet, choices}], given in turn to tally_chat_reread_async()
 *   earlier  [{prompt, files}]: questions that are asked first, in order, and not judged
 *   expect   see tally-test-expectation.h. Without any, every answer passes
 *   name     shown in place of the question
 */
#define TALLY_TYPE_TEST (tally_test_get_type ())
G_DECLARE_FINAL_TYPE (TallyTest, tally_test, TALLY, TEST, GObject)

/* For one agent. */
#define TALLY_MAX_TESTS 1000
/* For one test; the files are for one of its questions. */
#define TALLY_TEST_MAX_EARLIER 50
#define TALLY_TEST_MAX_FILES 50
#define TALLY_TEST_MAX_EXPECTATIONS 100
#define TALLY_TEST_MAX_PROMPT_CHARS 100000
#define TALLY_TEST_MAX_NAME_CHARS 200

/* A NULL `id` makes a new one. An error names the field at fault, starting with `path`, such as
 * "tests[2]", which may be "". `fields` is copied, and may be NULL. */
TallyTest *tally_test_new_from_fields (const char *id,
                                       JsonObject *fields,
                                       const char *path,
                                       GError **error);
/* A deep copy, without the ID. */
JsonObject *tally_test_to_fields (TallyTest *self);

/* The same test with these in place of its own; each may be NULL to keep what it has. `files` are
 * those of the last question. A NULL `self` makes a new test. */
TallyTest *tally_test_edit (TallyTest *self,
                            const char *name,
                            const char *prompt,
                            JsonArray *files,
                            GPtrArray *expectations,
                            GError **error);

/* By their fields alone. */
gboolean tally_test_equal (TallyTest *a, TallyTest *b);

const char *tally_test_get_id (TallyTest *self);
/* May be "". */
const char *tally_test_get_name (TallyTest *self);
/* The name, or else the start of the question, on one line. */
const char *tally_test_get_title (TallyTest *self);
const char *tally_test_get_prompt (TallyTest *self);
/* Of TallyExpectation. */
GPtrArray *tally_test_get_expectations (TallyTest *self);

/* The earlier questions and then the judged one, so at least 1. The files may be NULL. */
guint tally_test_get_n_turns (TallyTest *self);
const char *tally_test_get_turn_prompt (TallyTest *self, guint turn);
JsonArray *tally_test_get_turn_files (TallyTest *self, guint turn);
