#pragma once

#include <gio/gio.h>

/* g_task_run_in_thread(), for a task of the main thread that must not outlive the program.
 * The task is freed on the main thread too. */
void tally_run_in_thread (GTask *task, GTaskThreadFunc function);

/* Iterates the main context until those tasks have ended and nothing is left to dispatch.
 * Cancel them first. */
void tally_finish_background_work (void);
