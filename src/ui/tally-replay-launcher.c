#include "config.h"

#include "ui/tally-replay-launcher.h"

#include "ui/tally-alerts.h"

#include <glib/gi18n.h>

/* A check that is quicker than this gets no dialog, which would only flash. */
#define PATIENCE_MS 400

/* Owned by whichever dialog or call is under way. */
typedef struct
{
  GtkWindow *window;
  TallyWorkspace *workspace;
  JsonObject *method;
  GCancellable *cancellable;
  guint patience_id;
  GtkWindow *progress;
} Launch;

static void
launch_free (Launch *self)
{
  g_clear_object (&self->progress);
  g_object_unref (self->cancellable);
  json_object_unref (self->method);
  g_object_unref (self->workspace);
  g_object_unref (self->window);
  g_free (self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Launch, launch_free)

static void
ran_cb (GObject *chat, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GtkWidget) window = user_data;
  g_autoptr (GError) error = NULL;

  if (!tally_chat_ask_finish (TALLY_CHAT (chat), result, &error) && gtk_widget_get_mapped (window))
    tally_alert_error (window, _ ("Could not run the analysis"), error);
}

static gboolean
open_and_run (Launch *self, TallyReplay *replay, GError **error)
{
  const char *id = tally_conversation_get_id (tally_replay_get_conversation (replay));

  if (!tally_replay_begin (replay, error)
      || !tally_workspace_open_chat (self->workspace, id, error))
    return FALSE;

  tally_chat_replay_async (tally_workspace_get_chat (self->workspace), replay, ran_cb,
                           g_object_ref (self->window));
  return TRUE;
}

static void
refusal_response_cb (AdwMessageDialog *dialog, const char *response, Launch *self)
{
  if (g_str_equal (response, "choose"))
    tally_launch_replay (self->window, self->workspace, self->method);
}

static void
free_with_closure (gpointer self, GClosure *closure)
{
  launch_free (self);
}

static void
checked_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (Launch) self = user_data;
  g_autoptr (GError) error = NULL;
  g_autoptr (TallyReplay) replay = tally_replay_new_finish (result, &error);
  AdwMessageDialog *dialog;

  g_clear_handle_id (&self->patience_id, g_source_remove);
  if (g_cancellable_is_cancelled (self->cancellable))
    return;

  if (self->progress != NULL)
    gtk_window_destroy (self->progress);
  if (replay != NULL && open_and_run (self, replay, &error))
    return;

  dialog = tally_alert_error (GTK_WIDGET (self->window), _ ("Could not run the analysis"), error);
  adw_message_dialog_add_response (dialog, "choose", _ ("Choose another file…"));
  g_signal_connect_data (dialog, "response", G_CALLBACK (refusal_response_cb),
                         g_steal_pointer (&self), free_with_closure, G_CONNECT_DEFAULT);
}

static void
show_progress_cb (gpointer user_data)
{
  Launch *self = user_data;
  GtkWidget *spinner;

  self->patience_id = 0;
  if (g_cancellable_is_cancelled (self->cancellable))
    return;

  self->progress = GTK_WINDOW (g_object_ref (adw_message_dialog_new (
      self->window, _ ("Checking the new data"), _ ("Reading it and comparing its columns…"))));
  adw_message_dialog_add_response (ADW_MESSAGE_DIALOG (self->progress), "close", _ ("Cancel"));
  spinner = g_object_new (GTK_TYPE_SPINNER, "spinning", TRUE, NULL);
  gtk_accessible_update_property (GTK_ACCESSIBLE (spinner), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _ ("Working…"), -1);
  adw_message_dialog_set_extra_child (ADW_MESSAGE_DIALOG (self->progress), spinner);
  g_signal_connect_object (self->progress, "unmap", G_CALLBACK (g_cancellable_cancel),
                           self->cancellable, G_CONNECT_SWAPPED);
  gtk_window_present (self->progress);
}

static void
check_files (Launch *self, GPtrArray *files)
{
  g_signal_connect_object (self->window, "unrealize", G_CALLBACK (g_cancellable_cancel),
                           self->cancellable, G_CONNECT_SWAPPED);
  self->patience_id = g_timeout_add_once (PATIENCE_MS, show_progress_cb, self);
  tally_replay_new_async (tally_workspace_get_store (self->workspace), self->method, files,
                          self->cancellable, checked_cb, self);
}

static void
chooser_response_cb (GtkFileChooserNative *source, int response, gpointer user_data)
{
  g_autoptr (Launch) self = user_data;
  g_autoptr (GtkFileChooserNative) chooser = source;
  g_autoptr (GPtrArray) files = g_ptr_array_new_with_free_func (g_object_unref);
  g_autoptr (GListModel) chosen = NULL;

  if (response != GTK_RESPONSE_ACCEPT)
    return;

  chosen = gtk_file_chooser_get_files (GTK_FILE_CHOOSER (chooser));
  for (guint i = 0; i < g_list_model_get_n_items (chosen); i++)
    g_ptr_array_add (files, g_list_model_get_item (chosen, i));

  if (files->len > 0)
    check_files (g_steal_pointer (&self), files);
}

static void
choose_files (Launch *self)
{
  GtkFileChooserNative *chooser = gtk_file_chooser_native_new (
      _ ("Run on a new file"), self->window, GTK_FILE_CHOOSER_ACTION_OPEN, _ ("Run"), NULL);

  gtk_file_chooser_set_select_multiple (
      GTK_FILE_CHOOSER (chooser),
      tally_json_get_length (tally_json_get_array (self->method, "files")) > 1);
  gtk_native_dialog_set_modal (GTK_NATIVE_DIALOG (chooser), TRUE);
  g_signal_connect (chooser, "response", G_CALLBACK (chooser_response_cb), self);
  gtk_native_dialog_show (GTK_NATIVE_DIALOG (chooser));
}

void
tally_launch_replay (GtkWindow *window, TallyWorkspace *workspace, JsonObject *method)
{
  Launch *self = g_new (Launch, 1);

  *self = (Launch){ g_object_ref (window), g_object_ref (workspace), json_object_ref (method),
                    g_cancellable_new () };
  choose_files (self);
}
