#include "config.h"

#include "ui/tests/tally-short-list.h"

#include "base/tally-files.h"
#include "ui/chat/tally-chat-widgets.h"
#include "ui/tally-rows.h"

#define FIRST_ROWS 6
#define MORE_ROWS 50

struct _TallyShortList
{
  GtkBox parent_instance;

  /* Template children */
  GtkListBox *list;
  GtkWidget *more_button;

  /* Owned */
  GPtrArray *items;

  TallyRowFunc create_row;
  gpointer user_data;
  guint n_rows, n_wanted;
};

G_DEFINE_FINAL_TYPE (TallyShortList, tally_short_list, GTK_TYPE_BOX)

static void
fill (TallyShortList *self)
{
  for (; self->n_rows < MIN (self->n_wanted, self->items->len); self->n_rows++)
    gtk_list_box_append (self->list,
                         self->create_row (self->items->pdata[self->n_rows], self->user_data));

  gtk_widget_set_visible (self->more_button, self->n_rows < self->items->len);
  gtk_widget_set_visible (GTK_WIDGET (self), self->n_rows > 0);
}

static void
more_cb (TallyShortList *self)
{
  self->n_wanted += MORE_ROWS;
  tally_short_list_focus (self, self->n_rows);
}

static void
tally_short_list_dispose (GObject *object)
{
  TallyShortList *self = TALLY_SHORT_LIST (object);

  g_clear_pointer (&self->items, g_ptr_array_unref);

  G_OBJECT_CLASS (tally_short_list_parent_class)->dispose (object);
}

static void
tally_short_list_class_init (TallyShortListClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tally_short_list_dispose;

  gtk_widget_class_set_template_from_resource (widget_class,
                                               TALLY_RESOURCE_PATH "/tests/tally-short-list.ui");
  gtk_widget_class_bind_template_child (widget_class, TallyShortList, list);
  gtk_widget_class_bind_template_child (widget_class, TallyShortList, more_button);
  gtk_widget_class_bind_template_callback (widget_class, more_cb);
}

static void
tally_short_list_init (TallyShortList *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->n_wanted = FIRST_ROWS;
}

void
tally_short_list_set_items (TallyShortList *self,
                            GPtrArray *items,
                            TallyRowFunc create_row,
                            gpointer user_data)
{
  GtkWidget *focus = gtk_widget_get_focus_child (GTK_WIDGET (self->list));
  int place = focus != NULL ? gtk_list_box_row_get_index (GTK_LIST_BOX_ROW (focus)) : -1;

  if (focus != NULL)
    gtk_root_set_focus (gtk_widget_get_root (focus), NULL);
  tally_list_box_clear (self->list);

  g_clear_pointer (&self->items, g_ptr_array_unref);
  self->items = g_ptr_array_ref (items);
  self->create_row = create_row;
  self->user_data = user_data;
  self->n_rows = 0;
  fill (self);

  if (place >= 0 && items->len > 0)
    tally_short_list_focus (self, MIN ((guint) place, items->len - 1));
}

void
tally_short_list_focus (TallyShortList *self, guint index)
{
  self->n_wanted = MAX (self->n_wanted, index + 1);
  fill (self);
  gtk_widget_grab_focus (GTK_WIDGET (gtk_list_box_get_row_at_index (self->list, (int) index)));
}

GtkWidget *
tally_row_add_button (
    AdwActionRow *row, const char *icon_name, char *name, const char *action, const char *id)
{
  GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, "icon-name", icon_name, "tooltip-text", name,
                                    "has-frame", FALSE, "valign", GTK_ALIGN_CENTER, "action-target",
                                    g_variant_new_string (id), "action-name", action, NULL);

  tally_set_accessible_name (button, "%s", name);
  adw_action_row_add_suffix (row, button);
  g_free (name);

  return button;
}

void
tally_row_set_main_button (AdwActionRow *row, GtkWidget *button)
{
  adw_action_row_set_activatable_widget (row, button);
  gtk_accessible_reset_relation (GTK_ACCESSIBLE (button), GTK_ACCESSIBLE_RELATION_LABELLED_BY);
}
