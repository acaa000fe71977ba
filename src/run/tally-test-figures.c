#include "config.h"

#include "run/tally-test-figures.h"

#include "base/tally-text.h"
#include "core/tally-citations.h"
#include "core/tally-claims.h"
#include "core/tally-wording.h"

#include <math.h>

#define CHARS_BEFORE 40
#define CHARS_AFTER 20
#define HEADING_CHARS 40
/* For the error of binary fractions, and far below the last digit that anyone writes. */
#define RELATIVE_SLACK 1e-14

#define S TALLY_WORDING_START
#define E TALLY_WORDING_END
#define WORD(choices) "(?<![a-z])(?:" choices ")(?![a-z])"
#define MONTH WORD ("(?-i:(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6})")

typedef enum
{
  PATTERN_MINUS,
  PATTERN_TRIANGLE,
  PATTERN_FALL,
  PATTERN_SURE_FALL,
  PATTERN_YEAR_OR_ID,
  PATTERN_PART,
  PATTERN_JAPANESE,
  N_PATTERNS
} Pattern;

/* clang-format off */
static const char *const patterns[N_PATTERNS] = {
  "(?:(?<!or |\\d )" WORD ("minus|negative") " |(?<!プラス)マイナス ?|[▼▽] ?)\\p{Sc}?" S,
  "[▲△] ?\\p{Sc}?" S,
  WORD ("f[ae]ll(?:s|en|ing)?|down|drop(?:s|ped)?|de(?:creas|clin)(?:e[sd]?|ing)|shr[aiu]nk|lost|"
        "loss|deficit|reduc(?:ed|tion)") "(?: by| of| was| is|:)?(?: about| around| roughly)? \\p{Sc}?" S
    "|" E " (?:\\w+ )?" WORD ("lower|less|fewer|decrease|decline|drop|loss|reduction")
    "|" E "[^\\d、。]{0,4}?の?(?:減|低下|下落|下が|下回|赤字|損失|マイナス|少な)(?<!に減|へ減|で減|ら減|に低下|で低下|に下落|に下が|で下が|を下回)"
    "|^\\(\\p{Sc}?" S "[^" E "]*" E "\\)$",
  "(?:" WORD ("f[ae]ll(?:s|en)?|down|drop(?:s|ped)|de(?:creas|clin)e[sd]|shr[au]nk") " by|"
        WORD ("fall|drop|decrease|decline") " of|" WORD ("is|are|was|were") " down)"
        "(?: about| around| roughly)? \\p{Sc}?" S
    "|%" E " " WORD ("decrease|decline|drop")
    "|" E "[一-龠ァ-ー]{0,4}?の?(?:減少|低下|下落|減(?![一-龠]))",
  S "[1-9]\\d{3,}" E,
  "[a-z_][-_.]?" S "|[#^]" S "|\\d[-/:.]" S "|(?:://|www\\.)[!-~]*" S "|" MONTH "\\.?(?: \\d\\d?\\w{0,2},?)? " S
    "|" E "(?:[a-z_]|[-/:.]\\d|年\\d\\d?月|[^ 、。]*\\.[a-z]{3,4}(?![a-z]))",
  "[\\p{Hiragana}\\p{Katakana}\\p{Han}]",
};
/* clang-format on */

typedef struct
{
  GPtrArray *blocks;
  /* The block of the latest claims. */
  guint index;
  GPtrArray *figures;
  /* ▲ is a minus in Japanese accounts, but an arrow where ▼ is used too. */
  gboolean has_down_arrows, is_japanese;
} Finder;

/* The text of a paragraph, cell or block of output. */
typedef struct
{
  char *text;
  /* For each byte, the TallyStyle. */
  GByteArray *styles;
  /* For a cell below the header: its row and column. */
  char *headings;
} Passage;

static void
passage_clear (Passage *self)
{
  g_free (self->text);
  g_byte_array_unref (self->styles);
  g_free (self->headings);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Passage, passage_clear)

static void
figure_free (gpointer data)
{
  TallyFigure *self = data;

  g_free (self->text);
  g_free (self->key);
  g_free (self->label);
  g_free (self);
}

static gboolean
matches (Pattern pattern, const char *text)
{
  static GRegex *compiled[N_PATTERNS];

  if (g_once_init_enter (&compiled[pattern]))
    g_once_init_leave (
        &compiled[pattern],
        g_regex_new (patterns[pattern], G_REGEX_CASELESS | G_REGEX_OPTIMIZE, 0, NULL));

  return g_regex_match (compiled[pattern], text, 0, NULL);
}

static gboolean
ends_sentence (const char *p)
{
  return *p == '\n' || g_str_has_prefix (p, "。") || g_str_has_prefix (p, ". ");
}

/* Moves to the ends of the sentence, or as far as is worth reading. */
static void
widen (const char *text, const char **first, const char **last)
{
  for (int i = 0; i<CHARS_BEFORE && * first> text && !ends_sentence (g_utf8_prev_char (*first));
       i++)
    *first = g_utf8_prev_char (*first);
  for (int i = 0; i < CHARS_AFTER && **last != '\0' && !ends_sentence (*last); i++)
    *last = g_utf8_next_char (*last);
}

static char *
dup_context (const char *text, const char *start, const char *end)
{
  const char *first = start, *last = end;
  GString *context = g_string_new (NULL);

  widen (text, &first, &last);
  for (const char *p = first; p < last; p = g_utf8_next_char (p))
    {
      if (p == start)
        g_string_append (context, S);
      g_string_append_unichar (context, tally_numeral_fold (g_utf8_get_char (p)));
      if (g_utf8_next_char (p) == end)
        g_string_append (context, E);
    }

  return g_string_free (context, FALSE);
}

static gboolean
is_inside_word (const char *text, const char *p)
{
  return p > text && (g_ascii_isalnum (p[-1]) || p[-1] == ',' || p[-1] == '.')
         && (g_ascii_isalnum (*p) || ((*p == ',' || *p == '.') && g_ascii_isdigit (p[1])));
}

static char *
dup_label (const char *text, const char *start, const char *end)
{
  const char *first = start, *last = end;
  g_autofree char *words = NULL;

  widen (text, &first, &last);
  while (first < start && is_inside_word (text, first))
    first++;
  while (last > end && is_inside_word (text, last))
    last--;

  words = g_strstrip (g_strndup (first, last - first));
  return g_strconcat (first > text && !ends_sentence (g_utf8_prev_char (first)) ? "…" : "", words,
                      *last != '\0' && !ends_sentence (last) ? "…" : "", NULL);
}

static void
read_sign (Finder *self, TallyFigure *figure, const char *context)
{
  gboolean has_triangle = matches (PATTERN_TRIANGLE, context) && !self->has_down_arrows;
  gboolean is_negative = matches (PATTERN_MINUS, context) || (has_triangle && self->is_japanese);
  g_autofree char *unsigned_text = g_steal_pointer (&figure->text);

  figure->either_sign = !is_negative && (has_triangle || matches (PATTERN_FALL, context));
  if (is_negative || has_triangle || (figure->either_sign && matches (PATTERN_SURE_FALL, context)))
    figure->value = -figure->value;
  figure->text = g_strconcat (has_triangle ? "▲" : is_negative ? "-" : "", unsigned_text, NULL);
}

static void
add_figure (Finder *self, const Passage *passage, const TallyClaim *claim)
{
  const char *start = passage->text + claim->start, *end = passage->text + claim->end;
  g_autofree char *context = dup_context (passage->text, start, end);
  const TallyNumeral *numeral = &claim->numeral;
  TallyStyle style = passage->styles->len > 0 ? passage->styles->data[claim->start] : 0;
  TallyFigure *figure;

  if (style & (TALLY_STYLE_STRUCK | TALLY_STYLE_CITATION))
    return;
  if (claim->key == NULL
      && ((style & TALLY_STYLE_CODE) || !matches (PATTERN_YEAR_OR_ID, context)
          || matches (PATTERN_PART, context)))
    return;

  figure = g_new (TallyFigure, 1);
  *figure = (TallyFigure){
    .text = g_strndup (start, end - start),
    .key = g_strdup (claim->key),
    .label = g_strdup (passage->headings) ?: dup_label (passage->text, start, end),
    .value = numeral->readings[0].value * (numeral->sign < 0 ? -1 : 1),
    .step = numeral->readings[0].step,
    .other_scale = numeral->scale_is_letter ? 1 / numeral->scale : MAX (claim->implied_scale, 1),
    .percent = numeral->percent,
    .implied_percent = claim->implied_scale < 1,
    .hedged = claim->hedged,
    .bound = claim->may_be_more || claim->may_be_less,
    .in_table = passage->headings != NULL,
    .strong = (style & TALLY_STYLE_STRONG) != 0,
  };
  if (numeral->sign == 0)
    read_sign (self, figure, context);
  g_ptr_array_add (self->figures, figure);
}

/* A year or an ID is no claim, but may well be what was asked for. */
static void
add_unclaimed (Finder *self, const Passage *passage, gsize from, gsize to)
{
  TallyNumeral numeral;

  for (const char *p = passage->text + from;
       tally_numeral_find (passage->text, p, TALLY_WRITING_OUTPUT, &numeral)
       && numeral.end <= passage->text + to;
       p = numeral.end)
    add_figure (self, passage,
                &(TallyClaim){ .start = numeral.start - passage->text,
                               .end = numeral.end - passage->text,
                               .numeral = numeral,
                               .implied_scale = 1 });
}

static char *
dup_heading (GPtrArray *spans)
{
  g_autofree char *text = tally_spans_dup_text (spans);

  return tally_text_shorten (text, HEADING_CHARS);
}

static char *
dup_headings (const TallyBlock *table, guint cell)
{
  guint n_columns = strlen (table->alignments), column = cell % n_columns;
  g_autofree char *left = dup_heading (table->cells->pdata[cell - column]);
  g_autofree char *top = dup_heading (table->cells->pdata[column]);

  if (cell < n_columns)
    return NULL;

  return column > 0 && *left != '\0' && *top != '\0' ? g_strconcat (left, " · ", top, NULL)
                                                     : g_strdup (*top != '\0' ? top : left);
}

/* Blocks of program code are passed over without a call, so output is known by its claims. */
static gboolean
holds (const TallyBlock *block, GPtrArray **spans, GArray *claims)
{
  gsize length = block->code != NULL ? strlen (block->code) : 0;

  if (spans != NULL)
    return spans == &block->spans
           || (block->cells != NULL
               && (guintptr) spans - (guintptr) block->cells->pdata
                      < block->cells->len * sizeof (gpointer));

  for (guint i = 0; i < claims->len; i++)
    {
      const TallyClaim *claim = &g_array_index (claims, TallyClaim, i);

      if (claim->end > length || !g_str_has_prefix (block->code + claim->start, claim->text))
        return FALSE;
    }

  return TRUE;
}

static void
read_passage (const TallyBlock *block, GPtrArray **spans, Passage *passage)
{
  passage->text = spans != NULL ? tally_spans_dup_text (*spans) : g_strdup (block->code);
  if (block->cells != NULL)
    passage->headings = dup_headings (block, spans - (GPtrArray **) block->cells->pdata);

  for (guint i = 0; spans != NULL && i < (*spans)->len; i++)
    {
      const TallySpan *span = (*spans)->pdata[i];
      guint start = passage->styles->len;

      g_byte_array_set_size (passage->styles, start + strlen (span->text));
      memset (passage->styles->data + start, (int) span->style, passage->styles->len - start);
    }
}

static void
claims_cb (GPtrArray **spans, GArray *claims, gpointer user_data)
{
  Finder *self = user_data;
  g_auto (Passage) passage = { .styles = g_byte_array_new () };
  gsize from = 0;

  if (spans == NULL && claims->len == 0)
    return;
  while (!holds (self->blocks->pdata[self->index], spans, claims))
    self->index++;

  read_passage (self->blocks->pdata[self->index], spans, &passage);
  for (guint i = 0; i < claims->len; i++)
    {
      const TallyClaim *claim = &g_array_index (claims, TallyClaim, i);

      add_unclaimed (self, &passage, from, claim->start);
      add_figure (self, &passage, claim);
      from = claim->end;
    }
  add_unclaimed (self, &passage, from, strlen (passage.text));
}

GPtrArray *
tally_figures_find (const char *markdown, JsonArray *documents)
{
  g_autofree char *text = tally_text_sanitize (markdown, -1);
  g_autoptr (GPtrArray) blocks = tally_markdown_parse (text, -1);
  Finder self = {
    .blocks = blocks,
    .figures = g_ptr_array_new_with_free_func (figure_free),
    .has_down_arrows = strstr (text, "▼") != NULL || strstr (text, "▽") != NULL,
    .is_japanese = matches (PATTERN_JAPANESE, text),
  };

  tally_citations_foreach (blocks, documents, NULL, NULL);
  tally_claims_foreach (blocks, claims_cb, &self);

  return self.figures;
}

static double
measure_scaled (const TallyFigure *self, double scale, double number)
{
  double value = self->value * scale;

  return self->either_sign ? fabs (fabs (value) - fabs (number)) : fabs (value - number);
}

double
tally_figure_measure (const TallyFigure *self, const TallyExpectation *expectation)
{
  double number = expectation->number;
  gboolean is_share = self->percent || self->implied_percent;
  double distance = INFINITY;

  if (is_share || !expectation->percent)
    distance =
        MIN (measure_scaled (self, 1, number), measure_scaled (self, self->other_scale, number));

  /* 12.5% and 0.125 are one share. Whole numbers are left out, or "100% sure" would state 1. */
  if (expectation->percent && !self->percent && self->step < 1)
    return MIN (distance, measure_scaled (self, 100, number));
  if (!expectation->percent && is_share && fabs (number) < 1
      && fabs (number) > expectation->tolerance)
    return MIN (distance, measure_scaled (self, 0.01, number));

  return distance;
}

gboolean
tally_figure_satisfies (const TallyFigure *self, const TallyExpectation *expectation)
{
  return tally_figure_measure (self, expectation)
         <= expectation->tolerance
                + (fabs (expectation->number) + expectation->tolerance) * RELATIVE_SLACK;
}
