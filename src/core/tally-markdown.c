#include "config.h"

#include "core/tally-markdown.h"

#include "base/tally-text.h"

#include <cmark-gfm-core-extensions.h>
#include <cmark-gfm.h>

/* Unicode noncharacters, which the parser takes for letters. See guard_asterisks(). */
#define FILLER "\xef\xb7\x90"
#define LITERAL_ASTERISK "\xef\xb7\x91"

/* In bytes of text; each line and each table cell may need a widget. */
#define PAGE_COST 24000
#define LINE_COST 60
#define CELL_COST 16

G_DEFINE_AUTOPTR_CLEANUP_FUNC (cmark_parser, cmark_parser_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (cmark_node, cmark_node_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (cmark_iter, cmark_iter_free)

typedef struct
{
  GStrv lines;
  GPtrArray *blocks;
  GPtrArray *spans;
  char *marker;
  /* Of the link and of the image that are open. */
  char *address, *target, *image_target;
  /* How many of each are open. */
  int lists, quotes, strong, emphasis, struck, images;
} Reader;

static void
span_free (gpointer data)
{
  TallySpan *span = data;

  if (span == NULL)
    return;

  g_free (span->text);
  g_free (span->address);
  g_free (span->target);
  g_free (span->note);
  g_clear_pointer (&span->passages, g_array_unref);
  g_free (span);
}

static void
block_free (gpointer data)
{
  TallyBlock *block = data;

  g_free (block->marker);
  g_clear_pointer (&block->spans, g_ptr_array_unref);
  g_free (block->code);
  g_free (block->language);
  g_free (block->alignments);
  g_clear_pointer (&block->cells, g_ptr_array_unref);
  g_free (block);
}

static gboolean
is_unspaced_boundary (gunichar mark, gunichar letter)
{
  return g_unichar_ispunct (mark) && mark != '\\' && g_unichar_isalnum (letter)
         && (mark > 0x7f || letter > 0x7f);
}

static gboolean
is_arithmetic (gunichar before, gunichar after)
{
  return before <= 0x7f && after <= 0x7f && (g_ascii_isalnum (before) || before == ')')
         && (g_ascii_isdigit (after) || (after == '(' && !g_ascii_isalpha (before)));
}

/* CommonMark misreads two things that answers often hold. In 2*3*4 it drops the signs, which leaves
 * another number. And it sees no emphasis between punctuation and a letter, where Japanese has no
 * space to put: **「東京」**は. */
static char *
guard_asterisks (const char *source)
{
  GString *guarded = g_string_new (NULL);
  const char *rest = source;

  for (const char *run = strchr (rest, '*'); run != NULL; run = strchr (rest, '*'))
    {
      gsize length = strspn (run, "*");
      gunichar before = run > source ? g_utf8_get_char (g_utf8_prev_char (run)) : ' ';
      gunichar after = g_utf8_get_char (run + length);
      gboolean arithmetic = is_arithmetic (before, after);

      g_string_append_len (guarded, rest, run - rest);
      if (length > 1 && is_unspaced_boundary (before, after))
        g_string_append (guarded, FILLER);
      for (gsize i = 0; i < length; i++)
        g_string_append (guarded, arithmetic ? LITERAL_ASTERISK : "*");
      if (length > 1 && is_unspaced_boundary (after, before))
        g_string_append (guarded, FILLER);
      rest = run + length;
    }

  return g_string_free (g_string_append (guarded, rest), FALSE);
}

static char *
unguard (const char *literal)
{
  /* Character references can bring control characters back. */
  g_autofree char *clean = tally_text_sanitize (literal, -1);
  GString *text = g_string_new (clean);

  g_string_replace (text, FILLER, "", 0);
  g_string_replace (text, LITERAL_ASTERISK, "*", 0);

  return g_string_free (text, FALSE);
}

static gboolean
is_web_address (const char *destination)
{
  return g_ascii_strncasecmp (destination, "http://", 7) == 0
         || g_ascii_strncasecmp (destination, "https://", 8) == 0;
}

static void
read_link (Reader *reader, cmark_node *link, gboolean entering)
{
  g_autofree char *destination = unguard (cmark_node_get_url (link));

  g_clear_pointer (&reader->address, g_free);
  g_clear_pointer (&reader->target, g_free);

  /* In ASCII, so that no look-alike or invisible character can disguise it. */
  if (entering && is_web_address (destination))
    reader->address = g_uri_escape_string (destination, "%:/?#[]@!$&'()*+,;=", FALSE);
  else if (entering)
    reader->target = g_steal_pointer (&destination);
}

static void
read_image (Reader *reader, cmark_node *image, gboolean entering)
{
  g_autofree char *destination = unguard (cmark_node_get_url (image));

  reader->images += entering ? 1 : -1;
  g_clear_pointer (&reader->image_target, g_free);
  if (entering && !is_web_address (destination))
    reader->image_target = g_steal_pointer (&destination);
}

static void
append_run (Reader *reader, const char *literal, gboolean is_code)
{
  g_autofree char *text = unguard (literal);
  TallySpan like = {
    .style = (reader->strong > 0 ? TALLY_STYLE_STRONG : 0)
             | (reader->emphasis > 0 ? TALLY_STYLE_EMPHASIS : 0)
             | (reader->struck > 0 ? TALLY_STYLE_STRUCK : 0)
             | (reader->images > 0 ? TALLY_STYLE_IMAGE : 0) | (is_code ? TALLY_STYLE_CODE : 0),
    .address = reader->address,
    .target = reader->address != NULL ? NULL : reader->target ?: reader->image_target,
  };

  if (*text != '\0')
    tally_spans_add (reader->spans, &like, text, strlen (text));
}

static GPtrArray *
take_spans (Reader *reader)
{
  GPtrArray *spans = reader->spans;

  reader->spans = tally_spans_new ();

  return spans;
}

static TallyBlock *
add_block (Reader *reader, TallyBlockKind kind, GPtrArray *spans)
{
  TallyBlock *block = g_new0 (TallyBlock, 1);

  block->kind = kind;
  block->spans = spans;
  block->list_depth = reader->lists;
  block->quoted = reader->quotes > 0;
  block->marker = g_steal_pointer (&reader->marker);
  g_ptr_array_add (reader->blocks, block);

  return block;
}

/* A number stays as it was written: counting anew would change a ranking with ties. */
static char *
dup_marker (Reader *reader, cmark_node *item)
{
  const char *line = reader->lines[cmark_node_get_start_line (item) - 1];
  const char *number = line + cmark_node_get_start_column (item) - 1;

  if (cmark_node_get_list_type (cmark_node_parent (item)) == CMARK_ORDERED_LIST)
    return g_strndup (number, strspn (number, "0123456789") + 1);

  return g_strdup (reader->lists % 2 == 1 ? "•" : "◦");
}

static void
add_code (Reader *reader, cmark_node *node)
{
  g_autofree char *info = unguard (cmark_node_get_fence_info (node));
  TallyBlock *block = add_block (reader, TALLY_BLOCK_CODE, NULL);

  block->code = g_strchomp (unguard (cmark_node_get_literal (node)));
  block->language = g_ascii_strdown (info, strcspn (info, " \t"));
}

static void
add_html (Reader *reader, cmark_node *node)
{
  g_autofree char *html = g_strchomp (g_strdup (cmark_node_get_literal (node)));

  append_run (reader, html, FALSE);
  add_block (reader, TALLY_BLOCK_PARAGRAPH, take_spans (reader));
}

static void
add_table (Reader *reader, cmark_node *node)
{
  TallyBlock *table = add_block (reader, TALLY_BLOCK_TABLE, NULL);
  const guint8 *alignments = cmark_gfm_extensions_get_table_alignments (node);

  table->cells = g_ptr_array_new_with_free_func ((GDestroyNotify) g_ptr_array_unref);
  table->alignments = g_strnfill (cmark_gfm_extensions_get_table_columns (node), 'l');
  for (guint i = 0; table->alignments[i] != '\0'; i++)
    if (alignments[i] != 0)
      table->alignments[i] = alignments[i];
}

/* The nodes of extensions have no constants, only names. */
static void
read_extension (Reader *reader, cmark_node *node, gboolean entering)
{
  const char *name = cmark_node_get_type_string (node);

  if (g_str_equal (name, "strikethrough"))
    reader->struck += entering ? 1 : -1;
  else if (g_str_equal (name, "table") && entering)
    add_table (reader, node);
  else if (g_str_equal (name, "table_cell") && !entering)
    {
      TallyBlock *table = reader->blocks->pdata[reader->blocks->len - 1];

      g_ptr_array_add (table->cells, take_spans (reader));
    }
}

static void
read_node (Reader *reader, cmark_node *node, gboolean entering)
{
  int change = entering ? 1 : -1;

  switch (cmark_node_get_type (node))
    {
    case CMARK_NODE_BLOCK_QUOTE:
      reader->quotes += change;
      break;
    case CMARK_NODE_LIST:
      /* An item with no text of its own still shows its marker. */
      if (reader->marker != NULL)
        add_block (reader, TALLY_BLOCK_PARAGRAPH, tally_spans_new ());
      reader->lists += change;
      break;
    case CMARK_NODE_ITEM:
      if (reader->marker != NULL)
        add_block (reader, TALLY_BLOCK_PARAGRAPH, tally_spans_new ());
      if (entering)
        reader->marker = dup_marker (reader, node);
      break;
    case CMARK_NODE_PARAGRAPH:
      if (!entering)
        add_block (reader, TALLY_BLOCK_PARAGRAPH, take_spans (reader));
      break;
    case CMARK_NODE_HEADING:
      if (!entering)
        add_block (reader, TALLY_BLOCK_HEADING, take_spans (reader))->heading_level =
            cmark_node_get_heading_level (node);
      break;
    case CMARK_NODE_HTML_BLOCK:
      add_html (reader, node);
      break;
    case CMARK_NODE_CODE_BLOCK:
      add_code (reader, node);
      break;
    case CMARK_NODE_THEMATIC_BREAK:
      add_block (reader, TALLY_BLOCK_RULE, NULL);
      break;
    case CMARK_NODE_TEXT:
    case CMARK_NODE_HTML_INLINE:
      append_run (reader, cmark_node_get_literal (node), FALSE);
      break;
    case CMARK_NODE_CODE:
      append_run (reader, cmark_node_get_literal (node), TRUE);
      break;
    case CMARK_NODE_SOFTBREAK:
    case CMARK_NODE_LINEBREAK:
      append_run (reader, "\n", FALSE);
      break;
    case CMARK_NODE_STRONG:
      reader->strong += change;
      break;
    case CMARK_NODE_EMPH:
      reader->emphasis += change;
      break;
    case CMARK_NODE_LINK:
      read_link (reader, node, entering);
      break;
    case CMARK_NODE_IMAGE:
      read_image (reader, node, entering);
      break;
    default:
      read_extension (reader, node, entering);
    }
}

static cmark_node *
parse_document (const char *text)
{
  /* cmark-gfm keeps the state of its extensions in globals. */
  static GMutex mutex;
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&mutex);
  /* A single tilde marks a range, as in 1~3. */
  g_autoptr (cmark_parser) parser = cmark_parser_new (CMARK_OPT_STRIKETHROUGH_DOUBLE_TILDE);

  cmark_gfm_core_extensions_ensure_registered ();
  cmark_parser_attach_syntax_extension (parser, cmark_find_syntax_extension ("table"));
  cmark_parser_attach_syntax_extension (parser, cmark_find_syntax_extension ("strikethrough"));
  cmark_parser_feed (parser, text, strlen (text));

  return cmark_parser_finish (parser);
}

GPtrArray *
tally_markdown_parse (const char *source, gssize length)
{
  g_autofree char *clean = tally_text_sanitize (source, length);
  g_autofree char *text = guard_asterisks (clean);
  g_auto (GStrv) lines = g_strsplit (text, "\n", -1);
  g_autoptr (cmark_node) document = parse_document (text);
  g_autoptr (cmark_iter) iter = cmark_iter_new (document);
  Reader reader = { lines, g_ptr_array_new_with_free_func (block_free), tally_spans_new () };

  while (cmark_iter_next (iter) != CMARK_EVENT_DONE)
    read_node (&reader, cmark_iter_get_node (iter),
               cmark_iter_get_event_type (iter) == CMARK_EVENT_ENTER);

  g_ptr_array_unref (reader.spans);
  return reader.blocks;
}

gsize
tally_markdown_measure_pages (const char *source, guint n_pages)
{
  gsize line_end = 0, word_end = 0, cost = 0, end = 0;

  for (; source[end] != '\0' && cost < (gsize) n_pages * PAGE_COST; end++)
    {
      if (source[end] == '\n')
        line_end = end;
      else if (source[end] == ' ')
        word_end = end;
      cost += source[end] == '\n' ? LINE_COST : source[end] == '|' ? CELL_COST : 1;
    }

  if (source[end] == '\0')
    return end;

  /* Half a row or half a number would read as a whole one. */
  if (end - line_end < PAGE_COST / 8)
    return line_end;
  if (end - word_end < PAGE_COST / 8)
    return word_end;

  return g_utf8_find_prev_char (source, source + end + 1) - source;
}

GPtrArray *
tally_spans_new (void)
{
  return g_ptr_array_new_with_free_func (span_free);
}

TallySpan *
tally_spans_add (GPtrArray *spans, const TallySpan *like, const char *text, gsize length)
{
  TallySpan *span = g_new0 (TallySpan, 1);

  span->text = g_strndup (text, length);
  span->style = like->style;
  span->address = g_strdup (like->address);
  span->target = g_strdup (like->target);
  g_ptr_array_add (spans, span);

  return span;
}

char *
tally_spans_dup_text (GPtrArray *spans)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < spans->len; i++)
    g_string_append (text, ((TallySpan *) spans->pdata[i])->text);

  return g_string_free (text, FALSE);
}
