#include "config.h"

#include "ui/versions/tally-changes-view.h"

#include "base/tally-files.h"
#include "run/tally-changes.h"

#include <glib/gi18n.h>

/* Each mark costs GTK a pass over its line. */
#define MAX_MARKS_IN_LINE 500

struct _TallyChangesView
{
  GtkTextView parent_instance;
};

G_DEFINE_FINAL_TYPE (TallyChangesView, tally_changes_view, GTK_TYPE_TEXT_VIEW)

static const struct
{
  const char *sign;
  const char *tag;
  const char *mark_tag;
} styles[] = {
  [TALLY_DIFF_SAME] = { "  ", "same", NULL },
  [TALLY_DIFF_REMOVED] = { "− ", "removed", "removed-words" },
  [TALLY_DIFF_ADDED] = { "+ ", "added", "added-words" },
};

/* `length` may be -1, and `inner_tag` NULL. */
static void
append (GtkTextBuffer *buffer, const char *text, int length, const char *tag, const char *inner_tag)
{
  GtkTextIter end;

  gtk_text_buffer_get_end_iter (buffer, &end);
  gtk_text_buffer_insert_with_tags_by_name (buffer, &end, text, length, tag, inner_tag, NULL);
}

static void
append_paragraph (GtkTextBuffer *buffer, const char *text, const char *tag)
{
  append (buffer, text, -1, tag, NULL);
  append (buffer, "\n", -1, tag, NULL);
}

static void
append_line (GtkTextBuffer *buffer, const TallyDiffLine *line)
{
  const char *tag = styles[line->kind].tag;
  guint n_marks = line->marks->len <= MAX_MARKS_IN_LINE ? line->marks->len : 0;
  guint done = 0;

  append (buffer, styles[line->kind].sign, -1, tag, "sign");
  for (guint i = 0; i < n_marks; i++)
    {
      const TallyDiffMark *mark = &g_array_index (line->marks, TallyDiffMark, i);

      append (buffer, line->text + done, (int) (mark->start - done), tag, NULL);
      append (buffer, line->text + mark->start, (int) (mark->end - mark->start), tag,
              styles[line->kind].mark_tag);
      done = mark->end;
    }
  append_paragraph (buffer, line->text + done, tag);
}

static void
append_lines (GtkTextBuffer *buffer, GPtrArray *lines)
{
  for (guint i = 0; i < lines->len;)
    {
      g_autofree char *note = NULL;
      guint n_far = 0;

      while (i + n_far < lines->len && !tally_diff_is_near_change (lines, i + n_far))
        n_far++;

      if (n_far <= 1)
        {
          append_line (buffer, lines->pdata[i++]);
          continue;
        }

      note = g_strdup_printf (ngettext ("… %u unchanged line …", "… %u unchanged lines …", n_far),
                              n_far);
      append_paragraph (buffer, note, "note");
      i += n_far;
    }
}

static void
append_value (GtkTextBuffer *buffer, TallyDiffKind kind, const char *value)
{
  g_autofree char *text =
      g_strdup_printf (kind == TALLY_DIFF_REMOVED ? _ ("Before: %s") : _ ("After: %s"),
                       *value != '\0' ? value : _ ("(nothing)"));

  append (buffer, styles[kind].sign, -1, styles[kind].tag, "sign");
  append_paragraph (buffer, text, styles[kind].tag);
}

static void
tally_changes_view_class_init (TallyChangesViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_template_from_resource (widget_class, TALLY_RESOURCE_PATH
                                               "/versions/tally-changes-view.ui");
}

static void
tally_changes_view_init (TallyChangesView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
tally_changes_view_compare (TallyChangesView *self, TallyAgent *before, TallyAgent *after)
{
  GtkTextBuffer *buffer = gtk_text_view_get_buffer (GTK_TEXT_VIEW (self));
  g_autoptr (GPtrArray) changes = tally_changes_list (before, after);

  gtk_text_buffer_set_text (buffer, "", 0);
  if (changes->len == 0)
    append_paragraph (buffer, _ ("These two are the same."), "title");

  for (guint i = 0; i < changes->len; i++)
    {
      const TallyChange *change = changes->pdata[i];

      append_paragraph (buffer, change->title, "title");
      if (change->lines != NULL)
        append_lines (buffer, change->lines);
      else
        {
          append_value (buffer, TALLY_DIFF_REMOVED, change->before);
          append_value (buffer, TALLY_DIFF_ADDED, change->after);
        }
    }
}
