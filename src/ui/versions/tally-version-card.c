#include "config.h"

#include "ui/versions/tally-version-card.h"

#include "ui/chat/tally-chat-widgets.h"

#include <glib/gi18n.h>

struct _TallyVersionCard
{
  GtkListBoxRow parent_instance;

  /* Template children */
  GtkLabel *title;
  GtkLabel *date;
  GtkWidget *chat_button;
  GtkMenuButton *menu_button;
  GtkLabel *note;
  GtkWidget *tags;

  /* Owned */
  GPtrArray *aliases;

  guint number;
};

G_DEFINE_FINAL_TYPE (TallyVersionCard, tally_version_card, GTK_TYPE_LIST_BOX_ROW)

static void
add_item (GMenu *menu, const char *label, const char *action, GVariant *target)
{
  g_autoptr (GString) escaped = g_string_new (label);
  g_autoptr (GMenuItem) item = NULL;

  /* A single one would be taken for a mnemonic. */
  g_string_replace (escaped, "_", "__", 0);
  item = g_menu_item_new (escaped->str, NULL);
  g_menu_item_set_action_and_target_value (item, action, target);
  g_menu_append_item (menu, item);
}

static void
create_menu_cb (GtkMenuButton *button, gpointer user_data)
{
  TallyVersionCard *self = user_data;
  g_autoptr (GMenu) menu = g_menu_new ();
  g_autoptr (GMenu) naming = g_menu_new ();

  add_item (menu, _ ("Compare…"), "version.compare", g_variant_new_uint32 (self->number));
  add_item (menu, _ ("Restore into the draft"), "version.restore",
            g_variant_new_uint32 (self->number));
  add_item (menu, _ ("Export…"), "version.export", g_variant_new_uint32 (self->number));
  add_item (naming, _ ("Add an alias…"), "version.name", g_variant_new_uint32 (self->number));
  for (guint i = 0; i < self->aliases->len; i++)
    {
      const TallyAlias *alias = self->aliases->pdata[i];
      g_autofree char *label = g_strdup_printf (_ ("Move “%s” here"), alias->name);

      if (alias->number != self->number)
        add_item (naming, label, "version.set-alias",
                  g_variant_new ("(su)", alias->name, self->number));
    }

  g_menu_append_section (menu, NULL, G_MENU_MODEL (naming));
  gtk_menu_button_set_menu_model (button, G_MENU_MODEL (menu));
}

static GtkWidget *
create_tag (const TallyAlias *alias)
{
  GtkWidget *box = g_object_new (GTK_TYPE_BOX, "halign", GTK_ALIGN_START, NULL);
  GtkWidget *button = gtk_button_new_from_icon_name ("window-close-symbolic");

  gtk_widget_add_css_class (box, "alias");
  gtk_widget_add_css_class (button, "flat");
  gtk_widget_add_css_class (button, "circular");
  gtk_widget_set_tooltip_text (button, _ ("Remove the alias"));
  tally_set_accessible_name (button, _ ("Remove the alias “%s”"), alias->name);
  gtk_actionable_set_action_target (GTK_ACTIONABLE (button), "(su)", alias->name, alias->number);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (button), "version.remove-alias");
  gtk_box_append (GTK_BOX (box), g_object_new (GTK_TYPE_LABEL, "label", alias->name, "ellipsize",
                                               PANGO_ELLIPSIZE_END, NULL));
  gtk_box_append (GTK_BOX (box), button);

  return g_object_new (GTK_TYPE_FLOW_BOX_CHILD, "child", box, "focusable", FALSE, NULL);
}

static void
tally_version_card_finalize (GObject *object)
{
  g_clear_pointer (&TALLY_VERSION_CARD (object)->aliases, g_ptr_array_unref);

  G_OBJECT_CLASS (tally_version_card_parent_class)->finalize (object);
}

static void
tally_version_card_class_init (TallyVersionCardClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = tally_version_card_finalize;

  gtk_widget_class_set_template_from_resource (widget_class, TALLY_RESOURCE_PATH
                                               "/versions/tally-version-card.ui");
  gtk_widget_class_bind_template_child (widget_class, TallyVersionCard, title);
  gtk_widget_class_bind_template_child (widget_class, TallyVersionCard, date);
  gtk_widget_class_bind_template_child (widget_class, TallyVersionCard, chat_button);
  gtk_widget_class_bind_template_child (widget_class, TallyVersionCard, menu_button);
  gtk_widget_class_bind_template_child (widget_class, TallyVersionCard, note);
  gtk_widget_class_bind_template_child (widget_class, TallyVersionCard, tags);
}

static void
tally_version_card_init (TallyVersionCard *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));

  gtk_menu_button_set_create_popup_func (self->menu_button, create_menu_cb, self, NULL);
}

TallyVersionCard *
tally_version_card_new (const TallyVersion *version)
{
  TallyVersionCard *self = g_object_new (TALLY_TYPE_VERSION_CARD, NULL);
  g_autofree char *title = g_strdup_printf (_ ("Version %u"), version->number);
  g_autoptr (GDateTime) time =
      g_date_time_new_from_unix_local (version->published_us / G_USEC_PER_SEC);
  g_autofree char *date = time != NULL ? g_date_time_format (time, "%F %R") : g_strdup ("");

  self->number = version->number;
  gtk_label_set_text (self->title, title);
  gtk_label_set_text (self->date, date);
  gtk_label_set_text (self->note, version->note);
  gtk_widget_set_visible (GTK_WIDGET (self->note), *version->note != '\0');
  gtk_actionable_set_action_target (GTK_ACTIONABLE (self->chat_button), "u", self->number);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (self->chat_button), "version.chat");
  tally_set_accessible_name (self->chat_button, _ ("Chat with version %u"), self->number);
  tally_set_accessible_name (GTK_WIDGET (self->menu_button), _ ("More for version %u"),
                             self->number);
  tally_set_accessible_name (gtk_widget_get_first_child (GTK_WIDGET (self->menu_button)),
                             _ ("More for version %u"), self->number);

  return self;
}

void
tally_version_card_set_aliases (TallyVersionCard *self, GPtrArray *aliases)
{
  GtkWidget *tag;

  g_clear_pointer (&self->aliases, g_ptr_array_unref);
  self->aliases = g_ptr_array_ref (aliases);

  if (gtk_widget_get_focus_child (self->tags) != NULL)
    gtk_widget_grab_focus (GTK_WIDGET (self->menu_button));
  while ((tag = gtk_widget_get_first_child (self->tags)) != NULL)
    gtk_flow_box_remove (GTK_FLOW_BOX (self->tags), tag);

  for (guint i = 0; i < aliases->len; i++)
    if (((TallyAlias *) aliases->pdata[i])->number == self->number)
      gtk_flow_box_append (GTK_FLOW_BOX (self->tags), create_tag (aliases->pdata[i]));
  gtk_widget_set_visible (self->tags, gtk_widget_get_first_child (self->tags) != NULL);
}
