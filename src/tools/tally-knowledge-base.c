#include "config.h"

#include "tools/tally-knowledge-base.h"

#include "base/tally-background.h"
#include "base/tally-files.h"
#include "base/tally-text.h"

#include <glib/gi18n.h>

#define NAMES_TOKENS 150
#define MAX_ABOUT_CHARS 1000
#define MAX_SUMMARY_CHARS 80
#define RESULT_TOKENS 1600
#define TURN_PAUSE_US 10000

#define NO_QUERY "Nothing was searched: \"query\" must be a string with the words to look for."
#define NO_HITS                                                                                    \
  "No passage has these words. Search again with other or fewer words, in the documents' "         \
  "language. If that finds nothing either, tell the user that the documents do not say."

struct _TallyKnowledgeBase
{
  GObject parent_instance;

  /* These never change, so threads read them. */
  TallyLibrary library;
  GObject *keeper;
  /* A copy that shares nothing: assets and about. */
  JsonObject *settings;

  /* Held by the thread that indexes. */
  GMutex indexing;
  int is_indexed;
};

/* Carries a thread's progress to the main loop. */
typedef struct
{
  GTask *task;
  int percent;
} Progress;

static const TallyToolSpec spec = {
  .name = TALLY_TOOL_SEARCH_DOCUMENTS,
  /* Small models say what the documents hold, and never look. */
  .opening_argument = "query",
  .description = "Finds the passages of the user's documents that best match some words.",
  .parameters = "{\"type\":\"object\",\"properties\":{\"query\":{\"type\":\"string\","
                "\"description\":\"Key words\"}},\"required\":[\"query\"]}",
};

static void tool_iface_init (TallyToolInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE (TallyKnowledgeBase,
                               tally_knowledge_base,
                               G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (TALLY_TYPE_TOOL, tool_iface_init))

static JsonArray *
get_assets (TallyKnowledgeBase *self)
{
  return tally_json_get_array (self->settings, "assets");
}

/* Small models often give key words as a list. */
static char *
dup_query (JsonObject *arguments)
{
  JsonArray *words = tally_json_get_array (arguments, "query");
  g_autoptr (GString) query = g_string_new (tally_json_get_string (arguments, "query"));

  for (guint i = 0; i < tally_json_get_length (words); i++)
    g_string_append_printf (query, " %s", tally_json_get_string_at (words, i));

  return g_strstrip (tally_text_sanitize (query->str, -1));
}

static gboolean
report_cb (gpointer user_data)
{
  g_autofree Progress *progress = user_data;
  g_autoptr (GTask) task = progress->task;
  g_autofree char *activity =
      g_strdup_printf (_ ("Reading the documents… %d%%"), progress->percent);

  if (!g_task_get_completed (task))
    tally_tool_report (g_task_get_source_object (task), activity);
  return G_SOURCE_REMOVE;
}

static void
progress_cb (double fraction, gpointer user_data)
{
  Progress *progress = user_data;
  g_autoptr (GSource) source = NULL;

  if ((int) (fraction * 100) <= progress->percent)
    return;

  progress->percent = (int) (fraction * 100);
  g_object_ref (progress->task);
  source = g_idle_source_new ();
  g_source_set_priority (source, G_PRIORITY_DEFAULT);
  g_source_set_callback (source, report_cb, g_memdup2 (progress, sizeof *progress), NULL);
  g_source_attach (source, g_task_get_context (progress->task));
}

static void
worked_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  GError *error = NULL;
  GPtrArray *events = g_task_propagate_pointer (G_TASK (result), &error);

  if (error != NULL)
    g_task_return_error (task, error);
  else if (events != NULL)
    g_task_return_pointer (task, events, (GDestroyNotify) g_ptr_array_unref);
  else
    g_task_return_boolean (task, TRUE);
}

/* The thread only borrows `task`: with the last reference, it would close the store as the program
 * ends. */
static void
run_in_thread (GTask *task, GTaskThreadFunc function)
{
  g_autoptr (GTask) work =
      g_task_new (NULL, g_task_get_cancellable (task), worked_cb, g_object_ref (task));

  g_task_set_check_cancellable (work, FALSE);
  g_task_set_task_data (work, task, NULL);
  tally_run_in_thread (work, function);
}

static void
index_in_thread (GTask *work, gpointer source, gpointer task, GCancellable *cancellable)
{
  TallyKnowledgeBase *self = g_task_get_source_object (task);
  TallyWatch watch = { cancellable, progress_cb, &(Progress){ task, -1 } };
  GError *error = NULL;

  /* A second start waits for the first, unless it is stopped. */
  while (!g_mutex_trylock (&self->indexing))
    {
      if (g_task_return_error_if_cancelled (work))
        return;
      g_usleep (TURN_PAUSE_US);
    }

  if (self->library.index (self->keeper, get_assets (self), &watch, &error))
    g_atomic_int_set (&self->is_indexed, TRUE);
  g_mutex_unlock (&self->indexing);

  if (error != NULL)
    g_task_return_error (work, error);
  else
    g_task_return_pointer (work, NULL, NULL);
}

/* Its lines are marked, so that a document cannot pass text off under another's citation. */
static char *
quote (JsonObject *passage)
{
  const char *heading = tally_json_get_string (passage, "heading");
  gint64 page = tally_json_get_int (passage, "page");
  g_auto (GStrv) lines = g_strsplit (tally_json_get_string (passage, "text"), "\n", -1);
  GString *text = g_string_new (NULL);

  g_string_printf (text, "[%s", tally_json_get_string (passage, "document"));
  if (page > 0)
    g_string_append_printf (text, ", p. %" G_GINT64_FORMAT, page);
  g_string_append (text, "]\n");

  if (*heading != '\0')
    g_string_append_printf (text, "> # %s\n", heading);
  for (guint i = 0; lines[i] != NULL; i++)
    if (*lines[i] != '\0')
      g_string_append_printf (text, "> %s\n", lines[i]);

  return g_string_free (text, FALSE);
}

/* Drops the passages that there is no room for. */
static char *
tell (JsonArray *passages)
{
  GString *text = g_string_new (json_array_get_length (passages) == 0 ? NO_HITS : NULL);
  guint n_told = 0;

  for (gsize n_tokens = 0; n_told < json_array_get_length (passages); n_told++)
    {
      g_autofree char *quoted = quote (tally_json_get_object_at (passages, n_told));

      n_tokens += tally_text_estimate_tokens (quoted);
      if (n_told > 0 && n_tokens > RESULT_TOKENS)
        break;
      g_string_append_printf (text, "%s\n", quoted);
    }

  while (json_array_get_length (passages) > n_told)
    json_array_remove_element (passages, n_told);
  return g_strchomp (g_string_free (text, FALSE));
}

static void
search_in_thread (GTask *work, gpointer source, gpointer task, GCancellable *cancellable)
{
  TallyKnowledgeBase *self = g_task_get_source_object (task);
  TallyWatch watch = { cancellable, progress_cb, &(Progress){ task, -1 } };
  gint64 began_us = g_get_monotonic_time ();
  GError *error = NULL;
  JsonArray *passages = self->library.search (self->keeper, get_assets (self),
                                              g_task_get_task_data (task), &watch, &error);
  g_autofree char *text = passages != NULL ? tell (passages) : NULL;

  if (passages != NULL)
    tally_tool_return_result (
        work, tally_event_new (TALLY_EVENT_RESULT, "s:status", TALLY_STATUS_OK, "s:text", text,
                               "a:passages", passages, "i:duration_ms",
                               (g_get_monotonic_time () - began_us) / 1000, NULL));
  else if (g_cancellable_is_cancelled (cancellable))
    {
      g_error_free (error);
      tally_tool_return_result (work, tally_event_new (TALLY_EVENT_RESULT, "s:status",
                                                       TALLY_STATUS_STOPPED, "s:text",
                                                       "The user stopped the search.", NULL));
    }
  else
    g_task_return_error (work, error);
}

static const TallyToolSpec *
get_spec (TallyTool *tool)
{
  return &spec;
}

static char *
dup_guide (TallyTool *tool)
{
  TallyKnowledgeBase *self = TALLY_KNOWLEDGE_BASE (tool);
  g_autofree char *template = tally_dup_resource_text ("prompts/knowledge-base.txt");
  g_autofree char *about =
      tally_text_shorten (tally_json_get_string (self->settings, "about"), MAX_ABOUT_CHARS);
  g_autoptr (GString) names = g_string_new (NULL);
  GString *guide = g_string_new (template);
  guint n_assets = tally_json_get_length (get_assets (self));
  guint n_named = 0;

  for (; n_named < n_assets && tally_text_estimate_tokens (names->str) < NAMES_TOKENS; n_named++)
    {
      g_autofree char *name = tally_json_quote (
          tally_json_get_string (tally_json_get_object_at (get_assets (self), n_named), "name"));

      g_string_append_printf (names, "%s%s", n_named > 0 ? ", " : "", name);
    }

  if (n_named < n_assets)
    g_string_append_printf (names, " and %u more", n_assets - n_named);
  g_string_append_printf (names, ".%s%s", *about != '\0' ? " About them: " : "", about);

  g_string_replace (guide, "{documents}", names->str, 1);
  return g_string_free (guide, FALSE);
}

static char *
summarize (TallyTool *tool, JsonObject *arguments)
{
  g_autofree char *query = dup_query (arguments);
  g_autofree char *line = tally_text_shorten (query, MAX_SUMMARY_CHARS);

  return *line != '\0' ? g_strdup_printf (_ ("Search the documents for “%s”"), line) : NULL;
}

static void
annotate (TallyTool *tool, JsonObject *call)
{
  g_autofree char *query = dup_query (tally_json_get_object (call, "arguments"));

  json_object_set_string_member (call, "query", query);
}

static void
start_async (TallyTool *tool,
             GCancellable *cancellable,
             GAsyncReadyCallback callback,
             gpointer user_data)
{
  g_autoptr (GTask) task = g_task_new (tool, cancellable, callback, user_data);

  g_task_set_source_tag (task, start_async);
  if (g_atomic_int_get (&TALLY_KNOWLEDGE_BASE (tool)->is_indexed))
    g_task_return_boolean (task, TRUE);
  else
    run_in_thread (task, index_in_thread);
}

static void
call_async (TallyTool *tool,
            JsonObject *arguments,
            GCancellable *cancellable,
            GAsyncReadyCallback callback,
            gpointer user_data)
{
  g_autoptr (GTask) task = g_task_new (tool, cancellable, callback, user_data);
  char *query = dup_query (arguments);

  g_task_set_source_tag (task, call_async);
  g_task_set_check_cancellable (task, FALSE);
  g_task_set_task_data (task, query, g_free);

  if (tally_text_is_blank (query))
    {
      tally_tool_return_result (task,
                                tally_event_new (TALLY_EVENT_RESULT, "s:status", TALLY_STATUS_ERROR,
                                                 "s:error", NO_QUERY, "s:text", NO_QUERY, NULL));
      return;
    }

  tally_tool_report (tool, _ ("Searching the documents…"));
  run_in_thread (task, search_in_thread);
}

static void
tool_iface_init (TallyToolInterface *iface)
{
  iface->get_spec = get_spec;
  iface->dup_guide = dup_guide;
  iface->summarize = summarize;
  iface->annotate = annotate;
  iface->start_async = start_async;
  iface->call_async = call_async;
}

static void
tally_knowledge_base_finalize (GObject *object)
{
  TallyKnowledgeBase *self = TALLY_KNOWLEDGE_BASE (object);

  g_clear_object (&self->keeper);
  json_object_unref (self->settings);
  g_mutex_clear (&self->indexing);

  G_OBJECT_CLASS (tally_knowledge_base_parent_class)->finalize (object);
}

static void
tally_knowledge_base_class_init (TallyKnowledgeBaseClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = tally_knowledge_base_finalize;
}

static void
tally_knowledge_base_init (TallyKnowledgeBase *self)
{
  g_mutex_init (&self->indexing);
}

TallyTool *
tally_knowledge_base_new (const TallyLibrary *library,
                          GObject *keeper,
                          JsonArray *assets,
                          const char *about)
{
  TallyKnowledgeBase *self = g_object_new (TALLY_TYPE_KNOWLEDGE_BASE, NULL);
  g_autoptr (JsonObject) settings =
      tally_json_new ("a:assets", json_array_ref (assets), "s:about", about, NULL);

  self->library = *library;
  self->keeper = g_object_ref (keeper);
  self->settings = tally_json_copy (settings);

  return TALLY_TOOL (self);
}
