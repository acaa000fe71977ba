#include "config.h"

#include "sandbox/tally-sandbox-report.h"

#include "base/tally-files.h"
#include "sandbox/tally-proof.h"
#include "sandbox/tally-sandbox-error.h"

#include <glib/gi18n.h>

static const struct
{
  const char *module;
  const char *package;
} libraries[] = {
  { "scipy", "python3-scipy" },       { "seaborn", "python3-seaborn" },
  { "sklearn", "python3-sklearn" },   { "statsmodels", "python3-statsmodels" },
  { "openpyxl", "python3-openpyxl" }, { "xlrd", "python3-xlrd" },
  { "odf", "python3-odf" },
};

/* Each probe takes a fixed amount, a little over these limits, and so is harmless if they fail. */
#define PROBE_MEMORY_MB 384
#define PROBE_DISK_MB 4
#define PROBE_PROCESSES 16

static const struct
{
  const char *title;
  const char *promise;
  TallyEnding ending;
  guint timeout_s;
  const char *code;
} probes[] = {
  { N_ ("Memory"), N_ ("Code that takes too much memory is stopped."), TALLY_ENDING_MEMORY, 60,
    "import resource as r\n"
    "r.setrlimit(r.RLIMIT_AS, (r.getrlimit(r.RLIMIT_AS)[1],) * 2)\n"
    "taken = b'x' * (384 << 20)" },
  { N_ ("Number of programs"), N_ ("Code that starts too many programs is stopped."),
    TALLY_ENDING_PROCESSES, 60,
    "import subprocess, time\n"
    "for _ in range(16): subprocess.Popen(['sleep', '10'])\n"
    "time.sleep(1)" },
  { N_ ("Disk space"), N_ ("Code that writes too much is stopped, and its files are deleted."),
    TALLY_ENDING_DISK, 60,
    "import os, time\n"
    "for name in 'a', '/tmp/b':\n"
    "    with open(name, 'wb') as file: file.write(os.urandom(3 << 20))\n"
    "time.sleep(1)" },
  { N_ ("Time"), N_ ("Code that takes too long is stopped."), TALLY_ENDING_TIMEOUT, 1,
    "import time\n"
    "time.sleep(20)" },
};

/* The task data of a throw-away interpreter. */
typedef struct
{
  char *folder;
  char *choice;
  TallyInterpreter *interpreter;
  TallySandboxReport *report;
  guint n_probed;
} Trial;

static void
free_trial (gpointer data)
{
  Trial *trial = data;

  g_clear_object (&trial->interpreter);
  g_clear_pointer (&trial->report, tally_sandbox_report_free);
  g_free (trial->folder);
  g_free (trial->choice);
  g_free (trial);
}

/* No code but the probes has run, so this is a few dozen small files. */
static void
remove_folder (Trial *trial)
{
  if (trial->folder != NULL)
    tally_remove_tree (trial->folder, NULL);
}

static void
free_check (gpointer data)
{
  TallyCheck *check = data;

  g_free (check->title);
  g_free (check->detail);
  g_free (check);
}

static void
add_check (Trial *trial,
           TallyCheckTopic topic,
           TallyCheckResult result,
           const char *title,
           const char *detail)
{
  TallyCheck *check = g_new (TallyCheck, 1);

  *check = (TallyCheck){ topic, result, g_strdup (title), g_strdup (detail) };
  g_ptr_array_add (trial->report->checks, check);
}

/* A promise is shown only when it has been kept. Both texts are untranslated. */
static void
add_promise (Trial *trial,
             TallyCheckTopic topic,
             TallyCheckResult result,
             const char *title,
             const char *promise)
{
  const char *const details[] = {
    [TALLY_CHECK_PASSED] = promise,
    [TALLY_CHECK_FAILED] = N_ ("This protection does not work on this computer."),
    [TALLY_CHECK_SKIPPED] = N_ ("This could not be checked."),
  };

  add_check (trial, topic, result, _ (title), _ (details[result]));
}

static void
add_guard_checks (Trial *trial, const GError *error)
{
  guint failed = tally_sandbox_error_get_failed_guards (error);
  TallyCheckResult otherwise =
      error == NULL || failed != 0 ? TALLY_CHECK_PASSED : TALLY_CHECK_SKIPPED;

  for (guint i = 0; tally_guards[i].sign != NULL; i++)
    add_promise (trial, TALLY_TOPIC_GUARDS, (failed & 1U << i) ? TALLY_CHECK_FAILED : otherwise,
                 tally_guards[i].title, tally_guards[i].promise);
}

static void
add_probe_check (Trial *trial, TallyCheckResult result)
{
  guint i = trial->n_probed++;

  add_promise (trial, TALLY_TOPIC_LIMITS, result, probes[i].title, probes[i].promise);
}

static void
add_software_check (Trial *trial, const char *title, const char *found, const char *missing)
{
  g_autofree char *advice =
      g_strdup_printf (_ ("Something is missing. Install it with “sudo apt install %s”."), missing);

  if (*missing == '\0')
    add_check (trial, TALLY_TOPIC_SOFTWARE, TALLY_CHECK_PASSED, title, found);
  else
    add_check (trial, TALLY_TOPIC_SOFTWARE, TALLY_CHECK_FAILED, title,
               tally_launcher_get ()->word_missing (advice));
}

static void
add_software_checks (Trial *trial)
{
  TallyInterpreter *interpreter = trial->interpreter;
  g_autofree char *versions = tally_interpreter_dup_versions (interpreter);
  g_autofree char *shown = g_filename_display_name (trial->choice ?: "");
  g_autoptr (GString) missing = g_string_new (NULL);
  const char *font = tally_interpreter_get_cjk_font (interpreter);

  add_software_check (trial, _ ("Sandbox program"), tally_launcher_get ()->name, "");

  /* What an environment of the user's own holds is up to them. */
  if (!tally_environment_is_system (trial->choice))
    add_software_check (trial, _ ("Python environment"), shown, "");

  for (gsize i = 0; i < G_N_ELEMENTS (libraries); i++)
    if (tally_environment_is_system (trial->choice)
        && !tally_interpreter_has_module (interpreter, libraries[i].module))
      g_string_append_printf (missing, " %s", libraries[i].package);

  add_software_check (trial, _ ("Analysis libraries"), versions, g_strchug (missing->str));
  add_software_check (trial, _ ("Very large tables"),
                      tally_sandbox_describe_large_tables (interpreter), "");
  add_software_check (trial, _ ("Japanese, Chinese and Korean in charts"), font,
                      *font == '\0' ? "fonts-noto-cjk" : "");
}

static void
return_report (GTask *task)
{
  Trial *trial = g_task_get_task_data (task);

  while (trial->n_probed < G_N_ELEMENTS (probes))
    add_probe_check (trial, TALLY_CHECK_SKIPPED);
  if (trial->interpreter != NULL)
    add_software_checks (trial);

  g_clear_object (&trial->interpreter);
  remove_folder (trial);
  g_task_return_pointer (task, g_steal_pointer (&trial->report),
                         (GDestroyNotify) tally_sandbox_report_free);
}

static void probe_next (GTask *task);

static void
probed_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  Trial *trial = g_task_get_task_data (task);
  g_autoptr (TallyStepOutcome) outcome = tally_interpreter_run_finish (trial->interpreter, result);
  gboolean held = outcome->ending == probes[trial->n_probed].ending && !outcome->lost;

  add_probe_check (trial, held ? TALLY_CHECK_PASSED : TALLY_CHECK_FAILED);
  probe_next (task);
}

static void
probe_next (GTask *task)
{
  Trial *trial = g_task_get_task_data (task);
  GCancellable *cancellable = g_task_get_cancellable (task);
  g_autoptr (JsonObject) request = NULL;

  if (trial->interpreter == NULL || !tally_interpreter_is_alive (trial->interpreter)
      || trial->n_probed == G_N_ELEMENTS (probes) || g_cancellable_is_cancelled (cancellable))
    {
      return_report (task);
      return;
    }

  request =
      tally_json_new ("s:code", probes[trial->n_probed].code, "i:memory_mb",
                      (gint64) PROBE_MEMORY_MB, "i:disk_mb", (gint64) PROBE_DISK_MB, "i:processes",
                      (gint64) PROBE_PROCESSES, "a:tables", json_array_new (), "s:df", "", NULL);
  tally_interpreter_run_async (trial->interpreter, request, probes[trial->n_probed].timeout_s,
                               cancellable, probed_cb, g_object_ref (task));
}

static void
report_started_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  Trial *trial = g_task_get_task_data (task);
  g_autoptr (GError) error = NULL;

  trial->interpreter = tally_interpreter_new_finish (result, &error);
  trial->report = g_new0 (TallySandboxReport, 1);
  trial->report->checks = g_ptr_array_new_with_free_func (free_check);
  trial->report->problem = error != NULL ? g_strdup (error->message) : NULL;
  add_guard_checks (trial, error);
  probe_next (task);
}

static void
try_started_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  GError *error = NULL;
  TallyInterpreter *interpreter = tally_interpreter_new_finish (result, &error);

  remove_folder (g_task_get_task_data (task));
  if (interpreter != NULL)
    g_task_return_pointer (task, interpreter, g_object_unref);
  else
    g_task_return_error (task, error);
}

/* `started` takes over `task`. */
static void
start_trial (GTask *task, const char *choice, GAsyncReadyCallback started)
{
  Trial *trial = g_new0 (Trial, 1);
  GError *error = NULL;
  g_autofree char *work = NULL;

  g_task_set_task_data (task, trial, free_trial);
  trial->choice = g_strdup (choice);
  trial->folder = tally_launcher_make_scratch (&error);
  if (trial->folder == NULL)
    {
      g_task_report_error (NULL, started, task, start_trial, error);
      return;
    }

  work = g_build_filename (trial->folder, "work", NULL);
  tally_interpreter_new_async (work, choice, g_task_get_cancellable (task), started, task);
}

void
tally_sandbox_try_async (const char *choice,
                         GCancellable *cancellable,
                         GAsyncReadyCallback callback,
                         gpointer user_data)
{
  GTask *task = g_task_new (NULL, cancellable, callback, user_data);

  g_task_set_source_tag (task, tally_sandbox_try_async);
  start_trial (task, choice, try_started_cb);
}

TallyInterpreter *
tally_sandbox_try_finish (GAsyncResult *result, GError **error)
{
  g_return_val_if_fail (g_task_is_valid (result, NULL), NULL);

  return g_task_propagate_pointer (G_TASK (result), error);
}

const char *
tally_sandbox_describe_large_tables (TallyInterpreter *interpreter)
{
  if (tally_interpreter_has_module (interpreter, "duckdb"))
    return _ ("DuckDB is installed, so they are analyzed quickly.");

  return _ ("They are read piece by piece. An environment that has DuckDB is faster.");
}

void
tally_sandbox_report_async (const char *choice,
                            GCancellable *cancellable,
                            GAsyncReadyCallback callback,
                            gpointer user_data)
{
  GTask *task = g_task_new (NULL, cancellable, callback, user_data);

  g_task_set_source_tag (task, tally_sandbox_report_async);
  start_trial (task, choice, report_started_cb);
}

TallySandboxReport *
tally_sandbox_report_finish (GAsyncResult *result)
{
  g_return_val_if_fail (g_task_is_valid (result, NULL), NULL);

  return g_task_propagate_pointer (G_TASK (result), NULL);
}

gboolean
tally_sandbox_report_is_sound (const TallySandboxReport *self)
{
  for (guint i = 0; i < self->checks->len; i++)
    if (((const TallyCheck *) self->checks->pdata[i])->result != TALLY_CHECK_PASSED)
      return FALSE;

  return TRUE;
}

void
tally_sandbox_report_free (TallySandboxReport *self)
{
  g_free (self->problem);
  g_ptr_array_unref (self->checks);
  g_free (self);
}
