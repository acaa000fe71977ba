#include "config.h"

#include "ui/versions/tally-alias-namer.h"

#include "base/tally-files.h"

#include <glib/gi18n.h>

struct _TallyAliasNamer
{
  AdwMessageDialog parent_instance;

  /* Template children */
  GtkEditable *entry;
  GtkLabel *remark;

  /* Owned */
  GPtrArray *aliases;

  guint number;
};

G_DEFINE_FINAL_TYPE (TallyAliasNamer, tally_alias_namer, ADW_TYPE_MESSAGE_DIALOG)

static void
changed_cb (TallyAliasNamer *self)
{
  const char *name = gtk_editable_get_text (self->entry);
  const TallyAlias *taken = tally_aliases_find (self->aliases, name);
  gboolean moves = taken != NULL && taken->number != self->number;
  g_autoptr (GError) error = NULL;
  g_autofree char *remark = NULL;

  if (!tally_alias_check_name (name, &error) && *name != '\0')
    remark = g_strdup (error->message);
  else if (moves)
    remark = g_strdup_printf (_ ("“%s” now stands for version %u."), taken->name, taken->number);

  gtk_label_set_text (self->remark, remark != NULL ? remark : "");
  gtk_widget_set_css_classes (GTK_WIDGET (self->remark),
                              (const char *[]){ "caption", error != NULL ? "error" : NULL, NULL });
  adw_message_dialog_set_response_enabled (ADW_MESSAGE_DIALOG (self), "accept", error == NULL);
  adw_message_dialog_set_response_label (ADW_MESSAGE_DIALOG (self), "accept",
                                         moves ? _ ("Move it here") : _ ("Add"));
}

static void
tally_alias_namer_finalize (GObject *object)
{
  g_ptr_array_unref (TALLY_ALIAS_NAMER (object)->aliases);

  G_OBJECT_CLASS (tally_alias_namer_parent_class)->finalize (object);
}

static void
tally_alias_namer_class_init (TallyAliasNamerClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = tally_alias_namer_finalize;

  gtk_widget_class_set_template_from_resource (widget_class, TALLY_RESOURCE_PATH
                                               "/versions/tally-alias-namer.ui");
  gtk_widget_class_bind_template_child (widget_class, TallyAliasNamer, entry);
  gtk_widget_class_bind_template_child (widget_class, TallyAliasNamer, remark);
  gtk_widget_class_bind_template_callback (widget_class, changed_cb);
}

static void
tally_alias_namer_init (TallyAliasNamer *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

TallyAliasNamer *
tally_alias_namer_show (GtkWindow *parent, GPtrArray *aliases, guint number)
{
  g_autofree char *heading = g_strdup_printf (_ ("Alias for version %u"), number);
  TallyAliasNamer *self =
      g_object_new (TALLY_TYPE_ALIAS_NAMER, "transient-for", parent, "heading", heading, NULL);

  self->aliases = g_ptr_array_ref (aliases);
  self->number = number;
  changed_cb (self);
  gtk_window_present (GTK_WINDOW (self));
  gtk_widget_grab_focus (GTK_WIDGET (self->entry));

  return self;
}

const char *
tally_alias_namer_get_name (TallyAliasNamer *self)
{
  return gtk_editable_get_text (self->entry);
}

guint
tally_alias_namer_get_number (TallyAliasNamer *self)
{
  return self->number;
}
