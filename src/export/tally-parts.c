#include "config.h"

#include "export/tally-parts.h"

#include "base/tally-text.h"
#include "core/tally-answer.h"
#include "core/tally-passages.h"

#include <glib/gi18n.h>

#define MAX_COLUMNS 200
/* A table with more gets fewer rows, in proportion. */
#define WIDE_COLUMNS 30
#define MAX_CELL_CHARS 1000

static void
part_free (gpointer data)
{
  TallyPart *part = data;

  g_free (part->text);
  g_clear_pointer (&part->blocks, g_ptr_array_unref);
  g_clear_pointer (&part->excerpt, tally_excerpt_free);
  g_free (part->path);
  g_free (part);
}

static TallyPart *
add (GPtrArray *parts, TallyPartKind kind, const char *text)
{
  TallyPart *part = g_new0 (TallyPart, 1);

  part->kind = kind;
  part->text = g_strchomp (tally_text_sanitize (text, -1));
  g_ptr_array_add (parts, part);

  return part;
}

static void
take_text (GPtrArray *parts, TallyPartKind kind, char *text)
{
  add (parts, kind, text);
  g_free (text);
}

/* Nothing, if there are no lines. */
static void
add_list (GPtrArray *parts, TallyPartKind kind, const char *heading, JsonArray *lines)
{
  g_autoptr (GString) text = g_string_new (heading);

  for (guint i = 0; i < tally_json_get_length (lines); i++)
    g_string_append_printf (text, "%s• %s", text->len > 0 ? "\n" : "",
                            tally_json_get_string_at (lines, i));

  if (tally_json_get_length (lines) > 0)
    add (parts, kind, text->str);
}

static const char *
get_title (TallyEvent *file)
{
  const char *title = tally_event_get_string (file, "title");

  return tally_text_is_blank (title) ? tally_event_get_string (file, "name") : title;
}

static gboolean
add_table (GPtrArray *parts, TallyEvent *file, const char *path, guint max_rows)
{
  JsonArray *columns = tally_json_get_array (tally_event_get_fields (file), "columns");
  guint n_rows = max_rows * WIDE_COLUMNS / MAX (tally_json_get_length (columns), WIDE_COLUMNS);
  TallyExcerpt *excerpt = tally_excerpt_read (
      path, columns, (TallyExcerptLimits){ n_rows, MAX_COLUMNS, MAX_CELL_CHARS }, NULL, NULL);
  gint64 total_rows = tally_event_get_int (file, "total_rows");
  g_autofree char *caption = NULL;

  if (excerpt == NULL)
    return FALSE;

  caption = tally_excerpt_describe (excerpt);
  add (parts, TALLY_PART_TABLE, caption)->excerpt = excerpt;
  if (total_rows > (gint64) excerpt->n_rows)
    take_text (parts, TALLY_PART_WARNING,
               g_strdup_printf (_ ("The result had %'lu rows, of which the first %'lu were kept."),
                                (gulong) total_rows, (gulong) excerpt->n_rows));
  return TRUE;
}

static gboolean
add_stored_file (GPtrArray *parts, TallyEvent *file, const char *path)
{
  g_autofree char *size = g_format_size (tally_event_get_int (file, "size"));
  g_autofree char *label =
      g_strdup_printf (_ ("File made: %s (%s)"), tally_event_get_string (file, "name"), size);
  TallyPart *part;

  if (!g_file_test (path, G_FILE_TEST_IS_REGULAR))
    return FALSE;

  part = tally_event_get_boolean (file, "chart") ? add (parts, TALLY_PART_CHART, get_title (file))
                                                 : add (parts, TALLY_PART_FILE, label);
  part->file = file;
  part->path = g_strdup (path);
  return TRUE;
}

static void
append_to_span (TallySpan *span, const char *text)
{
  g_autofree char *before = span->text;

  span->text = g_strconcat (before, text, NULL);
}

/* Paper has no tooltips, so what the window shows in one goes into the text. */
static void
spell_out (GPtrArray *spans)
{
  for (guint i = 0; spans != NULL && i < spans->len; i++)
    {
      TallySpan *span = spans->pdata[i];
      const TallySpan *next = i + 1 < spans->len ? spans->pdata[i + 1] : NULL;

      if (span->mark == TALLY_MARK_NOT_FOUND && !span->continues)
        append_to_span (span, TALLY_NOT_FOUND_SIGN);

      if (span->address != NULL && !g_str_equal (span->address, span->text)
          && (next == NULL || g_strcmp0 (next->address, span->address) != 0))
        {
          g_autofree char *address = g_strdup_printf (" (%s)", span->address);

          append_to_span (span, address);
        }
    }
}

GPtrArray *
tally_parts_new (void)
{
  return g_ptr_array_new_with_free_func (part_free);
}

void
tally_parts_add_text (GPtrArray *parts, TallyPartKind kind, const char *text)
{
  if (!tally_text_is_blank (text))
    add (parts, kind, text);
}

void
tally_parts_add_listing (GPtrArray *parts, const char *label, const char *text)
{
  if (!tally_text_is_blank (text))
    add (parts, TALLY_PART_LISTING, text)->label = label;
}

void
tally_parts_add_prose (GPtrArray *parts, GPtrArray *blocks)
{
  add (parts, TALLY_PART_PROSE, "")->blocks = blocks;
  for (guint i = 0; i < blocks->len; i++)
    {
      TallyBlock *block = blocks->pdata[i];

      spell_out (block->spans);
      for (guint j = 0; block->cells != NULL && j < block->cells->len; j++)
        spell_out (block->cells->pdata[j]);
    }
}

void
tally_parts_add_passages (GPtrArray *parts, TallyEvent *answer)
{
  JsonArray *passages = tally_answer_get_passages (answer);

  if (passages != NULL)
    add (parts, TALLY_PART_CAPTION, tally_answer_get_passages_heading (answer));

  for (guint i = 0; i < tally_json_get_length (passages); i++)
    {
      JsonObject *passage = tally_json_get_object_at (passages, i);
      g_autofree char *title = tally_passage_dup_title (passage);
      g_autofree char *text =
          g_strjoin ("\n", title, tally_json_get_string (passage, "text"), NULL);

      if (tally_passage_has_columns (passage))
        tally_parts_add_listing (parts, _ ("Passage found"), text);
      else
        add (parts, TALLY_PART_NOTE, text);
    }
}

void
tally_parts_add_attachment (GPtrArray *parts, TallyEvent *attachment)
{
  JsonArray *tables = tally_event_get_tables (attachment);

  if (tally_json_get_length (tables) == 0)
    take_text (parts, TALLY_PART_CAPTION,
               g_strdup_printf (_ ("Attached: %s"), tally_event_get_string (attachment, "name")));

  for (guint i = 0; i < tally_json_get_length (tables); i++)
    {
      JsonObject *table = tally_json_get_object_at (tables, i);
      const char *name = tally_json_get_string (table, "name");
      g_autofree char *size =
          tally_format_table_size (tally_json_get_int (table, "rows"),
                                   tally_json_get_length (tally_json_get_array (table, "columns")));
      g_autofree char *named = g_strdup_printf ("%s · %s", name, size);
      g_autofree char *heading = g_strdup_printf (_ ("Check how “%s” was read:"), name);

      take_text (parts, TALLY_PART_CAPTION, g_strdup_printf (_ ("Attached: %s"), named));
      add_list (parts, TALLY_PART_CAPTION, "", tally_json_get_array (table, "notes"));
      add_list (parts, TALLY_PART_WARNING, heading, tally_json_get_array (table, "warnings"));
    }
}

void
tally_parts_add_file (GPtrArray *parts,
                      TallyConversation *conversation,
                      TallyEvent *file,
                      guint max_rows)
{
  g_autofree char *path =
      tally_conversation_dup_path (conversation, tally_event_get_string (file, "path"));

  if (!(tally_event_get_boolean (file, "table") ? add_table (parts, file, path, max_rows)
                                                : add_stored_file (parts, file, path)))
    take_text (
        parts, TALLY_PART_WARNING,
        g_strdup_printf (_ ("“%s” is missing or damaged, and was left out."), get_title (file)));
}

void
tally_parts_add_chart_warnings (GPtrArray *parts, TallyEvent *file)
{
  g_autofree char *heading =
      g_strdup_printf (_ ("The chart “%s” may be misleading:"), get_title (file));

  add_list (parts, TALLY_PART_WARNING, heading,
            tally_json_get_array (tally_event_get_fields (file), "warnings"));
}

void
tally_parts_add_replacement_note (GPtrArray *parts, TallyEvent *chart)
{
  take_text (parts, TALLY_PART_NOTE,
             g_strdup_printf (_ ("A later step replaced the chart “%s”."), get_title (chart)));
}
