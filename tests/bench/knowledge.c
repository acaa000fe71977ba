/* Usage: bench-knowledge STORE DOCUMENT...
 *
 * Adds the documents, and prints the microseconds that this took and the size of the index. Then it
 * searches for each line of standard input, and prints the microseconds, those on the CPU, those of
 * FTS5's own ranking for the same terms, and the best passage's document and page. */

#include "config.h"

#include "run/tally-documents.h"
#include "store/tally-index-file.h"
#include "store/tally-terms.h"

#include <glib/gstdio.h>
#include <stdio.h>
#include <time.h>

static gint64
time_plain_ranking (TallyStore *store, const char *query)
{
  gint64 began_us = g_get_monotonic_time ();
  g_autoptr (TallyIndexFile) file = tally_index_file_open (store, NULL, NULL);
  g_autoptr (GArray) terms = tally_terms_from_query (file->database, query);
  g_autoptr (GString) match = g_string_new (NULL);
  g_autoptr (GError) error = NULL;

  for (guint i = 0; i < terms->len; i++)
    g_string_append_printf (match, "%s\"%s\"", i > 0 ? " OR " : "",
                            g_array_index (terms, TallyQueryTerm, i).text);

  if (!tally_database_run (file->database, &error,
                           "SELECT rowid FROM plain WHERE plain MATCH ? ORDER BY rank LIMIT 5", "s",
                           match->str))
    g_error ("%s", error->message);
  return g_get_monotonic_time () - began_us;
}

/* The real one lacks the table of lengths that bm25() needs to be at its best. */
static void
add_plain_index (TallyStore *store)
{
  g_autoptr (TallyIndexFile) file = tally_index_file_open (store, NULL, NULL);
  GStatBuf info;

  g_stat (file->path, &info);
  g_print ("%" G_GINT64_FORMAT "\n", (gint64) info.st_size);
  sqlite3_exec (file->database,
                "CREATE VIRTUAL TABLE plain USING fts5 (text, heading, content = passages,"
                "  content_rowid = id, tokenize = " TALLY_TERMS_TOKENIZER ");"
                "INSERT INTO plain (plain) VALUES ('rebuild')",
                NULL, NULL, NULL);
}

static void
time_search (TallyStore *store, JsonArray *assets, const char *query)
{
  gint64 began_us = g_get_monotonic_time ();
  clock_t began_cpu = clock ();
  g_autoptr (GError) error = NULL;
  g_autoptr (JsonArray) passages = tally_documents_search (store, assets, query, &error);
  gint64 duration_us = g_get_monotonic_time () - began_us;
  gint64 cpu_us = (clock () - began_cpu) * G_USEC_PER_SEC / CLOCKS_PER_SEC;
  JsonObject *best = tally_json_get_object_at (passages, 0);

  if (passages == NULL)
    g_error ("%s", error->message);

  g_print ("%" G_GINT64_FORMAT " %" G_GINT64_FORMAT " %" G_GINT64_FORMAT " %s:%" G_GINT64_FORMAT
           "\n",
           duration_us, cpu_us, time_plain_ranking (store, query),
           tally_json_get_string (best, "document"), tally_json_get_int (best, "page"));
}

int
main (int argc, char **argv)
{
  g_autoptr (TallyStore) store = tally_store_open (argv[1], NULL);
  g_autoptr (JsonArray) assets = json_array_new ();
  gint64 began_us = g_get_monotonic_time ();
  char line[BUFSIZ];

  for (int i = 2; i < argc; i++)
    {
      g_autoptr (GFile) file = g_file_new_for_path (argv[i]);
      g_autoptr (GError) error = NULL;
      JsonObject *asset = tally_documents_add (store, file, NULL, &error);

      if (asset == NULL)
        g_error ("%s", error->message);
      json_array_add_object_element (assets, asset);
    }

  g_print ("%" G_GINT64_FORMAT " ", g_get_monotonic_time () - began_us);
  add_plain_index (store);

  while (fgets (line, sizeof line, stdin) != NULL)
    time_search (store, assets, line);
  return 0;
}
