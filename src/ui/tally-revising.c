#include "config.h"

#include "ui/tally-revising.h"

#include "ui/chat/tally-editor.h"
#include "ui/tally-alerts.h"

#include <glib/gi18n.h>

typedef struct
{
  /* Both live as long as the window. */
  TallyChatView *view;
  TallyWorkspace *workspace;
} Reviser;

static TallyConversation *
get_conversation (Reviser *self)
{
  return tally_chat_get_conversation (tally_workspace_get_chat (self->workspace));
}

static void
revise (Reviser *self, guint position, const char *text)
{
  g_autoptr (GError) error = NULL;

  if (tally_workspace_revise (self->workspace, position, text, &error))
    gtk_widget_activate_action (GTK_WIDGET (self->view), "chat.resume", NULL);
  else
    tally_alert_error (GTK_WIDGET (self->view), _ ("Could not start a new attempt"), error);
}

static void
edit_cb (GSimpleAction *action, GVariant *position, gpointer user_data)
{
  Reviser *self = user_data;

  tally_editor_show (GTK_WINDOW (gtk_widget_get_root (GTK_WIDGET (self->view))),
                     get_conversation (self), g_variant_get_uint32 (position));
}

static void
submit_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  g_autofree char *text = NULL;
  guint position;

  g_variant_get (parameter, "(us)", &position, &text);
  revise (self, position, text);
}

static void
repeat_cb (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  guint position = g_variant_get_uint32 (parameter);

  revise (self, position,
          tally_event_get_string (tally_conversation_get_event (get_conversation (self), position),
                                  "text"));
}

static void
open_cb (GSimpleAction *action, GVariant *parameter, gpointer user_data)
{
  Reviser *self = user_data;
  g_autoptr (GError) error = NULL;
  g_autofree char *id = NULL;
  guint turn;

  g_variant_get (parameter, "(su)", &id, &turn);
  if (tally_workspace_open_chat (self->workspace, id, &error))
    tally_chat_view_show_turn (self->view, turn);
  else
    tally_alert_error (GTK_WIDGET (self->view), _ ("Could not open the chat"), error);
}

static gboolean
negate (gpointer workspace, gboolean value)
{
  return !value;
}

void
tally_revising_install (TallyChatView *view, TallyWorkspace *workspace)
{
  static const GActionEntry entries[] = {
    { "edit", edit_cb, "u" },
    { "submit", submit_cb, "(us)" },
    { "repeat", repeat_cb, "u" },
    { "open", open_cb, "(su)" },
  };
  g_autoptr (GSimpleActionGroup) group = g_simple_action_group_new ();
  GtkExpression *chat = gtk_property_expression_new (TALLY_TYPE_WORKSPACE, NULL, "chat");
  GtkExpression *busy = gtk_property_expression_new (TALLY_TYPE_CHAT, chat, "busy");
  g_autoptr (GtkExpression) idle =
      gtk_cclosure_expression_new (G_TYPE_BOOLEAN, NULL, 1, &busy, G_CALLBACK (negate), NULL, NULL);
  Reviser *self = g_memdup2 (&(Reviser){ view, workspace }, sizeof (Reviser));

  g_object_set_data_full (G_OBJECT (group), "reviser", self, g_free);
  g_action_map_add_action_entries (G_ACTION_MAP (group), entries, G_N_ELEMENTS (entries), self);
  for (gsize i = 0; i < G_N_ELEMENTS (entries); i++)
    gtk_expression_bind (gtk_expression_ref (idle),
                         g_action_map_lookup_action (G_ACTION_MAP (group), entries[i].name),
                         "enabled", workspace);

  gtk_widget_insert_action_group (GTK_WIDGET (gtk_widget_get_root (GTK_WIDGET (view))), "revise",
                                  G_ACTION_GROUP (group));
}
