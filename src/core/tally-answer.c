#include "config.h"

#include "core/tally-answer.h"

#include "base/tally-text.h"
#include "core/tally-citations.h"
#include "core/tally-claims.h"
#include "core/tally-passages.h"

#include <glib/gi18n.h>

#define MAX_LISTED 20
#define MAX_LISTED_CHARS 80

static JsonObject *
get_verdicts (TallyEvent *answer, const char *field)
{
  return tally_json_get_object (tally_event_get_fields (answer), field);
}

static JsonObject *
get_places (TallyEvent *answer)
{
  return tally_json_get_object (get_verdicts (answer, "citations"), "places");
}

static gboolean
is_found (JsonObject *verdict)
{
  return json_object_has_member (verdict, "position")
         || json_object_has_member (verdict, "passages");
}

static char *
describe_place (JsonObject *verdict)
{
  const char *origin = tally_json_get_string (verdict, "origin");
  int step = tally_json_get_int (verdict, "step");
  int line = tally_json_get_int (verdict, "line");

  if (g_str_equal (origin, TALLY_ORIGIN_OUTPUT))
    return line > 0 ? g_strdup_printf (_ ("Printed by step %d, line %d"), step, line)
                    : g_strdup_printf (_ ("In the result of step %d"), step);
  if (g_str_equal (origin, TALLY_ORIGIN_ECHO))
    return g_strdup_printf (_ ("Printed by step %d, but also typed into its code"), step);
  if (g_str_equal (origin, TALLY_ORIGIN_CODE))
    return g_strdup_printf (_ ("Typed into the code of step %d, not computed"), step);
  if (g_str_equal (origin, TALLY_ORIGIN_CHART))
    return g_strdup_printf (_ ("Plotted by step %d"), step);
  if (g_str_equal (origin, TALLY_ORIGIN_TABLE))
    return g_strdup_printf (_ ("In a table from step %d"), step);
  if (g_str_equal (origin, TALLY_ORIGIN_FUNCTION))
    return g_strdup_printf (_ ("Returned by “%s” in step %d"),
                            tally_json_get_string (verdict, "name"), step);
  if (g_str_equal (origin, TALLY_ORIGIN_ATTACHMENT))
    return g_strdup_printf (_ ("In what the model was shown of “%s”"),
                            tally_json_get_string (verdict, "name"));

  return g_strdup (g_str_equal (origin, TALLY_ORIGIN_QUESTION) ? _ ("In your own words")
                                                               : _ ("In the agent’s instructions"));
}

static char *
describe_source (JsonObject *verdict)
{
  g_autofree char *place = describe_place (verdict);
  int turn = tally_json_get_int (verdict, "turn");

  /* Translators: %s is a place such as “Plotted by step 2”. */
  return turn > 0 ? g_strdup_printf (_ ("%s (question %d)"), place, turn)
                  : g_steal_pointer (&place);
}

static GArray *
read_passages (JsonObject *verdict)
{
  JsonArray *stored = tally_json_get_array (verdict, "passages");
  GArray *indices = tally_json_get_length (stored) > 0 ? g_array_new (0, 0, sizeof (guint)) : NULL;

  for (guint i = 0; i < tally_json_get_length (stored); i++)
    g_array_append_vals (indices, &(guint){ json_array_get_int_element (stored, i) }, 1);

  return indices;
}

static void
mark_citation_cb (TallySpan *span, const TallyCitation *citation, gpointer answer)
{
  g_autofree char *key = tally_citation_dup_key (citation);
  JsonObject *verdict = tally_json_get_object (get_places (answer), key);

  if (verdict == NULL)
    return;

  span->passages = read_passages (verdict);
  span->mark = span->passages != NULL ? TALLY_MARK_CITED : TALLY_MARK_NOT_FOUND;
  span->note = g_strdup (span->passages != NULL ? _ ("Show the passage")
                                                : _ ("No search gave the agent this passage"));
}

static char *
describe_passage (TallyEvent *answer, guint index)
{
  g_autofree char *place = tally_passage_dup_place (
      tally_json_get_object_at (tally_answer_get_passages (answer), index));

  /* Translators: %s is a document, and perhaps a page. */
  return g_strdup_printf (_ ("Stated in %s"), place);
}

static void
mark_number (TallySpan *span, TallyEvent *answer, JsonObject *verdict)
{
  span->mark = is_found (verdict) ? TALLY_MARK_SOURCED : TALLY_MARK_NOT_FOUND;
  span->passages = read_passages (verdict);
  if (span->passages != NULL)
    span->note = describe_passage (answer, g_array_index (span->passages, guint, 0));
  else
    span->note =
        is_found (verdict) ? describe_source (verdict) : g_strdup (_ ("Not found in any output"));
  span->position = tally_json_get_int (verdict, "position");
  span->line = tally_json_get_int (verdict, "line");
}

static void
mark_link (TallySpan *span, JsonObject *verdict)
{
  const char *name = tally_json_get_string (verdict, "name");

  span->mark = is_found (verdict) ? TALLY_MARK_FILE : TALLY_MARK_MISSING_FILE;
  span->note = is_found (verdict) ? g_strdup_printf (_ ("Save “%s”"), name)
                                  : g_strdup_printf (_ ("“%s” was not created"), name);
  span->position = tally_json_get_int (verdict, "position");
}

/* In a link, only a number that was not found has a mark of its own. */
static void
mark_piece (TallySpan *piece, TallyEvent *answer, const TallyClaim *claim, gboolean continues)
{
  JsonObject *number =
      claim != NULL ? tally_json_get_object (get_verdicts (answer, "numbers"), claim->key) : NULL;
  JsonObject *link = piece->target != NULL
                         ? tally_json_get_object (get_verdicts (answer, "links"), piece->target)
                         : NULL;

  if (number != NULL && (!is_found (number) || (link == NULL && piece->address == NULL)))
    {
      mark_number (piece, answer, number);
      piece->continues = continues;
    }
  else if (link != NULL)
    mark_link (piece, link);
}

/* Cuts the spans at the edges of the claims. */
static void
mark_spans_cb (GPtrArray **spans, GArray *claims, gpointer answer)
{
  g_autoptr (GPtrArray) whole = spans != NULL ? *spans : NULL;
  gsize offset = 0;
  guint next = 0;

  if (spans == NULL)
    return;

  *spans = tally_spans_new ();
  for (guint i = 0; i < whole->len; i++)
    {
      const TallySpan *span = whole->pdata[i];
      gsize start = offset, end = offset + strlen (span->text);

      if (span->style & TALLY_STYLE_CITATION)
        {
          g_ptr_array_add (*spans, whole->pdata[i]);
          whole->pdata[i] = NULL;
          offset = end;
        }

      while (offset < end)
        {
          TallyClaim *claim = next < claims->len ? &g_array_index (claims, TallyClaim, next) : NULL;
          gboolean inside = claim != NULL && offset >= claim->start;
          gsize cut = claim == NULL ? end : MIN (end, inside ? claim->end : claim->start);

          mark_piece (tally_spans_add (*spans, span, span->text + (offset - start), cut - offset),
                      answer, inside ? claim : NULL, inside && cut < claim->end);
          next += inside && cut == claim->end;
          offset = cut;
        }
    }
}

GPtrArray *
tally_answer_parse (TallyEvent *answer, gssize length)
{
  return tally_answer_parse_part (answer, tally_event_get_string (answer, "text"), length);
}

GPtrArray *
tally_answer_parse_part (TallyEvent *answer, const char *text, gssize length)
{
  GPtrArray *blocks = tally_markdown_parse (text, length);

  tally_citations_foreach (blocks, tally_answer_get_documents (answer), mark_citation_cb, answer);
  tally_claims_foreach (blocks, mark_spans_cb, answer);

  return blocks;
}

static void
add_once (GPtrArray *items, const char *item)
{
  if (items->len <= MAX_LISTED
      && !g_ptr_array_find_with_equal_func (items, item, g_str_equal, NULL))
    g_ptr_array_add (items, (gpointer) item);
}

/* Semicolons, since a number may hold commas. */
static char *
join (GPtrArray *items)
{
  g_autoptr (GString) list = g_string_new (NULL);

  for (guint i = 0; i < items->len; i++)
    {
      g_autofree char *item = tally_text_shorten (items->pdata[i], MAX_LISTED_CHARS);

      g_string_append_printf (list, "%s%s", i > 0 ? "; " : "", i < MAX_LISTED ? item : "…");
    }

  return items->len > 0 ? g_strdup (list->str) : NULL;
}

static char *
join_unfound (JsonObject *verdicts, const char *member)
{
  g_autoptr (GList) keys = verdicts != NULL ? json_object_get_members (verdicts) : NULL;
  g_autoptr (GPtrArray) items = g_ptr_array_new ();

  for (GList *key = keys; key != NULL; key = key->next)
    {
      JsonObject *verdict = tally_json_get_object (verdicts, key->data);

      if (verdict != NULL && !is_found (verdict))
        add_once (items, tally_json_get_string (verdict, member));
    }

  return join (items);
}

static char *
join_names (TallyEvent *answer, const char *field)
{
  JsonArray *names = tally_json_get_array (tally_event_get_fields (answer), field);
  g_autoptr (GPtrArray) items = g_ptr_array_new ();

  for (guint i = 0; i < tally_json_get_length (names); i++)
    add_once (items, tally_json_get_string_at (names, i));

  return join (items);
}

char *
tally_answer_dup_unfound (TallyEvent *answer)
{
  return join_unfound (get_verdicts (answer, "numbers"), "text");
}

static void
add_finding (GPtrArray *findings, const char *kind, char *text)
{
  g_ptr_array_add (findings,
                   tally_event_new (TALLY_EVENT_NOTICE, "s:kind", kind, "s:text", text, NULL));
  g_free (text);
}

GPtrArray *
tally_answer_list_findings (TallyEvent *answer)
{
  GPtrArray *findings = g_ptr_array_new_with_free_func (g_object_unref);
  g_autofree char *numbers = tally_answer_dup_unfound (answer);
  g_autofree char *places = join_unfound (get_places (answer), "text");
  g_autofree char *files = join_unfound (get_verdicts (answer, "links"), "name");
  g_autofree char *unread = join_names (answer, "unread");
  g_autofree char *assumed = join_names (answer, "assumed");
  g_autofree char *repeated = join_names (answer, "repeated");

  if (numbers != NULL)
    add_finding (
        findings, TALLY_NOTICE_UNSUPPORTED_NUMBER,
        g_strdup_printf (_ ("Stated in the answer, but not found in any output: %s"), numbers));
  if (assumed != NULL)
    add_finding (
        findings, TALLY_NOTICE_ASSUMED_NUMBER,
        g_strdup_printf (_ ("Calculated with a rate or factor that the agent chose itself: %s. "
                            "Check it before you rely on the result."),
                         assumed));
  if (repeated != NULL)
    add_finding (
        findings, TALLY_NOTICE_REPEATED_CHANGE,
        g_strdup_printf (_ ("The agent changed a column twice in the same way, as if adding a tax "
                            "twice: %s. Unless you asked for that, the result is wrong: ask "
                            "again in a new chat."),
                         repeated));
  if (places != NULL)
    add_finding (findings, TALLY_NOTICE_UNSUPPORTED_CITATION,
                 g_strdup_printf (_ ("Cited in the answer, but no search gave it to the agent: %s"),
                                  places));
  if (files != NULL)
    add_finding (findings, TALLY_NOTICE_MISSING_FILE,
                 g_strdup_printf (_ ("Linked in the answer, but not created: %s"), files));
  if (unread != NULL)
    add_finding (findings, TALLY_NOTICE_ATTACHMENT_UNREAD,
                 g_strdup_printf (_ ("Attached, but never read by any step: %s. The model saw at "
                                     "most a summary and a few rows."),
                                  unread));

  return findings;
}

char *
tally_answer_dup_doubt (TallyEvent *answer)
{
  g_autoptr (GPtrArray) findings = tally_answer_list_findings (answer);

  for (guint i = 0; i < findings->len; i++)
    if (tally_event_has (findings->pdata[i], "kind", TALLY_NOTICE_ASSUMED_NUMBER)
        || tally_event_has (findings->pdata[i], "kind", TALLY_NOTICE_REPEATED_CHANGE))
      return g_strdup (tally_event_get_string (findings->pdata[i], "text"));

  return NULL;
}

char *
tally_answer_dup_credit (TallyEvent *answer)
{
  guint version = tally_event_get_int (answer, "agent_version");

  if (version == 0)
    return NULL;
  if (tally_event_has (answer, "agent_alias", ""))
    return g_strdup_printf (_ ("Answered by version %u"), version);

  /* Translators: %s is an alias. */
  return g_strdup_printf (_ ("Answered by version %u (%s)"), version,
                          tally_event_get_string (answer, "agent_alias"));
}
