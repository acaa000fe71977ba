#include "config.h"

#include "ui/tests/tally-run-form.h"

#include "base/tally-files.h"
#include "run/tally-test-candidates.h"
#include "store/tally-store-tests.h"
#include "ui/chat/tally-chat-widgets.h"
#include "ui/setup/tally-model-dialog.h"
#include "ui/tally-alerts.h"
#include "ui/tally-rows.h"
#include "ui/tests/tally-short-list.h"
#include "ui/tests/tally-test-runner.h"

#include <glib/gi18n.h>

struct _TallyRunForm
{
  GtkBox parent_instance;

  /* Template children */
  TallyShortList *choices;
  GtkSpinButton *tries;
  GtkWidget *calls_row;
  GtkSwitch *calls_switch;
  GtkLabel *status;
  GtkWidget *spinner;
  GtkButton *run_button;

  /* Owned */
  TallyWorkspace *workspace;
  GPtrArray *candidates;
  GCancellable *lifetime;

  guint n_tests;
};

G_DEFINE_FINAL_TYPE (TallyRunForm, tally_run_form, GTK_TYPE_BOX)

static TallyAgentRecord *
get_record (TallyRunForm *self)
{
  return tally_workspace_get_record (self->workspace);
}

static gboolean
needs_preparing (TallyRunForm *self)
{
  return tally_candidates_use_draft (self->candidates)
         && tally_agent_record_get_unprepared (get_record (self));
}

static gboolean
can_call (TallyRunForm *self, TallyReach functions)
{
  TallyAgent *draft = tally_agent_record_get_draft (get_record (self));

  return (tally_candidates_get_reach (self->candidates, draft) & functions) != 0;
}

/* NULL if nothing stands in the way of a run. */
static char *
describe_obstacle (TallyRunForm *self)
{
  guint n_columns = tally_candidates_count_chosen (self->candidates);

  if (tally_workspace_get_preparing (self->workspace))
    return g_strdup (_ ("Preparing the agent. Starting a model can take a minute."));
  if (tally_test_runner_get_run (tally_test_runner_get (self->workspace)) != NULL)
    return g_strdup (_ ("Another run is under way"));
  if (self->n_tests == 0)
    return g_strdup (_ ("Add a test first."));
  if (n_columns == 0 || n_columns > TALLY_RUN_MAX_COLUMNS)
    return g_strdup_printf (_ ("Tick from 1 to %d of these."), TALLY_RUN_MAX_COLUMNS);

  return NULL;
}

static char *
describe_plan (TallyRunForm *self)
{
  guint n_answers = self->n_tests * tally_candidates_count_chosen (self->candidates)
                    * gtk_spin_button_get_value_as_int (self->tries);
  g_autofree char *size = g_strdup_printf (
      ngettext ("This asks for %u answer.", "This asks for %u answers.", n_answers), n_answers);
  g_autofree char *plan =
      g_strjoin ("\n", size,
                 can_call (self, TALLY_REACH_UNASKED)
                     ? _ ("Functions that need no confirmation are really called, in every try.")
                     : NULL,
                 NULL);

  return g_strjoin (
      "\n", plan,
      needs_preparing (self)
          ? _ ("Your changes to the draft are not prepared yet. They are saved and prepared first.")
          : NULL,
      NULL);
}

static void
update (TallyRunForm *self)
{
  g_autofree char *obstacle = describe_obstacle (self);
  g_autofree char *plan = describe_plan (self);

  gtk_label_set_text (self->status, obstacle != NULL ? obstacle : plan);
  gtk_widget_set_visible (self->calls_row, can_call (self, TALLY_REACH_ASKED));
  gtk_widget_set_visible (self->spinner, tally_workspace_get_preparing (self->workspace));
  gtk_widget_set_sensitive (GTK_WIDGET (self->run_button), obstacle == NULL);
  gtk_button_set_label (self->run_button,
                        needs_preparing (self) ? _ ("Prepare and run") : _ ("Run the tests"));
}

static void
toggled_cb (GtkCheckButton *check, TallyCandidate *candidate)
{
  candidate->is_chosen = gtk_check_button_get_active (check);
}

static GtkWidget *
create_row (gpointer item, gpointer user_data)
{
  TallyCandidate *candidate = item;
  AdwActionRow *row = tally_plain_row_new (candidate->title, candidate->remark);
  GtkWidget *check = g_object_new (GTK_TYPE_CHECK_BUTTON, "active", candidate->is_chosen, "valign",
                                   GTK_ALIGN_CENTER, NULL);

  tally_set_accessible_name (check, "%s", candidate->title);
  g_signal_connect (check, "toggled", G_CALLBACK (toggled_cb), candidate);
  g_signal_connect_swapped (check, "toggled", G_CALLBACK (update), user_data);
  adw_action_row_add_prefix (row, check);
  g_object_set (row, "activatable-widget", check, "subtitle-lines", 2, NULL);

  return GTK_WIDGET (row);
}

static void
model_chosen_cb (TallyRunForm *self, const TallyModelChoice *model)
{
  guint place = tally_candidates_add_model (self->candidates, model);

  tally_short_list_set_items (self->choices, self->candidates, create_row, self);
  tally_short_list_focus (self->choices, place);
  update (self);
}

static void
add_model_cb (TallyRunForm *self)
{
  TallyModelDialog *dialog =
      tally_model_dialog_new (GTK_WINDOW (gtk_widget_get_root (GTK_WIDGET (self))));
  TallyModelSetup *setup = tally_model_dialog_get_setup (dialog);
  g_autoptr (TallyAgent) draft = tally_workspace_apply_options (
      self->workspace, tally_agent_record_get_draft (get_record (self)));

  tally_model_setup_show_choice (setup, tally_agent_get_model (draft));
  g_signal_connect_object (setup, "chosen", G_CALLBACK (model_chosen_cb), self, G_CONNECT_SWAPPED);
  tally_present_dialog (GTK_WINDOW (dialog));
}

static void
start (TallyRunForm *self)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (TallyTestRun) run = tally_candidates_plan_run (
      self->candidates, self->workspace, gtk_spin_button_get_value_as_int (self->tries), &error);

  if (run == NULL)
    {
      tally_alert_error (GTK_WIDGET (self), _ ("Could not run the tests"), error);
      return;
    }

  tally_test_run_set_allow_calls (run, gtk_switch_get_active (self->calls_switch));
  tally_test_runner_start (tally_test_runner_get (self->workspace), run, FALSE);
  gtk_widget_activate_action (GTK_WIDGET (self), "tests.open", "s", tally_test_run_get_id (run));
}

static void
prepared_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (TallyRunForm) self = user_data;
  g_autoptr (GError) error = NULL;

  tally_workspace_prepare_finish (TALLY_WORKSPACE (source), result, &error);
  if (g_cancellable_is_cancelled (self->lifetime))
    return;

  if (error != NULL)
    tally_alert_error (GTK_WIDGET (self), _ ("Could not prepare the agent"), error);
  else if (tally_test_runner_get_run (tally_test_runner_get (self->workspace)) == NULL)
    start (self);
}

static void
run_cb (TallyRunForm *self)
{
  gtk_spin_button_update (self->tries);
  if (needs_preparing (self))
    tally_workspace_prepare_async (self->workspace, self->lifetime, prepared_cb,
                                   g_object_ref (self));
  else
    start (self);
}

/* The page has been closed. */
static void
tally_run_form_unrealize (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (tally_run_form_parent_class)->unrealize (widget);

  g_cancellable_cancel (TALLY_RUN_FORM (widget)->lifetime);
}

static void
tally_run_form_dispose (GObject *object)
{
  TallyRunForm *self = TALLY_RUN_FORM (object);

  g_clear_pointer (&self->candidates, g_ptr_array_unref);
  g_clear_object (&self->lifetime);
  g_clear_object (&self->workspace);

  G_OBJECT_CLASS (tally_run_form_parent_class)->dispose (object);
}

static void
tally_run_form_class_init (TallyRunFormClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tally_run_form_dispose;

  g_type_ensure (TALLY_TYPE_SHORT_LIST);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               TALLY_RESOURCE_PATH "/tests/tally-run-form.ui");
  gtk_widget_class_bind_template_child (widget_class, TallyRunForm, choices);
  gtk_widget_class_bind_template_child (widget_class, TallyRunForm, tries);
  gtk_widget_class_bind_template_child (widget_class, TallyRunForm, calls_row);
  gtk_widget_class_bind_template_child (widget_class, TallyRunForm, calls_switch);
  gtk_widget_class_bind_template_child (widget_class, TallyRunForm, status);
  gtk_widget_class_bind_template_child (widget_class, TallyRunForm, spinner);
  gtk_widget_class_bind_template_child (widget_class, TallyRunForm, run_button);
  gtk_widget_class_bind_template_callback (widget_class, add_model_cb);
  gtk_widget_class_bind_template_callback (widget_class, update);
  gtk_widget_class_bind_template_callback (widget_class, run_cb);
  widget_class->unrealize = tally_run_form_unrealize;
}

static void
tally_run_form_init (TallyRunForm *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->lifetime = g_cancellable_new ();
}

void
tally_run_form_set_workspace (TallyRunForm *self, TallyWorkspace *workspace)
{
  guint n_tries;

  self->workspace = g_object_ref (workspace);
  self->candidates = tally_candidates_list (workspace, &n_tries);
  tally_short_list_set_items (self->choices, self->candidates, create_row, self);
  gtk_spin_button_set_range (self->tries, 1, TALLY_RUN_MAX_REPETITIONS);
  gtk_spin_button_set_value (self->tries, n_tries);

  g_signal_connect_object (workspace, "notify::preparing", G_CALLBACK (update), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (tally_test_runner_get (workspace), "changed", G_CALLBACK (update), self,
                           G_CONNECT_SWAPPED);
}

void
tally_run_form_set_n_tests (TallyRunForm *self, guint n_tests)
{
  self->n_tests = n_tests;
  update (self);
}
