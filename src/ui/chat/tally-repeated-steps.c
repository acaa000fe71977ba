#include "config.h"

#include "ui/chat/tally-repeated-steps.h"

#include "base/tally-text.h"
#include "ui/chat/tally-chat-widgets.h"
#include "ui/chat/tally-code-block.h"

#include <glib/gi18n.h>

struct _TallyRepeatedSteps
{
  GtkBox parent_instance;

  gint64 n_left;
};

G_DEFINE_FINAL_TYPE (TallyRepeatedSteps, tally_repeated_steps, GTK_TYPE_BOX)

static void
expanded_cb (GtkExpander *expander, GParamSpec *pspec, TallyEvent *call)
{
  JsonObject *arguments = tally_json_get_object (tally_event_get_fields (call), "arguments");
  GtkWidget *code;

  gtk_widget_activate_action (GTK_WIDGET (expander), "transcript.hold", NULL);
  if (gtk_expander_get_child (expander) != NULL)
    return;

  code = GTK_WIDGET (
      tally_code_block_new (_ ("Code"), "python", tally_json_get_string (arguments, "code")));
  gtk_widget_set_margin_top (code, 6);
  gtk_expander_set_child (expander, code);
}

static void
add_call (TallyRepeatedSteps *self, TallyEvent *call)
{
  const char *summary = tally_event_get_string (call, "summary");
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "label", summary, NULL);
  GtkWidget *expander = g_object_new (GTK_TYPE_EXPANDER, "label-widget", label, "tooltip-text",
                                      _ ("Show the code"), NULL);

  gtk_widget_add_css_class (label, "dim-label");
  tally_set_accessible_name (expander, "%s", summary);
  g_signal_connect_object (expander, "notify::expanded", G_CALLBACK (expanded_cb), call,
                           G_CONNECT_DEFAULT);
  tally_expander_guard_focus (GTK_EXPANDER (expander));
  tally_box_append_and_show (GTK_BOX (self), expander);
}

static void
add_text (TallyRepeatedSteps *self, const char *title, const char *text)
{
  if (!tally_text_is_blank (text))
    gtk_box_append (GTK_BOX (self), GTK_WIDGET (tally_code_block_new (title, NULL, text)));
}

static void
tally_repeated_steps_class_init (TallyRepeatedStepsClass *klass)
{
}

static void
tally_repeated_steps_init (TallyRepeatedSteps *self)
{
}

TallyRepeatedSteps *
tally_repeated_steps_new (TallyEvent *question)
{
  TallyRepeatedSteps *self =
      g_object_new (TALLY_TYPE_REPEATED_STEPS, "orientation", GTK_ORIENTATION_VERTICAL, "spacing",
                    6, "visible", FALSE, NULL);

  self->n_left = tally_event_get_int (question, "n_steps");

  return self;
}

void
tally_repeated_steps_add_event (TallyRepeatedSteps *self, TallyEvent *event)
{
  if (tally_event_get_kind (event) == TALLY_EVENT_CALL)
    add_call (self, event);
  if (tally_event_get_kind (event) != TALLY_EVENT_RESULT)
    return;

  self->n_left -= tally_event_has (event, "status", TALLY_STATUS_OK);
  add_text (self, _ ("Output"), tally_event_get_string (event, "output"));
  if (!tally_event_has (event, "status", TALLY_STATUS_STOPPED))
    add_text (self, _ ("Error"), tally_event_get_string (event, "error"));
}

gboolean
tally_repeated_steps_are_done (TallyRepeatedSteps *self)
{
  return self->n_left == 0;
}
