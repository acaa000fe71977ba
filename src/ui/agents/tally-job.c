#include "config.h"

#include "ui/agents/tally-job.h"

#include "base/tally-background.h"
#include "base/tally-full-disk.h"

#include <glib/gi18n.h>

#define TICK_MS 100
#define QUIET_TICKS 4
#define WHOLE 1000

typedef struct
{
  TallyJob job;
  GtkWindow *window;
  GCancellable *cancellable;
  GtkWidget *dialog;
  GtkProgressBar *bar;
  guint tick_id;
  guint n_ticks;
  /* Out of WHOLE; set by the thread. */
  int progress;
} Running;

static void
progress_cb (double fraction, gpointer data)
{
  g_atomic_int_set (&((Running *) data)->progress, (int) (fraction * WHOLE));
}

static void
work_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Running *running = data;
  GError *error = NULL;

  if (running->job.work (running->job.data, &(TallyWatch){ cancellable, progress_cb, running },
                         &error))
    {
      g_task_return_boolean (task, TRUE);
      return;
    }

  if (tally_is_full_disk (error))
    tally_set_full_disk_error (&error);
  g_task_return_error (task, error);
}

static void
show_dialog (Running *running)
{
  AdwMessageDialog *dialog =
      ADW_MESSAGE_DIALOG (adw_message_dialog_new (running->window, running->job.heading, NULL));

  running->dialog = GTK_WIDGET (g_object_ref (dialog));
  running->bar = GTK_PROGRESS_BAR (gtk_progress_bar_new ());
  gtk_accessible_update_property (GTK_ACCESSIBLE (running->bar), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  running->job.heading, -1);
  adw_message_dialog_set_extra_child (dialog, GTK_WIDGET (running->bar));
  adw_message_dialog_add_response (dialog, "close", _ ("Cancel"));
  g_signal_connect_object (dialog, "response", G_CALLBACK (g_cancellable_cancel),
                           running->cancellable, G_CONNECT_SWAPPED);
  gtk_window_present (GTK_WINDOW (dialog));
}

static gboolean
tick_cb (gpointer data)
{
  Running *running = data;
  int progress = g_atomic_int_get (&running->progress);

  if (g_cancellable_is_cancelled (running->cancellable) || ++running->n_ticks < QUIET_TICKS)
    return G_SOURCE_CONTINUE;

  if (running->dialog == NULL)
    show_dialog (running);
  if (progress > 0)
    gtk_progress_bar_set_fraction (running->bar, (double) progress / WHOLE);
  else
    gtk_progress_bar_pulse (running->bar);

  return G_SOURCE_CONTINUE;
}

static void
ended_cb (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autofree Running *running = data;
  g_autoptr (GCancellable) cancellable = running->cancellable;
  g_autoptr (GtkWindow) window = running->window;
  g_autoptr (GtkWidget) dialog = running->dialog;
  g_autoptr (GError) error = NULL;
  gboolean is_wanted = !g_cancellable_is_cancelled (cancellable);

  g_source_remove (running->tick_id);
  g_task_propagate_boolean (G_TASK (result), &error);
  if (dialog != NULL)
    gtk_window_destroy (GTK_WINDOW (dialog));

  if (is_wanted)
    running->job.done (window, running->job.data, error);
  if (running->job.free_data != NULL)
    running->job.free_data (running->job.data);
}

void
tally_job_run (GtkWindow *window, TallyJob job)
{
  Running *running = g_new (Running, 1);
  g_autoptr (GTask) task = NULL;

  *running = (Running){ job, g_object_ref (window), g_cancellable_new () };
  running->tick_id = g_timeout_add (TICK_MS, tick_cb, running);
  g_signal_connect_object (window, "unmap", G_CALLBACK (g_cancellable_cancel), running->cancellable,
                           G_CONNECT_SWAPPED);

  task = g_task_new (NULL, running->cancellable, ended_cb, running);
  g_task_set_task_data (task, running, NULL);
  tally_run_in_thread (task, work_in_thread);
}
