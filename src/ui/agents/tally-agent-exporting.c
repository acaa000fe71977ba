#include "config.h"

#include "ui/agents/tally-agent-exporting.h"

#include "run/tally-agent-export.h"
#include "run/tally-versions.h"
#include "store/tally-store-tests.h"
#include "ui/agents/tally-file-choice.h"
#include "ui/agents/tally-job.h"
#include "ui/chat/tally-chat-widgets.h"
#include "ui/chat/tally-save.h"
#include "ui/tally-alerts.h"
#include "ui/tally-window.h"

#include <glib/gi18n.h>

/* Counted by reference. */
typedef struct
{
  TallyAgentExport *export;
  GFile *target;
  GFile *made;
} Exporting;

static void
exporting_clear (gpointer data)
{
  Exporting *self = data;

  tally_agent_export_free (self->export);
  g_clear_object (&self->target);
  g_clear_object (&self->made);
}

static void
exporting_unref (gpointer self)
{
  g_rc_box_release_full (self, exporting_clear);
}

static gboolean
write_cb (gpointer data, const TallyWatch *watch, GError **error)
{
  Exporting *self = data;

  self->made = tally_agent_export_write (self->export, self->target, watch, error);
  return self->made != NULL;
}

static void
written_cb (GtkWindow *window, gpointer data, const GError *error)
{
  Exporting *self = data;
  g_autofree char *name = NULL;
  g_autofree char *text = NULL;
  g_autoptr (GString) cuts = g_string_new (NULL);

  if (error != NULL)
    {
      tally_alert_error (GTK_WIDGET (window), _ ("Could not export the agent"), error);
      return;
    }

  name = g_filename_display_basename (g_file_peek_path (self->made));
  text = g_strdup_printf (_ ("Exported as “%s”"), name);
  if (tally_agent_export_cuts_address (self->export))
    g_string_append (cuts,
                     _ ("A part of the model’s address was left out, because it could be a "
                        "password or a key. Whoever imports the agent may have to enter it."));
  if (tally_agent_export_cuts_groups (self->export))
    g_string_append (g_string_append (cuts, cuts->len > 0 ? "\n\n" : ""),
                     _ ("A part of an action group’s address, command or variables was left out, "
                        "because it could be a password or a key. Whoever imports the agent may "
                        "have to enter it."));

  if (cuts->len > 0)
    tally_alert_note (GTK_WIDGET (window), text, cuts->str);
  else
    tally_show_toast (GTK_WIDGET (tally_window_get_toast_overlay (TALLY_WINDOW (window))), text);
}

static void
chosen_cb (GtkWindow *window, GtkFileChooser *chooser, gpointer data)
{
  Exporting *self = data;

  self->target = gtk_file_chooser_get_file (chooser);
  tally_job_run (window, (TallyJob){ _ ("Exporting the agent"), write_cb, written_cb,
                                     g_rc_box_acquire (self), exporting_unref });
}

static char *
dup_file_name (TallyAgent *agent)
{
  guint version = tally_agent_get_version (agent);
  g_autofree char *title = version > 0
                               ? g_strdup_printf ("%s v%u", tally_agent_get_name (agent), version)
                               : g_strdup (tally_agent_get_name (agent));

  return tally_name_file (title, "json");
}

void
tally_agent_exporting_start (GtkWindow *window, TallyWorkspace *workspace, const char *which)
{
  TallyStore *store = tally_workspace_get_store (workspace);
  TallyAgentRecord *record = tally_workspace_get_record (workspace);
  g_autoptr (GError) error = NULL;
  g_autoptr (TallyAgent) agent = which != NULL
                                     ? tally_versions_dup_agent (store, record, which, &error)
                                     : g_object_ref (tally_agent_record_get_draft (record));
  g_autoptr (GPtrArray) tests =
      agent != NULL ? tally_store_load_tests (store, tally_agent_record_get_id (record), &error)
                    : NULL;
  g_autofree char *name = tests != NULL ? dup_file_name (agent) : NULL;
  g_autofree char *stem = name != NULL ? tally_dup_file_stem (name) : NULL;
  TallyAgentExport *export =
      stem != NULL ? tally_agent_export_new (store, agent, tests, stem, &error) : NULL;
  GtkFileChooserNative *chooser;
  Exporting *self;

  if (export == NULL)
    {
      tally_alert_error (GTK_WIDGET (window), _ ("Could not export the agent"), error);
      return;
    }

  if (tally_agent_export_needs_folder (export))
    chooser = gtk_file_chooser_native_new (_ ("Choose where to put the agent’s folder"), window,
                                           GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER, _ ("Export here"),
                                           NULL);
  else
    {
      chooser = gtk_file_chooser_native_new (_ ("Save file"), window, GTK_FILE_CHOOSER_ACTION_SAVE,
                                             NULL, NULL);
      gtk_file_chooser_set_current_name (GTK_FILE_CHOOSER (chooser), name);
    }

  self = g_rc_box_new0 (Exporting);
  self->export = export;
  tally_file_choice_run (chooser, chosen_cb, self, exporting_unref);
}
