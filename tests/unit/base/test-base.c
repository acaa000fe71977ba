#include "config.h"

#include "base/tally-background.h"
#include "base/tally-files.h"
#include "base/tally-json.h"
#include "base/tally-text.h"
#include "scratch.h"

#include <glib/gstdio.h>

static void
assert_taken (char *actual, const char *expected)
{
  g_assert_cmpstr (actual, ==, expected);
  g_free (actual);
}

static void
test_sanitize (void)
{
  assert_taken (tally_text_sanitize ("a\x1b[0m\tb\r\n\xff売", -1), "a[0m\tb\n\ufffd売");
  assert_taken (tally_text_sanitize ("a\0b", 3), "a\ufffdb");
}

static void
test_shorten (void)
{
  assert_taken (tally_text_shorten ("  one\n two  ", 7), "one two");
  assert_taken (tally_text_shorten ("売上の合計は", 4), "売上の…");
  assert_taken (tally_text_shorten ("", 4), "");
}

static void
test_clip (void)
{
  assert_taken (tally_text_clip ("short", 10, "…"), "short");
  assert_taken (tally_text_clip ("1, 22, 333333, 4444, 5.5", 10, "…"), "1, 22, \n…\n5.5");
  assert_taken (tally_text_clip ("1, 2, 3333333, 4444, 55.5", 10, "…"), "1, 2, \n…\n");
  assert_taken (tally_text_clip ("a 1,234,567 and 2.5e-7", 10, "…"), "a \n…\n");
  assert_taken (tally_text_clip ("100,200,300,400,500,600,700,800,900,1", 10, "…"),
                "100,200\n…\n,1");
}

static void
test_blank (void)
{
  g_assert_true (tally_text_is_blank (NULL));
  g_assert_true (tally_text_is_blank (" \n\u3000"));
  g_assert_false (tally_text_is_blank (" 0"));
}

static void
test_json_wrong_types (void)
{
  g_autoptr (JsonObject) object = tally_json_parse_object ("{\"a\":[1],\"b\":null}", -1, NULL);

  g_assert_cmpstr (tally_json_get_string (object, "a"), ==, "");
  g_assert_cmpint (tally_json_get_int (object, "b"), ==, 0);
  g_assert_null (tally_json_get_object (object, "a"));
  g_assert_null (tally_json_get_object_at (tally_json_get_array (object, "a"), 1));
  g_assert_null (tally_json_parse_object ("", -1, NULL));
  g_assert_null (tally_json_parse_object ("[]", -1, NULL));
  g_assert_null (tally_json_parse_object ("{\"a\":1}{\"a\":2}", -1, NULL));
}

static void
test_json_deep_nesting_is_refused (void)
{
  g_autofree char *brackets = g_strnfill (1000000, '[');
  g_autofree char *hidden = g_strconcat ("{'\"':", brackets, NULL);

  g_assert_null (tally_json_parse_object (brackets, -1, NULL));
  g_assert_null (tally_json_parse_object (hidden, -1, NULL));
}

static void
test_json_exponents (void)
{
  g_autoptr (JsonObject) object =
      tally_json_new ("d:a", 1e-8, "s:b", "\"1e-08.0", "b:c", TRUE, "d:d", 1e20, "d:e", 2.5, NULL);
  g_autofree char *json = tally_json_to_string (object, FALSE);

  g_assert_cmpstr (json, ==,
                   "{\"a\":1e-08,\"b\":\"\\\"1e-08.0\",\"c\":true,\"d\":1e+20,\"e\":2.5}");
}

static void
test_json_digits (void)
{
  const char *written =
      "{\"a\":[0.1,-151.37,2.0,12345678901234567,0.30000000000000004,\"\\\\\",1.1]}";
  g_autoptr (JsonObject) object = tally_json_parse_object (written, -1, NULL);
  g_autoptr (GRand) rand = g_rand_new_with_seed (2);

  assert_taken (tally_json_to_string (object, FALSE), written);
  for (int i = 0; i < 500; i++)
    {
      double value = g_rand_double_range (rand, -1, 1) * (double) ((gint64) 1 << (i % 62)) / 1e9;
      g_autoptr (JsonObject) number = tally_json_new ("d:n", value, NULL);
      g_autoptr (JsonObject) copy = tally_json_copy (number);

      g_assert_cmpfloat (tally_json_get_double (copy, "n"), ==, value);
    }
}

static void
test_json_round_trip (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);

  for (int i = 0; i < 500; i++)
    {
      g_autoptr (GString) text = g_string_new (NULL);
      g_autoptr (JsonObject) object = NULL;
      g_autoptr (JsonObject) parsed = NULL;
      g_autofree char *json = NULL;

      while (g_rand_int_range (rand, 0, 20) > 0)
        g_string_append_unichar (text, g_rand_int_range (rand, 1, i % 2 == 0 ? 0x80 : 0xd000));

      object = tally_json_new ("s:text", text->str, NULL);
      json = tally_json_to_string (object, FALSE);
      for (const char *p = json; *p != '\0'; p++)
        g_assert_cmpuint ((guchar) *p, >=, ' ');

      parsed = tally_json_parse_object (json, -1, NULL);
      g_assert_cmpstr (tally_json_get_string (parsed, "text"), ==, text->str);
    }
}

static void
test_number_file_name (void)
{
  assert_taken (tally_number_file_name ("売上.csv", 1), "売上.csv");
  assert_taken (tally_number_file_name ("売上.csv", 2), "売上 (2).csv");
  assert_taken (tally_number_file_name (".data", 3), ".data (3)");
}

static void
test_remove_tree_keeps_link_targets (void)
{
  g_assert_true (tally_make_folder ("outside/kept", NULL)
                 && tally_make_folder ("tree/locked", NULL));
  g_assert_no_errno (symlink ("../../outside", "tree/locked/link"));
  g_assert_no_errno (g_chmod ("tree/locked", 0));

  g_assert_true (tally_remove_tree ("tree", NULL));
  g_assert_false (g_file_test ("tree", G_FILE_TEST_EXISTS));
  g_assert_true (g_file_test ("outside/kept", G_FILE_TEST_EXISTS));
  g_assert_true (tally_remove_tree ("tree", NULL));
}

static void
test_remove_tree_goes_past_the_longest_path (void)
{
  g_autofree char *name = g_strnfill (200, 'd');

  /* Built from the inside out, since no path reaches that far. */
  g_assert_no_errno (g_mkdir ("tree", 0700));
  for (guint i = 0; i < 2000; i++)
    {
      g_autofree char *inner = g_build_filename ("outer", name, NULL);

      g_assert_no_errno (g_mkdir ("outer", 0700));
      g_assert_no_errno (g_rename ("tree", inner));
      g_assert_no_errno (g_chmod (inner, 0));
      g_assert_no_errno (g_rename ("outer", "tree"));
    }

  g_assert_true (tally_remove_tree ("tree", NULL));
  g_assert_false (g_file_test ("tree", G_FILE_TEST_EXISTS));
}

static void
succeed_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  g_task_return_boolean (task, TRUE);
}

static gpointer
unref_in_thread (gpointer object)
{
  g_object_unref (object);
  return NULL;
}

static void
note_thread_cb (gpointer thread)
{
  g_atomic_pointer_set ((GThread **) thread, g_thread_self ());
  g_main_context_wakeup (NULL);
}

static void
test_task_is_freed_on_the_main_thread (void)
{
  GTask *task = g_task_new (NULL, NULL, NULL, NULL);
  GThread *freed_on = NULL;

  g_task_set_task_data (task, &freed_on, note_thread_cb);
  tally_run_in_thread (task, succeed_in_thread);
  tally_finish_background_work ();
  g_thread_join (g_thread_new ("late", unref_in_thread, task));
  while (g_atomic_pointer_get (&freed_on) == NULL)
    g_main_context_iteration (NULL, TRUE);

  g_assert_true (freed_on == g_thread_self ());
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  g_test_add_func ("/background/freed-on-the-main-thread", test_task_is_freed_on_the_main_thread);
  g_test_add_func ("/text/sanitize", test_sanitize);
  g_test_add_func ("/text/shorten", test_shorten);
  g_test_add_func ("/text/clip", test_clip);
  g_test_add_func ("/text/blank", test_blank);
  g_test_add_func ("/json/wrong-types", test_json_wrong_types);
  g_test_add_func ("/json/deep-nesting-is-refused", test_json_deep_nesting_is_refused);
  g_test_add_func ("/json/exponents", test_json_exponents);
  g_test_add_func ("/json/digits", test_json_digits);
  g_test_add_func ("/json/round-trip", test_json_round_trip);
  g_test_add_func ("/files/number-file-name", test_number_file_name);
  scratch_add_test ("/files/remove-tree-keeps-link-targets", test_remove_tree_keeps_link_targets);
  scratch_add_test ("/files/remove-tree-keeps-link-targets-deep",
                    test_remove_tree_goes_past_the_longest_path);

  return g_test_run ();
}
