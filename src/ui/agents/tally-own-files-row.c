#include "config.h"

#include "ui/agents/tally-own-files-row.h"

#include "base/tally-files.h"
#include "ui/agents/tally-shelving.h"

#include <glib/gi18n.h>

struct _TallyOwnFilesRow
{
  AdwExpanderRow parent_instance;

  /* Template children */
  GtkWidget *add_button;

  /* Owned */
  TallyWorkspace *workspace;
  GSignalGroup *draft_signals;
  GSList *rows;
};

G_DEFINE_FINAL_TYPE (TallyOwnFilesRow, tally_own_files_row, ADW_TYPE_EXPANDER_ROW)

static TallyAgent *
get_draft (TallyOwnFilesRow *self)
{
  return tally_agent_record_get_draft (tally_workspace_get_record (self->workspace));
}

static void
update (TallyOwnFilesRow *self)
{
  AdwExpanderRow *expander = ADW_EXPANDER_ROW (self);
  JsonArray *assets = tally_agent_get_files (get_draft (self));
  guint count = tally_json_get_length (assets);
  g_autofree char *summary = g_strdup_printf (
      ngettext ("Every chat gets %u file", "Every chat gets %u files", count), count);

  for (; self->rows != NULL; self->rows = g_slist_delete_link (self->rows, self->rows))
    adw_expander_row_remove (expander, self->rows->data);

  for (guint i = 0; i < count; i++)
    {
      self->rows = g_slist_prepend (
          self->rows,
          tally_shelving_create_row (tally_json_get_object_at (assets, i), "own-files.remove"));
      adw_expander_row_add_row (expander, self->rows->data);
    }

  adw_expander_row_set_subtitle (expander,
                                 count > 0 ? summary : _ ("For every chat, such as a price list"));
  adw_expander_row_set_enable_expansion (expander, count > 0);
}

static void
record_changed_cb (TallyOwnFilesRow *self)
{
  g_signal_group_set_target (self->draft_signals, get_draft (self));
  update (self);
}

static void
remove_cb (GtkWidget *widget, const char *action, GVariant *name)
{
  TallyOwnFilesRow *self = TALLY_OWN_FILES_ROW (widget);

  gtk_widget_grab_focus (self->add_button);
  tally_shelving_remove (widget, get_draft (self), TALLY_SHELF_FILES, name);
}

static gboolean
copy_cb (gpointer data, const TallyWatch *watch, GError **error)
{
  TallyShelving *shelving = data;

  shelving->assets = tally_own_files_copy (shelving->store, shelving->files, watch, error);
  return shelving->assets != NULL;
}

static void
add_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  tally_shelving_add (ADW_EXPANDER_ROW (widget), TALLY_OWN_FILES_ROW (widget)->workspace,
                      &(TallyShelvingPlan){ TALLY_SHELF_FILES, _ ("Add files to the agent"),
                                            _ ("Copying the files"), _ ("Could not add the files"),
                                            copy_cb });
}

static void
tally_own_files_row_dispose (GObject *object)
{
  TallyOwnFilesRow *self = TALLY_OWN_FILES_ROW (object);

  if (self->workspace != NULL)
    g_signal_handlers_disconnect_by_data (self->workspace, self);
  g_clear_object (&self->draft_signals);
  g_clear_object (&self->workspace);
  g_clear_slist (&self->rows, NULL);

  G_OBJECT_CLASS (tally_own_files_row_parent_class)->dispose (object);
}

static void
tally_own_files_row_class_init (TallyOwnFilesRowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tally_own_files_row_dispose;

  gtk_widget_class_set_template_from_resource (widget_class, TALLY_RESOURCE_PATH
                                               "/agents/tally-own-files-row.ui");
  gtk_widget_class_bind_template_child (widget_class, TallyOwnFilesRow, add_button);
  gtk_widget_class_install_action (widget_class, "own-files.add", NULL, add_cb);
  gtk_widget_class_install_action (widget_class, "own-files.remove", "s", remove_cb);
}

static void
tally_own_files_row_init (TallyOwnFilesRow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));

  self->draft_signals = g_signal_group_new (TALLY_TYPE_AGENT);
  g_signal_group_connect_swapped (self->draft_signals, "notify::files", G_CALLBACK (update), self);
}

void
tally_own_files_row_set_workspace (TallyOwnFilesRow *self, TallyWorkspace *workspace)
{
  self->workspace = g_object_ref (workspace);
  g_signal_connect_swapped (workspace, "notify::record", G_CALLBACK (record_changed_cb), self);
  record_changed_cb (self);
}
