#include "config.h"

#include "ui/actions/tally-action-groups-row.h"

#include "base/tally-text.h"
#include "run/tally-action-list.h"
#include "run/tally-action-words.h"
#include "ui/actions/tally-action-review.h"
#include "ui/actions/tally-form-rows.h"
#include "ui/actions/tally-group-editor.h"
#include "ui/chat/tally-chat-widgets.h"
#include "ui/tally-alerts.h"
#include "ui/tally-rows.h"
#include "ui/tally-undo.h"
#include "ui/tally-window.h"

#include <glib/gi18n.h>

#define MAX_NAME_CHARS 32

struct _TallyActionGroupsRow
{
  AdwExpanderRow parent_instance;

  /* Template children */
  GtkWidget *add_button;

  /* Owned */
  TallyWorkspace *workspace;
  GSignalGroup *draft_signals;
  /* Of Item, in the groups' order. They are reused, so that the focus stays where it is. */
  GArray *items;
};

G_DEFINE_FINAL_TYPE (TallyActionGroupsRow, tally_action_groups_row, ADW_TYPE_EXPANDER_ROW)

typedef struct
{
  AdwActionRow *row;
  GtkWidget *toggle, *edit_button, *remove_button;
} Item;

/* What a dialog or a toast puts into a draft, if the user says so. */
typedef struct
{
  TallyActionGroupsRow *self;
  TallyAgent *draft;
  TallyActionGroup *group;
  guint position;
  gboolean replaces;
} Offer;

static void update (TallyActionGroupsRow *self);

static TallyAgent *
get_draft (TallyActionGroupsRow *self)
{
  return tally_agent_record_get_draft (tally_workspace_get_record (self->workspace));
}

static void
expand (TallyActionGroupsRow *self)
{
  adw_expander_row_set_expanded (ADW_EXPANDER_ROW (self), TRUE);
}

static void
offer_free (gpointer data, GClosure *closure)
{
  Offer *offer = data;

  g_object_unref (offer->draft);
  tally_action_group_free (offer->group);
  g_free (offer);
}

static void
offer_taken_cb (GObject *source, Offer *offer)
{
  g_autoptr (GError) error = NULL;

  if (tally_action_list_put (offer->draft, offer->group, offer->position, offer->replaces, &error))
    expand (offer->self);
  else
    tally_alert_error (GTK_WIDGET (offer->self), _ ("Could not restore the action group"), error);
}

static void
connect_offer (gpointer source, const char *signal, Offer offer)
{
  offer.draft = g_object_ref (get_draft (offer.self));
  g_signal_connect_data (source, signal, G_CALLBACK (offer_taken_cb),
                         g_memdup2 (&offer, sizeof offer), offer_free, 0);
}

static guint
find_position (TallyActionGroupsRow *self, GtkWidget *control)
{
  guint position = 0;

  while (!gtk_widget_is_ancestor (control,
                                  GTK_WIDGET (g_array_index (self->items, Item, position).row)))
    position++;

  return position;
}

static gboolean
declined_cb (TallyActionGroupsRow *self)
{
  update (self);
  return GDK_EVENT_PROPAGATE;
}

/* A group that is off may have come from a file, and never been accepted. */
static void
toggled_cb (GtkSwitch *toggle, GParamSpec *pspec, TallyActionGroupsRow *self)
{
  guint position = find_position (self, GTK_WIDGET (toggle));
  g_autoptr (TallyActionGroup) group = tally_action_list_dup (get_draft (self), position);
  TallyForm *review;

  if (gtk_switch_get_active (toggle) == group->enabled)
    return;
  if (group->enabled)
    {
      tally_action_list_switch (get_draft (self), position, FALSE);
      return;
    }

  group->enabled = TRUE;
  review = tally_action_review_ask (GTK_WIDGET (self), group, _ ("Switch on?"));
  g_signal_connect_object (review, "close-request", G_CALLBACK (declined_cb), self,
                           G_CONNECT_SWAPPED);
  connect_offer (review, "accepted",
                 (Offer){ self, NULL, g_steal_pointer (&group), position, TRUE });
}

static void
edit (TallyActionGroupsRow *self, guint position)
{
  g_signal_connect_object (tally_group_editor_show (GTK_WIDGET (self), get_draft (self), position),
                           "saved", G_CALLBACK (expand), self, G_CONNECT_SWAPPED);
}

static void
edit_cb (GtkWidget *button, TallyActionGroupsRow *self)
{
  edit (self, find_position (self, button));
}

static void
remove_cb (GtkWidget *button, TallyActionGroupsRow *self)
{
  guint position = find_position (self, button);
  TallyActionGroup *group = tally_action_list_dup (get_draft (self), position);
  g_autofree char *shown = tally_text_shorten (group->name, MAX_NAME_CHARS);
  g_autofree char *text = g_strdup_printf (_ ("Removed “%s”"), shown);
  TallyWindow *window = TALLY_WINDOW (gtk_widget_get_root (GTK_WIDGET (self)));

  gtk_widget_grab_focus (self->add_button);
  tally_action_list_remove (get_draft (self), position);
  connect_offer (tally_undo_offer (tally_window_get_toast_overlay (window), text), "button-clicked",
                 (Offer){ self, NULL, group, position, FALSE });
}

static void
add_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  TallyActionGroupsRow *self = TALLY_ACTION_GROUPS_ROW (widget);
  g_autofree char *limit = tally_action_groups_dup_limits ();

  if (self->items->len < TALLY_MAX_ACTION_GROUPS)
    edit (self, self->items->len);
  else
    tally_alert_note (widget, _ ("No room for another action group"), limit);
}

static void
add_item (TallyActionGroupsRow *self)
{
  Item item = {
    tally_plain_row_new ("", NULL),
    g_object_new (GTK_TYPE_SWITCH, "valign", GTK_ALIGN_CENTER, NULL),
    tally_form_button_new ("document-edit-symbolic", _ ("Edit")),
    tally_form_button_new ("user-trash-symbolic", _ ("Remove")),
  };

  g_signal_connect (item.toggle, "notify::active", G_CALLBACK (toggled_cb), self);
  g_signal_connect (item.edit_button, "clicked", G_CALLBACK (edit_cb), self);
  g_signal_connect (item.remove_button, "clicked", G_CALLBACK (remove_cb), self);
  adw_action_row_add_prefix (item.row, item.toggle);
  adw_action_row_add_suffix (item.row, item.edit_button);
  adw_action_row_add_suffix (item.row, item.remove_button);
  adw_action_row_set_title_lines (item.row, 2);
  adw_expander_row_add_row (ADW_EXPANDER_ROW (self), GTK_WIDGET (item.row));
  g_array_append_val (self->items, item);
}

static void
fill_item (const Item *item, const TallyActionGroup *group)
{
  guint count = group->functions->len;
  /* Translators: %s is "URL", "Lambda" or "MCP server". */
  g_autofree char *summary =
      g_strdup_printf (ngettext ("%s · %u function", "%s · %u functions", count),
                       tally_action_words_name_kind (group->kind), count);

  g_object_set (item->row, "title", group->name, "subtitle", summary, NULL);
  gtk_switch_set_active (GTK_SWITCH (item->toggle), group->enabled);
  tally_set_accessible_name (item->toggle, _ ("Use %s"), group->name);
  tally_set_accessible_name (item->edit_button, _ ("Edit %s"), group->name);
  tally_set_accessible_name (item->remove_button, _ ("Remove %s from the agent"), group->name);
}

static void
update (TallyActionGroupsRow *self)
{
  AdwExpanderRow *expander = ADW_EXPANDER_ROW (self);
  g_autoptr (GPtrArray) groups =
      tally_action_groups_read (tally_agent_get_action_groups (get_draft (self)), NULL);

  for (; self->items->len > groups->len; g_array_set_size (self->items, self->items->len - 1))
    adw_expander_row_remove (
        expander, GTK_WIDGET (g_array_index (self->items, Item, self->items->len - 1).row));
  while (self->items->len < groups->len)
    add_item (self);

  for (guint i = 0; i < groups->len; i++)
    fill_item (&g_array_index (self->items, Item, i), groups->pdata[i]);

  adw_expander_row_set_enable_expansion (expander, groups->len > 0);
}

static void
record_changed_cb (TallyActionGroupsRow *self)
{
  g_signal_group_set_target (self->draft_signals, get_draft (self));
  update (self);
}

static void
tally_action_groups_row_dispose (GObject *object)
{
  TallyActionGroupsRow *self = TALLY_ACTION_GROUPS_ROW (object);

  if (self->workspace != NULL)
    g_signal_handlers_disconnect_by_data (self->workspace, self);
  g_clear_pointer (&self->items, g_array_unref);
  g_clear_object (&self->workspace);
  g_clear_object (&self->draft_signals);

  G_OBJECT_CLASS (tally_action_groups_row_parent_class)->dispose (object);
}

static void
tally_action_groups_row_class_init (TallyActionGroupsRowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tally_action_groups_row_dispose;

  gtk_widget_class_set_template_from_resource (widget_class,
                                               TALLY_ACTIONS_TEMPLATE ("tally-action-groups-row"));
  gtk_widget_class_bind_template_child (widget_class, TallyActionGroupsRow, add_button);
  gtk_widget_class_install_action (widget_class, "action-groups.add", NULL, add_cb);
}

static void
tally_action_groups_row_init (TallyActionGroupsRow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));

  self->items = g_array_new (FALSE, FALSE, sizeof (Item));
  self->draft_signals = g_signal_group_new (TALLY_TYPE_AGENT);
  g_signal_group_connect_swapped (self->draft_signals, "notify::action-groups", G_CALLBACK (update),
                                  self);
}

void
tally_action_groups_row_set_workspace (TallyActionGroupsRow *self, TallyWorkspace *workspace)
{
  self->workspace = g_object_ref (workspace);
  g_signal_connect_swapped (workspace, "notify::record", G_CALLBACK (record_changed_cb), self);
  record_changed_cb (self);
}
