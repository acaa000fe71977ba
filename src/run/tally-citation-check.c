#include "config.h"

#include "run/tally-citation-check.h"

#include "core/tally-answer.h"
#include "core/tally-citations.h"

typedef struct
{
  JsonObject *passage;
  gboolean in_this_turn;
} Retrieved;

struct _TallyCitationCheck
{
  GPtrArray *events;
  /* Of Retrieved: the latest search first, and of each the best passage. */
  GArray *retrieved;
  JsonArray *documents;

  JsonArray *passages;
  /* From a passage, by its content, to its index in `passages`. */
  GHashTable *indices;
  GHashTable *cited;
  JsonObject *places;
  /* The place whose text still lacks its pages. */
  JsonObject *unfinished;
};

static JsonArray *
get_passages (TallyEvent *event)
{
  return tally_event_has (event, "status", TALLY_STATUS_OK)
             ? tally_json_get_array (tally_event_get_fields (event), "passages")
             : NULL;
}

static void
gather (TallyCitationCheck *self)
{
  g_autoptr (GHashTable) names = g_hash_table_new (g_str_hash, g_str_equal);
  gboolean in_this_turn = TRUE;

  for (guint i = self->events->len; i-- > 0;)
    {
      JsonArray *passages = get_passages (self->events->pdata[i]);

      in_this_turn &= tally_event_get_kind (self->events->pdata[i]) != TALLY_EVENT_QUESTION;
      for (guint j = 0; j < tally_json_get_length (passages); j++)
        {
          Retrieved found = { tally_json_get_object_at (passages, j), in_this_turn };
          const char *name = tally_json_get_string (found.passage, "document");

          if (found.passage == NULL)
            continue;
          g_array_append_val (self->retrieved, found);
          if (g_hash_table_add (names, (gpointer) name))
            json_array_add_string_element (self->documents, name);
        }
    }
}

/* Gives its index. Two searches may well return the same one. */
static guint
list_passage (TallyCitationCheck *self, JsonObject *passage)
{
  g_autofree char *content = g_strdup_printf (
      "%s/%d/%s", tally_json_get_string (passage, "document"),
      (int) tally_json_get_int (passage, "page"), tally_json_get_string (passage, "text"));
  gpointer index = NULL;

  if (!g_hash_table_lookup_extended (self->indices, content, NULL, &index))
    {
      index = GUINT_TO_POINTER (json_array_get_length (self->passages));
      g_hash_table_insert (self->indices, g_steal_pointer (&content), index);
      json_array_add_object_element (self->passages, tally_json_copy (passage));
    }

  return GPOINTER_TO_UINT (index);
}

/* A document without pages is all on its first. */
static guint
get_page (JsonObject *passage)
{
  return MAX (tally_json_get_int (passage, "page"), 1);
}

static gboolean
is_on_page (gconstpointer passage, gconstpointer page)
{
  return get_page ((JsonObject *) passage) == MAX (GPOINTER_TO_UINT (page), 1);
}

static gboolean
is_within (JsonObject *passage, GArray *pages)
{
  for (guint i = 0; i < pages->len; i++)
    {
      TallyPages range = g_array_index (pages, TallyPages, i);

      if (get_page (passage) >= range.first && get_page (passage) <= MAX (range.last, 1))
        return TRUE;
    }

  return FALSE;
}

/* For a document as a whole, what was read for an earlier question counts only failing that. */
static GPtrArray *
resolve (TallyCitationCheck *self, const TallyCitation *citation)
{
  GPtrArray *found = g_ptr_array_new ();
  gboolean has_recent = FALSE;

  for (guint i = 0; i < self->retrieved->len; i++)
    {
      Retrieved candidate = g_array_index (self->retrieved, Retrieved, i);

      if (citation->pages != NULL ? !is_within (candidate.passage, citation->pages)
                                  : has_recent && !candidate.in_this_turn)
        continue;
      if (*citation->name == '\0'
              ? tally_json_get_int (candidate.passage, "page") == 0
              : !tally_citation_names (citation,
                                       tally_json_get_string (candidate.passage, "document")))
        continue;

      g_ptr_array_add (found, candidate.passage);
      has_recent |= candidate.in_this_turn;
    }

  return found;
}

/* Of a range, only the ends are named. */
static gboolean
has_every_page (GPtrArray *found, GArray *pages)
{
  for (guint i = 0; pages != NULL && i < 2 * pages->len; i++)
    {
      TallyPages range = g_array_index (pages, TallyPages, i / 2);

      if (!g_ptr_array_find_with_equal_func (
              found, GUINT_TO_POINTER (i % 2 == 0 ? range.first : range.last), is_on_page, NULL))
        return FALSE;
    }

  return found->len > 0;
}

/* An attachment, a file that a step made, or a name in the data is no document. */
static gboolean
names_something_else (TallyCitationCheck *self, const TallyCitation *citation, const char *written)
{
  for (guint i = 0; !citation->is_known && i < self->events->len; i++)
    {
      TallyEvent *event = self->events->pdata[i];

      if (tally_citation_names (citation, tally_event_get_string (event, "name"))
          || (citation->pages == NULL && get_passages (event) == NULL
              && strstr (tally_event_get_string (event, "output"), written) != NULL))
        return TRUE;
    }

  return FALSE;
}

static void
judge_cb (TallySpan *span, const TallyCitation *citation, gpointer user_data)
{
  TallyCitationCheck *self = user_data;
  g_autofree char *key = tally_citation_dup_key (citation);
  g_autoptr (GHashTable) listed = NULL;
  g_autoptr (JsonArray) indices = NULL;
  g_autoptr (GPtrArray) found = NULL;

  if (self->unfinished != NULL)
    {
      g_autofree char *text =
          g_strjoin (", ", tally_json_get_string (self->unfinished, "text"), span->text, NULL);

      json_object_set_string_member (g_steal_pointer (&self->unfinished), "text", text);
    }
  if (json_object_has_member (self->places, key)
      || names_something_else (self, citation, span->text))
    return;

  found = resolve (self, citation);
  listed = g_hash_table_new (NULL, NULL);
  indices = json_array_new ();
  for (guint i = 0; i < found->len; i++)
    {
      guint index = list_passage (self, found->pdata[i]);

      g_hash_table_add (self->cited, found->pdata[i]);
      if (g_hash_table_add (listed, GUINT_TO_POINTER (index)))
        json_array_add_int_element (indices, index);
    }

  json_object_set_object_member (
      self->places, key,
      tally_json_new ("s:text", span->text, "a:passages",
                      has_every_page (found, citation->pages) ? g_steal_pointer (&indices) : NULL,
                      NULL));
  if (citation->pages_follow)
    self->unfinished = tally_json_get_object (self->places, key);
}

TallyCitationCheck *
tally_citation_check_new (GPtrArray *events, GPtrArray *blocks)
{
  TallyCitationCheck *self = g_new (TallyCitationCheck, 1);

  *self = (TallyCitationCheck){
    .events = events,
    .retrieved = g_array_new (FALSE, FALSE, sizeof (Retrieved)),
    .documents = json_array_new (),
    .passages = json_array_new (),
    .indices = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL),
    .cited = g_hash_table_new (NULL, NULL),
    .places = json_object_new (),
  };
  gather (self);
  tally_citations_foreach (blocks, self->documents, judge_cb, self);

  return self;
}

void
tally_citation_check_free (TallyCitationCheck *self)
{
  g_array_unref (self->retrieved);
  json_array_unref (self->documents);
  json_array_unref (self->passages);
  g_hash_table_unref (self->indices);
  g_hash_table_unref (self->cited);
  json_object_unref (self->places);
  g_free (self);
}

GHashTable *
tally_citation_check_get_cited (TallyCitationCheck *self)
{
  return self->cited;
}

void
tally_citation_check_add_number (TallyCitationCheck *self, JsonObject *verdict)
{
  JsonObject *passage;
  JsonArray *indices;

  if (!g_str_equal (tally_json_get_string (verdict, "origin"), TALLY_ORIGIN_PASSAGE))
    return;

  passage = tally_json_get_object_at (
      get_passages (self->events->pdata[tally_json_get_int (verdict, "position")]),
      tally_json_get_int (verdict, "line") - 1);
  indices = json_array_new ();
  json_array_add_int_element (indices, list_passage (self, passage));
  json_object_set_array_member (verdict, "passages", indices);
}

JsonObject *
tally_citation_check_finish (TallyCitationCheck *self)
{
  gboolean only_read = json_array_get_length (self->passages) == 0;

  if (self->retrieved->len == 0 && json_object_get_size (self->places) == 0)
    return NULL;

  for (guint i = 0; only_read && i < self->retrieved->len; i++)
    if (g_array_index (self->retrieved, Retrieved, i).in_this_turn)
      list_passage (self, g_array_index (self->retrieved, Retrieved, i).passage);

  return tally_json_new ("a:documents", json_array_ref (self->documents), "a:passages",
                         json_array_ref (self->passages), "b:only_read", only_read, "o:places",
                         json_object_ref (self->places), NULL);
}
