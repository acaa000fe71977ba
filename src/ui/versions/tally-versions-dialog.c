#include "config.h"

#include "ui/versions/tally-versions-dialog.h"

#include "base/tally-files.h"
#include "ui/tally-alerts.h"
#include "ui/tally-undo.h"
#include "ui/versions/tally-alias-namer.h"
#include "ui/versions/tally-compare-dialog.h"
#include "ui/versions/tally-publish-group.h"
#include "ui/versions/tally-version-card.h"

#include <glib/gi18n.h>

#define ALIAS_KEY "alias"

struct _TallyVersionsDialog
{
  AdwWindow parent_instance;

  /* Template children */
  AdwToastOverlay *toasts;
  AdwWindowTitle *heading;
  TallyPublishGroup *publishing;
  GtkListBox *list;

  /* Owned */
  TallyStore *store;
  TallyAgentRecord *record;
  GPtrArray *versions;
  GPtrArray *aliases;

  /* The latest version that has a card. */
  guint latest_shown;
};

G_DEFINE_FINAL_TYPE (TallyVersionsDialog, tally_versions_dialog, ADW_TYPE_WINDOW)

static const char *
get_agent_id (TallyVersionsDialog *self)
{
  return tally_agent_record_get_id (self->record);
}

/* Versions are only ever added, so the cards stay, and the keyboard's place with them. */
static void
show_versions (TallyVersionsDialog *self)
{
  TallyAgent *latest = NULL;
  GtkListBoxRow *card;

  for (guint i = self->versions->len; i-- > 0;)
    {
      const TallyVersion *version = self->versions->pdata[i];

      if (version->number > self->latest_shown)
        gtk_list_box_prepend (self->list, GTK_WIDGET (tally_version_card_new (version)));
      self->latest_shown = MAX (self->latest_shown, version->number);
      latest = version->agent;
    }

  for (int i = 0; (card = gtk_list_box_get_row_at_index (self->list, i)) != NULL; i++)
    tally_version_card_set_aliases (TALLY_VERSION_CARD (card), self->aliases);
  gtk_widget_set_visible (GTK_WIDGET (self->list), latest != NULL);
  tally_publish_group_set_latest (self->publishing, latest);
}

static gboolean
refresh (TallyVersionsDialog *self, GError **error)
{
  g_autoptr (GPtrArray) versions =
      tally_store_list_versions (self->store, get_agent_id (self), error);
  GPtrArray *aliases =
      versions != NULL ? tally_store_list_aliases (self->store, get_agent_id (self), error) : NULL;

  if (aliases == NULL)
    return FALSE;

  g_clear_pointer (&self->versions, g_ptr_array_unref);
  g_clear_pointer (&self->aliases, g_ptr_array_unref);
  self->versions = g_steal_pointer (&versions);
  self->aliases = aliases;
  show_versions (self);

  return TRUE;
}

static void
published_cb (TallyVersionsDialog *self)
{
  g_autoptr (GError) error = NULL;

  if (refresh (self, &error))
    gtk_widget_child_focus (GTK_WIDGET (gtk_list_box_get_row_at_index (self->list, 0)),
                            GTK_DIR_TAB_FORWARD);
  else
    tally_alert_error (GTK_WIDGET (self), _ ("Could not read the versions"), error);
}

/* What these do shows in the main window. */
static void
hand_to_parent_cb (GtkWidget *widget, const char *action, GVariant *number)
{
  GtkWindow *parent = gtk_window_get_transient_for (GTK_WINDOW (widget));
  g_autofree char *which = g_strdup_printf ("%u", g_variant_get_uint32 (number));
  g_autofree char *own = g_strconcat ("versions", strchr (action, '.'), NULL);

  gtk_window_close (GTK_WINDOW (widget));
  gtk_widget_activate_action (GTK_WIDGET (parent), own, "s", which);
}

static void
compare_cb (GtkWidget *widget, const char *action, GVariant *number)
{
  TallyVersionsDialog *self = TALLY_VERSIONS_DIALOG (widget);

  tally_compare_dialog_show (GTK_WINDOW (self), tally_agent_record_get_draft (self->record),
                             self->versions, g_variant_get_uint32 (number));
}

static void
set_alias (TallyVersionsDialog *self, const char *name, guint number)
{
  g_autoptr (GError) error = NULL;

  if (!tally_store_set_alias (self->store, get_agent_id (self), name, number, &error)
      || !refresh (self, &error))
    tally_alert_error (GTK_WIDGET (self), _ ("Could not change the alias"), error);
}

static void
set_alias_cb (GtkWidget *widget, const char *action, GVariant *alias)
{
  g_autofree char *name = NULL;
  guint number;

  g_variant_get (alias, "(su)", &name, &number);
  set_alias (TALLY_VERSIONS_DIALOG (widget), name, number);
}

static void
named_cb (TallyVersionsDialog *self, const char *response, TallyAliasNamer *namer)
{
  set_alias (self, tally_alias_namer_get_name (namer), tally_alias_namer_get_number (namer));
}

static void
name_cb (GtkWidget *widget, const char *action, GVariant *number)
{
  TallyVersionsDialog *self = TALLY_VERSIONS_DIALOG (widget);

  g_signal_connect_object (
      tally_alias_namer_show (GTK_WINDOW (self), self->aliases, g_variant_get_uint32 (number)),
      "response::accept", G_CALLBACK (named_cb), self, G_CONNECT_SWAPPED);
}

static void
undo_removal_cb (GObject *toast, GtkWidget *widget)
{
  set_alias_cb (widget, NULL, g_object_get_data (toast, ALIAS_KEY));
}

static void
remove_alias_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  TallyVersionsDialog *self = TALLY_VERSIONS_DIALOG (widget);
  /* The button that holds it is about to go. */
  g_autoptr (GVariant) alias = g_variant_ref (parameter);
  g_autoptr (GError) error = NULL;
  g_autofree char *text = NULL;
  const char *name;
  AdwToast *toast;

  g_variant_get (alias, "(&su)", &name, NULL);
  if (!tally_store_remove_alias (self->store, get_agent_id (self), name, &error)
      || !refresh (self, &error))
    {
      tally_alert_error (widget, _ ("Could not change the alias"), error);
      return;
    }

  text = g_strdup_printf (_ ("Removed “%s”"), name);
  toast = tally_undo_offer (self->toasts, text);
  g_object_set_data_full (G_OBJECT (toast), ALIAS_KEY, g_steal_pointer (&alias),
                          (GDestroyNotify) g_variant_unref);
  g_signal_connect_object (toast, "button-clicked", G_CALLBACK (undo_removal_cb), self, 0);
}

static void
tally_versions_dialog_dispose (GObject *object)
{
  TallyVersionsDialog *self = TALLY_VERSIONS_DIALOG (object);

  g_clear_pointer (&self->versions, g_ptr_array_unref);
  g_clear_pointer (&self->aliases, g_ptr_array_unref);
  g_clear_object (&self->record);
  g_clear_object (&self->store);

  G_OBJECT_CLASS (tally_versions_dialog_parent_class)->dispose (object);
}

static void
tally_versions_dialog_class_init (TallyVersionsDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tally_versions_dialog_dispose;

  g_type_ensure (TALLY_TYPE_PUBLISH_GROUP);
  gtk_widget_class_set_template_from_resource (widget_class, TALLY_RESOURCE_PATH
                                               "/versions/tally-versions-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, TallyVersionsDialog, toasts);
  gtk_widget_class_bind_template_child (widget_class, TallyVersionsDialog, heading);
  gtk_widget_class_bind_template_child (widget_class, TallyVersionsDialog, publishing);
  gtk_widget_class_bind_template_child (widget_class, TallyVersionsDialog, list);
  gtk_widget_class_install_action (widget_class, "version.chat", "u", hand_to_parent_cb);
  gtk_widget_class_install_action (widget_class, "version.compare", "u", compare_cb);
  gtk_widget_class_install_action (widget_class, "version.export", "u", hand_to_parent_cb);
  gtk_widget_class_install_action (widget_class, "version.name", "u", name_cb);
  gtk_widget_class_install_action (widget_class, "version.remove-alias", "(su)", remove_alias_cb);
  gtk_widget_class_install_action (widget_class, "version.restore", "u", hand_to_parent_cb);
  gtk_widget_class_install_action (widget_class, "version.set-alias", "(su)", set_alias_cb);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
}

static void
tally_versions_dialog_init (TallyVersionsDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
tally_versions_dialog_show (GtkWindow *parent, TallyWorkspace *workspace)
{
  TallyVersionsDialog *self =
      g_object_new (TALLY_TYPE_VERSIONS_DIALOG, "transient-for", parent, NULL);
  g_autoptr (GError) error = NULL;

  self->store = g_object_ref (tally_workspace_get_store (workspace));
  self->record = g_object_ref (tally_workspace_get_record (workspace));
  adw_window_title_set_subtitle (
      self->heading, tally_agent_get_name (tally_agent_record_get_saved (self->record)));
  tally_publish_group_set_workspace (self->publishing, workspace);
  g_signal_connect_object (workspace, "published", G_CALLBACK (published_cb), self,
                           G_CONNECT_SWAPPED);

  if (refresh (self, &error))
    {
      tally_present_dialog (GTK_WINDOW (self));
      return;
    }

  gtk_window_destroy (GTK_WINDOW (self));
  tally_alert_error (GTK_WIDGET (parent), _ ("Could not read the versions"), error);
}
