#include "config.h"

#include "ui/tests/tally-answers-view.h"

#include "base/tally-files.h"
#include "ui/tests/tally-attempt-pane.h"
#include "ui/tests/tally-pair.h"

struct _TallyAnswersView
{
  GtkBox parent_instance;

  /* Template children */
  AdwWindowTitle *heading;
  TallyPair *pair;
  TallyAttemptPane *first;
  TallyAttemptPane *second;
};

G_DEFINE_FINAL_TYPE (TallyAnswersView, tally_answers_view, GTK_TYPE_BOX)

/* The baseline or, for the baseline itself, a column that got worse, or else the next. */
static guint
pick_other (TallyResults *results, guint test, guint column)
{
  TallyTestRun *run = tally_results_get_run (results);
  guint n_columns = tally_test_run_get_n_columns (run);

  if (column != tally_results_get_baseline (results))
    return tally_results_get_baseline (results);

  for (guint i = 0; i < n_columns; i++)
    if (tally_test_run_get_change (run, test, i, column) == TALLY_CHANGE_WORSE)
      return i;

  return column + 1 < n_columns ? column + 1 : 0;
}

static void
tally_answers_view_class_init (TallyAnswersViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  g_type_ensure (TALLY_TYPE_ATTEMPT_PANE);
  g_type_ensure (TALLY_TYPE_PAIR);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               TALLY_RESOURCE_PATH "/tests/tally-answers-view.ui");
  gtk_widget_class_bind_template_child (widget_class, TallyAnswersView, heading);
  gtk_widget_class_bind_template_child (widget_class, TallyAnswersView, pair);
  gtk_widget_class_bind_template_child (widget_class, TallyAnswersView, first);
  gtk_widget_class_bind_template_child (widget_class, TallyAnswersView, second);
}

static void
tally_answers_view_init (TallyAnswersView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
tally_answers_view_new (TallyResults *results, guint test, guint column)
{
  TallyAnswersView *self = g_object_new (TALLY_TYPE_ANSWERS_VIEW, NULL);
  guint other = pick_other (results, test, column);

  adw_window_title_set_title (self->heading, tally_test_get_title (tally_test_run_get_test (
                                                 tally_results_get_run (results), test)));
  tally_attempt_pane_show (self->first, results, test, MIN (column, other));
  if (other != column)
    tally_attempt_pane_show (self->second, results, test, MAX (column, other));
  gtk_widget_set_visible (GTK_WIDGET (self->second), other != column);
  tally_pair_set_second_on_top (self->pair, column > other);

  return GTK_WIDGET (self);
}
