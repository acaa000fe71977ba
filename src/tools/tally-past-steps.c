#include "config.h"

#include "tools/tally-past-steps.h"

#include "base/tally-text.h"
#include "core/tally-attachment-order.h"
#include "core/tally-replies.h"
#include "core/tally-tool-spec.h"

#define MAX_NAMES 5000
#define MAX_NAME_BYTES 1000
#define MAX_DIGEST_BYTES 16
#define MAX_CODE_BYTES (1 << 20)

static void
past_step_free (gpointer data)
{
  TallyPastStep *step = data;

  g_ptr_array_unref (step->attachments);
  g_ptr_array_unref (step->replies);
  g_ptr_array_unref (step->sources);
  g_free (step);
}

static gboolean
has_name (gconstpointer attachment, gconstpointer name)
{
  return tally_event_has ((TallyEvent *) attachment, "name", name);
}

static void
follow_attachments (GPtrArray *attachments, TallyEvent *event)
{
  guint position = 0;

  while (position < attachments->len
         && !tally_attachment_goes_before (event, attachments->pdata[position]))
    position++;

  if (g_ptr_array_find_with_equal_func (attachments, tally_event_get_string (event, "name"),
                                        has_name, &position))
    g_ptr_array_remove_index (attachments, position);
  if (tally_event_get_kind (event) == TALLY_EVENT_ATTACHMENT)
    g_ptr_array_insert (attachments, (int) position, event);
}

static void
link_source (TallyPastStep *step, GHashTable *setters, const char *name)
{
  TallyPastStep *source = g_hash_table_lookup (setters, name);

  if (source != NULL)
    g_ptr_array_add (step->sources, source);
}

/* `setters` has the step that last set each variable. */
static void
link_sources (TallyPastStep *step, GHashTable *setters, gboolean for_new_data)
{
  JsonArray *alters = for_new_data ? tally_json_get_array (step->state, "alters") : NULL;
  JsonArray *forgotten = tally_json_get_array (step->state, "forgotten");
  JsonArray *needs = tally_json_get_array (step->state, "needs");
  JsonObject *variables = tally_json_get_object (step->state, "variables");
  g_autoptr (GList) names = variables != NULL ? json_object_get_members (variables) : NULL;

  for (guint i = 0; i < tally_json_get_length (forgotten); i++)
    g_hash_table_remove (setters, tally_json_get_string_at (forgotten, i));

  for (guint i = 0; i < tally_json_get_length (needs); i++)
    link_source (step, setters, tally_json_get_string_at (needs, i));

  for (guint i = 0; i < tally_json_get_length (alters); i++)
    {
      const char *name = tally_json_get_string_at (alters, i);

      link_source (step, setters, name);
      g_hash_table_insert (setters, (char *) name, step);
    }

  for (GList *name = names; name != NULL; name = name->next)
    g_hash_table_insert (setters, name->data, step);
}

/* `final_files` are those that the user got from the turn of the result at `position`. */
static gboolean
is_draft (TallyConversation *conversation, guint position, GPtrArray *final_files)
{
  TallyEvent *result = tally_conversation_get_event (conversation, position);
  guint n_charts = 0;

  while (++position < tally_conversation_get_length (conversation))
    {
      TallyEvent *file = tally_conversation_get_event (conversation, position);

      if (tally_event_get_kind (file) != TALLY_EVENT_FILE)
        break;
      if (!tally_event_get_boolean (file, "chart") || g_ptr_array_find (final_files, file, NULL))
        return FALSE;
      n_charts++;
    }

  return n_charts > 0 && tally_text_is_blank (tally_event_get_string (result, "output"));
}

static void
choose (TallyPastStep *step)
{
  JsonObject *arguments = tally_json_get_object (tally_event_get_fields (step->call), "arguments");

  step->code = step->succeeded ? tally_json_get_string (arguments, "code")
                               : tally_json_get_string (step->state, "completed");
}

static void
choose_all (GPtrArray *steps, gboolean with_drafts)
{
  for (guint i = steps->len; i-- > 0;)
    {
      TallyPastStep *step = steps->pdata[i];

      if (step->succeeded && (with_drafts || !step->is_draft))
        choose (step);
      for (guint s = 0; step->code != NULL && s < step->sources->len; s++)
        choose (step->sources->pdata[s]);
    }
}

GPtrArray *
tally_list_past_steps (TallyConversation *conversation, gboolean for_new_data)
{
  GPtrArray *steps = g_ptr_array_new_with_free_func (past_step_free);
  g_autoptr (GPtrArray) attachments = g_ptr_array_new ();
  g_autoptr (GPtrArray) replies = g_ptr_array_new ();
  g_autoptr (GPtrArray) final_files = NULL;
  g_autoptr (GHashTable) setters = g_hash_table_new (g_str_hash, g_str_equal);
  TallyEvent *question = NULL;
  TallyEvent *call = NULL;

  for (guint i = 0; i < tally_conversation_get_length (conversation); i++)
    {
      TallyEvent *event = tally_conversation_get_event (conversation, i);
      TallyEventKind kind = tally_event_get_kind (event);
      TallyPastStep *step;

      tally_replies_follow (replies, event);
      if (kind == TALLY_EVENT_ATTACHMENT || kind == TALLY_EVENT_DETACHMENT)
        follow_attachments (attachments, event);
      else if (kind == TALLY_EVENT_CALL)
        call = tally_event_has (event, "tool", TALLY_TOOL_RUN_PYTHON) ? event : NULL;
      else if (kind == TALLY_EVENT_QUESTION)
        {
          question = event;
          g_clear_pointer (&final_files, g_ptr_array_unref);
          final_files = tally_conversation_list_files (conversation, i);
        }

      if (kind != TALLY_EVENT_RESULT || call == NULL)
        continue;

      step = g_new (TallyPastStep, 1);
      *step = (TallyPastStep){
        .question = question,
        .call = g_steal_pointer (&call),
        .result = event,
        .state = tally_json_get_object (tally_event_get_fields (event), "state"),
        .attachments = g_ptr_array_copy (attachments, NULL, NULL),
        .replies = g_ptr_array_copy (replies, NULL, NULL),
        .sources = g_ptr_array_new (),
        .succeeded = tally_event_has (event, "status", TALLY_STATUS_OK),
        .is_draft = final_files != NULL && is_draft (conversation, i, final_files),
      };
      link_sources (step, setters, for_new_data);
      g_ptr_array_add (steps, step);
    }

  choose_all (steps, !for_new_data);
  return steps;
}

static char *
dup_clean (const char *text, gsize max_bytes)
{
  return tally_text_sanitize (text, (gssize) strnlen (text, max_bytes));
}

JsonArray *
tally_past_step_copy_names (JsonArray *names)
{
  JsonArray *copy = json_array_new ();

  for (guint i = 0; i < MIN (tally_json_get_length (names), MAX_NAMES); i++)
    {
      g_autofree char *name = dup_clean (tally_json_get_string_at (names, i), MAX_NAME_BYTES);

      json_array_add_string_element (copy, name);
    }

  return copy;
}

JsonObject *
tally_past_step_new_state (JsonObject *reply)
{
  JsonObject *state = tally_json_get_object (reply, "state");
  JsonObject *reported = tally_json_get_object (state, "variables");
  g_autoptr (GList) names = NULL;
  g_autofree char *completed = NULL;
  JsonObject *variables;

  if (reported == NULL)
    return NULL;

  variables = json_object_new ();
  names = json_object_get_members (reported);
  for (GList *link = names; link != NULL && json_object_get_size (variables) < MAX_NAMES;
       link = link->next)
    {
      g_autofree char *name = dup_clean (link->data, MAX_NAME_BYTES);
      g_autofree char *digest =
          dup_clean (tally_json_get_string (reported, link->data), MAX_DIGEST_BYTES);

      json_object_set_string_member (variables, name, digest);
    }

  completed = dup_clean (tally_json_get_string (state, "completed"), MAX_CODE_BYTES);
  return tally_json_new ("o:variables", variables, "a:needs",
                         tally_past_step_copy_names (tally_json_get_array (state, "needs")),
                         "a:alters",
                         tally_past_step_copy_names (tally_json_get_array (state, "alters")),
                         "s:completed", *completed != '\0' ? completed : NULL, "b:midway",
                         tally_json_get_boolean (state, "midway"), NULL);
}
