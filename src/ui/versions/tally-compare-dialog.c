#include "config.h"

#include "ui/versions/tally-compare-dialog.h"

#include "base/tally-files.h"
#include "ui/tally-alerts.h"
#include "ui/versions/tally-changes-view.h"

#include <glib/gi18n.h>

struct _TallyCompareDialog
{
  AdwWindow parent_instance;

  /* Template children */
  GtkDropDown *before;
  GtkDropDown *after;
  TallyChangesView *changes;

  /* Owned: the TallyAgents on offer, which are the draft and then the versions, latest first. */
  GPtrArray *agents;
};

G_DEFINE_FINAL_TYPE (TallyCompareDialog, tally_compare_dialog, ADW_TYPE_WINDOW)

static void
update (TallyCompareDialog *self)
{
  guint before = gtk_drop_down_get_selected (self->before);
  guint after = gtk_drop_down_get_selected (self->after);

  if (before < self->agents->len && after < self->agents->len)
    tally_changes_view_compare (self->changes, self->agents->pdata[before],
                                self->agents->pdata[after]);
}

static void
offer (TallyCompareDialog *self, GtkDropDown *drop_down, GtkStringList *names, guint selected)
{
  gtk_drop_down_set_model (drop_down, G_LIST_MODEL (names));
  gtk_drop_down_set_selected (drop_down, selected);
  g_signal_connect_object (drop_down, "notify::selected", G_CALLBACK (update), self,
                           G_CONNECT_SWAPPED);
}

static void
tally_compare_dialog_finalize (GObject *object)
{
  g_ptr_array_unref (TALLY_COMPARE_DIALOG (object)->agents);

  G_OBJECT_CLASS (tally_compare_dialog_parent_class)->finalize (object);
}

static void
tally_compare_dialog_class_init (TallyCompareDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = tally_compare_dialog_finalize;

  g_type_ensure (TALLY_TYPE_CHANGES_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class, TALLY_RESOURCE_PATH
                                               "/versions/tally-compare-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, TallyCompareDialog, before);
  gtk_widget_class_bind_template_child (widget_class, TallyCompareDialog, after);
  gtk_widget_class_bind_template_child (widget_class, TallyCompareDialog, changes);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
}

static void
tally_compare_dialog_init (TallyCompareDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));

  self->agents = g_ptr_array_new_with_free_func (g_object_unref);
}

void
tally_compare_dialog_show (GtkWindow *parent, TallyAgent *draft, GPtrArray *versions, guint number)
{
  TallyCompareDialog *self =
      g_object_new (TALLY_TYPE_COMPARE_DIALOG, "transient-for", parent, NULL);
  g_autoptr (GtkStringList) names = gtk_string_list_new ((const char *[]){ _ ("Draft"), NULL });
  guint position = 0;

  g_ptr_array_add (self->agents, tally_agent_copy (draft));
  for (guint i = 0; i < versions->len; i++)
    {
      const TallyVersion *version = versions->pdata[i];

      if (version->number == number)
        position = self->agents->len;
      g_ptr_array_add (self->agents, g_object_ref (version->agent));
      gtk_string_list_take (names, g_strdup_printf (_ ("Version %u"), version->number));
    }

  offer (self, self->before, names, MIN (position + 1, versions->len));
  offer (self, self->after, names, position < versions->len ? position : 0);
  update (self);
  tally_present_dialog (GTK_WINDOW (self));
}
