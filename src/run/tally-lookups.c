#include "config.h"

#include "run/tally-lookups.h"

#include "base/tally-files.h"
#include "base/tally-sync.h"
#include "core/tally-replies.h"
#include "core/tally-tool-spec.h"
#include "run/tally-differences.h"

#include <glib/gi18n.h>

struct _TallyLookups
{
  TallyConversation *conversation;
  TallyCopiedNumbers *numbers;
  guint position;
  TallyEvent *call;
  /* The replies so far that no step has brought along yet, each with function and time_us. */
  GPtrArray *waiting;
  /* When something was first looked up, or 0. */
  gint64 first_us;
};

static void
note_time (TallyLookups *self, gint64 time_us)
{
  if (self->first_us == 0)
    self->first_us = time_us;
}

static void
read_lookup (TallyLookups *self, TallyEvent *result)
{
  JsonArray *passages = tally_json_get_array (tally_event_get_fields (result), "passages");

  note_time (self, tally_event_get_time_us (result));
  tally_copied_numbers_add_lookup (self->numbers, tally_event_get_string (result, "output"));
  for (guint i = 0; i < tally_json_get_length (passages); i++)
    tally_copied_numbers_add_lookup (
        self->numbers, tally_json_get_string (tally_json_get_object_at (passages, i), "text"));
}

static void
read_event (TallyLookups *self, TallyEvent *event)
{
  g_autoptr (GPtrArray) replies = g_ptr_array_new ();
  gboolean is_result = tally_event_get_kind (event) == TALLY_EVENT_RESULT && self->call != NULL;

  if (tally_event_get_kind (event) == TALLY_EVENT_CALL)
    self->call = event;
  note_time (self, tally_event_get_int (event, "looked_up_us"));
  if (is_result && !tally_event_has (self->call, "tool", TALLY_TOOL_RUN_PYTHON)
      && tally_event_has (event, "status", TALLY_STATUS_OK))
    read_lookup (self, event);

  tally_replies_follow (replies, event);
  for (guint i = 0; i < replies->len; i++)
    {
      JsonObject *reply = tally_json_copy (replies->pdata[i]);

      if (is_result)
        {
          json_object_set_string_member (reply, "function",
                                         tally_event_get_string (self->call, "function"));
          json_object_set_int_member (reply, "time_us", tally_event_get_time_us (event));
        }
      g_ptr_array_add (self->waiting, reply);
    }
}

TallyLookups *
tally_lookups_new (TallyConversation *conversation, TallyCopiedNumbers *numbers)
{
  TallyLookups *self = g_new0 (TallyLookups, 1);

  self->conversation = g_object_ref (conversation);
  self->numbers = numbers;
  self->waiting = g_ptr_array_new_with_free_func ((GDestroyNotify) json_object_unref);

  return self;
}

void
tally_lookups_free (TallyLookups *self)
{
  g_object_unref (self->conversation);
  g_ptr_array_unref (self->waiting);
  g_free (self);
}

void
tally_lookups_advance (TallyLookups *self, TallyEvent *call)
{
  while (self->call != call && self->position < tally_conversation_get_length (self->conversation))
    read_event (self, tally_conversation_get_event (self->conversation, self->position++));
}

/* Some libraries open a file unseen, so code that spells out its name counts as reading it. */
static gboolean
has_read (TallyPastStep *step, const char *name)
{
  JsonArray *names = tally_json_get_array (tally_event_get_fields (step->result), "replies_read");

  for (guint i = 0; i < tally_json_get_length (names); i++)
    if (g_str_equal (tally_json_get_string_at (names, i), name))
      return TRUE;

  return strstr (step->code, name) != NULL;
}

void
tally_lookups_describe (TallyLookups *self, TallyPastStep *step, JsonObject *call)
{
  JsonArray *earlier = tally_json_get_array (tally_event_get_fields (step->call), "quoted");
  JsonArray *replies;

  if (self->first_us == 0 && self->waiting->len == 0)
    return;

  replies = json_array_new ();
  for (guint i = 0; i < self->waiting->len;)
    if (has_read (step, tally_json_get_string (self->waiting->pdata[i], "name")))
      json_array_add_object_element (replies, g_ptr_array_steal_index (self->waiting, i));
    else
      i++;

  json_object_set_array_member (call, "replies", replies);
  json_object_set_int_member (call, "looked_up_us", self->first_us);
  json_object_set_array_member (
      call, "quoted",
      tally_event_get_boolean (step->call, "repeated")
          ? tally_past_step_copy_names (earlier)
          : tally_copied_numbers_find_looked_up (self->numbers, step->code));
}

GPtrArray *
tally_lookups_list_replies (JsonObject *method)
{
  JsonArray *events = tally_json_get_array (method, "events");
  GPtrArray *all = g_ptr_array_new ();

  for (guint i = 0; i < tally_json_get_length (events); i++)
    {
      JsonArray *replies = tally_json_get_array (tally_json_get_object_at (events, i), "replies");

      for (guint r = 0; r < tally_json_get_length (replies); r++)
        g_ptr_array_add (all, tally_json_get_object_at (replies, r));
    }

  return all;
}

gboolean
tally_lookups_copy_replies (JsonObject *method, const char *folder, GError **error)
{
  g_autoptr (GPtrArray) replies = tally_lookups_list_replies (method);

  for (guint i = 0; i < replies->len; i++)
    {
      JsonObject *reply = replies->pdata[i];
      g_autofree char *path = tally_conversation_new_path ();
      g_autoptr (GFile) source = g_file_new_build_filename (
          tally_json_get_string (method, "folder"), tally_json_get_string (reply, "path"), NULL);
      g_autoptr (GFile) target = g_file_new_build_filename (folder, path, NULL);
      g_autofree char *parent = g_path_get_dirname (g_file_peek_path (target));

      if (!tally_make_folder (parent, error)
          || !g_file_copy (source, target, G_FILE_COPY_NONE, NULL, NULL, NULL, error)
          || !tally_sync (g_file_peek_path (target), error))
        {
          g_prefix_error (error, _ ("The stored result of the function “%s” could not be copied. "),
                          tally_json_get_string (reply, "function"));
          return FALSE;
        }
      json_object_set_string_member (reply, "path", path);
    }

  return TRUE;
}

static char *
dup_date (gint64 time_us)
{
  g_autoptr (GDateTime) time = g_date_time_new_from_unix_local (time_us / G_USEC_PER_SEC);

  return time != NULL ? g_date_time_format (time, "%F") : g_strdup ("?");
}

void
tally_lookups_repeat (JsonObject *call, guint number, JsonObject *fields, GPtrArray *warnings)
{
  const char *const handed_on[] = { "replies", "quoted", "looked_up_us" };
  JsonArray *replies = tally_json_get_array (call, "replies");
  g_autofree char *numbers = tally_copied_numbers_join (tally_json_get_array (call, "quoted"));

  for (gsize i = 0; i < G_N_ELEMENTS (handed_on); i++)
    if (json_object_has_member (call, handed_on[i]))
      json_object_set_member (fields, handed_on[i], json_object_dup_member (call, handed_on[i]));

  for (guint i = 0; i < tally_json_get_length (replies); i++)
    {
      JsonObject *reply = tally_json_get_object_at (replies, i);
      g_autofree char *date = dup_date (tally_json_get_int (reply, "time_us"));

      tally_differences_add (
          warnings,
          _ ("Step %u uses the result that the function “%s” gave on %s. It is not called again, "
             "so check that the result still holds for the new file."),
          number, tally_json_get_string (reply, "function"), date);
    }

  if (*numbers != '\0')
    tally_differences_add (
        warnings,
        _ ("The code of step %u has figures that came from a function or a document in the earlier "
           "chat: %s. They are not looked up again, so check that they still hold."),
        number, numbers);
}

char *
tally_lookups_dup_note (JsonObject *method)
{
  JsonArray *events = tally_json_get_array (method, "events");
  g_autofree char *date = NULL;
  gint64 time_us = 0;

  for (guint i = 0; time_us == 0 && i < tally_json_get_length (events); i++)
    time_us = tally_json_get_int (tally_json_get_object_at (events, i), "looked_up_us");
  if (time_us == 0)
    return NULL;

  date = dup_date (time_us);
  return g_strdup_printf (_ ("No function is called and no document is searched. What the steps "
                             "took from them dates back to %s."),
                          date);
}
