#include "config.h"

#include "ui/tests/tally-attempt-pane.h"

#include "base/tally-files.h"
#include "ui/chat/tally-chat-widgets.h"
#include "ui/chat/tally-notice.h"
#include "ui/chat/tally-record-view.h"
#include "ui/preview/tally-choice-row.h"
#include "ui/tests/tally-result-words.h"

#include <glib/gi18n.h>

struct _TallyAttemptPane
{
  GtkBox parent_instance;

  /* Template children */
  TallyChoiceRow *column_row;
  TallyChoiceRow *try_row;
  AdwBin *verdicts;
  AdwBin *record;

  /* Owned */
  TallyResults *results;

  guint test, column, try;
  gboolean has_result;
};

G_DEFINE_FINAL_TYPE (TallyAttemptPane, tally_attempt_pane, GTK_TYPE_BOX)

static TallyTestRun *
get_run (TallyAttemptPane *self)
{
  return tally_results_get_run (self->results);
}

static const TallyAttempt *
get_attempt (TallyAttemptPane *self, guint try)
{
  return tally_test_run_get_attempt (get_run (self), self->test, self->column, try);
}

static const char *
describe_outcome (const TallyAttempt *attempt)
{
  return attempt != NULL ? _ (tally_outcome_get_look (attempt->outcome)->label) : _ ("Not run yet");
}

static char *
describe_column (TallyAttemptPane *self, guint column)
{
  return g_strdup (tally_test_run_get_column (get_run (self), column)->title);
}

static char *
describe_try (TallyAttemptPane *self, guint try)
{
  return g_strdup_printf ("%u · %s", try + 1, describe_outcome (get_attempt (self, try)));
}

static void
offer (TallyAttemptPane *self,
       TallyChoiceRow *row,
       guint count,
       guint chosen,
       char *(*describe) (TallyAttemptPane *self, guint index))
{
  g_auto (GStrv) values = g_new0 (char *, count + 1);
  g_auto (GStrv) labels = g_new0 (char *, count + 1);

  for (guint i = 0; i < count; i++)
    {
      values[i] = g_strdup_printf ("%u", i);
      labels[i] = describe (self, i);
    }

  tally_choice_row_set_options (row, values, labels, values[chosen]);
}

static void
add_line (GtkWidget *box, TallyOutcome outcome, const char *text)
{
  const TallyLook *look = tally_outcome_get_look (outcome);
  GtkWidget *line = g_object_new (GTK_TYPE_BOX, "spacing", 9, "css-classes",
                                  (const char *[]){ "verdict", look->css_class, NULL }, NULL);
  GtkWidget *icon =
      g_object_new (GTK_TYPE_IMAGE, "icon-name", look->icon_name, "valign", GTK_ALIGN_START, NULL);
  GtkWidget *label = tally_text_label_new (text, NULL);

  gtk_widget_set_hexpand (label, TRUE);
  tally_set_accessible_name (icon, "%s", _ (look->label));
  gtk_box_append (GTK_BOX (line), icon);
  gtk_box_append (GTK_BOX (line), label);
  gtk_box_append (GTK_BOX (box), line);
}

static GtkWidget *
create_verdicts (TallyAttemptPane *self, const TallyAttempt *attempt)
{
  GtkWidget *box =
      g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 6,
                    "css-classes", (const char *[]){ "card", "verdicts", NULL }, NULL);
  TallyScore score = { .pending = 1 };
  g_autofree char *effort = NULL;

  gtk_box_append (GTK_BOX (box), tally_text_label_new (describe_outcome (attempt), "heading"));
  if (attempt == NULL)
    return box;

  for (guint i = 0; i < attempt->verdicts->len; i++)
    {
      const TallyVerdict *verdict = attempt->verdicts->pdata[i];

      add_line (box, verdict->passed ? TALLY_OUTCOME_PASSED : attempt->outcome, verdict->text);
    }

  tally_score_add (&score, attempt, 1);
  effort =
      tally_describe_effort (&score, tally_results_get_price (self->results, self->column), " · ");
  gtk_box_append (GTK_BOX (box),
                  tally_text_label_new (score.judged > 0
                                            ? effort
                                            : _ ("This says nothing about the agent’s answers."),
                                        "dim-label"));

  return box;
}

static GtkWidget *
create_record (TallyAttemptPane *self, const char *id)
{
  TallyStore *store = tally_results_get_store (self->results);
  g_autoptr (GError) error = NULL;
  g_autoptr (TallyConversation) conversation = tally_store_load_conversation (store, id, &error);

  if (conversation == NULL)
    return GTK_WIDGET (tally_notice_new (TALLY_SEVERITY_ERROR, error->message));

  return tally_record_view_new (store, conversation,
                                tally_test_run_get_column (get_run (self), self->column)->agent);
}

static void
show_try (TallyAttemptPane *self)
{
  const TallyAttempt *attempt = get_attempt (self, self->try);
  gboolean has_chat = attempt != NULL && *attempt->conversation_id != '\0';

  self->has_result = attempt != NULL;
  adw_bin_set_child (self->verdicts, create_verdicts (self, attempt));
  adw_bin_set_child (self->record,
                     has_chat ? create_record (self, attempt->conversation_id) : NULL);
}

static void
offer_tries (TallyAttemptPane *self)
{
  offer (self, self->try_row, tally_test_run_get_repetitions (get_run (self)), self->try,
         describe_try);
}

static void
show_column (TallyAttemptPane *self, guint column)
{
  int try = -1;

  for (TallyOutcome outcome = TALLY_OUTCOME_FAILED; try < 0 && outcome <= TALLY_OUTCOME_ERROR;
       outcome++)
    try = tally_results_find_try (self->results, self->test, column, outcome);

  self->column = column;
  self->try = MAX (try, 0);
  offer_tries (self);
  show_try (self);
}

static void
column_chosen_cb (TallyAttemptPane *self)
{
  show_column (self, adw_combo_row_get_selected (ADW_COMBO_ROW (self->column_row)));
}

static void
try_chosen_cb (TallyAttemptPane *self)
{
  self->try = adw_combo_row_get_selected (ADW_COMBO_ROW (self->try_row));
  show_try (self);
}

static void
cell_changed_cb (TallyAttemptPane *self, guint test, guint column)
{
  if (test != self->test || column != self->column)
    return;

  offer_tries (self);
  if (self->has_result != (get_attempt (self, self->try) != NULL))
    show_try (self);
}

static void
tally_attempt_pane_dispose (GObject *object)
{
  TallyAttemptPane *self = TALLY_ATTEMPT_PANE (object);

  g_clear_object (&self->results);

  G_OBJECT_CLASS (tally_attempt_pane_parent_class)->dispose (object);
}

static void
tally_attempt_pane_class_init (TallyAttemptPaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tally_attempt_pane_dispose;

  g_type_ensure (TALLY_TYPE_CHOICE_ROW);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               TALLY_RESOURCE_PATH "/tests/tally-attempt-pane.ui");
  gtk_widget_class_bind_template_child (widget_class, TallyAttemptPane, column_row);
  gtk_widget_class_bind_template_child (widget_class, TallyAttemptPane, try_row);
  gtk_widget_class_bind_template_child (widget_class, TallyAttemptPane, verdicts);
  gtk_widget_class_bind_template_child (widget_class, TallyAttemptPane, record);
  gtk_widget_class_bind_template_callback (widget_class, column_chosen_cb);
  gtk_widget_class_bind_template_callback (widget_class, try_chosen_cb);
}

static void
tally_attempt_pane_init (TallyAttemptPane *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
tally_attempt_pane_show (TallyAttemptPane *self, TallyResults *results, guint test, guint column)
{
  TallyTestRun *run = tally_results_get_run (results);

  self->results = g_object_ref (results);
  self->test = test;
  offer (self, self->column_row, tally_test_run_get_n_columns (run), column, describe_column);
  gtk_widget_set_visible (GTK_WIDGET (self->try_row), tally_test_run_get_repetitions (run) > 1);
  show_column (self, column);
  g_signal_connect_object (run, "cell-changed", G_CALLBACK (cell_changed_cb), self,
                           G_CONNECT_SWAPPED);
}
