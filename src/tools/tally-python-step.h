#pragma once

#include "core/tally-conversation.h"
#include "sandbox/tally-interpreter.h"

#define TALLY_STEP_MAX_FILES 50
#define TALLY_STEP_MAX_MB 512
/* Threads count too. */
#define TALLY_STEP_MAX_PROCESSES 128

/* One call of run_python: what goes into the work folder before it, and what is taken out after.
 * It copies what it needs of the conversation, so that both can happen in a thread. */
typedef struct
{
  char *folder;
  char *work;
  /* Absolute paths by their names in the work folder. */
  GHashTable *inputs;
  GHashTable *tables;
  /* The names of those `inputs` that are replies of functions. */
  GHashTable *replies;
  JsonObject *request;
  guint timeout_s;
  guint memory_mb;
  guint n_earlier_charts;
  guint n_earlier_tables;
  /* The file events of this turn that the user would get so far. */
  GPtrArray *earlier_files;

  TallyInterpreter *interpreter;
  GHashTable *files_before;
  TallyStepOutcome *outcome;
  /* File events, and a phrase for each file that could not become one. */
  GPtrArray *files;
  GPtrArray *refusals;
  gboolean lacked_room;
} TallyPythonStep;

char *tally_python_step_dup_work_folder (TallyConversation *conversation);

TallyPythonStep *tally_python_step_new (TallyConversation *conversation,
                                        const char *code,
                                        guint timeout_s,
                                        guint memory_mb);

/* An earlier `call` again, with the `attachments` and `replies` that it had, as far as their files
 * are left. It has the folder, limits and interpreter of `pending`, and is not to be collected. */
TallyPythonStep *tally_python_step_new_past (TallyPythonStep *pending,
                                             GPtrArray *attachments,
                                             GPtrArray *replies,
                                             TallyEvent *call,
                                             const char *code);

/* Sets the work folder up and runs the code in `interpreter`, which gives the step its `outcome`.
 * An error means that nothing ran. The caller keeps the step until then. */
void tally_python_step_run_async (TallyPythonStep *self,
                                  GCancellable *cancellable,
                                  GAsyncReadyCallback callback,
                                  gpointer user_data);
gboolean tally_python_step_run_finish (GAsyncResult *result, GError **error);

/* Blocks, needs `outcome`, and is in tally-python-outputs.c. */
void tally_python_step_collect (TallyPythonStep *self);

void tally_python_step_free (TallyPythonStep *self);
