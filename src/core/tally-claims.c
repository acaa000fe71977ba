#include "config.h"

#include "core/tally-claims.h"

#include "core/tally-wording.h"

/* A number is judged by this much around it. */
#define CHARS_BEFORE 48
#define CHARS_AFTER 24

static void
append_folded (GString *folded, const char *start, const char *end)
{
  for (const char *p = start; p < end; p = g_utf8_next_char (p))
    g_string_append_unichar (folded, tally_numeral_fold (g_utf8_get_char (p)));
}

static char *
dup_context (const char *text, const TallyNumeral *numeral, const char *place)
{
  GString *context = g_string_new (NULL);
  const char *first = numeral->start, *last = numeral->end;

  for (int i = 0; i < CHARS_BEFORE && first > text; i++)
    first = g_utf8_prev_char (first);
  for (int i = 0; i < CHARS_AFTER && *last != '\0'; i++)
    last = g_utf8_next_char (last);

  if (first == text)
    g_string_append (context, place);
  append_folded (context, first, numeral->start);
  g_string_append (context, TALLY_WORDING_START);
  append_folded (context, numeral->start, numeral->end);
  g_string_append (context, TALLY_WORDING_END);
  append_folded (context, numeral->end, last);

  return g_string_free (context, FALSE);
}

static double
get_implied_scale (const char *text, const TallyNumeral *numeral, const char *context, double scale)
{
  TallyNumeral next;

  if (numeral->percent || numeral->scale > 1)
    return 1;
  if (tally_wording_matches (TALLY_WORDING_RANGE_START, context)
      && tally_numeral_find (text, numeral->end, TALLY_WRITING_PROSE, &next)
      && (next.percent || next.scale > 1))
    return next.percent ? 0.01 : next.scale;

  return tally_wording_matches (TALLY_WORDING_POINTS, context) ? 0.01 : scale;
}

static void
claim_clear (gpointer data)
{
  g_free (((TallyClaim *) data)->text);
  g_free (((TallyClaim *) data)->key);
}

static GArray *
new_claims (void)
{
  GArray *claims = g_array_new (FALSE, FALSE, sizeof (TallyClaim));

  g_array_set_clear_func (claims, claim_clear);
  return claims;
}

static gboolean
is_claim (const char *context)
{
  if (tally_wording_matches (TALLY_WORDING_NOT_CLAIM, context))
    return tally_wording_matches (TALLY_WORDING_NOT_DATE, context);

  return !tally_wording_matches (TALLY_WORDING_YEAR, context)
         || tally_wording_matches (TALLY_WORDING_AMOUNT, context);
}

static void
read_bounds (TallyClaim *claim, const char *context)
{
  gboolean is_floor = tally_wording_matches (TALLY_WORDING_FLOOR, context);
  gboolean is_ceiling = tally_wording_matches (TALLY_WORDING_CEILING, context);

  if ((is_floor || is_ceiling) && tally_wording_matches (TALLY_WORDING_DENIAL, context))
    is_floor = is_ceiling = TRUE;

  claim->may_be_more = claim->numeral.sign < 0 ? is_ceiling : is_floor;
  claim->may_be_less = claim->numeral.sign < 0 ? is_floor : is_ceiling;
}

static char *
dup_key (const TallyClaim *claim)
{
  char scale[G_ASCII_DTOSTR_BUF_SIZE] = "";

  if (claim->implied_scale != 1)
    g_ascii_formatd (scale, sizeof scale, "%g", claim->implied_scale);

  return g_strconcat (claim->hedged ? "~" : "", claim->may_be_less ? "<" : "",
                      claim->may_be_more ? ">" : "", claim->text,
                      claim->numeral.scale_is_letter ? "?" : "", *scale != '\0' ? "*" : "", scale,
                      NULL);
}

/* `place` is TALLY_WORDING_TITLE, TALLY_WORDING_CELL or empty. */
static GArray *
find_claims (const char *text, TallyWriting writing, const char *place, double heading_scale)
{
  GArray *claims = new_claims ();
  TallyNumeral numeral;

  for (const char *p = text; tally_numeral_find (text, p, writing, &numeral); p = numeral.end)
    {
      g_autofree char *context = dup_context (text, &numeral, place);
      TallyClaim claim = { .start = numeral.start - text, .end = numeral.end - text };

      if (!is_claim (context))
        continue;

      claim.numeral = numeral;
      claim.numeral.start = claim.numeral.end = NULL;
      claim.numeral.scale_is_letter =
          numeral.scale_is_letter && tally_wording_matches (TALLY_WORDING_MEASURE, context);
      claim.hedged = tally_wording_matches (TALLY_WORDING_HEDGE, context);
      read_bounds (&claim, context);
      claim.implied_scale = get_implied_scale (text, &numeral, context, heading_scale);
      claim.text = g_strndup (numeral.start, claim.end - claim.start);
      claim.key = dup_key (&claim);
      g_array_append_val (claims, claim);
    }

  return claims;
}

/* Inline code holds names and formulas, unless it is one number. */
static gboolean
may_hold_claims (const TallySpan *span)
{
  TallyNumeral numeral;

  if (span->style & TALLY_STYLE_CITATION)
    return FALSE;

  return !(span->style & TALLY_STYLE_CODE)
         || (tally_numeral_find (span->text, span->text, TALLY_WRITING_PROSE, &numeral)
             && numeral.start == span->text && *numeral.end == '\0');
}

static GArray *
find_claims_in_spans (GPtrArray *spans, const char *place, double heading_scale)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < spans->len; i++)
    {
      const TallySpan *span = spans->pdata[i];
      gsize start = text->len;

      g_string_append (text, span->text);
      if (!may_hold_claims (span))
        memset (text->str + start, '`', text->len - start);
    }

  return find_claims (text->str, TALLY_WRITING_PROSE, place, heading_scale);
}

static gboolean
spans_match (TallyWording pattern, GPtrArray *spans)
{
  g_autofree char *text = tally_spans_dup_text (spans);

  return tally_wording_matches (pattern, text);
}

/* The unit that a heading, label or note gives to other numbers, or else `fallback`. */
static double
get_unit (GPtrArray *spans, double fallback)
{
  g_autofree char *text = spans != NULL ? tally_spans_dup_text (spans) : g_strdup ("");
  double scale = tally_numeral_find_heading_scale (text);

  if (scale != 1)
    return scale;

  return tally_wording_matches (TALLY_WORDING_SHARE_HEADING, text) ? 0.01 : fallback;
}

/* A cell takes its unit from its column, or else its row, the corner, or the text around. */
static void
visit_table (TallyBlock *table, double outer_unit, TallyClaimsFunc function, gpointer user_data)
{
  GPtrArray **cells = (GPtrArray **) table->cells->pdata;
  guint n_columns = strlen (table->alignments);
  g_autofree double *units = g_new0 (double, n_columns);
  g_autofree gboolean *has_dates = g_new0 (gboolean, n_columns);
  gboolean has_labels =
      table->cells->len > 2 * n_columns && spans_match (TALLY_WORDING_LABEL_HEADING, cells[0]);
  gboolean row_has_dates = TRUE;
  double row_unit = 1;

  for (guint i = 0; i < n_columns; i++)
    {
      units[i] = get_unit (cells[i], 0);
      has_dates[i] = i == 0 || spans_match (TALLY_WORDING_DATE_HEADING, cells[i]);
    }

  for (guint i = 0; i < table->cells->len; i++)
    {
      guint column = i % n_columns;
      g_autoptr (GArray) claims = NULL;

      if (i > 0 && column == 0)
        {
          row_has_dates = spans_match (TALLY_WORDING_DATE_HEADING, cells[i]);
          row_unit = units[0] ?: outer_unit;
          for (guint j = MIN (i + n_columns, table->cells->len); j-- > i;)
            row_unit = get_unit (cells[j], row_unit);
        }

      if (i > 0 && column == 0 && has_labels)
        claims = new_claims ();
      else
        claims = find_claims_in_spans (cells[i], row_has_dates || has_dates[column] ? "" : TALLY_WORDING_CELL,
                                       i < n_columns ? 1 : units[column] ?: row_unit);
      function (&cells[i], claims, user_data);
    }
}

/* Tabs for the commas that part fields, so that a quoted "1,200" stays one number. */
static char *
dup_fields (const char *csv)
{
  char *fields = g_strdup (csv);
  gboolean has_commas = strcspn (csv, ";\t") >= strcspn (csv, "\n"), quoted = FALSE;

  for (char *p = fields; has_commas && *p != '\0'; p++)
    if (*p == '"')
      quoted = !quoted;
    else if (*p == ',' && !quoted)
      *p = '\t';

  return fields;
}

/* NULL for a program. */
static GArray *
find_claims_in_code (const TallyBlock *block, double unit)
{
  static const char *const outputs[] = { "text", "txt", "plaintext", "output", "tsv", NULL };
  g_autofree char *fields = g_str_equal (block->language, "csv") ? dup_fields (block->code) : NULL;

  if (fields == NULL && !g_strv_contains (outputs, block->language)
      && (*block->language != '\0' || tally_wording_matches (TALLY_WORDING_PROGRAM, block->code)))
    return NULL;

  return find_claims (fields ?: block->code, TALLY_WRITING_OUTPUT, "", unit);
}

static gboolean
is_title (const TallyBlock *block)
{
  return block->kind == TALLY_BLOCK_HEADING
         || (block->spans->len == 1
             && ((TallySpan *) block->spans->pdata[0])->style & TALLY_STYLE_STRONG);
}

void
tally_claims_foreach (GPtrArray *blocks, TallyClaimsFunc function, gpointer user_data)
{
  /* The latest that the text has named. Words for a share are too common to displace a scale. */
  double unit = 1;

  for (guint i = 0; i < blocks->len; i++)
    {
      TallyBlock *block = blocks->pdata[i];
      const TallyBlock *next = i + 1 < blocks->len ? blocks->pdata[i + 1] : NULL;
      g_autoptr (GArray) claims = NULL;

      if (block->kind == TALLY_BLOCK_TABLE)
        visit_table (block, unit != 1 || next == NULL ? unit : get_unit (next->spans, 1), function,
                     user_data);
      else if (block->spans != NULL)
        {
          double named = get_unit (block->spans, 1);

          if (named > 1 || (named < 1 && (unit <= 1 || is_title (block))))
            unit = named;
          claims =
              find_claims_in_spans (block->spans, is_title (block) ? TALLY_WORDING_TITLE : "", 1);
        }
      else if (block->kind == TALLY_BLOCK_CODE)
        claims = find_claims_in_code (block, unit);

      if (claims != NULL)
        function (block->spans != NULL ? &block->spans : NULL, claims, user_data);
    }
}
