#include "config.h"

#include "ui/tally-storage-page.h"

#include "base/tally-files.h"
#include "store/tally-disk-usage.h"

struct _TallyStoragePage
{
  AdwPreferencesPage parent_instance;

  /* Template children */
  AdwActionRow *chats;
  AdwActionRow *tests;
  AdwActionRow *models;
  AdwActionRow *folder;

  /* Owned */
  TallyStore *store;
  /* While the page is shown. */
  GCancellable *cancellable;
};

G_DEFINE_FINAL_TYPE (TallyStoragePage, tally_storage_page, ADW_TYPE_PREFERENCES_PAGE)

static void
measured_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GError) error = NULL;
  g_autofree TallyDiskUsage *usage = tally_disk_usage_measure_finish (result, &error);
  g_autofree char *chats = usage != NULL ? g_format_size (usage->chats_bytes) : NULL;
  g_autofree char *tests = usage != NULL ? g_format_size (usage->tests_bytes) : NULL;
  g_autofree char *models = usage != NULL ? g_format_size (usage->models_bytes) : NULL;
  TallyStoragePage *self = user_data;

  /* The page may be gone. */
  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;

  adw_action_row_set_subtitle (self->chats, usage != NULL ? chats : error->message);
  adw_action_row_set_subtitle (self->tests, usage != NULL ? tests : error->message);
  adw_action_row_set_subtitle (self->models, usage != NULL ? models : error->message);
}

static void
open_folder_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  g_autoptr (GFile) folder = tally_disk_usage_dup_folder (TALLY_STORAGE_PAGE (widget)->store);
  g_autofree char *uri = g_file_get_uri (folder);

  gtk_show_uri (GTK_WINDOW (gtk_widget_get_root (widget)), uri, GDK_CURRENT_TIME);
}

/* The parameter is an action of the main window. */
static void
leave_for_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  GtkWindow *preferences = GTK_WINDOW (gtk_widget_get_root (widget));
  GtkWidget *window = GTK_WIDGET (gtk_window_get_transient_for (preferences));

  gtk_window_close (preferences);
  gtk_widget_activate_action (window, g_variant_get_string (parameter, NULL), NULL);
}

static void
tally_storage_page_map (GtkWidget *widget)
{
  TallyStoragePage *self = TALLY_STORAGE_PAGE (widget);

  GTK_WIDGET_CLASS (tally_storage_page_parent_class)->map (widget);

  self->cancellable = g_cancellable_new ();
  tally_disk_usage_measure_async (self->store, self->cancellable, measured_cb, self);
}

static void
tally_storage_page_unmap (GtkWidget *widget)
{
  TallyStoragePage *self = TALLY_STORAGE_PAGE (widget);

  g_cancellable_cancel (self->cancellable);
  g_clear_object (&self->cancellable);

  GTK_WIDGET_CLASS (tally_storage_page_parent_class)->unmap (widget);
}

static void
tally_storage_page_dispose (GObject *object)
{
  g_clear_object (&TALLY_STORAGE_PAGE (object)->store);
  gtk_widget_dispose_template (GTK_WIDGET (object), TALLY_TYPE_STORAGE_PAGE);

  G_OBJECT_CLASS (tally_storage_page_parent_class)->dispose (object);
}

static void
tally_storage_page_class_init (TallyStoragePageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tally_storage_page_dispose;
  widget_class->map = tally_storage_page_map;
  widget_class->unmap = tally_storage_page_unmap;

  gtk_widget_class_set_template_from_resource (widget_class,
                                               TALLY_RESOURCE_PATH "/window/tally-storage-page.ui");
  gtk_widget_class_bind_template_child (widget_class, TallyStoragePage, chats);
  gtk_widget_class_bind_template_child (widget_class, TallyStoragePage, tests);
  gtk_widget_class_bind_template_child (widget_class, TallyStoragePage, models);
  gtk_widget_class_bind_template_child (widget_class, TallyStoragePage, folder);
  gtk_widget_class_install_action (widget_class, "storage.open-folder", NULL, open_folder_cb);
  gtk_widget_class_install_action (widget_class, "storage.leave-for", "s", leave_for_cb);
}

static void
tally_storage_page_init (TallyStoragePage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

AdwPreferencesPage *
tally_storage_page_new (TallyStore *store)
{
  TallyStoragePage *self = g_object_new (TALLY_TYPE_STORAGE_PAGE, NULL);
  g_autoptr (GFile) folder = tally_disk_usage_dup_folder (store);
  g_autofree char *path = g_file_get_parse_name (folder);

  self->store = g_object_ref (store);
  adw_action_row_set_subtitle (self->folder, path);

  return ADW_PREFERENCES_PAGE (self);
}
