#include "config.h"

#include "ui/actions/tally-argument-row.h"

#include "base/tally-text.h"
#include "ui/actions/tally-form-rows.h"
#include "ui/chat/tally-chat-widgets.h"

#include <glib/gi18n.h>

#define MAX_HINT_CHARS 400
#define TEXT_HEIGHT_PX 60

static const char *
name_kind (const TallyInput *input)
{
  if (input->is_list)
    return _ ("One item on each line");

  switch (input->kind)
    {
    case TALLY_INPUT_NUMBER:
      return _ ("Number");
    case TALLY_INPUT_INTEGER:
      return _ ("Whole number");
    case TALLY_INPUT_JSON:
      return "JSON";
    case TALLY_INPUT_TEXT:
    case TALLY_INPUT_CHOICE:
    case TALLY_INPUT_ANY:
    default:
      return NULL;
    }
}

static GtkWidget *
new_hint (const TallyInput *input)
{
  g_autofree char *clean = tally_text_sanitize (input->description, -1);
  g_autofree char *description = tally_text_shorten (clean, MAX_HINT_CHARS);
  g_autoptr (GString) text = g_string_new (input->required ? _ ("Required") : _ ("Optional"));
  GtkWidget *label;

  if (name_kind (input) != NULL)
    g_string_append_printf (text, " · %s", name_kind (input));
  if (*description != '\0')
    g_string_append_printf (text, " · %s", description);

  label = tally_text_label_new (text->str, "caption");
  gtk_label_set_selectable (GTK_LABEL (label), FALSE);
  gtk_widget_add_css_class (label, "form-hint");
  return label;
}

static GtkWidget *
new_choice (const TallyInput *input, const char *text)
{
  g_autoptr (GtkStringList) choices =
      gtk_string_list_new ((const char *[]){ _ ("Not given"), NULL });
  AdwComboRow *row = g_object_new (ADW_TYPE_COMBO_ROW, "use-markup", FALSE, "model", choices, NULL);

  adw_preferences_row_set_title (ADW_PREFERENCES_ROW (row), input->name);
  for (guint i = 0; input->choices[i] != NULL; i++)
    {
      gtk_string_list_append (choices, input->choices[i]);
      if (g_str_equal (input->choices[i], text))
        adw_combo_row_set_selected (row, i + 1);
    }

  return GTK_WIDGET (row);
}

static GtkWidget *
new_lines (const TallyInput *input, const char *text)
{
  GtkTextView *view =
      g_object_new (GTK_TYPE_TEXT_VIEW, "accepts-tab", FALSE, "wrap-mode", GTK_WRAP_WORD_CHAR,
                    "monospace", !input->is_list, "height-request", TEXT_HEIGHT_PX, NULL);
  GtkWidget *row = tally_form_captioned_new (input->name, GTK_WIDGET (view));

  gtk_text_buffer_set_text (gtk_text_view_get_buffer (view), text, -1);
  g_object_set_data (G_OBJECT (row), "buffer", gtk_text_view_get_buffer (view));
  g_signal_connect_object (gtk_text_view_get_buffer (view), "changed",
                           G_CALLBACK (tally_form_withdraw_advice), row, G_CONNECT_SWAPPED);

  return row;
}

GtkWidget *
tally_argument_row_add (GtkBox *box, const TallyInput *input, const char *text)
{
  GtkWidget *list = tally_form_list_new ();
  GtkWidget *row;

  if (input->kind == TALLY_INPUT_CHOICE)
    row = new_choice (input, text);
  else if (input->is_list || input->kind == TALLY_INPUT_JSON)
    row = new_lines (input, text);
  else
    row = tally_form_entry_new (ADW_TYPE_ENTRY_ROW, input->name, text);

  gtk_list_box_append (GTK_LIST_BOX (list), row);
  tally_box_append_and_show (box, list);
  gtk_box_append (box, new_hint (input));

  return row;
}

char *
tally_argument_row_dup_text (GtkWidget *row)
{
  char *text = NULL;

  if (!ADW_IS_COMBO_ROW (row))
    g_object_get (g_object_get_data (G_OBJECT (row), "buffer") ?: row, "text", &text, NULL);
  else if (adw_combo_row_get_selected (ADW_COMBO_ROW (row)) > 0)
    g_object_get (adw_combo_row_get_selected_item (ADW_COMBO_ROW (row)), "string", &text, NULL);

  return text ?: g_strdup ("");
}
