#include "config.h"

#include "sandbox/tally-interpreter.h"

#include "base/tally-background.h"
#include "base/tally-full-disk.h"
#include "base/tally-text.h"
#include "sandbox/tally-channel.h"
#include "sandbox/tally-proof.h"
#include "sandbox/tally-sandbox-error.h"
#include "sandbox/tally-work-folder.h"

#include <glib/gi18n.h>

#define START_TIMEOUT_S 120
/* How long the worker has to answer an interruption before it is killed. */
#define GRACE_S 10
#define MAX_COMPLAINT_BYTES 16384
#define MAX_COMPLAINT_CHARS 300

struct _TallyInterpreter
{
  GObject parent_instance;

  const TallyLauncher *launcher;
  char *work;
  char *choice;
  TallyEnvironment *python;
  GSubprocess *process;
  TallyChannel *channel;
  /* Cancelled when the worker is killed, so that nothing waits for it any longer. */
  GCancellable *life;
  TallyProof *proof;
  JsonObject *greeting;
  TallyInterpreterFunc greeted;
  gpointer greeted_data;

  /* Of the start or the step under way. */
  GSource *deadline;
  GSource *cancellation;
  TallyEnding interruption;
  gint64 began_us;
};

G_DEFINE_FINAL_TYPE (TallyInterpreter, tally_interpreter, G_TYPE_OBJECT)

static const char *const read_only[] = { TALLY_WORK_INPUT, TALLY_WORK_SUPPORT, NULL };

static const char *const environment[] = {
  "LANG=C.UTF-8",
  "PATH=/usr/bin:/bin",
  "USER=sandbox",
  ("PYTHONPATH=" TALLY_WORK_SUPPORT),
  /* Sets then keep their order when steps are run again. */
  "PYTHONHASHSEED=0",
  "MPLBACKEND=Agg",
  "MPLCONFIGDIR=/tmp/matplotlib",
  "XDG_CACHE_HOME=/tmp/cache",
  /* Threads reserve address space, which the memory limit counts, and do not survive a fork. */
  "ARROW_DEFAULT_MEMORY_POOL=system",
  "MALLOC_ARENA_MAX=2",
  "OMP_NUM_THREADS=1",
  "OPENBLAS_NUM_THREADS=1",
  NULL,
};

static void
clear_source (GSource **source)
{
  if (*source != NULL)
    g_source_destroy (*source);
  g_clear_pointer (source, g_source_unref);
}

static void
set_source (TallyInterpreter *self, GSource **slot, GSource *source, GSourceFunc callback)
{
  clear_source (slot);
  *slot = source;
  g_source_set_callback (source, callback, self, NULL);
  g_source_attach (source, g_main_context_get_thread_default ());
}

static void
stop_watching (TallyInterpreter *self)
{
  clear_source (&self->deadline);
  clear_source (&self->cancellation);
}

static gboolean
kill_cb (gpointer user_data)
{
  TallyInterpreter *self = user_data;

  stop_watching (self);
  if (self->process != NULL)
    g_subprocess_force_exit (self->process);
  g_cancellable_cancel (self->life);
  return G_SOURCE_REMOVE;
}

static void
receive (TallyInterpreter *self, GAsyncReadyCallback callback, GTask *task)
{
  tally_channel_receive_async (self->channel, self->life, callback, g_object_ref (task));
}

/* Starting */

static void
return_failure (GTask *task, const char *cause)
{
  TallyInterpreter *self = g_task_get_task_data (task);
  const char *advice =
      tally_environment_is_system (self->choice)
          ? self->launcher->get_advice ()
          : _ ("The chosen environment needs Python 3.11 or later. In Preferences, choose another, "
               "or go back to the system’s Python.");

  g_task_return_new_error (task, TALLY_SANDBOX_ERROR, TALLY_SANDBOX_ERROR_FAILED,
                           /* Translators: a technical message, then sentences of advice. */
                           _ ("The sandbox for running code could not start (%s). %s"), cause,
                           advice);
}

static void
complaint_read_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  g_autoptr (GBytes) bytes =
      g_input_stream_read_bytes_finish (G_INPUT_STREAM (source), result, NULL);
  gsize size = 0;
  const char *data = bytes != NULL ? g_bytes_get_data (bytes, &size) : NULL;
  g_autofree char *text = g_strstrip (tally_text_sanitize (size > 0 ? data : "", size));
  const char *last_line = strrchr (text, '\n');
  g_autofree char *cause =
      tally_text_shorten (last_line != NULL ? last_line : text, MAX_COMPLAINT_CHARS);

  return_failure (task, *cause != '\0' ? cause : _ ("it did not answer"));
}

/* The last line on standard error usually says why the worker did not answer. */
static void
fail_with_complaint (GTask *task)
{
  TallyInterpreter *self = g_task_get_task_data (task);
  GInputStream *errors = g_subprocess_get_stderr_pipe (self->process);

  kill_cb (self);
  if (g_pollable_input_stream_is_readable (G_POLLABLE_INPUT_STREAM (errors)))
    g_input_stream_read_bytes_async (errors, MAX_COMPLAINT_BYTES, G_PRIORITY_DEFAULT, NULL,
                                     complaint_read_cb, g_object_ref (task));
  else
    return_failure (task, _ ("it did not answer"));
}

static GError *
new_missing_python_error (TallyInterpreter *self)
{
  if (!tally_environment_is_system (self->choice))
    return g_error_new_literal (
        TALLY_SANDBOX_ERROR, TALLY_SANDBOX_ERROR_MISSING,
        _ ("The chosen Python environment lacks pandas or matplotlib. Install both in it, or go "
           "back to the system’s Python in Preferences."));

  return g_error_new_literal (
      TALLY_SANDBOX_ERROR, TALLY_SANDBOX_ERROR_MISSING,
      self->launcher->word_missing (
          _ ("Code cannot run because Python or its analysis libraries are not installed. Install "
             "them "
             "with “sudo apt install python3-pandas python3-matplotlib”, then try again.")));
}

/* The worker greets again, with the font, once it has imported the libraries. */
static void
ready_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  TallyInterpreter *self = g_task_get_task_data (task);

  stop_watching (self);
  json_object_unref (self->greeting);
  self->greeting = tally_channel_receive_finish (self->channel, result, NULL);

  if (self->greeting == NULL)
    fail_with_complaint (task);
  else
    g_task_return_pointer (task, g_object_ref (self), g_object_unref);
}

static void
greeted_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  TallyInterpreter *self = g_task_get_task_data (task);

  self->greeting = tally_channel_receive_finish (self->channel, result, NULL);

  if (self->greeting == NULL)
    fail_with_complaint (task);
  else if (!tally_interpreter_has_module (self, "pandas")
           || !tally_interpreter_has_module (self, "matplotlib"))
    g_task_return_error (task, new_missing_python_error (self));
  else
    {
      receive (self, ready_cb, task);
      if (self->greeted != NULL)
        self->greeted (self, self->greeted_data);
    }
}

static void
signs_received_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  TallyInterpreter *self = g_task_get_task_data (task);
  g_autoptr (TallyProof) proof = g_steal_pointer (&self->proof);
  g_autoptr (JsonObject) signs = tally_channel_receive_finish (self->channel, result, NULL);
  GError *error = NULL;

  if (signs == NULL)
    fail_with_complaint (task);
  else if (!tally_proof_check (proof, signs, &error))
    g_task_return_error (task, error);
  else
    receive (self, greeted_cb, task);
}

static gboolean
start_cancelled_cb (GCancellable *cancellable, gpointer user_data)
{
  return kill_cb (user_data);
}

static GSubprocess *
spawn (TallyInterpreter *self, GError **error)
{
  /* -P and -s keep modules in the work folder from standing in for the real ones. */
  const char *const command[] = { self->python->python, "-B", "-P", "-s", "-m", "worker", NULL };

  return self->launcher->spawn (self->work, read_only, (const char *const *) self->python->folders,
                                environment, command, error);
}

static void
prepared_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  TallyInterpreter *self = TALLY_INTERPRETER (source);
  GError *error = NULL;

  /* Not from the thread, whose end would be taken for the death of the sandbox's parent. */
  if (g_task_propagate_boolean (G_TASK (result), &error))
    self->process = spawn (self, &error);

  if (self->process == NULL)
    {
      g_task_return_new_error (task, TALLY_SANDBOX_ERROR,
                               error->domain == TALLY_SANDBOX_ERROR ? error->code
                                                                    : TALLY_SANDBOX_ERROR_FAILED,
                               "%s", error->message);
      g_error_free (error);
      return;
    }

  self->channel = tally_channel_new (g_subprocess_get_stdout_pipe (self->process),
                                     g_subprocess_get_stdin_pipe (self->process));
  set_source (self, &self->deadline, g_timeout_source_new_seconds (START_TIMEOUT_S), kill_cb);
  set_source (self, &self->cancellation, g_cancellable_source_new (g_task_get_cancellable (task)),
              G_SOURCE_FUNC (start_cancelled_cb));
  tally_channel_send (self->channel, tally_proof_get_challenge (self->proof));
  receive (self, signs_received_cb, task);
}

static void
prepare_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  TallyInterpreter *self = source;
  GError *error = NULL;

  self->python = tally_environment_find (self->choice, self->work, &error);
  if (self->python != NULL && !g_file_test (self->python->python, G_FILE_TEST_IS_EXECUTABLE))
    error = new_missing_python_error (self);
  else if (self->python != NULL && tally_work_folder_prepare (self->work, &error))
    self->proof = tally_proof_new (self->launcher, self->work, read_only, &error);

  if (tally_is_full_disk (error))
    tally_set_full_disk_error (&error);
  if (error != NULL)
    g_task_return_error (task, error);
  else
    g_task_return_boolean (task, TRUE);
}

/* Running a step */

static gboolean
interrupt (TallyInterpreter *self, TallyEnding reason)
{
  g_autoptr (JsonObject) message = tally_json_new ("b:interrupt", TRUE, NULL);

  self->interruption = reason;
  stop_watching (self);
  set_source (self, &self->deadline, g_timeout_source_new_seconds (GRACE_S), kill_cb);
  tally_channel_send (self->channel, message);
  return G_SOURCE_REMOVE;
}

static gboolean
step_timed_out_cb (gpointer user_data)
{
  return interrupt (user_data, TALLY_ENDING_TIMEOUT);
}

static gboolean
step_cancelled_cb (GCancellable *cancellable, gpointer user_data)
{
  return interrupt (user_data, TALLY_ENDING_STOPPED);
}

static TallyEnding
read_ending (TallyInterpreter *self, JsonObject *reply)
{
  const char *status = tally_json_get_string (reply, "status");

  if (g_str_equal (status, "ok"))
    return TALLY_ENDING_OK;
  if (g_str_equal (status, "error"))
    return TALLY_ENDING_ERROR;
  if (g_str_equal (status, "memory"))
    return TALLY_ENDING_MEMORY;
  if (g_str_equal (status, "processes"))
    return TALLY_ENDING_PROCESSES;
  if (g_str_equal (status, "disk"))
    return TALLY_ENDING_DISK;
  return self->interruption != TALLY_ENDING_OK ? self->interruption : TALLY_ENDING_CRASH;
}

static void
step_ended_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  TallyInterpreter *self = g_task_get_source_object (task);
  TallyStepOutcome *outcome = g_new0 (TallyStepOutcome, 1);

  stop_watching (self);
  outcome->reply = tally_channel_receive_finish (self->channel, result, NULL);
  outcome->ending = read_ending (self, outcome->reply);
  outcome->lost = outcome->reply == NULL || tally_json_get_boolean (outcome->reply, "lost");
  outcome->output = tally_text_sanitize (tally_json_get_string (outcome->reply, "output"), -1);
  outcome->error = tally_text_sanitize (tally_json_get_string (outcome->reply, "error"), -1);
  outcome->duration_ms = (g_get_monotonic_time () - self->began_us) / G_TIME_SPAN_MILLISECOND;

  if (outcome->lost)
    kill_cb (self);
  g_task_return_pointer (task, outcome, (GDestroyNotify) tally_step_outcome_free);
}

static void
tally_interpreter_finalize (GObject *object)
{
  TallyInterpreter *self = TALLY_INTERPRETER (object);

  kill_cb (self);
  g_clear_object (&self->channel);
  g_clear_object (&self->process);
  g_clear_object (&self->life);
  g_clear_pointer (&self->proof, tally_proof_free);
  g_clear_pointer (&self->greeting, json_object_unref);
  g_clear_pointer (&self->python, tally_environment_free);
  g_free (self->choice);
  g_free (self->work);

  G_OBJECT_CLASS (tally_interpreter_parent_class)->finalize (object);
}

static void
tally_interpreter_class_init (TallyInterpreterClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = tally_interpreter_finalize;
}

static void
tally_interpreter_init (TallyInterpreter *self)
{
  self->launcher = tally_launcher_get ();
  self->life = g_cancellable_new ();
}

gboolean
tally_step_outcome_was_cut_short (TallyStepOutcome *self)
{
  return self->ending != TALLY_ENDING_OK && self->ending != TALLY_ENDING_ERROR;
}

void
tally_step_outcome_free (TallyStepOutcome *self)
{
  g_free (self->output);
  g_free (self->error);
  g_clear_pointer (&self->reply, json_object_unref);
  g_free (self);
}

void
tally_interpreter_new_async (const char *work,
                             const char *choice,
                             GCancellable *cancellable,
                             GAsyncReadyCallback callback,
                             gpointer user_data)
{
  tally_interpreter_new_full_async (work, choice, cancellable, NULL, callback, user_data);
}

void
tally_interpreter_new_full_async (const char *work,
                                  const char *choice,
                                  GCancellable *cancellable,
                                  TallyInterpreterFunc greeted,
                                  GAsyncReadyCallback callback,
                                  gpointer user_data)
{
  TallyInterpreter *self = g_object_new (TALLY_TYPE_INTERPRETER, NULL);
  GTask *task = g_task_new (NULL, cancellable, callback, user_data);
  g_autoptr (GTask) preparation = g_task_new (self, cancellable, prepared_cb, task);

  self->work = g_strdup (work);
  self->choice = g_strdup (choice);
  self->greeted = greeted;
  self->greeted_data = user_data;
  g_task_set_source_tag (task, tally_interpreter_new_async);
  g_task_set_task_data (task, self, g_object_unref);
  tally_run_in_thread (preparation, prepare_in_thread);
}

TallyInterpreter *
tally_interpreter_new_finish (GAsyncResult *result, GError **error)
{
  g_return_val_if_fail (g_task_is_valid (result, NULL), NULL);

  return g_task_propagate_pointer (G_TASK (result), error);
}

void
tally_interpreter_end (TallyInterpreter *self)
{
  kill_cb (self);
}

gboolean
tally_interpreter_is_alive (TallyInterpreter *self)
{
  return !g_cancellable_is_cancelled (self->life)
         && g_subprocess_get_identifier (self->process) != NULL;
}

char *
tally_interpreter_dup_versions (TallyInterpreter *self)
{
  JsonObject *versions = tally_json_get_object (self->greeting, "versions");
  g_autoptr (GList) names = json_object_get_members (versions);
  GString *text = g_string_new (NULL);

  for (GList *name = names; name != NULL; name = name->next)
    {
      const char *version = tally_json_get_string (versions, name->data);

      g_string_append_printf (text, "%s%s%s%s", name != names ? ", " : "", (char *) name->data,
                              *version != '\0' ? " " : "", version);
    }

  return g_string_free (text, FALSE);
}

gboolean
tally_interpreter_has_module (TallyInterpreter *self, const char *module)
{
  JsonObject *versions = tally_json_get_object (self->greeting, "versions");

  return versions != NULL && json_object_has_member (versions, module);
}

const char *
tally_interpreter_get_cjk_font (TallyInterpreter *self)
{
  return tally_json_get_string (self->greeting, "cjk_font");
}

void
tally_interpreter_run_async (TallyInterpreter *self,
                             JsonObject *request,
                             guint timeout_s,
                             GCancellable *cancellable,
                             GAsyncReadyCallback callback,
                             gpointer user_data)
{
  g_autoptr (GTask) task = NULL;

  g_return_if_fail (self->deadline == NULL);

  task = g_task_new (self, NULL, callback, user_data);
  g_task_set_source_tag (task, tally_interpreter_run_async);

  self->interruption = TALLY_ENDING_OK;
  self->began_us = g_get_monotonic_time ();
  set_source (self, &self->deadline, g_timeout_source_new (timeout_s * 1000), step_timed_out_cb);
  set_source (self, &self->cancellation, g_cancellable_source_new (cancellable),
              G_SOURCE_FUNC (step_cancelled_cb));
  tally_channel_send (self->channel, request);
  receive (self, step_ended_cb, task);
}

TallyStepOutcome *
tally_interpreter_run_finish (TallyInterpreter *self, GAsyncResult *result)
{
  g_return_val_if_fail (g_task_is_valid (result, self), NULL);

  return g_task_propagate_pointer (G_TASK (result), NULL);
}
