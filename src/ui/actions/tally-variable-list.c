#include "config.h"

#include "ui/actions/tally-variable-list.h"

#include "ui/actions/tally-form-rows.h"
#include "ui/actions/tally-form.h"
#include "ui/actions/tally-secret-fields.h"

#include <glib/gi18n.h>

struct _TallyVariableList
{
  GtkBox parent_instance;

  /* Template children */
  GtkWidget *buttons, *add_button;
};

G_DEFINE_FINAL_TYPE (TallyVariableList, tally_variable_list, GTK_TYPE_BOX)

/* Each child before the buttons is a card, with its two rows as "name" and "value". */
static GtkEditable *
get_row (GtkWidget *card, const char *which)
{
  return g_object_get_data (G_OBJECT (card), which);
}

static GtkWidget *
add_card (TallyVariableList *self, const char *name, const char *value, gboolean is_secret)
{
  GtkWidget *card = tally_form_list_new ();
  GtkWidget *name_row = tally_form_entry_new (
      ADW_TYPE_ENTRY_ROW, is_secret ? _ ("Secret variable") : _ ("Variable"), name);
  GtkWidget *value_row =
      is_secret
          ? tally_form_entry_new (ADW_TYPE_PASSWORD_ENTRY_ROW,
                                  *name != '\0' ? _ ("New value, if any") : _ ("Secret value"), "")
          : tally_form_entry_new (ADW_TYPE_ENTRY_ROW, _ ("Value"), value);

  adw_entry_row_add_suffix (
      ADW_ENTRY_ROW (name_row),
      tally_form_remover_new (_ ("Remove this variable"), card, self->add_button));
  gtk_list_box_append (GTK_LIST_BOX (card), name_row);
  gtk_list_box_append (GTK_LIST_BOX (card), value_row);
  g_object_set_data (G_OBJECT (card), "name", name_row);
  g_object_set_data (G_OBJECT (card), "value", value_row);
  gtk_box_insert_child_after (GTK_BOX (self), card, gtk_widget_get_prev_sibling (self->buttons));

  return name_row;
}

static void
add_cb (GtkWidget *widget, const char *action, GVariant *is_secret)
{
  tally_form_go_to (
      add_card (TALLY_VARIABLE_LIST (widget), "", "", g_variant_get_boolean (is_secret)));
}

static void
tally_variable_list_class_init (TallyVariableListClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_install_action (widget_class, "variables.add", "b", add_cb);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               TALLY_ACTIONS_TEMPLATE ("tally-variable-list"));
  gtk_widget_class_bind_template_child (widget_class, TallyVariableList, buttons);
  gtk_widget_class_bind_template_child (widget_class, TallyVariableList, add_button);
}

static void
tally_variable_list_init (TallyVariableList *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
tally_variable_list_load (TallyVariableList *self, const TallyActionGroup *group)
{
  for (char **variable = group->environment; *variable != NULL; variable++)
    {
      g_auto (GStrv) parts = g_strsplit (*variable, "=", 2);

      add_card (self, parts[0], parts[1], FALSE);
    }

  for (char **name = group->secrets; *name != NULL; name++)
    add_card (self, *name, "", TRUE);
}

gboolean
tally_variable_list_read (TallyVariableList *self, TallyActionGroup *group)
{
  g_autoptr (GHashTable) names = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GStrvBuilder) plain = g_strv_builder_new ();
  g_autoptr (GStrvBuilder) secret = g_strv_builder_new ();

  for (GtkWidget *card = gtk_widget_get_first_child (GTK_WIDGET (self)); card != self->buttons;
       card = gtk_widget_get_next_sibling (card))
    {
      GtkEditable *row = get_row (card, "name");
      g_autofree char *name = tally_form_dup_text (row);
      const char *value = gtk_editable_get_text (get_row (card, "value"));
      g_autofree char *variable = g_strconcat (name, "=", value, NULL);

      if (*name == '\0' && *value == '\0')
        continue;
      if (!tally_form_check (row, tally_action_variable_find_fault (name))
          || (!g_hash_table_add (names, g_strdup (name))
              && !tally_form_check (row, _ ("This name is in use already."))))
        return FALSE;

      if (ADW_IS_PASSWORD_ENTRY_ROW (get_row (card, "value")))
        g_strv_builder_add (secret, name);
      else
        g_strv_builder_add (plain, variable);
    }

  g_strfreev (group->environment);
  g_strfreev (group->secrets);
  group->environment = g_strv_builder_end (plain);
  group->secrets = g_strv_builder_end (secret);
  return TRUE;
}

void
tally_variable_list_add_secrets (TallyVariableList *self, GArray *fields)
{
  for (GtkWidget *card = gtk_widget_get_first_child (GTK_WIDGET (self)); card != self->buttons;
       card = gtk_widget_get_next_sibling (card))
    {
      g_autofree char *name = tally_form_dup_text (get_row (card, "name"));

      if (*name != '\0' && ADW_IS_PASSWORD_ENTRY_ROW (get_row (card, "value")))
        tally_secret_fields_add (fields, name, get_row (card, "value"));
    }
}
