#include "config.h"

#include "ui/agents/tally-import-dialog.h"

#include "ui/agents/tally-import-review.h"
#include "ui/agents/tally-job.h"
#include "ui/chat/tally-chat-widgets.h"
#include "ui/tally-alerts.h"
#include "ui/tally-window.h"

#include <glib/gi18n.h>

struct _TallyImportDialog
{
  AdwWindow parent_instance;

  /* Template children */
  AdwPreferencesPage *page;

  /* Owned */
  TallyWorkspace *workspace;
  TallyAgentFile *file;
};

G_DEFINE_FINAL_TYPE (TallyImportDialog, tally_import_dialog, ADW_TYPE_WINDOW)

static gboolean
copy_cb (gpointer data, const TallyWatch *watch, GError **error)
{
  TallyImportDialog *self = data;

  return tally_agent_file_copy_files (self->file, tally_workspace_get_store (self->workspace),
                                      watch, error);
}

static void
copied_cb (GtkWindow *dialog, gpointer data, const GError *failure)
{
  TallyImportDialog *self = data;
  GtkWindow *parent = gtk_window_get_transient_for (dialog);
  g_autoptr (GError) error = NULL;

  if (failure != NULL || !tally_workspace_import_agent (self->workspace, self->file, &error))
    {
      tally_alert_error (GTK_WIDGET (self), _ ("Could not import the agent"), failure ?: error);
      return;
    }

  gtk_window_close (dialog);
  tally_show_toast (GTK_WIDGET (tally_window_get_toast_overlay (TALLY_WINDOW (parent))),
                    _ ("Agent imported"));
}

static void
release_cb (gpointer self)
{
  if (gtk_widget_get_mapped (self))
    gtk_widget_action_set_enabled (self, "import.accept", TRUE);
  g_object_unref (self);
}

static void
accept_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  gtk_widget_action_set_enabled (widget, action, FALSE);
  tally_job_run (GTK_WINDOW (widget), (TallyJob){ _ ("Copying the files"), copy_cb, copied_cb,
                                                  g_object_ref (widget), release_cb });
}

static void
tally_import_dialog_finalize (GObject *object)
{
  TallyImportDialog *self = TALLY_IMPORT_DIALOG (object);

  g_object_unref (self->workspace);
  tally_agent_file_free (self->file);

  G_OBJECT_CLASS (tally_import_dialog_parent_class)->finalize (object);
}

static void
tally_import_dialog_class_init (TallyImportDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = tally_import_dialog_finalize;

  gtk_widget_class_set_template_from_resource (widget_class, TALLY_RESOURCE_PATH
                                               "/agents/tally-import-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, TallyImportDialog, page);
  gtk_widget_class_install_action (widget_class, "import.accept", NULL, accept_cb);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
}

static void
tally_import_dialog_init (TallyImportDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
tally_import_dialog_show (GtkWindow *parent, TallyWorkspace *workspace, TallyAgentFile *file)
{
  TallyImportDialog *self = g_object_new (TALLY_TYPE_IMPORT_DIALOG, "transient-for", parent, NULL);

  self->workspace = g_object_ref (workspace);
  self->file = file;
  tally_workspace_fit_import (workspace, file);
  tally_import_review_fill (self->page, file);
  tally_present_dialog (GTK_WINDOW (self));
}
