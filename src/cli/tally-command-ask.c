#include "config.h"

#include "base/tally-files.h"
#include "base/tally-text.h"
#include "cli/tally-agent-options.h"
#include "cli/tally-command.h"
#include "cli/tally-printer.h"
#include "run/tally-agents.h"
#include "run/tally-chat.h"
#include "run/tally-upload.h"

#include <glib-unix.h>
#include <glib/gi18n.h>

typedef struct
{
  TallyAgentOptions overrides;
  char *agent;
  GStrv code_files;
  GStrv chat_files;
  char *out_folder;
  gboolean json;
  gboolean resume;
  GStrv prompts;
} Options;

static void
options_clear (Options *options)
{
  tally_agent_options_clear (&options->overrides);
  g_free (options->agent);
  g_strfreev (options->code_files);
  g_strfreev (options->chat_files);
  g_free (options->out_folder);
  g_strfreev (options->prompts);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Options, options_clear)

static gboolean
parse_options (Options *options, int argc, char **argv, GError **error)
{
  /* Text is taken as file names are, so that it stays UTF-8 in the C locale of a scheduled job. */
  const GOptionEntry entries[] = {
    { "agent", 0, 0, G_OPTION_ARG_FILENAME, &options->agent,
      N_ ("The agent to ask, by name or as an agent file"), "NAME[:VERSION|:ALIAS]|FILE.json" },
    { "attach", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->code_files,
      N_ ("Attach a file to the Code Interpreter"), "FILE" },
    { "attach-to-chat", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->chat_files,
      N_ ("Send a file’s text to the model"), "FILE" },
    { "out", 0, 0, G_OPTION_ARG_FILENAME, &options->out_folder,
      N_ ("Save charts and other files in this folder"), "DIR" },
    { "json", 0, 0, G_OPTION_ARG_NONE, &options->json, N_ ("Print every event as a line of JSON") },
    { "continue", 0, 0, G_OPTION_ARG_NONE, &options->resume, N_ ("Go on with the latest chat") },
    { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->prompts, NULL,
      "PROMPT [PROMPT…]" },
    G_OPTION_ENTRY_NULL,
  };
  gboolean complete;

  if (!tally_agent_options_parse (&options->overrides, argc, argv, entries, error))
    return FALSE;

  complete = options->prompts != NULL;
  for (guint i = 0; complete && options->prompts[i] != NULL; i++)
    complete = g_utf8_validate (options->prompts[i], -1, NULL)
               && !tally_text_is_blank (options->prompts[i]);

  if (!complete)
    g_set_error_literal (error, G_OPTION_ERROR, G_OPTION_ERROR_FAILED,
                         _ ("Give a question as UTF-8 text, as in: sandtally ask \"What is the "
                            "total?\" --attach sales.csv"));
  return complete;
}

static TallyChat *
open_chat (TallyStore *store, const Options *options, GError **error)
{
  g_autoptr (TallyConversation) conversation = NULL;
  g_autoptr (TallyAgentRecord) record = NULL;
  g_autoptr (TallyAgent) found = NULL;
  g_autoptr (TallyAgent) agent = NULL;

  if (options->resume && (conversation = tally_command_load_chat (store, NULL, error)) == NULL)
    return NULL;

  found = tally_command_resolve_agent (store, options->agent, conversation, &record, error);
  if (found == NULL)
    return NULL;

  agent = tally_agent_options_apply (&options->overrides, record, found, error);
  if (agent == NULL)
    return NULL;

  if (conversation == NULL)
    conversation = tally_store_new_conversation (store, tally_agent_record_get_id (record));

  return tally_chat_new (store, conversation, agent);
}

static gboolean
attach_all (TallyChat *chat, GStrv paths, const char *use, GError **error)
{
  for (guint i = 0; paths != NULL && paths[i] != NULL; i++)
    {
      g_autoptr (GFile) file = g_file_new_for_path (paths[i]);
      g_autoptr (GAsyncResult) result = NULL;

      tally_chat_attach_async (chat, file, use, tally_keep_result_cb, &result);
      if (!tally_chat_attach_finish (chat, tally_wait_for (&result), error))
        return FALSE;
    }

  return TRUE;
}

static int
converse (TallyChat *chat, const Options *options)
{
  TallyConversation *conversation = tally_chat_get_conversation (chat);
  g_autoptr (TallyPrinter) printer =
      tally_printer_new (conversation, options->json, options->out_folder);
  g_autoptr (GError) error = NULL;

  tally_consent_set_policy (tally_chat_get_consent (chat),
                            tally_agent_options_get_policy (&options->overrides));
  tally_chat_warm_up (chat);
  if (!attach_all (chat, options->code_files, TALLY_USE_CODE, &error)
      || !attach_all (chat, options->chat_files, TALLY_USE_CHAT, &error))
    return tally_command_fail (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED)
                                   ? TALLY_EXIT_FAILED
                                   : TALLY_EXIT_USAGE,
                               error);

  for (guint i = 0; options->prompts[i] != NULL; i++)
    {
      g_autoptr (GAsyncResult) result = NULL;

      tally_chat_ask_async (chat, options->prompts[i], tally_keep_result_cb, &result);
      if (!tally_chat_ask_finish (chat, tally_wait_for (&result), &error)
          || !tally_printer_end_turn (printer, &error))
        return tally_command_fail (TALLY_EXIT_FAILED, error);

      if (tally_conversation_is_unanswered (conversation))
        return TALLY_EXIT_FAILED;
    }

  return TALLY_EXIT_DONE;
}

static gboolean
interrupted_cb (gpointer chat)
{
  g_autoptr (TallyUpload) upload = g_list_model_get_item (tally_chat_get_uploads (chat), 0);

  if (upload != NULL)
    tally_upload_cancel (upload);
  tally_chat_stop (chat);

  return G_SOURCE_CONTINUE;
}

int
tally_command_ask (int argc, char **argv)
{
  g_auto (Options) options = { 0 };
  g_autoptr (TallyStore) store = NULL;
  g_autoptr (TallyChat) chat = NULL;
  g_autoptr (GError) error = NULL;
  guint on_interrupt, on_terminate;
  int status;

  if (!parse_options (&options, argc, argv, &error)
      || (options.out_folder != NULL && !tally_make_folder (options.out_folder, &error)))
    return tally_command_fail (TALLY_EXIT_USAGE, error);

  store = tally_store_open (NULL, &error);
  if (store == NULL)
    return tally_command_fail (TALLY_EXIT_FAILED, error);

  chat = open_chat (store, &options, &error);
  if (chat == NULL)
    return tally_command_fail (TALLY_EXIT_USAGE, error);

  on_interrupt = g_unix_signal_add (SIGINT, interrupted_cb, chat);
  on_terminate = g_unix_signal_add (SIGTERM, interrupted_cb, chat);
  status = converse (chat, &options);
  g_source_remove (on_interrupt);
  g_source_remove (on_terminate);

  tally_chat_close (chat);

  return status;
}
