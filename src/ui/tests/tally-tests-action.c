#include "config.h"

#include "ui/tests/tally-tests-action.h"

#include "ui/tally-alerts.h"
#include "ui/tally-window.h"
#include "ui/tests/tally-result-words.h"
#include "ui/tests/tally-test-runner.h"
#include "ui/tests/tally-tests-page.h"

#include <glib/gi18n.h>

#define WORKSPACE_KEY "tests-workspace"
#define RUN_KEY "run"

/* The window keeps the workspace alive. */
static TallyWorkspace *
get_workspace (GtkWindow *window)
{
  return g_object_get_data (G_OBJECT (window), WORKSPACE_KEY);
}

/* A run under way is shown whichever agent it belongs to, so that it can always be stopped. */
static void
show_cb (GtkWindow *window)
{
  TallyWorkspace *workspace = get_workspace (window);

  tally_tests_page_show (window, workspace,
                         tally_test_runner_get_run (tally_test_runner_get (workspace)));
}

static void
show_run_cb (GtkWindow *window, GObject *toast)
{
  tally_tests_page_show (window, get_workspace (window), g_object_get_data (toast, RUN_KEY));
}

static void
announce (GtkWindow *window, TallyTestRun *run)
{
  g_autoptr (TallyResults) results =
      tally_results_new (tally_workspace_get_store (get_workspace (window)), run);
  g_autofree char *verdict = tally_describe_verdict (results);
  g_autofree char *markup = g_markup_escape_text (verdict, -1);
  AdwToast *toast = g_object_new (ADW_TYPE_TOAST, "title", markup, "button-label", _ ("Results"),
                                  "timeout", 0, NULL);

  g_object_set_data_full (G_OBJECT (toast), RUN_KEY, g_object_ref (run), g_object_unref);
  g_signal_connect_object (toast, "button-clicked", G_CALLBACK (show_run_cb), window,
                           G_CONNECT_SWAPPED);
  adw_toast_overlay_add_toast (tally_window_get_toast_overlay (TALLY_WINDOW (window)), toast);
}

static gboolean
ended_cb (GtkWindow *window, TallyTestRun *run, const GError *error)
{
  if (!gtk_widget_get_realized (GTK_WIDGET (window)))
    return FALSE;

  if (error != NULL)
    tally_alert_error (GTK_WIDGET (window), _ ("Could not run the tests"), error);
  else if (tally_test_run_get_score (run)->pending == 0)
    announce (window, run);

  return TRUE;
}

void
tally_tests_action_install (GtkWindow *window, TallyWorkspace *workspace)
{
  g_autoptr (GSimpleAction) action = g_simple_action_new ("tests", NULL);
  TallyTestRunner *runner = tally_test_runner_get (workspace);

  g_object_set_data (G_OBJECT (window), WORKSPACE_KEY, workspace);
  g_signal_connect_swapped (action, "activate", G_CALLBACK (show_cb), window);
  g_action_map_add_action (G_ACTION_MAP (window), G_ACTION (action));

  /* After the page, which comes first while it is open. */
  g_signal_connect_object (runner, "ended", G_CALLBACK (ended_cb), window,
                           G_CONNECT_SWAPPED | G_CONNECT_AFTER);
  g_signal_connect_object (window, "unrealize", G_CALLBACK (tally_test_runner_stop), runner,
                           G_CONNECT_SWAPPED);
}
