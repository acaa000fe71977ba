#include "config.h"

#include "run/tally-check.h"

#include "base/tally-background.h"
#include "run/tally-assumed.h"
#include "run/tally-citation-check.h"
#include "run/tally-grounds.h"
#include "run/tally-sources.h"
#include "run/tally-unread.h"

/* A scheme other than those that models put before a file, a place on the page, or a bare site. */
#define NO_FILE "^(?!sandbox:|file:|attachment:)([a-z][a-z0-9+.-]+:|#|//|www\\.|$)"
/* Where models claim to have put a file, when they write no link. */
#define BARE_PATH                                                                                  \
  "(?:sandbox:/|(?<![A-Za-z0-9/.])/mnt/data/)[^ \\t\\n\"'<>]{1,200}?\\.[A-Za-z][A-Za-z0-9]{0,7}"   \
  "(?![A-Za-z0-9_/-]|\\.[A-Za-z0-9])"

/* All that the thread reads. Events never change, so it can share them. */
typedef struct
{
  GPtrArray *events;
  /* The attachments in force. */
  GPtrArray *attachments;
  /* The files that the user gets with the answer. */
  GPtrArray *given;
  char *folder;
  char *instructions;
  char *text;

  TallySources *sources;
  TallyCitationCheck *citations;
  /* The numbers, as written, that an earlier answer or draft had no source for. */
  GHashTable *challenged;
  /* The position of the latest file of each name. */
  GHashTable *files;
  gboolean has_chart;
  JsonObject *numbers, *links;
} Check;

static void
check_free (gpointer data)
{
  Check *self = data;

  g_clear_pointer (&self->sources, tally_sources_free);
  g_clear_pointer (&self->citations, tally_citation_check_free);
  g_hash_table_unref (self->challenged);
  g_hash_table_unref (self->files);
  g_ptr_array_unref (self->events);
  g_ptr_array_unref (self->attachments);
  g_ptr_array_unref (self->given);
  json_object_unref (self->numbers);
  json_object_unref (self->links);
  g_free (self->folder);
  g_free (self->instructions);
  g_free (self->text);
  g_free (self);
}

static void
note_challenge_cb (JsonObject *numbers, const char *key, JsonNode *node, gpointer challenged)
{
  JsonObject *verdict = tally_json_get_object (numbers, key);

  if (verdict != NULL && !json_object_has_member (verdict, "position"))
    g_hash_table_add (challenged, (gpointer) tally_json_get_string (verdict, "text"));
}

static void
survey (Check *self)
{
  for (guint i = 0; i < self->events->len; i++)
    {
      TallyEvent *event = self->events->pdata[i];
      TallyEventKind kind = tally_event_get_kind (event);
      JsonObject *numbers = tally_json_get_object (tally_event_get_fields (event), "numbers");

      if (numbers != NULL)
        json_object_foreach_member (numbers, note_challenge_cb, self->challenged);
      if (kind == TALLY_EVENT_FILE)
        g_hash_table_insert (self->files, (gpointer) tally_event_get_string (event, "name"),
                             GUINT_TO_POINTER (i));
      self->has_chart = kind != TALLY_EVENT_QUESTION
                        && (self->has_chart || tally_event_get_boolean (event, "chart"));
    }
}

static gboolean
has_name (gconstpointer event, gconstpointer name)
{
  return tally_event_has ((TallyEvent *) event, "name", name);
}

static void
judge_link (Check *self, const char *target, gboolean is_image)
{
  const char *slash = strrchr (target, '/') ?: strchr (target, ':');
  const char *name = slash != NULL ? slash + 1 : target;
  g_autofree char *unescaped = g_uri_unescape_string (name, NULL);
  gpointer position = NULL;

  if (*name == '\0' || g_regex_match_simple (NO_FILE, target, G_REGEX_CASELESS, 0))
    return;
  if (unescaped != NULL && g_utf8_validate (unescaped, -1, NULL)
      && !g_hash_table_contains (self->files, name))
    name = unescaped;

  if (g_hash_table_lookup_extended (self->files, name, NULL, &position))
    json_object_set_object_member (
        self->links, target,
        tally_json_new ("s:name", name, "i:position", (gint64) GPOINTER_TO_UINT (position), NULL));
  /* Models make up a name for the chart that is shown anyway. */
  else if (!(is_image && self->has_chart)
           && !g_ptr_array_find_with_equal_func (self->attachments, name, has_name, NULL))
    json_object_set_object_member (self->links, target, tally_json_new ("s:name", name, NULL));
}

static void
judge_bare_paths (Check *self, GPtrArray *spans)
{
  g_autofree char *text = tally_spans_dup_text (spans);
  g_autoptr (GRegex) bare_path = NULL;
  g_autoptr (GMatchInfo) match = NULL;

  if (strchr (text, '/') == NULL)
    return;

  bare_path = g_regex_new (BARE_PATH, G_REGEX_RAW, 0, NULL);
  for (gboolean more = g_regex_match (bare_path, text, 0, &match); more;
       more = g_match_info_next (match, NULL))
    {
      g_autofree char *path = g_match_info_fetch (match, 0);

      judge_link (self, path, FALSE);
    }
}

static void
judge_claim (Check *self, const TallyClaim *claim)
{
  JsonObject *verdict;

  if (json_object_has_member (self->numbers, claim->key))
    return;
  if (self->sources == NULL)
    self->sources = tally_sources_new (self->events, self->folder, self->instructions,
                                       tally_citation_check_get_cited (self->citations));

  verdict = tally_sources_judge (self->sources, claim,
                                 g_hash_table_contains (self->challenged, claim->text));
  tally_citation_check_add_number (self->citations, verdict);
  json_object_set_object_member (self->numbers, claim->key, verdict);
}

static void
judge_cb (GPtrArray **spans, GArray *claims, gpointer user_data)
{
  Check *self = user_data;

  for (guint i = 0; i < claims->len; i++)
    judge_claim (self, &g_array_index (claims, TallyClaim, i));

  for (guint i = 0; spans != NULL && i < (*spans)->len; i++)
    {
      const TallySpan *span = (*spans)->pdata[i];

      if (span->target != NULL && !json_object_has_member (self->links, span->target))
        judge_link (self, span->target, (span->style & TALLY_STYLE_IMAGE) != 0);
    }

  if (spans != NULL)
    judge_bare_paths (self, *spans);
}

static void
check_in_thread (GTask *task, gpointer source, gpointer task_data, GCancellable *cancellable)
{
  Check *self = task_data;
  g_autoptr (GPtrArray) blocks = tally_markdown_parse (self->text, -1);
  g_autoptr (GHashTable) grounds = NULL;
  g_autoptr (JsonObject) fields = NULL;

  survey (self);
  self->citations = tally_citation_check_new (self->events, blocks);
  tally_claims_foreach (blocks, judge_cb, self);
  grounds = tally_grounds_new (self->events, self->given, self->numbers);
  fields = tally_json_new (
      "s:text", self->text, "o:numbers", json_object_ref (self->numbers), "o:links",
      json_object_ref (self->links), "a:unread",
      tally_list_unread (self->events, self->attachments, self->text,
                         json_object_get_size (self->numbers) > 0),
      "a:assumed", tally_list_assumed (self->events, grounds, self->folder, self->instructions),
      "a:repeated", tally_grounds_list_repeated (grounds, self->events), "o:citations",
      tally_citation_check_finish (self->citations), NULL);

  g_task_return_pointer (task, g_steal_pointer (&fields), (GDestroyNotify) json_object_unref);
}

static GPtrArray *
list_items (GListModel *model)
{
  GPtrArray *items = g_ptr_array_new_with_free_func (g_object_unref);

  for (guint i = 0; i < g_list_model_get_n_items (model); i++)
    g_ptr_array_add (items, g_list_model_get_item (model, i));

  return items;
}

void
tally_check_async (TallyConversation *conversation,
                   const char *instructions,
                   const char *text,
                   GAsyncReadyCallback callback,
                   gpointer user_data)
{
  g_autoptr (GTask) task = g_task_new (NULL, NULL, callback, user_data);
  TallyEvent *question = tally_conversation_get_last (conversation, TALLY_EVENT_QUESTION);
  Check *self = g_new0 (Check, 1);

  self->events = list_items (G_LIST_MODEL (conversation));
  self->attachments = list_items (tally_conversation_get_attachments (conversation));
  self->given = tally_conversation_list_files (conversation,
                                               tally_conversation_find (conversation, question));
  self->folder = g_strdup (tally_conversation_get_folder (conversation));
  self->instructions = g_strdup (instructions);
  self->text = g_strdup (text);
  self->challenged = g_hash_table_new (g_str_hash, g_str_equal);
  self->files = g_hash_table_new (g_str_hash, g_str_equal);
  self->numbers = json_object_new ();
  self->links = json_object_new ();

  g_task_set_source_tag (task, tally_check_async);
  g_task_set_task_data (task, self, check_free);
  tally_run_in_thread (task, check_in_thread);
}

JsonObject *
tally_check_finish (GAsyncResult *result)
{
  return g_task_propagate_pointer (G_TASK (result), NULL);
}
