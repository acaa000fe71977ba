#include "config.h"

#include "ui/tests/tally-test-saving.h"

#include "ui/tally-window.h"
#include "ui/tests/tally-test-editor.h"

#include <glib/gi18n.h>

#define WORKSPACE_KEY "test-saving-workspace"
#define TOAST_TIMEOUT_S 10

static void
saved_cb (TallyWindow *window)
{
  adw_toast_overlay_add_toast (tally_window_get_toast_overlay (window),
                               g_object_new (ADW_TYPE_TOAST, "title", _ ("Test saved"),
                                             "button-label", _ ("Open tests"), "action-name",
                                             "win.tests", "timeout", TOAST_TIMEOUT_S, "priority",
                                             ADW_TOAST_PRIORITY_HIGH, NULL));
}

static void
save_as_test_cb (GSimpleAction *action, GVariant *position, gpointer window)
{
  /* The window keeps it alive. */
  TallyWorkspace *workspace = g_object_get_data (window, WORKSPACE_KEY);
  TallyTestEditor *editor = tally_test_editor_show_for_answer (
      window, tally_workspace_get_store (workspace),
      tally_agent_record_get_id (tally_workspace_get_record (workspace)),
      tally_chat_get_conversation (tally_workspace_get_chat (workspace)),
      g_variant_get_uint32 (position));

  g_signal_connect_object (editor, "saved", G_CALLBACK (saved_cb), window, G_CONNECT_SWAPPED);
}

void
tally_test_saving_install (GtkWindow *window, TallyWorkspace *workspace)
{
  static const GActionEntry entry = { "save-as-test", save_as_test_cb, "u" };
  g_autoptr (GSimpleActionGroup) group = g_simple_action_group_new ();

  g_object_set_data (G_OBJECT (window), WORKSPACE_KEY, workspace);
  g_action_map_add_action_entries (G_ACTION_MAP (group), &entry, 1, window);
  gtk_widget_insert_action_group (GTK_WIDGET (window), "answer", G_ACTION_GROUP (group));
}
