#include "config.h"

#include "tools/tally-mcp-process.h"

#include "sandbox/tally-launcher.h"

#include <fcntl.h>
#include <glib-unix.h>
#include <glib/gi18n.h>

/* The keeper leads the server's process group, and waits for the end of its own input. Being a
 * process of its own, it does its job however the app ends. Nothing of the user's is in it. */
#define KEEPER_SCRIPT                                                                              \
  "trap '' HUP INT TERM TTIN TTOU; read -r line; "                                                 \
  "sleep 2; kill -s TERM -- -$$; sleep 2; kill -s KILL -- -$$"

/* Enough to find programs and the user's files, and nothing that tends to hold a key. */
static const char *const inherited[] = {
  "HOME", "LANG", "LANGUAGE",   "LC_*",       "LOGNAME",         "PATH", "SHELL", "TMPDIR",
  "TZ",   "USER", "XDG_*_HOME", "XDG_*_DIRS", "XDG_RUNTIME_DIR",
};

static GStrv
dup_environment (const TallyActionGroup *group, const char *const *secrets)
{
  g_auto (GStrv) names = g_listenv ();
  GStrv environment = g_new0 (char *, 1);

  for (guint i = 0; names[i] != NULL; i++)
    for (gsize j = 0; j < G_N_ELEMENTS (inherited); j++)
      if (g_pattern_match_simple (inherited[j], names[i]))
        environment = g_environ_setenv (environment, names[i], g_getenv (names[i]), TRUE);

  for (guint i = 0; group->environment[i] != NULL; i++)
    {
      g_auto (GStrv) pair = g_strsplit (group->environment[i], "=", 2);

      if (g_strv_length (pair) == 2)
        environment = g_environ_setenv (environment, pair[0], pair[1], TRUE);
    }

  for (guint i = 0; group->secrets[i] != NULL; i++)
    environment = g_environ_setenv (environment, group->secrets[i], secrets[i], TRUE);

  return environment;
}

static char *
expand_home (const char *word)
{
  return g_str_has_prefix (word, "~/") ? g_strconcat (g_get_home_dir (), word + 1, NULL)
                                       : g_strdup (word);
}

static GStrv
dup_command (const TallyActionGroup *group)
{
  GStrv command = g_new0 (char *, g_strv_length (group->arguments) + 2);

  command[0] = expand_home (group->target);
  for (guint i = 0; group->arguments[i] != NULL; i++)
    command[i + 1] = expand_home (group->arguments[i]);

  return command;
}

/* Runs in the child, between fork and exec. A leader of 0 starts a new group. */
static void
join_group (gpointer leader)
{
  if (setpgid (0, GPOINTER_TO_INT (leader)) != 0)
    _exit (EXIT_FAILURE);
}

/* Gives the launcher a pipe for one of the child's standard streams. */
static gboolean
connect_stream (GSubprocessLauncher *launcher, int stream, int *ours, GError **error)
{
  void (*const take[]) (GSubprocessLauncher *, int) = { g_subprocess_launcher_take_stdin_fd,
                                                        g_subprocess_launcher_take_stdout_fd,
                                                        g_subprocess_launcher_take_stderr_fd };
  int ends[2];

  if (!g_unix_open_pipe (ends, FD_CLOEXEC, error))
    return FALSE;

  *ours = ends[stream == STDIN_FILENO];
  take[stream](launcher, ends[stream != STDIN_FILENO]);
  return g_unix_set_fd_nonblocking (*ours, TRUE, error);
}

/* Its process ID, or 0. */
static int
start_keeper (TallyMcpProcess *self, GError **error)
{
  g_autoptr (GSubprocessLauncher) launcher = g_subprocess_launcher_new (
      G_SUBPROCESS_FLAGS_STDOUT_SILENCE | G_SUBPROCESS_FLAGS_STDERR_SILENCE);
  g_autoptr (GSubprocess) keeper = NULL;
  const char *id;

  g_subprocess_launcher_set_environ (launcher, (char *[]){ (char *) "PATH=/usr/bin:/bin", NULL });
  g_subprocess_launcher_set_cwd (launcher, "/");
  g_subprocess_launcher_set_child_setup (launcher, join_group, NULL, NULL);
  if (connect_stream (launcher, STDIN_FILENO, &self->lifeline, error))
    keeper = g_subprocess_launcher_spawn (launcher, error, "/bin/sh", "-c", KEEPER_SCRIPT, NULL);
  if (keeper == NULL)
    return 0;

  id = g_subprocess_get_identifier (keeper);
  if (id == NULL)
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_FAILED, g_strerror (ESRCH));
  return id != NULL ? (int) g_ascii_strtoll (id, NULL, 10) : 0;
}

static void
explain_failure (const char *program, const GError *cause, GError **error)
{
  if (!g_error_matches (cause, G_SPAWN_ERROR, G_SPAWN_ERROR_NOENT))
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_FAILED,
                 _ ("The program “%s” could not be started: %s"), program, cause->message);
  else if (tally_launcher_get () == &tally_flatpak)
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                 _ ("The program “%s” was not found. As a Flatpak, Sandtally cannot start the "
                    "programs on your computer. Use a web address or a Lambda function, or install "
                    "Sandtally without Flatpak."),
                 program);
  else
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                 _ ("The program “%s” was not found. Install it, or give its full path, with its "
                    "arguments apart from it."),
                 program);
}

TallyMcpProcess *
tally_mcp_process_start (const TallyActionGroup *group, const char *const *secrets, GError **error)
{
  g_autoptr (TallyMcpProcess) self = g_new (TallyMcpProcess, 1);
  g_autoptr (GSubprocessLauncher) launcher =
      g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_SEARCH_PATH_FROM_ENVP);
  g_auto (GStrv) environment = dup_environment (group, secrets);
  g_auto (GStrv) command = dup_command (group);
  g_autoptr (GError) cause = NULL;
  int leader;

  *self = (TallyMcpProcess){ NULL, -1, -1, -1, -1 };
  leader = start_keeper (self, &cause);
  g_subprocess_launcher_set_environ (launcher, environment);
  g_subprocess_launcher_set_child_setup (launcher, join_group, GINT_TO_POINTER (leader), NULL);

  if (leader != 0 && connect_stream (launcher, STDIN_FILENO, &self->input, &cause)
      && connect_stream (launcher, STDOUT_FILENO, &self->output, &cause)
      && connect_stream (launcher, STDERR_FILENO, &self->errors, &cause))
    self->server = g_subprocess_launcher_spawnv (launcher, (const char *const *) command, &cause);

  if (self->server != NULL)
    return g_steal_pointer (&self);

  explain_failure (group->target, cause, error);
  return NULL;
}

void
tally_mcp_process_end (TallyMcpProcess *self)
{
  const int ends[] = { self->input, self->output, self->errors, self->lifeline };

  for (gsize i = 0; i < G_N_ELEMENTS (ends); i++)
    if (ends[i] >= 0)
      close (ends[i]);

  g_clear_object (&self->server);
  g_free (self);
}
