#include "config.h"

#include "ui/chat/tally-destination-line.h"

#include "core/tally-reach.h"
#include "model/tally-presets.h"
#include "ui/chat/tally-chat-widgets.h"

#include <glib/gi18n.h>

struct _TallyDestinationLine
{
  AdwBin parent_instance;

  GtkImage *icon;
  GtkLabel *label;
};

G_DEFINE_FINAL_TYPE (TallyDestinationLine, tally_destination_line, ADW_TYPE_BIN)

enum
{
  PROP_AGENT = 1,
};

static char *
describe_model (const TallyDestination *destination)
{
  if (destination->is_local)
    return g_strdup (_ ("Your data stays on this computer."));
  if (destination->name == NULL)
    return g_strdup (_ ("No server is set, so nothing is sent."));

  /* Translators: %s is the name of a service, or of another computer. */
  return g_strdup_printf (destination->is_unencrypted
                              ? _ ("Your data is sent to %s without encryption.")
                              : _ ("Your data is sent to %s."),
                          destination->name);
}

/* `recipients` are those of the agent's functions, or NULL. */
static char *
describe (const TallyDestination *destination, const char *recipients)
{
  g_autofree char *model = describe_model (destination);

  if (recipients == NULL)
    return g_steal_pointer (&model);
  /* Without a model, nothing is called either. */
  if (!destination->is_local && destination->name == NULL)
    return g_steal_pointer (&model);

  /* Translators: the first %s is a sentence, and the second a list of servers and programs. */
  return g_strdup_printf (_ ("%s Calls of functions send data to %s."),
                          destination->is_local ? _ ("The model runs on this computer.") : model,
                          recipients);
}

static void
show_agent (TallyDestinationLine *self, TallyAgent *agent)
{
  g_auto (TallyDestination) destination = { 0 };
  g_autofree char *recipients = NULL;
  g_autofree char *text = NULL;

  gtk_widget_set_visible (GTK_WIDGET (self), agent != NULL);
  if (agent == NULL)
    return;

  tally_destination_init (&destination, tally_agent_get_model (agent));
  recipients = tally_reach_dup_recipients (agent);
  text = describe (&destination, recipients);
  gtk_label_set_text (self->label, text);
  gtk_image_set_from_icon_name (self->icon, destination.name == NULL && recipients == NULL
                                                ? "computer-symbolic"
                                                : "network-server-symbolic");
}

static void
tally_destination_line_set_property (GObject *object,
                                     guint id,
                                     const GValue *value,
                                     GParamSpec *pspec)
{
  if (id == PROP_AGENT)
    show_agent (TALLY_DESTINATION_LINE (object), g_value_get_object (value));
  else
    G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
}

static void
tally_destination_line_class_init (TallyDestinationLineClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->set_property = tally_destination_line_set_property;
  g_object_class_install_property (object_class, PROP_AGENT,
                                   g_param_spec_object ("agent", NULL, NULL, TALLY_TYPE_AGENT,
                                                        G_PARAM_WRITABLE | G_PARAM_STATIC_STRINGS));

  gtk_widget_class_set_template_from_resource (widget_class,
                                               TALLY_CHAT_TEMPLATE ("tally-destination-line"));
  gtk_widget_class_bind_template_child (widget_class, TallyDestinationLine, icon);
  gtk_widget_class_bind_template_child (widget_class, TallyDestinationLine, label);
}

static void
tally_destination_line_init (TallyDestinationLine *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
