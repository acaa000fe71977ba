#include "config.h"

#include "base/tally-files.h"
#include "base/tally-text.h"
#include "fixture.h"
#include "tools/tally-python-result.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

static const char *
tell (Fixture *f, const char *code)
{
  return tally_event_get_string (call (f, code), "text");
}

static void
set_limits (Fixture *f, guint timeout_s, guint memory_mb)
{
  tally_code_interpreter_set_limits (TALLY_CODE_INTERPRETER (f->tool), timeout_s, memory_mb);
}

/* The latest step was cut short after changing x, which was 1. */
static void
assert_restored (Fixture *f, const char *status, const char *cause)
{
  g_assert_cmpuint (f->events->len, ==, 2);
  g_assert_cmpstr (tally_event_get_string (f->events->pdata[0], "status"), ==, status);
  assert_contains (tally_event_get_string (f->events->pdata[0], "text"), cause);
  g_assert_true (tally_event_has (f->events->pdata[1], "kind", TALLY_NOTICE_RESTORED));
  set_limits (f, 120, 4096);
  assert_prints (f, "x", "[1]\n");
}

static void
wait_for_file (const char *path)
{
  while (!g_file_test (path, G_FILE_TEST_EXISTS))
    if (!g_main_context_iteration (NULL, FALSE))
      g_usleep (10 * G_TIME_SPAN_MILLISECOND);
}

/* Returns once no process holds a lock on `path`. */
static void
wait_for_unlock (const char *path)
{
  int fd = open (path, O_RDONLY | O_CLOEXEC);

  g_assert_no_errno (flock (fd, LOCK_EX));
  close (fd);
}

static void
attach (Fixture *f, const char *name, const char *use, const char *csv)
{
  g_autofree char *path = tally_conversation_new_path ();
  g_autofree char *absolute = tally_conversation_dup_path (f->conversation, path);
  g_autofree char *folder = g_path_get_dirname (absolute);
  g_autofree char *json = g_strdup_printf (
      "{\"name\":\"%s\",\"use\":\"%s\",\"path\":\"%s\",\"tables\":[{\"name\":\"%s\","
      "\"path\":\"%s\",\"columns\":[{\"name\":\"a\",\"type\":\"integer\"}]}]}",
      name, use, path, name, path);
  g_autoptr (JsonObject) fields = tally_json_parse_object (json, -1, NULL);
  g_autoptr (TallyEvent) event = tally_event_new_full (TALLY_EVENT_ATTACHMENT, 0, fields);

  g_assert_true (tally_make_folder (folder, NULL));
  g_assert_true (g_file_set_contents (absolute, csv, -1, NULL));
  tally_conversation_append (f->conversation, event);
}

static void
test_output (Fixture *f, gconstpointer data)
{
  TallyEvent *result;

  g_assert_cmpstr (tell (f, "x = 41"), ==, "The code ran successfully and printed nothing.");
  assert_prints (f, "x + 1", "42\n");
  assert_contains (tell (f, " "), "Nothing ran");
  g_assert_cmpstr (tell (f, "print(x)\n1 / 0"), ==,
                   "41\nThe code failed.\nLine 2: 1 / 0\nZeroDivisionError: division by zero");

  assert_prints (f,
                 "import ctypes, os, sys\n"
                 "print('{}'); os.system('echo child; cat'); os.write(2, b'\\xff\\0\\x1f\\n')\n"
                 "ctypes.CDLL(None).puts(b'library'); sys.stdout.close()",
                 "{}\nchild\n�\nlibrary\n");
  assert_prints (f, "if os.fork(): os.wait()", "");
  assert_prints (f,
                 "import multiprocessing as m\ndef f(n): return n + x\nwith m.Pool(2) as p: "
                 "print(p.map(f, [1, 2]))",
                 "[42, 43]\n");

  result = call (f, "for i in range(200000): print('行', i)");
  g_assert_cmpint (g_utf8_strlen (tally_event_get_string (result, "text"), -1), <, 4200);
  g_assert_true (g_str_has_prefix (tally_event_get_string (result, "text"), "行 0\n"));
  g_assert_true (g_str_has_suffix (tally_event_get_string (result, "text"), "行 199999\n"));
  assert_contains (tally_event_get_string (result, "text"), "left out");
  assert_contains (tally_event_get_string (result, "output"), "行 2000\n");

  result = call (f, "print('\"' * 10**7)");
  g_assert_cmpuint (strlen (tally_event_get_string (result, "output")), <, 101000);
  g_assert_cmpuint (strlen (tally_event_get_string (result, "text")), <, 4200);
}

static void
test_restore (Fixture *f, gconstpointer data)
{
  assert_prints (f, "import ctypes, os; x = [1]", "");

  set_limits (f, 1, 4096);
  call (f, "x.pop(); open('half.csv', 'w'); sum(range(10**15))");
  assert_restored (f, TALLY_STATUS_TIMEOUT, "time limit of 1 s");

  call (f, "x.pop(); print('so far'); ctypes.string_at(0)");
  assert_restored (f, TALLY_STATUS_ERROR, "so far\nPython crashed (Segmentation fault)");

  call (f, "x.pop(); os._exit(3)");
  assert_restored (f, TALLY_STATUS_ERROR, "(exit status 3). Lack of memory can cause this");

  call (f, "x.pop(); os.closerange(3, 100)");
  assert_restored (f, TALLY_STATUS_ERROR, "crashed");

  set_limits (f, 120, 512);
  assert_prints (f, "plt.plot([1, 2])", "");
  call (f, "x.pop(); np.ones(10**8)");
  assert_restored (f, TALLY_STATUS_ERROR, "out of memory: the limit is 512 MB");
  assert_prints (f, "len(np.empty(10**8))", "100000000\n");

  set_limits (f, 120, 512);
  call (f, "while True: x = [x, 'filler' * len(x)]");
  assert_restored (f, TALLY_STATUS_ERROR, "out of memory");
}

static void
test_stop (Fixture *f, gconstpointer data)
{
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autofree char *lock = tally_conversation_dup_path (f->conversation, "work/lock");
  g_autofree char *ready = tally_conversation_dup_path (f->conversation, "work/ready");
  GAsyncResult *result = NULL;

  /* While the interpreter is still starting. */
  begin_call (f, "early = 1", cancellable, &result);
  g_cancellable_cancel (cancellable);
  g_assert_true (tally_event_has (end_call (f, &result), "status", TALLY_STATUS_STOPPED));
  assert_prints (f, "x = [1]; 'early' in dir()", "False\n");

  g_cancellable_reset (cancellable);
  begin_call (f,
              "import os; x.pop(); os.system('setsid flock lock sh -c \"touch ready; sleep 999\"')",
              cancellable, &result);
  wait_for_file (ready);
  g_cancellable_cancel (cancellable);
  end_call (f, &result);
  wait_for_unlock (lock);
  assert_restored (f, TALLY_STATUS_STOPPED, "stopped");

  g_assert_no_errno (unlink (ready));
  call (f, "import os; os.system('setsid flock lock sh -c \"touch ready; sleep 999\" &')");
  wait_for_file (ready);
  g_clear_object (&f->tool);
  while (g_main_context_iteration (NULL, FALSE))
    ;
  wait_for_unlock (lock);
}

static void
test_restart (Fixture *f, gconstpointer data)
{
  assert_contains (tell (f, "import os, time; x = 1; open('kept', 'w').close()\n"
                            "os.system('ln -sf /absent .bashrc; chmod 0 .')\n"
                            "os.kill(os.getppid(), 9); time.sleep(999)"),
                   "Python has ended");
  g_assert_true (tally_event_has (f->events->pdata[1], "kind", TALLY_NOTICE_RESTARTED));

  assert_contains (tell (f, "import os; 'x' in dir(), os.path.exists('kept')"), "(False, True)");
}

static void
test_attachments (Fixture *f, gconstpointer data)
{
  const char *show = "import os; print(sorted(os.listdir('input')), list(tables), df.a[0])";
  g_autoptr (TallyEvent) detachment =
      tally_event_new (TALLY_EVENT_DETACHMENT, "s:name", "b & c.csv", NULL);

  attach (f, "売上.csv", TALLY_USE_CODE, "a\n1\n");
  attach (f, "notes.csv", TALLY_USE_CHAT, "a\n9\n");
  assert_prints (f, show, "['売上.csv'] ['売上.csv'] 1\n");
  g_assert_cmpuint (f->events->len, ==, 1);
  assert_contains (tell (f, "open('input/売上.csv', 'w')"), "Read-only file system");

  attach (f, "b & c.csv", TALLY_USE_CODE, "a\n2\n");
  assert_prints (f, show, "['b & c.csv', '売上.csv'] ['売上.csv', 'b & c.csv'] 2\n");

  attach (f, "b & c.csv", TALLY_USE_CODE, "a\n3\n");
  assert_prints (f, "open('input/b & c.csv').read(), int(df.a[0])", "('a\\n3\\n', 3)\n");

  tally_conversation_append (f->conversation, detachment);
  assert_prints (f, show, "['売上.csv'] ['売上.csv'] 1\n");
}

static void
test_files (Fixture *f, gconstpointer data)
{
  g_autofree char *path = NULL;
  g_autofree char *content = NULL;
  TallyEvent *chart;

  g_assert_cmpstr (tell (f,
                         "plt.plot([1, 2]); plt.title('推移'); plt.savefig('a.png'); plt.show()\n"
                         "plt.bar([1], [2]); open('結果.csv', 'w').write('a,b\\n');"),
                   ==,
                   "The code ran successfully and printed nothing.\n"
                   "Chart shown to the user: a.png (推移)\n"
                   "  line: 0=1, 1=2\n"
                   "Chart shown to the user: chart-2.png\n"
                   "  bars: 1=2\n"
                   "File given to the user: 結果.csv");
  chart = f->events->pdata[1];
  g_assert_true (tally_event_has (chart, "type", "image/png"));
  g_assert_cmpint (tally_event_get_int (chart, "scale"), ==, 2);
  g_assert_cmpint (tally_event_get_int (chart, "width"), >, 1200);

  path = tally_conversation_dup_path (f->conversation,
                                      tally_event_get_string (f->events->pdata[3], "path"));
  assert_contains (tell (f, "open('結果.csv', 'w').write('c,d\\n')"), "結果.csv");
  g_assert_cmpuint (f->events->len, ==, 2);
  g_assert_true (g_file_get_contents (path, &content, NULL, NULL));
  g_assert_cmpstr (content, ==, "a,b\n");

  assert_contains (tell (f, "open('big', 'w').truncate(600 << 20)"), "big (too large)");
  assert_contains (tell (f, "for i in range(53): open(f'{i}.txt', 'w')"), "3 more files");
  g_assert_cmpuint (f->events->len, ==, 51);

  call (f, "open(b'\\xff\\n.png', 'w').write('text')");
  g_assert_cmpstr (tally_event_get_string (f->events->pdata[1], "name"), ==, "�_.png");
  g_assert_false (tally_event_get_boolean (f->events->pdata[1], "chart"));
}

static void
test_guide (Fixture *f, gconstpointer data)
{
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GAsyncResult) abandoned = NULL;
  g_autoptr (GAsyncResult) result = NULL;
  g_autoptr (GError) error = NULL;
  g_autofree char *guide = NULL;

  tally_tool_start_async (f->tool, cancellable, store_result_cb, &abandoned);
  tally_tool_start_async (f->tool, NULL, store_result_cb, &result);
  g_cancellable_cancel (cancellable);
  g_assert_false (tally_tool_start_finish (f->tool, wait_for (&abandoned), &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  g_assert_true (tally_tool_start_finish (f->tool, wait_for (&result), NULL));

  guide = tally_tool_dup_guide (f->tool);
  g_assert_true (g_regex_match_simple ("Python 3.*pandas \\d.*matplotlib \\d", guide, 0, 0));
  g_assert_cmpuint (tally_text_estimate_tokens (guide), <, 300);
}

static void
test_summary (Fixture *f, gconstpointer data)
{
  static const char *const cases[][2] = {
    { "\n# 素数を数える\nx = 1", "素数を数える" },
    { "# -*- coding: utf-8 -*-\nimport os\n####\n#Count rows\n", "Count rows" },
    { "x = 1\n# Not the first", NULL },
    { "", NULL },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (JsonObject) arguments = tally_json_new ("s:code", cases[i][0], NULL);
      g_autofree char *summary = tally_tool_summarize (f->tool, arguments);

      g_assert_cmpstr (summary, ==, cases[i][1]);
    }
}

static void
add_reply (Fixture *f, const char *name, const char *text)
{
  g_autofree char *path = tally_conversation_dup_path (f->conversation, name);
  g_autoptr (TallyEvent) result = tally_event_new (
      TALLY_EVENT_RESULT, "o:input", tally_json_new ("s:name", name, "s:path", name, NULL), NULL);

  if (text != NULL)
    g_assert_true (g_file_set_contents (path, text, -1, NULL));
  tally_conversation_append (f->conversation, result);
}

static void
test_replies (Fixture *f, gconstpointer data)
{
  g_autoptr (TallyConversation) branch = tally_conversation_new_branch (f->conversation, "branch");

  assert_prints (f, "import os", "");
  add_reply (f, "rate-1.txt", "150");
  add_reply (f, "lost-1.txt", NULL);
  assert_prints (f, "rate = open('input/rate-1.txt').read()", "");
  for (guint i = 0; i < tally_conversation_get_length (f->conversation); i++)
    tally_conversation_append (branch, tally_conversation_get_event (f->conversation, i));

  add_reply (f, "rate-2.txt", "160");
  assert_contains (tally_event_get_string (call (f, "open('input/rate-2.txt', 'w')"), "error"),
                   "Read-only");

  /* A branch has the replies from before it parted, and no others. */
  g_set_object (&f->conversation, branch);
  g_object_unref (f->tool);
  f->tool = TALLY_TOOL (tally_code_interpreter_new (branch));
  assert_prints (f, "print(rate, os.listdir('input'))", "150 ['rate-1.txt']\n");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  fixture_add ("/code-interpreter/output", test_output);
  fixture_add ("/code-interpreter/restore", test_restore);
  fixture_add ("/code-interpreter/stop", test_stop);
  fixture_add ("/code-interpreter/restart", test_restart);
  fixture_add ("/code-interpreter/attachments", test_attachments);
  fixture_add ("/code-interpreter/replies", test_replies);
  fixture_add ("/code-interpreter/files", test_files);
  fixture_add ("/code-interpreter/guide", test_guide);
  fixture_add ("/code-interpreter/summary", test_summary);
  return g_test_run ();
}
