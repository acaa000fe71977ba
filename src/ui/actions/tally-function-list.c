#include "config.h"

#include "ui/actions/tally-function-list.h"

#include "base/tally-text.h"
#include "run/tally-action-words.h"
#include "ui/actions/tally-form-rows.h"
#include "ui/actions/tally-function-editor.h"
#include "ui/chat/tally-chat-widgets.h"
#include "ui/tally-rows.h"
#include "ui/tally-undo.h"

#include <glib/gi18n.h>

#define MAX_NAME_CHARS 32

struct _TallyFunctionList
{
  AdwPreferencesGroup parent_instance;

  /* Template children */
  GtkListBox *list;
  GtkWidget *add_button;

  /* Owned: a TallyFunction for each row. */
  GPtrArray *functions;

  /* The position of the one that is open in its dialog. */
  guint edited;
};

G_DEFINE_FINAL_TYPE (TallyFunctionList, tally_function_list, ADW_TYPE_PREFERENCES_GROUP)

static guint try_signal;

static void insert (TallyFunctionList *self, guint position, const TallyFunction *function);

static guint
find_position (GtkWidget *button)
{
  return gtk_list_box_row_get_index (
      GTK_LIST_BOX_ROW (gtk_widget_get_ancestor (button, GTK_TYPE_LIST_BOX_ROW)));
}

static TallyFunction *
take_out (TallyFunctionList *self, guint position)
{
  gtk_widget_grab_focus (self->add_button);
  gtk_list_box_remove (self->list,
                       GTK_WIDGET (gtk_list_box_get_row_at_index (self->list, (int) position)));

  return g_ptr_array_steal_index (self->functions, position);
}

static void
edited_cb (TallyFunctionList *self, const TallyFunction *function)
{
  if (self->edited < self->functions->len)
    tally_function_free (take_out (self, self->edited));
  insert (self, self->edited, function);
  tally_form_go_to (GTK_WIDGET (gtk_list_box_get_row_at_index (self->list, (int) self->edited)));
  tally_form_mark_changed (GTK_WIDGET (self));
}

static void
edit (TallyFunctionList *self, guint position)
{
  self->edited = position;
  g_signal_connect_object (
      tally_function_editor_show (GTK_WIDGET (self), self->functions, position), "saved",
      G_CALLBACK (edited_cb), self, G_CONNECT_SWAPPED);
}

static void
add_cb (TallyFunctionList *self)
{
  edit (self, self->functions->len);
}

static void
edit_cb (GtkWidget *button, TallyFunctionList *self)
{
  edit (self, find_position (button));
}

static void
try_cb (GtkWidget *button, TallyFunctionList *self)
{
  g_signal_emit (self, try_signal, 0, self->functions->pdata[find_position (button)]);
}

static void
undo_cb (GObject *toast, TallyFunctionList *self)
{
  insert (self,
          MIN (GPOINTER_TO_UINT (g_object_get_data (toast, "position")), self->functions->len),
          g_object_get_data (toast, "function"));
}

static void
remove_cb (GtkWidget *button, TallyFunctionList *self)
{
  guint position = find_position (button);
  TallyFunction *function = take_out (self, position);
  g_autofree char *shown = tally_text_shorten (function->name, MAX_NAME_CHARS);
  g_autofree char *text = g_strdup_printf (_ ("Removed “%s”"), shown);
  AdwToast *toast = tally_undo_offer (tally_form_get_toast_overlay (GTK_WIDGET (self)), text);

  g_object_set_data_full (G_OBJECT (toast), "function", function,
                          (GDestroyNotify) tally_function_free);
  g_object_set_data (G_OBJECT (toast), "position", GUINT_TO_POINTER (position));
  g_signal_connect_object (toast, "button-clicked", G_CALLBACK (undo_cb), self, 0);
  tally_form_mark_changed (GTK_WIDGET (self));
}

static GtkWidget *
add_button (TallyFunctionList *self,
            AdwActionRow *row,
            const char *icon,
            const char *label,
            void (*clicked) (GtkWidget *button, TallyFunctionList *self))
{
  GtkWidget *button = tally_form_button_new (icon, label);

  g_signal_connect (button, "clicked", G_CALLBACK (clicked), self);
  adw_action_row_add_suffix (row, button);

  return button;
}

static void
insert (TallyFunctionList *self, guint position, const TallyFunction *function)
{
  AdwActionRow *row =
      tally_plain_row_new (function->name, tally_action_words_name_consent (function));
  GtkWidget *try_button = add_button (self, row, NULL, _ ("Try…"), try_cb);
  GtkWidget *edit_button = add_button (self, row, "document-edit-symbolic", _ ("Edit"), edit_cb);
  GtkWidget *remove_button = add_button (self, row, "user-trash-symbolic", _ ("Remove"), remove_cb);

  tally_set_accessible_name (try_button, _ ("Try %s"), function->name);
  tally_set_accessible_name (edit_button, _ ("Edit %s"), function->name);
  tally_set_accessible_name (remove_button, _ ("Remove %s"), function->name);

  g_ptr_array_insert (self->functions, (int) position, tally_function_copy (function));
  gtk_list_box_insert (self->list, GTK_WIDGET (row), (int) position);
}

static void
tally_function_list_finalize (GObject *object)
{
  g_ptr_array_unref (TALLY_FUNCTION_LIST (object)->functions);

  G_OBJECT_CLASS (tally_function_list_parent_class)->finalize (object);
}

static void
tally_function_list_class_init (TallyFunctionListClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = tally_function_list_finalize;

  try_signal = g_signal_new ("try", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                             NULL, G_TYPE_NONE, 1, G_TYPE_POINTER);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               TALLY_ACTIONS_TEMPLATE ("tally-function-list"));
  gtk_widget_class_bind_template_child (widget_class, TallyFunctionList, list);
  gtk_widget_class_bind_template_child (widget_class, TallyFunctionList, add_button);
  gtk_widget_class_bind_template_callback (widget_class, add_cb);
}

static void
tally_function_list_init (TallyFunctionList *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));

  self->functions = g_ptr_array_new_with_free_func ((GDestroyNotify) tally_function_free);
}

void
tally_function_list_load (TallyFunctionList *self, GPtrArray *functions)
{
  for (guint i = 0; i < functions->len; i++)
    insert (self, i, functions->pdata[i]);
}

void
tally_function_list_copy_all (TallyFunctionList *self, GPtrArray *functions)
{
  for (guint i = 0; i < self->functions->len; i++)
    g_ptr_array_add (functions, tally_function_copy (self->functions->pdata[i]));
}
