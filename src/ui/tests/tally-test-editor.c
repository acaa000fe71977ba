#include "config.h"

#include "ui/tests/tally-test-editor.h"

#include "base/tally-files.h"
#include "base/tally-text.h"
#include "run/tally-test-evidence.h"
#include "run/tally-test-proposal.h"
#include "store/tally-store-tests.h"
#include "ui/tally-alerts.h"
#include "ui/tally-rows.h"
#include "ui/tests/tally-test-editor-files.h"
#include "ui/tests/tally-test-editor-row.h"

#include <glib/gi18n.h>

#define EARLIER_CHARS 300

struct _TallyTestEditor
{
  AdwWindow parent_instance;

  /* Template children */
  GtkLabel *problem, *question_problem;
  GtkEditable *name;
  GtkTextView *question;
  AdwPreferencesGroup *earlier;
  TallyTestEditorFiles *files;
  GtkListBox *list;
  GtkWidget *nothing_ticked;

  /* Owned */
  TallyStore *store;
  char *agent_id;
  /* NULL for a blank one. */
  TallyTest *test;
  GCancellable *cancellable;

  gboolean changed;
};

G_DEFINE_FINAL_TYPE (TallyTestEditor, tally_test_editor, ADW_TYPE_WINDOW)

static guint saved_signal;

static TallyTestEditorRow *
get_row (TallyTestEditor *self, int index)
{
  return (TallyTestEditorRow *) gtk_list_box_get_row_at_index (self->list, index);
}

static guint
count_ticked (TallyTestEditor *self)
{
  guint count = 0;

  for (int i = 0; get_row (self, i) != NULL; i++)
    count += tally_test_editor_row_is_ticked (get_row (self, i));

  return count;
}

static void
show_problem (GtkLabel *label, const char *text)
{
  gtk_label_set_text (label, text);
  gtk_widget_set_visible (GTK_WIDGET (label), TRUE);
}

static void
update (TallyTestEditor *self)
{
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "test-editor.save",
                                 !tally_test_editor_files_is_busy (self->files));
  gtk_widget_set_visible (GTK_WIDGET (self->list), get_row (self, 0) != NULL);
  gtk_widget_set_visible (self->nothing_ticked, count_ticked (self) == 0);
}

static void
changed_cb (TallyTestEditor *self)
{
  self->changed = TRUE;
  update (self);
}

static void
part_changed_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  changed_cb (TALLY_TEST_EDITOR (widget));
}

static void
question_changed_cb (TallyTestEditor *self)
{
  gtk_widget_set_visible (GTK_WIDGET (self->question_problem), FALSE);
  changed_cb (self);
}

static void
add_cb (GtkWidget *widget, const char *action, GVariant *kind)
{
  TallyTestEditor *self = TALLY_TEST_EDITOR (widget);
  TallyTestEditorRow *row = tally_test_editor_row_new_blank (g_variant_get_int32 (kind));

  /* At the top, beside the button that was pressed. */
  gtk_list_box_prepend (self->list, GTK_WIDGET (row));
  changed_cb (self);
  tally_test_editor_row_open (row);
}

/* Each of these two says what is wrong where it gives NULL. */
static char *
dup_question (TallyTestEditor *self)
{
  g_autofree char *text = NULL;
  g_autofree char *too_long = g_strdup_printf (_ ("A question can have at most %d characters."),
                                               TALLY_TEST_MAX_PROMPT_CHARS);

  g_object_get (gtk_text_view_get_buffer (self->question), "text", &text, NULL);
  if (!tally_text_is_blank (text) && g_utf8_strlen (text, -1) <= TALLY_TEST_MAX_PROMPT_CHARS)
    return g_strchomp (g_steal_pointer (&text));

  show_problem (self->question_problem,
                tally_text_is_blank (text) ? _ ("Enter the question to ask.") : too_long);
  gtk_widget_grab_focus (GTK_WIDGET (self->question));
  return NULL;
}

static GPtrArray *
dup_expectations (TallyTestEditor *self)
{
  g_autoptr (GPtrArray) expectations = tally_expectations_new ();

  if (count_ticked (self) > TALLY_TEST_MAX_EXPECTATIONS)
    {
      g_autofree char *text = g_strdup_printf (_ ("A test can have at most %d expectations."),
                                               TALLY_TEST_MAX_EXPECTATIONS);

      show_problem (self->problem, text);
      return NULL;
    }

  for (int i = 0; get_row (self, i) != NULL; i++)
    if (tally_test_editor_row_is_ticked (get_row (self, i)))
      {
        TallyExpectation *expectation = tally_test_editor_row_dup_expectation (get_row (self, i));

        if (expectation == NULL)
          return NULL;
        g_ptr_array_add (expectations, expectation);
      }

  return g_steal_pointer (&expectations);
}

static void
save_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  TallyTestEditor *self = TALLY_TEST_EDITOR (widget);
  g_autofree char *question = dup_question (self);
  g_autofree char *name = g_strstrip (g_strdup (gtk_editable_get_text (self->name)));
  g_autoptr (GPtrArray) expectations = question != NULL ? dup_expectations (self) : NULL;
  g_autoptr (JsonArray) files = tally_test_editor_files_dup_assets (self->files);
  g_autoptr (GError) error = NULL;
  g_autoptr (TallyTest) test = NULL;

  if (expectations == NULL)
    return;

  test = tally_test_edit (self->test, name, question, files, expectations, &error);
  if (test == NULL || !tally_store_save_test (self->store, self->agent_id, test, &error))
    {
      show_problem (self->problem, error->message);
      return;
    }

  self->changed = FALSE;
  g_signal_emit (self, saved_signal, 0, test);
  gtk_window_close (GTK_WINDOW (self));
}

static gboolean
tally_test_editor_close_request (GtkWindow *window)
{
  if (!TALLY_TEST_EDITOR (window)->changed)
    return GDK_EVENT_PROPAGATE;

  tally_confirm_discarding (window, _ ("Discard the changes to this test?"));
  return GDK_EVENT_STOP;
}

static void
tally_test_editor_dispose (GObject *object)
{
  TallyTestEditor *self = TALLY_TEST_EDITOR (object);

  g_cancellable_cancel (self->cancellable);
  g_clear_object (&self->cancellable);
  g_clear_object (&self->store);
  g_clear_object (&self->test);
  g_clear_pointer (&self->agent_id, g_free);

  G_OBJECT_CLASS (tally_test_editor_parent_class)->dispose (object);
}

static void
tally_test_editor_class_init (TallyTestEditorClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tally_test_editor_dispose;
  GTK_WINDOW_CLASS (klass)->close_request = tally_test_editor_close_request;

  saved_signal = g_signal_new ("saved", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                               NULL, G_TYPE_NONE, 1, TALLY_TYPE_TEST);

  gtk_widget_class_install_action (widget_class, "test-editor.add", "i", add_cb);
  gtk_widget_class_install_action (widget_class, "test-editor.changed", NULL, part_changed_cb);
  gtk_widget_class_install_action (widget_class, "test-editor.save", NULL, save_cb);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);

  g_type_ensure (TALLY_TYPE_TEST_EDITOR_FILES);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               TALLY_RESOURCE_PATH "/tests/tally-test-editor.ui");
  gtk_widget_class_bind_template_child (widget_class, TallyTestEditor, problem);
  gtk_widget_class_bind_template_child (widget_class, TallyTestEditor, question_problem);
  gtk_widget_class_bind_template_child (widget_class, TallyTestEditor, name);
  gtk_widget_class_bind_template_child (widget_class, TallyTestEditor, question);
  gtk_widget_class_bind_template_child (widget_class, TallyTestEditor, earlier);
  gtk_widget_class_bind_template_child (widget_class, TallyTestEditor, files);
  gtk_widget_class_bind_template_child (widget_class, TallyTestEditor, list);
  gtk_widget_class_bind_template_child (widget_class, TallyTestEditor, nothing_ticked);
  gtk_widget_class_bind_template_callback (widget_class, changed_cb);
  gtk_widget_class_bind_template_callback (widget_class, question_changed_cb);
}

static void
tally_test_editor_init (TallyTestEditor *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_text_set_max_length (GTK_TEXT (gtk_editable_get_delegate (self->name)),
                           TALLY_TEST_MAX_NAME_CHARS);
  tally_row_name_buttons (GTK_WIDGET (self->name));

  self->cancellable = g_cancellable_new ();
}

static void
add_earlier_question (TallyTestEditor *self, guint turn)
{
  g_autofree char *prompt =
      tally_text_shorten (tally_test_get_turn_prompt (self->test, turn), EARLIER_CHARS);
  JsonArray *files = tally_test_get_turn_files (self->test, turn);
  g_autoptr (GString) names = g_string_new (NULL);

  for (guint i = 0; i < tally_json_get_length (files); i++)
    g_string_append_printf (names, "%s%s", i > 0 ? ", " : "",
                            tally_json_get_string (tally_json_get_object_at (files, i), "name"));

  adw_preferences_group_add (self->earlier, GTK_WIDGET (tally_plain_row_new (prompt, names->str)));
  gtk_widget_set_visible (GTK_WIDGET (self->earlier), TRUE);
}

static void
load_turns (TallyTestEditor *self, TallyTest *test)
{
  guint last = test != NULL ? tally_test_get_n_turns (test) - 1 : 0;

  g_set_object (&self->test, test);
  for (guint turn = 0; turn < last; turn++)
    add_earlier_question (self, turn);
  tally_test_editor_files_load (self->files, self->store,
                                test != NULL ? tally_test_get_turn_files (test, last) : NULL);
  update (self);
}

static void
captured_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (TallyTest) test = tally_test_capture_finish (result, &error);
  TallyTestEditor *self = user_data;

  if (test != NULL)
    load_turns (self, test);
  /* Without its files it would be another test, so it stays impossible to save. */
  else if (!g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    {
      show_problem (self->problem, error->message);
      gtk_widget_set_visible (GTK_WIDGET (self->files), FALSE);
    }
}

static TallyTestEditor *
new_editor (GtkWindow *parent,
            TallyStore *store,
            const char *agent_id,
            const char *title,
            const char *question)
{
  TallyTestEditor *self =
      g_object_new (TALLY_TYPE_TEST_EDITOR, "transient-for", parent, "title", title, NULL);

  self->store = g_object_ref (store);
  self->agent_id = g_strdup (agent_id);
  gtk_text_buffer_set_text (gtk_text_view_get_buffer (self->question), question, -1);

  return self;
}

static TallyTestEditor *
present (TallyTestEditor *self)
{
  self->changed = FALSE;
  update (self);
  tally_present_dialog (GTK_WINDOW (self));
  gtk_widget_grab_focus (GTK_WIDGET (self->name));

  return self;
}

TallyTestEditor *
tally_test_editor_show (GtkWindow *parent, TallyStore *store, const char *agent_id, TallyTest *test)
{
  TallyTestEditor *self =
      new_editor (parent, store, agent_id, test != NULL ? _ ("Edit test") : _ ("New test"),
                  test != NULL ? tally_test_get_prompt (test) : "");
  GPtrArray *expectations = test != NULL ? tally_test_get_expectations (test) : NULL;

  gtk_editable_set_text (self->name, test != NULL ? tally_test_get_name (test) : "");
  for (guint i = 0; expectations != NULL && i < expectations->len; i++)
    gtk_list_box_append (
        self->list, GTK_WIDGET (tally_test_editor_row_new (expectations->pdata[i], TRUE, NULL)));
  load_turns (self, test);

  return present (self);
}

TallyTestEditor *
tally_test_editor_show_for_answer (GtkWindow *parent,
                                   TallyStore *store,
                                   const char *agent_id,
                                   TallyConversation *conversation,
                                   guint position)
{
  g_autoptr (GPtrArray) proposals = tally_test_propose (conversation, position);
  TallyEvent *question = tally_conversation_get_event (
      conversation, tally_evidence_find_question (conversation, position));
  TallyTestEditor *self = new_editor (parent, store, agent_id, _ ("New test"),
                                      tally_event_get_string (question, "text"));

  for (guint i = 0; i < proposals->len; i++)
    {
      const TallyProposal *proposal = proposals->pdata[i];

      gtk_list_box_append (
          self->list, GTK_WIDGET (tally_test_editor_row_new (proposal->expectation,
                                                             proposal->ticked, proposal->note)));
    }
  tally_test_capture_async (store, conversation, position, self->cancellable, captured_cb, self);

  return present (self);
}
