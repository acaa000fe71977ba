#include "config.h"

#include "sandbox/tally-work-folder.h"

#include "base/tally-files.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <sys/stat.h>
#include <unistd.h>

/* The folder has the first name while it holds all the originals, and else the second. */
#define ASIDE_SUFFIX ".aside"
#define MOVING_SUFFIX ".moving"

/* One that is already there stays: removing it would lift its protection in a running sandbox. */
static gboolean
make_real_folder (const char *work, const char *name, GError **error)
{
  g_autofree char *path = g_build_filename (work, name, NULL);
  struct stat info;

  if (lstat (path, &info) == 0 && S_ISDIR (info.st_mode))
    return TRUE;

  return tally_remove_tree (path, error) && tally_make_folder (path, error);
}

/* The folder is the sandbox's home, where a hidden file could steer the launcher or Python.
 * matplotlib reads its settings from there too, and would wait for ever on a FIFO. */
static gboolean
remove_settings (const char *work, GError **error)
{
  g_autoptr (GDir) dir = g_dir_open (work, 0, error);

  if (dir == NULL)
    return FALSE;

  for (const char *name; (name = g_dir_read_name (dir)) != NULL;)
    {
      g_autofree char *path = g_build_filename (work, name, NULL);

      if ((name[0] == '.' || g_str_equal (name, "matplotlibrc"))
          && !g_str_equal (name, TALLY_WORK_SUPPORT) && !g_str_equal (name, TALLY_WORK_FORMATS)
          && !tally_remove_tree (path, error))
        return FALSE;
    }

  return TRUE;
}

static gboolean
write_package (const char *work, const char *package, GError **error)
{
  g_autofree char *source = g_build_filename (TALLY_RESOURCE_PATH, package, NULL);
  g_autofree char *folder = g_build_filename (TALLY_WORK_SUPPORT, package, NULL);
  g_auto (GStrv) names =
      g_resources_enumerate_children (source, G_RESOURCE_LOOKUP_FLAGS_NONE, error);

  if (names == NULL || !make_real_folder (work, folder, error))
    return FALSE;

  for (char **name = names; *name != NULL; name++)
    {
      g_autofree char *resource = g_build_filename (package, *name, NULL);
      g_autofree char *path = g_build_filename (work, folder, *name, NULL);
      g_autofree char *text = NULL;

      if (g_str_has_suffix (*name, "/"))
        continue;

      text = tally_dup_resource_text (resource);
      if (!g_file_set_contents_full (path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, error))
        return FALSE;
    }

  return TRUE;
}

static gboolean
is_same_file (const char *path, const char *other)
{
  struct stat a;
  struct stat b;

  return lstat (path, &a) == 0 && lstat (other, &b) == 0 && a.st_dev == b.st_dev
         && a.st_ino == b.st_ino;
}

static gboolean
add_link (const char *folder, const char *name, const char *target, GError **error)
{
  g_autofree char *path = g_build_filename (folder, name, NULL);
  int cause = EINVAL;

  if (strchr (name, '/') == NULL)
    {
      if (is_same_file (path, target) || link (target, path) == 0)
        return TRUE;
      cause = errno;
    }

  g_set_error (error, G_IO_ERROR, g_io_error_from_errno (cause),
               _ ("Could not hand “%s” to the Code Interpreter: %s. Remove the attachment and "
                  "attach it again."),
               name, g_strerror (cause));
  return FALSE;
}

/* NULL for anything but a regular file. */
static FILE *
open_regular (const char *path)
{
  int fd = open (path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
  struct stat info;
  FILE *file =
      fd >= 0 && fstat (fd, &info) == 0 && S_ISREG (info.st_mode) ? fdopen (fd, "r") : NULL;

  if (file == NULL && fd >= 0)
    close (fd);
  return file;
}

static gboolean
has_same_bytes (const char *path, const char *other)
{
  FILE *files[] = { open_regular (path), open_regular (other) };
  gboolean same = files[0] != NULL && files[1] != NULL;
  char blocks[2][BUFSIZ];

  for (size_t length = BUFSIZ; same && length == BUFSIZ;)
    {
      length = fread (blocks[0], 1, BUFSIZ, files[0]);
      same = fread (blocks[1], 1, BUFSIZ, files[1]) == length
             && memcmp (blocks[0], blocks[1], length) == 0;
    }

  for (gsize i = 0; i < G_N_ELEMENTS (files); i++)
    if (files[i] != NULL)
      fclose (files[i]);
  return same;
}

typedef gboolean (*EntryFunc) (const char *source, const char *target, GError **error);

static gboolean
discard (const char *source, const char *target, GError **error)
{
  return tally_remove_tree (source, error);
}

static gboolean
move_unless_taken (const char *source, const char *target, GError **error)
{
  struct stat info;

  return (lstat (target, &info) != 0 && g_rename (source, target) == 0)
         || tally_remove_tree (source, error);
}

/* An equal file stays, since a variable may have it open, as a database connection does. */
static gboolean
move_over (const char *source, const char *target, GError **error)
{
  return (has_same_bytes (source, target) || tally_remove_tree (target, error))
         && move_unless_taken (source, target, error);
}

/* Calls `func` on what code has made in `from`, with the place that it would have in `to`. */
static gboolean
for_each_entry (const char *from, const char *to, EntryFunc func, GError **error)
{
  g_autoptr (GDir) dir = g_dir_open (from, 0, error);

  if (dir == NULL)
    return FALSE;

  for (const char *name; (name = g_dir_read_name (dir)) != NULL;)
    {
      g_autofree char *source = g_build_filename (from, name, NULL);
      g_autofree char *target = g_build_filename (to, name, NULL);

      if (name[0] != '.' && !g_str_equal (name, TALLY_WORK_INPUT) && !func (source, target, error))
        return FALSE;
    }

  return TRUE;
}

static gboolean
rename_folder (const char *from, const char *to, GError **error)
{
  g_autoptr (GFile) source = g_file_new_for_path (from);
  g_autoptr (GFile) target = g_file_new_for_path (to);

  return g_file_move (source, target, G_FILE_COPY_NO_FALLBACK_FOR_MOVE, NULL, NULL, NULL, error);
}

gboolean
tally_work_folder_prepare (const char *work, GError **error)
{
  /* Earlier code may have locked its own home. */
  chmod (work, 0700);

  return tally_make_folder (work, error) && remove_settings (work, error)
         && make_real_folder (work, TALLY_WORK_INPUT, error)
         && make_real_folder (work, TALLY_WORK_SUPPORT, error)
         && make_real_folder (work, TALLY_WORK_TABLES, error)
         && write_package (work, "worker", error) && write_package (work, "worker/charts", error)
         && write_package (work, "worker/convert", error)
         && write_package (work, "worker/convert/prose", error);
}

gboolean
tally_work_folder_link (const char *work, const char *folder, GHashTable *links, GError **error)
{
  g_autofree char *parent = g_build_filename (work, folder, NULL);
  g_autoptr (GDir) dir = NULL;
  GHashTableIter iter;
  gpointer wanted;
  gpointer target;

  chmod (work, 0700);
  dir = g_dir_open (parent, 0, error);
  if (dir == NULL)
    return FALSE;

  for (const char *name; (name = g_dir_read_name (dir)) != NULL;)
    {
      g_autofree char *path = g_build_filename (parent, name, NULL);

      target = g_hash_table_lookup (links, name);
      if ((target == NULL || !is_same_file (path, target)) && !tally_remove_tree (path, error))
        return FALSE;
    }

  g_hash_table_iter_init (&iter, links);
  while (g_hash_table_iter_next (&iter, &wanted, &target))
    if (!add_link (parent, wanted, target, error))
      return FALSE;

  return TRUE;
}

gboolean
tally_work_folder_set_aside (const char *work, GError **error)
{
  g_autofree char *aside = g_strconcat (work, ASIDE_SUFFIX, NULL);
  g_autofree char *moving = g_strconcat (work, MOVING_SUFFIX, NULL);

  if (g_file_test (aside, G_FILE_TEST_IS_DIR))
    return for_each_entry (work, aside, discard, error);

  return tally_make_folder (moving, error)
         && for_each_entry (work, moving, move_unless_taken, error)
         && rename_folder (moving, aside, error);
}

gboolean
tally_work_folder_bring_back (const char *work, GError **error)
{
  g_autofree char *aside = g_strconcat (work, ASIDE_SUFFIX, NULL);
  g_autofree char *moving = g_strconcat (work, MOVING_SUFFIX, NULL);

  chmod (work, 0700);
  return rename_folder (aside, moving, error) && for_each_entry (moving, work, move_over, error)
         && tally_remove_tree (moving, error);
}
