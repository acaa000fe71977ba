#include "config.h"

#include "tools/tally-rebuild.h"

#include "base/tally-background.h"
#include "base/tally-text.h"
#include "sandbox/tally-work-folder.h"
#include "tools/tally-past-steps.h"

#include <glib/gi18n.h>

#define MAX_LISTED_CHARS 600

#define LOSS_HINT                                                                                  \
  "Python was restarted, and the earlier steps were run again. These variables did not come out "  \
  "as before, so they are gone: %s. If `df` or an entry of `tables` is among them, the name "      \
  "still works, but your changes to it are lost. Compute again what you need of them. All other "  \
  "variables are as they were."

/* What is sent for each past step, in this order. */
typedef enum
{
  PHASE_FORGET,
  PHASE_RUN,
  PHASE_REVIEW,
  N_PHASES
} Phase;

struct _TallyRebuild
{
  TallyConversation *conversation;
  GPtrArray *past;
  guint n_to_run;
  TallyRebuildFunc progress;
  gpointer progress_data;

  /* Of the run under way. */
  TallyPythonStep *pending;
  TallyPythonStep *current;
  TallyPastStep *last_run;
  guint n_sent;
  guint n_run;
  gboolean differs;

  /* NULL until the end. */
  JsonArray *lost;
  gboolean holds_back;
};

static void send_next (GTask *task);

static void
fail (GTask *task, GError *error)
{
  TallyRebuild *self = g_task_get_task_data (task);

  /* Half of the variables would pass for all of them. */
  tally_interpreter_end (self->pending->interpreter);
  g_task_return_error (task, error);
}

/* Files */

static void
move_files_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  TallyRebuild *self = data;
  GError *error = NULL;

  if (self->lost == NULL ? tally_work_folder_set_aside (self->pending->work, &error)
                         : tally_work_folder_bring_back (self->pending->work, &error))
    g_task_return_boolean (task, TRUE);
  else
    g_task_return_error (task, error);
}

static void
files_moved_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  TallyRebuild *self = g_task_get_task_data (task);
  GError *error = NULL;

  if (!g_task_propagate_boolean (G_TASK (result), &error))
    fail (task, error);
  else if (self->lost == NULL)
    send_next (task);
  else
    g_task_return_boolean (task, TRUE);
}

/* A step that appends to a file, or makes a folder, must not meet its own earlier work. */
static void
move_files (GTask *task)
{
  g_autoptr (GTask) move = g_task_new (NULL, NULL, files_moved_cb, g_object_ref (task));

  g_task_set_task_data (move, g_task_get_task_data (task), NULL);
  tally_run_in_thread (move, move_files_in_thread);
}

/* Steps */

static TallyPythonStep *
new_step (TallyRebuild *self, TallyPastStep *past, const char *code)
{
  return tally_python_step_new_past (self->pending, past->attachments, past->replies, past->call,
                                     code);
}

/* Takes over `variables`, which may be NULL for a step that has no record of them. */
static TallyPythonStep *
new_review (TallyRebuild *self, TallyPastStep *past, JsonObject *variables)
{
  TallyPythonStep *step = new_step (self, past, "");

  json_object_set_object_member (
      step->request, "review",
      tally_json_new ("o:variables", variables, "b:differs", self->differs, NULL));
  return step;
}

static JsonObject *
new_removals (JsonArray *names)
{
  JsonObject *variables = json_object_new ();

  for (guint i = 0; i < tally_json_get_length (names); i++)
    json_object_set_string_member (variables, tally_json_get_string_at (names, i), "");

  return variables;
}

/* NULL where the phase has nothing to do. */
static TallyPythonStep *
begin_phase (TallyRebuild *self, TallyPastStep *past, Phase phase)
{
  JsonArray *forgotten = tally_json_get_array (past->state, "forgotten");
  JsonObject *variables = tally_json_get_object (past->state, "variables");

  if (phase == PHASE_FORGET)
    {
      self->differs = TRUE;
      return forgotten != NULL ? new_review (self, past, new_removals (forgotten)) : NULL;
    }

  if (phase == PHASE_REVIEW && variables != NULL)
    return new_review (self, past, json_object_ref (variables));
  if (past->code == NULL)
    return NULL;
  if (phase == PHASE_REVIEW)
    return new_review (self, past, NULL);

  self->last_run = past;
  self->progress (++self->n_run, self->n_to_run, self->progress_data);
  return new_step (self, past, past->code);
}

static TallyPythonStep *
new_settlement (TallyRebuild *self)
{
  TallyPythonStep *step = tally_python_step_new (self->conversation, "", self->pending->timeout_s,
                                                 self->pending->memory_mb);

  step->interpreter = g_object_ref (self->pending->interpreter);
  json_object_set_string_member (step->request, "settle",
                                 tally_json_get_string (self->pending->request, "code"));
  return step;
}

static gboolean
went_as_before (TallyPastStep *past, TallyStepOutcome *outcome)
{
  return outcome->ending == TALLY_ENDING_OK
         && (past->succeeded ? tally_event_has (past->result, "output", outcome->output)
                             : !tally_json_get_boolean (past->state, "midway"));
}

/* Python may end during a step or just after it. The caller starts over, without that step. */
static void
give_up_last_run (GTask *task)
{
  TallyRebuild *self = g_task_get_task_data (task);

  self->last_run->code = NULL;
  self->n_to_run--;
  fail (task, g_error_new_literal (G_IO_ERROR, G_IO_ERROR_CONNECTION_CLOSED, "Python ended"));
}

static void
answered_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  TallyRebuild *self = g_task_get_task_data (task);
  TallyStepOutcome *outcome = self->current->outcome;
  guint index = (self->n_sent - 1) / N_PHASES;
  GError *error = NULL;

  if (!tally_python_step_run_finish (result, &error)
      || g_cancellable_set_error_if_cancelled (g_task_get_cancellable (task), &error))
    fail (task, error);
  else if (outcome->lost && self->last_run != NULL)
    give_up_last_run (task);
  else if (index < self->past->len && (self->n_sent - 1) % N_PHASES == PHASE_RUN)
    {
      self->differs = !went_as_before (self->past->pdata[index], outcome);
      send_next (task);
    }
  else if (outcome->ending != TALLY_ENDING_OK)
    fail (task, g_error_new_literal (G_IO_ERROR, G_IO_ERROR_FAILED,
                                     _ ("The work of the earlier steps could not be brought back. "
                                        "Try again, or start a new chat.")));
  else if (index < self->past->len)
    send_next (task);
  else
    {
      self->lost = tally_past_step_copy_names (tally_json_get_array (outcome->reply, "unrebuilt"));
      self->holds_back = tally_json_get_boolean (outcome->reply, "needed");
      move_files (task);
    }
}

static void
send_next (GTask *task)
{
  TallyRebuild *self = g_task_get_task_data (task);

  g_clear_pointer (&self->current, tally_python_step_free);
  while (self->current == NULL)
    {
      guint index = self->n_sent / N_PHASES;

      self->current = index < self->past->len
                          ? begin_phase (self, self->past->pdata[index], self->n_sent % N_PHASES)
                          : new_settlement (self);
      self->n_sent++;
    }

  tally_python_step_run_async (self->current, g_task_get_cancellable (task), answered_cb,
                               g_object_ref (task));
}

/* Reporting */

static TallyEvent *
new_warning (JsonArray *lost)
{
  g_autoptr (GString) all = g_string_new (NULL);
  g_autofree char *names = NULL;
  g_autofree char *text = NULL;
  g_autofree char *hint = NULL;

  for (guint i = 0; i < tally_json_get_length (lost); i++)
    g_string_append_printf (all, "%s%s", i > 0 ? ", " : "", tally_json_get_string_at (lost, i));

  names = tally_text_shorten (all->str, MAX_LISTED_CHARS);
  /* Translators: %s lists the names of variables. */
  text = g_strdup_printf (_ ("The earlier steps were run again, but these results could not be "
                             "brought back as they were: %s. The agent has been told to work them "
                             "out afresh, so figures that rest on them may differ from before."),
                          names);
  hint = g_strdup_printf (LOSS_HINT, names);

  return tally_event_new (TALLY_EVENT_NOTICE, "s:kind", TALLY_NOTICE_REBUILD_WARNING, "s:text",
                          text, "s:hint", hint, "a:variables", json_array_ref (lost), NULL);
}

TallyRebuild *
tally_rebuild_new (TallyConversation *conversation,
                   TallyRebuildFunc progress,
                   gpointer progress_data)
{
  TallyRebuild *self = g_new0 (TallyRebuild, 1);
  guint n_changes = 0;

  self->conversation = g_object_ref (conversation);
  self->past = tally_list_past_steps (conversation, FALSE);
  self->progress = progress;
  self->progress_data = progress_data;

  for (guint i = 0; i < self->past->len; i++)
    {
      TallyPastStep *past = self->past->pdata[i];
      JsonObject *variables = tally_json_get_object (past->state, "variables");

      self->n_to_run += past->code != NULL;
      n_changes += variables != NULL ? json_object_get_size (variables) : 0;
    }

  if (self->n_to_run + n_changes == 0)
    g_clear_pointer (&self, tally_rebuild_free);
  return self;
}

void
tally_rebuild_free (TallyRebuild *self)
{
  g_clear_pointer (&self->current, tally_python_step_free);
  g_clear_pointer (&self->lost, json_array_unref);
  g_ptr_array_unref (self->past);
  g_object_unref (self->conversation);
  g_free (self);
}

void
tally_rebuild_run_async (TallyRebuild *self,
                         TallyPythonStep *pending,
                         GCancellable *cancellable,
                         GAsyncReadyCallback callback,
                         gpointer user_data)
{
  g_autoptr (GTask) task = g_task_new (NULL, cancellable, callback, user_data);

  g_task_set_source_tag (task, tally_rebuild_run_async);
  /* Once variables have been given up, the caller must hear of it. */
  g_task_set_check_cancellable (task, FALSE);
  g_task_set_task_data (task, self, NULL);

  self->pending = pending;
  self->last_run = NULL;
  self->n_sent = self->n_run = 0;
  move_files (task);
}

gboolean
tally_rebuild_run_finish (GAsyncResult *result, GError **error)
{
  return g_task_propagate_boolean (G_TASK (result), error);
}

gboolean
tally_rebuild_holds_back (TallyRebuild *self)
{
  return self->holds_back;
}

void
tally_rebuild_report (TallyRebuild *self, GPtrArray *events)
{
  JsonObject *result = tally_event_get_fields (events->pdata[0]);
  g_autofree char *text = NULL;

  if (tally_json_get_length (self->lost) > 0)
    {
      if (tally_json_get_object (result, "state") == NULL)
        json_object_set_object_member (result, "state", json_object_new ());
      json_object_set_array_member (tally_json_get_object (result, "state"), "forgotten",
                                    json_array_ref (self->lost));
      g_ptr_array_add (events, new_warning (self->lost));
    }
  else if (self->n_run > 0)
    {
      text = g_strdup_printf (ngettext ("%u earlier step was run again to pick up the work.",
                                        "%u earlier steps were run again to pick up the work.",
                                        self->n_run),
                              self->n_run);
      g_ptr_array_add (events, tally_event_new (TALLY_EVENT_NOTICE, "s:kind", TALLY_NOTICE_REBUILT,
                                                "s:text", text, NULL));
    }
}
