#include "config.h"

#include "ui/setup/tally-server-form.h"

#include "base/tally-files.h"
#include "model/tally-bedrock-model.h"
#include "model/tally-keys.h"
#include "model/tally-presets.h"
#include "model/tally-remote-model.h"
#include "net/tally-http.h"
#include "run/tally-runtime.h"
#include "ui/setup/tally-name-picker.h"
#include "ui/tally-rows.h"

#include <glib/gi18n.h>

#define SIGN_IN_WITH_PROFILE 1
#define DEFAULT_PROFILE "default"

struct _TallyServerForm
{
  AdwBin parent_instance;

  /* Template children */
  GtkLabel *privacy;
  AdwComboRow *service;
  GtkEditable *address;
  GtkEditable *region;
  TallyNamePicker *regions;
  AdwComboRow *sign_in;
  GtkEditable *profile;
  TallyNamePicker *profiles;
  GtkEditable *key;
  GtkEditable *model;
  GtkMenuButton *models_button;
  TallyNamePicker *models;
  GtkLabel *hint;
  GtkWidget *outcome;
  GtkWidget *spinner;
  GtkLabel *outcome_title;
  GtkLabel *outcome_label;
  GtkWidget *insist;
  GtkWidget *key_note;
  GtkAdjustment *context;
  GtkWidget *stored_key;

  /* Owned */
  /* Of the latest work, whose outcome any edit makes stale. */
  GCancellable *cancellable;
  /* The work ends in `chosen`. */
  gboolean finishing;
  /* The key in the form is stored, and nothing has been edited since. */
  gboolean key_is_accepted;
  /* That of a foreign choice, until the user types another. */
  char *foreign_origin;
};

G_DEFINE_FINAL_TYPE (TallyServerForm, tally_server_form, ADW_TYPE_BIN)

static guint chosen_signal;

static char *
dup_trimmed (GtkEditable *entry)
{
  return g_strstrip (g_strdup (gtk_editable_get_text (entry)));
}

static const TallyPreset *
get_preset (TallyServerForm *self)
{
  return tally_presets_get (adw_combo_row_get_selected (self->service));
}

static gboolean
is_bedrock (TallyServerForm *self)
{
  return get_preset (self)->service == TALLY_SERVICE_BEDROCK;
}

static gboolean
uses_profile (TallyServerForm *self)
{
  return is_bedrock (self) && adw_combo_row_get_selected (self->sign_in) == SIGN_IN_WITH_PROFILE;
}

static char *
dup_origin (TallyServerForm *self)
{
  g_autofree char *endpoint = dup_trimmed (is_bedrock (self) ? self->region : self->address);
  g_autoptr (GUri) uri = tally_http_parse_url (endpoint);

  return uri != NULL ? tally_http_dup_origin (uri) : NULL;
}

static gboolean
has_foreign_address (TallyServerForm *self)
{
  g_autofree char *origin = dup_origin (self);

  return origin != NULL && g_strcmp0 (origin, self->foreign_origin) == 0;
}

static TallyModelChoice *
read_choice (TallyServerForm *self)
{
  g_autofree char *endpoint = dup_trimmed (is_bedrock (self) ? self->region : self->address);
  g_autofree char *model = dup_trimmed (self->model);
  g_autofree char *profile = dup_trimmed (self->profile);
  TallyModelChoice *choice =
      tally_model_choice_new (get_preset (self)->provider, endpoint, model,
                              (guint) gtk_adjustment_get_value (self->context));

  if (uses_profile (self))
    tally_model_choice_set_profile (choice, *profile != '\0' ? profile : DEFAULT_PROFILE);
  choice->is_foreign = has_foreign_address (self);

  return choice;
}

static char *
describe_privacy (const TallyModelChoice *choice)
{
  g_auto (TallyDestination) destination = { 0 };

  tally_destination_init (&destination, choice);

  if (destination.is_local)
    return g_strdup (_ ("This server is on this computer. What the model reads stays here, unless "
                        "the server passes it on."));
  if (destination.name == NULL)
    return g_strdup (_ ("Your questions and parts of your files are sent to the server."));
  if (destination.is_unencrypted)
    return g_strdup_printf (_ ("Your questions and parts of your files leave this computer. They "
                               "are sent to %s without encryption."),
                            destination.name);

  return g_strdup_printf (
      _ ("Your questions and parts of your files leave this computer. They are sent to %s."),
      destination.name);
}

static char *
dup_hint_markup (TallyServerForm *self)
{
  const TallyPreset *preset = get_preset (self);

  if (uses_profile (self))
    return g_markup_escape_text (_ ("A profile is a sign-in that was set up with the AWS command "
                                    "line tool on this computer."),
                                 -1);
  if (preset->key_page != NULL)
    return g_markup_printf_escaped (_ ("<a href=\"%s\">Get a key from %s</a>. Leave the key empty "
                                       "to keep the one you gave before."),
                                    preset->key_page, preset->name);
  if (preset->name != NULL)
    return g_markup_printf_escaped (_ ("Start %s first. Change the address only if it runs on "
                                       "another computer or port."),
                                    preset->name);

  return g_markup_escape_text (_ ("Any OpenAI-compatible server will do. Its address usually ends "
                                  "in /v1. Leave the key empty if it needs none, or to keep the "
                                  "one you gave before."),
                               -1);
}

static void
show_outcome (TallyServerForm *self, const char *style, const char *title, const char *text)
{
  gtk_widget_set_css_classes (self->outcome, (const char *[]){ style, NULL });
  gtk_label_set_text (self->outcome_title, title);
  gtk_label_set_text (self->outcome_label, text);
  gtk_widget_set_visible (GTK_WIDGET (self->outcome_label), *text != '\0');
  gtk_widget_set_visible (self->spinner, g_str_equal (style, "setup-progress"));
  gtk_widget_set_visible (self->insist, FALSE);
  gtk_widget_set_visible (self->outcome, TRUE);
}

static void
drop_work (TallyServerForm *self)
{
  g_cancellable_cancel (self->cancellable);
  g_clear_object (&self->cancellable);
  gtk_widget_set_visible (self->outcome, FALSE);
}

static void
begin_work (TallyServerForm *self, gboolean finishing)
{
  drop_work (self);
  self->cancellable = g_cancellable_new ();
  self->finishing = finishing;
}

static gboolean
is_stale (GAsyncResult *result)
{
  return g_cancellable_is_cancelled (g_task_get_cancellable (G_TASK (result)));
}

/* Has `model` use the key in the form. An empty entry stands for the one that is stored. */
static void
lend_key (TallyServerForm *self, TallyModel *model)
{
  g_autofree char *key = dup_trimmed (self->key);

  if (*key != '\0')
    tally_remote_model_set_key (TALLY_REMOTE_MODEL (model), key);
}

static void
finish (TallyServerForm *self)
{
  g_autoptr (TallyModelChoice) choice = read_choice (self);

  gtk_editable_set_text (self->key, "");
  drop_work (self);
  g_signal_emit (self, chosen_signal, 0, choice);
}

static void
key_stored_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (TallyServerForm) self = user_data;
  gboolean in_keyring = tally_keys_store_finish (result);
  gboolean is_news;

  if (is_stale (result))
    return;

  self->key_is_accepted = TRUE;
  is_news = !in_keyring && !gtk_widget_get_visible (self->key_note);
  gtk_widget_set_visible (self->key_note, !in_keyring);
  /* Finishing would take the form away, and the note with it. */
  if (self->finishing && !is_news)
    finish (self);
}

static void
accept_key (TallyServerForm *self)
{
  g_autoptr (TallyModelChoice) choice = read_choice (self);
  g_autofree char *key = dup_trimmed (self->key);

  if (*key != '\0')
    tally_keys_store_async (choice, key, self->cancellable, key_stored_cb, g_object_ref (self));
  else if (self->finishing)
    finish (self);
}

static void
tested_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (TallyServerForm) self = user_data;
  g_autoptr (GError) error = NULL;

  if (is_stale (result))
    return;

  if (tally_runtime_check_finish (TALLY_RUNTIME (source), result, &error))
    {
      show_outcome (self, "setup-success", _ ("The connection works"), _ ("The model answered."));
      accept_key (self);
      return;
    }

  show_outcome (self, "setup-problem", _ ("The connection does not work"), error->message);
  gtk_widget_set_visible (self->insist, self->finishing);
}

static void
test_connection (TallyServerForm *self)
{
  g_autoptr (TallyModelChoice) choice = read_choice (self);
  g_autoptr (TallyAgent) agent = g_object_new (TALLY_TYPE_AGENT, "model", choice, NULL);
  g_autoptr (TallyRuntime) runtime = tally_runtime_new (agent, NULL);

  show_outcome (self, "setup-progress", _ ("Waiting for the model to answer…"), "");
  lend_key (self, tally_runtime_get_model (runtime));
  tally_runtime_check_async (runtime, self->cancellable, tested_cb, g_object_ref (self));
}

static void
test_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  begin_work (TALLY_SERVER_FORM (widget), FALSE);
  test_connection (TALLY_SERVER_FORM (widget));
}

static void
use_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  TallyServerForm *self = TALLY_SERVER_FORM (widget);
  g_autofree char *key = dup_trimmed (self->key);

  begin_work (self, TRUE);

  if (*key == '\0' || self->key_is_accepted)
    finish (self);
  else
    test_connection (self);
}

static void
insist_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  begin_work (TALLY_SERVER_FORM (widget), TRUE);
  accept_key (TALLY_SERVER_FORM (widget));
}

static void
key_forgotten_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (TallyServerForm) self = user_data;
  gboolean in_keyring = tally_keys_store_finish (result);

  if (!is_stale (result))
    show_outcome (self, "setup-success", _ ("The key is forgotten"),
                  in_keyring ? ""
                             : _ ("No keyring could be reached. If one holds this key, it is "
                                  "still there."));
}

static void
forget_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  TallyServerForm *self = TALLY_SERVER_FORM (widget);
  g_autoptr (TallyModelChoice) choice = read_choice (self);

  gtk_editable_set_text (self->key, "");
  gtk_widget_set_visible (self->key_note, FALSE);
  begin_work (self, FALSE);
  tally_keys_store_async (choice, "", self->cancellable, key_forgotten_cb, g_object_ref (self));
}

static void
models_listed_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (TallyServerForm) self = user_data;
  g_autoptr (GError) error = NULL;
  g_auto (GStrv) ids = tally_model_list_finish (TALLY_MODEL (source), result, &error);

  if (is_stale (result))
    return;

  if (ids != NULL && ids[0] != NULL)
    {
      tally_name_picker_set_names (self->models, (const char *const *) ids);
      return;
    }

  gtk_menu_button_popdown (self->models_button);
  show_outcome (self, "setup-problem", _ ("Could not list the models"),
                error != NULL ? error->message
                              : _ ("The server lists no models. Type the name of one."));
}

static void
list_models_cb (TallyServerForm *self)
{
  g_autoptr (TallyModelChoice) choice = read_choice (self);
  g_autoptr (TallyModel) model = tally_model_new (choice);

  begin_work (self, FALSE);
  tally_name_picker_set_names (self->models, NULL);
  lend_key (self, model);
  tally_model_list_async (model, self->cancellable, models_listed_cb, g_object_ref (self));
}

static void
list_regions_cb (TallyServerForm *self)
{
  tally_name_picker_set_names (self->regions, tally_bedrock_get_regions ());
}

static void
list_profiles_cb (TallyServerForm *self)
{
  g_auto (GStrv) names = tally_bedrock_list_profiles ();

  tally_name_picker_set_names (self->profiles, (const char *const *) names);
}

static void
edited_cb (TallyServerForm *self)
{
  g_autoptr (TallyModelChoice) choice = read_choice (self);
  g_autofree char *privacy = describe_privacy (choice);
  gboolean has_endpoint = *choice->endpoint != '\0';
  gboolean is_whole = has_endpoint && *choice->model != '\0';

  drop_work (self);
  self->key_is_accepted = FALSE;
  gtk_label_set_text (self->privacy, privacy);
  gtk_widget_set_sensitive (GTK_WIDGET (self->models_button), has_endpoint);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "server.forget", has_endpoint);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "server.test", is_whole);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "server.use", is_whole);
  if (!has_foreign_address (self))
    g_clear_pointer (&self->foreign_origin, g_free);
}

static void
show_fields (TallyServerForm *self)
{
  const TallyPreset *preset = get_preset (self);
  g_autofree char *hint = dup_hint_markup (self);
  gboolean takes_key = preset->service != TALLY_SERVICE_OLLAMA && !uses_profile (self);
  gboolean is_usual = g_str_equal (gtk_editable_get_text (self->address), preset->endpoint);

  gtk_widget_set_visible (GTK_WIDGET (self->address),
                          !is_bedrock (self) && (preset->key_page == NULL || !is_usual));
  gtk_widget_set_visible (GTK_WIDGET (self->region), is_bedrock (self));
  gtk_widget_set_visible (GTK_WIDGET (self->sign_in), is_bedrock (self));
  gtk_widget_set_visible (GTK_WIDGET (self->profile), uses_profile (self));
  gtk_widget_set_visible (GTK_WIDGET (self->key), takes_key);
  gtk_widget_set_visible (self->stored_key, takes_key);
  gtk_label_set_markup (self->hint, hint);

  /* A key that was typed for one service must never reach another. */
  gtk_editable_set_text (self->key, "");
  edited_cb (self);
}

static void
service_changed_cb (TallyServerForm *self)
{
  gtk_editable_set_text (is_bedrock (self) ? self->region : self->address,
                         get_preset (self)->endpoint);
  gtk_editable_set_text (self->model, "");
  gtk_adjustment_set_value (self->context, 0);
  show_fields (self);
}

static void
entry_activated_cb (TallyServerForm *self)
{
  if (*gtk_editable_get_text (self->model) != '\0')
    gtk_widget_activate_action (GTK_WIDGET (self), "server.use", NULL);
  else if (gtk_widget_get_sensitive (GTK_WIDGET (self->models_button)))
    gtk_menu_button_popup (self->models_button);
}

static void
tally_server_form_unmap (GtkWidget *widget)
{
  if (TALLY_SERVER_FORM (widget)->cancellable != NULL)
    drop_work (TALLY_SERVER_FORM (widget));

  GTK_WIDGET_CLASS (tally_server_form_parent_class)->unmap (widget);
}

static void
tally_server_form_dispose (GObject *object)
{
  TallyServerForm *self = TALLY_SERVER_FORM (object);

  g_cancellable_cancel (self->cancellable);
  g_clear_object (&self->cancellable);
  if (self->service != NULL)
    {
      g_signal_handlers_disconnect_by_data (self->service, self);
      g_signal_handlers_disconnect_by_data (self->sign_in, self);
    }
  gtk_widget_dispose_template (GTK_WIDGET (object), TALLY_TYPE_SERVER_FORM);

  g_clear_pointer (&self->foreign_origin, g_free);

  G_OBJECT_CLASS (tally_server_form_parent_class)->dispose (object);
}

static void
tally_server_form_class_init (TallyServerFormClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tally_server_form_dispose;
  widget_class->unmap = tally_server_form_unmap;

  chosen_signal = g_signal_new ("chosen", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL,
                                NULL, NULL, G_TYPE_NONE, 1, TALLY_TYPE_MODEL_CHOICE);

  g_type_ensure (TALLY_TYPE_NAME_PICKER);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               TALLY_RESOURCE_PATH "/window/tally-server-form.ui");
  gtk_widget_class_bind_template_child (widget_class, TallyServerForm, privacy);
  gtk_widget_class_bind_template_child (widget_class, TallyServerForm, service);
  gtk_widget_class_bind_template_child (widget_class, TallyServerForm, address);
  gtk_widget_class_bind_template_child (widget_class, TallyServerForm, region);
  gtk_widget_class_bind_template_child (widget_class, TallyServerForm, regions);
  gtk_widget_class_bind_template_child (widget_class, TallyServerForm, sign_in);
  gtk_widget_class_bind_template_child (widget_class, TallyServerForm, profile);
  gtk_widget_class_bind_template_child (widget_class, TallyServerForm, profiles);
  gtk_widget_class_bind_template_child (widget_class, TallyServerForm, key);
  gtk_widget_class_bind_template_child (widget_class, TallyServerForm, model);
  gtk_widget_class_bind_template_child (widget_class, TallyServerForm, models_button);
  gtk_widget_class_bind_template_child (widget_class, TallyServerForm, models);
  gtk_widget_class_bind_template_child (widget_class, TallyServerForm, hint);
  gtk_widget_class_bind_template_child (widget_class, TallyServerForm, outcome);
  gtk_widget_class_bind_template_child (widget_class, TallyServerForm, spinner);
  gtk_widget_class_bind_template_child (widget_class, TallyServerForm, outcome_title);
  gtk_widget_class_bind_template_child (widget_class, TallyServerForm, outcome_label);
  gtk_widget_class_bind_template_child (widget_class, TallyServerForm, insist);
  gtk_widget_class_bind_template_child (widget_class, TallyServerForm, key_note);
  gtk_widget_class_bind_template_child (widget_class, TallyServerForm, context);
  gtk_widget_class_bind_template_child (widget_class, TallyServerForm, stored_key);
  gtk_widget_class_bind_template_callback (widget_class, edited_cb);
  gtk_widget_class_bind_template_callback (widget_class, entry_activated_cb);
  gtk_widget_class_bind_template_callback (widget_class, gtk_editable_set_text);
  gtk_widget_class_bind_template_callback (widget_class, list_models_cb);
  gtk_widget_class_bind_template_callback (widget_class, list_profiles_cb);
  gtk_widget_class_bind_template_callback (widget_class, list_regions_cb);

  gtk_widget_class_install_action (widget_class, "server.test", NULL, test_cb);
  gtk_widget_class_install_action (widget_class, "server.use", NULL, use_cb);
  gtk_widget_class_install_action (widget_class, "server.insist", NULL, insist_cb);
  gtk_widget_class_install_action (widget_class, "server.forget", NULL, forget_cb);
}

static void
tally_server_form_init (TallyServerForm *self)
{
  g_autoptr (GtkStringList) names = gtk_string_list_new (NULL);

  gtk_widget_init_template (GTK_WIDGET (self));
  tally_row_name_buttons (GTK_WIDGET (self->key));

  for (guint i = 0; i < TALLY_N_SERVICES; i++)
    gtk_string_list_append (names, tally_presets_get (i)->name ?: _ ("Another server"));
  adw_combo_row_set_model (self->service, G_LIST_MODEL (names));
  gtk_adjustment_set_upper (self->context, TALLY_MAX_CONTEXT_TOKENS);

  g_signal_connect_swapped (self->service, "notify::selected", G_CALLBACK (service_changed_cb),
                            self);
  g_signal_connect_swapped (self->sign_in, "notify::selected", G_CALLBACK (show_fields), self);
  service_changed_cb (self);
}

void
tally_server_form_show_choice (TallyServerForm *self, const TallyModelChoice *choice)
{
  const TallyPreset *preset = tally_presets_find (choice);

  adw_combo_row_set_selected (self->service, preset->service);
  adw_combo_row_set_selected (self->sign_in, *choice->profile != '\0' ? SIGN_IN_WITH_PROFILE : 0);
  gtk_editable_set_text (is_bedrock (self) ? self->region : self->address,
                         *choice->endpoint != '\0' ? choice->endpoint : preset->endpoint);
  gtk_editable_set_text (self->profile, choice->profile);
  gtk_editable_set_text (self->model, choice->model);
  gtk_adjustment_set_value (self->context, choice->context_tokens);
  g_free (self->foreign_origin);
  self->foreign_origin = choice->is_foreign ? dup_origin (self) : NULL;
  show_fields (self);
}
