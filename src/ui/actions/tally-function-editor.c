#include "config.h"

#include "ui/actions/tally-function-editor.h"

#include "run/tally-action-words.h"
#include "ui/actions/tally-form-rows.h"
#include "ui/tally-rows.h"

#include <glib/gi18n.h>

struct _TallyFunctionEditor
{
  TallyForm parent_instance;

  /* Template children */
  GtkEditable *name, *description;
  GtkSwitch *asks;
  AdwPreferencesGroup *parameters;
  GtkWidget *cards, *add_button;

  /* Owned */
  GHashTable *other_names;
  /* From an agent file, in place of parameters; or NULL. */
  JsonObject *input_schema;
};

G_DEFINE_FINAL_TYPE (TallyFunctionEditor, tally_function_editor, TALLY_TYPE_FORM)

/* The controls of one parameter, kept on their list. */
typedef struct
{
  GtkWidget *name, *description, *type;
  GtkSwitch *required;
} Card;

static guint saved_signal;

static Card *
add_card (TallyFunctionEditor *self, const TallyParameter *parameter)
{
  g_autoptr (GtkStringList) types = gtk_string_list_new (NULL);
  GtkWidget *list = tally_form_list_new ();
  Card *card = g_new (Card, 1);

  for (TallyParameterType type = 0; tally_parameter_types[type] != NULL; type++)
    gtk_string_list_append (types, tally_action_words_name_type (type));

  card->name = tally_form_entry_new (ADW_TYPE_ENTRY_ROW, _ ("Parameter name"), parameter->name);
  card->description =
      tally_form_entry_new (ADW_TYPE_ENTRY_ROW, _ ("What it means"), parameter->description);
  card->type = g_object_new (ADW_TYPE_COMBO_ROW, "title", _ ("Type"), "model", types, NULL);
  adw_combo_row_set_selected (ADW_COMBO_ROW (card->type), parameter->type);
  adw_entry_row_add_suffix (
      ADW_ENTRY_ROW (card->name),
      tally_form_remover_new (_ ("Remove this parameter"), list, self->add_button));

  gtk_list_box_append (GTK_LIST_BOX (list), card->name);
  gtk_list_box_append (GTK_LIST_BOX (list), card->description);
  gtk_list_box_append (GTK_LIST_BOX (list), card->type);
  gtk_list_box_append (
      GTK_LIST_BOX (list),
      tally_form_switch_new (_ ("Required"), parameter->required, &card->required));
  g_object_set_data_full (G_OBJECT (list), "card", card, g_free);
  gtk_box_insert_child_after (GTK_BOX (self->cards), list,
                              gtk_widget_get_prev_sibling (self->add_button));

  return card;
}

static void
add_cb (TallyFunctionEditor *self)
{
  tally_form_go_to (add_card (self, &(TallyParameter){ "", "", .required = TRUE })->name);
}

static gboolean
check_naming (gpointer row, const char *name, GHashTable *taken, gpointer description)
{
  return tally_form_check_length (row, TALLY_ACTION_MAX_NAME_CHARS)
         && tally_form_check (row, g_hash_table_contains (taken, name)
                                       ? _ ("This name is in use already.")
                                       : tally_action_name_find_fault (name))
         && tally_form_check_length (description, TALLY_ACTION_MAX_DESCRIPTION_CHARS);
}

static gboolean
read_parameters (TallyFunctionEditor *self, TallyFunction *function)
{
  g_autoptr (GHashTable) names = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autofree char *too_many = g_strdup_printf (_ ("A function can have up to %u parameters."),
                                               TALLY_FUNCTION_MAX_PARAMETERS);

  for (GtkWidget *list = gtk_widget_get_first_child (self->cards); list != self->add_button;
       list = gtk_widget_get_next_sibling (list))
    {
      const Card *card = g_object_get_data (G_OBJECT (list), "card");
      g_autofree char *name = tally_form_dup_text (card->name);
      const char *description = gtk_editable_get_text (GTK_EDITABLE (card->description));

      if (*name == '\0' && *description == '\0')
        continue;
      if (function->parameters->len == TALLY_FUNCTION_MAX_PARAMETERS)
        return tally_form_check (card->name, too_many);
      if (!check_naming (card->name, name, names, card->description))
        return FALSE;

      tally_function_add_parameter (function, name, description,
                                    adw_combo_row_get_selected (ADW_COMBO_ROW (card->type)),
                                    gtk_switch_get_active (card->required));
      g_hash_table_add (names, g_steal_pointer (&name));
    }

  return TRUE;
}

static void
tally_function_editor_accepted (TallyForm *form)
{
  TallyFunctionEditor *self = TALLY_FUNCTION_EDITOR (form);
  g_autofree char *name = tally_form_dup_text (self->name);
  g_autoptr (TallyFunction) function =
      tally_function_new (name, gtk_editable_get_text (self->description));

  if (!check_naming (self->name, name, self->other_names, self->description)
      || !read_parameters (self, function))
    return;

  function->needs_consent = gtk_switch_get_active (self->asks);
  function->input_schema = g_steal_pointer (&self->input_schema);
  g_signal_emit (self, saved_signal, 0, function);
  tally_form_finish (form);
}

static void
tally_function_editor_finalize (GObject *object)
{
  TallyFunctionEditor *self = TALLY_FUNCTION_EDITOR (object);

  g_hash_table_unref (self->other_names);
  g_clear_pointer (&self->input_schema, json_object_unref);

  G_OBJECT_CLASS (tally_function_editor_parent_class)->finalize (object);
}

static void
tally_function_editor_class_init (TallyFunctionEditorClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = tally_function_editor_finalize;
  TALLY_FORM_CLASS (klass)->accepted = tally_function_editor_accepted;

  saved_signal = g_signal_new ("saved", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                               NULL, G_TYPE_NONE, 1, G_TYPE_POINTER);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               TALLY_ACTIONS_TEMPLATE ("tally-function-editor"));
  gtk_widget_class_bind_template_child (widget_class, TallyFunctionEditor, name);
  gtk_widget_class_bind_template_child (widget_class, TallyFunctionEditor, description);
  gtk_widget_class_bind_template_child (widget_class, TallyFunctionEditor, asks);
  gtk_widget_class_bind_template_child (widget_class, TallyFunctionEditor, parameters);
  gtk_widget_class_bind_template_child (widget_class, TallyFunctionEditor, cards);
  gtk_widget_class_bind_template_child (widget_class, TallyFunctionEditor, add_button);
  gtk_widget_class_bind_template_callback (widget_class, add_cb);
}

static void
tally_function_editor_init (TallyFunctionEditor *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  tally_row_name_buttons (GTK_WIDGET (self));

  self->other_names = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
}

static void
load (TallyFunctionEditor *self, const TallyFunction *function)
{
  gtk_window_set_title (GTK_WINDOW (self), _ ("Function"));
  gtk_editable_set_text (self->name, function->name);
  gtk_editable_set_text (self->description, function->description);
  gtk_switch_set_active (self->asks, function->needs_consent);

  for (guint i = 0; i < function->parameters->len; i++)
    add_card (self, function->parameters->pdata[i]);

  if (function->input_schema != NULL)
    {
      self->input_schema = json_object_ref (function->input_schema);
      gtk_widget_set_visible (self->cards, FALSE);
      adw_preferences_group_set_description (
          self->parameters,
          _ ("They came as a JSON Schema in the agent file, and stay as they are."));
    }
}

TallyFunctionEditor *
tally_function_editor_show (GtkWidget *widget, GPtrArray *functions, guint position)
{
  TallyFunctionEditor *self = g_object_new (TALLY_TYPE_FUNCTION_EDITOR, NULL);

  for (guint i = 0; i < functions->len; i++)
    {
      const TallyFunction *function = functions->pdata[i];

      if (i == position)
        load (self, function);
      else
        g_hash_table_add (self->other_names, g_strdup (function->name));
    }

  tally_form_present (TALLY_FORM (self), widget,
                      position < functions->len ? NULL : GTK_WIDGET (self->name));
  return self;
}
