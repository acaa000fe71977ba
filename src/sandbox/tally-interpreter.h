#pragma once

#include "base/tally-json.h"
#include "sandbox/tally-environment.h"

#include <gio/gio.h>

typedef enum
{
  TALLY_ENDING_OK,
  /* The code raised an exception. What it did before that stands. */
  TALLY_ENDING_ERROR,
  /* After the rest, the variables are as they were before the step, unless they are `lost`. */
  TALLY_ENDING_STOPPED,
  TALLY_ENDING_TIMEOUT,
  TALLY_ENDING_MEMORY,
  TALLY_ENDING_PROCESSES,
  TALLY_ENDING_DISK,
  TALLY_ENDING_CRASH,
} TallyEnding;

typedef struct
{
  TallyEnding ending;
  /* The interpreter has ended, and its variables with it. */
  gboolean lost;
  /* Both are clean text, and never NULL. */
  char *output;
  char *error;
  gint64 duration_ms;
  /* The worker's whole reply, which is untrusted and may be NULL. See docs/sandbox.md. */
  JsonObject *reply;
} TallyStepOutcome;

gboolean tally_step_outcome_was_cut_short (TallyStepOutcome *self);
void tally_step_outcome_free (TallyStepOutcome *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TallyStepOutcome, tally_step_outcome_free)

/* One life of a Python worker that has proven its confinement. Dropping it ends its processes. */
#define TALLY_TYPE_INTERPRETER (tally_interpreter_get_type ())
G_DECLARE_FINAL_TYPE (TallyInterpreter, tally_interpreter, TALLY, INTERPRETER, GObject)

/* `choice` names the Python environment. Errors other than cancellation are in TALLY_SANDBOX_ERROR.
 */
void tally_interpreter_new_async (const char *work,
                                  const char *choice,
                                  GCancellable *cancellable,
                                  GAsyncReadyCallback callback,
                                  gpointer user_data);

/* The same, but calls `greeted` as soon as the versions can be read, ahead of the slow imports. */
typedef void (*TallyInterpreterFunc) (TallyInterpreter *interpreter, gpointer user_data);
void tally_interpreter_new_full_async (const char *work,
                                       const char *choice,
                                       GCancellable *cancellable,
                                       TallyInterpreterFunc greeted,
                                       GAsyncReadyCallback callback,
                                       gpointer user_data);
TallyInterpreter *tally_interpreter_new_finish (GAsyncResult *result, GError **error);

/* Ends its processes now, whoever else still holds it. */
void tally_interpreter_end (TallyInterpreter *self);
gboolean tally_interpreter_is_alive (TallyInterpreter *self);

/* "Python 3.11.2, pandas 1.5.3, …" */
char *tally_interpreter_dup_versions (TallyInterpreter *self);
gboolean tally_interpreter_has_module (TallyInterpreter *self, const char *module);

/* The font that draws Japanese, Chinese and Korean, or "". */
const char *tally_interpreter_get_cjk_font (TallyInterpreter *self);

/* Runs one step at a time; docs/sandbox.md has the fields of `request`. Every step has an outcome,
 * a cancelled one too. */
void tally_interpreter_run_async (TallyInterpreter *self,
                                  JsonObject *request,
                                  guint timeout_s,
                                  GCancellable *cancellable,
                                  GAsyncReadyCallback callback,
                                  gpointer user_data);
TallyStepOutcome *tally_interpreter_run_finish (TallyInterpreter *self, GAsyncResult *result);
