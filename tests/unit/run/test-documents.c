#include "config.h"

#include "base/tally-text.h"
#include "cli/tally-command.h"
#include "run/tally-documents.h"
#include "run/tally-extraction.h"
#include "run/tally-toolbox.h"
#include "scratch.h"
#include "store/tally-index.h"

#include <glib/gstdio.h>
#include <unistd.h>

#define END "\x1e"
#define NEXT "\x1f"

static JsonObject *
add (TallyStore *store, const char *name, const char *text, const TallyWatch *watch, GError **error)
{
  g_autoptr (GFile) file = g_file_new_for_path (name);

  g_assert_true (text == NULL || g_file_set_contents (name, text, -1, NULL));
  return tally_documents_add (store, file, watch, error);
}

static void
test_what_the_sandbox_gives_is_checked (void)
{
  const char *good = "2" END "2" NEXT "A\nB" NEXT "x\x1b\xffy" END;
  const char *const bad[] = {
    "",
    "1" END,
    "-1" END "0" NEXT NEXT "x" END,
    "1" END "2" NEXT NEXT "x" END,
    "1" END "1" NEXT "x" END,
    "1" END "1" NEXT NEXT "cut off",
  };
  g_autoptr (TallyExtraction) read = tally_extraction_parse (good, strlen (good), NULL);
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);

  g_assert_cmpstr (g_array_index (read->passages, TallyPassage, 0).heading, ==, "A B");
  g_assert_cmpstr (g_array_index (read->passages, TallyPassage, 0).text, ==, "x\ufffdy");
  for (gsize i = 0; i < G_N_ELEMENTS (bad); i++)
    g_assert_null (tally_extraction_parse (bad[i], strlen (bad[i]), NULL));

  for (guint i = 0; i < 2000; i++)
    {
      g_autofree char *bytes = g_memdup2 (good, strlen (good));
      g_autoptr (TallyExtraction) changed = NULL;
      g_autoptr (GError) error = NULL;

      bytes[g_rand_int (rand) % strlen (good)] = (char) g_rand_int (rand);
      changed = tally_extraction_parse (bytes, strlen (good), &error);
      g_assert_true (changed == NULL
                         ? error != NULL
                         : g_utf8_validate (g_array_index (changed->passages, TallyPassage, 0).text,
                                            -1, NULL));
    }
}

static void
cancel_cb (double fraction, gpointer cancellable)
{
  if (fraction > 0.1)
    g_cancellable_cancel (cancellable);
}

static void
test_refusing_and_cancelling (void)
{
  g_autoptr (TallyStore) store = tally_store_open ("data", NULL);
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GHashTable) indexed = NULL;
  g_autoptr (GError) error = NULL;

  g_assert_null (add (store, "empty.md", "", NULL, &error));
  g_assert_cmpstr (error->message, ==, "empty.md: There is nothing in the file.");
  g_clear_error (&error);

  g_assert_cmpint (truncate ("empty.md", 50000001), ==, 0);
  g_assert_null (add (store, "empty.md", NULL, NULL, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_MESSAGE_TOO_LARGE);
  g_assert_false (g_file_test ("data/assets", G_FILE_TEST_EXISTS));
  g_clear_error (&error);

  g_assert_null (add (store, "a.txt", "One.\n\nTwo.",
                      &(TallyWatch){ cancellable, cancel_cb, cancellable }, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  indexed = tally_index_list (store, NULL);
  g_assert_cmpuint (g_hash_table_size (indexed), ==, 0);
}

static void
note_activity_cb (TallyTool *tool, const char *activity, GString *seen)
{
  g_string_append (seen, activity);
}

static void
test_the_tool_rebuilds_and_bounds_its_result (void)
{
  g_autoptr (TallyStore) store = tally_store_open ("data", NULL);
  g_autoptr (TallyAgent) agent = tally_agent_new ("Office");
  g_autoptr (JsonArray) assets = json_array_new ();
  g_autoptr (JsonObject) arguments = tally_json_new ("s:query", "rate", NULL);
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (GString) seen = g_string_new (NULL);
  g_autoptr (JsonObject) summary = NULL;
  g_autoptr (GAsyncResult) result = NULL;
  g_autoptr (GPtrArray) tools = NULL;
  g_autoptr (GPtrArray) events = NULL;
  JsonArray *passages;

  for (guint i = 0; i < 6 * 100; i++)
    g_string_append (text, i % 100 == 99 ? "rate.\f" : "1234 ");
  json_array_add_object_element (assets, add (store, "rates.txt", text->str, NULL, NULL));
  summary = tally_documents_index (store, tally_json_get_object_at (assets, 0), NULL, NULL);
  g_assert_cmpint (tally_json_get_int (summary, "pages"), ==, 6);

  g_object_set (agent, "documents", assets, NULL);
  tools = tally_toolbox_list (&(TallyToolbox){ store }, agent);
  g_signal_connect (tools->pdata[0], "activity", G_CALLBACK (note_activity_cb), seen);
  g_unlink ("data/" TALLY_INDEX_DATABASE);
  tally_tool_call_async (tools->pdata[0], arguments, NULL, tally_keep_result_cb, &result);
  events = tally_tool_call_finish (tools->pdata[0], tally_wait_for (&result), NULL);

  passages = tally_json_get_array (tally_event_get_fields (events->pdata[0]), "passages");
  g_assert_cmpuint (tally_json_get_length (passages), ==, 3);
  g_assert_cmpuint (tally_text_estimate_tokens (tally_event_get_string (events->pdata[0], "text")),
                    <=, 1600);
  g_assert_nonnull (strstr (seen->str, "Reading the documents… 100%"));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  g_test_add_func ("/documents/untrusted", test_what_the_sandbox_gives_is_checked);
  scratch_add_test ("/documents/refusing", test_refusing_and_cancelling);
  scratch_add_test ("/documents/tool", test_the_tool_rebuilds_and_bounds_its_result);

  return g_test_run ();
}
