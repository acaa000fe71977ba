#include "config.h"

#include "run/tally-test-proposal.h"

#include "base/tally-text.h"
#include "core/tally-answer.h"
#include "core/tally-numerals.h"
#include "run/tally-test-evidence.h"
#include "run/tally-test-figures.h"
#include "run/tally-test-words.h"

#include <glib/gi18n.h>
#include <math.h>

/* Another good answer seldom repeats every figure of a long one. */
#define MAX_TICKED_NUMBERS 5
#define MAX_TEXTS 3
#define MAX_TEXT_CHARS 40
#define MAX_TEXT_WORDS 4
#define MAX_FILES 5
#define LABEL_CHARS 120
#define SPARE_STEPS 2

static void
proposal_free (gpointer data)
{
  TallyProposal *self = data;

  tally_expectation_free (self->expectation);
  g_free (self->note);
  g_free (self);
}

/* It is ticked unless a note says why not. */
static TallyProposal *
add (GPtrArray *proposals, TallyExpectation *expectation, const char *note)
{
  TallyProposal *proposal = g_new (TallyProposal, 1);

  *proposal = (TallyProposal){ expectation, note == NULL, g_strdup (note) };
  g_ptr_array_add (proposals, proposal);

  return proposal;
}

/* Without the noise of binary fractions, so that it is stored as it is shown. */
static double
tidy (double number)
{
  char digits[G_ASCII_DTOSTR_BUF_SIZE];

  return g_ascii_strtod (g_ascii_formatd (digits, sizeof digits, "%.15g", number), NULL);
}

/* Whatever rounds to the figure. A plain whole number is a count, and so exact; the zeros of
 * "about 1,200" are rounding, but for its first two digits. */
static double
get_tolerance (const TallyFigure *figure)
{
  double step = figure->step;

  while (figure->hedged && step * 100 <= fabs (figure->value)
         && fabs (remainder (figure->value, step * 10)) < figure->step / 2)
    step *= 10;

  return step == 1 && !figure->percent && !figure->hedged ? 0 : tidy (step / 2);
}

static const char *
find_doubt (const TallyFigure *figure, TallyEvent *answer)
{
  JsonObject *numbers = tally_json_get_object (tally_event_get_fields (answer), "numbers");
  JsonObject *verdict = figure->key != NULL ? tally_json_get_object (numbers, figure->key) : NULL;
  const char *origin = tally_json_get_string (verdict, "origin");

  if (figure->key == NULL)
    return _ ("It looks like a year or an ID.");
  if (verdict != NULL && !json_object_has_member (verdict, "position"))
    return _ ("It was not found in any output, so it may be wrong.");
  if (g_str_equal (origin, TALLY_ORIGIN_QUESTION)
      || g_str_equal (origin, TALLY_ORIGIN_INSTRUCTIONS))
    return _ ("It only repeats what the agent was told.");
  if (g_str_equal (origin, TALLY_ORIGIN_CODE) || g_str_equal (origin, TALLY_ORIGIN_ECHO))
    return _ ("It was typed into the code, not computed.");

  return figure->bound ? _ ("The answer gives it as a limit, not as a result.") : NULL;
}

/* What the answer stresses comes first, and the cells of its tables last. */
static int
get_rank (const TallyFigure *figure, TallyEvent *answer)
{
  if (figure->key == NULL)
    return 4;
  if (find_doubt (figure, answer) != NULL)
    return figure->in_table ? 3 : 1;

  return figure->strong ? 0 : figure->in_table ? 2 : 1;
}

static gboolean
is_same_number (gconstpointer a, gconstpointer b)
{
  const TallyFigure *one = a, *other = b;

  return one->value == other->value && one->percent == other->percent;
}

static GPtrArray *
choose_figures (const TallyEvidence *evidence)
{
  GPtrArray *chosen = g_ptr_array_new ();

  for (int rank = 0; rank <= 4; rank++)
    for (guint i = 0; i < evidence->figures->len && chosen->len < TALLY_PROPOSAL_MAX_NUMBERS; i++)
      {
        TallyFigure *figure = evidence->figures->pdata[i];

        if (get_rank (figure, evidence->ending) == rank && isfinite (tidy (figure->value))
            && !g_ptr_array_find_with_equal_func (chosen, figure, is_same_number, NULL))
          g_ptr_array_add (chosen, figure);
      }

  return chosen;
}

/* A `warning` about the calculation holds for all of them. */
static void
propose_numbers (GPtrArray *proposals, const TallyEvidence *evidence, const char *warning)
{
  g_autoptr (GPtrArray) chosen = choose_figures (evidence);
  g_autoptr (GPtrArray) ticked = g_ptr_array_new ();

  for (guint i = 0; warning == NULL && i < chosen->len && ticked->len < MAX_TICKED_NUMBERS; i++)
    if (find_doubt (chosen->pdata[i], evidence->ending) == NULL)
      g_ptr_array_add (ticked, chosen->pdata[i]);

  for (guint i = 0; i < evidence->figures->len; i++)
    {
      const TallyFigure *figure = evidence->figures->pdata[i];
      g_autofree char *label = NULL;
      TallyProposal *proposal;

      if (!g_ptr_array_find (chosen, figure, NULL))
        continue;

      label = tally_text_shorten (figure->label, LABEL_CHARS);
      proposal = add (proposals,
                      tally_expectation_new (TALLY_EXPECT_NUMBER, tidy (figure->value),
                                             get_tolerance (figure), label),
                      find_doubt (figure, evidence->ending) ?: warning);
      proposal->expectation->percent = figure->percent;
      proposal->ticked = g_ptr_array_find (ticked, figure, NULL);
    }
}

/* Short, and neither a figure, a sentence nor a lead-in such as "Note:". */
static gboolean
looks_like_name (const char *text, const char *following)
{
  g_auto (GStrv) words = g_strsplit (text, " ", MAX_TEXT_WORDS + 1);
  g_autoptr (GPtrArray) figures = NULL;

  if (g_utf8_strlen (text, -1) > MAX_TEXT_CHARS || g_strv_length (words) > MAX_TEXT_WORDS
      || !g_regex_match_simple ("\\pL", text, 0, 0)
      || g_regex_match_simple ("[:：。!?]|\\.$", text, 0, 0) || *following == ':'
      || g_str_has_prefix (following, "："))
    return FALSE;

  figures = tally_figures_find (text, NULL);
  return figures->len == 0;
}

static gboolean
has_text (gconstpointer proposal, gconstpointer text)
{
  const TallyExpectation *expectation = ((const TallyProposal *) proposal)->expectation;

  return expectation->kind == TALLY_EXPECT_TEXT
         && tally_text_equal_caseless (expectation->text, text);
}

/* Only the first is ticked: it is most often what was asked for. */
static void
propose_texts (GPtrArray *proposals, const TallyEvidence *evidence)
{
  g_autoptr (GPtrArray) blocks =
      tally_markdown_parse (tally_event_get_string (evidence->ending, "text"), -1);
  guint first = proposals->len;

  for (guint i = 0; i < blocks->len; i++)
    {
      const TallyBlock *block = blocks->pdata[i];
      GPtrArray *spans = block->kind == TALLY_BLOCK_PARAGRAPH ? block->spans : NULL;

      /* A bold line among others is a heading. */
      if (spans == NULL || (spans->len == 1 && blocks->len > 1))
        continue;

      for (guint j = 0; j < spans->len && proposals->len < first + MAX_TEXTS; j++)
        {
          const TallySpan *span = spans->pdata[j];
          const char *following =
              j + 1 < spans->len ? ((TallySpan *) spans->pdata[j + 1])->text : "";
          gboolean is_first = proposals->len == first;

          if (span->style == TALLY_STYLE_STRONG && span->target == NULL
              && looks_like_name (span->text, following)
              && !g_ptr_array_find_with_equal_func (proposals, span->text, has_text, NULL)
              && tally_words_find (evidence->words, span->text) == TALLY_WORDS_PRESENT)
            add (proposals, tally_expectation_new (TALLY_EXPECT_TEXT, 0, 0, span->text), NULL)
                ->ticked = is_first;
        }
    }
}

/* By type, since the model chooses the name anew each time. */
static void
propose_files (GPtrArray *proposals, const TallyEvidence *evidence)
{
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (guint i = 0; i < evidence->files->len && g_hash_table_size (seen) < MAX_FILES; i++)
    {
      const char *dot = strrchr (tally_event_get_string (evidence->files->pdata[i], "name"), '.');
      g_autofree char *type = g_ascii_strdown (dot != NULL ? dot : "", -1);
      g_autofree char *pattern = g_strconcat (dot != NULL ? "*" : "", type, NULL);

      if (g_hash_table_add (seen, g_strdup (pattern)))
        add (proposals, tally_expectation_new (TALLY_EXPECT_FILE, 0, 0, pattern), NULL);
    }
}

GPtrArray *
tally_test_propose (TallyConversation *conversation, guint position)
{
  g_autoptr (TallyEvidence) evidence = tally_evidence_new (conversation, position);
  GPtrArray *proposals = g_ptr_array_new_with_free_func (proposal_free);
  guint most_steps = evidence->steps + MAX (SPARE_STEPS, evidence->steps / 2);
  g_autofree char *unfound = NULL;
  g_autofree char *doubt = NULL;
  const char *warning;

  g_return_val_if_fail (evidence->words != NULL, proposals);

  doubt = tally_answer_dup_doubt (evidence->ending);
  warning = doubt != NULL ? _ ("This answer has a warning about its calculation.") : NULL;
  propose_numbers (proposals, evidence, warning);
  propose_texts (proposals, evidence);
  if (evidence->charts->len > 0)
    add (proposals, tally_expectation_new (TALLY_EXPECT_CHART, 0, 0, NULL),
         evidence->chart_warning != NULL ? _ ("A chart of this answer has a warning.") : NULL);
  propose_files (proposals, evidence);

  unfound = tally_answer_dup_unfound (evidence->ending);
  add (proposals, tally_expectation_new (TALLY_EXPECT_SUPPORTED, 0, 0, NULL),
       unfound != NULL ? _ ("This answer has a number that was not found in any output.")
                       : warning);
  if (most_steps <= TALLY_EXPECT_MAX_STEPS)
    add (proposals, tally_expectation_new (TALLY_EXPECT_STEPS, most_steps, 0, NULL), NULL);

  return proposals;
}
