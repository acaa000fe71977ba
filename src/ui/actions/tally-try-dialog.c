#include "config.h"

#include "ui/actions/tally-try-dialog.h"

#include "base/tally-text.h"
#include "run/tally-argument-form.h"
#include "tools/tally-actions.h"
#include "ui/actions/tally-action-review.h"
#include "ui/actions/tally-argument-row.h"
#include "ui/actions/tally-form-rows.h"
#include "ui/actions/tally-progress-line.h"
#include "ui/chat/tally-chat-widgets.h"

#include <glib/gi18n.h>

#define MAX_RESULT_CHARS 4000

struct _TallyTryDialog
{
  TallyForm parent_instance;

  /* Template children */
  AdwPreferencesGroup *target;
  GtkBox *cards;
  TallyProgressLine *progress;
  GtkWidget *outcome, *heading;
  AdwBin *result;

  /* Owned */
  TallyAgent *agent;
  TallyActionGroup *group;
  GHashTable *typed;
  /* Of TallyInput, and the row of each. */
  GPtrArray *inputs, *rows;
};

G_DEFINE_FINAL_TYPE (TallyTryDialog, tally_try_dialog, TALLY_TYPE_FORM)

static const TallyFunction *
get_function (TallyTryDialog *self)
{
  return self->group->functions->pdata[0];
}

static char *
dup_key (TallyTryDialog *self, const TallyInput *input)
{
  return g_strjoin (" ", get_function (self)->name, input->name, NULL);
}

static void
show_outcome (TallyTryDialog *self, const char *heading, const char *style, const char *text)
{
  g_autofree char *clipped = tally_text_clip (text, MAX_RESULT_CHARS, _ ("… shortened here …"));
  g_autofree char *clean = tally_text_sanitize (clipped, -1);

  g_object_set (self->heading, "label", heading, "css-classes",
                (const char *[]){ "heading", style, NULL }, NULL);
  adw_bin_set_child (self->result, tally_text_label_new (*clean != '\0' ? clean : _ ("(nothing)"),
                                                         style == NULL ? "monospace" : NULL));
  gtk_widget_add_css_class (adw_bin_get_child (self->result), "form-note");
  gtk_widget_set_visible (self->outcome, TRUE);
  tally_form_scroll_to (self->outcome);
}

static void
called_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (TallyTryDialog) self = user_data;
  g_autoptr (TallyEvent) event = tally_actions_try_finish (result);
  const char *output = tally_event_get_string (event, "output");
  const char *error = tally_event_get_string (event, "error");

  if (!gtk_widget_get_realized (GTK_WIDGET (self)))
    return;

  tally_progress_line_end (self->progress);
  if (tally_event_has (event, "status", TALLY_STATUS_OK))
    show_outcome (self, _ ("The function replied"), NULL, output);
  else if (tally_event_has (event, "status", TALLY_STATUS_STOPPED))
    show_outcome (self, _ ("Stopped waiting"), "warning",
                  _ ("The function may have done its work all the same."));
  else
    show_outcome (self, _ ("The call failed"), "error", *error != '\0' ? error : output);
}

static void
tally_try_dialog_accepted (TallyForm *form)
{
  TallyTryDialog *self = TALLY_TRY_DIALOG (form);
  g_autoptr (JsonObject) arguments = json_object_new ();
  GCancellable *cancellable;

  tally_form_withdraw_advice (GTK_WIDGET (self));
  for (guint i = 0; i < self->inputs->len; i++)
    {
      g_autofree char *text = tally_argument_row_dup_text (self->rows->pdata[i]);

      if (!tally_form_check (self->rows->pdata[i],
                             tally_argument_form_read (self->inputs->pdata[i], text, arguments)))
        return;
    }

  cancellable = tally_progress_line_begin (self->progress);
  if (cancellable == NULL)
    return;

  gtk_widget_set_visible (self->outcome, FALSE);
  tally_actions_try_async (self->agent, self->group, get_function (self), arguments, cancellable,
                           called_cb, g_object_ref (self));
}

static gboolean
remember_cb (TallyTryDialog *self)
{
  for (guint i = 0; i < self->inputs->len; i++)
    g_hash_table_insert (self->typed, dup_key (self, self->inputs->pdata[i]),
                         tally_argument_row_dup_text (self->rows->pdata[i]));

  return GDK_EVENT_PROPAGATE;
}

static void
tally_try_dialog_finalize (GObject *object)
{
  TallyTryDialog *self = TALLY_TRY_DIALOG (object);

  g_object_unref (self->agent);
  tally_action_group_free (self->group);
  g_hash_table_unref (self->typed);
  g_ptr_array_unref (self->inputs);
  g_ptr_array_unref (self->rows);

  G_OBJECT_CLASS (tally_try_dialog_parent_class)->finalize (object);
}

static void
tally_try_dialog_class_init (TallyTryDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = tally_try_dialog_finalize;
  TALLY_FORM_CLASS (klass)->accepted = tally_try_dialog_accepted;

  g_type_ensure (TALLY_TYPE_PROGRESS_LINE);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               TALLY_ACTIONS_TEMPLATE ("tally-try-dialog"));
  gtk_widget_class_bind_template_child (widget_class, TallyTryDialog, target);
  gtk_widget_class_bind_template_child (widget_class, TallyTryDialog, cards);
  gtk_widget_class_bind_template_child (widget_class, TallyTryDialog, progress);
  gtk_widget_class_bind_template_child (widget_class, TallyTryDialog, outcome);
  gtk_widget_class_bind_template_child (widget_class, TallyTryDialog, heading);
  gtk_widget_class_bind_template_child (widget_class, TallyTryDialog, result);
  gtk_widget_class_bind_template_callback (widget_class, remember_cb);
}

static void
tally_try_dialog_init (TallyTryDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_widget_add_css_class (tally_progress_line_set_up (self->progress, _ ("Make the call"),
                                                        "form.accept",
                                                        _ ("Waiting for the reply…")),
                            "suggested-action");
  /* Enter in a field would make a call that is half filled in. */
  gtk_window_set_default_widget (GTK_WINDOW (self), NULL);
}

void
tally_try_dialog_show (GtkWidget *widget,
                       TallyAgent *agent,
                       const TallyActionGroup *group,
                       GHashTable *typed)
{
  TallyTryDialog *self = g_object_new (TALLY_TYPE_TRY_DIALOG, NULL);
  g_autofree char *title = NULL;

  self->agent = g_object_ref (agent);
  self->group = tally_action_group_copy (group);
  self->typed = g_hash_table_ref (typed);
  self->inputs = tally_argument_form_list (get_function (self));
  self->rows = g_ptr_array_new ();

  for (guint i = 0; i < self->inputs->len; i++)
    {
      g_autofree char *key = dup_key (self, self->inputs->pdata[i]);

      g_ptr_array_add (self->rows, tally_argument_row_add (self->cards, self->inputs->pdata[i],
                                                           g_hash_table_lookup (typed, key) ?: ""));
    }

  title = g_strdup_printf (_ ("Try %s"), get_function (self)->name);
  gtk_window_set_title (GTK_WINDOW (self), title);
  tally_action_review_add_target (self->target, group);
  /* The focus could scroll the command of a group that is not accepted out of sight. */
  tally_form_present (TALLY_FORM (self), widget,
                      group->enabled && self->rows->len > 0 ? self->rows->pdata[0] : NULL);
}
