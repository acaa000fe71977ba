#include "config.h"

#include "ui/tests/tally-tests-overview.h"

#include "base/tally-files.h"
#include "store/tally-store-tests.h"
#include "ui/chat/tally-chat-widgets.h"
#include "ui/tally-alerts.h"
#include "ui/tally-rows.h"
#include "ui/tally-undo.h"
#include "ui/tests/tally-pair.h"
#include "ui/tests/tally-result-words.h"
#include "ui/tests/tally-run-form.h"
#include "ui/tests/tally-short-list.h"
#include "ui/tests/tally-test-editor.h"
#include "ui/tests/tally-test-runner.h"

#include <glib/gi18n.h>

#define ID_KEY "trashed-id"

struct _TallyTestsOverview
{
  GtkBox parent_instance;

  /* Template children */
  AdwWindowTitle *heading;
  GtkWidget *empty;
  GtkWidget *content;
  AdwPreferencesGroup *tests_group;
  TallyShortList *tests_list;
  GtkWidget *runs_group;
  TallyShortList *runs_list;
  TallyRunForm *form;

  /* Owned */
  TallyStore *store;
  TallyAgentRecord *record;
  TallyTestRunner *runner;
  GPtrArray *tests;

  gboolean was_running;
};

G_DEFINE_FINAL_TYPE (TallyTestsOverview, tally_tests_overview, GTK_TYPE_BOX)

static const char *
get_agent_id (TallyTestsOverview *self)
{
  return tally_agent_record_get_id (self->record);
}

static GtkWidget *
create_test_row (gpointer test, gpointer user_data)
{
  GPtrArray *expectations = tally_test_get_expectations (test);
  const char *title = tally_test_get_title (test);
  g_autoptr (GString) summary = g_string_new (NULL);
  AdwActionRow *row;
  GtkWidget *edit_button;

  for (guint i = 0; i < expectations->len; i++)
    tally_add_words (summary, " · ", tally_expectation_describe (expectations->pdata[i]));

  row = tally_plain_row_new (title, summary->len > 0 ? summary->str : _ ("Any answer passes"));
  edit_button =
      tally_row_add_button (row, "document-edit-symbolic", g_strdup_printf (_ ("Edit “%s”"), title),
                            "overview.edit", tally_test_get_id (test));
  tally_row_add_button (row, "user-trash-symbolic", g_strdup_printf (_ ("Delete “%s”"), title),
                        "overview.delete", tally_test_get_id (test));
  tally_row_set_main_button (row, edit_button);
  g_object_set (row, "title-lines", 2, "subtitle-lines", 1, NULL);

  return GTK_WIDGET (row);
}

static char *
describe_run (const TallyRunInfo *info, gboolean running)
{
  g_autofree char *titles = g_strjoinv (_ (", "), info->titles);
  GString *text = g_string_new (NULL);

  if (running)
    g_string_append (text, _ ("Running…"));
  else if (info->done < info->total)
    g_string_printf (text, _ ("Stopped with %u still to run"), info->total - info->done);
  else if (info->done > info->errors)
    tally_add_words (text, "", tally_describe_pass_rate (info->passed, info->done - info->errors));
  if (!running && info->errors > 0)
    tally_add_words (text, " · ", tally_describe_errors (info->errors));
  tally_add_words (text, " · ", g_steal_pointer (&titles));

  return g_string_free (text, FALSE);
}

static GtkWidget *
create_run_row (gpointer item, gpointer user_data)
{
  const TallyRunInfo *info = item;
  TallyTestRun *under_way = tally_test_runner_get_run (TALLY_TESTS_OVERVIEW (user_data)->runner);
  gboolean running = under_way != NULL && g_str_equal (tally_test_run_get_id (under_way), info->id);
  g_autofree char *start = tally_describe_start (info->started_us);
  g_autofree char *summary = describe_run (info, running);
  AdwActionRow *row = tally_plain_row_new (start, summary);
  GtkWidget *open_button;

  if (!running)
    tally_row_add_button (row, "user-trash-symbolic",
                          g_strdup_printf (_ ("Delete the run of %s"), start), "overview.delete",
                          info->id);
  open_button = tally_row_add_button (row, "go-next-symbolic",
                                      g_strdup_printf (_ ("Open the run of %s"), start),
                                      "tests.open", info->id);
  tally_row_set_main_button (row, open_button);
  g_object_set (row, "subtitle-lines", 2, NULL);

  return GTK_WIDGET (row);
}

static gboolean
load (TallyTestsOverview *self, GError **error)
{
  g_autoptr (GPtrArray) tests = tally_store_load_tests (self->store, get_agent_id (self), error);
  g_autoptr (GPtrArray) runs =
      tests != NULL ? tally_store_list_runs (self->store, get_agent_id (self), error) : NULL;
  g_autofree char *count = NULL;

  if (runs == NULL)
    return FALSE;

  g_clear_pointer (&self->tests, g_ptr_array_unref);
  self->tests = g_ptr_array_ref (tests);
  self->was_running = tally_test_runner_get_run (self->runner) != NULL;
  count = g_strdup_printf (ngettext ("%u test", "%u tests", tests->len), tests->len);

  adw_preferences_group_set_title (self->tests_group, count);
  tally_short_list_set_items (self->tests_list, tests, create_test_row, self);
  tally_short_list_set_items (self->runs_list, runs, create_run_row, self);
  tally_run_form_set_n_tests (self->form, tests->len);
  gtk_widget_set_visible (self->runs_group, runs->len > 0);
  gtk_widget_set_visible (self->content, tests->len + runs->len > 0);
  gtk_widget_set_visible (self->empty, tests->len + runs->len == 0);

  return TRUE;
}

static void
reload (TallyTestsOverview *self)
{
  g_autoptr (GError) error = NULL;

  if (!load (self, &error))
    tally_alert_error (GTK_WIDGET (self), _ ("Could not read the tests"), error);
}

static void
runner_changed_cb (TallyTestsOverview *self)
{
  if (self->was_running != (tally_test_runner_get_run (self->runner) != NULL))
    reload (self);
}

static int
find_test (TallyTestsOverview *self, const char *id)
{
  for (guint i = 0; i < self->tests->len; i++)
    if (g_str_equal (tally_test_get_id (self->tests->pdata[i]), id))
      return (int) i;

  return -1;
}

static void
saved_cb (TallyTestsOverview *self)
{
  reload (self);
  tally_show_toast (GTK_WIDGET (self), _ ("Test saved"));
}

static void
edit (TallyTestsOverview *self, TallyTest *test)
{
  GtkWindow *window = GTK_WINDOW (gtk_widget_get_root (GTK_WIDGET (self)));

  g_signal_connect_object (tally_test_editor_show (window, self->store, get_agent_id (self), test),
                           "saved", G_CALLBACK (saved_cb), self, G_CONNECT_SWAPPED);
}

static void
add_cb (TallyTestsOverview *self)
{
  edit (self, NULL);
}

static void
edit_cb (GtkWidget *widget, const char *action, GVariant *id)
{
  TallyTestsOverview *self = TALLY_TESTS_OVERVIEW (widget);

  edit (self, self->tests->pdata[find_test (self, g_variant_get_string (id, NULL))]);
}

static void
undo_cb (TallyTestsOverview *self, GObject *toast)
{
  tally_store_restore (self->store, g_object_get_data (toast, ID_KEY));
  reload (self);
}

/* Of a test or a run. */
static void
delete_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  TallyTestsOverview *self = TALLY_TESTS_OVERVIEW (widget);
  GtkWidget *toasts = gtk_widget_get_ancestor (widget, ADW_TYPE_TOAST_OVERLAY);
  char *id = g_variant_dup_string (parameter, NULL);
  AdwToast *toast;

  tally_store_trash (self->store, id);
  toast = tally_undo_offer_for_trash (
      ADW_TOAST_OVERLAY (toasts),
      find_test (self, id) >= 0 ? _ ("Test deleted") : _ ("Run deleted"), self->store, id);
  g_object_set_data_full (G_OBJECT (toast), ID_KEY, id, g_free);
  g_signal_connect_object (toast, "button-clicked", G_CALLBACK (undo_cb), self, G_CONNECT_SWAPPED);
  reload (self);
}

static void
tally_tests_overview_dispose (GObject *object)
{
  TallyTestsOverview *self = TALLY_TESTS_OVERVIEW (object);

  g_clear_pointer (&self->tests, g_ptr_array_unref);
  g_clear_object (&self->runner);
  g_clear_object (&self->record);
  g_clear_object (&self->store);

  G_OBJECT_CLASS (tally_tests_overview_parent_class)->dispose (object);
}

static void
tally_tests_overview_class_init (TallyTestsOverviewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tally_tests_overview_dispose;

  g_type_ensure (TALLY_TYPE_PAIR);
  g_type_ensure (TALLY_TYPE_RUN_FORM);
  g_type_ensure (TALLY_TYPE_SHORT_LIST);
  gtk_widget_class_set_template_from_resource (widget_class, TALLY_RESOURCE_PATH
                                               "/tests/tally-tests-overview.ui");
  gtk_widget_class_bind_template_child (widget_class, TallyTestsOverview, heading);
  gtk_widget_class_bind_template_child (widget_class, TallyTestsOverview, empty);
  gtk_widget_class_bind_template_child (widget_class, TallyTestsOverview, content);
  gtk_widget_class_bind_template_child (widget_class, TallyTestsOverview, tests_group);
  gtk_widget_class_bind_template_child (widget_class, TallyTestsOverview, tests_list);
  gtk_widget_class_bind_template_child (widget_class, TallyTestsOverview, runs_group);
  gtk_widget_class_bind_template_child (widget_class, TallyTestsOverview, runs_list);
  gtk_widget_class_bind_template_child (widget_class, TallyTestsOverview, form);
  gtk_widget_class_bind_template_callback (widget_class, add_cb);
  gtk_widget_class_install_action (widget_class, "overview.delete", "s", delete_cb);
  gtk_widget_class_install_action (widget_class, "overview.edit", "s", edit_cb);
}

static void
tally_tests_overview_init (TallyTestsOverview *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

gboolean
tally_tests_overview_load (TallyTestsOverview *self, TallyWorkspace *workspace, GError **error)
{
  self->store = g_object_ref (tally_workspace_get_store (workspace));
  self->record = g_object_ref (tally_workspace_get_record (workspace));
  self->runner = g_object_ref (tally_test_runner_get (workspace));
  adw_window_title_set_subtitle (
      self->heading, tally_agent_get_name (tally_agent_record_get_saved (self->record)));
  tally_run_form_set_workspace (self->form, workspace);
  g_signal_connect_object (self->runner, "changed", G_CALLBACK (runner_changed_cb), self,
                           G_CONNECT_SWAPPED);

  return load (self, error);
}
