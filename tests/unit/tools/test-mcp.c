#include "config.h"

#include "../scratch.h"
#include "tools/tally-action-secrets.h"
#include "tools/tally-mcp-executor.h"

#include <signal.h>
#include <stdio.h>

#define SECRET "s3cret/\"value\""
#define SDK_PYTHON "_build/mcp/bin/python3"

#define assert_holds(text, part)                                                                   \
  g_assert_cmpstr (strstr ((text), (part)) != NULL ? (part) : (text), ==, (part))

static void
store_result_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  *(GAsyncResult **) user_data = g_object_ref (result);
}

static GAsyncResult *
wait_for (GAsyncResult **result)
{
  while (*result == NULL)
    g_main_context_iteration (NULL, TRUE);

  return *result;
}

static void
pause_briefly (void)
{
  while (g_main_context_iteration (NULL, FALSE))
    continue;
  g_usleep (10000);
}

static void
set_strings (GStrv *strings, const char *first, const char *second)
{
  g_strfreev (*strings);
  *strings = g_strdupv ((char *[]){ (char *) first, (char *) second, NULL });
}

static TallyActionGroup *
new_group (const char *program, const char *script, const char *manner)
{
  TallyActionGroup *group = tally_action_group_new (TALLY_EXECUTOR_MCP);
  g_autofree char *path = g_test_build_filename (G_TEST_DIST, "tests/support", script, NULL);

  g_free (group->target);
  group->target = g_strdup (program);
  set_strings (&group->arguments, path, manner);
  set_strings (&group->environment, "LOG=log", NULL);

  return group;
}

static TallyActionGroup *
new_fake_group (const char *manner)
{
  return new_group ("/usr/bin/python3", "fake_mcp_server.py", manner);
}

static TallyExecutor *
new_fake (const char *manner)
{
  g_autoptr (TallyActionGroup) group = new_fake_group (manner);

  return tally_mcp_executor_new (group);
}

static guint
count_in_log (const char *part)
{
  g_autofree char *log = NULL;
  guint count = 0;

  g_file_get_contents ("log", &log, NULL, NULL);
  for (const char *p = log; p != NULL && (p = strstr (p, part)) != NULL; p++)
    count++;

  return count;
}

static void
begin_call (TallyExecutor *executor,
            const char *name,
            const char *json,
            GCancellable *cancellable,
            GAsyncResult **result)
{
  g_autoptr (TallyFunction) function = tally_function_new (name, "");
  g_autoptr (JsonObject) arguments = tally_json_parse_object (json, -1, NULL);

  tally_executor_invoke_async (executor, &(TallyInvocation){ function, arguments }, cancellable,
                               store_result_cb, result);
}

/* The body, or the error after "error: ". It lasts until the next call. */
static const char *
call_with (TallyExecutor *executor, const char *name, const char *json)
{
  static char *outcome;
  g_autoptr (GAsyncResult) result = NULL;
  g_autoptr (GError) error = NULL;
  g_autoptr (JsonObject) reply = NULL;

  begin_call (executor, name, json, NULL, &result);
  reply = tally_executor_invoke_finish (executor, wait_for (&result), &error);
  g_free (outcome);
  outcome = reply != NULL ? g_strdup (tally_json_get_string (reply, "body"))
                          : g_strconcat ("error: ", error->message, NULL);
  return outcome;
}

/* In a macro's argument, it would be made twice. */
static void
assert_gives (TallyExecutor *executor, const char *name, const char *json, const char *part)
{
  const char *outcome = call_with (executor, name, json);

  assert_holds (outcome, part);
}

static gint64
call_for_pid (TallyExecutor *executor, const char *name)
{
  gint64 pid = g_ascii_strtoll (call_with (executor, name, "{}"), NULL, 10);

  g_assert_cmpint (pid, >, 0);
  return pid;
}

static void
call_and_stop (TallyExecutor *executor, const char *name)
{
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GAsyncResult) result = NULL;
  g_autoptr (GError) error = NULL;

  begin_call (executor, name, "{}", cancellable, &result);
  while (count_in_log (name) == 0)
    pause_briefly ();
  g_cancellable_cancel (cancellable);
  g_assert_null (tally_executor_invoke_finish (executor, wait_for (&result), &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

static void
wait_for_end (gint64 pid)
{
  g_autofree char *path = g_strdup_printf ("/proc/%" G_GINT64_FORMAT "/root", pid);

  while (g_file_test (path, G_FILE_TEST_EXISTS))
    pause_briefly ();
}

static GPtrArray *
list (const TallyActionGroup *group, guint *n_left_out, GError **error)
{
  g_autoptr (GAsyncResult) result = NULL;

  tally_mcp_list_async (group, NULL, store_result_cb, &result);
  return tally_mcp_list_finish (wait_for (&result), n_left_out, error);
}

static void
assert_not_listed (TallyActionGroup *taken, guint timeout_s, const char *part)
{
  g_autoptr (TallyActionGroup) group = taken;
  g_autoptr (GError) error = NULL;

  group->timeout_s = timeout_s;
  g_assert_null (list (group, &(guint){ 0 }, &error));
  assert_holds (error->message, part);
}

static void
test_list (void)
{
  g_autoptr (TallyActionGroup) group = new_fake_group ("2024-11-05");
  guint n_left_out;
  g_autoptr (GPtrArray) listed = list (group, &n_left_out, NULL);
  TallyFunction **functions = (TallyFunction **) listed->pdata;

  g_assert_cmpuint (listed->len, ==, 3);
  g_assert_cmpuint (n_left_out, ==, 5);
  g_assert_cmpstr (functions[0]->description, ==, "一番目");
  g_assert_true (functions[0]->needs_consent);
  g_assert_nonnull (tally_json_get_object (functions[0]->input_schema, "properties"));
  g_assert_cmpstr (functions[1]->description, ==, "Bare");
  g_assert_cmpint (g_utf8_strlen (functions[2]->description, -1), ==,
                   TALLY_ACTION_MAX_DESCRIPTION_CHARS);
  g_assert_cmpuint (count_in_log ("notifications/initialized"), ==, 1);
  while (count_in_log ("end of input") == 0)
    pause_briefly ();
}

static void
test_list_faults (void)
{
  assert_not_listed (new_fake_group ("mute"), 1, "within 1 s");
  g_assert_cmpuint (count_in_log ("cancelled"), ==, 0);
  assert_not_listed (new_fake_group ("circle"), 200, "past the limit");
  assert_not_listed (new_fake_group ("1999-01-01"), 200, "“1999-01-01”");
  assert_not_listed (new_group ("no-such-program", "", NULL), 200,
                     "“no-such-program” was not found");
  assert_not_listed (new_group ("/", "", NULL), 200, "could not be started");
  assert_not_listed (new_group ("/usr/bin/python3", "absent.py", NULL), 200, "absent.py");
}

static void
test_sdk_list (void)
{
  g_autofree char *python = g_test_build_filename (G_TEST_DIST, SDK_PYTHON, NULL);
  g_autofree char *mark = g_test_build_filename (G_TEST_DIST, "_build/mcp/bin/mcp", NULL);
  g_autoptr (TallyActionGroup) group = new_group (python, "sdk_mcp_server.py", NULL);
  g_autoptr (GPtrArray) listed = NULL;
  g_autoptr (GError) error = NULL;
  TallyFunction *rates;

  if (!g_file_test (mark, G_FILE_TEST_EXISTS))
    {
      g_test_skip ("needs the MCP SDK that build-aux/test installs");
      return;
    }

  listed = list (group, &(guint){ 0 }, &error);
  g_assert_no_error (error);
  g_assert_cmpuint (listed->len, ==, 5);
  rates = listed->pdata[0];
  g_assert_cmpstr (rates->description, ==, "Today's rates in yen.");
  g_assert_cmpstr (
      tally_json_get_string_at (tally_json_get_array (rates->input_schema, "required"), 0), ==,
      "currencies");
}

static void
test_stateless (void)
{
  g_autoptr (TallyExecutor) executor = new_fake ("stateless");

  assert_gives (executor, "echo", "{}", "protocolVersion\": \"2026-07-28\"");
  assert_gives (executor, "raw",
                "{\"members\":\"\\\"result\\\":{\\\"resultType\\\":\\\"input_required\\\"}\"}",
                "asked for further input");
  g_assert_cmpuint (count_in_log ("notifications/initialized"), ==, 0);
}

static void
test_chatter (void)
{
  g_autoptr (TallyExecutor) executor = new_fake (NULL);

  g_assert_false (g_file_test ("log", G_FILE_TEST_EXISTS));
  assert_gives (executor, "chat", "{}",
                "\"id\": \"p\", \"result\": {}}, {\"jsonrpc\": \"2.0\", \"id\": 2, \"error\": "
                "{\"code\": -32601");
  assert_gives (executor, "raw", "{\"members\":\"\\\"result\\\":{\\\"a\\\":NaN}\"}",
                "could not be read");
  g_assert_cmpuint (count_in_log ("\"initialize\""), ==, 1);
}

static void
test_sizes (void)
{
  g_autoptr (TallyExecutor) executor = new_fake (NULL);
  g_autofree char *filler = g_strnfill (1 << 20, 'y');
  g_autofree char *long_call = g_strdup_printf ("{\"a\":\"%s\"}", filler);
  g_autofree char *too_much = g_strdup_printf ("{\"bytes\":%d}", TALLY_ACTION_MAX_REPLY_BYTES + 1);

  g_assert_cmpuint (strlen (call_with (executor, "echo", long_call)), >, 1 << 20);
  assert_gives (executor, "large", too_much, "larger than the limit of 8 MB");
  assert_gives (executor, "flood", "{}", "larger than the limit of 8 MB");
  call_for_pid (executor, "pid");
}

static void
test_death (void)
{
  g_autoptr (TallyExecutor) executor = new_fake (NULL);
  gint64 first = call_for_pid (executor, "pid");
  const char *outcome = call_with (executor, "die", "{}");

  assert_holds (outcome, "ended with status 1");
  assert_holds (outcome, "early\nIt broke");
  g_assert_cmpuint (strlen (outcome), <, 1200);
  g_assert_cmpint (call_for_pid (executor, "pid"), !=, first);
  g_assert_cmpuint (count_in_log ("\"die\""), ==, 1);

  assert_gives (executor, "deaf", "{}", "bye");
  call_with (executor, "echo", "{}");

  /* One that dies between calls costs none. */
  first = call_for_pid (executor, "pid");
  kill ((pid_t) first, SIGKILL);
  wait_for_end (first);
  pause_briefly ();
  g_assert_cmpint (call_for_pid (executor, "pid"), !=, first);
}

static void
test_stop (void)
{
  g_autoptr (TallyExecutor) executor = new_fake (NULL);
  gint64 first = call_for_pid (executor, "pid");

  call_and_stop (executor, "ignore");
  g_assert_cmpint (call_for_pid (executor, "pid"), ==, first);
  g_assert_cmpuint (count_in_log ("\"notifications/cancelled\", \"params\": {\"requestId\": 3}"),
                    ==, 1);

  call_and_stop (executor, "stick");
  g_assert_cmpint (call_for_pid (executor, "pid"), !=, first);
  g_assert_cmpuint (count_in_log ("stick"), ==, 1);
}

/* A stubborn server takes four seconds to end. These two let the other tests run meanwhile. */
static gint64 stubborn_pid, stubborn_child_pid;
static FILE *stubborn_log;

static void
test_end_begins (void)
{
  g_autoptr (TallyExecutor) executor = new_fake ("stubborn");

  stubborn_pid = call_for_pid (executor, "pid");
  stubborn_child_pid = call_for_pid (executor, "child");
  stubborn_log = fopen ("log", "re");
  g_assert_nonnull (stubborn_log);
}

static void
test_end (void)
{
  char log[4096] = "";

  if (stubborn_log == NULL)
    test_end_begins ();

  wait_for_end (stubborn_child_pid);
  wait_for_end (stubborn_pid);
  g_assert_cmpuint (fread (log, 1, sizeof log - 1, stubborn_log), >, 0);
  fclose (stubborn_log);
  assert_holds (log, "end of input");
  assert_holds (strstr (log, "end of input"), "SIGTERM");
}

static void
test_secrets (void)
{
  g_autoptr (TallyActionGroup) group = new_fake_group ("$HOME; *");
  g_autoptr (TallyExecutor) executor = NULL;
  g_autoptr (GAsyncResult) result = NULL;
  const char *const tools[] = { "refuse", "die", "surroundings" };
  const char *outcome = NULL;

  set_strings (&group->secrets, "TOKEN", NULL);
  executor = tally_mcp_executor_new (group);
  assert_gives (executor, "pid", "{}", "needs the secret TOKEN");
  tally_action_secret_store_async (group, "TOKEN", SECRET, NULL, store_result_cb, &result);
  wait_for (&result);

  for (gsize i = 0; i < G_N_ELEMENTS (tools); i++)
    {
      outcome = call_with (executor, tools[i], "{}");
      assert_holds (outcome,
                    ((const char *[]){ "-32602: Bad token ", "It broke with ", "\"TOKEN\": " })[i]);
      g_assert_null (strstr (outcome, "s3cret"));
    }

  assert_holds (outcome, "\"PATH\": ");
  assert_holds (outcome, "[\"$HOME; *\"]");
  g_assert_null (strstr (outcome, "OPENAI_API_KEY"));
}

int
main (int argc, char **argv)
{
  /* Without a bus, secrets stay in memory and out of the real keyring. */
  g_unsetenv ("DBUS_SESSION_BUS_ADDRESS");
  g_setenv ("XDG_RUNTIME_DIR", "/nonexistent", TRUE);
  g_setenv ("OPENAI_API_KEY", "not for servers", TRUE);
  signal (SIGPIPE, SIG_IGN);
  g_test_init (&argc, &argv, NULL);

  scratch_add_test ("/mcp/end-begins", test_end_begins);
  scratch_add_test ("/mcp/list", test_list);
  scratch_add_test ("/mcp/list-faults", test_list_faults);
  scratch_add_test ("/mcp/sdk-list", test_sdk_list);
  scratch_add_test ("/mcp/stateless", test_stateless);
  scratch_add_test ("/mcp/chatter", test_chatter);
  scratch_add_test ("/mcp/sizes", test_sizes);
  scratch_add_test ("/mcp/death", test_death);
  scratch_add_test ("/mcp/stop", test_stop);
  scratch_add_test ("/mcp/end", test_end);
  scratch_add_test ("/mcp/secrets", test_secrets);

  return g_test_run ();
}
