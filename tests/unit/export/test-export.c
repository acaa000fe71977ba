#include "config.h"

#include "base/tally-background.h"
#include "export/tally-export.h"
#include "scratch.h"

#include <glib/gstdio.h>
#include <signal.h>
#include <sys/resource.h>

#define add(chat, kind, ...) take (chat, tally_event_new (TALLY_EVENT_##kind, __VA_ARGS__, NULL))

static void
take (TallyConversation *chat, TallyEvent *event)
{
  tally_conversation_append (chat, event);
  g_object_unref (event);
}

static void
add_fields (TallyConversation *chat, TallyEventKind kind, const char *json)
{
  g_autoptr (JsonObject) fields = tally_json_parse_object (json, -1, NULL);

  take (chat, tally_event_new_full (kind, 0, fields));
}

static void
add_step (TallyConversation *chat, const char *code, const char *output)
{
  add (chat, CALL, "s:tool", "run_python", "s:summary", "Summed", "o:arguments",
       tally_json_new ("s:code", code, NULL));
  add (chat, RESULT, "s:status", "ok", "s:output", output);
}

static void
done_cb (GObject *source, GAsyncResult *result, gpointer slot)
{
  *(GAsyncResult **) slot = g_object_ref (result);
}

static gboolean
try_export (TallyConversation *chat, const char *name, char **note)
{
  g_autoptr (GFile) target = g_file_new_for_path (name);
  g_autoptr (GAsyncResult) result = NULL;
  TallyExportFormat format;

  g_assert_true (tally_export_format_from_name (name, &format));
  tally_export_async (chat, "Title", format, target, NULL, done_cb, &result);
  tally_finish_background_work ();

  return tally_export_finish (result, note, NULL);
}

static char *
read_file (const char *name)
{
  char *text = NULL;

  g_assert_true (g_file_get_contents (name, &text, NULL, NULL));
  return text;
}

/* What a reader finds in an export. */
static char *
export_text (TallyConversation *chat, const char *name)
{
  g_autofree char *note = NULL;
  char *text = NULL;

  g_assert_true (try_export (chat, name, &note));
  if (!g_str_has_suffix (name, ".pdf"))
    return read_file (name);

  g_assert_true (
      g_spawn_command_line_sync ("pdftotext -layout chat.pdf -", &text, NULL, NULL, NULL));
  return text;
}

static guint
count_files (void)
{
  g_autoptr (GDir) folder = g_dir_open (".", 0, NULL);
  guint count = 0;

  while (g_dir_read_name (folder) != NULL)
    count++;

  return count;
}

static const char *const names[] = { "chat.html", "chat.pdf", "chat.ipynb" };

static void
test_no_warning_is_lost (void)
{
  static const char *const expected[] = {
    "Doubtful dates",
    "Columns differ",
    "printed 4711",
    "777⚠",
    "not found in any output: 777",
    "Limit reached",
    "“lost.png” is missing",
    "Axis cut",
    "“broken.csv” is missing",
    "had 50 rows",
    "was not answered",
  };
  g_autoptr (TallyConversation) chat = tally_conversation_new ("id", "agent", ".");

  g_assert_true (g_file_set_contents ("table", "n\n1\n", -1, NULL));
  add_fields (
      chat, TALLY_EVENT_ATTACHMENT,
      "{\"name\": \"a.csv\", \"use\": \"code\", \"path\": \"table\", \"tables\": [{\"name\": "
      "\"a.csv\", \"path\": \"table\", \"warnings\": [\"Doubtful dates\"]}]}");
  add (chat, NOTICE, "s:kind", TALLY_NOTICE_REPLAY_WARNING, "s:text", "Columns differ");
  add (chat, QUESTION, "s:text", "Again", "b:repeated", TRUE, "i:n_steps", (gint64) 1);
  add_step (chat, "pass", "printed 4711");
  add_fields (chat, TALLY_EVENT_FILE,
              "{\"name\": \"lost.png\", \"path\": \"lost\", \"chart\": true, \"warnings\": [\"Axis "
              "cut\"]}");
  add (chat, FILE, "s:name", "broken.csv", "s:path", "table", "b:table", TRUE);
  add_fields (chat, TALLY_EVENT_FILE,
              "{\"path\": \"table\", \"table\": true, \"total_rows\": 50, \"columns\": [{}]}");
  add (chat, QUESTION, "s:text", "How many?");
  add_fields (
      chat, TALLY_EVENT_ANSWER,
      "{\"text\": \"| n |\\n|---|\\n| 777 |\", \"numbers\": {\"777\": {\"text\": \"777\"}}}");
  add (chat, QUESTION, "s:text", "More?");
  add (chat, NOTICE, "s:kind", TALLY_NOTICE_STEP_LIMIT, "s:text", "Limit reached");
  add (chat, QUESTION, "s:text", "Still there?");

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    {
      g_autofree char *text = export_text (chat, names[i]);

      for (gsize j = 0; j < G_N_ELEMENTS (expected); j++)
        if (strstr (text, expected[j]) == NULL)
          g_test_fail_printf ("%s lacks %s", names[i], expected[j]);

      /* Once among the steps, and once in place of an answer. */
      g_assert_true (strstr (text, "printed 4711") != g_strrstr (text, "printed 4711"));
    }
}

/* At every length of the text before it, so that some line would end within it. */
static void
test_numbers_stay_whole (void)
{
  static const char *const numbers[] = { "１２，３４５．６", "▲1,234,567", "-1.5e-07",
                                         "2024/12/31" };
  g_autoptr (TallyConversation) chat = tally_conversation_new ("id", "agent", ".");
  g_autoptr (GString) answer = g_string_new (NULL);
  g_autofree char *text = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (numbers) * 10; i++)
    {
      for (gsize j = 0; j < 40 + i % 10; j++)
        g_string_append (answer, "あ");
      g_string_append_printf (answer, "%sです\n\n", numbers[i / 10]);
    }

  add (chat, QUESTION, "s:text", "?");
  add (chat, ANSWER, "s:text", answer->str);
  text = export_text (chat, "chat.pdf");
  for (gsize i = 0; i < G_N_ELEMENTS (numbers); i++)
    {
      g_auto (GStrv) pieces = g_strsplit (text, numbers[i], -1);

      g_assert_cmpuint (g_strv_length (pieces) - 1, ==, 10);
    }
}

static void
test_long_paragraph (void)
{
  g_autoptr (TallyConversation) chat = tally_conversation_new ("id", "agent", ".");
  g_autoptr (GString) answer = g_string_new (NULL);
  g_autofree char *text = NULL;
  g_auto (GStrv) pieces = NULL;

  for (guint i = 0; i < 1000; i++)
    g_string_append (answer, "**値**は1,234.5円");

  add (chat, QUESTION, "s:text", "?");
  add (chat, ANSWER, "s:text", answer->str);
  text = export_text (chat, "chat.pdf");
  pieces = g_strsplit (text, "1,234.5", -1);
  g_assert_cmpuint (g_strv_length (pieces) - 1, ==, 1000);
}

static TallyConversation *
new_chat_with_large_data (void)
{
  TallyConversation *chat = tally_conversation_new ("id", "agent", ".");

  g_assert_true (g_file_set_contents ("stored", "the data", -1, NULL));
  add (chat, ATTACHMENT, "s:name", "a.bin", "s:use", "code", "s:path", "stored", "i:size",
       (gint64) 1 << 30);
  add (chat, QUESTION, "s:text", "?");
  add_step (chat, "pass", "");

  return chat;
}

static void
test_large_data_gets_a_new_folder (void)
{
  g_autoptr (TallyConversation) chat = new_chat_with_large_data ();
  g_autofree char *note = NULL;
  g_autofree char *copy = NULL;
  g_autofree char *notebook = NULL;

  g_assert_cmpint (g_mkdir ("chat-data", 0700), ==, 0);
  g_assert_true (try_export (chat, "chat.ipynb", &note));
  g_assert_nonnull (strstr (note, "“chat-data (2)”"));
  g_assert_cmpint (g_rmdir ("chat-data"), ==, 0);

  copy = read_file ("chat-data (2)/1-original");
  notebook = read_file ("chat.ipynb");
  g_assert_cmpstr (copy, ==, "the data");
  g_assert_nonnull (strstr (notebook, "_home / \\\"chat-data (2)\\\""));
}

static void
test_failure_changes_nothing (void)
{
  g_autoptr (TallyConversation) chat = new_chat_with_large_data ();
  struct rlimit usual, tight;

  signal (SIGXFSZ, SIG_IGN);
  getrlimit (RLIMIT_FSIZE, &usual);
  tight = (struct rlimit){ 500, usual.rlim_max };

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    {
      g_autofree char *note = NULL;
      g_autofree char *kept = NULL;
      gboolean exported;

      g_assert_true (g_file_set_contents (names[i], "earlier", -1, NULL));
      setrlimit (RLIMIT_FSIZE, &tight);
      exported = try_export (chat, names[i], &note);
      setrlimit (RLIMIT_FSIZE, &usual);

      kept = read_file (names[i]);
      g_assert_false (exported);
      g_assert_cmpstr (kept, ==, "earlier");
      g_assert_cmpuint (count_files (), ==, i + 2);
    }
}

static void
test_calls_and_searches (void)
{
  const char *const shown[] = { "sales tax",
                                "rules.pdf, p. 3",
                                "Tax is 8 percent",
                                "The search found nothing",
                                "pay, of the action group “bank”",
                                "amount: 0.1",
                                "Declined" };
  g_autoptr (TallyConversation) chat = tally_conversation_new ("id", "agent", ".");

  add (chat, QUESTION, "s:text", "Pay the tax");
  add (chat, CALL, "s:tool", "search_documents", "s:query", "sales tax");
  add_fields (chat, TALLY_EVENT_RESULT,
              "{\"status\":\"ok\",\"passages\":[{\"document\":\"rules.pdf\",\"page\":3,\"text\":"
              "\"Tax is 8 percent <script>\"}]}");
  add (chat, CALL, "s:tool", "search_documents", "s:query", "duty");
  add (chat, RESULT, "s:status", TALLY_STATUS_OK);
  add (chat, CALL, "s:tool", "pay", "s:function", "pay", "s:group", "bank", "s:destination",
       "https://example.org/?key=hidden-key", "o:arguments",
       tally_json_new ("d:amount", 0.1, NULL));
  add (chat, RESULT, "s:status", TALLY_STATUS_DECLINED);

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    {
      g_autofree char *text = export_text (chat, names[i]);

      for (gsize j = 0; j < G_N_ELEMENTS (shown); j++)
        if (strstr (text, shown[j]) == NULL)
          g_assert_cmpstr (text, ==, shown[j]);
      g_assert_null (strstr (text, "hidden-key"));
      g_assert_null (strstr (text, "0.1000"));
      g_assert_true (i > 0 || strstr (text, "<script>") == NULL);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  scratch_add_test ("/export/warnings", test_no_warning_is_lost);
  scratch_add_test ("/export/whole-numbers", test_numbers_stay_whole);
  scratch_add_test ("/export/long-paragraph", test_long_paragraph);
  scratch_add_test ("/export/large-data", test_large_data_gets_a_new_folder);
  scratch_add_test ("/export/failure", test_failure_changes_nothing);
  scratch_add_test ("/export/calls-and-searches", test_calls_and_searches);

  return g_test_run ();
}
