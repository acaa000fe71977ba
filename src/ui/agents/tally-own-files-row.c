#include "config.h"

#include "ui/agents/tally-own-files-row.h"

#include "base/tally-text.h"
#include "run/tally-own-files.h"
#include "ui/agents/tally-file-choice.h"
#include "ui/agents/tally-job.h"
#include "ui/chat/tally-chat-widgets.h"
#include "ui/tally-alerts.h"
#include "ui/tally-rows.h"
#include "ui/tally-undo.h"
#include "ui/tally-window.h"

#include <glib/gi18n.h>

#define MAX_NAME_CHARS 32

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

typedef struct
{
  TallyOwnFilesRow *row;
  TallyStore *store;
  TallyAgent *draft;
  GPtrArray *files;
  JsonArray *assets;
} Addition;

static void
addition_free (gpointer data)
{
  Addition *addition = data;

  g_object_unref (addition->row);
  g_object_unref (addition->store);
  g_object_unref (addition->draft);
  g_ptr_array_unref (addition->files);
  g_clear_pointer (&addition->assets, json_array_unref);
  g_free (addition);
}

static TallyAgent *
get_draft (TallyOwnFilesRow *self)
{
  return tally_agent_record_get_draft (tally_workspace_get_record (self->workspace));
}

static GtkWidget *
create_row (JsonObject *asset)
{
  const char *name = tally_json_get_string (asset, "name");
  g_autofree char *size = g_format_size (tally_json_get_int (asset, "size"));
  AdwActionRow *row = tally_plain_row_new (name, size);
  GtkWidget *button = gtk_button_new_from_icon_name ("user-trash-symbolic");

  gtk_widget_add_css_class (button, "flat");
  gtk_widget_set_valign (button, GTK_ALIGN_CENTER);
  gtk_widget_set_tooltip_text (button, _ ("Remove"));
  tally_set_accessible_name (button, _ ("Remove %s from the agent"), name);
  gtk_actionable_set_action_target (GTK_ACTIONABLE (button), "s", name);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (button), "own-files.remove");
  adw_action_row_add_suffix (row, button);
  adw_action_row_set_title_lines (row, 2);

  return GTK_WIDGET (row);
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
      self->rows = g_slist_prepend (self->rows, create_row (tally_json_get_object_at (assets, i)));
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
undo_cb (GObject *toast, TallyAgent *draft)
{
  tally_own_files_add (draft, g_object_get_data (toast, "assets"), NULL);
}

/* Undo puts `assets` back. */
static void
offer_undo (TallyOwnFilesRow *self, TallyAgent *draft, JsonArray *assets, const char *text)
{
  AdwToast *toast = tally_undo_offer (
      tally_window_get_toast_overlay (TALLY_WINDOW (gtk_widget_get_root (GTK_WIDGET (self)))),
      text);

  g_object_set_data_full (G_OBJECT (toast), "assets", json_array_ref (assets),
                          (GDestroyNotify) json_array_unref);
  g_signal_connect_object (toast, "button-clicked", G_CALLBACK (undo_cb), draft, 0);
}

static void
remove_cb (GtkWidget *widget, const char *action, GVariant *target)
{
  TallyOwnFilesRow *self = TALLY_OWN_FILES_ROW (widget);
  g_autofree char *name = g_variant_dup_string (target, NULL);
  g_autofree char *shown = tally_text_shorten (name, MAX_NAME_CHARS);
  g_autofree char *text = g_strdup_printf (_ ("Removed “%s”"), shown);
  g_autoptr (JsonArray) removed = json_array_new ();
  JsonObject *asset = tally_own_files_find (get_draft (self), name);

  if (asset == NULL)
    return;

  json_array_add_object_element (removed, json_object_ref (asset));
  gtk_widget_grab_focus (self->add_button);
  tally_own_files_remove (get_draft (self), name);
  offer_undo (self, get_draft (self), removed, text);
}

static gboolean
copy_cb (gpointer data, const TallyWatch *watch, GError **error)
{
  Addition *addition = data;

  addition->assets = tally_own_files_copy (addition->store, addition->files, watch, error);
  return addition->assets != NULL;
}

static JsonArray *
list_namesakes (TallyAgent *draft, JsonArray *assets)
{
  JsonArray *namesakes = json_array_new ();

  for (guint i = 0; i < tally_json_get_length (assets); i++)
    {
      JsonObject *held = tally_own_files_find (
          draft, tally_json_get_string (tally_json_get_object_at (assets, i), "name"));

      if (held != NULL)
        json_array_add_object_element (namesakes, json_object_ref (held));
    }

  return namesakes;
}

static void
copied_cb (GtkWindow *window, gpointer data, const GError *failure)
{
  Addition *addition = data;
  g_autoptr (JsonArray) replaced = list_namesakes (addition->draft, addition->assets);
  guint count = tally_json_get_length (replaced);
  g_autofree char *text = g_strdup_printf (
      ngettext ("Replaced %u file of the same name", "Replaced %u files of the same names", count),
      count);
  g_autoptr (GError) error = NULL;

  if (failure != NULL || !tally_own_files_add (addition->draft, addition->assets, &error))
    {
      tally_alert_error (GTK_WIDGET (window), _ ("Could not add the files"), failure ?: error);
      return;
    }

  adw_expander_row_set_expanded (ADW_EXPANDER_ROW (addition->row), TRUE);
  if (count > 0)
    offer_undo (addition->row, addition->draft, replaced, text);
}

static void
chosen_cb (GtkWindow *window, GtkFileChooser *chooser, gpointer data)
{
  TallyOwnFilesRow *self = data;
  g_autoptr (GListModel) files = gtk_file_chooser_get_files (chooser);
  Addition *addition = g_new (Addition, 1);

  *addition =
      (Addition){ g_object_ref (self), g_object_ref (tally_workspace_get_store (self->workspace)),
                  g_object_ref (get_draft (self)),
                  g_ptr_array_new_with_free_func (g_object_unref) };
  for (guint i = 0; i < g_list_model_get_n_items (files); i++)
    g_ptr_array_add (addition->files, g_list_model_get_item (files, i));

  tally_job_run (
      window, (TallyJob){ _ ("Copying the files"), copy_cb, copied_cb, addition, addition_free });
}

static void
add_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  GtkFileChooserNative *chooser = gtk_file_chooser_native_new (
      _ ("Add files to the agent"), GTK_WINDOW (gtk_widget_get_root (widget)),
      GTK_FILE_CHOOSER_ACTION_OPEN, NULL, NULL);

  gtk_file_chooser_set_select_multiple (GTK_FILE_CHOOSER (chooser), TRUE);
  tally_file_choice_run (chooser, chosen_cb, g_object_ref (widget), g_object_unref);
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
