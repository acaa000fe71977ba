#pragma once

#include <gio/gio.h>
#include <sqlite3.h>

/* The SQLite file: its schema, its versions, and statements that report through GError. */

/* Creates or upgrades the schema. A damaged or newer file is an error and is left as it is,
 * with its log. Finding that out takes one reading of the whole file. */
sqlite3 *tally_database_open (const char *path, GError **error);

/* A further connection, for another thread, to a database that is open. */
sqlite3 *tally_database_connect (const char *path, GError **error);

/* Leaves nothing of deleted rows in the file or its log. Slow, and others cannot write meanwhile.
 */
gboolean tally_database_rewrite (sqlite3 *database, GError **error);

/* Returning FALSE, with an error, ends the query. */
typedef gboolean (*TallyRowFunc) (sqlite3_stmt *row, gpointer user_data, GError **error);

/* `types` has a letter for each parameter that follows: s for a string or NULL, i for a gint64. */
gboolean tally_database_query (sqlite3 *database,
                               TallyRowFunc on_row,
                               gpointer user_data,
                               GError **error,
                               const char *sql,
                               const char *types,
                               ...);

#define tally_database_run(database, error, ...)                                                   \
  tally_database_query ((database), NULL, NULL, (error), __VA_ARGS__)

/* Commits the open transaction if its statements `succeeded`, and otherwise rolls it back. */
gboolean tally_database_end (sqlite3 *database, gboolean succeeded, GError **error);

/* NULL reads as "". */
const char *tally_row_get_text (sqlite3_stmt *row, int column);

/* Sets a `char *` to a copy of the first column, of a query that gives one row at most. */
gboolean tally_row_dup_text_cb (sqlite3_stmt *row, gpointer text, GError **error);

/* Adds a copy of the first column to a GPtrArray. */
gboolean tally_row_collect_text_cb (sqlite3_stmt *row, gpointer texts, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (sqlite3, sqlite3_close)
