#include "config.h"

#include "ui/tests/tally-test-editor-files.h"

#include "run/tally-test-proposal.h"
#include "ui/chat/tally-chat-widgets.h"
#include "ui/tally-rows.h"

#include <glib/gi18n.h>

#define ASSET_KEY "asset"

struct _TallyTestEditorFiles
{
  AdwPreferencesGroup parent_instance;

  /* Template children */
  GtkListBox *list;
  GtkWidget *add_button, *spinner;
  GtkLabel *problem;

  /* Owned */
  TallyStore *store;
  GCancellable *cancellable;
  GtkFileChooserNative *chooser;
  /* Of GFile. They are copied one by one, since the last table is `df`. */
  GPtrArray *waiting;
};

G_DEFINE_FINAL_TYPE (TallyTestEditorFiles, tally_test_editor_files, ADW_TYPE_PREFERENCES_GROUP)

static void copy_next (TallyTestEditorFiles *self);

static JsonObject *
get_asset (TallyTestEditorFiles *self, int index)
{
  GtkListBoxRow *row = gtk_list_box_get_row_at_index (self->list, index);

  return row != NULL ? g_object_get_data (G_OBJECT (row), ASSET_KEY) : NULL;
}

static void
update (TallyTestEditorFiles *self)
{
  gtk_widget_set_visible (self->spinner, tally_test_editor_files_is_busy (self));
  gtk_widget_set_sensitive (self->add_button, self->store != NULL);
  gtk_widget_set_visible (GTK_WIDGET (self->list), get_asset (self, 0) != NULL);
}

static void
announce_change (TallyTestEditorFiles *self)
{
  update (self);
  gtk_widget_activate_action (GTK_WIDGET (self), "test-editor.changed", NULL);
}

static void
report (TallyTestEditorFiles *self, const char *problem)
{
  const char *earlier = gtk_label_get_text (self->problem);
  g_autofree char *text = g_strconcat (earlier, *earlier != '\0' ? "\n" : "", problem, NULL);

  gtk_label_set_text (self->problem, text);
  gtk_widget_set_visible (GTK_WIDGET (self->problem), TRUE);
}

static void
remove_cb (TallyTestEditorFiles *self, GtkWidget *button)
{
  gtk_widget_grab_focus (self->add_button);
  gtk_list_box_remove (self->list, gtk_widget_get_ancestor (button, GTK_TYPE_LIST_BOX_ROW));
  announce_change (self);
}

static char *
describe (JsonObject *asset)
{
  g_autofree char *size = g_format_size (tally_json_get_int (asset, "size"));

  if (g_str_equal (tally_json_get_string (asset, "use"), TALLY_USE_CHAT))
    return g_strdup_printf (_ ("%s, read by the model itself"), size);
  if (tally_json_get_length (tally_json_get_array (asset, "readings")) > 0)
    return g_strdup_printf (_ ("%s, read with your choices"), size);

  return g_steal_pointer (&size);
}

static void
add_row (TallyTestEditorFiles *self, JsonObject *asset)
{
  const char *name = tally_json_get_string (asset, "name");
  g_autofree char *details = describe (asset);
  AdwActionRow *row = tally_plain_row_new (name, details);
  GtkWidget *button =
      g_object_new (GTK_TYPE_BUTTON, "icon-name", "user-trash-symbolic", "has-frame", FALSE,
                    "valign", GTK_ALIGN_CENTER, "tooltip-text", _ ("Remove"), NULL);

  tally_set_accessible_name (button, _ ("Remove: %s"), name);
  g_signal_connect_swapped (button, "clicked", G_CALLBACK (remove_cb), self);
  g_object_set_data_full (G_OBJECT (row), ASSET_KEY, json_object_ref (asset),
                          (GDestroyNotify) json_object_unref);
  adw_action_row_add_suffix (row, button);
  gtk_widget_set_focusable (GTK_WIDGET (row), FALSE);
  gtk_list_box_append (self->list, GTK_WIDGET (row));
}

static gboolean
has_name (TallyTestEditorFiles *self, const char *name)
{
  for (int i = 0; get_asset (self, i) != NULL; i++)
    if (g_str_equal (tally_json_get_string (get_asset (self, i), "name"), name))
      return TRUE;

  return FALSE;
}

static void
copied_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (JsonObject) asset = tally_test_add_file_finish (result, &error);
  TallyTestEditorFiles *self = user_data;
  g_autofree char *problem = NULL;

  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;

  if (asset == NULL)
    problem = g_strdup (error->message);
  else if (has_name (self, tally_json_get_string (asset, "name")))
    problem = g_strdup_printf (_ ("The test already has a file named “%s”. Remove that one first."),
                               tally_json_get_string (asset, "name"));
  else
    add_row (self, asset);

  if (problem != NULL)
    report (self, problem);
  g_ptr_array_remove_index (self->waiting, 0);
  copy_next (self);
}

static void
copy_next (TallyTestEditorFiles *self)
{
  if (self->waiting->len > 0 && get_asset (self, TALLY_TEST_MAX_FILES - 1) != NULL)
    {
      g_autofree char *problem =
          g_strdup_printf (_ ("A question can have at most %d files."), TALLY_TEST_MAX_FILES);

      report (self, problem);
      g_ptr_array_set_size (self->waiting, 0);
    }

  if (self->waiting->len > 0)
    tally_test_add_file_async (self->store, self->waiting->pdata[0], self->cancellable, copied_cb,
                               self);
  announce_change (self);
}

static void
chosen_cb (TallyTestEditorFiles *self, int response)
{
  g_autoptr (GtkFileChooserNative) chooser = g_steal_pointer (&self->chooser);
  g_autoptr (GListModel) files = NULL;
  gboolean was_idle = self->waiting->len == 0;

  if (response != GTK_RESPONSE_ACCEPT)
    return;

  files = gtk_file_chooser_get_files (GTK_FILE_CHOOSER (chooser));
  for (guint i = 0; i < g_list_model_get_n_items (files); i++)
    g_ptr_array_add (self->waiting, g_list_model_get_item (files, i));

  gtk_label_set_text (self->problem, "");
  gtk_widget_set_visible (GTK_WIDGET (self->problem), FALSE);
  if (was_idle)
    copy_next (self);
}

static void
add_cb (TallyTestEditorFiles *self)
{
  if (self->chooser != NULL)
    return;

  self->chooser = gtk_file_chooser_native_new (_ ("Add files to the test"),
                                               GTK_WINDOW (gtk_widget_get_root (GTK_WIDGET (self))),
                                               GTK_FILE_CHOOSER_ACTION_OPEN, _ ("Add"), NULL);
  gtk_file_chooser_set_select_multiple (GTK_FILE_CHOOSER (self->chooser), TRUE);
  gtk_native_dialog_set_modal (GTK_NATIVE_DIALOG (self->chooser), TRUE);
  g_signal_connect_object (self->chooser, "response", G_CALLBACK (chosen_cb), self,
                           G_CONNECT_SWAPPED);
  gtk_native_dialog_show (GTK_NATIVE_DIALOG (self->chooser));
}

static void
tally_test_editor_files_dispose (GObject *object)
{
  TallyTestEditorFiles *self = TALLY_TEST_EDITOR_FILES (object);

  g_cancellable_cancel (self->cancellable);
  g_clear_object (&self->cancellable);
  g_clear_object (&self->chooser);
  g_clear_object (&self->store);
  g_clear_pointer (&self->waiting, g_ptr_array_unref);

  G_OBJECT_CLASS (tally_test_editor_files_parent_class)->dispose (object);
}

static void
tally_test_editor_files_class_init (TallyTestEditorFilesClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tally_test_editor_files_dispose;

  gtk_widget_class_set_template_from_resource (widget_class, TALLY_RESOURCE_PATH
                                               "/tests/tally-test-editor-files.ui");
  gtk_widget_class_bind_template_child (widget_class, TallyTestEditorFiles, list);
  gtk_widget_class_bind_template_child (widget_class, TallyTestEditorFiles, add_button);
  gtk_widget_class_bind_template_child (widget_class, TallyTestEditorFiles, spinner);
  gtk_widget_class_bind_template_child (widget_class, TallyTestEditorFiles, problem);
  gtk_widget_class_bind_template_callback (widget_class, add_cb);
}

static void
tally_test_editor_files_init (TallyTestEditorFiles *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));

  self->cancellable = g_cancellable_new ();
  self->waiting = g_ptr_array_new_with_free_func (g_object_unref);
  update (self);
}

void
tally_test_editor_files_load (TallyTestEditorFiles *self, TallyStore *store, JsonArray *assets)
{
  g_set_object (&self->store, store);
  for (guint i = 0; i < tally_json_get_length (assets); i++)
    add_row (self, tally_json_get_object_at (assets, i));
  update (self);
}

gboolean
tally_test_editor_files_is_busy (TallyTestEditorFiles *self)
{
  return self->store == NULL || self->waiting->len > 0;
}

JsonArray *
tally_test_editor_files_dup_assets (TallyTestEditorFiles *self)
{
  JsonArray *assets = json_array_new ();

  for (int i = 0; get_asset (self, i) != NULL; i++)
    json_array_add_object_element (assets, json_object_ref (get_asset (self, i)));

  return assets;
}
