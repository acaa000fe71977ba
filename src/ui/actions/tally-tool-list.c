#include "config.h"

#include "ui/actions/tally-tool-list.h"

#include "base/tally-text.h"
#include "run/tally-action-words.h"
#include "tools/tally-mcp-executor.h"
#include "ui/actions/tally-form-rows.h"
#include "ui/actions/tally-form.h"
#include "ui/actions/tally-progress-line.h"
#include "ui/chat/tally-chat-widgets.h"
#include "ui/tally-rows.h"

#include <glib/gi18n.h>

struct _TallyToolList
{
  AdwPreferencesGroup parent_instance;

  /* Template children */
  TallyProgressLine *progress;
  GtkWidget *status;
  GtkListBox *list;

  /* Owned: a Tool for each row. */
  GPtrArray *tools;
};

G_DEFINE_FINAL_TYPE (TallyToolList, tally_tool_list, ADW_TYPE_PREFERENCES_GROUP)

typedef struct
{
  TallyToolList *owner;
  TallyFunction *function;
  /* A tool that has gone keeps its tick, for when a later listing has it again. */
  gboolean is_ticked, has_gone;
  AdwExpanderRow *row;
} Tool;

static guint try_signal;

static void
tool_free (gpointer data)
{
  Tool *tool = data;

  tally_function_free (tool->function);
  g_free (tool);
}

static void
ticked_cb (GtkCheckButton *check, Tool *tool)
{
  tool->is_ticked = gtk_check_button_get_active (check);
  tally_form_mark_changed (GTK_WIDGET (check));
}

static void
asks_changed_cb (GtkSwitch *toggle, GParamSpec *pspec, Tool *tool)
{
  tool->function->needs_consent = gtk_switch_get_active (toggle);
  adw_expander_row_set_subtitle (tool->row, tally_action_words_name_consent (tool->function));
  tally_form_mark_changed (GTK_WIDGET (toggle));
}

static void
try_cb (Tool *tool)
{
  g_signal_emit (tool->owner, try_signal, 0, tool->function);
}

/* Only once they are wanted, as a server can have hundreds of tools. */
static void
add_details_cb (Tool *tool)
{
  g_autofree char *description = g_strstrip (tally_text_sanitize (tool->function->description, -1));
  GtkSwitch *asks;

  g_signal_handlers_disconnect_by_func (tool->row, add_details_cb, tool);
  if (*description != '\0')
    adw_expander_row_add_row (
        tool->row,
        tally_form_captioned_new (_ ("Description"), tally_text_label_new (description, NULL)));
  adw_expander_row_add_row (
      tool->row,
      tally_form_switch_new (_ ("Ask before each call"), tool->function->needs_consent, &asks));
  g_signal_connect (asks, "notify::active", G_CALLBACK (asks_changed_cb), tool);
}

static GtkWidget *
create_row (Tool *tool)
{
  const char *name = tool->function->name;
  GtkWidget *check = g_object_new (GTK_TYPE_CHECK_BUTTON, "active", tool->is_ticked, "valign",
                                   GTK_ALIGN_CENTER, NULL);
  GtkWidget *button = tally_form_button_new (NULL, _ ("Try…"));

  /* A valid name has nothing that markup would read. */
  tool->row = g_object_new (ADW_TYPE_EXPANDER_ROW, "title", name, "subtitle",
                            tally_action_words_name_consent (tool->function), NULL);
  tally_set_accessible_name (GTK_WIDGET (tool->row), "%s", name);
  tally_set_accessible_name (check, _ ("Use %s"), name);
  tally_set_accessible_name (button, _ ("Try %s"), name);
  adw_expander_row_add_prefix (tool->row, check);
  adw_expander_row_add_action (tool->row, button);
  g_signal_connect (check, "toggled", G_CALLBACK (ticked_cb), tool);
  g_signal_connect_swapped (button, "clicked", G_CALLBACK (try_cb), tool);
  g_signal_connect_swapped (tool->row, "notify::expanded", G_CALLBACK (add_details_cb), tool);

  return GTK_WIDGET (tool->row);
}

static GtkWidget *
create_gone_row (const Tool *tool)
{
  AdwActionRow *row = tally_plain_row_new (
      tool->function->name, _ ("The server no longer has this tool, so it will be left out"));
  GtkWidget *icon = gtk_image_new_from_icon_name ("dialog-warning-symbolic");

  gtk_widget_add_css_class (icon, "warning");
  adw_action_row_add_prefix (row, icon);

  return GTK_WIDGET (row);
}

static void
add_tool (TallyToolList *self, const TallyFunction *function, gboolean is_ticked, gboolean has_gone)
{
  Tool *tool = g_new (Tool, 1);

  *tool = (Tool){ self, tally_function_copy (function), is_ticked, has_gone };
  g_ptr_array_add (self->tools, tool);
  gtk_list_box_append (self->list, has_gone ? create_gone_row (tool) : create_row (tool));
  gtk_widget_set_visible (GTK_WIDGET (self->list), TRUE);
}

/* What has gone comes first, where it is seen. */
static void
merge (TallyToolList *self, GPtrArray *functions)
{
  g_autoptr (GPtrArray) before = g_steal_pointer (&self->tools);
  g_autoptr (GHashTable) listed = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GHashTable) ticked = g_hash_table_new (NULL, NULL);

  self->tools = g_ptr_array_new_with_free_func (tool_free);
  tally_list_box_clear (self->list);
  gtk_widget_set_visible (GTK_WIDGET (self->list), FALSE);
  for (guint i = 0; i < functions->len; i++)
    g_hash_table_insert (listed, ((TallyFunction *) functions->pdata[i])->name,
                         functions->pdata[i]);

  for (guint i = 0; i < before->len; i++)
    {
      const Tool *old = before->pdata[i];
      TallyFunction *successor = g_hash_table_lookup (listed, old->function->name);

      if (successor != NULL)
        successor->needs_consent = old->function->needs_consent;

      if (old->is_ticked && successor != NULL)
        g_hash_table_add (ticked, successor);
      else if (old->is_ticked)
        add_tool (self, old->function, TRUE, TRUE);
    }

  for (guint i = 0; i < functions->len; i++)
    add_tool (self, functions->pdata[i], g_hash_table_contains (ticked, functions->pdata[i]),
              FALSE);
}

static void
show_status (TallyToolList *self, const char *text, const char *style)
{
  g_object_set (self->status, "label", text, "visible", *text != '\0', "css-classes",
                (const char *[]){ style, NULL }, NULL);
}

static void
show_count (TallyToolList *self, guint n_usable, guint n_left_out)
{
  g_autoptr (GString) text = g_string_new (NULL);
  guint total = n_usable + n_left_out;

  g_string_printf (text, ngettext ("The server has %u tool.", "The server has %u tools.", total),
                   total);
  if (n_left_out > 0)
    {
      g_string_append_c (text, '\n');
      g_string_append_printf (
          text,
          ngettext ("%u is left out, since a model could not use its name or its parameters.",
                    "%u are left out, since a model could not use their names or their parameters.",
                    n_left_out),
          n_left_out);
    }

  show_status (self, text->str, n_left_out > 0 ? "warning" : "dim-label");
}

static void
listed_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (TallyToolList) self = user_data;
  g_autoptr (GError) error = NULL;
  guint n_left_out = 0;
  g_autoptr (GPtrArray) functions = tally_mcp_list_finish (result, &n_left_out, &error);

  if (gtk_widget_get_root (GTK_WIDGET (self)) == NULL || !tally_progress_line_end (self->progress))
    return;

  if (functions == NULL)
    show_status (self, error->message, "error");
  else
    {
      show_count (self, functions->len, n_left_out);
      merge (self, functions);
    }

  tally_form_scroll_to (self->status);
}

static void
tally_tool_list_finalize (GObject *object)
{
  g_ptr_array_unref (TALLY_TOOL_LIST (object)->tools);

  G_OBJECT_CLASS (tally_tool_list_parent_class)->finalize (object);
}

static void
tally_tool_list_class_init (TallyToolListClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = tally_tool_list_finalize;

  try_signal = g_signal_new ("try", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                             NULL, G_TYPE_NONE, 1, G_TYPE_POINTER);

  g_type_ensure (TALLY_TYPE_PROGRESS_LINE);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               TALLY_ACTIONS_TEMPLATE ("tally-tool-list"));
  gtk_widget_class_bind_template_child (widget_class, TallyToolList, progress);
  gtk_widget_class_bind_template_child (widget_class, TallyToolList, status);
  gtk_widget_class_bind_template_child (widget_class, TallyToolList, list);
}

static void
tally_tool_list_init (TallyToolList *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  tally_progress_line_set_up (self->progress, _ ("Start it and list its tools"), "group.list-tools",
                              _ ("Waiting for the server…"));

  self->tools = g_ptr_array_new_with_free_func (tool_free);
}

void
tally_tool_list_load (TallyToolList *self, GPtrArray *functions)
{
  for (guint i = 0; i < functions->len; i++)
    add_tool (self, functions->pdata[i], TRUE, FALSE);
}

void
tally_tool_list_refresh (TallyToolList *self, const TallyActionGroup *group)
{
  GCancellable *cancellable = tally_progress_line_begin (self->progress);

  if (cancellable == NULL)
    return;

  show_status (self, "", NULL);
  tally_mcp_list_async (group, cancellable, listed_cb, g_object_ref (self));
}

void
tally_tool_list_copy_ticked (TallyToolList *self, GPtrArray *functions)
{
  for (guint i = 0; i < self->tools->len; i++)
    {
      const Tool *tool = self->tools->pdata[i];

      if (tool->is_ticked && !tool->has_gone)
        g_ptr_array_add (functions, tally_function_copy (tool->function));
    }
}
