#include "config.h"

#include "ui/chat/tally-markdown-view.h"

#include "core/tally-answer.h"
#include "core/tally-passages.h"
#include "ui/chat/tally-chat-widgets.h"
#include "ui/chat/tally-code-block.h"
#include "ui/chat/tally-markup.h"
#include "ui/chat/tally-passage-views.h"
#include "ui/chat/tally-table-block.h"

#include <glib/gi18n.h>

#define INDENT_PX 24
/* Deeper lists would leave a narrow window no room for their text. */
#define MAX_INDENTS 5
/* With no least width, GTK would find one by laying the text out a letter to a line. */
#define MIN_TEXT_CHARS 14
/* Text that comes all at once is laid out over several frames. */
#define MAX_NEW_BYTES_PER_FRAME 500

struct _TallyMarkdownView
{
  GtkBox parent_instance;

  GtkBox *rows;
  GtkWidget *more_button;

  char *text;
  TallyEvent *answer;
  guint n_pages;
  gsize n_shown_bytes;
  guint catch_up_id;
  /* The blocks on show, and the widget of each, inside its row. */
  GPtrArray *blocks;
  GPtrArray *widgets;
};

G_DEFINE_FINAL_TYPE (TallyMarkdownView, tally_markdown_view, GTK_TYPE_BOX)

static GtkWidget *
create_widget (const TallyBlock *block)
{
  g_autofree char *markup = NULL;
  GtkWidget *label = NULL;

  if (block->kind == TALLY_BLOCK_CODE)
    return GTK_WIDGET (tally_code_block_new (
        *block->language != '\0' ? block->language : _ ("Text"), block->language, block->code));
  if (block->kind == TALLY_BLOCK_TABLE)
    return tally_table_block_new (block);
  if (block->kind == TALLY_BLOCK_RULE)
    return gtk_separator_new (GTK_ORIENTATION_HORIZONTAL);

  markup = tally_markup_from_spans (block->spans);
  label = tally_markup_label_new (markup);
  gtk_label_set_width_chars (GTK_LABEL (label), MIN_TEXT_CHARS);
  if (block->kind == TALLY_BLOCK_HEADING)
    gtk_widget_add_css_class (label, block->heading_level == 1   ? "title-3"
                                     : block->heading_level == 2 ? "title-4"
                                                                 : "heading");

  return label;
}

static void
append_row (TallyMarkdownView *self, const TallyBlock *block)
{
  /* A horizontal box would find its height by laying the text out dozens of times. */
  GtkWidget *row = gtk_grid_new ();
  GtkWidget *widget = create_widget (block);
  int indent = MIN (block->list_depth, MAX_INDENTS) * INDENT_PX;

  if (block->marker != NULL)
    {
      gtk_grid_attach (GTK_GRID (row),
                       g_object_new (GTK_TYPE_LABEL, "label", block->marker, "width-request",
                                     INDENT_PX - 6, "margin-start", indent - INDENT_PX,
                                     "margin-end", 6, "xalign", 1.0, "valign",
                                     GTK_IS_LABEL (widget) ? GTK_ALIGN_BASELINE : GTK_ALIGN_START,
                                     NULL),
                       0, 0, 1, 1);
      gtk_widget_set_valign (widget, GTK_ALIGN_BASELINE);
      gtk_widget_add_css_class (row, "list-item");
    }
  else
    gtk_widget_set_margin_start (widget, indent);

  if (block->quoted)
    gtk_widget_add_css_class (row, "quote");
  gtk_widget_set_hexpand (widget, TRUE);
  gtk_grid_attach (GTK_GRID (row), widget, 1, 0, 1, 1);
  gtk_box_append (self->rows, row);
  g_ptr_array_add (self->widgets, widget);
}

static gboolean
can_share_widget (const TallyBlock *shown, const TallyBlock *block)
{
  return shown->kind == block->kind && shown->list_depth == block->list_depth
         && shown->quoted == block->quoted && shown->heading_level == block->heading_level
         && g_strcmp0 (shown->marker, block->marker) == 0
         && g_strcmp0 (shown->language, block->language) == 0
         && g_strcmp0 (shown->alignments, block->alignments) == 0
         && (block->kind != TALLY_BLOCK_TABLE || shown->cells->len <= block->cells->len);
}

static void
update_widget (GtkWidget *widget, const TallyBlock *shown, const TallyBlock *block)
{
  if (block->kind == TALLY_BLOCK_TABLE)
    tally_table_block_update (TALLY_TABLE_BLOCK (widget), block);
  else if (g_strcmp0 (shown->code, block->code) != 0)
    tally_code_block_set_text (TALLY_CODE_BLOCK (widget), block->code);
  else if (block->spans != NULL)
    {
      g_autofree char *markup = tally_markup_from_spans (block->spans);

      if (!g_str_equal (gtk_label_get_label (GTK_LABEL (widget)), markup))
        gtk_label_set_markup (GTK_LABEL (widget), markup);
    }
}

static void
show_start (TallyMarkdownView *self, gsize length)
{
  g_autoptr (GPtrArray) shown = g_steal_pointer (&self->blocks);
  guint n_kept = 0;

  self->blocks = self->answer != NULL ? tally_answer_parse (self->answer, length)
                                      : tally_markdown_parse (self->text, length);
  for (; n_kept < MIN (shown->len, self->blocks->len)
         && can_share_widget (shown->pdata[n_kept], self->blocks->pdata[n_kept]);
       n_kept++)
    update_widget (self->widgets->pdata[n_kept], shown->pdata[n_kept], self->blocks->pdata[n_kept]);

  for (guint i = n_kept; i < shown->len; i++)
    gtk_box_remove (self->rows, gtk_widget_get_parent (self->widgets->pdata[i]));
  g_ptr_array_set_size (self->widgets, n_kept);

  for (guint i = n_kept; i < self->blocks->len; i++)
    append_row (self, self->blocks->pdata[i]);

  self->n_shown_bytes = length;
}

/* Returns whether there is more to show. */
static gboolean
advance (TallyMarkdownView *self)
{
  gsize wanted = tally_markdown_measure_pages (self->text, self->n_pages);
  gsize limit = self->n_shown_bytes + MAX_NEW_BYTES_PER_FRAME;

  if (wanted > limit && gtk_widget_get_mapped (GTK_WIDGET (self)))
    {
      show_start (self, g_utf8_find_prev_char (self->text, self->text + limit) - self->text);
      return TRUE;
    }

  show_start (self, wanted);
  gtk_widget_set_visible (self->more_button, self->text[wanted] != '\0');
  return FALSE;
}

static gboolean
catch_up_cb (GtkWidget *widget, GdkFrameClock *clock, gpointer user_data)
{
  TallyMarkdownView *self = TALLY_MARKDOWN_VIEW (widget);

  if (advance (self))
    return G_SOURCE_CONTINUE;

  self->catch_up_id = 0;
  return G_SOURCE_REMOVE;
}

static void
render (TallyMarkdownView *self)
{
  gtk_widget_set_visible (GTK_WIDGET (self), *self->text != '\0');
  if (self->catch_up_id == 0 && advance (self))
    self->catch_up_id = gtk_widget_add_tick_callback (GTK_WIDGET (self), catch_up_cb, NULL, NULL);
}

static void
show_more_cb (TallyMarkdownView *self)
{
  gtk_widget_activate_action (GTK_WIDGET (self), "transcript.hold", NULL);
  self->n_pages++;
  render (self);
}

static void
show_passages_cb (GtkWidget *widget, const char *action, GVariant *target)
{
  JsonArray *all = tally_answer_get_passages (TALLY_MARKDOWN_VIEW (widget)->answer);
  g_auto (GStrv) indices = g_strsplit (g_variant_get_string (target, NULL), ",", -1);
  g_autoptr (JsonArray) passages = json_array_new ();

  for (GStrv index = indices; *index != NULL && **index != '\0'; index++)
    {
      JsonObject *passage = tally_json_get_object_at (all, g_ascii_strtoull (*index, NULL, 10));

      if (passage != NULL)
        json_array_add_object_element (passages, json_object_ref (passage));
    }

  tally_show_passages (widget, _ ("What the agent read"), passages);
}

static void
tally_markdown_view_finalize (GObject *object)
{
  TallyMarkdownView *self = TALLY_MARKDOWN_VIEW (object);

  g_free (self->text);
  g_clear_object (&self->answer);
  g_ptr_array_unref (self->blocks);
  g_ptr_array_unref (self->widgets);

  G_OBJECT_CLASS (tally_markdown_view_parent_class)->finalize (object);
}

static void
tally_markdown_view_class_init (TallyMarkdownViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = tally_markdown_view_finalize;

  gtk_widget_class_set_template_from_resource (widget_class,
                                               TALLY_CHAT_TEMPLATE ("tally-markdown-view"));
  gtk_widget_class_bind_template_child (widget_class, TallyMarkdownView, rows);
  gtk_widget_class_bind_template_child (widget_class, TallyMarkdownView, more_button);
  gtk_widget_class_bind_template_callback (widget_class, show_more_cb);
  gtk_widget_class_install_action (widget_class, "markdown.show-passages", "s", show_passages_cb);
}

static void
tally_markdown_view_init (TallyMarkdownView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));

  self->text = g_strdup ("");
  self->n_pages = 1;
  self->blocks = g_ptr_array_new ();
  self->widgets = g_ptr_array_new ();
}

GtkWidget *
tally_markdown_view_new (const char *text)
{
  TallyMarkdownView *self = g_object_new (TALLY_TYPE_MARKDOWN_VIEW, NULL);

  tally_markdown_view_set_text (self, text);

  return GTK_WIDGET (self);
}

void
tally_markdown_view_set_text (TallyMarkdownView *self, const char *text)
{
  if (g_str_equal (self->text, text))
    return;

  g_free (self->text);
  self->text = g_strdup (text);
  render (self);
}

void
tally_markdown_view_set_answer (TallyMarkdownView *self, TallyEvent *answer)
{
  g_set_object (&self->answer, answer);
  g_free (self->text);
  self->text = g_strdup (tally_event_get_string (answer, "text"));
  render (self);
}
