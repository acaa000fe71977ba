#include "config.h"

#include "store/tally-index-file.h"

#include "store/tally-index.h"
#include "store/tally-store-private.h"
#include "store/tally-terms.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <sys/file.h>
#include <unistd.h>

/* Raise it when the schema, the terms or the cutting of passages change. */
#define FORMAT "2"
#define BUSY_PAUSE_MS 10
#define BUSY_TIMEOUT_MS (10 * 60 * 1000)

#define SCHEMA                                                                                     \
  "PRAGMA journal_mode = WAL; BEGIN;"                                                              \
  "CREATE TABLE documents (first INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE,"                   \
  "  summary TEXT NOT NULL, sizes TEXT NOT NULL);"                                                 \
  "CREATE TABLE passages (id INTEGER PRIMARY KEY, page INTEGER NOT NULL, heading TEXT NOT NULL,"   \
  "  text TEXT NOT NULL, checksum INTEGER NOT NULL);"                                              \
  "CREATE VIRTUAL TABLE terms USING fts5 (text, heading, content = passages, content_rowid = id,"  \
  "  columnsize = 0, tokenize = " TALLY_TERMS_TOKENIZER ");"                                       \
  "PRAGMA user_version = " FORMAT "; COMMIT"

static char *
dup_path (TallyStore *store)
{
  return g_build_filename (tally_store_get_folder (store), TALLY_INDEX_DATABASE, NULL);
}

static int
wait_cb (void *cancellable, int n_waits)
{
  sqlite3_sleep (BUSY_PAUSE_MS);
  return !g_cancellable_is_cancelled (cancellable) && n_waits < BUSY_TIMEOUT_MS / BUSY_PAUSE_MS;
}

static gboolean
read_flag_cb (sqlite3_stmt *row, gpointer flag, GError **error)
{
  *(gboolean *) flag = sqlite3_column_int (row, 0);
  return TRUE;
}

static void
lock (TallyIndexFile *self, int operation)
{
  g_clear_pointer (&self->database, sqlite3_close);
  while (flock (self->lock, operation) != 0 && errno == EINTR)
    continue;
}

static gboolean
connect_to (TallyIndexFile *self, int flags)
{
  g_clear_pointer (&self->database, sqlite3_close);
  if (sqlite3_open_v2 (self->path, &self->database,
                       SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX | flags, NULL)
      != SQLITE_OK)
    return FALSE;

  sqlite3_busy_handler (self->database, wait_cb, NULL);
  return tally_terms_register (self->database)
         && tally_database_run (self->database, NULL, "PRAGMA synchronous = NORMAL", "");
}

static gboolean
connect_if_usable (TallyIndexFile *self)
{
  gboolean is_usable = FALSE;

  return connect_to (self, 0)
         && tally_database_query (self->database, read_flag_cb, &is_usable, NULL,
                                  "SELECT user_version = " FORMAT " FROM pragma_user_version", "")
         && is_usable
         && tally_database_run (self->database, NULL,
                                "SELECT 1 FROM documents, passages, terms LIMIT 0", "");
}

/* The log goes first, or a crash in between could leave it to a new file. */
static void
remove_files (TallyIndexFile *self)
{
  const char *const endings[] = { "-wal", "-shm", "-journal", "" };

  g_clear_pointer (&self->database, sqlite3_close);
  for (gsize i = 0; i < G_N_ELEMENTS (endings); i++)
    {
      g_autofree char *path = g_strconcat (self->path, endings[i], NULL);

      g_unlink (path);
    }
}

static gboolean
create (TallyIndexFile *self)
{
  remove_files (self);
  return connect_to (self, SQLITE_OPEN_CREATE)
         && sqlite3_exec (self->database, SCHEMA, NULL, NULL, NULL) == SQLITE_OK;
}

static TallyIndexFile *
fail (const char *cause, GError **error)
{
  g_set_error (error, G_IO_ERROR, G_IO_ERROR_FAILED,
               _ ("The documents could not be made ready for searching: %s"), cause);
  return NULL;
}

TallyIndexFile *
tally_index_file_open (TallyStore *store, GCancellable *cancellable, GError **error)
{
  g_autoptr (TallyIndexFile) self = g_new0 (TallyIndexFile, 1);
  g_autofree char *lock_path = NULL;

  self->path = dup_path (store);
  lock_path = g_strconcat (self->path, "-lock", NULL);
  self->lock = open (lock_path, O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (self->lock < 0)
    return fail (g_strerror (errno), error);

  lock (self, LOCK_SH);
  if (!connect_if_usable (self))
    {
      /* Another may have been first. */
      lock (self, LOCK_EX);
      if (!connect_if_usable (self) && !create (self))
        return fail (sqlite3_errmsg (self->database), error);

      lock (self, LOCK_SH);
      if (!connect_if_usable (self))
        return fail (sqlite3_errmsg (self->database), error);
    }

  sqlite3_busy_handler (self->database, wait_cb, cancellable);
  return g_steal_pointer (&self);
}

gboolean
tally_index_file_exists (TallyStore *store)
{
  g_autofree char *path = dup_path (store);

  return g_file_test (path, G_FILE_TEST_EXISTS);
}

void
tally_index_file_discard (TallyIndexFile *self)
{
  lock (self, LOCK_EX);
  remove_files (self);
}

void
tally_index_file_close (TallyIndexFile *self)
{
  sqlite3_close (self->database);

  /* A child that is just being started holds the descriptor too. */
  if (self->lock >= 0)
    {
      flock (self->lock, LOCK_UN);
      close (self->lock);
    }

  g_free (self->path);
  g_free (self);
}
