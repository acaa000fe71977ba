#include "config.h"

#include "base/tally-files.h"
#include "run/tally-agent-export.h"
#include "run/tally-agent-file.h"
#include "run/tally-own-files.h"
#include "scratch.h"

#include <unistd.h>

#define PICK(random, items) (items)[g_rand_int_range ((random), 0, G_N_ELEMENTS (items))]

static JsonObject *
new_asset (TallyStore *store, const char *name, const char *content)
{
  g_autoptr (GFile) file = g_file_new_for_path ("source");

  g_assert_true (g_file_set_contents ("source", content, -1, NULL));
  return tally_assets_add (store, file, name, &(TallyWatch){ 0 }, NULL);
}

static char *
dup_random_text (GRand *random)
{
  static const char *const pieces[] = { "a", " ",  "売上", "\"", "\\", "\n",   "\r\n", "\t",
                                        "'", "//", "{",    "😀",  "é",  "\x1f", "\x7f", "%s" };
  GString *text = g_string_new ("x");

  for (int i = g_rand_int_range (random, 0, 12); i > 0; i--)
    g_string_append (text, PICK (random, pieces));

  return g_string_free (text, FALSE);
}

static JsonArray *
new_random_files (TallyStore *store, GRand *random)
{
  static const char *const names[] = { "a.csv",      "A.CSV",   "a (2).csv",
                                       "Sales.json", ".hidden", "売上 1.xlsx",
                                       "C:\\a?.csv", "~",       "a\nb" };
  static const char *const contents[] = { "a\n1\n", "a\n2\n", "a\n3\n" };
  JsonArray *files = json_array_new ();

  for (int i = g_rand_int_range (random, 0, 4); i > 0; i--)
    {
      const char *name = PICK (random, names);
      JsonObject *asset = new_asset (store, name, PICK (random, contents));

      if (g_rand_boolean (random))
        json_object_set_string_member (asset, "use", TALLY_USE_CHAT);
      json_array_add_object_element (files, asset);
    }

  return files;
}

static JsonObject *
new_random_turn (TallyStore *store, GRand *random)
{
  g_autofree char *prompt = dup_random_text (random);

  return tally_json_new ("s:prompt", prompt, "a:files", new_random_files (store, random), NULL);
}

static TallyTest *
new_random_test (TallyStore *store, GRand *random)
{
  g_autoptr (JsonObject) fields = new_random_turn (store, random);
  JsonArray *earlier = json_array_new ();
  JsonArray *expect = json_array_new ();

  json_array_add_object_element (earlier, new_random_turn (store, random));
  json_array_add_object_element (
      expect, tally_json_new ("d:number", g_rand_double_range (random, -1e6, 1e6), NULL));
  json_object_set_array_member (fields, "earlier", earlier);
  json_object_set_array_member (fields, "expect", expect);

  return tally_test_new_from_fields (NULL, fields, "", NULL);
}

/* Into the folder "out". Gives the path of the agent file, or NULL. */
static char *export(TallyStore *store,
                    TallyAgent *agent,
                    GPtrArray *tests,
                    GCancellable *cancellable)
{
  g_autoptr (GPtrArray) none = g_ptr_array_new ();
  g_autoptr (TallyAgentExport) job =
      tally_agent_export_new (store, agent, tests ?: none, "Sales", NULL);
  gboolean is_folder = tally_agent_export_needs_folder (job);
  g_autoptr (GFile) target = g_file_new_for_path (is_folder ? "out" : "out/Sales.json");
  g_autoptr (GFile) made = NULL;

  g_assert_true (tally_make_folder ("out", NULL));
  made = tally_agent_export_write (job, target, &(TallyWatch){ cancellable }, NULL);

  return made != NULL
             ? g_build_filename (g_file_peek_path (made), is_folder ? "Sales.json" : NULL, NULL)
             : NULL;
}

static void
test_round_trip (void)
{
  g_autoptr (TallyStore) store = tally_store_open ("data", NULL);
  g_autoptr (TallyStore) elsewhere = tally_store_open ("elsewhere", NULL);
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  for (guint round = 0; round < 30; round++)
    {
      g_autofree char *name = dup_random_text (random);
      g_autofree char *instruction = dup_random_text (random);
      g_autoptr (TallyAgent) agent =
          g_object_new (TALLY_TYPE_AGENT, "name", name, "instruction", instruction, "max-steps",
                        round + 1, "user-input", round % 2, NULL);
      g_autoptr (JsonArray) files = new_random_files (store, random);
      g_autoptr (GPtrArray) tests = g_ptr_array_new_with_free_func (g_object_unref);
      g_autoptr (TallyAgentFile) back = NULL;
      g_autoptr (GError) error = NULL;
      g_autofree char *path = NULL;

      g_assert_true (tally_own_files_add (agent, TALLY_SHELF_FILES, files, NULL, NULL));
      for (guint i = 0; i < round % 3; i++)
        g_ptr_array_add (tests, new_random_test (store, random));

      path = export(store, agent, tests, NULL);
      back = tally_agent_file_load (elsewhere, path, TALLY_AGENT_FILE_WITH_TESTS, &error);
      g_assert_no_error (error);
      g_assert_true (tally_agent_equal (back->agent, agent));
      g_assert_cmpuint (back->left_out->len, ==, 0);
      g_assert_cmpuint (back->tests->len, ==, tests->len);
      for (guint i = 0; i < tests->len; i++)
        g_assert_true (tally_test_equal (back->tests->pdata[i], tests->pdata[i]));
    }
}

static void
test_no_key_in_address (void)
{
  static const char *const cases[][2] = {
    { "https://me:SECRET@host.example:8/v1", "https://host.example:8/v1" },
    { "https://host.example/v1?key=SECRET#SECRET", "https://host.example/v1" },
    { "https://host.example/a%20b?a=SECRET&api-version=2024-05-01-preview&b",
      "https://host.example/a%20b?api-version=2024-05-01-preview" },
    { "http://[::1]:8/v1?api-version=SECRET", "http://[::1]:8/v1" },
    { "sk-SECRET", "" },
    { "ap-northeast-1", "ap-northeast-1" },
  };
  g_autoptr (TallyStore) store = tally_store_open ("data", NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (TallyModelChoice) model =
          tally_model_choice_new (TALLY_PROVIDER_OPENAI, cases[i][0], "m", 0);
      g_autoptr (TallyAgent) agent =
          g_object_new (TALLY_TYPE_AGENT, "name", "a", "model", model, NULL);
      g_autofree char *path = export(store, agent, NULL, NULL);
      g_autoptr (TallyAgentFile) back =
          tally_agent_file_read (path, TALLY_AGENT_FILE_AGENT_ONLY, NULL);

      g_assert_cmpstr (tally_agent_get_model (back->agent)->endpoint, ==, cases[i][1]);
    }
}

static void
test_whole_or_not_at_all (void)
{
  g_autoptr (TallyStore) store = tally_store_open ("data", NULL);
  g_autoptr (TallyAgent) agent = tally_agent_new ("Sales");
  g_autoptr (JsonArray) files = json_array_new ();
  g_autoptr (GCancellable) cancelled = g_cancellable_new ();
  g_autofree char *path = NULL;

  json_array_add_object_element (files, new_asset (store, "a.csv", "a\n1\n"));
  g_assert_true (tally_own_files_add (agent, TALLY_SHELF_FILES, files, NULL, NULL));
  g_cancellable_cancel (cancelled);
  g_assert_null (export(store, agent, NULL, cancelled));
  g_assert_no_errno (rmdir ("out"));

  g_assert_true (tally_make_folder ("out/Sales", NULL));
  g_assert_true (g_file_set_contents ("out/Sales (2)", "mine", -1, NULL));
  path = export(store, agent, NULL, NULL);
  g_assert_true (g_str_has_suffix (path, "out/Sales (3)/Sales.json"));
  g_assert_no_errno (rmdir ("out/Sales"));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  scratch_add_test ("/agent-export/round-trip", test_round_trip);
  scratch_add_test ("/agent-export/no-key-in-address", test_no_key_in_address);
  scratch_add_test ("/agent-export/whole-or-not-at-all", test_whole_or_not_at_all);

  return g_test_run ();
}
