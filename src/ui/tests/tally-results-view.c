#include "config.h"

#include "ui/tests/tally-results-view.h"

#include "base/tally-files.h"
#include "ui/tests/tally-pair.h"
#include "ui/tests/tally-price-dialog.h"
#include "ui/tests/tally-result-grid.h"
#include "ui/tests/tally-result-words.h"

#include <glib/gi18n.h>

struct _TallyResultsView
{
  GtkBox parent_instance;

  /* Template children */
  AdwWindowTitle *heading;
  GtkLabel *verdict;
  GtkLabel *remainder;
  GtkWidget *comparing;
  GtkDropDown *baseline;
  GtkToggleButton *only_worse;
  GtkWidget *working;
  GtkLabel *activity;
  GtkProgressBar *progress;
  GtkWidget *stop_button;
  GtkLabel *cause;
  GtkWidget *errors;
  GtkWidget *resume_button;
  GtkWidget *retry_button;

  /* Owned */
  TallyResults *results;
  TallyTestRunner *runner;

  TallyResultGrid *grid;
  guint update_id;
  /* Of the button that was pressed last. */
  gboolean retries_errors;
};

G_DEFINE_FINAL_TYPE (TallyResultsView, tally_results_view, GTK_TYPE_BOX)

static TallyTestRun *
get_run (TallyResultsView *self)
{
  return tally_results_get_run (self->results);
}

static char *
describe_activity (TallyTestRun *run)
{
  GString *text = g_string_new (NULL);
  guint test, column;

  if (tally_test_run_get_current (run, &test, &column, NULL))
    g_string_printf (text, "%s · %s", tally_test_run_get_column (run, column)->title,
                     tally_test_get_title (tally_test_run_get_test (run, test)));
  if (*tally_test_run_get_activity (run) != '\0')
    tally_add_words (text, " · ", g_strdup (tally_test_run_get_activity (run)));

  return g_string_free (text, FALSE);
}

static const char *
find_cause (TallyResultsView *self)
{
  const char *cause = NULL;

  for (guint test = 0; cause == NULL && test < tally_test_run_get_n_tests (get_run (self)); test++)
    for (guint i = 0; cause == NULL && i < tally_test_run_get_n_columns (get_run (self)); i++)
      cause = tally_results_get_cause (self->results, test, i);

  return cause;
}

static void
update_errors (TallyResultsView *self)
{
  const char *cause =
      tally_test_run_get_score (get_run (self))->errors > 0 ? find_cause (self) : NULL;
  g_autofree char *text = g_strdup_printf (
      _ ("Errors are not counted as wrong answers. The first: %s"), cause != NULL ? cause : "");

  gtk_label_set_text (self->cause, text);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->cause), cause);
  gtk_widget_set_visible (self->errors, cause != NULL);
}

static void
offer_start (TallyResultsView *self, GtkWidget *button, guint n_tries)
{
  TallyTestRun *under_way = tally_test_runner_get_run (self->runner);

  gtk_widget_set_visible (button, under_way != get_run (self) && n_tries > 0);
  gtk_widget_set_sensitive (button, under_way == NULL);
  gtk_widget_set_tooltip_text (button, under_way != NULL ? _ ("Another run is under way") : NULL);
}

static void
update_buttons (TallyResultsView *self)
{
  const TallyScore *score = tally_test_run_get_score (get_run (self));

  gtk_widget_set_visible (self->working,
                          tally_test_runner_get_run (self->runner) == get_run (self));
  offer_start (self, self->resume_button, score->pending);
  offer_start (self, self->retry_button, score->errors);
}

static void
update (TallyResultsView *self)
{
  g_autofree char *verdict = tally_describe_verdict (self->results);
  g_autofree char *remainder = tally_describe_remainder (self->results);
  g_autofree char *activity = describe_activity (get_run (self));

  gtk_label_set_text (self->verdict, verdict);
  gtk_label_set_text (self->remainder, remainder);
  gtk_label_set_text (self->activity, activity);
  gtk_progress_bar_set_fraction (self->progress, tally_test_run_get_progress (get_run (self)));
  update_errors (self);
  update_buttons (self);
  tally_result_grid_filter (self->grid, gtk_toggle_button_get_active (self->only_worse));
}

static gboolean
update_cb (GtkWidget *widget, GdkFrameClock *clock, gpointer user_data)
{
  TALLY_RESULTS_VIEW (widget)->update_id = 0;
  update (TALLY_RESULTS_VIEW (widget));

  return G_SOURCE_REMOVE;
}

/* A failing server can end thousands of tries at once. */
static void
queue_update (TallyResultsView *self)
{
  if (self->update_id == 0)
    self->update_id = gtk_widget_add_tick_callback (GTK_WIDGET (self), update_cb, NULL, NULL);
}

static void
baseline_cb (TallyResultsView *self)
{
  guint column = gtk_drop_down_get_selected (self->baseline);

  if (column != GTK_INVALID_LIST_POSITION && column != tally_results_get_baseline (self->results))
    tally_results_set_baseline (self->results, column);
}

static void
start (TallyResultsView *self)
{
  if (tally_test_runner_get_run (self->runner) != NULL)
    return;

  tally_test_runner_start (self->runner, get_run (self), self->retries_errors);
  update_buttons (self);
  gtk_widget_grab_focus (self->stop_button);
}

static void
calls_confirmed_cb (TallyResultsView *self, const char *response)
{
  if (g_str_equal (response, "close") || tally_test_runner_get_run (self->runner) != NULL)
    return;

  tally_test_run_set_allow_calls (get_run (self), g_str_equal (response, "allow"));
  start (self);
}

static void
confirm_calls (TallyResultsView *self, gboolean needs_consent)
{
  AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG (adw_message_dialog_new (
      GTK_WINDOW (gtk_widget_get_root (GTK_WIDGET (self))), _ ("Call the functions again?"), NULL));

  adw_message_dialog_format_body (
      dialog, "%s%s%s",
      _ ("A try that was interrupted or ended in an error starts over, so it can repeat calls "
         "that it has already made."),
      needs_consent ? "\n\n" : "",
      needs_consent ? _ ("Calls that need confirmation are either all declined, or all really "
                         "made without asking.")
                    : "");
  adw_message_dialog_add_responses (
      dialog, "close", _ ("_Cancel"), "decline",
      needs_consent ? _ ("Run and decline them") : _ ("Run the tests"), NULL);
  if (needs_consent)
    adw_message_dialog_add_response (dialog, "allow", _ ("Run and allow them"));
  adw_message_dialog_set_default_response (dialog, "close");
  g_signal_connect_object (dialog, "response", G_CALLBACK (calls_confirmed_cb), self,
                           G_CONNECT_SWAPPED);
  gtk_window_present (GTK_WINDOW (dialog));
}

static void
start_cb (TallyResultsView *self, GtkWidget *button)
{
  TallyReach reach = tally_test_run_get_reach (get_run (self));

  self->retries_errors = button == self->retry_button;
  if (reach == TALLY_REACH_NONE)
    start (self);
  else
    confirm_calls (self, (reach & TALLY_REACH_ASKED) != 0);
}

static void
stop_cb (TallyResultsView *self)
{
  tally_test_run_stop (get_run (self));
}

static void
prices_cb (TallyResultsView *self)
{
  tally_price_dialog_show (GTK_WINDOW (gtk_widget_get_root (GTK_WIDGET (self))), self->results);
}

static void
offer_baselines (TallyResultsView *self)
{
  guint n_columns = tally_test_run_get_n_columns (get_run (self));
  g_autoptr (GtkStringList) titles = gtk_string_list_new (NULL);
  /* The stock one would widen the window for a long title. */
  g_autoptr (GtkListItemFactory) factory = gtk_builder_list_item_factory_new_from_resource (
      NULL, TALLY_RESOURCE_PATH "/preview/choice.ui");

  for (guint i = 0; i < n_columns; i++)
    gtk_string_list_append (titles, tally_test_run_get_column (get_run (self), i)->title);
  gtk_drop_down_set_factory (self->baseline, factory);
  gtk_drop_down_set_model (self->baseline, G_LIST_MODEL (titles));
  gtk_widget_set_visible (self->comparing, n_columns > 1);
}

static void
follow (TallyResultsView *self, gpointer object, const char *signal)
{
  g_signal_connect_object (object, signal, G_CALLBACK (queue_update), self, G_CONNECT_SWAPPED);
}

static void
tally_results_view_dispose (GObject *object)
{
  TallyResultsView *self = TALLY_RESULTS_VIEW (object);

  g_clear_object (&self->results);
  g_clear_object (&self->runner);

  G_OBJECT_CLASS (tally_results_view_parent_class)->dispose (object);
}

static void
tally_results_view_class_init (TallyResultsViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tally_results_view_dispose;

  g_type_ensure (TALLY_TYPE_PAIR);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               TALLY_RESOURCE_PATH "/tests/tally-results-view.ui");
  gtk_widget_class_bind_template_child (widget_class, TallyResultsView, heading);
  gtk_widget_class_bind_template_child (widget_class, TallyResultsView, verdict);
  gtk_widget_class_bind_template_child (widget_class, TallyResultsView, remainder);
  gtk_widget_class_bind_template_child (widget_class, TallyResultsView, comparing);
  gtk_widget_class_bind_template_child (widget_class, TallyResultsView, baseline);
  gtk_widget_class_bind_template_child (widget_class, TallyResultsView, only_worse);
  gtk_widget_class_bind_template_child (widget_class, TallyResultsView, working);
  gtk_widget_class_bind_template_child (widget_class, TallyResultsView, activity);
  gtk_widget_class_bind_template_child (widget_class, TallyResultsView, progress);
  gtk_widget_class_bind_template_child (widget_class, TallyResultsView, stop_button);
  gtk_widget_class_bind_template_child (widget_class, TallyResultsView, cause);
  gtk_widget_class_bind_template_child (widget_class, TallyResultsView, errors);
  gtk_widget_class_bind_template_child (widget_class, TallyResultsView, resume_button);
  gtk_widget_class_bind_template_child (widget_class, TallyResultsView, retry_button);
  gtk_widget_class_bind_template_callback (widget_class, prices_cb);
  gtk_widget_class_bind_template_callback (widget_class, baseline_cb);
  gtk_widget_class_bind_template_callback (widget_class, queue_update);
  gtk_widget_class_bind_template_callback (widget_class, stop_cb);
  gtk_widget_class_bind_template_callback (widget_class, start_cb);
}

static void
tally_results_view_init (TallyResultsView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
tally_results_view_new (TallyResults *results, TallyTestRunner *runner)
{
  TallyResultsView *self = g_object_new (TALLY_TYPE_RESULTS_VIEW, NULL);
  TallyTestRun *run = tally_results_get_run (results);
  g_autofree char *start = tally_describe_start (tally_test_run_get_started_us (run));
  g_autofree char *subtitle = g_strdup_printf (
      "%s · %s", tally_agent_get_name (tally_test_run_get_column (run, 0)->agent), start);

  self->results = g_object_ref (results);
  self->runner = g_object_ref (runner);
  self->grid = tally_result_grid_new (results);
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->grid));
  adw_window_title_set_subtitle (self->heading, subtitle);
  offer_baselines (self);

  follow (self, runner, "changed");
  follow (self, results, "changed");
  follow (self, run, "notify");
  follow (self, run, "cell-changed");
  update (self);

  return GTK_WIDGET (self);
}
