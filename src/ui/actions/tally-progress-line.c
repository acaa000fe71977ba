#include "config.h"

#include "ui/actions/tally-progress-line.h"

#include "ui/actions/tally-form.h"
#include "ui/chat/tally-chat-widgets.h"

struct _TallyProgressLine
{
  GtkBox parent_instance;

  /* Template children */
  GtkWidget *start_button, *working, *spinner, *cancel_button;
  GtkLabel *activity;

  /* Owned; NULL between works. */
  GCancellable *cancellable;
};

G_DEFINE_FINAL_TYPE (TallyProgressLine, tally_progress_line, GTK_TYPE_BOX)

static void
cancel_cb (TallyProgressLine *self)
{
  g_cancellable_cancel (self->cancellable);
}

static void
swap (GtkWidget *going, GtkWidget *coming, GtkWidget *heir)
{
  gboolean had_focus = gtk_widget_get_focus_child (gtk_widget_get_parent (going)) == going;

  gtk_widget_set_visible (coming, TRUE);
  if (had_focus)
    gtk_widget_grab_focus (heir);
  gtk_widget_set_visible (going, FALSE);
}

static void
tally_progress_line_finalize (GObject *object)
{
  g_clear_object (&TALLY_PROGRESS_LINE (object)->cancellable);

  G_OBJECT_CLASS (tally_progress_line_parent_class)->finalize (object);
}

static void
tally_progress_line_class_init (TallyProgressLineClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = tally_progress_line_finalize;

  gtk_widget_class_set_template_from_resource (widget_class,
                                               TALLY_ACTIONS_TEMPLATE ("tally-progress-line"));
  gtk_widget_class_bind_template_child (widget_class, TallyProgressLine, start_button);
  gtk_widget_class_bind_template_child (widget_class, TallyProgressLine, working);
  gtk_widget_class_bind_template_child (widget_class, TallyProgressLine, spinner);
  gtk_widget_class_bind_template_child (widget_class, TallyProgressLine, cancel_button);
  gtk_widget_class_bind_template_child (widget_class, TallyProgressLine, activity);
  gtk_widget_class_bind_template_callback (widget_class, cancel_cb);
}

static void
tally_progress_line_init (TallyProgressLine *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  g_signal_connect (self, "unrealize", G_CALLBACK (cancel_cb), NULL);
}

GtkWidget *
tally_progress_line_set_up (TallyProgressLine *self,
                            const char *label,
                            const char *action,
                            const char *activity)
{
  g_object_set (self->start_button, "label", label, "action-name", action, NULL);
  gtk_label_set_text (self->activity, activity);
  tally_set_accessible_name (self->spinner, "%s", activity);

  return self->start_button;
}

GCancellable *
tally_progress_line_begin (TallyProgressLine *self)
{
  if (self->cancellable != NULL)
    return NULL;

  swap (self->start_button, self->working, self->cancel_button);
  self->cancellable = g_cancellable_new ();
  return self->cancellable;
}

gboolean
tally_progress_line_end (TallyProgressLine *self)
{
  g_autoptr (GCancellable) cancellable = g_steal_pointer (&self->cancellable);

  swap (self->working, self->start_button, self->start_button);
  return !g_cancellable_is_cancelled (cancellable);
}
