#include "config.h"

#include "cli/tally-cli.h"

#include "cli/tally-command.h"

#include <glib/gi18n.h>

static const struct
{
  const char *name;
  const char *summary;
  TallyCommandFunc run;
} commands[] = {
  { "ask", N_ ("Ask an agent without opening the window"), tally_command_ask },
  { "history", N_ ("List or search earlier chats"), tally_command_history },
  { "inspect", N_ ("Show how a file is read as a table"), tally_command_inspect },
  { "export", N_ ("Save a chat as a PDF, a web page or a notebook"), tally_command_export },
  { "replay", N_ ("Run a chat’s steps on a new file, with no model"), tally_command_replay },
  { "test", N_ ("Run an agent’s tests"), tally_command_test },
  { "doctor", N_ ("Check that everything Sandtally needs is working"), tally_command_doctor },
};

TallyCommandFunc
tally_cli_find_command (const char *name)
{
  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    if (g_strcmp0 (commands[i].name, name) == 0)
      return commands[i].run;

  return NULL;
}

char *
tally_cli_dup_summary (void)
{
  GString *summary = g_string_new (_ ("Commands, each with its own --help:"));

  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    g_string_append_printf (summary, "\n  sandtally %-8s %s", commands[i].name,
                            _ (commands[i].summary));

  return g_string_free (summary, FALSE);
}
