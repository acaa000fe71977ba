#include "config.h"

#include "base/tally-background.h"

static guint n_running;

static void
completed_cb (void)
{
  n_running--;
}

static void references_toggled_cb (gpointer main_thread, GObject *task, gboolean is_last);

static void
release_cb (gpointer task)
{
  g_object_remove_toggle_ref (task, references_toggled_cb, g_thread_self ());
}

/* GTask's thread may let go of it last, even after the callback, and would then finalize whatever
 * the task holds, such as the store or a widget. */
static void
references_toggled_cb (gpointer main_thread, GObject *task, gboolean is_last)
{
  if (is_last && g_thread_self () == main_thread)
    release_cb (task);
  else if (is_last)
    g_idle_add_once (release_cb, task);
}

void
tally_run_in_thread (GTask *task, GTaskThreadFunc function)
{
  g_object_add_toggle_ref (G_OBJECT (task), references_toggled_cb, g_thread_self ());
  n_running++;
  g_signal_connect (task, "notify::completed", completed_cb, NULL);
  g_task_run_in_thread (task, function);
}

void
tally_finish_background_work (void)
{
  while (g_main_context_iteration (NULL, n_running > 0) || n_running > 0)
    continue;
}
