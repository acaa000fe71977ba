#include "config.h"

#include "ui/tally-agent-switcher.h"

#include "base/tally-files.h"
#include "base/tally-text.h"
#include "run/tally-starters.h"
#include "ui/agents/tally-agent-exporting.h"
#include "ui/agents/tally-agent-importing.h"
#include "ui/tally-alerts.h"
#include "ui/tally-undo.h"
#include "ui/tally-window.h"

#include <glib/gi18n.h>

#define MAX_NAME_CHARS 32

struct _TallyAgentSwitcher
{
  AdwBin parent_instance;

  /* Template children */
  GtkMenuButton *button;
  GtkLabel *label;
  GMenu *agents;
  GMenu *starters;

  /* Owned */
  TallyWorkspace *workspace;
  GSimpleActionGroup *actions;
  GSignalGroup *draft_signals;
};

G_DEFINE_FINAL_TYPE (TallyAgentSwitcher, tally_agent_switcher, ADW_TYPE_BIN)

static guint added_signal;

static char *
dup_name (TallyAgentRecord *record)
{
  const char *name = tally_agent_get_name (tally_agent_record_get_draft (record));

  return tally_text_shorten (tally_text_is_blank (name) ? _ ("Unnamed agent") : name,
                             MAX_NAME_CHARS);
}

static void
update_label (TallyAgentSwitcher *self)
{
  g_autofree char *name = dup_name (tally_workspace_get_record (self->workspace));

  gtk_label_set_text (self->label, name);
}

static void
record_changed_cb (TallyAgentSwitcher *self)
{
  TallyAgentRecord *record = tally_workspace_get_record (self->workspace);

  g_signal_group_set_target (self->draft_signals, tally_agent_record_get_draft (record));
  update_label (self);
}

static void
fill_menu_cb (GtkMenuButton *button, gpointer user_data)
{
  TallyAgentSwitcher *self = user_data;
  GListModel *records = tally_workspace_get_records (self->workspace);
  GAction *select = g_action_map_lookup_action (G_ACTION_MAP (self->actions), "select");

  g_menu_remove_all (self->agents);
  for (guint i = 0; i < g_list_model_get_n_items (records); i++)
    {
      g_autoptr (TallyAgentRecord) record = g_list_model_get_item (records, i);
      g_autofree char *name = dup_name (record);
      g_autoptr (GString) label = g_string_new (name);
      g_autoptr (GMenuItem) item = NULL;

      /* A lone underscore would mark a mnemonic. */
      g_string_replace (label, "_", "__", 0);
      item = g_menu_item_new (label->str, NULL);
      g_menu_item_set_action_and_target (item, "agent.select", "u", i);
      g_menu_append_item (self->agents, item);

      if (record == tally_workspace_get_record (self->workspace))
        g_simple_action_set_state (G_SIMPLE_ACTION (select), g_variant_new_uint32 (i));
    }
}

static void
select_agent (GtkWidget *widget, const char *id)
{
  TallyAgentSwitcher *self = TALLY_AGENT_SWITCHER (widget);
  GListModel *records = tally_workspace_get_records (self->workspace);

  for (guint i = 0; i < g_list_model_get_n_items (records); i++)
    {
      g_autoptr (TallyAgentRecord) record = g_list_model_get_item (records, i);

      if (g_str_equal (tally_agent_record_get_id (record), id))
        tally_workspace_select (self->workspace, record);
    }
}

static void
leave_chat (TallyAgentSwitcher *self, TallyLeaveFunc leave, const char *argument)
{
  tally_confirm_leaving (GTK_WIDGET (self), tally_workspace_get_chat (self->workspace), leave,
                         argument);
}

static void
select_cb (GSimpleAction *action, GVariant *position, gpointer user_data)
{
  TallyAgentSwitcher *self = user_data;
  g_autoptr (TallyAgentRecord) record = g_list_model_get_item (
      tally_workspace_get_records (self->workspace), g_variant_get_uint32 (position));

  gtk_menu_button_popdown (self->button);
  if (record != NULL && record != tally_workspace_get_record (self->workspace))
    leave_chat (self, select_agent, tally_agent_record_get_id (record));
}

static void
add_agent (GtkWidget *widget, const char *action)
{
  TallyAgentSwitcher *self = TALLY_AGENT_SWITCHER (widget);
  g_autoptr (GError) error = NULL;

  if (g_str_equal (action, "new") ? tally_workspace_add_agent (self->workspace, &error)
                                  : tally_workspace_duplicate_agent (self->workspace, &error))
    g_signal_emit (self, added_signal, 0);
  else
    tally_alert_error (widget, _ ("Could not add the agent"), error);
}

static void
add_cb (GSimpleAction *action, GVariant *parameter, gpointer user_data)
{
  leave_chat (user_data, add_agent, g_action_get_name (G_ACTION (action)));
}

static void
list_starters (TallyAgentSwitcher *self)
{
  g_auto (GStrv) ids = tally_starters_list ();

  for (guint i = 0; ids[i] != NULL; i++)
    {
      g_autoptr (TallyAgent) agent = tally_starters_load (ids[i]);
      g_autoptr (GMenuItem) item = g_menu_item_new (tally_agent_get_name (agent), NULL);

      g_menu_item_set_action_and_target (item, "agent.start-from", "s", ids[i]);
      g_menu_append_item (self->starters, item);
    }
}

static void
add_starter (GtkWidget *widget, const char *id)
{
  g_autoptr (GError) error = NULL;

  if (tally_workspace_add_starter (TALLY_AGENT_SWITCHER (widget)->workspace, id, &error))
    g_signal_emit (widget, added_signal, 0);
  else
    tally_alert_error (widget, _ ("Could not add the agent"), error);
}

static void
start_from_cb (GSimpleAction *action, GVariant *id, gpointer user_data)
{
  leave_chat (user_data, add_starter, g_variant_get_string (id, NULL));
}

static void
import_agent (GtkWidget *widget, const char *argument)
{
  tally_agent_importing_start (GTK_WINDOW (gtk_widget_get_root (widget)),
                               TALLY_AGENT_SWITCHER (widget)->workspace);
}

static void
import_cb (GSimpleAction *action, GVariant *parameter, gpointer user_data)
{
  leave_chat (user_data, import_agent, NULL);
}

static void
export_cb (GSimpleAction *action, GVariant *parameter, gpointer user_data)
{
  tally_agent_exporting_start (GTK_WINDOW (gtk_widget_get_root (user_data)),
                               TALLY_AGENT_SWITCHER (user_data)->workspace, NULL);
}

static void
restore_cb (TallyAgentSwitcher *self, GObject *toast)
{
  g_autoptr (GError) error = NULL;

  if (!tally_workspace_restore_agent (self->workspace, g_object_get_data (toast, "record"), &error))
    tally_alert_error (GTK_WIDGET (self), _ ("Could not save the agent"), error);
}

static void
delete_agent (GtkWidget *widget, const char *argument)
{
  TallyAgentSwitcher *self = TALLY_AGENT_SWITCHER (widget);
  g_autoptr (TallyAgentRecord) record = g_object_ref (tally_workspace_get_record (self->workspace));
  g_autofree char *name = dup_name (record);
  g_autofree char *text = g_strdup_printf (_ ("Deleted “%s”"), name);
  g_autoptr (GError) error = NULL;
  AdwToastOverlay *overlay = NULL;
  AdwToast *toast;

  if (!tally_workspace_delete_agent (self->workspace, &error))
    {
      tally_alert_error (widget, _ ("Could not delete the agent"), error);
      return;
    }

  overlay = tally_window_get_toast_overlay (TALLY_WINDOW (gtk_widget_get_root (widget)));
  toast = tally_undo_offer_for_trash (overlay, text, tally_workspace_get_store (self->workspace),
                                      tally_agent_record_get_id (record));
  g_object_set_data_full (G_OBJECT (toast), "record", g_steal_pointer (&record), g_object_unref);
  g_signal_connect_object (toast, "button-clicked", G_CALLBACK (restore_cb), self,
                           G_CONNECT_SWAPPED);
}

static void
delete_cb (GSimpleAction *action, GVariant *parameter, gpointer user_data)
{
  leave_chat (user_data, delete_agent, NULL);
}

static void
tally_agent_switcher_dispose (GObject *object)
{
  TallyAgentSwitcher *self = TALLY_AGENT_SWITCHER (object);

  g_clear_object (&self->draft_signals);
  g_clear_object (&self->actions);
  g_clear_object (&self->workspace);
  /* Disposing of the template would unparent the button behind the bin's back. */
  adw_bin_set_child (ADW_BIN (self), NULL);
  gtk_widget_dispose_template (GTK_WIDGET (self), TALLY_TYPE_AGENT_SWITCHER);

  G_OBJECT_CLASS (tally_agent_switcher_parent_class)->dispose (object);
}

static void
tally_agent_switcher_class_init (TallyAgentSwitcherClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tally_agent_switcher_dispose;

  added_signal = g_signal_new ("added", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                               NULL, G_TYPE_NONE, 0);

  gtk_widget_class_set_template_from_resource (widget_class, TALLY_RESOURCE_PATH
                                               "/window/tally-agent-switcher.ui");
  gtk_widget_class_bind_template_child (widget_class, TallyAgentSwitcher, button);
  gtk_widget_class_bind_template_child (widget_class, TallyAgentSwitcher, label);
  gtk_widget_class_bind_template_child (widget_class, TallyAgentSwitcher, agents);
  gtk_widget_class_bind_template_child (widget_class, TallyAgentSwitcher, starters);
}

static void
tally_agent_switcher_init (TallyAgentSwitcher *self)
{
  static const GActionEntry actions[] = {
    { "select", select_cb, "u", "uint32 0" },
    { "new", add_cb },
    { "duplicate", add_cb },
    { "start-from", start_from_cb, "s" },
    { "import", import_cb },
    { "export", export_cb },
    { "delete", delete_cb },
  };

  gtk_widget_init_template (GTK_WIDGET (self));
  list_starters (self);
  gtk_menu_button_set_create_popup_func (self->button, fill_menu_cb, self, NULL);

  self->actions = g_simple_action_group_new ();
  g_action_map_add_action_entries (G_ACTION_MAP (self->actions), actions, G_N_ELEMENTS (actions),
                                   self);
  gtk_widget_insert_action_group (GTK_WIDGET (self), "agent", G_ACTION_GROUP (self->actions));

  self->draft_signals = g_signal_group_new (TALLY_TYPE_AGENT);
  g_signal_group_connect_swapped (self->draft_signals, "notify::name", G_CALLBACK (update_label),
                                  self);
}

void
tally_agent_switcher_set_workspace (TallyAgentSwitcher *self, TallyWorkspace *workspace)
{
  self->workspace = g_object_ref (workspace);
  g_signal_connect_object (workspace, "notify::record", G_CALLBACK (record_changed_cb), self,
                           G_CONNECT_SWAPPED);
  record_changed_cb (self);
}
