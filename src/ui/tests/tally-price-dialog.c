#include "config.h"

#include "ui/tests/tally-price-dialog.h"

#include "base/tally-files.h"
#include "base/tally-text.h"
#include "model/tally-model.h"
#include "ui/tally-alerts.h"
#include "ui/tally-rows.h"

#include <glib/gi18n.h>

typedef struct
{
  const TallyModelChoice *model;
  GtkEditable *input, *output, *currency;
} Form;

struct _TallyPriceDialog
{
  AdwWindow parent_instance;

  /* Template children */
  GtkLabel *problem;
  GtkBox *groups;

  /* Owned */
  TallyResults *results;

  Form forms[TALLY_RUN_MAX_COLUMNS];
  guint n_forms;
};

G_DEFINE_FINAL_TYPE (TallyPriceDialog, tally_price_dialog, ADW_TYPE_WINDOW)

static GtkEditable *
add_entry (AdwPreferencesGroup *group, const char *title, const char *text)
{
  GtkWidget *row = g_object_new (ADW_TYPE_ENTRY_ROW, "title", title, "text", text, NULL);

  adw_preferences_group_add (group, row);
  tally_row_name_buttons (row);

  return GTK_EDITABLE (row);
}

static void
add_form (TallyPriceDialog *self, const TallyModelChoice *model, const TallyPrice *price)
{
  g_autofree char *name = tally_model_dup_title (model);
  g_autofree char *title = g_markup_escape_text (name, -1);
  g_autofree char *address = g_markup_escape_text (tally_model_choice_get_address (model), -1);
  g_autofree char *input =
      price != NULL ? tally_expectation_format_number (price->input) : g_strdup ("");
  g_autofree char *output =
      price != NULL ? tally_expectation_format_number (price->output) : g_strdup ("");
  AdwPreferencesGroup *group =
      g_object_new (ADW_TYPE_PREFERENCES_GROUP, "title", title, "description", address, NULL);
  Form *form = &self->forms[self->n_forms++];

  form->model = model;
  form->input = add_entry (group, _ ("Price of input"), input);
  form->output = add_entry (group, _ ("Price of output"), output);
  form->currency = add_entry (group, _ ("Currency"), price != NULL ? price->currency : "$");
  gtk_box_append (self->groups, GTK_WIDGET (group));
}

static gboolean
has_form (TallyPriceDialog *self, const TallyModelChoice *model)
{
  for (guint i = 0; i < self->n_forms; i++)
    {
      const TallyModelChoice *other = self->forms[i].model;

      if (other->provider == model->provider && g_str_equal (other->model, model->model)
          && g_str_equal (tally_model_choice_get_address (other),
                          tally_model_choice_get_address (model)))
        return TRUE;
    }

  return FALSE;
}

static gboolean
read_amount (GtkEditable *entry, double *amount, GError **error)
{
  if (tally_expectation_parse_number (gtk_editable_get_text (entry), amount))
    return TRUE;

  gtk_widget_grab_focus (GTK_WIDGET (entry));
  g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA, _ ("“%s” needs a number, such as 2.5."),
               adw_preferences_row_get_title (ADW_PREFERENCES_ROW (entry)));
  return FALSE;
}

static gboolean
save_form (TallyPriceDialog *self, const Form *form, GError **error)
{
  TallyStore *store = tally_results_get_store (self->results);
  g_autofree char *currency = g_strstrip (g_strdup (gtk_editable_get_text (form->currency)));
  TallyPrice price = { .currency = currency };

  if (tally_text_is_blank (gtk_editable_get_text (form->input))
      && tally_text_is_blank (gtk_editable_get_text (form->output)))
    return tally_store_save_price (store, form->model, NULL, error);

  return read_amount (form->input, &price.input, error)
         && read_amount (form->output, &price.output, error)
         && tally_store_save_price (store, form->model, &price, error);
}

static void
save_cb (TallyPriceDialog *self)
{
  g_autoptr (GError) error = NULL;

  for (guint i = 0; error == NULL && i < self->n_forms; i++)
    save_form (self, &self->forms[i], &error);
  tally_results_reload_prices (self->results);

  if (error == NULL)
    {
      gtk_window_close (GTK_WINDOW (self));
      return;
    }

  gtk_label_set_text (self->problem, error->message);
  gtk_widget_set_visible (GTK_WIDGET (self->problem), TRUE);
}

static void
tally_price_dialog_dispose (GObject *object)
{
  TallyPriceDialog *self = TALLY_PRICE_DIALOG (object);

  g_clear_object (&self->results);

  G_OBJECT_CLASS (tally_price_dialog_parent_class)->dispose (object);
}

static void
tally_price_dialog_class_init (TallyPriceDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tally_price_dialog_dispose;

  gtk_widget_class_set_template_from_resource (widget_class,
                                               TALLY_RESOURCE_PATH "/tests/tally-price-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, TallyPriceDialog, problem);
  gtk_widget_class_bind_template_child (widget_class, TallyPriceDialog, groups);
  gtk_widget_class_bind_template_callback (widget_class, save_cb);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
}

static void
tally_price_dialog_init (TallyPriceDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
tally_price_dialog_show (GtkWindow *parent, TallyResults *results)
{
  TallyPriceDialog *self = g_object_new (TALLY_TYPE_PRICE_DIALOG, "transient-for", parent, NULL);
  TallyTestRun *run = tally_results_get_run (results);

  self->results = g_object_ref (results);
  for (guint i = 0; i < tally_test_run_get_n_columns (run); i++)
    {
      const TallyModelChoice *model =
          tally_agent_get_model (tally_test_run_get_column (run, i)->agent);

      if (!has_form (self, model))
        add_form (self, model, tally_results_get_price (results, i));
    }

  tally_present_dialog (GTK_WINDOW (self));
  gtk_widget_grab_focus (GTK_WIDGET (self->forms[0].input));
}
