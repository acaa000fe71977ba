#include "config.h"

#include "run/tally-replay-plan.h"

#include "base/tally-files.h"
#include "core/tally-attachment-order.h"
#include "core/tally-tool-spec.h"
#include "run/tally-attachment-text.h"
#include "run/tally-attachment.h"
#include "run/tally-doubts.h"
#include "run/tally-lookups.h"
#include "run/tally-method.h"
#include "run/tally-sheets.h"
#include "run/tally-substitute.h"
#include "run/tally-upload.h"
#include "tools/tally-past-steps.h"

#include <glib/gi18n.h>

#define OPENING_HINT                                                                               \
  "The user had the code of an earlier analysis run again on new data, without you. The "          \
  "questions among those steps are only their headings, so leave them unanswered. %s In the old "  \
  "code, the old names stand for the new files. Its comments and labels describe the old data."

/* One of the method's files, and what plays its part now. */
typedef struct
{
  JsonObject *file;
  /* The assumptions about its first table. */
  JsonObject *assumptions;
  JsonObject *imported;
  gboolean is_new;
} Part;

typedef struct
{
  JsonObject *method;
  const char *folder;
  const TallyWatch *watch;
  Part *parts;
  guint n_parts;
  TallyDifferences differences;
} Planner;

static void
planner_clear (Planner *self)
{
  for (guint i = 0; i < self->n_parts; i++)
    g_clear_pointer (&self->parts[i].imported, json_object_unref);
  g_free (self->parts);
  tally_differences_clear (&self->differences);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Planner, planner_clear)

static const char *
get_name (JsonObject *named)
{
  return tally_json_get_string (named, "name");
}

static Part *
get_part (Planner *self, JsonObject *event)
{
  return &self->parts[CLAMP (tally_json_get_int (event, "file"), 0, self->n_parts - 1)];
}

static const char *
get_first_name (Part *part)
{
  return tally_json_get_string_at (tally_json_get_array (part->file, "former_names"), 0);
}

static gboolean
was_named (Part *part, const char *name)
{
  JsonArray *former = tally_json_get_array (part->file, "former_names");

  for (guint i = 0; i < tally_json_get_length (former); i++)
    if (g_str_equal (tally_json_get_string_at (former, i), name))
      return TRUE;

  return FALSE;
}

static gboolean
is_agents (Part *part)
{
  return json_object_has_member (part->file, TALLY_AGENT_FILE_FIELD);
}

static void
list_parts (Planner *self)
{
  JsonArray *files = tally_json_get_array (self->method, "files");
  JsonArray *events = tally_json_get_array (self->method, "events");

  self->n_parts = tally_json_get_length (files);
  self->parts = g_new0 (Part, self->n_parts);
  for (guint i = 0; i < self->n_parts; i++)
    self->parts[i].file = tally_json_get_object_at (files, i);

  for (guint i = 0; i < tally_json_get_length (events); i++)
    {
      JsonObject *event = tally_json_get_object_at (events, i);
      JsonObject *table = tally_json_get_object_at (tally_json_get_array (event, "tables"), 0);

      if (table != NULL)
        get_part (self, event)->assumptions = tally_json_get_object (table, "assumptions");
    }
}

/* Casting */

static JsonObject *
import (Planner *self, GFile *file, const char *name, GError **error)
{
  g_autoptr (JsonObject) fields = tally_json_new ("s:name", name, "s:use", TALLY_USE_CODE, NULL);

  if (tally_attachment_import (fields, file, self->folder, self->watch, error))
    return g_steal_pointer (&fields);

  g_prefix_error (error, _ ("“%s” could not be attached. "), name);
  return NULL;
}

static double
rate (Part *part, JsonObject *imported, gboolean by_name)
{
  JsonArray *profiles = tally_json_get_array (imported, "tables");
  double best = part->assumptions == NULL && tally_json_get_length (profiles) == 0;

  for (guint i = 0; i < tally_json_get_length (profiles); i++)
    best =
        MAX (best, tally_rate_likeness (part->assumptions, tally_json_get_object_at (profiles, i)));

  /* A price list is replaced only by name, or when nothing else is left to replace. */
  if (is_agents (part) && !was_named (part, get_name (imported)))
    return best / 4 - 0.5;

  return best + (by_name && was_named (part, get_name (imported)) ? 2 : 0);
}

/* After jan.csv and feb.csv, the feb.csv that comes with mar.csv is not meant to replace itself. */
static gboolean
are_all_known (Planner *self, GPtrArray *imports)
{
  guint n_known = 0;

  for (guint i = 0; i < imports->len; i++)
    for (guint p = 0; p < self->n_parts; p++)
      if (was_named (&self->parts[p], get_name (imports->pdata[i])))
        {
          n_known++;
          break;
        }

  return n_known == imports->len;
}

/* The best pair first. Among equals, the last file gets the last part, and so on backwards. */
static void
cast (Planner *self, GPtrArray *imports)
{
  gboolean by_name = are_all_known (self, imports);

  while (imports->len > 0)
    {
      Part *best_part = self->parts;
      guint best_import = 0;
      double best = -1;

      for (guint i = imports->len; i-- > 0;)
        for (guint p = self->n_parts; p-- > 0;)
          {
            Part *part = &self->parts[p];
            double rating = part->is_new ? -1 : rate (part, imports->pdata[i], by_name);

            if (rating > best)
              {
                best = rating;
                best_part = part;
                best_import = i;
              }
          }

      best_part->imported = g_ptr_array_steal_index (imports, best_import);
      best_part->is_new = TRUE;
    }
}

static gboolean
is_taken (Planner *self, Part *part, const char *name)
{
  g_autoptr (GPtrArray) replies = tally_lookups_list_replies (self->method);

  for (guint i = 0; i < replies->len; i++)
    if (g_str_equal (get_name (replies->pdata[i]), name))
      return TRUE;

  for (Part *other = self->parts; other < self->parts + self->n_parts; other++)
    if (other != part
        && (was_named (other, name)
            || (other < part && g_str_equal (get_name (other->imported), name))))
      return !was_named (part, name);

  return FALSE;
}

/* No name may mean two files, whether in old code or new. */
static void
make_name_unique (Planner *self, Part *part)
{
  g_autofree char *name = g_strdup (get_name (part->imported));

  for (guint number = 2; is_taken (self, part, name); number++)
    {
      g_free (name);
      name = tally_number_file_name (get_name (part->imported), number);
    }

  if (!g_str_equal (name, get_name (part->imported)))
    tally_attachment_rename (part->imported, name);
}

static gboolean
import_all (Planner *self, GPtrArray *files, GError **error)
{
  g_autoptr (GPtrArray) imports =
      g_ptr_array_new_with_free_func ((GDestroyNotify) json_object_unref);

  for (guint i = 0; i < files->len; i++)
    {
      g_autofree char *name = tally_dup_readable_name (files->pdata[i]);
      JsonObject *imported = import (self, files->pdata[i], name, error);

      if (imported == NULL)
        return FALSE;
      g_ptr_array_add (imports, imported);
    }

  cast (self, imports);
  for (Part *part = self->parts; part < self->parts + self->n_parts; part++)
    {
      g_autoptr (GFile) earlier =
          g_file_new_build_filename (tally_json_get_string (self->method, "folder"),
                                     tally_json_get_string (part->file, "path"), NULL);

      if (!part->is_new)
        {
          part->imported = import (self, earlier, get_name (part->file), error);
          if (part->imported == NULL)
            return FALSE;
        }

      if (part->is_new)
        json_object_remove_member (part->file, TALLY_AGENT_FILE_FIELD);
      else if (is_agents (part))
        json_object_set_member (part->imported, TALLY_AGENT_FILE_FIELD,
                                json_object_dup_member (part->file, TALLY_AGENT_FILE_FIELD));
      else
        tally_differences_add (self->differences.warnings,
                               _ ("No new file was given for “%s”, so it is used as it was."),
                               get_name (part->file));

      make_name_unique (self, part);
      json_object_set_string_member (part->file, "name", get_name (part->imported));
      json_object_set_string_member (part->file, "path",
                                     tally_json_get_string (part->imported, "path"));
      json_object_set_member (part->imported, "former_names",
                              json_object_dup_member (part->file, "former_names"));
    }

  return TRUE;
}

/* Events */

static TallyEvent *
new_call (Planner *self, JsonObject *call, guint number)
{
  g_autofree char *id = g_strdup_printf ("redo%05u", number);
  /* The old summary may be the model's prose. */
  g_autofree char *summary = g_strdup_printf (_ ("Step %u"), number);
  JsonArray *copied = tally_past_step_copy_names (tally_json_get_array (call, "copied"));
  g_autofree char *numbers = tally_copied_numbers_join (copied);
  TallyEvent *event;

  if (*numbers != '\0')
    tally_differences_add (
        self->differences.warnings,
        _ ("The code of step %u has figures that were printed for the earlier data: %s. "
           "They do not change with the new file, so check its results."),
        number, numbers);

  if (tally_json_get_boolean (call, "midway"))
    tally_differences_add (self->differences.warnings,
                           _ ("Step %u failed partway in the earlier chat, and later steps used "
                              "what it left. Only its start is repeated, so check their results."),
                           number);

  event =
      tally_event_new (TALLY_EVENT_CALL, "s:id", id, "s:tool", TALLY_TOOL_RUN_PYTHON, "o:arguments",
                       tally_json_new ("s:code", tally_json_get_string (call, "code"), NULL),
                       "s:summary", summary, "b:repeated", TRUE, "a:copied", copied, NULL);
  tally_lookups_repeat (call, number, tally_event_get_fields (event), self->differences.warnings);
  tally_doubts_repeat (call, number, tally_event_get_fields (event), self->differences.warnings);
  return event;
}

static GPtrArray *
list_events (Planner *self, GError **error)
{
  g_autoptr (GPtrArray) events = g_ptr_array_new_with_free_func (g_object_unref);
  g_autofree char *code = tally_method_dup_code (self->method);
  TallySubstitution substitution = { self->folder, code, self->watch, &self->differences };
  JsonArray *earlier = tally_json_get_array (self->method, "events");
  guint n_calls = 0;

  for (guint i = 0; i < tally_json_get_length (earlier); i++)
    {
      JsonObject *event = tally_json_get_object_at (earlier, i);
      JsonObject *imported = get_part (self, event)->imported;
      g_autoptr (JsonObject) fields = NULL;

      if (tally_method_is_kind (event, TALLY_EVENT_CALL))
        g_ptr_array_add (events, new_call (self, event, ++n_calls));
      else if (tally_method_is_kind (event, TALLY_EVENT_QUESTION))
        g_ptr_array_add (events, tally_event_new (TALLY_EVENT_QUESTION, "s:text",
                                                  tally_json_get_string (event, "text"),
                                                  "b:repeated", TRUE, "i:n_steps",
                                                  tally_json_get_int (event, "n_steps"), NULL));
      else if (tally_method_is_kind (event, TALLY_EVENT_DETACHMENT))
        g_ptr_array_add (
            events, tally_event_new (TALLY_EVENT_DETACHMENT, "s:name", get_name (imported), NULL));
      else
        {
          fields = tally_substitute (&substitution, imported,
                                     tally_json_get_array (event, "tables"), error);
          if (fields == NULL)
            return NULL;
          g_ptr_array_add (events, tally_event_new_full (TALLY_EVENT_ATTACHMENT, 0, fields));
        }
    }

  return g_steal_pointer (&events);
}

static TallyEvent *
new_opening (Planner *self)
{
  g_autoptr (GString) text = g_string_new (
      _ ("These are the steps of an earlier analysis, run again with no model. The questions, and "
         "any wording in the charts and the output, were written for the earlier data."));
  g_autoptr (GString) names = g_string_new (NULL);
  JsonArray *files = json_array_new ();
  g_autofree char *lookups = tally_lookups_dup_note (self->method);
  g_autofree char *hint = NULL;

  for (Part *part = self->parts; part < self->parts + self->n_parts; part++)
    {
      g_autofree char *now = tally_json_quote (get_name (part->imported));
      g_autofree char *before = tally_json_quote (get_first_name (part));

      if (!part->is_new && !is_agents (part))
        continue;

      g_string_append_c (text, '\n');
      if (is_agents (part))
        {
          g_string_append_printf (text, _ ("The agent’s own file “%s” is used as it was then."),
                                  get_name (part->imported));
          continue;
        }

      g_string_append_printf (text, _ ("“%s” takes the place of the earlier “%s”."),
                              get_name (part->imported), get_first_name (part));
      g_string_append_printf (names, "%s replaces %s. ", now, before);
      json_array_add_object_element (files, tally_json_copy (part->file));
    }

  if (lookups != NULL)
    g_string_append_printf (text, "\n%s", lookups);

  hint = g_strdup_printf (OPENING_HINT, g_strchomp (names->str));
  return tally_event_new (TALLY_EVENT_NOTICE, "s:kind", TALLY_NOTICE_REPLAY, "s:text", text->str,
                          "s:hint", hint, "a:new_files", files, NULL);
}

static gboolean
is_question (gconstpointer event, gconstpointer unused)
{
  return tally_event_get_kind ((TallyEvent *) event) == TALLY_EVENT_QUESTION;
}

/* The history would otherwise list each run under the words of the chat that it repeats. */
static char *
dup_title (Planner *self, TallyEvent *question)
{
  const char *name = get_name (self->method);
  GString *title = g_string_new (NULL);

  for (Part *part = self->parts; part < self->parts + self->n_parts; part++)
    if (part->is_new)
      g_string_append_printf (title, "%s · ", get_name (part->imported));
  g_string_append (title, *name != '\0' ? name : tally_event_get_string (question, "text"));

  return g_string_free (title, FALSE);
}

static void
introduce (Planner *self, GPtrArray *events, guint position)
{
  GPtrArray *warnings = self->differences.warnings;
  JsonObject *question = tally_event_get_fields (events->pdata[position]);
  g_autofree char *title = dup_title (self, events->pdata[position]);

  json_object_set_string_member (question, "title", title);
  json_object_set_object_member (question, "method", tally_method_dup_storable (self->method));

  g_ptr_array_insert (events, (int) ++position, new_opening (self));
  for (guint i = 0; i < warnings->len; i++)
    g_ptr_array_insert (events, (int) ++position,
                        tally_event_new (TALLY_EVENT_NOTICE, "s:kind", TALLY_NOTICE_REPLAY_WARNING,
                                         "s:text", warnings->pdata[i], "s:hint", warnings->pdata[i],
                                         NULL));
}

/* The warnings help to mend the file: a column that is missing may be among the new ones. */
static void
refuse (TallyDifferences *differences, GError **error)
{
  g_autofree char *text = NULL;

  g_ptr_array_extend_and_steal (differences->refusals, g_steal_pointer (&differences->warnings));
  g_ptr_array_add (differences->refusals, g_strdup (_ ("Nothing was run.")));
  g_ptr_array_add (differences->refusals, NULL);
  text = g_strjoinv ("\n", (char **) differences->refusals->pdata);
  g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA, text);
}

GPtrArray *
tally_replay_plan (JsonObject *method,
                   GPtrArray *files,
                   const char *folder,
                   const TallyWatch *watch,
                   GError **error)
{
  g_auto (Planner) planner = { method, folder, watch };
  guint n_files = tally_json_get_length (tally_json_get_array (method, "files"));
  g_autoptr (GPtrArray) events = NULL;
  guint first_question = 0;

  if (n_files == 0 || files->len > n_files)
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT,
                   ngettext ("This analysis works on %u file. Give no more than that.",
                             "This analysis works on %u files. Give no more than that.", n_files),
                   n_files);
      return NULL;
    }

  if (!tally_method_study (method, watch->cancellable, error))
    return NULL;

  tally_differences_init (&planner.differences);
  list_parts (&planner);
  if (!import_all (&planner, files, error) || !tally_lookups_copy_replies (method, folder, error))
    return NULL;

  events = list_events (&planner, error);
  if (events == NULL || g_cancellable_set_error_if_cancelled (watch->cancellable, error))
    return NULL;

  if (planner.differences.refusals->len > 0
      || !g_ptr_array_find_with_equal_func (events, NULL, is_question, &first_question))
    {
      refuse (&planner.differences, error);
      return NULL;
    }

  introduce (&planner, events, first_question);
  return g_steal_pointer (&events);
}
