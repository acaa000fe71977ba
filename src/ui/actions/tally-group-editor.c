#include "config.h"

#include "ui/actions/tally-group-editor.h"

#include "run/tally-action-list.h"
#include "ui/actions/tally-action-review.h"
#include "ui/actions/tally-executor-form.h"
#include "ui/actions/tally-form-rows.h"
#include "ui/actions/tally-function-list.h"
#include "ui/actions/tally-secret-fields.h"
#include "ui/actions/tally-tool-list.h"
#include "ui/actions/tally-try-dialog.h"
#include "ui/chat/tally-chat-widgets.h"
#include "ui/tally-rows.h"
#include "ui/tally-window.h"

#include <glib/gi18n.h>

typedef void (*Step) (TallyGroupEditor *self, const TallyActionGroup *group);

struct _TallyGroupEditor
{
  TallyForm parent_instance;

  /* Template children */
  GtkEditable *name, *description;
  GtkSpinButton *timeout;
  TallyExecutorForm *executor;
  TallyFunctionList *functions;
  TallyToolList *tools;

  /* Owned */
  TallyAgent *draft;
  GCancellable *cancellable;
  /* What was typed to try the functions. */
  GHashTable *tried;
  /* While its keys are being stored: the group as it was read, and what to do with it then. */
  TallyActionGroup *pending;
  Step next;

  guint position;
  gboolean exists, enabled;
  /* Otherwise its command may have come from a file, and not been seen whole. */
  gboolean is_trusted;
  gboolean lacks_keyring;
};

G_DEFINE_FINAL_TYPE (TallyGroupEditor, tally_group_editor, TALLY_TYPE_FORM)

static guint saved_signal;

static gboolean
is_mcp (TallyGroupEditor *self)
{
  return tally_executor_form_get_kind (self->executor) == TALLY_EXECUTOR_MCP;
}

static void
kind_changed_cb (TallyGroupEditor *self)
{
  gtk_widget_set_visible (GTK_WIDGET (self->tools), is_mcp (self));
  gtk_widget_set_visible (GTK_WIDGET (self->functions), !is_mcp (self));
}

static gboolean
check_name (TallyGroupEditor *self, const char *name)
{
  int namesake = tally_action_list_find (self->draft, name);

  return tally_form_check_length (self->name, TALLY_ACTION_MAX_NAME_CHARS)
         && tally_form_check (self->name, tally_action_name_find_fault (name))
         && (namesake < 0 || (guint) namesake == self->position
             || tally_form_check (self->name, _ ("This name is in use already.")))
         && tally_form_check_length (self->description, TALLY_ACTION_MAX_DESCRIPTION_CHARS);
}

/* Without its functions. Where it gives NULL, the form says what is wrong. */
static TallyActionGroup *
read_group (TallyGroupEditor *self, gboolean needs_name)
{
  g_autofree char *name = tally_form_dup_text (self->name);
  TallyActionGroup *group;

  tally_form_withdraw_advice (GTK_WIDGET (self));
  if (self->pending != NULL || (needs_name && !check_name (self, name))
      || (group = tally_executor_form_read (self->executor)) == NULL)
    return NULL;

  gtk_spin_button_update (self->timeout);
  group->timeout_s = gtk_spin_button_get_value_as_int (self->timeout);
  group->enabled = self->enabled;
  if (needs_name)
    {
      g_free (group->name);
      g_free (group->description);
      group->name = g_steal_pointer (&name);
      group->description = g_strdup (gtk_editable_get_text (self->description));
    }

  return group;
}

static void
keys_stored_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  TallyKeysOutcome outcome = tally_secret_fields_store_finish (result);
  TallyGroupEditor *self = user_data;
  g_autoptr (TallyActionGroup) group = NULL;

  if (outcome == TALLY_KEYS_CANCELLED)
    return;

  group = g_steal_pointer (&self->pending);
  self->lacks_keyring = outcome == TALLY_KEYS_IN_MEMORY;
  if (outcome != TALLY_KEYS_MISSING)
    self->next (self, group);
}

/* Takes `group`, which may be NULL. */
static void
store_keys_then (TallyGroupEditor *self, TallyActionGroup *group, Step next)
{
  g_autoptr (GArray) fields = tally_executor_form_list_secrets (self->executor);

  if (group == NULL)
    return;

  self->pending = group;
  self->next = next;
  tally_secret_fields_store_async (fields, group, self->cancellable, keys_stored_cb, self);
}

static gboolean
put (TallyGroupEditor *self, TallyAgent *agent, const TallyActionGroup *group)
{
  g_autoptr (GError) error = NULL;

  if (tally_action_list_put (agent, group, self->position, self->exists, &error))
    return TRUE;

  tally_form_show_problem (TALLY_FORM (self), error->message);
  return FALSE;
}

static void
save (TallyGroupEditor *self, const TallyActionGroup *group)
{
  TallyWindow *window = TALLY_WINDOW (gtk_window_get_transient_for (GTK_WINDOW (self)));

  if (!put (self, self->draft, group))
    return;

  if (self->lacks_keyring)
    tally_show_toast (
        GTK_WIDGET (tally_window_get_toast_overlay (window)),
        _ ("No keyring is available, so the key is kept only until Sandtally closes."));
  g_signal_emit (self, saved_signal, 0);
  tally_form_finish (TALLY_FORM (self));
}

static void
tally_group_editor_accepted (TallyForm *form)
{
  TallyGroupEditor *self = TALLY_GROUP_EDITOR (form);
  g_autoptr (TallyActionGroup) group = read_group (self, TRUE);
  g_autoptr (TallyAgent) rehearsal = tally_agent_copy (self->draft);

  if (group == NULL)
    return;

  if (is_mcp (self))
    tally_tool_list_copy_ticked (self->tools, group->functions);
  else
    tally_function_list_copy_all (self->functions, group->functions);

  if (put (self, rehearsal, group))
    store_keys_then (self, g_steal_pointer (&group), save);
}

/* That dialog shows where the call goes before it makes one. */
static void
show_try (TallyGroupEditor *self, const TallyActionGroup *group)
{
  tally_try_dialog_show (GTK_WIDGET (self), self->draft, group, self->tried);
}

static void
try_cb (TallyGroupEditor *self, const TallyFunction *function)
{
  TallyActionGroup *group = read_group (self, TRUE);

  if (group != NULL)
    g_ptr_array_add (group->functions, tally_function_copy (function));
  store_keys_then (self, group, show_try);
}

static void
list_tools (TallyGroupEditor *self, const TallyActionGroup *group)
{
  tally_tool_list_refresh (self->tools, group);
}

static void
trusted_cb (TallyGroupEditor *self)
{
  self->is_trusted = TRUE;
  store_keys_then (self, read_group (self, FALSE), list_tools);
}

static void
list_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  TallyGroupEditor *self = TALLY_GROUP_EDITOR (widget);
  g_autoptr (TallyActionGroup) group = read_group (self, FALSE);

  if (group == NULL || self->is_trusted)
    store_keys_then (self, g_steal_pointer (&group), list_tools);
  else
    g_signal_connect_object (tally_action_review_ask (widget, group, _ ("Start the server?")),
                             "accepted", G_CALLBACK (trusted_cb), self, G_CONNECT_SWAPPED);
}

static void
tally_group_editor_dispose (GObject *object)
{
  TallyGroupEditor *self = TALLY_GROUP_EDITOR (object);

  g_cancellable_cancel (self->cancellable);
  g_clear_object (&self->cancellable);
  g_clear_object (&self->draft);
  g_clear_pointer (&self->tried, g_hash_table_unref);
  g_clear_pointer (&self->pending, tally_action_group_free);

  G_OBJECT_CLASS (tally_group_editor_parent_class)->dispose (object);
}

static void
tally_group_editor_class_init (TallyGroupEditorClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tally_group_editor_dispose;
  TALLY_FORM_CLASS (klass)->accepted = tally_group_editor_accepted;

  saved_signal = g_signal_new ("saved", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                               NULL, G_TYPE_NONE, 0);

  g_type_ensure (TALLY_TYPE_EXECUTOR_FORM);
  g_type_ensure (TALLY_TYPE_FUNCTION_LIST);
  g_type_ensure (TALLY_TYPE_TOOL_LIST);
  gtk_widget_class_install_action (widget_class, "group.list-tools", NULL, list_cb);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               TALLY_ACTIONS_TEMPLATE ("tally-group-editor"));
  gtk_widget_class_bind_template_child (widget_class, TallyGroupEditor, name);
  gtk_widget_class_bind_template_child (widget_class, TallyGroupEditor, description);
  gtk_widget_class_bind_template_child (widget_class, TallyGroupEditor, timeout);
  gtk_widget_class_bind_template_child (widget_class, TallyGroupEditor, executor);
  gtk_widget_class_bind_template_child (widget_class, TallyGroupEditor, functions);
  gtk_widget_class_bind_template_child (widget_class, TallyGroupEditor, tools);
  gtk_widget_class_bind_template_callback (widget_class, kind_changed_cb);
  gtk_widget_class_bind_template_callback (widget_class, try_cb);
}

static void
tally_group_editor_init (TallyGroupEditor *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  tally_row_name_buttons (GTK_WIDGET (self->name));
  tally_row_name_buttons (GTK_WIDGET (self->description));
  gtk_spin_button_set_range (self->timeout, 1, TALLY_ACTION_MAX_TIMEOUT_S);

  self->cancellable = g_cancellable_new ();
  self->tried = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
}

TallyGroupEditor *
tally_group_editor_show (GtkWidget *widget, TallyAgent *draft, guint position)
{
  gboolean exists = position < tally_json_get_length (tally_agent_get_action_groups (draft));
  g_autoptr (TallyActionGroup) group = exists ? tally_action_list_dup (draft, position)
                                              : tally_action_group_new (TALLY_EXECUTOR_URL);
  TallyGroupEditor *self =
      g_object_new (TALLY_TYPE_GROUP_EDITOR, "title",
                    exists ? _ ("Edit action group") : _ ("New action group"), NULL);

  self->draft = g_object_ref (draft);
  self->position = position;
  self->exists = exists;
  self->enabled = self->is_trusted = group->enabled;

  gtk_editable_set_text (self->name, group->name);
  gtk_editable_set_text (self->description, group->description);
  gtk_spin_button_set_value (self->timeout, group->timeout_s);
  tally_executor_form_load (self->executor, group);
  if (group->kind == TALLY_EXECUTOR_MCP)
    tally_tool_list_load (self->tools, group->functions);
  else
    tally_function_list_load (self->functions, group->functions);
  kind_changed_cb (self);

  tally_form_present (TALLY_FORM (self), widget, exists ? NULL : GTK_WIDGET (self->name));
  return self;
}
