#include "config.h"

#include "ui/agents/tally-shelving.h"

#include "base/tally-text.h"
#include "ui/agents/tally-file-choice.h"
#include "ui/agents/tally-job.h"
#include "ui/chat/tally-chat-widgets.h"
#include "ui/tally-alerts.h"
#include "ui/tally-rows.h"
#include "ui/tally-undo.h"
#include "ui/tally-window.h"

#include <glib/gi18n.h>

#define MAX_NAME_CHARS 32
#define MAX_REPORT_HEIGHT_PX 300

/* Counted by reference. */
typedef struct
{
  TallyShelving shelving;
  TallyShelvingPlan plan;
  AdwExpanderRow *row;
  TallyWorkspace *workspace;
  TallyAgent *draft;
} Addition;

static void
addition_clear (gpointer data)
{
  Addition *self = data;

  g_ptr_array_unref (self->shelving.files);
  g_ptr_array_unref (self->shelving.failures);
  g_ptr_array_unref (self->shelving.warnings);
  g_clear_pointer (&self->shelving.assets, json_array_unref);
  g_object_unref (self->row);
  g_object_unref (self->workspace);
  g_clear_object (&self->draft);
}

static void
addition_unref (gpointer self)
{
  g_rc_box_release_full (self, addition_clear);
}

static void
undo_cb (GObject *toast, TallyAgent *draft)
{
  tally_own_files_add (draft, GPOINTER_TO_INT (g_object_get_data (toast, "shelf")),
                       g_object_get_data (toast, "assets"), NULL, NULL);
}

/* Undo puts `assets` back. */
static void
offer_undo (
    GtkWidget *widget, TallyAgent *draft, TallyShelf shelf, JsonArray *assets, const char *text)
{
  AdwToast *toast = tally_undo_offer (
      tally_window_get_toast_overlay (TALLY_WINDOW (gtk_widget_get_root (widget))), text);

  g_object_set_data (G_OBJECT (toast), "shelf", GINT_TO_POINTER (shelf));
  g_object_set_data_full (G_OBJECT (toast), "assets", json_array_ref (assets),
                          (GDestroyNotify) json_array_unref);
  g_signal_connect_object (toast, "button-clicked", G_CALLBACK (undo_cb), draft, 0);
}

/* There may be a line for each of many files, so they scroll. */
static void
report (GtkWindow *window, Addition *self)
{
  GPtrArray *const lists[] = { self->shelving.failures, self->shelving.warnings };
  g_autoptr (GString) text = g_string_new (NULL);
  const char *heading = self->plan.failed;
  GtkWidget *dialog, *label;

  for (guint i = 0; i < G_N_ELEMENTS (lists); i++)
    for (guint j = 0; j < lists[i]->len; j++)
      g_string_append_printf (text, "%s%s", text->len > 0 ? "\n\n" : "",
                              (char *) lists[i]->pdata[j]);
  if (text->len == 0)
    return;

  if (tally_json_get_length (self->shelving.assets) > 0)
    heading = self->shelving.failures->len > 0 ? _ ("Some documents were not added")
                                               : _ ("Some documents were read only in part");
  label = tally_text_label_new (text->str, NULL);
  gtk_label_set_selectable (GTK_LABEL (label), FALSE);
  dialog = adw_message_dialog_new (window, heading, NULL);
  adw_message_dialog_set_extra_child (
      ADW_MESSAGE_DIALOG (dialog),
      g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", label, "hscrollbar-policy", GTK_POLICY_NEVER,
                    "propagate-natural-height", TRUE, "max-content-height", MAX_REPORT_HEIGHT_PX,
                    NULL));
  tally_set_accessible_name (adw_message_dialog_get_extra_child (ADW_MESSAGE_DIALOG (dialog)), "%s",
                             heading);
  adw_message_dialog_add_response (ADW_MESSAGE_DIALOG (dialog), "close", _ ("Close"));
  adw_message_dialog_set_default_response (ADW_MESSAGE_DIALOG (dialog), "close");
  gtk_window_present (GTK_WINDOW (dialog));
}

static void
done_cb (GtkWindow *window, gpointer data, const GError *failure)
{
  Addition *self = data;
  g_autoptr (JsonArray) replaced = json_array_new ();
  g_autoptr (GError) error = NULL;
  g_autofree char *text = NULL;
  guint count;

  if (failure != NULL
      || !tally_own_files_add (self->draft, self->plan.shelf, self->shelving.assets, replaced,
                               &error))
    {
      tally_alert_error (GTK_WIDGET (window), self->plan.failed, failure ?: error);
      return;
    }

  count = json_array_get_length (replaced);
  text = g_strdup_printf (
      ngettext ("Replaced %u file of the same name", "Replaced %u files of the same names", count),
      count);
  adw_expander_row_set_expanded (self->row, TRUE);
  if (count > 0)
    offer_undo (GTK_WIDGET (window), self->draft, self->plan.shelf, replaced, text);
  report (window, self);
}

static void
chosen_cb (GtkWindow *window, GtkFileChooser *chooser, gpointer data)
{
  Addition *self = data;
  g_autoptr (GListModel) files = gtk_file_chooser_get_files (chooser);
  g_autoptr (GError) error = NULL;

  self->draft =
      g_object_ref (tally_agent_record_get_draft (tally_workspace_get_record (self->workspace)));
  for (guint i = 0; i < g_list_model_get_n_items (files); i++)
    g_ptr_array_add (self->shelving.files, g_list_model_get_item (files, i));

  if (tally_own_files_check_room (self->draft, self->plan.shelf, self->shelving.files, &error))
    tally_job_run (window, (TallyJob){ self->plan.working, self->plan.work, done_cb,
                                       g_rc_box_acquire (self), addition_unref });
  else
    tally_alert_error (GTK_WIDGET (window), self->plan.failed, error);
}

void
tally_shelving_add (AdwExpanderRow *row, TallyWorkspace *workspace, const TallyShelvingPlan *plan)
{
  GtkFileChooserNative *chooser = gtk_file_chooser_native_new (
      plan->choosing, GTK_WINDOW (gtk_widget_get_root (GTK_WIDGET (row))),
      GTK_FILE_CHOOSER_ACTION_OPEN, NULL, NULL);
  Addition *self = g_rc_box_new (Addition);

  *self = (Addition){
    { .store = tally_workspace_get_store (workspace),
      .files = g_ptr_array_new_with_free_func (g_object_unref),
      .failures = g_ptr_array_new_with_free_func (g_free),
      .warnings = g_ptr_array_new_with_free_func (g_free) },
    *plan,
    g_object_ref (row),
    g_object_ref (workspace),
  };
  gtk_file_chooser_set_select_multiple (GTK_FILE_CHOOSER (chooser), TRUE);
  tally_file_choice_run (chooser, chosen_cb, self, addition_unref);
}

AdwActionRow *
tally_shelving_create_row (JsonObject *asset, const char *remove_action)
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
  gtk_actionable_set_action_name (GTK_ACTIONABLE (button), remove_action);
  adw_action_row_add_suffix (row, button);
  adw_action_row_set_title_lines (row, 2);

  return row;
}

void
tally_shelving_remove (GtkWidget *widget, TallyAgent *draft, TallyShelf shelf, GVariant *target)
{
  /* The target goes with its row. */
  g_autofree char *name = g_variant_dup_string (target, NULL);
  g_autofree char *shown = tally_text_shorten (name, MAX_NAME_CHARS);
  g_autofree char *text = g_strdup_printf (_ ("Removed “%s”"), shown);
  g_autoptr (JsonArray) removed = json_array_new ();
  JsonObject *asset = tally_own_files_remove (draft, shelf, name);

  if (asset == NULL)
    return;

  json_array_add_object_element (removed, asset);
  offer_undo (widget, draft, shelf, removed, text);
}
