#include "config.h"

#include "ui/tests/tally-test-editor-row.h"

#include "base/tally-text.h"
#include "core/tally-numerals.h"
#include "ui/chat/tally-chat-widgets.h"

#include <glib/gi18n.h>
#include <math.h>

struct _TallyTestEditorRow
{
  GtkListBoxRow parent_instance;

  /* Template children */
  GtkCheckButton *check;
  GtkLabel *title, *subtitle, *note, *value_caption, *problem;
  GtkToggleButton *edit_button;
  GtkWidget *remove_button, *tolerance_field, *label_field;
  GtkEditable *value, *tolerance, *label;

  TallyExpectationKind kind;
};

G_DEFINE_FINAL_TYPE (TallyTestEditorRow, tally_test_editor_row, GTK_TYPE_LIST_BOX_ROW)

/* By TallyExpectationKind: the caption of its main field, and what to say if that is wrong. */
static const struct
{
  const char *caption, *problem;
} fields[] = {
  [TALLY_EXPECT_NUMBER] = { N_ ("Number"), N_ ("Enter one number, such as 1,234.5 or 12%.") },
  [TALLY_EXPECT_TEXT] = { N_ ("Text that must be there"), N_ ("Enter the text to look for.") },
  [TALLY_EXPECT_NO_TEXT] = { N_ ("Text that must not be there"),
                             N_ ("Enter the text to look for.") },
  [TALLY_EXPECT_FILE] = { N_ ("File name, such as report.xlsx or *.xlsx; empty for any"),
                          N_ ("Enter the name alone, without a folder.") },
  [TALLY_EXPECT_STEPS] = { N_ ("Most steps"), N_ ("Enter a whole number from 0 to 1,000.") },
};

G_STATIC_ASSERT (TALLY_EXPECT_MAX_STEPS == 1000);

static gboolean
is_percentage (const char *text)
{
  TallyNumeral numeral;

  return tally_numeral_find (text, text, TALLY_WRITING_PROSE, &numeral) && numeral.percent;
}

/* Beside a number that is no percentage, 5% is that much of the number. */
static gboolean
read_tolerance (TallyExpectation *expectation, const char *text)
{
  if (tally_text_is_blank (text))
    return TRUE;
  if (g_str_has_prefix (text, "±"))
    text = g_utf8_next_char (text);
  if (!tally_expectation_parse_number (text, &expectation->tolerance))
    return FALSE;

  if (is_percentage (text) && !expectation->percent)
    expectation->tolerance *= fabs (expectation->number) / 100;

  return expectation->tolerance >= 0 && isfinite (expectation->tolerance);
}

/* On NULL, `wrong` is the field at fault. */
static TallyExpectation *
read_fields (TallyTestEditorRow *self, GtkEditable **wrong)
{
  TallyExpectationKind kind = self->kind;
  const char *value = gtk_editable_get_text (self->value);
  g_autofree char *text =
      g_strstrip (g_strdup (kind == TALLY_EXPECT_NUMBER  ? gtk_editable_get_text (self->label)
                            : kind == TALLY_EXPECT_STEPS ? ""
                                                         : value));
  g_autoptr (TallyExpectation) read = tally_expectation_new (kind, 0, 0, text);
  gboolean valid;

  read->percent = kind == TALLY_EXPECT_NUMBER && is_percentage (value);
  if (kind == TALLY_EXPECT_NUMBER)
    valid = tally_expectation_parse_number (value, &read->number);
  else if (kind == TALLY_EXPECT_STEPS)
    valid = tally_expectation_parse_number (value, &read->number) && !is_percentage (value)
            && read->number == floor (read->number) && read->number >= 0
            && read->number <= TALLY_EXPECT_MAX_STEPS;
  else if (kind == TALLY_EXPECT_FILE)
    valid = strchr (value, '/') == NULL;
  else
    valid = fields[kind].caption == NULL || !tally_text_is_blank (value);

  *wrong = !valid                                                           ? self->value
           : read_tolerance (read, gtk_editable_get_text (self->tolerance)) ? NULL
                                                                            : self->tolerance;

  return *wrong == NULL ? g_steal_pointer (&read) : NULL;
}

static void
set_text (GtkLabel *label, const char *text)
{
  gtk_label_set_text (label, text);
  gtk_widget_set_visible (GTK_WIDGET (label), *text != '\0');
}

static void
show_problem (TallyTestEditorRow *self, GtkEditable *wrong)
{
  GtkEditable *entries[] = { self->value, self->tolerance };

  for (gsize i = 0; i < G_N_ELEMENTS (entries); i++)
    {
      gtk_widget_remove_css_class (GTK_WIDGET (entries[i]), "error");
      gtk_accessible_update_state (
          GTK_ACCESSIBLE (entries[i]), GTK_ACCESSIBLE_STATE_INVALID,
          entries[i] == wrong ? GTK_ACCESSIBLE_INVALID_TRUE : GTK_ACCESSIBLE_INVALID_FALSE, -1);
    }

  if (wrong != NULL)
    gtk_widget_add_css_class (GTK_WIDGET (wrong), "error");
  set_text (self->problem, wrong == NULL ? ""
                           : wrong == self->value
                               ? _ (fields[self->kind].problem)
                               : _ ("Enter a tolerance of 0 or more, such as 0.5 or 1%."));
}

/* A NULL `expectation` is one that is still to be filled in. */
static void
describe (TallyTestEditorRow *self, const TallyExpectation *expectation)
{
  g_autofree char *title = expectation != NULL ? tally_expectation_describe (expectation)
                                               : g_strdup (_ ("Needs a valid value"));

  gtk_label_set_text (self->title, title);
  set_text (self->subtitle, expectation != NULL && expectation->kind == TALLY_EXPECT_NUMBER
                                ? expectation->text
                                : "");
  tally_set_accessible_name (GTK_WIDGET (self->check), "%s", title);
  tally_set_accessible_name (GTK_WIDGET (self->edit_button), _ ("Edit: %s"), title);
  tally_set_accessible_name (self->remove_button, _ ("Remove: %s"), title);
}

static void
announce_change (TallyTestEditorRow *self)
{
  gtk_widget_activate_action (GTK_WIDGET (self), "test-editor.changed", NULL);
}

static void
edited_cb (TallyTestEditorRow *self, GtkEditable *entry)
{
  GtkEditable *wrong;
  g_autoptr (TallyExpectation) read = read_fields (self, &wrong);

  /* An empty field is no mistake until the test is saved. */
  show_problem (self, wrong != NULL && *gtk_editable_get_text (wrong) != '\0' ? wrong : NULL);
  describe (self, read);
  if (entry == self->value)
    set_text (self->note, "");
  gtk_check_button_set_active (self->check, TRUE);
  announce_change (self);
}

static void
edit_clicked_cb (TallyTestEditorRow *self)
{
  if (gtk_toggle_button_get_active (self->edit_button))
    tally_test_editor_row_open (self);
}

static void
remove_cb (TallyTestEditorRow *self)
{
  GtkWidget *row = GTK_WIDGET (self), *list = gtk_widget_get_parent (row);
  GtkWidget *neighbour = gtk_widget_get_next_sibling (row) ?: gtk_widget_get_prev_sibling (row);

  if (neighbour != NULL)
    gtk_widget_grab_focus (GTK_WIDGET (TALLY_TEST_EDITOR_ROW (neighbour)->check));
  gtk_list_box_remove (GTK_LIST_BOX (list), row);
  gtk_widget_activate_action (list, "test-editor.changed", NULL);
}

static void
title_clicked_cb (TallyTestEditorRow *self)
{
  gtk_check_button_set_active (self->check, !gtk_check_button_get_active (self->check));
}

static void
tally_test_editor_row_class_init (TallyTestEditorRowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_template_from_resource (widget_class, TALLY_RESOURCE_PATH
                                               "/tests/tally-test-editor-row.ui");
  gtk_widget_class_bind_template_child (widget_class, TallyTestEditorRow, check);
  gtk_widget_class_bind_template_child (widget_class, TallyTestEditorRow, title);
  gtk_widget_class_bind_template_child (widget_class, TallyTestEditorRow, subtitle);
  gtk_widget_class_bind_template_child (widget_class, TallyTestEditorRow, note);
  gtk_widget_class_bind_template_child (widget_class, TallyTestEditorRow, value_caption);
  gtk_widget_class_bind_template_child (widget_class, TallyTestEditorRow, problem);
  gtk_widget_class_bind_template_child (widget_class, TallyTestEditorRow, edit_button);
  gtk_widget_class_bind_template_child (widget_class, TallyTestEditorRow, remove_button);
  gtk_widget_class_bind_template_child (widget_class, TallyTestEditorRow, tolerance_field);
  gtk_widget_class_bind_template_child (widget_class, TallyTestEditorRow, label_field);
  gtk_widget_class_bind_template_child (widget_class, TallyTestEditorRow, value);
  gtk_widget_class_bind_template_child (widget_class, TallyTestEditorRow, tolerance);
  gtk_widget_class_bind_template_child (widget_class, TallyTestEditorRow, label);
  gtk_widget_class_bind_template_callback (widget_class, announce_change);
  gtk_widget_class_bind_template_callback (widget_class, edit_clicked_cb);
  gtk_widget_class_bind_template_callback (widget_class, remove_cb);
  gtk_widget_class_bind_template_callback (widget_class, title_clicked_cb);
}

static void
tally_test_editor_row_init (TallyTestEditorRow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

static void
fill_fields (TallyTestEditorRow *self, const TallyExpectation *expectation)
{
  g_autofree char *number = tally_expectation_format_number (expectation->number);
  g_autofree char *value = g_strconcat (number, expectation->percent ? "%" : "", NULL);
  g_autofree char *tolerance = tally_expectation_format_number (expectation->tolerance);
  gboolean is_number = expectation->kind == TALLY_EXPECT_NUMBER;

  gtk_editable_set_text (self->value, is_number || expectation->kind == TALLY_EXPECT_STEPS
                                          ? value
                                          : expectation->text);
  gtk_editable_set_text (self->tolerance, expectation->tolerance > 0 ? tolerance : "");
  gtk_editable_set_text (self->label, is_number ? expectation->text : "");
}

static TallyTestEditorRow *
new_row (TallyExpectationKind kind, const TallyExpectation *expectation)
{
  TallyTestEditorRow *self = g_object_new (TALLY_TYPE_TEST_EDITOR_ROW, NULL);
  GtkEditable *entries[] = { self->value, self->tolerance, self->label }, *wrong;
  const char *caption = fields[kind].caption != NULL ? _ (fields[kind].caption) : "";
  g_autoptr (TallyExpectation) read = NULL;

  self->kind = kind;
  if (expectation != NULL)
    fill_fields (self, expectation);
  read = read_fields (self, &wrong);
  describe (self, expectation ?: read);

  gtk_label_set_text (self->value_caption, caption);
  tally_set_accessible_name (GTK_WIDGET (self->value), "%s", caption);
  gtk_widget_set_visible (GTK_WIDGET (self->edit_button), *caption != '\0');
  gtk_widget_set_visible (self->tolerance_field, kind == TALLY_EXPECT_NUMBER);
  gtk_widget_set_visible (self->label_field, kind == TALLY_EXPECT_NUMBER);
  for (gsize i = 0; i < G_N_ELEMENTS (entries); i++)
    {
      gtk_entry_set_max_length (GTK_ENTRY (entries[i]), TALLY_EXPECT_MAX_CHARS);
      g_signal_connect_swapped (entries[i], "changed", G_CALLBACK (edited_cb), self);
    }

  return self;
}

TallyTestEditorRow *
tally_test_editor_row_new (const TallyExpectation *expectation, gboolean ticked, const char *note)
{
  TallyTestEditorRow *self = new_row (expectation->kind, expectation);

  gtk_check_button_set_active (self->check, ticked);
  set_text (self->note, note != NULL ? note : "");

  return self;
}

TallyTestEditorRow *
tally_test_editor_row_new_blank (TallyExpectationKind kind)
{
  return new_row (kind, NULL);
}

gboolean
tally_test_editor_row_is_ticked (TallyTestEditorRow *self)
{
  return gtk_check_button_get_active (self->check);
}

void
tally_test_editor_row_open (TallyTestEditorRow *self)
{
  gboolean has_fields = fields[self->kind].caption != NULL;

  gtk_toggle_button_set_active (self->edit_button, has_fields);
  gtk_widget_grab_focus (has_fields ? GTK_WIDGET (self->value) : GTK_WIDGET (self->check));
}

TallyExpectation *
tally_test_editor_row_dup_expectation (TallyTestEditorRow *self)
{
  GtkEditable *wrong;
  TallyExpectation *read = read_fields (self, &wrong);

  show_problem (self, wrong);
  if (wrong != NULL)
    {
      tally_test_editor_row_open (self);
      gtk_widget_grab_focus (GTK_WIDGET (wrong));
    }

  return read;
}
