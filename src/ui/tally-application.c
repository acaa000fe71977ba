#include "config.h"

#include "ui/tally-application.h"

#include "base/tally-files.h"
#include "ui/tally-menu-names.h"
#include "ui/tally-window.h"

#include <glib-unix.h>
#include <glib/gi18n.h>
#include <gtksourceview/gtksource.h>

#define EXIT_USAGE 2

#define TALLY_TYPE_APPLICATION (tally_application_get_type ())
G_DECLARE_FINAL_TYPE (TallyApplication, tally_application, TALLY, APPLICATION, AdwApplication)

struct _TallyApplication
{
  AdwApplication parent_instance;

  /* Borrowed */
  const TallyModelOptions *options;

  /* Owned */
  TallyWorkspace *workspace;
  GPtrArray *waiting_files;
  guint terminate_id;
  guint interrupt_id;
};

G_DEFINE_FINAL_TYPE (TallyApplication, tally_application, ADW_TYPE_APPLICATION)

static const struct
{
  const char *action;
  const char *keys;
} accelerators[] = {
  { "app.shortcuts", "<Control>question" },
  { "app.quit", "<Control>q" },
  { "win.attach-files", "<Control>o" },
  { "win.export", "<Control>e" },
  { "win.new-chat", "<Control>n" },
  { "win.prepare", "<Control>r" },
  { "win.save", "<Control>s" },
  { "win.show-builder", "F9" },
  { "win.show-history", "<Control>h" },
  { "win.show-preferences", "<Control>comma" },
  { "win.tests", "<Control>t" },
  { "window.close", "<Control>w" },
};

static void
load_style (const char *resource)
{
  g_autoptr (GtkCssProvider) provider = gtk_css_provider_new ();

  gtk_css_provider_load_from_resource (provider, resource);
  gtk_style_context_add_provider_for_display (gdk_display_get_default (),
                                              GTK_STYLE_PROVIDER (provider),
                                              GTK_STYLE_PROVIDER_PRIORITY_APPLICATION);
}

static gboolean
open_workspace (TallyApplication *self, GError **error)
{
  g_autoptr (TallyStore) store = tally_store_open (NULL, error);

  if (store != NULL)
    self->workspace = tally_workspace_new (store, self->options, error);

  return self->workspace != NULL;
}

static GtkWindow *
create_failure_window (TallyApplication *self, const GError *error)
{
  g_autoptr (GtkBuilder) builder =
      gtk_builder_new_from_resource (TALLY_RESOURCE_PATH "/window/store-failure.ui");
  g_autofree char *description = g_markup_escape_text (error->message, -1);
  GtkWindow *window = GTK_WINDOW (gtk_builder_get_object (builder, "window"));

  adw_status_page_set_description (ADW_STATUS_PAGE (gtk_builder_get_object (builder, "page")),
                                   description);
  gtk_window_set_application (window, GTK_APPLICATION (self));

  return window;
}

static GtkWindow *
create_window (TallyApplication *self)
{
  g_autoptr (GError) error = NULL;

  if (self->workspace == NULL && !open_workspace (self, &error))
    return create_failure_window (self, error);

  return GTK_WINDOW (tally_window_new (GTK_APPLICATION (self), self->workspace));
}

/* Dialogs are not added to the application, so it has one window at most. */
static GtkWindow *
get_window (TallyApplication *self)
{
  return gtk_application_get_active_window (GTK_APPLICATION (self));
}

static void
reopen_cb (GSimpleAction *action, GVariant *parameter, gpointer user_data)
{
  GApplication *application = user_data;

  g_application_hold (application);
  gtk_window_destroy (get_window (user_data));
  g_application_activate (application);
  g_application_release (application);
}

static void
about_cb (GSimpleAction *action, GVariant *parameter, gpointer user_data)
{
  adw_show_about_window (
      get_window (user_data), "application-name", "Sandtally", "application-icon", APP_ID,
      "version", PACKAGE_VERSION, "license-type", GTK_LICENSE_MIT_X11, "comments",
      _ ("Ask questions about your spreadsheets, and get answers with charts."), NULL);
}

/* GTK's own help overlay is built at every start and stays as a hidden window, on which GTK 4.8
 * fails when a screen reader asks for a dialog that has just closed. */
static void
shortcuts_cb (GSimpleAction *action, GVariant *parameter, gpointer user_data)
{
  g_autoptr (GtkBuilder) builder =
      gtk_builder_new_from_resource (TALLY_RESOURCE_PATH "/window/shortcuts.ui");
  GtkWindow *shortcuts = GTK_WINDOW (gtk_builder_get_object (builder, "shortcuts"));

  gtk_window_set_transient_for (shortcuts, get_window (user_data));
  gtk_window_present (shortcuts);
}

static void
quit_cb (GSimpleAction *action, GVariant *parameter, gpointer user_data)
{
  gtk_window_close (get_window (user_data));
}

static gboolean
quit_signal_cb (gpointer user_data)
{
  g_application_quit (user_data);

  return G_SOURCE_CONTINUE;
}

static void
tally_application_activate (GApplication *application)
{
  TallyApplication *self = TALLY_APPLICATION (application);
  GtkWindow *window = get_window (self) ?: create_window (self);

  gtk_window_present (window);
  if (!TALLY_IS_WINDOW (window))
    return;

  for (guint i = 0; i < self->waiting_files->len; i++)
    tally_window_attach (TALLY_WINDOW (window), self->waiting_files->pdata[i]);
  g_ptr_array_set_size (self->waiting_files, 0);
}

static void
tally_application_open (GApplication *application, GFile **files, int n_files, const char *hint)
{
  for (int i = 0; i < n_files; i++)
    g_ptr_array_add (TALLY_APPLICATION (application)->waiting_files, g_object_ref (files[i]));

  g_application_activate (application);
}

static void
tally_application_startup (GApplication *application)
{
  static const GActionEntry actions[] = {
    { "about", about_cb },
    { "quit", quit_cb },
    { "reopen", reopen_cb },
    { "shortcuts", shortcuts_cb },
  };
  TallyApplication *self = TALLY_APPLICATION (application);

  G_APPLICATION_CLASS (tally_application_parent_class)->startup (application);
  tally_name_menu_items ();

  gtk_source_init ();
  gtk_window_set_default_icon_name (APP_ID);
  load_style (TALLY_RESOURCE_PATH "/window/window.css");
  load_style (TALLY_RESOURCE_PATH "/chat/chat.css");
  load_style (TALLY_RESOURCE_PATH "/preview/preview.css");
  load_style (TALLY_RESOURCE_PATH "/tests/results.css");

  g_action_map_add_action_entries (G_ACTION_MAP (self), actions, G_N_ELEMENTS (actions), self);
  for (gsize i = 0; i < G_N_ELEMENTS (accelerators); i++)
    gtk_application_set_accels_for_action (GTK_APPLICATION (self), accelerators[i].action,
                                           (const char *[]){ accelerators[i].keys, NULL });

  self->terminate_id = g_unix_signal_add (SIGTERM, quit_signal_cb, self);
  self->interrupt_id = g_unix_signal_add (SIGINT, quit_signal_cb, self);
}

static void
tally_application_shutdown (GApplication *application)
{
  TallyApplication *self = TALLY_APPLICATION (application);

  if (get_window (self) != NULL)
    gtk_window_destroy (get_window (self));
  if (self->workspace != NULL)
    tally_workspace_close (self->workspace);
  g_clear_object (&self->workspace);

  g_clear_handle_id (&self->terminate_id, g_source_remove);
  g_clear_handle_id (&self->interrupt_id, g_source_remove);

  G_APPLICATION_CLASS (tally_application_parent_class)->shutdown (application);
}

static void
tally_application_finalize (GObject *object)
{
  g_ptr_array_unref (TALLY_APPLICATION (object)->waiting_files);

  G_OBJECT_CLASS (tally_application_parent_class)->finalize (object);
}

static void
tally_application_class_init (TallyApplicationClass *klass)
{
  GApplicationClass *application_class = G_APPLICATION_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = tally_application_finalize;

  application_class->activate = tally_application_activate;
  application_class->open = tally_application_open;
  application_class->startup = tally_application_startup;
  application_class->shutdown = tally_application_shutdown;
}

static void
tally_application_init (TallyApplication *self)
{
  self->waiting_files = g_ptr_array_new_with_free_func (g_object_unref);
}

/* The arguments for GApplication: the program, then the files as URIs. */
static GStrv
list_files (const char *program, GStrv names, GError **error)
{
  g_autoptr (GStrvBuilder) arguments = g_strv_builder_new ();

  g_strv_builder_add (arguments, program);
  for (guint i = 0; names != NULL && names[i] != NULL; i++)
    {
      g_autoptr (GFile) file = g_file_new_for_commandline_arg (names[i]);
      g_autofree char *uri = g_file_get_uri (file);
      g_autofree char *shown = g_filename_display_name (names[i]);

      if (!g_file_query_exists (file, NULL))
        {
          g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                       _ ("There is no file or command “%s”."), shown);
          return NULL;
        }
      g_strv_builder_add (arguments, uri);
    }

  return g_strv_builder_end (arguments);
}

static int
run (const TallyModelOptions *options, GStrv arguments)
{
  g_autoptr (TallyApplication) self = NULL;
  GApplicationFlags flags = G_APPLICATION_HANDLES_OPEN;

  g_set_application_name ("Sandtally");
  if (!gtk_init_check ())
    {
      g_printerr ("%s\n", _ ("There is no display to open the window on. “sandtally ask” works "
                             "without one."));
      return EXIT_FAILURE;
    }

  /* A window that is already open would send the files to its own model instead. */
  if (options->provider != NULL || options->endpoint != NULL || options->model != NULL
      || options->context_tokens != 0)
    flags |= G_APPLICATION_NON_UNIQUE;

  self = g_object_new (TALLY_TYPE_APPLICATION, "application-id", APP_ID, "flags", flags, NULL);
  self->options = options;

  return g_application_run (G_APPLICATION (self), g_strv_length (arguments), arguments);
}

int
tally_application_main (int argc, char **argv, const char *summary)
{
  g_auto (TallyModelOptions) options = { 0 };
  g_autoptr (GOptionContext) context = g_option_context_new (NULL);
  g_autoptr (GError) error = NULL;
  g_auto (GStrv) names = NULL;
  g_auto (GStrv) arguments = NULL;
  gboolean version = FALSE;
  const GOptionEntry entries[] = {
    { "version", 0, 0, G_OPTION_ARG_NONE, &version, N_ ("Show the version") },
    { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &names, NULL, N_ ("[FILE…]") },
    G_OPTION_ENTRY_NULL,
  };

  /* GApplication's own parsing would exit with 1 on bad usage. */
  g_option_context_set_summary (context, summary);
  g_option_context_set_main_group (context, tally_model_options_new_group (&options));
  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
  if (g_option_context_parse (context, &argc, &argv, &error))
    arguments = list_files (argv[0], names, &error);

  if (arguments == NULL)
    {
      g_printerr ("%s\n%s\n", error->message, _ ("“sandtally --help” shows how to use it."));
      return EXIT_USAGE;
    }

  if (!version)
    return run (&options, arguments);

  g_print ("sandtally %s\n", PACKAGE_VERSION);
  return EXIT_SUCCESS;
}
