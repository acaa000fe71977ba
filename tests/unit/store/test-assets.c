#include "config.h"

#include "scratch.h"
#include "store/tally-assets.h"

static JsonObject *
add (TallyStore *store, const char *name, const char *content)
{
  g_autoptr (GFile) file = g_file_new_for_path ("source");
  g_autoptr (GError) error = NULL;
  JsonObject *asset;

  g_assert_true (g_file_set_contents ("source", content, -1, NULL));
  asset = tally_assets_add (store, file, name, &(TallyWatch){ 0 }, &error);
  g_assert_no_error (error);

  return asset;
}

static void
test_unused_ones_go_when_the_last_store_closes (void)
{
  g_autoptr (TallyStore) store = tally_store_open ("data", NULL);
  g_autoptr (TallyStore) other = tally_store_open ("data", NULL);
  g_autoptr (JsonObject) held = add (store, "価格表.csv", "abc");
  g_autoptr (JsonObject) unsaved = add (store, "価格表.csv", "other");
  g_autoptr (GFile) held_file = tally_assets_dup_file (store, held);
  g_autoptr (GFile) unsaved_file = tally_assets_dup_file (store, unsaved);
  g_autoptr (TallyAgent) agent = tally_agent_new ("Sales");
  g_autoptr (JsonArray) files = json_array_new ();

  g_assert_cmpstr (tally_json_get_string (held, "sha256"), ==,
                   "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
  json_array_add_object_element (files, json_object_ref (held));
  g_object_set (agent, "files", files, NULL);
  g_assert_true (tally_store_save_agent (store, "sales", agent, agent, NULL));

  g_clear_object (&other);
  g_assert_true (g_file_query_exists (unsaved_file, NULL));

  g_clear_object (&store);
  g_assert_false (g_file_query_exists (unsaved_file, NULL));
  g_assert_true (g_file_query_exists (held_file, NULL));
}

static void
test_a_name_cannot_leave_its_folder (void)
{
  g_autofree char *digest = g_strnfill (64, 'a');
  const char *const pairs[][2] = {
    { "../x", digest }, { "..", digest }, { "", digest }, { "x", "../.." }, { "x", "" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (pairs); i++)
    {
      g_autoptr (JsonObject) asset =
          tally_json_new ("s:name", pairs[i][0], "s:sha256", pairs[i][1], NULL);

      g_assert_false (tally_asset_is_valid (asset));
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  scratch_add_test ("/assets/unused", test_unused_ones_go_when_the_last_store_closes);
  g_test_add_func ("/assets/names", test_a_name_cannot_leave_its_folder);

  return g_test_run ();
}
