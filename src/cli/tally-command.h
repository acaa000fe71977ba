#pragma once

#include "store/tally-store.h"

/* The subcommands, and what they share. */

enum
{
  TALLY_EXIT_DONE = 0,
  TALLY_EXIT_FAILED = 1,
  TALLY_EXIT_USAGE = 2,
};

int tally_command_ask (int argc, char **argv);
int tally_command_doctor (int argc, char **argv);
int tally_command_export (int argc, char **argv);
int tally_command_history (int argc, char **argv);
int tally_command_inspect (int argc, char **argv);
int tally_command_replay (int argc, char **argv);
int tally_command_test (int argc, char **argv);

/* Parses the options. `group` may be NULL, and is taken over. Arguments that are not options must
 * be claimed by a G_OPTION_REMAINING entry. */
gboolean tally_command_parse (
    int argc, char **argv, const GOptionEntry *entries, GOptionGroup *group, GError **error);

/* The conversation with this ID, or the latest for NULL. When there is none, the error is
 * G_IO_ERROR_NOT_FOUND. */
TallyConversation *tally_command_load_chat (TallyStore *store, const char *id, GError **error);

/* Writes a line as UTF-8, whatever the locale, and flushes it. */
void tally_print_line (const char *text);

/* Writes a line to standard error. */
void tally_print_message (const char *format, ...) G_GNUC_PRINTF (1, 2);

/* Prints the error, and returns `status`. */
int tally_command_fail (int status, const GError *error);

/* Pass tally_keep_result_cb and the address of a NULL result to an async call, then wait. */
void tally_keep_result_cb (GObject *source, GAsyncResult *result, gpointer slot);
GAsyncResult *tally_wait_for (GAsyncResult **slot);
