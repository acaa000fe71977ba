#include "config.h"

#include "ui/chat/tally-trace.h"

#include "ui/chat/tally-chat-widgets.h"
#include "ui/chat/tally-step.h"

#include <glib/gi18n.h>

struct _TallyTrace
{
  AdwBin parent_instance;

  GtkExpander *expander;
  GtkLabel *title;
  GtkBox *steps;

  TallyStep *last_step;

  TallyConversation *conversation;
  /* The events that no step has been given yet. */
  GPtrArray *pending;
  GPtrArray *final_files;
  guint n_steps;
  /* Those of them that ran something, and the number of the last such. */
  guint n_working_steps;
  guint last_working_step;
  guint n_built_steps;
  gint64 duration_ms;
  gboolean running;
};

G_DEFINE_FINAL_TYPE (TallyTrace, tally_trace, ADW_TYPE_BIN)

static void
update_title (TallyTrace *self)
{
  guint count = self->n_working_steps > 0 ? self->n_working_steps : self->n_steps;
  g_autofree char *duration = tally_format_duration (self->duration_ms);
  g_autofree char *title =
      self->duration_ms > 0
          ? g_strdup_printf (ngettext ("Trace: %u step, %s", "Trace: %u steps, %s", count), count,
                             duration)
          : g_strdup_printf (ngettext ("Trace: %u step", "Trace: %u steps", count), count);

  gtk_label_set_text (self->title, title);
  tally_set_accessible_name (GTK_WIDGET (self->expander), "%s", title);
}

static void
start_step (TallyTrace *self, TallyEvent *request)
{
  if (self->last_step != NULL)
    tally_step_set_running (self->last_step, FALSE);

  self->last_step = tally_step_new (self->conversation, request, ++self->n_built_steps);
  tally_step_set_final_files (self->last_step, self->final_files);
  gtk_box_append (self->steps, GTK_WIDGET (self->last_step));
}

static void
update_steps (TallyTrace *self)
{
  if (!gtk_expander_get_expanded (self->expander))
    return;

  for (guint i = 0; i < self->pending->len; i++)
    if (tally_event_get_kind (self->pending->pdata[i]) == TALLY_EVENT_REQUEST)
      start_step (self, self->pending->pdata[i]);
    else
      tally_step_add_event (self->last_step, self->pending->pdata[i]);

  g_ptr_array_set_size (self->pending, 0);
  tally_step_set_running (self->last_step, self->running);
}

static void
expanded_cb (TallyTrace *self)
{
  /* While the turn runs, a reader who opens the trace wants to see it fill in. */
  if (!self->running)
    gtk_widget_activate_action (GTK_WIDGET (self), "transcript.hold", NULL);
  update_steps (self);
}

static void
tally_trace_finalize (GObject *object)
{
  TallyTrace *self = TALLY_TRACE (object);

  g_object_unref (self->conversation);
  g_ptr_array_unref (self->pending);
  g_ptr_array_unref (self->final_files);

  G_OBJECT_CLASS (tally_trace_parent_class)->finalize (object);
}

static void
tally_trace_class_init (TallyTraceClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = tally_trace_finalize;

  gtk_widget_class_set_template_from_resource (widget_class, TALLY_CHAT_TEMPLATE ("tally-trace"));
  gtk_widget_class_bind_template_child (widget_class, TallyTrace, expander);
  gtk_widget_class_bind_template_child (widget_class, TallyTrace, title);
  gtk_widget_class_bind_template_child (widget_class, TallyTrace, steps);
  gtk_widget_class_bind_template_callback (widget_class, expanded_cb);
}

static void
tally_trace_init (TallyTrace *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  tally_expander_guard_focus (self->expander);

  self->pending = g_ptr_array_new ();
  self->final_files = g_ptr_array_new ();
}

TallyTrace *
tally_trace_new (TallyConversation *conversation)
{
  TallyTrace *self = g_object_new (TALLY_TYPE_TRACE, NULL);

  self->conversation = g_object_ref (conversation);

  return self;
}

void
tally_trace_add_event (TallyTrace *self, TallyEvent *event)
{
  self->n_steps += tally_event_get_kind (event) == TALLY_EVENT_REQUEST;
  if (self->n_steps == 0)
    return;

  if (tally_event_get_kind (event) == TALLY_EVENT_CALL && self->last_working_step < self->n_steps)
    {
      self->last_working_step = self->n_steps;
      self->n_working_steps++;
    }

  self->duration_ms += tally_event_get_int (event, "duration_ms");
  g_ptr_array_add (self->pending, event);
  update_title (self);
  update_steps (self);
  gtk_widget_set_visible (GTK_WIDGET (self), TRUE);
}

void
tally_trace_set_running (TallyTrace *self, gboolean running)
{
  self->running = running;
  update_steps (self);
}

void
tally_trace_set_final_files (TallyTrace *self, GPtrArray *files)
{
  g_ptr_array_unref (self->final_files);
  self->final_files = g_ptr_array_ref (files);

  for (GtkWidget *step = gtk_widget_get_first_child (GTK_WIDGET (self->steps)); step != NULL;
       step = gtk_widget_get_next_sibling (step))
    tally_step_set_final_files (TALLY_STEP (step), files);
}

GtkWidget *
tally_trace_reveal (TallyTrace *self, TallyEvent *event, guint line)
{
  GtkWidget *shown = NULL;

  gtk_expander_set_expanded (self->expander, TRUE);
  for (GtkWidget *step = gtk_widget_get_first_child (GTK_WIDGET (self->steps));
       step != NULL && shown == NULL; step = gtk_widget_get_next_sibling (step))
    shown = tally_step_reveal (TALLY_STEP (step), event, line);

  return shown != NULL ? shown : GTK_WIDGET (self);
}
