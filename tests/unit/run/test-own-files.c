#include "config.h"

#include "run/tally-changes.h"
#include "run/tally-documents.h"
#include "run/tally-own-files.h"

/* They are named from `first` on, and their size tells them from namesakes. */
static JsonArray *
list_assets (guint first, guint count, gint64 size)
{
  JsonArray *assets = json_array_new ();

  for (guint i = first; i < first + count; i++)
    {
      g_autofree char *name = g_strdup_printf ("%u.md", i);

      json_array_add_object_element (assets, tally_json_new ("s:name", name, "i:size", size, NULL));
    }

  return assets;
}

static gboolean
add (TallyAgent *agent, guint first, guint count, gint64 size, JsonArray *replaced)
{
  g_autoptr (JsonArray) assets = list_assets (first, count, size);

  return tally_own_files_add (agent, TALLY_SHELF_DOCUMENTS, assets, replaced, NULL);
}

static gint64
get_size_at (JsonArray *assets, guint index)
{
  return tally_json_get_int (tally_json_get_object_at (assets, index), "size");
}

static void
test_a_full_knowledge_base_takes_only_namesakes (void)
{
  g_autoptr (TallyAgent) agent = tally_agent_new ("Office");
  g_autoptr (GPtrArray) files = g_ptr_array_new_with_free_func (g_object_unref);
  g_autoptr (JsonArray) replaced = json_array_new ();

  g_assert_true (add (agent, 0, TALLY_MAX_DOCUMENTS, 1, NULL));
  g_ptr_array_add (files, g_file_new_for_path ("/a/7.md"));
  g_assert_true (tally_own_files_check_room (agent, TALLY_SHELF_DOCUMENTS, files, NULL));
  g_ptr_array_add (files, g_file_new_for_path ("/a/new.md"));
  g_assert_false (tally_own_files_check_room (agent, TALLY_SHELF_DOCUMENTS, files, NULL));
  g_assert_false (add (agent, TALLY_MAX_DOCUMENTS - 1, 2, 3, replaced));

  g_assert_true (add (agent, 7, 1, 2, replaced));
  g_assert_cmpuint (json_array_get_length (replaced), ==, 1);
  g_assert_cmpint (get_size_at (replaced, 0), ==, 1);
  for (guint i = 0; i < TALLY_MAX_DOCUMENTS; i++)
    g_assert_cmpint (get_size_at (tally_agent_get_documents (agent), i), ==, i == 7 ? 2 : 1);
  g_assert_cmpuint (json_array_get_length (tally_agent_get_files (agent)), ==, 0);
}

static void
test_a_copy_keeps_its_documents_and_shows_the_change (void)
{
  g_autoptr (TallyAgent) agent = tally_agent_new ("Office");
  g_autoptr (TallyAgent) copy = NULL;
  g_autoptr (GPtrArray) changes = NULL;
  const TallyChange *documents, *about;

  add (agent, 0, 2, 5, NULL);
  copy = tally_agent_copy (agent);
  json_object_unref (tally_own_files_remove (agent, TALLY_SHELF_DOCUMENTS, "0.md"));
  g_assert_null (tally_own_files_remove (agent, TALLY_SHELF_DOCUMENTS, "0.md"));
  g_object_set (agent, "documents-about", "Travel", NULL);

  changes = tally_changes_list (copy, agent);
  g_assert_cmpuint (changes->len, ==, 2);
  documents = changes->pdata[0];
  about = changes->pdata[1];
  g_assert_cmpstr (documents->before, ==, "0.md (5 bytes)\n1.md (5 bytes)");
  g_assert_cmpstr (documents->after, ==, "1.md (5 bytes)");
  g_assert_cmpstr (about->after, ==, "Travel");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  g_test_add_func ("/own-files/full", test_a_full_knowledge_base_takes_only_namesakes);
  g_test_add_func ("/own-files/copy", test_a_copy_keeps_its_documents_and_shows_the_change);

  return g_test_run ();
}
