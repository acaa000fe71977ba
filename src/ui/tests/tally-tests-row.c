#include "config.h"

#include "ui/tests/tally-tests-row.h"

#include "base/tally-files.h"
#include "store/tally-store-tests.h"
#include "ui/tests/tally-test-runner.h"

#include <glib/gi18n.h>

struct _TallyTestsRow
{
  AdwActionRow parent_instance;

  TallyWorkspace *workspace;
  guint update_id;
};

G_DEFINE_FINAL_TYPE (TallyTestsRow, tally_tests_row, ADW_TYPE_ACTION_ROW)

static char *
describe (TallyWorkspace *workspace)
{
  TallyTestRun *run = tally_test_runner_get_run (tally_test_runner_get (workspace));
  const char *agent_id = tally_agent_record_get_id (tally_workspace_get_record (workspace));
  guint count;

  if (run != NULL && g_str_equal (tally_test_run_get_agent_id (run), agent_id))
    return g_strdup_printf (_ ("Running: %d%% done"),
                            (int) (tally_test_run_get_progress (run) * 100));

  count = tally_store_count_tests (tally_workspace_get_store (workspace), agent_id);
  return count > 0 ? g_strdup_printf (ngettext ("%u test", "%u tests", count), count)
                   : g_strdup (_ ("No tests yet"));
}

static void
update (TallyTestsRow *self)
{
  g_autofree char *subtitle = describe (self->workspace);

  adw_action_row_set_subtitle (ADW_ACTION_ROW (self), subtitle);
}

static gboolean
update_cb (gpointer user_data)
{
  TALLY_TESTS_ROW (user_data)->update_id = 0;
  update (user_data);

  return G_SOURCE_REMOVE;
}

/* An import saves many tests at once, and may yet take them back. */
static void
queue_update (TallyTestsRow *self)
{
  if (self->update_id == 0)
    self->update_id = g_idle_add (update_cb, self);
}

static void
tally_tests_row_dispose (GObject *object)
{
  TallyTestsRow *self = TALLY_TESTS_ROW (object);

  g_clear_handle_id (&self->update_id, g_source_remove);
  g_clear_object (&self->workspace);

  G_OBJECT_CLASS (tally_tests_row_parent_class)->dispose (object);
}

static void
tally_tests_row_class_init (TallyTestsRowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tally_tests_row_dispose;

  gtk_widget_class_set_template_from_resource (widget_class,
                                               TALLY_RESOURCE_PATH "/tests/tally-tests-row.ui");
}

static void
tally_tests_row_init (TallyTestsRow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
tally_tests_row_set_workspace (TallyTestsRow *self, TallyWorkspace *workspace)
{
  self->workspace = g_object_ref (workspace);
  g_signal_connect_object (workspace, "notify::record", G_CALLBACK (queue_update), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (tally_workspace_get_store (workspace), "tests-changed",
                           G_CALLBACK (queue_update), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (tally_test_runner_get (workspace), "changed", G_CALLBACK (queue_update),
                           self, G_CONNECT_SWAPPED);
  update (self);
}
