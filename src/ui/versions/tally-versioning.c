#include "config.h"

#include "ui/versions/tally-versioning.h"

#include "run/tally-versions.h"
#include "run/tally-workspace-versions.h"
#include "ui/agents/tally-agent-exporting.h"
#include "ui/tally-alerts.h"
#include "ui/tally-undo.h"
#include "ui/tally-window.h"
#include "ui/versions/tally-versions-dialog.h"

#include <glib/gi18n.h>

#define WORKSPACE_KEY "versioning-workspace"

typedef struct
{
  TallyAgentRecord *record;
  /* Its draft as it was before. */
  TallyAgent *replaced;
} Restoration;

/* The window keeps the workspace alive. */
static TallyWorkspace *
get_workspace (GtkWidget *window)
{
  return g_object_get_data (G_OBJECT (window), WORKSPACE_KEY);
}

static void
show_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  tally_versions_dialog_show (window, get_workspace (window));
}

static void
open_chat (GtkWidget *window, const char *which)
{
  g_autoptr (GError) error = NULL;

  if (!tally_workspace_chat_with (get_workspace (window), which, &error))
    tally_alert_error (window, _ ("Could not read the versions"), error);
}

static void
chat_cb (GSimpleAction *action, GVariant *which, gpointer window)
{
  tally_confirm_leaving (window, tally_workspace_get_chat (get_workspace (window)), open_chat,
                         g_variant_get_string (which, NULL));
}

static void
restoration_free (gpointer data, GClosure *closure)
{
  Restoration *restoration = data;

  g_object_unref (restoration->record);
  g_object_unref (restoration->replaced);
  g_free (restoration);
}

static void
undo_cb (AdwToast *toast, Restoration *restoration)
{
  tally_versions_restore (restoration->record, restoration->replaced);
}

static void
restore_cb (GSimpleAction *action, GVariant *which, gpointer window)
{
  TallyAgentRecord *record = tally_workspace_get_record (get_workspace (window));
  g_autoptr (GError) error = NULL;
  g_autoptr (TallyAgent) version =
      tally_versions_dup_agent (tally_workspace_get_store (get_workspace (window)), record,
                                g_variant_get_string (which, NULL), &error);
  g_autofree char *text = NULL;
  Restoration *restoration;

  if (version == NULL)
    {
      tally_alert_error (window, _ ("Could not read the versions"), error);
      return;
    }

  restoration = g_new (Restoration, 1);
  restoration->record = g_object_ref (record);
  restoration->replaced = tally_agent_copy (tally_agent_record_get_draft (record));
  tally_versions_restore (record, version);

  text = g_strdup_printf (_ ("Restored version %u"), tally_agent_get_version (version));
  g_signal_connect_data (tally_undo_offer (tally_window_get_toast_overlay (window), text),
                         "button-clicked", G_CALLBACK (undo_cb), restoration, restoration_free, 0);
}

static void
export_cb (GSimpleAction *action, GVariant *which, gpointer window)
{
  tally_agent_exporting_start (window, get_workspace (window), g_variant_get_string (which, NULL));
}

static void
use_draft_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  tally_workspace_use_draft (get_workspace (window));
}

void
tally_versioning_install (GtkWindow *window, TallyWorkspace *workspace)
{
  static const GActionEntry entries[] = {
    { "show", show_cb },          { "chat", chat_cb, "s" },      { "restore", restore_cb, "s" },
    { "export", export_cb, "s" }, { "use-draft", use_draft_cb },
  };
  g_autoptr (GSimpleActionGroup) group = g_simple_action_group_new ();

  g_object_set_data (G_OBJECT (window), WORKSPACE_KEY, workspace);
  g_action_map_add_action_entries (G_ACTION_MAP (group), entries, G_N_ELEMENTS (entries), window);
  gtk_widget_insert_action_group (GTK_WIDGET (window), "versions", G_ACTION_GROUP (group));
}
