#include "config.h"

#include "store/tally-index.h"

#include "store/tally-index-file.h"
#include "store/tally-ranking.h"

#include <glib/gi18n.h>
#include <zlib.h>

#define DIGEST_CHARS 64

/* A condition on `passages`, whose parameter is a key. */
#define OF_DOCUMENT                                                                                \
  " WHERE id >= (SELECT first FROM documents WHERE key = ?1)"                                      \
  " AND id < (SELECT first + length (sizes) FROM documents WHERE key = ?1)"

typedef struct
{
  GHashTable *assets;
  GArray *spans;
  JsonArray *passages;
  /* Of the passage that is being read. */
  JsonObject *asset;
} Search;

G_DEFINE_QUARK (tally_index_error, tally_index_error)

static gboolean
fail_as_missing (GError **error)
{
  g_set_error_literal (error, TALLY_INDEX_ERROR, TALLY_INDEX_ERROR_MISSING,
                       _ ("The documents have to be read again before they can be searched. Try "
                          "again."));
  return FALSE;
}

/* Takes `cause`. Damage becomes TALLY_INDEX_ERROR_MISSING, for the file is gone afterwards. */
static gboolean
fail (TallyIndexFile *file, GError *cause, GError **error)
{
  if (!g_error_matches (cause, G_IO_ERROR, G_IO_ERROR_INVALID_DATA)
      && !g_error_matches (cause, G_IO_ERROR, G_IO_ERROR_WRONG_ETAG))
    {
      g_propagate_error (error, cause);
      return FALSE;
    }

  g_error_free (cause);
  tally_index_file_discard (file);
  return fail_as_missing (error);
}

/* SQLite does not notice damage inside a text, which could change a number. */
static gint64
sum_up (const TallyPassage *passage)
{
  uLong sum = crc32 (passage->page, (const Bytef *) passage->heading, strlen (passage->heading));

  return (gint64) crc32 (sum, (const Bytef *) passage->text, strlen (passage->text));
}

static gboolean
read_int_cb (sqlite3_stmt *row, gpointer number, GError **error)
{
  *(gint64 *) number = sqlite3_column_int64 (row, 0);
  return TRUE;
}

static gboolean
read_summary_cb (sqlite3_stmt *row, gpointer summaries, GError **error)
{
  g_hash_table_insert (summaries, g_strdup (tally_row_get_text (row, 0)),
                       g_strdup (tally_row_get_text (row, 1)));
  return TRUE;
}

static gboolean
read_span_cb (sqlite3_stmt *row, gpointer user_data, GError **error)
{
  Search *search = user_data;
  TallyRowSpan span = { .first = sqlite3_column_int64 (row, 1),
                        .data = g_hash_table_lookup (search->assets, tally_row_get_text (row, 0)) };

  if (span.data != NULL)
    {
      span.name = tally_json_get_string (span.data, "name");
      span.sizes = g_strdup (tally_row_get_text (row, 2));
      g_array_append_val (search->spans, span);
    }

  return TRUE;
}

static gboolean
read_passage_cb (sqlite3_stmt *row, gpointer user_data, GError **error)
{
  Search *search = user_data;
  TallyPassage passage = { sqlite3_column_int (row, 0), tally_row_get_text (row, 1),
                           tally_row_get_text (row, 2) };

  if (sum_up (&passage) == sqlite3_column_int64 (row, 3))
    json_array_add_object_element (
        search->passages,
        tally_json_new ("s:document", tally_json_get_string (search->asset, "name"), "s:sha256",
                        tally_json_get_string (search->asset, "sha256"), "i:page",
                        (gint64) passage.page, "s:heading", passage.heading, "s:text", passage.text,
                        NULL));
  return TRUE;
}

static void
clear_span (gpointer span)
{
  g_free (((TallyRowSpan *) span)->sizes);
}

static gboolean
insert_passage (sqlite3 *database, gint64 row, const TallyPassage *passage, GError **error)
{
  return tally_database_run (database, error, "INSERT INTO passages VALUES (?, ?, ?, ?, ?)",
                             "iissi", row, (gint64) passage->page, passage->heading, passage->text,
                             sum_up (passage))
         && tally_database_run (database, error,
                                "INSERT INTO terms (rowid, text, heading) VALUES (?, ?, ?)", "iss",
                                row, passage->text, passage->heading);
}

static gboolean
insert_document (sqlite3 *database,
                 const char *key,
                 const char *summary,
                 GArray *passages,
                 const TallyWatch *watch,
                 GError **error)
{
  g_autoptr (GString) sizes = g_string_new (NULL);
  gint64 first = 0;

  if (!tally_database_query (database, read_int_cb, &first, error,
                             "SELECT ifnull ((SELECT max (id) FROM passages), 0) + 1"
                             " WHERE NOT EXISTS (SELECT 1 FROM documents WHERE key = ?)",
                             "s", key))
    return FALSE;
  if (first == 0)
    return TRUE;

  for (guint i = 0; i < passages->len; i++)
    {
      const TallyPassage *passage = &g_array_index (passages, TallyPassage, i);

      if (g_cancellable_set_error_if_cancelled (watch->cancellable, error)
          || !insert_passage (database, first + i, passage, error))
        return FALSE;

      g_string_append_c (sizes, tally_ranking_measure (passage->text));
      if ((i + 1) % (passages->len / 100 + 1) == 0)
        tally_watch_report (watch, (i + 1.0) / passages->len);
    }

  return tally_database_run (database, error, "INSERT INTO documents VALUES (?, ?, ?, ?)", "isss",
                             first, key, summary, sizes->str);
}

static gboolean
find_passages (sqlite3 *database, Search *search, const char *query, guint limit, GError **error)
{
  g_autoptr (GArray) ranked = NULL;

  if (!tally_database_run (database, error, "BEGIN", "")
      || !tally_database_query (database, read_span_cb, search, error,
                                "SELECT key, first, sizes FROM documents ORDER BY first", ""))
    return FALSE;
  if (search->spans->len < g_hash_table_size (search->assets))
    return fail_as_missing (error);

  ranked = tally_ranking_find (database, search->spans, query, limit, error);
  if (ranked == NULL)
    return FALSE;

  for (guint i = 0; i < ranked->len; i++)
    {
      const TallyRanked *found = &g_array_index (ranked, TallyRanked, i);

      search->asset = found->span->data;
      if (!tally_database_query (database, read_passage_cb, search, error,
                                 "SELECT page, heading, text, checksum FROM passages WHERE id = ?",
                                 "i", found->row))
        return FALSE;
    }

  if (json_array_get_length (search->passages) == ranked->len)
    return TRUE;

  g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA, "A passage is damaged");
  return FALSE;
}

static gboolean
erase (sqlite3 *database, GPtrArray *keys)
{
  gboolean succeeded = tally_database_run (database, NULL, "BEGIN IMMEDIATE", "");

  for (guint i = 0; succeeded && i < keys->len; i++)
    succeeded = tally_database_run (database, NULL,
                                    "INSERT INTO terms (terms, rowid, text, heading)"
                                    " SELECT 'delete', id, text, heading FROM passages" OF_DOCUMENT,
                                    "s", keys->pdata[i])
                && tally_database_run (database, NULL, "DELETE FROM passages" OF_DOCUMENT, "s",
                                       keys->pdata[i]);

  /* FTS5 only notes a deletion, until it merges all that it has. */
  succeeded =
      succeeded
      && tally_database_run (database, NULL, "INSERT INTO terms (terms) VALUES ('optimize')", "");

  /* The rows that stay behind, without passages, have the next try finish what a crash cut off. */
  for (guint i = 0; succeeded && i < keys->len; i++)
    succeeded = tally_database_run (
        database, NULL,
        "UPDATE documents SET key = first, first = -first, sizes = '' WHERE key = ?", "s",
        keys->pdata[i]);

  return tally_database_end (database, succeeded, NULL) && tally_database_rewrite (database, NULL)
         && tally_database_run (database, NULL, "DELETE FROM documents WHERE sizes = ''", "");
}

GHashTable *
tally_index_list (TallyStore *store, GError **error)
{
  g_autoptr (TallyIndexFile) file = tally_index_file_open (store, NULL, error);
  g_autoptr (GHashTable) summaries =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);

  if (file == NULL)
    return NULL;

  if (!tally_database_query (file->database, read_summary_cb, summaries, NULL,
                             "SELECT key, summary FROM documents", ""))
    {
      tally_index_file_discard (file);
      g_hash_table_remove_all (summaries);
    }

  return g_steal_pointer (&summaries);
}

gboolean
tally_index_add (TallyStore *store,
                 const char *key,
                 const char *summary,
                 GArray *passages,
                 const TallyWatch *watch,
                 GError **error)
{
  g_autoptr (TallyIndexFile) file = NULL;
  GError *cause = NULL;

  g_return_val_if_fail (passages->len > 0, FALSE);

  file = tally_index_file_open (store, watch->cancellable, error);
  if (file == NULL)
    return FALSE;

  if (tally_database_end (
          file->database,
          tally_database_run (file->database, &cause, "BEGIN IMMEDIATE", "")
              && insert_document (file->database, key, summary, passages, watch, &cause),
          &cause))
    return TRUE;

  if (g_cancellable_set_error_if_cancelled (watch->cancellable, error))
    {
      g_error_free (cause);
      return FALSE;
    }

  return fail (file, cause, error);
}

JsonArray *
tally_index_search (
    TallyStore *store, GHashTable *assets, const char *query, guint limit, GError **error)
{
  g_autoptr (TallyIndexFile) file = tally_index_file_open (store, NULL, error);
  g_autoptr (GArray) spans = g_array_new (FALSE, FALSE, sizeof (TallyRowSpan));
  g_autoptr (JsonArray) passages = json_array_new ();
  GError *cause = NULL;

  if (file == NULL)
    return NULL;

  g_array_set_clear_func (spans, clear_span);
  if (find_passages (file->database, &(Search){ assets, spans, passages }, query, limit, &cause))
    return g_steal_pointer (&passages);

  fail (file, cause, error);
  return NULL;
}

void
tally_index_keep_only (TallyStore *store, GHashTable *digests)
{
  g_autoptr (TallyIndexFile) file =
      tally_index_file_exists (store) ? tally_index_file_open (store, NULL, NULL) : NULL;
  g_autoptr (GPtrArray) keys = g_ptr_array_new_with_free_func (g_free);
  gboolean keeps_some = FALSE;

  if (file == NULL)
    return;

  if (tally_database_query (file->database, tally_row_collect_text_cb, keys, NULL,
                            "SELECT key FROM documents", ""))
    for (guint i = keys->len; i-- > 0;)
      {
        g_autofree char *digest = g_strndup (keys->pdata[i], DIGEST_CHARS);

        if (g_hash_table_contains (digests, digest))
          {
            g_ptr_array_remove_index (keys, i);
            keeps_some = TRUE;
          }
      }

  if (!keeps_some || (keys->len > 0 && !erase (file->database, keys)))
    tally_index_file_discard (file);
}
