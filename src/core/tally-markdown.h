#pragma once

#include <glib.h>

/* Markdown as a flat list of blocks, whose text is in spans. All of it is plain text, which a view
 * must escape: HTML stays text, and an image is its description. */

typedef enum
{
  TALLY_STYLE_STRONG = 1 << 0,
  TALLY_STYLE_EMPHASIS = 1 << 1,
  TALLY_STYLE_STRUCK = 1 << 2,
  TALLY_STYLE_CODE = 1 << 3,
  /* The description of an image. */
  TALLY_STYLE_IMAGE = 1 << 4,
  /* See tally-citations.h. */
  TALLY_STYLE_CITATION = 1 << 5,
} TallyStyle;

/* What the check of an answer found; see tally-answer.h. */
typedef enum
{
  TALLY_MARK_NONE,
  /* A number, and whether anything that the model was given holds it. */
  TALLY_MARK_SOURCED,
  TALLY_MARK_NOT_FOUND,
  /* A citation of what was retrieved. Any other is not found, like a number. */
  TALLY_MARK_CITED,
  /* A link to a file, and whether a step made it. */
  TALLY_MARK_FILE,
  TALLY_MARK_MISSING_FILE,
} TallyMark;

typedef struct
{
  /* Never empty. It may hold line breaks. */
  char *text;
  TallyStyle style;
  /* In a link, one of these is set: an http or https address in ASCII, or any other destination as
   * it was written, which must never be opened. */
  char *address;
  char *target;

  TallyMark mark;
  /* The mark in translated words, such as "Printed by step 2, line 5"; NULL without a mark. */
  char *note;
  /* Whether the next span goes on with the same mark, so that a sign after it can wait. */
  gboolean continues;
  /* The event of a number's source or of a file, and the line in it from 1. A line of 0 is the
   * event as a whole; a position of -1 is the agent's instructions. */
  int position;
  guint line;
  /* Of guint: where its passages are in tally_answer_get_passages(); NULL if it has none. */
  GArray *passages;
} TallySpan;

typedef enum
{
  TALLY_BLOCK_PARAGRAPH,
  TALLY_BLOCK_HEADING,
  TALLY_BLOCK_CODE,
  TALLY_BLOCK_TABLE,
  TALLY_BLOCK_RULE,
} TallyBlockKind;

typedef struct
{
  TallyBlockKind kind;
  /* How many lists are around it, and whether a quotation is. */
  guint list_depth;
  gboolean quoted;
  /* The bullet or number, on the first block of a list item; otherwise NULL. */
  char *marker;
  /* Of TallySpan, for a paragraph or heading; otherwise NULL. */
  GPtrArray *spans;
  guint heading_level;
  char *code;
  char *language;
  /* A table has 'l', 'c' or 'r' for each column, and an array of spans for each cell, row by row.
   * Its first row is the header. */
  char *alignments;
  GPtrArray *cells;
} TallyBlock;

/* Of TallyBlock, with no marks. `length` may be -1. */
GPtrArray *tally_markdown_parse (const char *source, gssize length);

/* How many bytes of `source` make up its first `n_pages` pages, where a page is as much as can be
 * laid out without a noticeable pause. */
gsize tally_markdown_measure_pages (const char *source, guint n_pages);

/* An empty array that owns its spans. */
GPtrArray *tally_spans_new (void);

/* Adds `length` bytes of `text`, with the style and link of `like`. */
TallySpan *tally_spans_add (GPtrArray *spans,
                            const TallySpan *like,
                            const char *text,
                            gsize length);

char *tally_spans_dup_text (GPtrArray *spans);
