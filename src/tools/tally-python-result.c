#include "config.h"

#include "tools/tally-python-result.h"

#include "base/tally-text.h"
#include "tools/tally-past-steps.h"
#include "tools/tally-replacing.h"

#include <glib/gi18n.h>
#include <math.h>

#define MAX_OUTPUT_CHARS 4000
#define CLIPPED                                                                                    \
  "[... The output is too long, so its middle is left out here. Print less if you need that "      \
  "part. ...]"
#define MAX_FACTORS 20
#define MAX_REPEATED 10
#define MAX_COLUMN_CHARS 60
#define MAX_NOTES 5
#define MAX_NOTE_CHARS 800

static void
start_line (GString *text)
{
  if (text->len > 0 && text->str[text->len - 1] != '\n')
    g_string_append_c (text, '\n');
}

static void
append_line (GString *text, const char *line)
{
  start_line (text);
  g_string_append (text, line);
}

static void
append_clipped (GString *text, const char *output)
{
  g_autofree char *clipped = tally_text_clip (output, MAX_OUTPUT_CHARS, CLIPPED);

  append_line (text, clipped);
}

static const char *
get_status (TallyStepOutcome *outcome)
{
  switch (outcome->ending)
    {
    case TALLY_ENDING_OK:
      return TALLY_STATUS_OK;
    case TALLY_ENDING_STOPPED:
      return TALLY_STATUS_STOPPED;
    case TALLY_ENDING_TIMEOUT:
      return TALLY_STATUS_TIMEOUT;
    default:
      return TALLY_STATUS_ERROR;
    }
}

static char *
dup_error (TallyPythonStep *step)
{
  const char *detail = step->outcome->error;

  switch (step->outcome->ending)
    {
    case TALLY_ENDING_OK:
      return g_strdup ("");
    case TALLY_ENDING_ERROR:
      return g_strdup (detail);
    case TALLY_ENDING_STOPPED:
      return g_strdup ("The user stopped the step.");
    case TALLY_ENDING_TIMEOUT:
      return g_strdup_printf ("The step timed out: it passed the time limit of %u s.",
                              step->timeout_s);
    case TALLY_ENDING_MEMORY:
      return g_strdup_printf ("%s\nThe step ran out of memory: the limit is %u MB.", detail,
                              step->memory_mb);
    case TALLY_ENDING_PROCESSES:
      return g_strdup_printf ("%s\nThe step passed the limit of %d processes and threads.", detail,
                              TALLY_STEP_MAX_PROCESSES);
    case TALLY_ENDING_DISK:
      return g_strdup_printf (
          "%s\nThe step passed the disk limit: %u MB in all, in 20000 files, 32 "
          "folders deep. The files that it wrote were deleted.",
          detail, step->memory_mb);
    default:
      /* pandas' parser, and Python itself, may crash where an allocation fails. */
      return g_strdup_printf (
          "Python crashed (%s). Lack of memory can cause this: the limit is %u MB.",
          *detail != '\0' ? detail : "cause unknown", step->memory_mb);
    }
}

static const char *
get_restored_notice (TallyEnding ending)
{
  switch (ending)
    {
    case TALLY_ENDING_STOPPED:
      return _ ("The step was stopped. The work from earlier steps is kept.");
    case TALLY_ENDING_TIMEOUT:
      return _ ("A step took longer than the time limit and was stopped. The work from earlier "
                "steps is kept.");
    case TALLY_ENDING_MEMORY:
      return _ ("A step needed more memory than the limit allows and was stopped. The work from "
                "earlier steps is kept.");
    case TALLY_ENDING_PROCESSES:
      return _ ("A step started more programs than the limit allows and was stopped. The work from "
                "earlier steps is kept.");
    case TALLY_ENDING_DISK:
      return _ ("A step needed more disk space than the limit allows and was stopped. The work "
                "from earlier steps is kept.");
    default:
      return _ ("A step ended unexpectedly. The work from earlier steps is kept.");
    }
}

static TallyEvent *
new_notice (TallyStepOutcome *outcome)
{
  if (outcome->lost)
    return tally_event_new (TALLY_EVENT_NOTICE, "s:kind", TALLY_NOTICE_RESTARTED, "s:text",
                            _ ("The Code Interpreter has to start afresh. Your files are kept, and "
                               "the earlier steps are run again when they are needed."),
                            NULL);

  return tally_event_new (TALLY_EVENT_NOTICE, "s:kind", TALLY_NOTICE_RESTORED, "s:text",
                          get_restored_notice (outcome->ending), NULL);
}

static void
append_file (GString *text, TallyEvent *file)
{
  const char *name = tally_event_get_string (file, "name");
  const char *title = tally_event_get_string (file, "title");
  gint64 rows = tally_event_get_int (file, "rows");

  start_line (text);
  if (tally_event_get_boolean (file, "chart"))
    g_string_append_printf (text, "Chart shown to the user: %s", name);
  else if (tally_event_get_boolean (file, "table"))
    g_string_append (text, "The user sees this result as a table.");
  else
    g_string_append_printf (text, "File given to the user: %s", name);

  if (*title != '\0')
    g_string_append_printf (text, " (%s)", title);
  if (rows < tally_event_get_int (file, "total_rows"))
    g_string_append_printf (text, " It stops after %" G_GINT64_FORMAT " rows.", rows);
  if (!tally_event_has (file, "text", ""))
    append_line (text, tally_event_get_string (file, "text"));
}

static void
append_files (GString *text, TallyPythonStep *step)
{
  for (guint i = 0; i < step->files->len; i++)
    if (!tally_replacing_is_peek (step->files->pdata[i]))
      append_file (text, step->files->pdata[i]);

  for (guint i = 0; i < step->refusals->len; i++)
    {
      append_line (text, "Not given to the user: ");
      g_string_append (text, step->refusals->pdata[i]);
    }

  if (step->refusals->len > 0)
    g_string_append_printf (text, "\nA step can give %d files and %d MB.", TALLY_STEP_MAX_FILES,
                            TALLY_STEP_MAX_MB);
}

/* Apart from the output, so that clipping it never loses one. */
static void
append_notes (GString *text, TallyStepOutcome *outcome)
{
  JsonArray *notes = tally_json_get_array (outcome->reply, "notes");

  for (guint i = 0; i < MIN (tally_json_get_length (notes), MAX_NOTES); i++)
    {
      g_autofree char *clean = tally_text_sanitize (tally_json_get_string_at (notes, i), -1);
      g_autofree char *note = tally_text_shorten (clean, MAX_NOTE_CHARS);

      append_line (text, "Note: ");
      g_string_append (text, note);
    }
}

static char *
dup_text_for_model (TallyPythonStep *step, const char *error)
{
  TallyStepOutcome *outcome = step->outcome;
  GString *text = g_string_new (NULL);

  if (!tally_text_is_blank (outcome->output))
    append_clipped (text, outcome->output);
  else if (outcome->ending == TALLY_ENDING_OK)
    append_line (text, "The code ran successfully and printed nothing.");

  if (outcome->ending == TALLY_ENDING_ERROR)
    append_line (text, "The code failed.");
  if (*error != '\0')
    append_clipped (text, error);
  append_notes (text, outcome);

  if (outcome->lost)
    append_line (text, "Python has ended, and this step's variables with it. Those of earlier "
                       "steps are rebuilt before your next code runs.");
  else if (tally_step_outcome_was_cut_short (outcome))
    append_line (text, "Variables are restored to what they were before this step. No chart or "
                       "file from it was given to the user.");

  append_files (text, step);
  return g_string_free (text, FALSE);
}

static GPtrArray *
new_events (
    const char *status, const char *output, const char *error, const char *text, gint64 duration_ms)
{
  GPtrArray *events = g_ptr_array_new_with_free_func (g_object_unref);

  g_ptr_array_add (events, tally_event_new (TALLY_EVENT_RESULT, "s:status", status, "s:output",
                                            output, "s:error", error, "s:text", text,
                                            "i:duration_ms", duration_ms, NULL));
  return events;
}

/* In a repeated step, input/ has only the old name of the file that a table comes from. */
static gboolean
was_given (TallyPythonStep *step, const char *name)
{
  JsonArray *tables = tally_json_get_array (step->request, "tables");

  for (guint i = 0; i < tally_json_get_length (tables); i++)
    if (g_str_equal (tally_json_get_string (tally_json_get_object_at (tables, i), "file"), name))
      return TRUE;

  return g_hash_table_contains (step->inputs, name);
}

/* Only names that the step was given, whatever the worker says: of replies, or of attachments. */
static JsonArray *
list_read (TallyPythonStep *step, gboolean of_replies)
{
  JsonArray *reported = tally_json_get_array (step->outcome->reply, "read");
  guint n_given = g_hash_table_size (step->inputs) + g_hash_table_size (step->tables);
  JsonArray *names = json_array_new ();

  for (guint i = 0; i < MIN (tally_json_get_length (reported), n_given); i++)
    {
      const char *name = tally_json_get_string_at (reported, i);

      if (was_given (step, name) && g_hash_table_contains (step->replies, name) == of_replies)
        json_array_add_string_element (names, name);
    }

  return names;
}

/* Written anew, so that nothing but a number gets from the worker into a warning. */
static void
add_factors (JsonObject *fields, JsonArray *reported)
{
  g_autoptr (JsonArray) factors = json_array_new ();

  for (guint i = 0; i < MIN (tally_json_get_length (reported), MAX_FACTORS); i++)
    {
      JsonNode *node = json_array_get_element (reported, i);
      double value = JSON_NODE_HOLDS_VALUE (node) ? json_node_get_double (node) : 0;
      char digits[G_ASCII_DTOSTR_BUF_SIZE];

      if (value > 0 && isfinite (value))
        json_array_add_string_element (factors,
                                       g_ascii_formatd (digits, sizeof digits, "%.15g", value));
    }

  if (json_array_get_length (factors) > 0)
    json_object_set_array_member (fields, "factors", g_steal_pointer (&factors));
}

static void
add_repeated (JsonObject *fields, JsonArray *reported)
{
  g_autoptr (JsonArray) columns = json_array_new ();

  for (guint i = 0; i < MIN (tally_json_get_length (reported), MAX_REPEATED); i++)
    {
      g_autofree char *clean = tally_text_sanitize (tally_json_get_string_at (reported, i), -1);
      g_autofree char *column = tally_text_shorten (clean, MAX_COLUMN_CHARS);

      json_array_add_string_element (columns, column);
    }

  if (json_array_get_length (columns) > 0)
    json_object_set_array_member (fields, "repeated", g_steal_pointer (&columns));
}

GPtrArray *
tally_python_result_new (TallyPythonStep *step)
{
  TallyStepOutcome *outcome = step->outcome;
  g_autofree char *error = dup_error (step);
  g_autofree char *text = dup_text_for_model (step, error);
  GPtrArray *events =
      new_events (get_status (outcome), outcome->output, error, text, outcome->duration_ms);
  JsonObject *fields = tally_event_get_fields (events->pdata[0]);
  JsonObject *state = tally_step_outcome_was_cut_short (outcome)
                          ? NULL
                          : tally_past_step_new_state (outcome->reply);

  json_object_set_array_member (fields, "read", list_read (step, FALSE));
  if (g_hash_table_size (step->replies) > 0)
    json_object_set_array_member (fields, "replies_read", list_read (step, TRUE));
  add_factors (fields, tally_json_get_array (outcome->reply, "factors"));
  add_repeated (fields, tally_json_get_array (outcome->reply, "repeated"));
  if (state != NULL)
    json_object_set_object_member (fields, "state", state);
  json_object_set_int_member (fields, "memory_mb", step->memory_mb);
  for (guint i = 0; i < step->files->len; i++)
    g_ptr_array_add (events, g_object_ref (step->files->pdata[i]));
  if (tally_step_outcome_was_cut_short (outcome))
    g_ptr_array_add (events, new_notice (outcome));
  if (step->lacked_room)
    g_ptr_array_add (
        events, tally_event_new (TALLY_EVENT_NOTICE, "s:kind", TALLY_NOTICE_DISK_WARNING, "s:text",
                                 _ ("The disk is full, so a chart or file of this step could "
                                    "not be kept. Free some space, then ask for it again."),
                                 NULL));

  return events;
}

GPtrArray *
tally_python_result_new_unrun (const char *status, const char *text)
{
  return new_events (status, "", text, text, 0);
}
