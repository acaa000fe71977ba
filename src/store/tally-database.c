#include "config.h"

#include "store/tally-database.h"

#include "base/tally-full-disk.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <sys/stat.h>

#define BUSY_TIMEOUT_MS 10000
#define BUSY_PAUSE_MS 10
#define SMALLEST_PAGE_BYTES 512

G_DEFINE_AUTOPTR_CLEANUP_FUNC (sqlite3_stmt, sqlite3_finalize)

/* Entry N takes format N to N + 1. A released entry never changes. */
static const char *const migrations[] = {
  "CREATE TABLE agents (id TEXT PRIMARY KEY, saved TEXT NOT NULL, prepared TEXT NOT NULL);"
  "CREATE TABLE conversations (id TEXT PRIMARY KEY, agent_id TEXT NOT NULL, title TEXT,"
  "  updated_us INTEGER NOT NULL, root_id TEXT NOT NULL, parent_id TEXT, branch_turn INTEGER);"
  "CREATE INDEX families ON conversations (root_id);"
  "CREATE TABLE deletions (root_id TEXT PRIMARY KEY, has_traces INTEGER NOT NULL);"
  "CREATE TABLE events (conversation_id TEXT NOT NULL REFERENCES conversations ON DELETE CASCADE,"
  "  position INTEGER NOT NULL, kind TEXT NOT NULL, time_us INTEGER NOT NULL,"
  "  fields TEXT NOT NULL, PRIMARY KEY (conversation_id, position));"
  "CREATE TABLE analyses (id TEXT PRIMARY KEY, name TEXT NOT NULL, kept_us INTEGER NOT NULL,"
  "  method TEXT NOT NULL);"
  "CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);",

  "CREATE TABLE versions (agent_id TEXT NOT NULL REFERENCES agents ON DELETE CASCADE,"
  "  number INTEGER NOT NULL, note TEXT NOT NULL, published_us INTEGER NOT NULL,"
  "  agent TEXT NOT NULL, PRIMARY KEY (agent_id, number));"
  "CREATE TABLE aliases (agent_id TEXT NOT NULL, name TEXT NOT NULL, number INTEGER NOT NULL,"
  "  PRIMARY KEY (agent_id, name),"
  "  FOREIGN KEY (agent_id, number) REFERENCES versions ON DELETE CASCADE);"
  "CREATE TABLE tests (id TEXT PRIMARY KEY,"
  "  agent_id TEXT NOT NULL REFERENCES agents ON DELETE CASCADE, test TEXT NOT NULL);"
  /* A run may be of an agent file, which has no row to refer to. */
  "CREATE TABLE runs (id TEXT PRIMARY KEY, agent_id TEXT NOT NULL, started_us INTEGER NOT NULL,"
  "  rotates INTEGER NOT NULL, outline TEXT NOT NULL, plan TEXT NOT NULL);"
  "CREATE TRIGGER delete_runs AFTER DELETE ON agents"
  "  BEGIN DELETE FROM runs WHERE agent_id = old.id; END;"
  "CREATE TABLE attempts (run_id TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,"
  "  slot INTEGER NOT NULL, chat_id TEXT UNIQUE, outcome TEXT, result TEXT,"
  "  PRIMARY KEY (run_id, slot));"
  /* One that is only taken back is not worth rewriting the database for. */
  "CREATE TRIGGER delete_attempt_chat AFTER DELETE ON attempts WHEN old.chat_id IS NOT NULL BEGIN"
  "  INSERT OR IGNORE INTO deletions"
  "    SELECT old.chat_id, NOT EXISTS (SELECT 1 FROM runs WHERE id = old.run_id);"
  "  DELETE FROM conversations WHERE root_id = old.chat_id; END;",
};

/* The last connection to close would otherwise move the log into the file. */
static void
keep_log (sqlite3 *database, gboolean keep)
{
  sqlite3_db_config (database, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, keep, NULL);
}

static gboolean
fail_as_damaged (const char *path, GError **error)
{
  g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
               _ ("The file “%s”, which holds your agents and chats, is damaged. It was left as it "
                  "is. Restore its folder from a backup, or move the folder away to start afresh."),
               path);
  return FALSE;
}

/* SQLite's code for the last failure, put right where it hides the cause. */
static int
find_cause (sqlite3 *database)
{
  int code = sqlite3_errcode (database);
  int cause = sqlite3_system_errno (database);

  if ((code == SQLITE_IOERR || code == SQLITE_CANTOPEN)
      && (cause == ENOSPC || cause == EDQUOT || cause == EFBIG))
    return SQLITE_FULL;

  /* Writing was turned off when damage came to light. */
  if (sqlite3_extended_errcode (database) == SQLITE_READONLY
      && !sqlite3_db_readonly (database, "main"))
    return SQLITE_CORRUPT;

  return code;
}

static gboolean
fail (sqlite3 *database, GError **error)
{
  switch (find_cause (database))
    {
    case SQLITE_FULL:
      tally_set_full_disk_error (error);
      break;
    case SQLITE_CONSTRAINT:
      g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_WRONG_ETAG,
                           _ ("This chat was changed from somewhere else. Open it again from the "
                              "history to go on."));
      break;
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB:
      keep_log (database, TRUE);
      sqlite3_exec (database, "PRAGMA query_only = ON", NULL, NULL, NULL);
      return fail_as_damaged (sqlite3_db_filename (database, "main"), error);
    default:
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_FAILED,
                   _ ("Your agents and chats could not be read or stored: %s"),
                   sqlite3_errmsg (database));
    }

  return FALSE;
}

static gboolean
run_script (sqlite3 *database, const char *sql, GError **error)
{
  return sqlite3_exec (database, sql, NULL, NULL, NULL) == SQLITE_OK || fail (database, error);
}

static gboolean
read_int_cb (sqlite3_stmt *row, gpointer user_data, GError **error)
{
  *(guint *) user_data = sqlite3_column_int (row, 0);
  return TRUE;
}

static gboolean
read_version (sqlite3 *database, guint *version, GError **error)
{
  if (!tally_database_query (database, read_int_cb, version, error, "PRAGMA user_version", ""))
    return FALSE;

  if (*version <= G_N_ELEMENTS (migrations))
    return TRUE;

  g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED,
                       _ ("Your agents and chats were stored by a newer Sandtally. Update "
                          "Sandtally to open them."));
  return FALSE;
}

static gboolean
check_pages (sqlite3 *database, GError **error)
{
  guint is_sound = FALSE;

  /* Tables without a format number are another program's, or have lost their header. */
  if (!tally_database_query (database, read_int_cb, &is_sound, error,
                             "SELECT quick_check = 'ok'"
                             " AND (user_version > 0) = EXISTS (SELECT 1 FROM sqlite_schema)"
                             " FROM pragma_quick_check, pragma_user_version",
                             ""))
    return FALSE;

  return is_sound || fail_as_damaged (sqlite3_db_filename (database, "main"), error);
}

static gboolean
enter_wal_mode (sqlite3 *database, GError **error)
{
  /* SQLite skips the busy handler here, so two first starts at once must wait by themselves. */
  for (int waited_ms = 0; waited_ms < BUSY_TIMEOUT_MS; waited_ms += sqlite3_sleep (BUSY_PAUSE_MS))
    if (sqlite3_exec (database, "PRAGMA journal_mode = WAL", NULL, NULL, NULL) != SQLITE_BUSY)
      break;

  return sqlite3_errcode (database) == SQLITE_OK || fail (database, error);
}

static gboolean
migrate (sqlite3 *database, GError **error)
{
  g_autofree char *stamp = g_strdup_printf ("PRAGMA user_version = %zu", G_N_ELEMENTS (migrations));
  guint version = 0;
  /* Read again under the lock: another process may have been first. */
  gboolean succeeded =
      run_script (database, "BEGIN IMMEDIATE", error) && read_version (database, &version, error);

  for (; succeeded && version < G_N_ELEMENTS (migrations); version++)
    succeeded = run_script (database, migrations[version], error);

  return tally_database_end (database, succeeded && run_script (database, stamp, error), error);
}

static goffset
get_size (const char *path)
{
  struct stat info;

  return stat (path, &info) == 0 ? info.st_size : 0;
}

static sqlite3 *
open_file (const char *path, int flags, GError **error)
{
  g_autoptr (sqlite3) database = NULL;

  if (sqlite3_open_v2 (path, &database, SQLITE_OPEN_READWRITE | flags, NULL) != SQLITE_OK)
    {
      fail (database, error);
      return NULL;
    }

  sqlite3_busy_timeout (database, BUSY_TIMEOUT_MS);
  keep_log (database, TRUE);

  return g_steal_pointer (&database);
}

/* Events are written once and then held in memory, so a large page cache would only grow. */
static gboolean
configure (sqlite3 *database, GError **error)
{
  return run_script (database,
                     "PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON;"
                     "PRAGMA secure_delete = ON; PRAGMA cache_size = -128",
                     error);
}

sqlite3 *
tally_database_open (const char *path, GError **error)
{
  g_autofree char *log = g_strconcat (path, "-wal", NULL);
  gboolean has_log = get_size (log) > 0;
  g_autoptr (sqlite3) database = NULL;
  guint version = 0;

  /* SQLite would take this for a first start, and delete the log. */
  if (has_log && get_size (path) < SMALLEST_PAGE_BYTES)
    {
      fail_as_damaged (path, error);
      return NULL;
    }

  database = open_file (path, SQLITE_OPEN_CREATE, error);
  if (database == NULL || !read_version (database, &version, error) || !configure (database, error)
      || !check_pages (database, error) || !enter_wal_mode (database, error)
      || (version < G_N_ELEMENTS (migrations) && !migrate (database, error)))
    {
      /* An empty log that came from looking goes again. */
      if (database != NULL)
        keep_log (database, get_size (log) > 0);
      return NULL;
    }

  keep_log (database, FALSE);
  return g_steal_pointer (&database);
}

sqlite3 *
tally_database_connect (const char *path, GError **error)
{
  g_autoptr (sqlite3) database = open_file (path, 0, error);

  return database != NULL && configure (database, error) ? g_steal_pointer (&database) : NULL;
}

gboolean
tally_database_rewrite (sqlite3 *database, GError **error)
{
  int status = SQLITE_BUSY;

  /* secure_delete alone misses the copies that moving rows between pages leaves behind. */
  if (!run_script (database, "VACUUM", error))
    return FALSE;

  /* Emptying the log holds up writers, even while it waits for readers. So the bulk is moved first
   * in a way that does not, and the waiting is done out here. */
  sqlite3_busy_timeout (database, 0);
  sqlite3_wal_checkpoint (database, NULL);
  for (int waited_ms = 0; waited_ms < BUSY_TIMEOUT_MS; waited_ms += sqlite3_sleep (BUSY_PAUSE_MS))
    {
      status = sqlite3_wal_checkpoint_v2 (database, NULL, SQLITE_CHECKPOINT_TRUNCATE, NULL, NULL);
      if (status != SQLITE_BUSY)
        break;
    }
  sqlite3_busy_timeout (database, BUSY_TIMEOUT_MS);

  return status == SQLITE_OK || fail (database, error);
}

gboolean
tally_database_query (sqlite3 *database,
                      TallyRowFunc on_row,
                      gpointer user_data,
                      GError **error,
                      const char *sql,
                      const char *types,
                      ...)
{
  g_autoptr (sqlite3_stmt) statement = NULL;
  va_list args;
  int status;

  if (sqlite3_prepare_v2 (database, sql, -1, &statement, NULL) != SQLITE_OK)
    return fail (database, error);

  va_start (args, types);
  for (int i = 0; types[i] != '\0'; i++)
    if (types[i] == 'i')
      sqlite3_bind_int64 (statement, i + 1, va_arg (args, gint64));
    else
      sqlite3_bind_text (statement, i + 1, va_arg (args, const char *), -1, SQLITE_STATIC);
  va_end (args);

  while ((status = sqlite3_step (statement)) == SQLITE_ROW)
    if (on_row != NULL && !on_row (statement, user_data, error))
      return FALSE;

  return status == SQLITE_DONE || fail (database, error);
}

gboolean
tally_database_end (sqlite3 *database, gboolean succeeded, GError **error)
{
  if (succeeded && run_script (database, "COMMIT", error))
    return TRUE;

  run_script (database, "ROLLBACK", NULL);
  return FALSE;
}

const char *
tally_row_get_text (sqlite3_stmt *row, int column)
{
  return (const char *) sqlite3_column_text (row, column) ?: "";
}

gboolean
tally_row_dup_text_cb (sqlite3_stmt *row, gpointer text, GError **error)
{
  *(char **) text = g_strdup (tally_row_get_text (row, 0));
  return TRUE;
}

gboolean
tally_row_collect_text_cb (sqlite3_stmt *row, gpointer texts, GError **error)
{
  g_ptr_array_add (texts, g_strdup (tally_row_get_text (row, 0)));
  return TRUE;
}
