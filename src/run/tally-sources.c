#include "config.h"

#include "run/tally-sources.h"

#include "base/tally-legible.h"
#include "core/tally-answer.h"
#include "core/tally-tool-spec.h"
#include "run/tally-literals.h"
#include "run/tally-number-index.h"
#include "run/tally-source-texts.h"
#include "run/tally-spelled-numbers.h"
#include "run/tally-typed.h"

/* Of all tables together, from the latest back. */
#define ALL_TABLES_BYTES (4 << 20)
/* Among more values than this, some would round to any number at all. */
#define CROWD_CELLS 1000
#define MAX_CODE_LINE_BYTES 2000

/* Comments, and what only shapes a chart or a printout. */
#define IDLE_CODE                                                                                  \
  "#.*|^\\s*(fig\\b|ax\\w{0,2}[.[]|plt\\.|sns\\.).*|(size|dpi|alpha|rotation)=\\(?[\\d., ]+|"      \
  "(?<=round\\()\\d(?=\\))|(?<=\\), )\\d(?=\\))"

/* Which source a click prefers. Rounding costs 5. */
enum
{
  COST_OUTPUT = 0,
  COST_TABLE = 2,
  COST_CITED_PASSAGE = 3,
  COST_QUESTION = 4,
  COST_PASSAGE = 5,
  COST_ATTACHMENT = 7,
  COST_INSTRUCTIONS = 8,
  COST_ECHO = 10,
  COST_CODE = 13,
  COST_INCIDENTAL = 14,
  COST_EARLIER_TURN = 6,
};

typedef struct
{
  guint turn, step;
  /* The latest call so far. */
  int call;
} Place;

struct _TallySources
{
  GPtrArray *events;
  GHashTable *cited;
  Place *places;
  guint n_turns;
  TallyNumberIndex *index;
  GRegex *idle_code;
  gsize n_table_bytes;
};

/* How one text is read. */
typedef struct
{
  TallyOccurrence like;
  TallyWriting writing;
  /* Its lines are those that the user sees. */
  gboolean has_lines;
  /* What the call may have given back as it was typed (see tally-typed.h), or NULL. */
  GHashTable *literals;
} Text;

static void
add_value (TallySources *self, TallyOccurrence occurrence, double value, int extra_cost)
{
  occurrence.value = value;
  occurrence.cost += extra_cost;
  if (occurrence.position >= 0 && self->places[occurrence.position].step > 0
      && self->places[occurrence.position].turn < self->n_turns)
    /* What a document says does not go out of date with the next question. */
    occurrence.cost +=
        g_str_equal (occurrence.origin, TALLY_ORIGIN_PASSAGE) ? 1 : COST_EARLIER_TURN;

  tally_number_index_add (self->index, &occurrence);
}

static void
add_numeral (TallySources *self, const Text *text, const char *line, const TallyNumeral *numeral)
{
  TallyOccurrence occurrence = text->like;
  double sign = numeral->sign < 0 ? -1 : 1;
  double value = sign * numeral->readings[0].value;
  gboolean in_date = tally_source_is_date_part (line, numeral);
  TallyLiteralRole role = tally_typed_get_role (text->literals, numeral->readings[0].value);

  /* Of a date only the year is kept, which an answer may word like an amount. */
  if ((in_date && value < 1000) || tally_source_is_type_name (line, numeral)
      || role == TALLY_LITERAL_RESULT)
    return;

  if (in_date || tally_source_is_in_name (line, numeral)
      || tally_source_is_row_label (line, numeral))
    {
      occurrence.exact_only |= numeral->readings[0].step >= 1;
      occurrence.cost = COST_INCIDENTAL;
    }
  if (role == TALLY_LITERAL_SETTING)
    {
      occurrence.typed = TRUE;
      occurrence.origin = TALLY_ORIGIN_ECHO;
      occurrence.cost += COST_ECHO;
    }

  add_value (self, occurrence, value, 0);
  if (numeral->percent)
    add_value (self, occurrence, value / 100, 1);
  if (numeral->scale_is_letter)
    add_value (self, occurrence, value / numeral->scale, 1);
  if (text->writing == TALLY_WRITING_PROSE && numeral->readings[1].step > 0)
    add_value (self, occurrence, sign * numeral->readings[1].value, 1);
}

static void
add_line (TallySources *self, const Text *text, const char *line, TallyWriting writing)
{
  TallyNumeral numeral;

  for (const char *p = line; tally_numeral_find (line, p, writing, &numeral); p = numeral.end)
    add_numeral (self, text, line, &numeral);
}

static void
add_text (TallySources *self, Text text, const char *content)
{
  g_autofree char *copy = g_utf8_make_valid (content, -1);
  char *rest = copy;

  for (const char *line = strsep (&rest, "\n"); line != NULL; line = strsep (&rest, "\n"))
    {
      text.like.line += text.has_lines;
      add_line (self, &text, line, text.writing);
      if (text.writing == TALLY_WRITING_PROSE
          || (text.writing == TALLY_WRITING_OUTPUT && tally_source_may_be_csv (line)))
        add_line (self, &text, line,
                  tally_source_may_be_csv (line) ? TALLY_WRITING_CSV : TALLY_WRITING_OUTPUT);
      if (text.writing != TALLY_WRITING_CSV)
        tally_number_index_add_scale (self->index, tally_numeral_find_heading_scale (line));
    }
}

static void
add_code_line (TallySources *self,
               TallyOccurrence like,
               const char *line,
               TallyLiterals *reader,
               GHashTable *literals)
{
  TallyNumeral numeral;

  tally_literals_start_line (reader, line);
  for (const char *p = line; tally_numeral_find (line, p, TALLY_WRITING_CSV, &numeral);
       p = numeral.end)
    {
      double *value = &numeral.readings[0].value;
      TallyLiteralRole role = tally_literals_get_role (reader, &numeral);

      if (tally_source_is_in_name (line, &numeral) || g_ascii_isalpha (*numeral.end)
          || tally_source_is_date_part (line, &numeral))
        continue;

      if (tally_source_is_divisor (line, numeral.start))
        tally_number_index_add_scale (self->index, *value);
      /* A threshold is the model's to choose. */
      like.typed = role != TALLY_LITERAL_THRESHOLD;
      if (role != TALLY_LITERAL_RESULT)
        add_value (self, like, numeral.sign < 0 ? -*value : *value, 0);
      tally_typed_note (literals, *value, role);
    }

  /* As in print("Total: 1,200"). */
  tally_literals_start_line (reader, line);
  for (const char *p = line; tally_numeral_find (line, p, TALLY_WRITING_OUTPUT, &numeral);
       p = numeral.end)
    if (memchr (numeral.start, ',', numeral.end - numeral.start) != NULL)
      tally_typed_note (literals, numeral.readings[0].value,
                        tally_literals_get_role (reader, &numeral));
}

/* An answer may well say which threshold or share its code used. Gives the values typed in it. */
static GHashTable *
add_call (TallySources *self, int position)
{
  GHashTable *literals = tally_typed_new ();
  JsonObject *arguments =
      tally_json_get_object (tally_event_get_fields (self->events->pdata[position]), "arguments");
  g_autofree char *copy = g_utf8_make_valid (tally_json_get_string (arguments, "code"), -1);
  g_autoptr (TallyLiterals) reader = tally_literals_new (copy);
  TallyOccurrence like = {
    .cost = COST_CODE, .exact_only = TRUE, .origin = TALLY_ORIGIN_CODE, .position = position
  };
  char *rest = copy;

  for (const char *line = strsep (&rest, "\n"); line != NULL; line = strsep (&rest, "\n"))
    {
      g_autofree char *working =
          strlen (line) > MAX_CODE_LINE_BYTES
              ? NULL
              : g_regex_replace_literal (self->idle_code, line, -1, 0, " ", 0, NULL);

      like.line++;
      add_code_line (self, like, working ?: line, reader, literals);
    }

  return literals;
}

static void
add_spelled (TallySources *self, Text text, const char *words)
{
  g_autofree char *digits = tally_spelled_numbers_list (words);

  text.writing = TALLY_WRITING_CSV;
  text.has_lines = FALSE;
  add_text (self, text, digits);
}

/* Neither the query nor what the model was told around the passages is a source. */
static void
add_passages (TallySources *self, JsonArray *passages, int position)
{
  for (guint i = 0; i < tally_json_get_length (passages); i++)
    {
      JsonObject *passage = tally_json_get_object_at (passages, i);
      g_autofree char *body = tally_source_dup_passage (passage);
      g_autofree char *words = tally_source_dup_unnumbered (body);
      g_autofree char *heading =
          tally_source_dup_unnumbered (tally_json_get_string (passage, "heading"));
      Text text = {
        { .cost = g_hash_table_contains (self->cited, passage) ? COST_CITED_PASSAGE : COST_PASSAGE,
          .origin = TALLY_ORIGIN_PASSAGE,
          .position = position,
          .line = i + 1 },
        TALLY_WRITING_PROSE,
      };

      add_text (self, text, words);
      add_spelled (self, text, words);
      text.like.cost = COST_INCIDENTAL;
      text.like.exact_only = TRUE;
      add_text (self, text, heading);
    }
}

static void
add_reply (TallySources *self, TallyEvent *call, TallyEvent *result, int position)
{
  g_autoptr (GHashTable) arguments = tally_typed_new_from_call (call);
  const char *output = tally_event_get_string (result, "output");
  /* Its lines are counted as the trace shows them. */
  g_autofree char *indented = tally_legible_indent_json (output);
  g_autofree char *reply = tally_source_dup_reply (indented ?: output);
  TallyOccurrence like = { .cost = COST_OUTPUT,
                           .origin = TALLY_ORIGIN_FUNCTION,
                           .position = position };

  add_text (self, (Text){ like, TALLY_WRITING_OUTPUT, TRUE, arguments }, reply);
  add_spelled (self, (Text){ like, .literals = arguments }, reply);
}

static void
add_printout (TallySources *self, TallyEvent *result, int position)
{
  int call = self->places[position].call;
  g_autoptr (GHashTable) literals = call >= 0 ? add_call (self, call) : NULL;
  Text text = {
    { .cost = COST_OUTPUT, .origin = TALLY_ORIGIN_OUTPUT, .position = position },
    TALLY_WRITING_OUTPUT,
    TRUE,
    literals,
  };

  add_text (self, text, tally_event_get_string (result, "output"));

  /* What else the model was told, unless that is a traceback. */
  text.has_lines = FALSE;
  text.like.cost = COST_ATTACHMENT;
  if (tally_event_has (result, "status", TALLY_STATUS_OK))
    add_text (self, text, tally_event_get_string (result, "text"));
}

static void
add_result (TallySources *self, TallyEvent *result, int position)
{
  int call_position = self->places[position].call;
  TallyEvent *call = call_position >= 0 ? self->events->pdata[call_position] : NULL;
  JsonArray *passages = tally_json_get_array (tally_event_get_fields (result), "passages");

  /* Code that fails may have printed results first. Any other call that fails gave none. */
  if (call == NULL || tally_event_has (call, "tool", "")
      || tally_event_has (call, "tool", TALLY_TOOL_RUN_PYTHON))
    add_printout (self, result, position);
  else if (!tally_event_has (result, "status", TALLY_STATUS_OK))
    return;
  else if (tally_event_has (call, "function", ""))
    add_passages (self, passages, position);
  else
    add_reply (self, call, result, position);
}

static void
add_file (TallySources *self, TallyEvent *file, int position, const char *folder)
{
  JsonObject *fields = tally_event_get_fields (file);
  gboolean is_table = tally_event_get_boolean (file, "table");
  JsonObject *table = is_table ? fields : tally_json_get_object (fields, "values");
  gint64 n_rows = tally_json_get_int (table, "rows");
  g_autofree char *content = NULL;
  Text text = {
    { .cost = COST_TABLE,
      .origin = is_table ? TALLY_ORIGIN_TABLE : TALLY_ORIGIN_CHART,
      .position = position },
    TALLY_WRITING_OUTPUT,
  };

  add_text (self, text, tally_event_get_string (file, "text"));
  if (table == NULL)
    return;

  text.writing = TALLY_WRITING_CSV;
  text.like.exact_only =
      n_rows * tally_json_get_length (tally_json_get_array (table, "columns")) > CROWD_CELLS;
  if (text.like.exact_only)
    text.like.cost = COST_INCIDENTAL;
  if (self->n_table_bytes < ALL_TABLES_BYTES
      && (content = tally_source_read_table (folder, table)) != NULL)
    {
      self->n_table_bytes += strlen (content);
      add_text (self, text, content);
    }

  /* The model can count the rows that it is shown. */
  text.like.exact_only = TRUE;
  add_value (self, text.like, MAX (n_rows, tally_json_get_int (table, "total_rows")),
             COST_ATTACHMENT);
}

static void
add_words (TallySources *self, const char *words, const char *origin, int cost, int position)
{
  add_text (self,
            (Text){ { .cost = cost, .origin = origin, .position = position }, TALLY_WRITING_PROSE },
            words);
}

static void
add_event (TallySources *self, int position, const char *folder)
{
  TallyEvent *event = self->events->pdata[position];
  const char *text = tally_event_get_string (event, "text");

  switch (tally_event_get_kind (event))
    {
    case TALLY_EVENT_ATTACHMENT:
      add_words (self, text, TALLY_ORIGIN_ATTACHMENT, COST_ATTACHMENT, position);
      break;
    case TALLY_EVENT_QUESTION:
      add_words (self, text, TALLY_ORIGIN_QUESTION, COST_QUESTION, position);
      break;
    case TALLY_EVENT_RESULT:
      add_result (self, event, position);
      break;
    case TALLY_EVENT_FILE:
      add_file (self, event, position, folder);
      break;
    default:
      break;
    }
}

static void
find_places (TallySources *self)
{
  Place place = { .call = -1 };

  self->places = g_new (Place, self->events->len);
  for (guint i = 0; i < self->events->len; i++)
    {
      TallyEventKind kind = tally_event_get_kind (self->events->pdata[i]);

      if (kind == TALLY_EVENT_QUESTION)
        place = (Place){ ++self->n_turns, 0, -1 };
      else if (kind == TALLY_EVENT_CALL)
        place.call = (int) i;
      place.step += kind == TALLY_EVENT_REQUEST;

      self->places[i] = kind == TALLY_EVENT_ATTACHMENT ? (Place){ .call = -1 } : place;
    }
}

TallySources *
tally_sources_new (GPtrArray *events,
                   const char *folder,
                   const char *instructions,
                   GHashTable *cited)
{
  TallySources *self = g_new0 (TallySources, 1);

  self->events = events;
  self->cited = cited;
  self->index = tally_number_index_new ();
  self->idle_code = g_regex_new (IDLE_CODE, 0, 0, NULL);
  find_places (self);

  for (guint i = events->len; i-- > 0;)
    add_event (self, (int) i, folder);
  add_words (self, instructions, TALLY_ORIGIN_INSTRUCTIONS, COST_INSTRUCTIONS, -1);
  tally_number_index_sort (self->index);

  return self;
}

void
tally_sources_free (TallySources *self)
{
  tally_number_index_free (self->index);
  g_regex_unref (self->idle_code);
  g_free (self->places);
  g_free (self);
}

JsonObject *
tally_sources_judge (TallySources *self, const TallyClaim *claim, gboolean challenged)
{
  const TallyOccurrence *found = tally_number_index_find (self->index, claim, !challenged);
  const char *name = "";
  Place place = { 0 };

  if (found == NULL)
    return tally_json_new ("s:text", claim->text, NULL);

  if (found->position >= 0)
    {
      place = self->places[found->position];
      name = tally_event_get_string (self->events->pdata[found->position], "name");
    }
  if (g_str_equal (found->origin, TALLY_ORIGIN_FUNCTION))
    name = tally_event_get_string (self->events->pdata[place.call], "function");

  return tally_json_new ("s:text", claim->text, "s:origin", found->origin, "i:position",
                         (gint64) found->position, "i:line", (gint64) found->line, "s:name",
                         *name != '\0' ? name : NULL, "i:step", (gint64) place.step, "i:turn",
                         (gint64) (place.turn < self->n_turns ? place.turn : 0), NULL);
}
