#include "config.h"

#include "run/tally-method.h"

#include "base/tally-text.h"
#include "core/tally-attachment-order.h"
#include "run/tally-assumptions.h"
#include "run/tally-copied-numbers.h"
#include "run/tally-doubts.h"
#include "run/tally-lookups.h"
#include "tools/tally-past-steps.h"

#include <glib/gi18n.h>

typedef struct
{
  JsonArray *files;
  JsonArray *events;
  /* Of all the steps that a model or the user wrote. */
  GString *new_code;
  /* The attachment events that the method has in force so far. */
  GPtrArray *in_force;
  TallyEvent *question;
  JsonObject *heading;
  /* Code that does away with what a rebuild lost, for the next step to start with. */
  GString *prelude;
  TallyCopiedNumbers *numbers;
  TallyLookups *lookups;
  TallyDoubts *doubts;
} Builder;

static JsonObject *
add_event (Builder *self, TallyEventKind kind, JsonObject *fields)
{
  json_object_set_string_member (fields, "kind", tally_event_kind_to_string (kind));
  json_array_add_object_element (self->events, fields);

  return fields;
}

/* A file that took the place of another goes by its own name only in the code written since. */
static gboolean
is_known_by_name (Builder *self, TallyEvent *attachment)
{
  return tally_json_get_array (tally_event_get_fields (attachment), "former_names") == NULL
         || strstr (self->new_code->str, tally_event_get_string (attachment, "name")) != NULL;
}

static JsonArray *
list_names (JsonObject *named, gboolean with_own)
{
  JsonArray *names = tally_past_step_copy_names (tally_json_get_array (named, "former_names"));

  if (with_own)
    json_array_add_string_element (names, tally_json_get_string (named, "name"));

  return names;
}

/* Readings of one file share its path. */
static gint64
find_file (Builder *self, TallyEvent *attachment)
{
  guint n_files = json_array_get_length (self->files);

  for (guint i = 0; i < n_files; i++)
    if (tally_event_has (attachment, "path",
                         tally_json_get_string (tally_json_get_object_at (self->files, i), "path")))
      return i;

  json_array_add_object_element (
      self->files, tally_json_new ("s:name", tally_event_get_string (attachment, "name"), "s:path",
                                   tally_event_get_string (attachment, "path"), "a:former_names",
                                   list_names (tally_event_get_fields (attachment),
                                               is_known_by_name (self, attachment)),
                                   NULL));
  if (tally_attachment_is_agents (attachment))
    json_object_set_string_member (tally_json_get_object_at (self->files, n_files),
                                   TALLY_AGENT_FILE_FIELD,
                                   tally_event_get_string (attachment, TALLY_AGENT_FILE_FIELD));
  return n_files;
}

static void
attach (Builder *self, TallyEvent *attachment)
{
  JsonArray *profiles = tally_event_get_tables (attachment);
  gboolean by_name = is_known_by_name (self, attachment);
  JsonArray *tables = json_array_new ();

  for (guint i = 0; i < tally_json_get_length (profiles); i++)
    {
      JsonObject *profile = tally_json_get_object_at (profiles, i);
      JsonObject *choices = tally_json_get_object (profile, "choices");
      const char *sheet = tally_json_get_string (profile, "sheet");
      g_autofree char *alias =
          g_strjoin (":", tally_event_get_string (attachment, "name"), sheet, NULL);
      JsonArray *names = list_names (profile, by_name);

      if (by_name && i == 0 && *sheet != '\0')
        json_array_add_string_element (names, alias);
      json_array_add_object_element (
          tables, tally_json_new ("a:former_names", names, "s:sheet", sheet, "o:choices",
                                  choices != NULL ? json_object_ref (choices) : NULL, "o:profile",
                                  json_object_ref (profile), NULL));
    }

  add_event (self, TALLY_EVENT_ATTACHMENT,
             tally_json_new ("i:file", find_file (self, attachment), "a:tables", tables, NULL));
}

static void
detach (Builder *self, guint position)
{
  TallyEvent *attachment = g_ptr_array_remove_index (self->in_force, position);

  add_event (self, TALLY_EVENT_DETACHMENT,
             tally_json_new ("i:file", find_file (self, attachment), NULL));
}

static gboolean
is_same_file (gconstpointer attachment, gconstpointer other)
{
  return tally_event_has ((TallyEvent *) attachment, "path",
                          tally_event_get_string ((TallyEvent *) other, "path"));
}

/* Their order counts too, since it decides what `df` is. */
static void
follow_attachments (Builder *self, GPtrArray *wanted)
{
  guint position = 0;

  for (guint i = self->in_force->len; i-- > 0;)
    if (!g_ptr_array_find_with_equal_func (wanted, self->in_force->pdata[i], is_same_file, NULL))
      detach (self, i);

  for (guint i = 0; i < wanted->len; i++)
    {
      TallyEvent *attachment = wanted->pdata[i];

      if (!tally_event_has (attachment, "use", TALLY_USE_CODE))
        continue;

      while (position < self->in_force->len
             && !is_same_file (self->in_force->pdata[position], attachment))
        detach (self, position);

      if (position == self->in_force->len)
        g_ptr_array_add (self->in_force, NULL);
      if (self->in_force->pdata[position] != attachment)
        attach (self, attachment);
      self->in_force->pdata[position++] = attachment;
    }
}

/* Any other name was an error from then on, but these two went back to the attached table. */
static void
note_forgotten (Builder *self, JsonArray *names)
{
  for (guint i = 0; i < tally_json_get_length (names); i++)
    {
      const char *name = tally_json_get_string_at (names, i);

      if (g_str_equal (name, "df"))
        g_string_append (self->prelude, "globals().pop('df', None)\n");
      else if (g_str_has_prefix (name, "tables["))
        g_string_append_printf (self->prelude, "%s; del %s\n", name, name);
    }
}

/* A repeated step was written after other outputs than those of this conversation. */
static JsonArray *
list_copied (Builder *self, TallyPastStep *step)
{
  if (tally_event_get_boolean (step->call, "repeated"))
    return tally_past_step_copy_names (
        tally_json_get_array (tally_event_get_fields (step->call), "copied"));

  return tally_copied_numbers_find (self->numbers, step->code);
}

static void
add_step (Builder *self, TallyPastStep *step)
{
  JsonObject *call;

  note_forgotten (self, tally_json_get_array (step->state, "forgotten"));
  if (step->code == NULL || step->question == NULL)
    return;

  g_string_append (self->prelude, tally_text_is_blank (step->code) ? "pass" : step->code);
  follow_attachments (self, step->attachments);

  if (self->question != step->question)
    self->heading = add_event (
        self, TALLY_EVENT_QUESTION,
        tally_json_new ("s:text", tally_event_get_string (step->question, "text"), NULL));
  self->question = step->question;
  json_object_set_int_member (self->heading, "n_steps",
                              tally_json_get_int (self->heading, "n_steps") + 1);

  call = add_event (self, TALLY_EVENT_CALL,
                    tally_json_new ("s:code", self->prelude->str, "b:midway",
                                    tally_json_get_boolean (step->state, "midway"), "a:copied",
                                    list_copied (self, step), NULL));
  tally_lookups_describe (self->lookups, step, call);
  tally_doubts_describe (self->doubts, step, call);
  g_string_truncate (self->prelude, 0);
}

static void
add_steps (Builder *self, GPtrArray *steps)
{
  for (guint i = 0; i < steps->len; i++)
    {
      TallyPastStep *step = steps->pdata[i];
      JsonObject *arguments =
          tally_json_get_object (tally_event_get_fields (step->call), "arguments");

      if (step->question != NULL)
        tally_copied_numbers_add_written (self->numbers,
                                          tally_event_get_string (step->question, "text"));
      tally_lookups_advance (self->lookups, step->call);
      add_step (self, step);
      tally_copied_numbers_add_written (self->numbers, tally_json_get_string (arguments, "code"));
      tally_copied_numbers_add_output (self->numbers,
                                       tally_event_get_string (step->result, "output"));
    }
}

static JsonObject *
find_own_method (TallyConversation *conversation)
{
  for (guint i = 0; i < tally_conversation_get_length (conversation); i++)
    {
      TallyEvent *event = tally_conversation_get_event (conversation, i);

      if (tally_event_get_kind (event) == TALLY_EVENT_QUESTION)
        return tally_json_get_object (tally_event_get_fields (event), "method");
    }

  return NULL;
}

static JsonObject *
build (TallyConversation *conversation)
{
  g_autoptr (GPtrArray) steps = tally_list_past_steps (conversation, TRUE);
  g_autoptr (GPtrArray) in_force = g_ptr_array_new ();
  g_autoptr (GString) new_code = g_string_new (NULL);
  g_autoptr (GString) prelude = g_string_new (NULL);
  g_autoptr (TallyCopiedNumbers) numbers = tally_copied_numbers_new ();
  g_autoptr (TallyLookups) lookups = tally_lookups_new (conversation, numbers);
  g_autoptr (TallyDoubts) doubts = tally_doubts_new (conversation);
  JsonObject *own = find_own_method (conversation);
  Builder builder = {
    .new_code = new_code,
    .in_force = in_force,
    .prelude = prelude,
    .numbers = numbers,
    .lookups = lookups,
    .doubts = doubts,
  };

  for (guint i = 0; i < steps->len; i++)
    {
      TallyPastStep *step = steps->pdata[i];

      if (step->code != NULL && !tally_event_get_boolean (step->call, "repeated"))
        g_string_append_printf (new_code, "%s\n", step->code);
    }

  if (own != NULL && new_code->len == 0)
    return json_object_ref (own);

  builder.files = json_array_new ();
  builder.events = json_array_new ();
  add_steps (&builder, steps);

  return tally_json_new ("s:agent_id", tally_conversation_get_agent_id (conversation), "a:files",
                         builder.files, "a:events", builder.events, NULL);
}

JsonObject *
tally_method_new (TallyConversation *conversation, GError **error)
{
  g_autoptr (JsonObject) shared = build (conversation);
  JsonObject *method;

  if (tally_method_count_steps (shared) == 0
      || tally_json_get_length (tally_json_get_array (shared, "files")) == 0)
    {
      g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED,
                           _ ("This chat has no finished steps on an attached file, so there is "
                              "nothing to repeat. Attach a file and ask about it first."));
      return NULL;
    }

  method = tally_json_copy (shared);
  json_object_set_string_member (method, "folder", tally_conversation_get_folder (conversation));
  return method;
}

guint
tally_method_count_steps (JsonObject *method)
{
  JsonArray *events = tally_json_get_array (method, "events");
  guint count = 0;

  for (guint i = 0; i < tally_json_get_length (events); i++)
    count += tally_method_is_kind (tally_json_get_object_at (events, i), TALLY_EVENT_CALL);

  return count;
}

char *
tally_method_dup_code (JsonObject *method)
{
  JsonArray *events = tally_json_get_array (method, "events");
  GString *code = g_string_new (NULL);

  for (guint i = 0; i < tally_json_get_length (events); i++)
    g_string_append_printf (code, "%s\n",
                            tally_json_get_string (tally_json_get_object_at (events, i), "code"));

  return g_string_free (code, FALSE);
}

gboolean
tally_method_study (JsonObject *method, GCancellable *cancellable, GError **error)
{
  JsonArray *events = tally_json_get_array (method, "events");
  g_autofree char *code = tally_method_dup_code (method);

  for (guint i = 0; i < tally_json_get_length (events); i++)
    {
      JsonArray *tables = tally_json_get_array (tally_json_get_object_at (events, i), "tables");

      for (guint t = 0; t < tally_json_get_length (tables); t++)
        {
          JsonObject *table = tally_json_get_object_at (tables, t);
          JsonObject *profile = tally_json_get_object (table, "profile");

          if (profile == NULL)
            continue;

          json_object_set_object_member (
              table, "assumptions",
              tally_assumptions_new (profile, tally_json_get_string (method, "folder"), code,
                                     t == 0 || tally_code_uses_sheet (code, profile), cancellable));
          json_object_remove_member (table, "profile");
        }
    }

  return !g_cancellable_set_error_if_cancelled (cancellable, error);
}

JsonObject *
tally_method_dup_storable (JsonObject *method)
{
  JsonObject *copy = tally_json_copy (method);

  json_object_remove_member (copy, "folder");
  json_object_remove_member (copy, "name");

  return copy;
}

gboolean
tally_method_is_kind (JsonObject *event, TallyEventKind kind)
{
  return g_str_equal (tally_json_get_string (event, "kind"), tally_event_kind_to_string (kind));
}
