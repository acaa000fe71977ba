#include "config.h"

#include "model/tally-keys.h"
#include "talk.h"

#define ADDRESS "https://example.com/v1"

/* Starts a keyring on the private bus, then runs this program once for each step. */
#define KEYRING_SCRIPT                                                                             \
  "printf password | gnome-keyring-daemon --foreground --unlock --components=secrets & "           \
  "trap 'kill $!' EXIT; gdbus wait --session --timeout 120 org.freedesktop.secrets && "            \
  "\"$0\" store && \"$0\" find-and-forget && \"$0\" miss"

static gboolean
store (const char *address, const char *key)
{
  g_autoptr (TallyModelChoice) choice =
      tally_model_choice_new (TALLY_PROVIDER_OPENAI, address, "", 0);

  return talk_store_key (choice, key);
}

static char *
look_up (const TallyModelChoice *choice)
{
  g_autoptr (GAsyncResult) result = NULL;

  tally_keys_lookup_async (choice, NULL, keep_result_cb, &result);
  return tally_keys_lookup_finish (wait_for_result (&result));
}

static void
assert_key (const char *address, const char *expected)
{
  g_autoptr (TallyModelChoice) choice =
      tally_model_choice_new (TALLY_PROVIDER_OPENAI, address, "", 0);
  g_autofree char *key = look_up (choice);

  g_assert_cmpstr (key, ==, expected);
}

static void
test_memory (void)
{
  assert_key (ADDRESS, NULL);
  g_assert_false (store (ADDRESS, "one"));
  assert_key ("https://EXAMPLE.com:443/other", "one");
  assert_key ("http://example.com/v1", NULL);
  assert_key ("https://example.com:8443/v1", NULL);

  g_setenv ("OPENAI_API_KEY", "two", TRUE);
  assert_key (ADDRESS, "one");
  store (ADDRESS, "");
  assert_key (ADDRESS, "two");
  g_unsetenv ("OPENAI_API_KEY");
}

static void
test_foreign (void)
{
  g_autoptr (TallyModelChoice) foreign =
      tally_model_choice_new (TALLY_PROVIDER_OPENAI, "https://gateway.example/theirs/v1", "", 0);
  g_autofree char *key = NULL;

  foreign->is_foreign = TRUE;
  g_setenv ("OPENAI_API_KEY", "from the environment", TRUE);
  store ("https://gateway.example/mine/v1", "mine");
  g_assert_null (look_up (foreign));

  talk_store_key (foreign, "theirs");
  key = look_up (foreign);
  g_assert_cmpstr (key, ==, "theirs");
  assert_key ("https://gateway.example/mine/v1", "mine");
  g_unsetenv ("OPENAI_API_KEY");
}

static void
run_keyring_step (const char *step)
{
  if (g_str_equal (step, "store"))
    g_assert_true (store (ADDRESS, "kept"));

  assert_key (ADDRESS, g_str_equal (step, "miss") ? NULL : "kept");

  if (g_str_equal (step, "find-and-forget"))
    g_assert_true (store (ADDRESS, ""));
}

static void
test_keyring (void)
{
  g_autofree char *daemon = g_find_program_in_path ("gnome-keyring-daemon");
  g_autofree char *bus = g_find_program_in_path ("dbus-run-session");
  g_autofree char *program = g_file_read_link ("/proc/self/exe", NULL);
  g_autoptr (GSubprocessLauncher) launcher =
      g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_STDOUT_SILENCE);
  g_autoptr (GSubprocess) session = NULL;

  if (daemon == NULL || bus == NULL)
    {
      g_test_skip ("needs gnome-keyring and dbus-run-session");
      return;
    }

  g_subprocess_launcher_set_environ (launcher, (char *[]){ "PATH=/usr/bin:/bin", NULL });
  g_subprocess_launcher_setenv (launcher, "HOME", g_get_home_dir (), TRUE);
  g_subprocess_launcher_setenv (launcher, "XDG_RUNTIME_DIR", g_get_home_dir (), TRUE);
  session = g_subprocess_launcher_spawn (launcher, NULL, bus, "--", "sh", "-c", KEYRING_SCRIPT,
                                         program, NULL);
  g_assert_true (g_subprocess_wait_check (session, NULL, NULL));
}

int
main (int argc, char **argv)
{
  if (argc == 2 && argv[1][0] != '-')
    {
      run_keyring_step (argv[1]);
      return EXIT_SUCCESS;
    }

  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/keys/memory", test_memory);
  g_test_add_func ("/keys/foreign", test_foreign);
  g_test_add_func ("/keys/keyring", test_keyring);

  return run_tests_in_own_home ();
}
