#include "config.h"

#include "ui/tests/tally-tests-page.h"

#include "base/tally-files.h"
#include "ui/tally-alerts.h"
#include "ui/tests/tally-answers-view.h"
#include "ui/tests/tally-results-view.h"
#include "ui/tests/tally-tests-overview.h"

#include <glib/gi18n.h>

struct _TallyTestsPage
{
  AdwWindow parent_instance;

  /* Template children */
  GtkStack *stack;
  TallyTestsOverview *overview;

  /* Owned */
  TallyStore *store;
  TallyTestRunner *runner;
  TallyResults *results;
};

G_DEFINE_FINAL_TYPE (TallyTestsPage, tally_tests_page, ADW_TYPE_WINDOW)

/* GTK 4.8 would read a covered view out to a screen reader, unless it is hidden. */
static void
push (TallyTestsPage *self, GtkWidget *view)
{
  GtkWidget *covered = gtk_stack_get_visible_child (self->stack);

  gtk_stack_add_child (self->stack, view);
  gtk_stack_set_visible_child (self->stack, view);
  gtk_widget_set_visible (covered, FALSE);
  gtk_widget_child_focus (gtk_widget_get_first_child (view), GTK_DIR_TAB_FORWARD);
}

/* The stack gives the keyboard back to where it was. */
static gboolean
pop (TallyTestsPage *self)
{
  GtkWidget *view = gtk_stack_get_visible_child (self->stack);

  if (view == GTK_WIDGET (self->overview))
    return FALSE;

  gtk_widget_set_visible (gtk_widget_get_prev_sibling (view), TRUE);
  gtk_stack_set_visible_child (self->stack, gtk_widget_get_prev_sibling (view));
  gtk_stack_remove (self->stack, view);

  return TRUE;
}

static void
back_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  pop (TALLY_TESTS_PAGE (widget));
}

static gboolean
escape_cb (GtkWidget *widget, GVariant *arguments, gpointer user_data)
{
  if (!pop (TALLY_TESTS_PAGE (widget)))
    gtk_window_close (GTK_WINDOW (widget));

  return GDK_EVENT_STOP;
}

static void
open_run (TallyTestsPage *self, const char *id)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (TallyTestRun) run = tally_test_runner_dup_run (self->runner, id, &error);

  if (run == NULL)
    {
      tally_alert_error (GTK_WIDGET (self), _ ("Could not read the tests"), error);
      return;
    }

  while (pop (self))
    continue;

  g_clear_object (&self->results);
  self->results = tally_results_new (self->store, run);
  push (self, tally_results_view_new (self->results, self->runner));
}

static void
open_cb (GtkWidget *widget, const char *action, GVariant *id)
{
  open_run (TALLY_TESTS_PAGE (widget), g_variant_get_string (id, NULL));
}

static void
compare_cb (GtkWidget *widget, const char *action, GVariant *cell)
{
  TallyTestsPage *self = TALLY_TESTS_PAGE (widget);
  guint test, column;

  g_variant_get (cell, "(uu)", &test, &column);
  push (self, tally_answers_view_new (self->results, test, column));
}

static gboolean
ended_cb (TallyTestsPage *self, TallyTestRun *run, const GError *error)
{
  if (error != NULL && gtk_widget_get_mapped (GTK_WIDGET (self)))
    tally_alert_error (GTK_WIDGET (self), _ ("Could not run the tests"), error);

  return gtk_widget_get_mapped (GTK_WIDGET (self));
}

static void
tally_tests_page_dispose (GObject *object)
{
  TallyTestsPage *self = TALLY_TESTS_PAGE (object);

  g_clear_object (&self->results);
  g_clear_object (&self->runner);
  g_clear_object (&self->store);

  G_OBJECT_CLASS (tally_tests_page_parent_class)->dispose (object);
}

static void
tally_tests_page_class_init (TallyTestsPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tally_tests_page_dispose;

  g_type_ensure (TALLY_TYPE_TESTS_OVERVIEW);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               TALLY_RESOURCE_PATH "/tests/tally-tests-page.ui");
  gtk_widget_class_bind_template_child (widget_class, TallyTestsPage, stack);
  gtk_widget_class_bind_template_child (widget_class, TallyTestsPage, overview);
  gtk_widget_class_install_action (widget_class, "tests.back", NULL, back_cb);
  gtk_widget_class_install_action (widget_class, "tests.compare", "(uu)", compare_cb);
  gtk_widget_class_install_action (widget_class, "tests.open", "s", open_cb);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Escape, 0, escape_cb, NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Left, GDK_ALT_MASK, "tests.back",
                                       NULL);
}

static void
tally_tests_page_init (TallyTestsPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
tally_tests_page_show (GtkWindow *parent, TallyWorkspace *workspace, TallyTestRun *run)
{
  TallyTestsPage *self = g_object_new (TALLY_TYPE_TESTS_PAGE, "transient-for", parent, NULL);
  g_autoptr (GError) error = NULL;

  self->store = g_object_ref (tally_workspace_get_store (workspace));
  self->runner = g_object_ref (tally_test_runner_get (workspace));
  if (!tally_tests_overview_load (self->overview, workspace, &error))
    {
      gtk_window_destroy (GTK_WINDOW (self));
      tally_alert_error (GTK_WIDGET (parent), _ ("Could not read the tests"), error);
      return;
    }

  g_signal_connect_object (self->runner, "ended", G_CALLBACK (ended_cb), self, G_CONNECT_SWAPPED);
  tally_present_dialog (GTK_WINDOW (self));
  if (run != NULL)
    open_run (self, tally_test_run_get_id (run));
}
