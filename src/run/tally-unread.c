#include "config.h"

#include "run/tally-unread.h"

#include "core/tally-attachment-order.h"

#define LIST_OF_LITERALS "(?<![\\w\\])])\\[\\s*[[({]?\\s*[-\\d\"'][^],]{0,200},"
/* Or a table in a string. */
#define TYPED_DATA LIST_OF_LITERALS "|StringIO|DataFrame\\("

#define QUESTION "(?:[?？]|か。)[*_)）\\s]*$"
/* A blank line, an item of a list, or what leads up to one. */
#define OPTION "^\\s*(?:$|[-*+] |[・•①-⑳]|[(（]?\\w{1,2}[.)）．])|[:：][*\\s]*$"
#define MAX_OPTION_LINES 50

typedef struct
{
  GPtrArray *events;
  guint question;
  /* The question and the answer, in lower case. */
  char *words;
  gboolean ran_code, typed_data, read_any, ever_read_any;
} Turn;

static JsonArray *
get_read (TallyEvent *result)
{
  return tally_json_get_array (tally_event_get_fields (result), "read");
}

/* A step that read the reply of a function has that to make its table of. */
static gboolean
has_typed_data (const Turn *turn, guint position, const char *code)
{
  JsonObject *result = position + 1 < turn->events->len
                           ? tally_event_get_fields (turn->events->pdata[position + 1])
                           : NULL;
  gboolean read_reply = tally_json_get_length (tally_json_get_array (result, "replies_read")) > 0;

  return *code != '\0'
         && g_regex_match_simple (read_reply ? LIST_OF_LITERALS : TYPED_DATA, code, 0, 0);
}

static void
survey (Turn *turn)
{
  for (guint i = 0; i < turn->events->len; i++)
    if (tally_event_get_kind (turn->events->pdata[i]) == TALLY_EVENT_QUESTION)
      turn->question = i;

  for (guint i = 0; i < turn->events->len; i++)
    {
      TallyEvent *event = turn->events->pdata[i];
      gboolean read_any = tally_json_get_length (get_read (event)) > 0;
      const char *code = tally_json_get_string (
          tally_json_get_object (tally_event_get_fields (event), "arguments"), "code");

      turn->ever_read_any |= read_any;
      if (i < turn->question)
        continue;

      turn->read_any |= read_any;
      turn->ran_code |= tally_event_has (event, "status", TALLY_STATUS_OK);
      turn->typed_data |= has_typed_data (turn, i, code);
    }
}

/* Reading the same file with other options gives a new event, and other data. */
static gboolean
was_read (const Turn *turn, TallyEvent *attachment)
{
  for (guint i = turn->events->len; i-- > 0 && turn->events->pdata[i] != attachment;)
    {
      JsonArray *names = get_read (turn->events->pdata[i]);

      for (guint j = 0; j < tally_json_get_length (names); j++)
        if (tally_event_has (attachment, "name", tally_json_get_string_at (names, j)))
          return TRUE;
    }

  return FALSE;
}

static gboolean
came_with_question (const Turn *turn, TallyEvent *attachment)
{
  for (guint i = turn->question; i-- > 0;)
    {
      if (turn->events->pdata[i] == attachment)
        return TRUE;
      if (tally_event_get_kind (turn->events->pdata[i]) == TALLY_EVENT_QUESTION)
        break;
    }

  return FALSE;
}

static gboolean
mentions (const Turn *turn, const char *name)
{
  g_autofree char *word = g_utf8_strdown (name, -1);
  gsize length = strlen (word);

  for (const char *p = turn->words; length > 1 && (p = strstr (p, word)) != NULL; p += length)
    if ((p == turn->words || !g_ascii_isalnum (p[-1]) || !g_ascii_isalnum (*p))
        && (!g_ascii_isalnum (p[length]) || !g_ascii_isalnum (p[length - 1])))
      return TRUE;

  return FALSE;
}

static gboolean
mentions_column (const Turn *turn, TallyEvent *attachment)
{
  JsonArray *tables = tally_event_get_tables (attachment);

  for (guint i = 0; i < tally_json_get_length (tables); i++)
    {
      JsonArray *columns = tally_json_get_array (tally_json_get_object_at (tables, i), "columns");

      for (guint j = 0; j < tally_json_get_length (columns); j++)
        if (mentions (turn, tally_json_get_string (tally_json_get_object_at (columns, j), "name")))
          return TRUE;
    }

  return FALSE;
}

static gboolean
is_about (const Turn *turn, TallyEvent *attachment, gboolean has_numbers)
{
  if (mentions (turn, tally_event_get_string (attachment, "name")))
    return TRUE;

  /* It comes with every chat, so its being there says nothing of the question. */
  if (tally_attachment_is_agents (attachment))
    return has_numbers && !turn->ever_read_any && mentions_column (turn, attachment);

  /* Code that needs no data, such as a list of primes, can come while a file is attached. */
  if (turn->read_any
      || (turn->ran_code && !turn->typed_data && !mentions_column (turn, attachment)))
    return FALSE;

  return came_with_question (turn, attachment) || (has_numbers && !turn->ever_read_any);
}

/* Whether it ends in a question, or in the options of one. */
static gboolean
asks_back (const char *answer)
{
  g_auto (GStrv) lines = g_strsplit (answer, "\n", -1);
  guint n_lines = g_strv_length (lines);

  for (guint i = n_lines; i-- > 0 && n_lines - i <= MAX_OPTION_LINES;)
    {
      if (g_regex_match_simple (QUESTION, lines[i], 0, 0))
        return TRUE;
      if (!g_regex_match_simple (OPTION, lines[i], 0, 0))
        break;
    }

  return FALSE;
}

JsonArray *
tally_list_unread (GPtrArray *events,
                   GPtrArray *attachments,
                   const char *answer,
                   gboolean has_numbers)
{
  JsonArray *unread = json_array_new ();
  g_autofree char *both = NULL;
  Turn turn = { events };

  if (!has_numbers && asks_back (answer))
    return unread;

  survey (&turn);
  both =
      g_strjoin ("\n", tally_event_get_string (events->pdata[turn.question], "text"), answer, NULL);
  turn.words = g_utf8_strdown (both, -1);

  for (guint i = 0; i < attachments->len; i++)
    {
      TallyEvent *attachment = attachments->pdata[i];

      if (tally_event_has (attachment, "use", TALLY_USE_CODE)
          && tally_event_has (attachment, "image", "") && !was_read (&turn, attachment)
          && is_about (&turn, attachment, has_numbers))
        json_array_add_string_element (unread, tally_event_get_string (attachment, "name"));
    }

  g_free (turn.words);
  return unread;
}
