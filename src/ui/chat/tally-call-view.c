#include "config.h"

#include "ui/chat/tally-call-view.h"

#include "base/tally-legible.h"
#include "base/tally-text.h"
#include "tools/tally-arguments.h"
#include "ui/chat/tally-chat-widgets.h"
#include "ui/chat/tally-code-block.h"

#include <glib/gi18n.h>

/* A longer value scrolls, so that it does not push the others out of view. */
#define MAX_LABEL_CHARS 200
#define LONG_VALUE_HEIGHT_PX 140
/* Past this many, the arguments share one block. */
#define MAX_ARGUMENT_ROWS 60
#define BLOCK_KEY "result-block"

static GtkWidget *
create_long_value (const char *text, const char *exposed)
{
  int n_chars = (int) g_utf8_strlen (text, -1);
  g_autofree char *title =
      g_strdup_printf (ngettext ("%'d character", "%'d characters", n_chars), n_chars);
  TallyCodeBlock *block = tally_code_block_new (title, NULL, exposed);

  tally_code_block_set_original (block, text);
  tally_code_block_wrap_lines (block);
  tally_code_block_limit_height (block, LONG_VALUE_HEIGHT_PX);

  return GTK_WIDGET (block);
}

static void
add_value (GtkWidget *box, const char *name, const char *text)
{
  g_autofree char *title = tally_legible_expose (name);
  g_autofree char *exposed = tally_legible_expose (text);
  GtkWidget *value = NULL;
  GtkWidget *section = NULL;

  if (g_utf8_strlen (exposed, -1) > MAX_LABEL_CHARS || strchr (exposed, '\n') != NULL)
    value = create_long_value (text, exposed);
  else if (*text == '\0')
    value = tally_text_label_new (_ ("(empty)"), "dim-label");
  else
    value = tally_text_label_new (exposed, NULL);

  section = tally_section_new (title, value);
  gtk_box_append (GTK_BOX (box), section);

  /* A screen reader is to hear the name with the value, or on its way into the block. */
  if (GTK_IS_LABEL (value))
    gtk_accessible_update_property (GTK_ACCESSIBLE (value), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                    title, -1);
  else
    gtk_label_set_selectable (GTK_LABEL (gtk_widget_get_first_child (section)), TRUE);
}

static void
add_argument (JsonObject *arguments, const char *name, JsonNode *node, gpointer box)
{
  g_autofree char *text = tally_arguments_format_value (node);

  add_value (box, name, text);
}

static gboolean
fit_rows (JsonObject *arguments)
{
  g_autoptr (GList) names = json_object_get_members (arguments);

  for (GList *name = names; name != NULL; name = name->next)
    if (strlen (name->data) > MAX_LABEL_CHARS || !g_utf8_validate (name->data, -1, NULL))
      return FALSE;

  return json_object_get_size (arguments) <= MAX_ARGUMENT_ROWS;
}

static GtkWidget *
create_arguments (JsonObject *arguments)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 9);

  gtk_widget_add_css_class (box, "framed");
  if (arguments == NULL || json_object_get_size (arguments) == 0)
    gtk_box_append (GTK_BOX (box), tally_text_label_new (_ ("No values"), "dim-label"));
  else if (fit_rows (arguments))
    json_object_foreach_member (arguments, add_argument, box);
  else
    {
      g_autoptr (JsonNode) all = json_node_init_object (json_node_alloc (), arguments);
      g_autofree char *json = tally_arguments_format_value (all);

      add_value (box, "JSON", json);
    }

  return box;
}

static const char *
name_destination (TallyEvent *call)
{
  if (tally_event_has (call, "executor", "lambda"))
    return _ ("Goes to AWS Lambda");

  return tally_event_has (call, "executor", "mcp") ? _ ("Goes to a program on this computer")
                                                   : _ ("Goes to a web address");
}

GtkWidget *
tally_call_view_new (TallyEvent *call)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 9);
  JsonObject *arguments = tally_json_get_object (tally_event_get_fields (call), "arguments");
  /* Translators: the name of a function, and that of its group. */
  g_autofree char *function = g_strdup_printf (_ ("%s, of the action group “%s”"),
                                               tally_event_get_string (call, "function"),
                                               tally_event_get_string (call, "group"));

  add_value (box, _ ("Function"), function);
  add_value (box, name_destination (call), tally_event_get_string (call, "destination"));
  gtk_box_append (GTK_BOX (box),
                  tally_section_new (_ ("With these values"), create_arguments (arguments)));

  return box;
}

static void
add_note (GtkWidget *box, const char *text)
{
  gtk_box_append (GTK_BOX (box), tally_text_label_new (text, "dim-label"));
}

static TallyCodeBlock *
add_text (GtkWidget *box, const char *title, const char *text)
{
  g_autofree char *json = tally_legible_indent_json (text);
  TallyCodeBlock *block = tally_code_block_new (title, json != NULL ? "json" : NULL, json ?: text);

  tally_code_block_wrap_lines (block);
  gtk_box_append (GTK_BOX (box), GTK_WIDGET (block));

  return block;
}

static void
add_file_name (GtkWidget *box, JsonObject *input)
{
  g_autofree char *size = g_format_size (tally_json_get_int (input, "size"));
  /* Translators: a file's name, and its size. */
  g_autofree char *note = g_strdup_printf (_ ("Code can read the whole result as input/%s (%s)."),
                                           tally_json_get_string (input, "name"), size);

  add_note (box, note);
}

static void
add_outcome (GtkWidget *box, TallyEvent *result)
{
  JsonObject *input = tally_json_get_object (tally_event_get_fields (result), "input");
  const char *output = tally_event_get_string (result, "output");
  const char *error = tally_event_get_string (result, "error");

  if (!tally_text_is_blank (output))
    g_object_set_data (G_OBJECT (box), BLOCK_KEY, add_text (box, _ ("Result"), output));
  else if (tally_event_has (result, "status", TALLY_STATUS_OK))
    add_note (box, _ ("The function replied with nothing."));

  if (tally_event_has (result, "status", TALLY_STATUS_STOPPED))
    add_note (box, !tally_text_is_blank (error) ? error : _ ("Stopped"));
  else if (!tally_text_is_blank (error))
    add_text (box, _ ("Error"), error);

  if (input != NULL)
    add_file_name (box, input);
}

GtkWidget *
tally_call_result_view_new (TallyEvent *result)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 6);

  if (result == NULL)
    add_note (box, _ ("The chat ended before this call had a result. If it was allowed, it may "
                      "have taken effect."));
  else if (tally_event_has (result, "status", TALLY_STATUS_DECLINED))
    add_note (box, _ ("The call was declined, so nothing was sent."));
  else
    add_outcome (box, result);

  return box;
}

gboolean
tally_call_result_view_reveal (GtkWidget *view, guint line)
{
  TallyCodeBlock *block = g_object_get_data (G_OBJECT (view), BLOCK_KEY);

  if (block != NULL)
    tally_code_block_select_line (block, line);

  return block != NULL;
}
