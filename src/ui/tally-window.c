#include "config.h"

#include "ui/tally-window.h"

#include "base/tally-files.h"
#include "sandbox/tally-environment.h"
#include "ui/chat/tally-chat-view.h"
#include "ui/setup/tally-model-dialog.h"
#include "ui/tally-agent-builder.h"
#include "ui/tally-agent-switcher.h"
#include "ui/tally-alerts.h"
#include "ui/tally-export-dialog.h"
#include "ui/tally-history-dialog.h"
#include "ui/tally-preferences.h"
#include "ui/tally-prepare-banner.h"
#include "ui/tally-replaying.h"
#include "ui/tally-revising.h"
#include "ui/tally-run-notifier.h"
#include "ui/tally-settings.h"
#include "ui/tally-unsaved.h"
#include "ui/tests/tally-test-saving.h"
#include "ui/tests/tally-tests-action.h"
#include "ui/versions/tally-versioning.h"

#include <glib/gi18n.h>

/* Another window that closes must not resize this one. */
/* The least widths of the builder and the chat together. */
#define UNFOLDED_WIDTH_PX 680
#define SIZE_BINDING                                                                               \
  (G_SETTINGS_BIND_GET | G_SETTINGS_BIND_GET_NO_CHANGES | G_SETTINGS_BIND_SET                      \
   | G_SETTINGS_BIND_NO_SENSITIVITY)

struct _TallyWindow
{
  AdwApplicationWindow parent_instance;

  /* Template children */
  TallyAgentSwitcher *switcher;
  GtkWidget *title;
  GtkWidget *history_button;
  AdwFlap *flap;
  TallyAgentBuilder *builder;
  TallyPrepareBanner *banner;
  GtkWidget *welcome;
  AdwBin *setup_bin;
  TallyChatView *chat_view;

  /* Owned */
  TallyWorkspace *workspace;
  GCancellable *preparing;
  TallyRunNotifier *notifier;
  GSettings *settings;
};

G_DEFINE_FINAL_TYPE (TallyWindow, tally_window, ADW_TYPE_APPLICATION_WINDOW)

static const TallyModelChoice *
get_draft_model (TallyWindow *self)
{
  return tally_agent_get_model (
      tally_agent_record_get_draft (tally_workspace_get_record (self->workspace)));
}

static void
go_to_chat (TallyWindow *self)
{
  if (adw_flap_get_folded (self->flap))
    adw_flap_set_reveal_flap (self->flap, FALSE);

  if (gtk_widget_get_visible (GTK_WIDGET (self->chat_view)))
    tally_chat_view_focus_message (self->chat_view);
}

static void model_chosen_cb (TallyWindow *self, const TallyModelChoice *choice);

/* NULL until a model is needed, which spares most starts the building of its forms. */
static TallyModelSetup *
get_setup (TallyWindow *self)
{
  return TALLY_MODEL_SETUP (adw_bin_get_child (self->setup_bin));
}

static void
build_setup (TallyWindow *self)
{
  adw_bin_set_child (self->setup_bin, g_object_new (TALLY_TYPE_MODEL_SETUP, NULL));
  tally_model_setup_show_choice (get_setup (self), get_draft_model (self));
  g_signal_connect_object (get_setup (self), "chosen", G_CALLBACK (model_chosen_cb), self,
                           G_CONNECT_SWAPPED);
}

static void
update_page (TallyWindow *self)
{
  TallyConversation *conversation =
      tally_chat_get_conversation (tally_workspace_get_chat (self->workspace));
  /* An earlier chat can be read without a model. */
  gboolean needs_model =
      tally_workspace_get_needs_model (self->workspace)
      && tally_conversation_get_last (conversation, TALLY_EVENT_QUESTION) == NULL;

  if (needs_model == gtk_widget_get_visible (self->welcome))
    return;

  if (get_setup (self) == NULL)
    build_setup (self);

  /* Until there is a model, choosing one is the only thing to do. */
  adw_flap_set_reveal_flap (self->flap, !needs_model && !adw_flap_get_folded (self->flap));
  gtk_widget_set_visible (self->welcome, needs_model);
  gtk_widget_set_visible (GTK_WIDGET (self->chat_view), !needs_model);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "win.attach-files", !needs_model);
}

static void
update_preparing (TallyWindow *self)
{
  gboolean preparing = tally_workspace_get_preparing (self->workspace);

  gtk_widget_action_set_enabled (GTK_WIDGET (self), "win.prepare", !preparing);
  gtk_widget_set_sensitive (GTK_WIDGET (self->setup_bin), !preparing);
}

/* A narrow header bar leaves its room to the agent's name. History is in the menu too. */
static void
fit_header (TallyWindow *self, gboolean wide)
{
  gtk_widget_set_visible (self->title, wide);
  gtk_widget_set_visible (self->history_button, wide);
}

static gboolean
update_header_cb (GtkWidget *widget, GdkFrameClock *clock, gpointer user_data)
{
  TallyWindow *self = TALLY_WINDOW (widget);

  fit_header (self, !adw_flap_get_folded (self->flap));

  return G_SOURCE_REMOVE;
}

/* The flap folds during a layout, when it is too late to change the header bar. */
static void
folded_cb (GtkWidget *window)
{
  gtk_widget_add_tick_callback (window, update_header_cb, NULL, NULL);
}

static void
record_changed_cb (TallyWindow *self)
{
  if (get_setup (self) == NULL)
    return;

  /* A download that went on would give its model to the wrong agent. */
  tally_model_setup_pause (get_setup (self));
  tally_model_setup_show_choice (get_setup (self), get_draft_model (self));
}

static void
chat_changed_cb (TallyWindow *self)
{
  g_object_set (self->chat_view, "chat", tally_workspace_get_chat (self->workspace), NULL);
  tally_run_notifier_set_chat (self->notifier, tally_workspace_get_chat (self->workspace));
  update_page (self);
  go_to_chat (self);
}

static void
agent_added_cb (TallyWindow *self)
{
  adw_flap_set_reveal_flap (self->flap, TRUE);
  tally_agent_builder_focus_name (self->builder);
}

static void
model_chosen_cb (TallyWindow *self, const TallyModelChoice *choice)
{
  tally_workspace_set_model (self->workspace, choice);
  if (tally_workspace_get_needs_model (self->workspace))
    gtk_widget_activate_action (GTK_WIDGET (self), "win.prepare", NULL);
}

static void
remedy_response_cb (TallyWindow *self, const char *response)
{
  if (!g_str_equal (response, "close"))
    gtk_widget_activate_action (GTK_WIDGET (self), response, NULL);
}

static void
explain_prepare_failure (TallyWindow *self, const GError *error)
{
  AdwMessageDialog *dialog =
      tally_alert_error (GTK_WIDGET (self), _ ("Could not prepare the agent"), error);
  const TallyRemedyAction retry = { .action = "win.prepare", .label = N_ ("Try again") };
  const TallyRemedyAction *next = tally_find_remedy_action (tally_get_remedy (error)) ?: &retry;

  adw_message_dialog_add_response (dialog, next->action, _ (next->label));
  adw_message_dialog_set_response_appearance (dialog, next->action, ADW_RESPONSE_SUGGESTED);

  g_signal_connect_object (dialog, "response", G_CALLBACK (remedy_response_cb), self,
                           G_CONNECT_SWAPPED);
}

static void
prepared_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (TallyWindow) self = user_data;
  g_autoptr (GError) error = NULL;

  tally_workspace_prepare_finish (TALLY_WORKSPACE (source), result, &error);
  if (!gtk_widget_get_mapped (GTK_WIDGET (self)))
    return;

  if (error == NULL)
    go_to_chat (self);
  else if (!g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    explain_prepare_failure (self, error);
}

static void
prepare_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  TallyWindow *self = TALLY_WINDOW (widget);

  /* The progress is in the banner, which a folded builder covers. */
  if (adw_flap_get_folded (self->flap))
    adw_flap_set_reveal_flap (self->flap, FALSE);

  g_clear_object (&self->preparing);
  self->preparing = g_cancellable_new ();
  tally_workspace_prepare_async (self->workspace, self->preparing, prepared_cb,
                                 g_object_ref (self));
}

static void
stop_preparing_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  g_cancellable_cancel (TALLY_WINDOW (widget)->preparing);
}

static void
save_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  TallyWindow *self = TALLY_WINDOW (widget);

  tally_save_agent (GTK_WINDOW (self), self->workspace,
                    tally_workspace_get_record (self->workspace));
}

static void
choose_model_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  TallyWindow *self = TALLY_WINDOW (widget);
  TallyModelDialog *dialog = tally_model_dialog_new (GTK_WINDOW (self));
  TallyModelSetup *setup = tally_model_dialog_get_setup (dialog);

  if (get_setup (self) != NULL)
    tally_model_setup_pause (get_setup (self));
  tally_model_setup_show_choice (setup, get_draft_model (self));
  g_signal_connect_object (setup, "chosen", G_CALLBACK (model_chosen_cb), self, G_CONNECT_SWAPPED);
  tally_present_dialog (GTK_WINDOW (dialog));
}

static void
check_sandbox_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  tally_preferences_show (GTK_WINDOW (widget),
                          tally_workspace_get_store (TALLY_WINDOW (widget)->workspace), "sandbox");
}

static void
show_preferences_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  tally_preferences_show (GTK_WINDOW (widget),
                          tally_workspace_get_store (TALLY_WINDOW (widget)->workspace), "python");
}

static void
start_new_chat (GtkWidget *widget, const char *argument)
{
  tally_workspace_new_chat (TALLY_WINDOW (widget)->workspace);
}

static void
new_chat_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  tally_confirm_leaving (widget, tally_workspace_get_chat (TALLY_WINDOW (widget)->workspace),
                         start_new_chat, NULL);
}

static void
show_history_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  tally_history_dialog_show (GTK_WINDOW (widget), TALLY_WINDOW (widget)->workspace);
}

static void
export_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  tally_export_dialog_show (GTK_WINDOW (widget), TALLY_WINDOW (widget)->workspace);
}

static void
attach_files_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  tally_chat_view_choose_files (TALLY_WINDOW (widget)->chat_view);
}

static void
close_unless_unsaved (GtkWidget *widget, const char *argument)
{
  tally_close_unless_unsaved (GTK_WINDOW (widget), TALLY_WINDOW (widget)->workspace);
}

static gboolean
tally_window_close_request (GtkWindow *window)
{
  tally_confirm_leaving (GTK_WIDGET (window),
                         tally_workspace_get_chat (TALLY_WINDOW (window)->workspace),
                         close_unless_unsaved, NULL);

  return GDK_EVENT_STOP;
}

/* Unlike disposing, which a pending call can put off, this happens on every way out. */
static void
tally_window_unmap (GtkWidget *widget)
{
  g_settings_apply (TALLY_WINDOW (widget)->settings);

  GTK_WIDGET_CLASS (tally_window_parent_class)->unmap (widget);
}

static void
tally_window_finalize (GObject *object)
{
  g_object_unref (TALLY_WINDOW (object)->settings);

  G_OBJECT_CLASS (tally_window_parent_class)->finalize (object);
}

static void
tally_window_dispose (GObject *object)
{
  TallyWindow *self = TALLY_WINDOW (object);

  g_clear_object (&self->preparing);
  g_clear_object (&self->notifier);
  g_clear_object (&self->workspace);
  gtk_widget_dispose_template (GTK_WIDGET (self), TALLY_TYPE_WINDOW);

  G_OBJECT_CLASS (tally_window_parent_class)->dispose (object);
}

static void
tally_window_class_init (TallyWindowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tally_window_dispose;
  G_OBJECT_CLASS (klass)->finalize = tally_window_finalize;
  widget_class->unmap = tally_window_unmap;
  GTK_WINDOW_CLASS (klass)->close_request = tally_window_close_request;

  g_type_ensure (TALLY_TYPE_AGENT_BUILDER);
  g_type_ensure (TALLY_TYPE_AGENT_SWITCHER);
  g_type_ensure (TALLY_TYPE_CHAT_VIEW);
  g_type_ensure (TALLY_TYPE_PREPARE_BANNER);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               TALLY_RESOURCE_PATH "/window/tally-window.ui");
  gtk_widget_class_bind_template_child (widget_class, TallyWindow, switcher);
  gtk_widget_class_bind_template_child (widget_class, TallyWindow, title);
  gtk_widget_class_bind_template_child (widget_class, TallyWindow, history_button);
  gtk_widget_class_bind_template_child (widget_class, TallyWindow, flap);
  gtk_widget_class_bind_template_child (widget_class, TallyWindow, builder);
  gtk_widget_class_bind_template_child (widget_class, TallyWindow, banner);
  gtk_widget_class_bind_template_child (widget_class, TallyWindow, welcome);
  gtk_widget_class_bind_template_child (widget_class, TallyWindow, setup_bin);
  gtk_widget_class_bind_template_child (widget_class, TallyWindow, chat_view);
  gtk_widget_class_bind_template_callback (widget_class, agent_added_cb);
  gtk_widget_class_bind_template_callback (widget_class, folded_cb);

  gtk_widget_class_install_action (widget_class, "win.attach-files", NULL, attach_files_cb);
  gtk_widget_class_install_action (widget_class, "win.check-sandbox", NULL, check_sandbox_cb);
  gtk_widget_class_install_action (widget_class, "win.choose-model", NULL, choose_model_cb);
  gtk_widget_class_install_action (widget_class, "win.export", NULL, export_cb);
  gtk_widget_class_install_action (widget_class, "win.new-chat", NULL, new_chat_cb);
  gtk_widget_class_install_action (widget_class, "win.prepare", NULL, prepare_cb);
  gtk_widget_class_install_action (widget_class, "win.save", NULL, save_cb);
  gtk_widget_class_install_action (widget_class, "win.show-history", NULL, show_history_cb);
  gtk_widget_class_install_action (widget_class, "win.show-preferences", NULL, show_preferences_cb);
  gtk_widget_class_install_action (widget_class, "win.stop-preparing", NULL, stop_preparing_cb);
}

static void
tally_window_init (TallyWindow *self)
{
  g_autoptr (GPropertyAction) show_builder = NULL;

  gtk_widget_init_template (GTK_WIDGET (self));

  self->settings = tally_settings_new ();
  g_settings_delay (self->settings);
  g_settings_bind (self->settings, "window-width", self, "default-width", SIZE_BINDING);
  g_settings_bind (self->settings, "window-height", self, "default-height", SIZE_BINDING);
  g_settings_bind (self->settings, "window-maximized", self, "maximized", SIZE_BINDING);
  /* A full header bar would push a narrow window wider before the flap has folded. */
  fit_header (self,
              g_settings_get_boolean (self->settings, "window-maximized")
                  || g_settings_get_int (self->settings, "window-width") >= UNFOLDED_WIDTH_PX);

  show_builder = g_property_action_new ("show-builder", self->flap, "reveal-flap");
  g_action_map_add_action (G_ACTION_MAP (self), G_ACTION (show_builder));
}

static void
follow (TallyWindow *self, const char *signal, void (*update) (TallyWindow *self))
{
  g_signal_connect_object (self->workspace, signal, G_CALLBACK (update), self, G_CONNECT_SWAPPED);
  update (self);
}

TallyWindow *
tally_window_new (GtkApplication *application, TallyWorkspace *workspace)
{
  TallyWindow *self = g_object_new (TALLY_TYPE_WINDOW, "application", application, NULL);

  self->workspace = g_object_ref (workspace);
  self->notifier = tally_run_notifier_new (GTK_WINDOW (self));
  tally_agent_switcher_set_workspace (self->switcher, workspace);
  tally_agent_builder_set_workspace (self->builder, workspace);
  tally_prepare_banner_set_workspace (self->banner, workspace);
  tally_versioning_install (GTK_WINDOW (self), workspace);
  tally_test_saving_install (GTK_WINDOW (self), workspace);
  tally_revising_install (self->chat_view, workspace);
  tally_replaying_install (self->chat_view, workspace);
  tally_tests_action_install (GTK_WINDOW (self), workspace);

  follow (self, "notify::needs-model", update_page);
  follow (self, "notify::preparing", update_preparing);
  follow (self, "notify::record", record_changed_cb);
  follow (self, "notify::chat", chat_changed_cb);

  return self;
}

void
tally_window_attach (TallyWindow *self, GFile *file)
{
  tally_chat_view_attach (self->chat_view, file);
}

AdwToastOverlay *
tally_window_get_toast_overlay (TallyWindow *self)
{
  return gtk_widget_get_visible (self->welcome)
             ? ADW_TOAST_OVERLAY (self->welcome)
             : tally_chat_view_get_toast_overlay (self->chat_view);
}
