#include "config.h"

#include "ui/chat/tally-chip.h"

#include "core/tally-attachment-order.h"
#include "run/tally-sheets.h"
#include "run/tally-upload.h"
#include "ui/chat/tally-chat-view.h"
#include "ui/chat/tally-chat-widgets.h"
#include "ui/preview/tally-file-viewer.h"
#include "ui/preview/tally-preview-window.h"
#include "ui/preview/tally-table-words.h"

#include <glib/gi18n.h>

struct _TallyChip
{
  GtkBox parent_instance;

  GtkButton *open_button;
  GtkImage *icon;
  GtkLabel *name;
  GtkLabel *details;
  GtkWidget *progress;
  GtkWidget *warning_button;
  GtkLabel *warning_label;
  GtkWidget *remove_button;
};

G_DEFINE_FINAL_TYPE (TallyChip, tally_chip, GTK_TYPE_BOX)

static gboolean
is_converted (const char *name)
{
  return tally_format_is_converted (tally_format_from_name (name));
}

static gboolean
has_table (GObject *item)
{
  if (TALLY_IS_UPLOAD (item))
    return tally_upload_get_table_path (TALLY_UPLOAD (item)) != NULL
           || is_converted (tally_upload_get_name (TALLY_UPLOAD (item)));

  return tally_json_get_length (tally_event_get_tables (TALLY_EVENT (item))) > 0;
}

static gboolean
can_open (GObject *item)
{
  return has_table (item)
         || (TALLY_IS_EVENT (item)
             && (tally_event_has (TALLY_EVENT (item), "use", TALLY_USE_CHAT)
                 || *tally_event_get_string (TALLY_EVENT (item), "image") != '\0'));
}

static void
open_cb (GtkWidget *button, GObject *item)
{
  GtkWidget *view = gtk_widget_get_ancestor (button, TALLY_TYPE_CHAT_VIEW);
  GtkWindow *parent = GTK_WINDOW (gtk_widget_get_root (button));
  g_autoptr (TallyChat) chat = NULL;
  GtkWindow *window;

  g_object_get (view, "chat", &chat, NULL);
  window = has_table (item) ? tally_preview_window_get (parent, chat, item)
                            : tally_file_viewer_new (parent, tally_chat_get_conversation (chat),
                                                     TALLY_EVENT (item));

  if (!gtk_widget_get_realized (GTK_WIDGET (window)))
    g_signal_connect_object (view, "notify::chat", G_CALLBACK (gtk_window_destroy), window,
                             G_CONNECT_SWAPPED);
  gtk_window_present (window);
}

static char *
dup_details (TallyEvent *attachment)
{
  JsonArray *tables = tally_event_get_tables (attachment);
  guint n_tables = tally_json_get_length (tables);
  JsonObject *table = tally_json_get_object_at (tables, 0);
  g_autofree char *size = g_format_size (tally_event_get_int (attachment, "size"));
  g_autofree char *shape = NULL;
  g_autofree char *kind = NULL;

  if (tally_event_has (attachment, "use", TALLY_USE_CHAT))
    /* Translators: %s is the size of a file whose text goes to the model. */
    return g_strdup_printf (_ ("Attached to chat · %s"), size);
  if (table == NULL)
    return g_steal_pointer (&size);

  shape = tally_dup_table_size (table);
  if (n_tables > 1)
    kind = g_strdup_printf (ngettext ("%u sheet", "%u sheets", n_tables), n_tables);
  else if (!is_converted (tally_event_get_string (attachment, "name")))
    kind = g_strdup (tally_json_get_string (table, "encoding"));

  return g_strjoin (" · ", shape, kind, NULL);
}

static void
show_attachment (TallyChip *self, TallyEvent *attachment)
{
  const char *name = tally_event_get_string (attachment, "name");
  g_autofree char *details = dup_details (attachment);
  g_autofree char *warnings = tally_dup_attachment_warnings (attachment);

  if (tally_json_get_length (tally_event_get_tables (attachment)) > 0)
    gtk_image_set_from_icon_name (self->icon, "x-office-spreadsheet-symbolic");
  else if (*tally_event_get_string (attachment, "image") != '\0')
    gtk_image_set_from_icon_name (self->icon, "image-x-generic-symbolic");
  gtk_label_set_text (self->name, name);
  gtk_label_set_text (self->details, details);

  gtk_label_set_text (self->warning_label, warnings);
  gtk_widget_set_visible (self->warning_button, warnings != NULL);
  /* The button that takes the focus is the one inside. */
  tally_set_accessible_name (gtk_widget_get_first_child (self->warning_button),
                             _ ("Warnings about %s"), name);

  if (tally_attachment_is_agents (attachment))
    {
      /* Translators: %s is the file's size. */
      g_autofree char *marked = g_strdup_printf (_ ("Agent’s file · %s"), details);

      gtk_label_set_text (self->details, marked);
      gtk_widget_set_visible (self->remove_button, FALSE);
    }

  gtk_widget_set_tooltip_text (self->remove_button, _ ("Remove"));
  tally_set_accessible_name (self->remove_button, _ ("Remove %s"), name);
  gtk_actionable_set_action_target (GTK_ACTIONABLE (self->remove_button), "s", name);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (self->remove_button), "chat.detach");
}

static void
show_upload (TallyChip *self, TallyUpload *upload)
{
  const char *name = tally_upload_get_name (upload);

  gtk_label_set_text (self->name, name);
  gtk_widget_set_visible (GTK_WIDGET (self->details), FALSE);
  gtk_widget_set_visible (self->progress, TRUE);
  tally_set_accessible_name (self->progress, _ ("Reading %s"), name);
  g_object_bind_property (upload, "progress", self->progress, "fraction", G_BINDING_SYNC_CREATE);

  gtk_widget_set_tooltip_text (self->remove_button, _ ("Cancel"));
  tally_set_accessible_name (self->remove_button, _ ("Cancel attaching %s"), name);
  g_signal_connect_object (self->remove_button, "clicked", G_CALLBACK (tally_upload_cancel), upload,
                           G_CONNECT_SWAPPED);
}

static void
tally_chip_class_init (TallyChipClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_template_from_resource (widget_class, TALLY_CHAT_TEMPLATE ("tally-chip"));
  gtk_widget_class_bind_template_child (widget_class, TallyChip, open_button);
  gtk_widget_class_bind_template_child (widget_class, TallyChip, icon);
  gtk_widget_class_bind_template_child (widget_class, TallyChip, name);
  gtk_widget_class_bind_template_child (widget_class, TallyChip, details);
  gtk_widget_class_bind_template_child (widget_class, TallyChip, progress);
  gtk_widget_class_bind_template_child (widget_class, TallyChip, warning_button);
  gtk_widget_class_bind_template_child (widget_class, TallyChip, warning_label);
  gtk_widget_class_bind_template_child (widget_class, TallyChip, remove_button);
}

static void
tally_chip_init (TallyChip *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
tally_chip_new (GObject *item)
{
  TallyChip *self = g_object_new (TALLY_TYPE_CHIP, NULL);

  if (TALLY_IS_UPLOAD (item))
    show_upload (self, TALLY_UPLOAD (item));
  else
    show_attachment (self, TALLY_EVENT (item));
  tally_button_open_file (self->open_button, item);

  return GTK_WIDGET (self);
}

void
tally_button_open_file (GtkButton *button, GObject *item)
{
  const char *name = TALLY_IS_UPLOAD (item) ? tally_upload_get_name (TALLY_UPLOAD (item))
                                            : tally_event_get_string (TALLY_EVENT (item), "name");

  gtk_widget_set_sensitive (GTK_WIDGET (button), can_open (item));
  tally_set_accessible_name (GTK_WIDGET (button), can_open (item) ? _ ("Open %s") : "%s", name);
  g_signal_connect_object (button, "clicked", G_CALLBACK (open_cb), item, G_CONNECT_DEFAULT);
}

char *
tally_dup_attachment_warnings (TallyEvent *attachment)
{
  JsonArray *tables = tally_event_get_tables (attachment);
  g_autoptr (GString) lines = g_string_new (NULL);

  for (guint i = 0; i < tally_json_get_length (tables); i++)
    {
      JsonObject *table = tally_json_get_object_at (tables, i);
      g_autofree char *warnings = tally_dup_lines (tally_json_get_array (table, "warnings"));

      if (warnings != NULL && tally_json_get_length (tables) > 1)
        g_string_append_printf (lines, _ ("In the sheet “%s”:\n"),
                                tally_json_get_string (table, "sheet"));
      if (warnings != NULL)
        g_string_append_printf (lines, "%s\n", warnings);
    }

  return lines->len > 0 ? g_strndup (lines->str, lines->len - 1) : NULL;
}
