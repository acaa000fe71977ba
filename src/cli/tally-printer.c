#include "config.h"

#include "cli/tally-printer.h"

#include "base/tally-files.h"
#include "cli/tally-command.h"
#include "cli/tally-trace-json.h"
#include "core/tally-answer.h"
#include "core/tally-missed-calls.h"
#include "core/tally-passages.h"

#include <glib/gi18n.h>
#include <unistd.h>

struct _TallyPrinter
{
  TallyConversation *conversation;
  gboolean json;
  char *out_folder;

  guint n_printed;
  /* The first event whose turn has not been handed over. */
  guint n_handed_over;
  gboolean is_repeated;
  char *turn_id;
  guint n_requests;
  guint version;
  /* It belongs to the question. */
  const char *alias;
  /* The latest. It belongs to the conversation. */
  TallyEvent *call;
};

static void
print_notice (TallyPrinter *self, const char *kind, const char *text)
{
  if (self->json)
    tally_trace_json_print_notice (kind, text);
  else
    tally_print_message ("%s", text);
}

static void
print_warnings (TallyPrinter *self, const char *kind, JsonObject *subject)
{
  JsonArray *warnings = tally_json_get_array (subject, "warnings");

  for (guint i = 0; i < tally_json_get_length (warnings); i++)
    {
      g_autofree char *text = g_strconcat (tally_json_get_string (subject, "name"), ": ",
                                           tally_json_get_string_at (warnings, i), NULL);

      print_notice (self, kind, text);
    }
}

static void
print_table_warnings (TallyPrinter *self, TallyEvent *attachment)
{
  JsonArray *tables = tally_event_get_tables (attachment);

  for (guint i = 0; i < tally_json_get_length (tables); i++)
    print_warnings (self, TALLY_NOTICE_TABLE_WARNING, tally_json_get_object_at (tables, i));
}

static void
print_plainly (const char *prefix, const char *text)
{
  g_autofree char *line = g_strchomp (g_strconcat (prefix, text, NULL));

  if (*line != '\0')
    tally_print_line (line);
}

static void
print_result (TallyEvent *result)
{
  print_plainly ("", tally_event_get_string (result, "output"));
  if (!tally_event_has (result, "error", ""))
    tally_print_message ("%s", tally_event_get_string (result, "error"));
}

/* What leaves the sandbox is told even where no terminal shows the steps. */
static void
print_outcome_of_function (TallyPrinter *self, TallyEvent *result)
{
  const char *summary = tally_event_get_string (self->call, "summary");

  if (tally_event_has (result, "status", TALLY_STATUS_DECLINED))
    tally_print_message (_ ("Did not call %s, since that needs your consent. Add --allow-calls to "
                            "allow such calls."),
                         summary);
  else if (!self->json && tally_event_has (result, "status", TALLY_STATUS_OK))
    /* Translators: a function with its arguments, then its address or program. */
    tally_print_message (_ ("Called %s at %s"), summary,
                         tally_event_get_string (self->call, "destination"));
  else if (!self->json)
    tally_print_message ("%s: %s", summary, tally_event_get_string (result, "error"));
}

static void
print_event (TallyPrinter *self, guint position)
{
  TallyEvent *event = tally_conversation_get_event (self->conversation, position);
  const char *text = tally_event_get_string (event, "text");

  switch (tally_event_get_kind (event))
    {
    case TALLY_EVENT_ATTACHMENT:
      print_table_warnings (self, event);
      break;
    case TALLY_EVENT_QUESTION:
      g_free (self->turn_id);
      self->turn_id = g_uuid_string_random ();
      self->is_repeated = tally_event_get_boolean (event, "repeated");
      if (self->is_repeated && !self->json)
        print_plainly ("# ", text);
      self->n_requests = 0;
      self->version = tally_event_get_int (event, "agent_version");
      self->alias = tally_event_get_string (event, "agent_alias");
      break;
    case TALLY_EVENT_REQUEST:
      self->n_requests++;
      break;
    case TALLY_EVENT_CALL:
      self->call = event;
      if (!self->json && isatty (STDERR_FILENO))
        tally_print_message ("· %s", tally_event_get_string (event, "summary"));
      break;
    case TALLY_EVENT_RESULT:
      /* No answer follows to say what it found. */
      if (self->is_repeated && !self->json)
        print_result (event);
      else if (!self->is_repeated && self->call != NULL && tally_call_is_function (self->call))
        print_outcome_of_function (self, event);
      break;
    case TALLY_EVENT_NOTICE:
      print_notice (self, tally_event_get_string (event, "kind"), text);
      break;
    case TALLY_EVENT_FAILURE:
      tally_print_message ("%s", text);
      break;
    default:
      break;
    }

  if (self->json)
    tally_trace_json_print_event (&(TallyTracePlace){ self->conversation, self->turn_id,
                                                      MAX (self->n_requests, 1) - 1, self->version,
                                                      self->alias, self->call },
                                  position);
}

static void
catch_up (TallyPrinter *self)
{
  while (self->n_printed < tally_conversation_get_length (self->conversation))
    print_event (self, self->n_printed++);
}

static void
event_added_cb (TallyPrinter *self, guint position)
{
  TallyEventKind kind =
      tally_event_get_kind (tally_conversation_get_event (self->conversation, position));

  /* A result lists its files, which come right after it. */
  if (kind != TALLY_EVENT_RESULT && kind != TALLY_EVENT_FILE)
    catch_up (self);
}

/* Gives the new file's path. A file that is already there is never replaced. */
static char *
copy_out (TallyPrinter *self, const char *path, const char *name, GError **error)
{
  g_autoptr (GFile) source = g_file_new_for_path (path);
  g_autofree char *basename = g_path_get_basename (name);

  for (guint number = 1;; number++)
    {
      g_autofree char *numbered = tally_number_file_name (basename, number);
      g_autofree char *target_path = g_build_filename (self->out_folder, numbered, NULL);
      g_autoptr (GFile) target = g_file_new_for_path (target_path);
      g_autoptr (GError) cause = NULL;

      if (g_file_copy (source, target, G_FILE_COPY_TARGET_DEFAULT_PERMS, NULL, NULL, NULL, &cause))
        return g_steal_pointer (&target_path);

      if (!g_error_matches (cause, G_IO_ERROR, G_IO_ERROR_EXISTS))
        {
          g_propagate_error (error, g_steal_pointer (&cause));
          return NULL;
        }
    }
}

static gboolean
hand_over (TallyPrinter *self, TallyEvent *file, GError **error)
{
  const char *name = tally_event_get_string (file, "name");
  g_autofree char *path =
      tally_conversation_dup_path (self->conversation, tally_event_get_string (file, "path"));

  if (self->out_folder != NULL)
    {
      g_autofree char *saved = copy_out (self, path, name, error);

      if (saved == NULL)
        return FALSE;
      tally_print_message (_ ("Saved %s"), saved);
    }
  else if (!self->json)
    tally_print_message (_ ("Made %s. Add --out FOLDER to save such files."), name);

  return !self->json
         || tally_trace_json_print_file (name, tally_event_get_string (file, "type"), path, error);
}

static void
print_sources (TallyEvent *answer)
{
  g_autoptr (GPtrArray) groups = tally_passages_group (tally_answer_get_passages (answer));
  g_autoptr (GString) list = g_string_new (NULL);

  g_string_printf (list, "\n%s:", tally_answer_get_passages_heading (answer));
  for (guint i = 0; i < groups->len; i++)
    {
      g_autofree char *place =
          tally_passage_dup_place (tally_json_get_object_at (groups->pdata[i], 0));

      g_string_append_printf (list, "\n- %s", place);
    }

  if (groups->len > 0)
    tally_print_line (list->str);
}

/* At a terminal the findings come last, where they are seen. In JSON the answer does. */
static void
print_answer (TallyPrinter *self, TallyEvent *answer)
{
  g_autoptr (GPtrArray) findings = tally_answer_list_findings (answer);
  g_autofree char *missed = tally_missed_calls_dup_warning (self->conversation, answer);

  if (!self->json)
    {
      tally_print_line (tally_event_get_string (answer, "text"));
      print_sources (answer);
    }

  if (missed != NULL)
    print_notice (self, TALLY_NOTICE_MISSED_CALL, missed);
  for (guint i = 0; i < findings->len; i++)
    print_notice (self, tally_event_get_string (findings->pdata[i], "kind"),
                  tally_event_get_string (findings->pdata[i], "text"));

  if (self->json)
    tally_trace_json_print_answer (answer);
}

static gboolean
hand_over_turn (TallyPrinter *self, guint position, GError **error)
{
  g_autoptr (GPtrArray) files = tally_conversation_list_files (self->conversation, position);
  gboolean handed_over = TRUE;

  for (guint i = 0; handed_over && i < files->len; i++)
    {
      TallyEvent *file = files->pdata[i];

      /* A table that was only displayed is no file of the user's, unless it is all the answer. */
      if (!tally_event_get_boolean (file, "table")
          || (self->is_repeated && self->out_folder != NULL))
        handed_over = hand_over (self, file, error);
      print_warnings (self, TALLY_NOTICE_CHART_WARNING, tally_event_get_fields (file));
    }

  return handed_over;
}

TallyPrinter *
tally_printer_new (TallyConversation *conversation, gboolean json, const char *out_folder)
{
  TallyPrinter *self = g_new0 (TallyPrinter, 1);

  self->conversation = g_object_ref (conversation);
  self->json = json;
  self->out_folder = g_strdup (out_folder);
  self->n_printed = self->n_handed_over = tally_conversation_get_length (conversation);
  g_signal_connect_swapped (conversation, "items-changed", G_CALLBACK (event_added_cb), self);

  return self;
}

gboolean
tally_printer_end_turn (TallyPrinter *self, GError **error)
{
  gboolean handed_over = TRUE;

  catch_up (self);

  for (; handed_over && self->n_handed_over < self->n_printed; self->n_handed_over++)
    if (tally_event_get_kind (
            tally_conversation_get_event (self->conversation, self->n_handed_over))
        == TALLY_EVENT_QUESTION)
      handed_over = hand_over_turn (self, self->n_handed_over, error);

  if (!self->is_repeated && !tally_conversation_is_unanswered (self->conversation))
    print_answer (self, tally_conversation_get_last (self->conversation, TALLY_EVENT_ANSWER));

  return handed_over;
}

void
tally_printer_free (TallyPrinter *self)
{
  g_signal_handlers_disconnect_by_data (self->conversation, self);
  g_object_unref (self->conversation);
  g_free (self->out_folder);
  g_free (self->turn_id);
  g_free (self);
}
