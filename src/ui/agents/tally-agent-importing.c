#include "config.h"

#include "ui/agents/tally-agent-importing.h"

#include "sandbox/tally-launcher.h"
#include "ui/agents/tally-file-choice.h"
#include "ui/agents/tally-import-dialog.h"
#include "ui/agents/tally-job.h"
#include "ui/tally-alerts.h"

#include <glib/gi18n.h>

/* Counted by reference. */
typedef struct
{
  TallyWorkspace *workspace;
  char *path;
  TallyAgentFile *file;
} Importing;

static void read_path (GtkWindow *window, Importing *self, char *path);

static void
importing_clear (gpointer data)
{
  Importing *self = data;

  g_object_unref (self->workspace);
  g_free (self->path);
  g_clear_pointer (&self->file, tally_agent_file_free);
}

static void
importing_unref (gpointer self)
{
  g_rc_box_release_full (self, importing_clear);
}

static void
folder_chosen_cb (GtkWindow *window, GtkFileChooser *chooser, gpointer data)
{
  Importing *self = data;
  g_autoptr (GFile) folder = gtk_file_chooser_get_file (chooser);
  g_autofree char *name = g_path_get_basename (self->path);
  g_autoptr (GFile) file = g_file_get_child (folder, name);

  read_path (window, self, g_file_get_path (file));
}

static void
choose_folder_cb (GtkWindow *alert)
{
  tally_file_choice_run (
      gtk_file_chooser_native_new (_ ("Choose the agent file’s folder"),
                                   gtk_window_get_transient_for (alert),
                                   GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER, NULL, NULL),
      folder_chosen_cb, g_rc_box_acquire (g_object_get_data (G_OBJECT (alert), "importing")),
      importing_unref);
}

static void
explain_failure (GtkWindow *window, Importing *self, const GError *error)
{
  AdwMessageDialog *alert =
      tally_alert_error (GTK_WIDGET (window), _ ("Could not import the agent"), error);

  /* Flatpak shows the app only what was chosen, and so not the files beside it. */
  if (!g_error_matches (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND)
      || tally_launcher_get () != &tally_flatpak)
    return;

  adw_message_dialog_add_response (alert, "folder", _ ("Choose the agent file’s folder"));
  g_object_set_data_full (G_OBJECT (alert), "importing", g_rc_box_acquire (self), importing_unref);
  g_signal_connect (alert, "response::folder", G_CALLBACK (choose_folder_cb), NULL);
}

static gboolean
read_cb (gpointer data, const TallyWatch *watch, GError **error)
{
  Importing *self = data;

  self->file = tally_agent_file_read (self->path, TALLY_AGENT_FILE_WITH_TESTS, error);
  return self->file != NULL;
}

static void
review_cb (GtkWindow *window, gpointer data, const GError *error)
{
  Importing *self = data;

  if (error != NULL)
    explain_failure (window, self, error);
  else
    tally_import_dialog_show (window, self->workspace, g_steal_pointer (&self->file));
}

/* Takes `path`, which is NULL for a place that is not mounted. */
static void
read_path (GtkWindow *window, Importing *self, char *path)
{
  g_free (self->path);
  self->path = path;

  if (path == NULL)
    tally_alert_note (GTK_WIDGET (window), _ ("Could not import the agent"),
                      _ ("Copy the agent file and its files to this computer first."));
  else
    tally_job_run (window, (TallyJob){ _ ("Reading the agent file"), read_cb, review_cb,
                                       g_rc_box_acquire (self), importing_unref });
}

static void
chosen_cb (GtkWindow *window, GtkFileChooser *chooser, gpointer self)
{
  g_autoptr (GFile) file = gtk_file_chooser_get_file (chooser);

  read_path (window, self, g_file_get_path (file));
}

void
tally_agent_importing_start (GtkWindow *window, TallyWorkspace *workspace)
{
  GtkFileChooserNative *chooser = gtk_file_chooser_native_new (
      _ ("Choose an agent file"), window, GTK_FILE_CHOOSER_ACTION_OPEN, NULL, NULL);
  g_autoptr (GtkFileFilter) agents = gtk_file_filter_new ();
  g_autoptr (GtkFileFilter) all = gtk_file_filter_new ();
  Importing *self = g_rc_box_new0 (Importing);

  gtk_file_filter_set_name (agents, _ ("Agent files"));
  gtk_file_filter_add_suffix (agents, "json");
  gtk_file_chooser_add_filter (GTK_FILE_CHOOSER (chooser), agents);
  gtk_file_filter_set_name (all, _ ("All files"));
  gtk_file_filter_add_pattern (all, "*");
  gtk_file_chooser_add_filter (GTK_FILE_CHOOSER (chooser), all);

  self->workspace = g_object_ref (workspace);
  tally_file_choice_run (chooser, chosen_cb, self, importing_unref);
}
