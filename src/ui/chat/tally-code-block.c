#include "config.h"

#include "ui/chat/tally-code-block.h"

#include "base/tally-text.h"
#include "ui/chat/tally-chat-widgets.h"

#include <glib/gi18n.h>

#define MAX_LINE_BYTES 4000

struct _TallyCodeBlock
{
  GtkBox parent_instance;

  GtkBox *header;
  GtkLabel *title;
  GtkWidget *copy_button;
  GtkTextView *view;
  GtkSourceBuffer *buffer;

  char *original;
  int shown_px;
  char *language;
  guint language_idle;
};

G_DEFINE_FINAL_TYPE (TallyCodeBlock, tally_code_block, GTK_TYPE_BOX)

static GtkSourceLanguage *
find_language (const char *name)
{
  GtkSourceLanguageManager *manager = gtk_source_language_manager_get_default ();
  g_autofree char *file_name = g_strconcat ("code.", name, NULL);
  /* Plain "python" would be Python 2. */
  GtkSourceLanguage *language = gtk_source_language_manager_get_language (
      manager, g_str_equal (name, "python") ? "python3" : name);

  return language != NULL ? language
                          : gtk_source_language_manager_guess_language (manager, file_name, NULL);
}

/* A text view lays out its lines bit by bit, but each line all at once. */
static char *
break_long_lines (const char *text)
{
  GString *broken = g_string_new (NULL);
  gsize line_bytes = 0;

  for (const char *p = text; *p != '\0'; p++)
    {
      gboolean can_break = *p == ' ' || (line_bytes > 2 * MAX_LINE_BYTES && (*p & 0xc0) != 0x80);

      if (line_bytes > MAX_LINE_BYTES && can_break)
        {
          g_string_append_c (broken, '\n');
          line_bytes = 0;
        }
      g_string_append_c (broken, *p);
      line_bytes = *p == '\n' ? 0 : line_bytes + 1;
    }

  return g_string_free (broken, FALSE);
}

static void
update_scheme (GtkSourceBuffer *buffer)
{
  gboolean dark = adw_style_manager_get_dark (adw_style_manager_get_default ());

  gtk_source_buffer_set_style_scheme (buffer, gtk_source_style_scheme_manager_get_scheme (
                                                  gtk_source_style_scheme_manager_get_default (),
                                                  dark ? "Adwaita-dark" : "Adwaita"));
}

static void
highlight_cb (gpointer user_data)
{
  TallyCodeBlock *self = user_data;

  self->language_idle = 0;
  gtk_source_buffer_set_language (self->buffer, find_language (self->language));
}

static gboolean
resize_cb (GtkWidget *view, GdkFrameClock *clock, gpointer user_data)
{
  gtk_widget_queue_resize (view);

  return G_SOURCE_REMOVE;
}

/* A text view may learn its height during a layout, when asking for more room has no effect. */
static void
height_changed_cb (TallyCodeBlock *self)
{
  int height_px =
      gtk_adjustment_get_upper (gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (self->view)));
  GtkWidget *scroller = gtk_widget_get_parent (GTK_WIDGET (self->view));
  int shown_px =
      MIN (height_px, gtk_scrolled_window_get_max_content_height (GTK_SCROLLED_WINDOW (scroller)));

  /* A long text goes on growing for as long as it is measured, out of sight. */
  if (shown_px != self->shown_px)
    gtk_widget_add_tick_callback (GTK_WIDGET (self->view), resize_cb, NULL, NULL);
  self->shown_px = shown_px;
}

static void
copy_cb (TallyCodeBlock *self)
{
  tally_copy_text (GTK_WIDGET (self), self->original);
}

static void
tally_code_block_dispose (GObject *object)
{
  g_clear_handle_id (&TALLY_CODE_BLOCK (object)->language_idle, g_source_remove);

  G_OBJECT_CLASS (tally_code_block_parent_class)->dispose (object);
}

static void
tally_code_block_finalize (GObject *object)
{
  g_free (TALLY_CODE_BLOCK (object)->original);
  g_free (TALLY_CODE_BLOCK (object)->language);

  G_OBJECT_CLASS (tally_code_block_parent_class)->finalize (object);
}

static void
tally_code_block_class_init (TallyCodeBlockClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tally_code_block_dispose;
  G_OBJECT_CLASS (klass)->finalize = tally_code_block_finalize;

  g_type_ensure (GTK_SOURCE_TYPE_VIEW);
  g_type_ensure (GTK_SOURCE_TYPE_BUFFER);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               TALLY_CHAT_TEMPLATE ("tally-code-block"));
  gtk_widget_class_bind_template_child (widget_class, TallyCodeBlock, header);
  gtk_widget_class_bind_template_child (widget_class, TallyCodeBlock, title);
  gtk_widget_class_bind_template_child (widget_class, TallyCodeBlock, copy_button);
  gtk_widget_class_bind_template_child (widget_class, TallyCodeBlock, view);
  gtk_widget_class_bind_template_child (widget_class, TallyCodeBlock, buffer);
  gtk_widget_class_bind_template_callback (widget_class, copy_cb);
}

static void
tally_code_block_init (TallyCodeBlock *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  g_signal_connect_object (gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (self->view)),
                           "notify::upper", G_CALLBACK (height_changed_cb), self,
                           G_CONNECT_SWAPPED);
}

void
tally_style_code (GtkSourceBuffer *buffer, const char *language)
{
  if (!tally_text_is_blank (language))
    gtk_source_buffer_set_language (buffer, find_language (language));

  g_signal_connect_object (adw_style_manager_get_default (), "notify::dark",
                           G_CALLBACK (update_scheme), buffer, G_CONNECT_SWAPPED);
  update_scheme (buffer);
}

TallyCodeBlock *
tally_code_block_new (const char *title, const char *language, const char *text)
{
  TallyCodeBlock *self = g_object_new (TALLY_TYPE_CODE_BLOCK, NULL);

  gtk_label_set_text (self->title, title);
  tally_set_accessible_name (GTK_WIDGET (self->view), "%s", title);
  /* Translators: %s is a title such as “Code” or “Output”. */
  tally_set_accessible_name (self->copy_button, _ ("Copy: %s"), title);
  self->language = g_strdup (language);
  tally_style_code (self->buffer, "");
  /* Reading the first language takes longer than a frame. */
  if (!tally_text_is_blank (language))
    self->language_idle = g_idle_add_once (highlight_cb, self);
  tally_code_block_set_text (self, text);

  return self;
}

void
tally_code_block_set_text (TallyCodeBlock *self, const char *text)
{
  g_autofree char *clean = tally_text_sanitize (text, -1);
  g_autofree char *shown = break_long_lines (g_strchomp (clean));

  tally_code_block_set_original (self, text);
  gtk_text_buffer_set_text (GTK_TEXT_BUFFER (self->buffer), shown, -1);
}

void
tally_code_block_set_original (TallyCodeBlock *self, const char *original)
{
  g_free (self->original);
  self->original = g_strdup (original);
}

/* Where the first `n_lines` of the text end in the buffer, which breaks long ones. */
static void
find_end_of_lines (TallyCodeBlock *self, guint n_lines, GtkTextIter *iter)
{
  g_autofree char *start = tally_text_sanitize (self->original, -1);
  g_autofree char *shown = NULL;
  char *end = start;

  for (guint i = 0; i < n_lines; i++)
    end = strchrnul (end + (i > 0 && *end != '\0'), '\n');
  *end = '\0';

  shown = break_long_lines (start);
  gtk_text_buffer_get_iter_at_offset (GTK_TEXT_BUFFER (self->buffer), iter,
                                      g_utf8_strlen (shown, -1));
}

void
tally_code_block_select_line (TallyCodeBlock *self, guint line)
{
  GtkTextBuffer *buffer = GTK_TEXT_BUFFER (self->buffer);
  GtkTextIter start, end;

  find_end_of_lines (self, line - 1, &start);
  gtk_text_iter_forward_chars (&start, line > 1);
  find_end_of_lines (self, line, &end);

  gtk_text_buffer_select_range (buffer, &start, &end);
  gtk_text_view_scroll_to_mark (self->view, gtk_text_buffer_get_insert (buffer), 0, TRUE, 0, 0.5);
  gtk_widget_grab_focus (GTK_WIDGET (self->view));
}

void
tally_code_block_wrap_lines (TallyCodeBlock *self)
{
  gtk_text_view_set_wrap_mode (self->view, GTK_WRAP_WORD_CHAR);
}

void
tally_code_block_limit_height (TallyCodeBlock *self, int height_px)
{
  g_object_set (gtk_widget_get_parent (GTK_WIDGET (self->view)), "max-content-height", height_px,
                "overlay-scrolling", FALSE, "hscrollbar-policy", GTK_POLICY_EXTERNAL, NULL);
}

void
tally_code_block_add_edit_button (TallyCodeBlock *self, guint position)
{
  GtkWidget *button =
      g_object_new (GTK_TYPE_BUTTON, "icon-name", "document-edit-symbolic", "tooltip-text",
                    _ ("Edit code"), "has-frame", FALSE, "action-target",
                    g_variant_new_uint32 (position), "action-name", "revise.edit", NULL);

  tally_set_accessible_name (button, "%s", _ ("Edit code"));
  tally_turn_off_in_record (button, "visible");
  gtk_box_insert_child_after (self->header, button, GTK_WIDGET (self->title));
}
