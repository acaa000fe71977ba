/* Runs each line of standard input as a step in a real sandbox, whose work folder is the argument.
 * Prints the microseconds that it took, and its output. */

#include "config.h"

#include "cli/tally-command.h"
#include "sandbox/tally-interpreter.h"

#include <stdio.h>

#define TIMEOUT_S 120
#define MEMORY_MB 4096

static void
time_step (TallyInterpreter *interpreter, const char *code)
{
  gint64 began_us = g_get_monotonic_time ();
  g_autoptr (JsonObject) request = tally_json_new (
      "s:code", code, "i:memory_mb", (gint64) MEMORY_MB, "i:disk_mb", (gint64) MEMORY_MB,
      "i:processes", (gint64) 128, "a:tables", json_array_new (), "s:df", "", NULL);
  g_autoptr (GAsyncResult) result = NULL;
  g_autoptr (TallyStepOutcome) outcome = NULL;

  tally_interpreter_run_async (interpreter, request, TIMEOUT_S, NULL, tally_keep_result_cb,
                               &result);
  outcome = tally_interpreter_run_finish (interpreter, tally_wait_for (&result));
  g_print ("%" G_GINT64_FORMAT " %s\n", g_get_monotonic_time () - began_us,
           g_strchomp (outcome->output));
}

int
main (int argc, char **argv)
{
  g_autoptr (GAsyncResult) result = NULL;
  g_autoptr (TallyInterpreter) interpreter = NULL;
  g_autoptr (GError) error = NULL;
  char line[BUFSIZ];

  tally_interpreter_new_async (argv[1], NULL, NULL, tally_keep_result_cb, &result);
  interpreter = tally_interpreter_new_finish (tally_wait_for (&result), &error);
  if (interpreter == NULL)
    g_error ("%s", error->message);

  while (fgets (line, sizeof line, stdin) != NULL)
    time_step (interpreter, line);
  return 0;
}
