#include "config.h"

#include "tools/tally-function-result.h"

#include "base/tally-background.h"
#include "base/tally-files.h"
#include "base/tally-sync.h"
#include "base/tally-text.h"
#include "core/tally-missed-calls.h"
#include "core/tally-replies.h"
#include "tools/tally-json-escapes.h"

#include <glib/gi18n.h>

#define MAX_OUTPUT_CHARS 4000
#define CLIPPED "[The middle of this reply is left out. Do not count or total from what is shown.]"
#define NO_INVENTING "Do not invent a result."
#define NOT_MADE "The call was not carried out. " NO_INVENTING
#define UNCERTAIN                                                                                  \
  "Do not repeat the call unless the user asks, as it may have taken effect. " NO_INVENTING

typedef struct
{
  JsonObject *reply;
  gint64 duration_ms;
  gboolean for_code;
  /* Where to store it, if anywhere: the conversation's folder, and a name without its ending. */
  char *folder, *stem;
} Making;

static void
making_free (Making *making)
{
  json_object_unref (making->reply);
  g_free (making->folder);
  g_free (making->stem);
  g_free (making);
}

/* Dropping a control character could join two numbers into one. */
static char *
make_readable (const char *untrusted)
{
  g_autofree char *text = g_utf8_make_valid (untrusted, -1);
  GString *readable = g_string_sized_new (strlen (text));

  for (const char *p = text; *p != '\0'; p = g_utf8_next_char (p))
    {
      gunichar c = g_utf8_get_char (p);

      if (c == '\r' && p[1] == '\n')
        continue;
      if (c == '\r' || c == '\n' || c == '\t')
        g_string_append_c (readable, c == '\t' ? '\t' : '\n');
      else
        g_string_append_unichar (readable, g_unichar_iscntrl (c) ? ' ' : c);
    }

  return g_strchomp (g_string_free (readable, FALSE));
}

static char *
make_brief (const char *untrusted)
{
  g_autofree char *readable = make_readable (untrusted);

  return tally_text_clip (readable, MAX_OUTPUT_CHARS, CLIPPED);
}

static JsonObject *
new_failure (const char *status, const char *untrusted, const char *advice)
{
  g_autofree char *error = make_brief (untrusted);
  g_autofree char *text = g_strconcat (error, "\n", advice, NULL);

  return tally_json_new ("s:status", status, "s:error", error, "s:text", text, NULL);
}

static TallyEvent *
new_event (JsonObject *new_fields, gint64 duration_ms)
{
  g_autoptr (JsonObject) fields = new_fields;

  json_object_set_int_member (fields, "duration_ms", duration_ms);
  return tally_event_new_full (TALLY_EVENT_RESULT, g_get_real_time (), fields);
}

static gboolean
is_json (const char *text)
{
  g_autofree char *wrapped = g_strconcat ("{\"value\":[", text, "]}", NULL);
  g_autoptr (JsonObject) wrapper = tally_json_parse_object (wrapped, -1, NULL);

  return tally_json_get_length (tally_json_get_array (wrapper, "value")) == 1
         && json_object_get_size (wrapper) == 1;
}

static JsonObject *
store_body (const Making *making, const char *body, const char *ending, GError **error)
{
  g_autofree char *name = g_strconcat (making->stem, ending, NULL);
  g_autofree char *place = tally_conversation_new_path ();
  g_autofree char *path = g_build_filename (place, name, NULL);
  g_autofree char *folder = g_build_filename (making->folder, place, NULL);
  g_autofree char *file = g_build_filename (folder, name, NULL);

  if (!tally_make_folder (folder, error)
      || !g_file_set_contents_full (file, body, -1, G_FILE_SET_CONTENTS_NONE, 0600, error)
      || !tally_sync (folder, error))
    {
      tally_remove_tree (folder, NULL);
      return NULL;
    }

  return tally_json_new ("s:name", name, "s:path", path, "i:size", (gint64) strlen (body), NULL);
}

static JsonObject *
new_success (const Making *making, const char *body, const char *readable, gboolean json)
{
  g_autofree char *output = make_brief (readable);
  g_autoptr (GString) text =
      g_string_new (*output != '\0' ? output : "The function ran, and its reply is empty.");
  g_autoptr (GError) error = NULL;
  g_autofree char *trouble = NULL;
  JsonObject *input = making->folder != NULL && *output != '\0'
                          ? store_body (making, body, json ? ".json" : ".txt", &error)
                          : NULL;

  if (input != NULL && making->for_code)
    g_string_append_printf (
        text, "\n\nIn Python, read this whole reply with: %sopen(\"input/%s\")%s",
        json ? "json.load(" : "", tally_json_get_string (input, "name"), json ? ")" : ".read()");
  if (error != NULL)
    trouble = g_strdup_printf (_ ("The reply could not be saved as a file: %s"), error->message);

  return tally_json_new ("s:status", TALLY_STATUS_OK, "s:output", output, "s:text", text->str,
                         "s:error", trouble, "o:input", input, NULL);
}

static void
make_in_thread (GTask *task, gpointer source, gpointer task_data, GCancellable *cancellable)
{
  static const char *const kept[] = { "session_attributes", "prompt_attributes" };
  const Making *making = task_data;
  g_autofree char *body = g_utf8_make_valid (tally_json_get_string (making->reply, "body"), -1);
  /* Neither people nor small models can read Japanese as escapes, whose digits look like numbers.
   */
  g_autofree char *plain = tally_json_escapes_resolve (body);
  gboolean json = is_json (plain);
  const char *readable = json ? plain : body;
  JsonObject *fields =
      tally_json_get_boolean (making->reply, "failed") ? new_failure (
          TALLY_STATUS_ERROR,
          tally_text_is_blank (body) ? _ ("The function ended with an error.") : readable,
          "That is an error from the function. Mend the arguments if they are its cause, or else "
          "tell the user. " NO_INVENTING)
                                                       : new_success (making, body, readable, json);

  for (gsize i = 0; i < G_N_ELEMENTS (kept); i++)
    if (tally_json_get_object (making->reply, kept[i]) != NULL)
      json_object_set_object_member (
          fields, kept[i], tally_json_copy (tally_json_get_object (making->reply, kept[i])));

  g_task_return_pointer (task, new_event (fields, making->duration_ms), g_object_unref);
}

static void
add_stem (GHashTable *taken, const char *name)
{
  const char *ending = strrchr (name, '.');

  g_hash_table_add (taken, g_ascii_strdown (name, ending != NULL ? ending - name : -1));
}

static char *
choose_stem (TallyConversation *conversation, const char *start)
{
  g_autoptr (GHashTable) taken = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GPtrArray) replies = tally_replies_list (conversation, NULL);

  for (guint i = 0; i < replies->len; i++)
    add_stem (taken, tally_json_get_string (replies->pdata[i], "name"));

  for (guint i = 0; i < tally_conversation_get_length (conversation); i++)
    {
      TallyEvent *event = tally_conversation_get_event (conversation, i);
      JsonObject *fields = tally_event_get_fields (event);
      JsonArray *former = tally_json_get_array (fields, "former_names");

      if (tally_event_get_kind (event) == TALLY_EVENT_ATTACHMENT)
        add_stem (taken, tally_json_get_string (fields, "name"));
      for (guint j = 0; j < tally_json_get_length (former); j++)
        add_stem (taken, tally_json_get_string_at (former, j));
    }

  for (guint number = 1;; number++)
    {
      g_autofree char *stem = g_strdup_printf ("%s-%u", start, number);
      g_autofree char *folded = g_ascii_strdown (stem, -1);

      if (!g_hash_table_contains (taken, folded))
        return g_steal_pointer (&stem);
    }
}

TallyEvent *
tally_function_result_new_unsent (const char *status, const char *error, const char *advice)
{
  JsonObject *fields = new_failure (status, error, advice);

  if (g_str_equal (status, TALLY_STATUS_ERROR))
    json_object_set_string_member (fields, "fault", TALLY_FAULT_ARGUMENTS);

  return new_event (fields, 0);
}

TallyEvent *
tally_function_result_new_unanswered (const char *status,
                                      const char *error,
                                      gboolean uncertain,
                                      gint64 duration_ms)
{
  g_autofree char *message =
      g_strjoin ("\n", error, uncertain ? _ ("The call may have taken effect.") : NULL, NULL);
  JsonObject *fields = new_failure (status, message, uncertain ? UNCERTAIN : NOT_MADE);

  if (g_str_equal (status, TALLY_STATUS_ERROR))
    json_object_set_string_member (fields, "fault", TALLY_FAULT_NO_REPLY);
  if (uncertain)
    json_object_set_boolean_member (fields, "uncertain", TRUE);

  return new_event (fields, duration_ms);
}

void
tally_function_result_make_async (JsonObject *reply,
                                  gint64 duration_ms,
                                  TallyConversation *conversation,
                                  const char *stem,
                                  gboolean for_code,
                                  GAsyncReadyCallback callback,
                                  gpointer user_data)
{
  g_autoptr (GTask) task = g_task_new (NULL, NULL, callback, user_data);
  Making *making = g_new (Making, 1);

  *making = (Making){ json_object_ref (reply), duration_ms, for_code };
  if (conversation != NULL)
    {
      making->folder = g_strdup (tally_conversation_get_folder (conversation));
      making->stem = choose_stem (conversation, stem);
    }

  g_task_set_source_tag (task, tally_function_result_make_async);
  g_task_set_task_data (task, making, (GDestroyNotify) making_free);
  tally_run_in_thread (task, make_in_thread);
}

TallyEvent *
tally_function_result_make_finish (GAsyncResult *result)
{
  return g_task_propagate_pointer (G_TASK (result), NULL);
}
