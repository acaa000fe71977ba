#include "config.h"

#include "ui/actions/tally-executor-form.h"

#include "net/tally-http.h"
#include "run/tally-action-list.h"
#include "run/tally-action-words.h"
#include "tools/tally-action-secrets.h"
#include "ui/actions/tally-form-rows.h"
#include "ui/actions/tally-form.h"
#include "ui/actions/tally-secret-fields.h"
#include "ui/actions/tally-variable-list.h"
#include "ui/chat/tally-chat-widgets.h"
#include "ui/tally-rows.h"

#include <glib/gi18n.h>

#define N_KINDS 3
#define LOOKUP_DELAY_MS 400

struct _TallyExecutorForm
{
  GtkBox parent_instance;

  /* Template children */
  GtkToggleButton *lambda_button, *url_button, *mcp_button;
  GtkEditable *arn, *profile, *url, *key, *command;
  GtkWidget *stored_key, *unencrypted;
  TallyVariableList *variables;

  /* Owned */
  GCancellable *lookup;
  guint lookup_id;
};

G_DEFINE_FINAL_TYPE (TallyExecutorForm, tally_executor_form, GTK_TYPE_BOX)

static guint kind_changed_signal;

static GtkEditable *
get_target_row (TallyExecutorForm *self, TallyExecutorKind kind)
{
  return (GtkEditable *[N_KINDS]){ self->arn, self->url, self->command }[kind];
}

static GtkToggleButton *
get_button (TallyExecutorForm *self, TallyExecutorKind kind)
{
  return (GtkToggleButton *[N_KINDS]){ self->lambda_button, self->url_button,
                                       self->mcp_button }[kind];
}

static TallyActionGroup *
new_group (TallyExecutorForm *self, TallyExecutorKind kind)
{
  TallyActionGroup *group = tally_action_group_new (kind);

  g_free (group->target);
  group->target = tally_form_dup_text (get_target_row (self, kind));
  return group;
}

static void
toggled_cb (TallyExecutorForm *self, GtkToggleButton *button)
{
  if (gtk_toggle_button_get_active (button))
    g_signal_emit (self, kind_changed_signal, 0);
}

static void
key_found_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GtkWidget) stored_key = user_data;
  g_autofree char *key = tally_action_secret_lookup_finish (result);

  if (key != NULL)
    gtk_widget_set_visible (stored_key, TRUE);
}

static void
look_up_key_cb (gpointer data)
{
  TallyExecutorForm *self = data;
  g_autoptr (TallyActionGroup) group = new_group (self, TALLY_EXECUTOR_URL);

  self->lookup_id = 0;
  self->lookup = g_cancellable_new ();
  tally_action_secret_lookup_async (group, NULL, self->lookup, key_found_cb,
                                    g_object_ref (self->stored_key));
}

static void
stop_lookup (TallyExecutorForm *self)
{
  g_clear_handle_id (&self->lookup_id, g_source_remove);
  g_cancellable_cancel (self->lookup);
  g_clear_object (&self->lookup);
}

static void
url_changed_cb (TallyExecutorForm *self)
{
  g_autofree char *url = tally_form_dup_text (self->url);
  g_autoptr (GUri) uri = tally_http_parse_url (url);

  gtk_widget_set_visible (self->unencrypted, uri != NULL
                                                 && g_str_equal (g_uri_get_scheme (uri), "http")
                                                 && !tally_http_is_loopback (g_uri_get_host (uri)));
  gtk_widget_set_visible (self->stored_key, FALSE);
  stop_lookup (self);
  if (uri != NULL)
    self->lookup_id = g_timeout_add_once (LOOKUP_DELAY_MS, look_up_key_cb, self);
}

static void
forgotten_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GtkWidget) widget = user_data;
  gboolean in_keyring = tally_action_secret_store_finish (result);

  if (gtk_widget_get_mapped (widget))
    tally_show_toast (widget, in_keyring ? _ ("The key is forgotten")
                                         : _ ("No keyring could be reached. If one holds this key, "
                                              "it is still there."));
}

static void
forget_cb (TallyExecutorForm *self)
{
  g_autoptr (TallyActionGroup) group = new_group (self, TALLY_EXECUTOR_URL);

  gtk_editable_set_text (self->key, "");
  gtk_widget_grab_focus (GTK_WIDGET (self->key));
  gtk_widget_set_visible (self->stored_key, FALSE);
  tally_action_secret_store_async (group, NULL, "", NULL, forgotten_cb, g_object_ref (self));
}

static gboolean
check_key (TallyExecutorForm *self)
{
  g_autofree char *key = tally_form_dup_text (self->key);

  return g_regex_match_simple ("\\A[ -~]*\\z", key, 0, 0)
         || tally_form_check (self->key, _ ("A key has only English letters, digits and signs. "
                                            "Copy it again."));
}

/* Splits the line that `group` has as its target. */
static gboolean
read_command (TallyExecutorForm *self, TallyActionGroup *group)
{
  g_auto (GStrv) words = NULL;

  if (!g_shell_parse_argv (group->target, NULL, &words, NULL))
    return tally_form_check (self->command,
                             _ ("Give one command, and close each quotation mark in it."));
  if (g_regex_match_simple ("\\A\\w+=", words[0], 0, 0))
    return tally_form_check (self->command,
                             _ ("Start with the program, and add its variables below."));

  g_free (group->target);
  g_strfreev (group->arguments);
  group->target = g_strdup (words[0]);
  group->arguments = g_strdupv (words + 1);

  return tally_variable_list_read (self->variables, group);
}

static void
tally_executor_form_dispose (GObject *object)
{
  stop_lookup (TALLY_EXECUTOR_FORM (object));

  G_OBJECT_CLASS (tally_executor_form_parent_class)->dispose (object);
}

static void
tally_executor_form_class_init (TallyExecutorFormClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tally_executor_form_dispose;

  kind_changed_signal = g_signal_new ("kind-changed", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST,
                                      0, NULL, NULL, NULL, G_TYPE_NONE, 0);

  g_type_ensure (TALLY_TYPE_VARIABLE_LIST);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               TALLY_ACTIONS_TEMPLATE ("tally-executor-form"));
  gtk_widget_class_bind_template_child (widget_class, TallyExecutorForm, lambda_button);
  gtk_widget_class_bind_template_child (widget_class, TallyExecutorForm, url_button);
  gtk_widget_class_bind_template_child (widget_class, TallyExecutorForm, mcp_button);
  gtk_widget_class_bind_template_child (widget_class, TallyExecutorForm, arn);
  gtk_widget_class_bind_template_child (widget_class, TallyExecutorForm, profile);
  gtk_widget_class_bind_template_child (widget_class, TallyExecutorForm, url);
  gtk_widget_class_bind_template_child (widget_class, TallyExecutorForm, key);
  gtk_widget_class_bind_template_child (widget_class, TallyExecutorForm, command);
  gtk_widget_class_bind_template_child (widget_class, TallyExecutorForm, stored_key);
  gtk_widget_class_bind_template_child (widget_class, TallyExecutorForm, unencrypted);
  gtk_widget_class_bind_template_child (widget_class, TallyExecutorForm, variables);
  gtk_widget_class_bind_template_callback (widget_class, toggled_cb);
  gtk_widget_class_bind_template_callback (widget_class, url_changed_cb);
  gtk_widget_class_bind_template_callback (widget_class, forget_cb);
}

static void
tally_executor_form_init (TallyExecutorForm *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  tally_row_name_buttons (GTK_WIDGET (self));
}

void
tally_executor_form_load (TallyExecutorForm *self, const TallyActionGroup *group)
{
  g_autofree char *command = tally_action_words_dup_command (group);

  gtk_toggle_button_set_active (get_button (self, group->kind), TRUE);
  gtk_editable_set_text (get_target_row (self, group->kind),
                         group->kind == TALLY_EXECUTOR_MCP ? command : group->target);
  gtk_editable_set_text (self->profile, group->profile);
  tally_variable_list_load (self->variables, group);
}

TallyExecutorKind
tally_executor_form_get_kind (TallyExecutorForm *self)
{
  for (TallyExecutorKind kind = 0; kind < N_KINDS; kind++)
    if (gtk_toggle_button_get_active (get_button (self, kind)))
      return kind;

  return TALLY_EXECUTOR_URL;
}

TallyActionGroup *
tally_executor_form_read (TallyExecutorForm *self)
{
  TallyExecutorKind kind = tally_executor_form_get_kind (self);
  GtkEditable *row = get_target_row (self, kind);
  g_autoptr (TallyActionGroup) group = new_group (self, kind);
  g_autofree char *fault = NULL;

  if (!tally_form_check (row, tally_action_target_find_fault (kind, group->target))
      || (kind == TALLY_EXECUTOR_URL && !check_key (self))
      || (kind == TALLY_EXECUTOR_MCP && !read_command (self, group)))
    return NULL;

  if (kind == TALLY_EXECUTOR_LAMBDA)
    {
      g_free (group->profile);
      group->profile = tally_form_dup_text (self->profile);
    }

  fault = tally_action_list_dup_executor_fault (group);
  return tally_form_check (row, fault) ? g_steal_pointer (&group) : NULL;
}

GArray *
tally_executor_form_list_secrets (TallyExecutorForm *self)
{
  GArray *fields = tally_secret_fields_new ();

  if (tally_executor_form_get_kind (self) == TALLY_EXECUTOR_URL)
    tally_secret_fields_add (fields, NULL, self->key);
  else if (tally_executor_form_get_kind (self) == TALLY_EXECUTOR_MCP)
    tally_variable_list_add_secrets (self->variables, fields);

  return fields;
}
