#include "config.h"

#include "ui/actions/tally-form.h"

#include "ui/tally-alerts.h"

#include <glib/gi18n.h>

enum
{
  PROP_0,
  PROP_FORM,
  PROP_ACCEPT_LABEL,
  PROP_DISCARD_HEADING,
  N_PROPS
};

typedef struct
{
  /* Template children */
  GtkButton *cancel_button, *accept_button;
  GtkLabel *problem;
  AdwToastOverlay *toasts;
  AdwClamp *clamp;

  /* Owned */
  char *discard_heading;
  /* Of what the controls held at first; NULL once there is another change. */
  char *digest;
} TallyFormPrivate;

G_DEFINE_TYPE_WITH_PRIVATE (TallyForm, tally_form, ADW_TYPE_WINDOW)

static guint accepted_signal;

static TallyFormPrivate *
get_private (gpointer widget)
{
  return tally_form_get_instance_private (TALLY_FORM (gtk_widget_get_root (widget)));
}

static void
add_values (GChecksum *checksum, GtkWidget *widget)
{
  gboolean is_active = FALSE;

  if (GTK_IS_EDITABLE (widget))
    {
      const char *text = gtk_editable_get_text (GTK_EDITABLE (widget));

      g_checksum_update (checksum, (const guchar *) text, (gssize) strlen (text) + 1);
    }
  else if (ADW_IS_COMBO_ROW (widget))
    g_checksum_update (checksum, &(guchar){ adw_combo_row_get_selected (ADW_COMBO_ROW (widget)) },
                       1);
  else if (GTK_IS_SWITCH (widget) || GTK_IS_TOGGLE_BUTTON (widget))
    {
      g_object_get (widget, "active", &is_active, NULL);
      g_checksum_update (checksum, &(guchar){ is_active }, 1);
    }
  else
    for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
         child = gtk_widget_get_next_sibling (child))
      add_values (checksum, child);
}

static char *
dup_digest (TallyFormPrivate *priv)
{
  g_autoptr (GChecksum) checksum = g_checksum_new (G_CHECKSUM_SHA256);

  add_values (checksum, GTK_WIDGET (priv->clamp));
  return g_strdup (g_checksum_get_string (checksum));
}

static void
accept_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  tally_form_show_problem (TALLY_FORM (widget), "");
  g_signal_emit (widget, accepted_signal, 0);
}

static gboolean
tally_form_close_request (GtkWindow *window)
{
  TallyFormPrivate *priv = get_private (window);
  g_autofree char *digest = dup_digest (priv);

  if (priv->discard_heading == NULL || g_strcmp0 (digest, priv->digest) == 0)
    return GDK_EVENT_PROPAGATE;

  tally_confirm_discarding (window, priv->discard_heading);
  return GDK_EVENT_STOP;
}

static void
tally_form_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  TallyFormPrivate *priv = get_private (object);

  if (id == PROP_FORM)
    adw_clamp_set_child (priv->clamp, g_value_get_object (value));
  else if (id == PROP_ACCEPT_LABEL)
    {
      gtk_button_set_label (priv->cancel_button, _ ("Cancel"));
      g_object_set (priv->accept_button, "label", g_value_get_string (value), "visible",
                    *g_value_get_string (value) != '\0', NULL);
    }
  else
    {
      g_free (priv->discard_heading);
      priv->discard_heading = g_value_dup_string (value);
    }
}

static void
tally_form_finalize (GObject *object)
{
  TallyFormPrivate *priv = tally_form_get_instance_private (TALLY_FORM (object));

  g_free (priv->discard_heading);
  g_free (priv->digest);

  G_OBJECT_CLASS (tally_form_parent_class)->finalize (object);
}

static void
tally_form_class_init (TallyFormClass *klass)
{
  const GParamFlags flags = G_PARAM_WRITABLE | G_PARAM_STATIC_STRINGS;
  static GParamSpec *properties[N_PROPS];
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->set_property = tally_form_set_property;
  G_OBJECT_CLASS (klass)->finalize = tally_form_finalize;
  GTK_WINDOW_CLASS (klass)->close_request = tally_form_close_request;

  properties[PROP_FORM] = g_param_spec_object ("form", NULL, NULL, GTK_TYPE_WIDGET, flags);
  properties[PROP_ACCEPT_LABEL] = g_param_spec_string ("accept-label", NULL, NULL, NULL, flags);
  properties[PROP_DISCARD_HEADING] =
      g_param_spec_string ("discard-heading", NULL, NULL, NULL, flags);
  g_object_class_install_properties (G_OBJECT_CLASS (klass), N_PROPS, properties);

  accepted_signal =
      g_signal_new ("accepted", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST,
                    G_STRUCT_OFFSET (TallyFormClass, accepted), NULL, NULL, NULL, G_TYPE_NONE, 0);

  gtk_widget_class_install_action (widget_class, "form.accept", NULL, accept_cb);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);

  gtk_widget_class_set_template_from_resource (widget_class, TALLY_ACTIONS_TEMPLATE ("tally-form"));
  gtk_widget_class_bind_template_child_private (widget_class, TallyForm, cancel_button);
  gtk_widget_class_bind_template_child_private (widget_class, TallyForm, accept_button);
  gtk_widget_class_bind_template_child_private (widget_class, TallyForm, problem);
  gtk_widget_class_bind_template_child_private (widget_class, TallyForm, toasts);
  gtk_widget_class_bind_template_child_private (widget_class, TallyForm, clamp);
}

static void
tally_form_init (TallyForm *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
tally_form_present (TallyForm *self, GtkWidget *widget, GtkWidget *focus)
{
  TallyFormPrivate *priv = get_private (self);

  priv->digest = dup_digest (priv);
  gtk_window_set_transient_for (GTK_WINDOW (self), GTK_WINDOW (gtk_widget_get_root (widget)));
  gtk_window_set_focus (GTK_WINDOW (self), GTK_WIDGET (priv->cancel_button));
  tally_present_dialog (GTK_WINDOW (self));
  if (focus != NULL)
    gtk_widget_grab_focus (focus);
}

void
tally_form_finish (TallyForm *self)
{
  gtk_window_destroy (GTK_WINDOW (self));
}

void
tally_form_show_problem (TallyForm *self, const char *text)
{
  g_object_set (get_private (self)->problem, "label", text, "visible", *text != '\0', NULL);
}

void
tally_form_mark_changed (GtkWidget *widget)
{
  g_clear_pointer (&get_private (widget)->digest, g_free);
}

AdwToastOverlay *
tally_form_get_toast_overlay (GtkWidget *widget)
{
  return get_private (widget)->toasts;
}
