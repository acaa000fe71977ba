#include "config.h"

#include "base/tally-background.h"
#include "base/tally-files.h"
#include "scratch.h"
#include "store/tally-database.h"
#include "store/tally-disk-usage.h"
#include "store/tally-history.h"
#include "store/tally-store-branches.h"
#include "store/tally-store-runs.h"
#include "store/tally-sweep.h"

#include <unistd.h>

#define DATABASE "sandtally.db"
#define MEGABYTE (1 << 20)

static void
add (TallyStore *store, TallyConversation *chat, TallyEventKind kind, const char *text)
{
  gboolean is_named = kind == TALLY_EVENT_ATTACHMENT || kind == TALLY_EVENT_FILE;
  g_autoptr (TallyEvent) event = tally_event_new (kind, is_named ? "s:name" : "s:text", text, NULL);

  g_assert_true (tally_store_append (store, chat, event, NULL));
}

static TallyConversation *
add_chat (TallyStore *store, const char *question, const char *answer)
{
  TallyConversation *chat = tally_store_new_conversation (store, "agent");

  add (store, chat, TALLY_EVENT_QUESTION, question);
  add (store, chat, TALLY_EVENT_ANSWER, answer);
  return chat;
}

static void
keep_result_cb (GObject *source, GAsyncResult *result, gpointer slot)
{
  *(GAsyncResult **) slot = g_object_ref (result);
}

static GPtrArray *
search (TallyHistory *history, const char *query)
{
  g_autoptr (GAsyncResult) result = NULL;
  g_autoptr (GError) error = NULL;
  GPtrArray *hits;

  tally_history_search_async (history, query, NULL, keep_result_cb, &result);
  tally_finish_background_work ();
  hits = tally_history_search_finish (history, result, &error);
  g_assert_no_error (error);
  return hits;
}

/* `expected` has a line for each hit: its title, and any turn and excerpt. */
static void
assert_finds (TallyHistory *history, const char *query, const char *expected)
{
  g_autoptr (GPtrArray) hits = search (history, query);
  g_autoptr (GString) found = g_string_new (NULL);

  for (guint i = 0; i < hits->len; i++)
    {
      const TallyHistoryHit *hit = hits->pdata[i];

      g_string_append_printf (found, "%s%s", i > 0 ? "\n" : "", hit->title);
      if (hit->excerpt != NULL)
        g_string_append_printf (found, " %u: %s", hit->turn, hit->excerpt);
    }

  g_assert_cmpstr (found->str, ==, expected);
}

static void
test_search (void)
{
  g_autofree char *filler = g_strnfill (500, 'x');
  g_autofree char *long_answer = g_strconcat ("ﬁ㈱", filler, " and so the\nneedle is here", NULL);
  g_autoptr (TallyStore) store = tally_store_open (".", NULL);
  g_autoptr (TallyHistory) history = tally_history_new (store);
  g_autoptr (TallyConversation) sales = add_chat (store, "合計は?", "ｶﾞｽの売上は**2,100**円です。");

  g_object_unref (add_chat (store, "ＰＭ２.５ by Straße", "Up 5% in \"a_b\""));
  assert_finds (history, " ", "ＰＭ２.５ by Straße\n合計は?");
  assert_finds (history, "売上", "合計は? 0: ｶﾞｽの売上は2,100円です。");
  assert_finds (history, "ガス　合計 ２,100円", "合計は? 0: ｶﾞｽの売上は2,100円です。");
  assert_finds (history, "pm2.5 STRASSE", "ＰＭ２.５ by Straße");
  assert_finds (history, "% _ \"", "ＰＭ２.５ by Straße 0: Up 5% in \"a_b\"");
  for (const char *const *miss =
           (const char *const[]){ "カス", "売上 pm2", "U%5", "U_", "' OR 1", "*", "text", NULL };
       *miss != NULL; miss++)
    assert_finds (history, *miss, "");

  add (store, sales, TALLY_EVENT_ATTACHMENT, "顧客.csv");
  add (store, sales, TALLY_EVENT_QUESTION, "And now?");
  add (store, sales, TALLY_EVENT_RESULT, "unsearched");
  add (store, sales, TALLY_EVENT_FILE, "Report.xlsx");
  add (store, sales, TALLY_EVENT_ANSWER, long_answer);
  assert_finds (history, "顧客", "合計は? 1: 顧客.csv");
  assert_finds (history, "report.X", "合計は? 1: Report.xlsx");
  assert_finds (history, "now 売上", "合計は? 0: ｶﾞｽの売上は2,100円です。");
  assert_finds (history, "needle", "合計は? 1: …and so the needle is here");
  assert_finds (history, "unsearched", "");
}

static void
test_spans_cover_what_was_typed (void)
{
  const char *pieces[] = { "a", "Ｂ", "ｶﾞ", "ガ", "e\u0301", "ß", "㈱", "売", "😀", "ﷺ", "%" };
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  for (guint round = 0; round < 300; round++)
    {
      g_autoptr (GString) text = g_string_new (NULL);
      g_autoptr (TallySearch) wanted = NULL;
      g_autoptr (GArray) spans = NULL;
      guint start = 0, end = 0, done = 0;
      gboolean covered = FALSE;

      for (guint i = 0; i < 12; i++)
        {
          const char *piece = pieces[g_rand_int_range (random, 0, G_N_ELEMENTS (pieces))];

          if (i == round % 12)
            {
              wanted = tally_search_new (piece);
              start = text->len;
              end = start + strlen (piece);
            }
          g_string_append (text, piece);
        }

      spans = tally_search_list_spans (wanted, text->str);
      for (guint i = 0; i < spans->len; i++)
        {
          TallySpan span = g_array_index (spans, TallySpan, i);

          g_assert_true (i == 0 || span.start > done);
          g_assert_true (g_utf8_validate (text->str + span.start, span.end - span.start, NULL));
          covered |= span.start <= start && end <= span.end;
          done = span.end;
        }
      g_assert_true (covered);
    }
}

static void
test_a_family_is_one_chat (void)
{
  g_autoptr (TallyStore) store = tally_store_open (".", NULL);
  g_autoptr (TallyHistory) history = tally_history_new (store);
  g_autoptr (TallyConversation) root = add_chat (store, "Total?", "apples");
  g_autoptr (GPtrArray) events = g_ptr_array_new_with_free_func (g_object_unref);
  g_autoptr (TallyConversation) branch = NULL;
  g_autoptr (GPtrArray) hits = NULL;
  g_autoptr (GPtrArray) listed = NULL;

  g_ptr_array_add (events, tally_event_new (TALLY_EVENT_QUESTION, "s:text", "Sum?", NULL));
  branch = tally_store_add_branch (store, root, 0, events, NULL);
  add (store, branch, TALLY_EVENT_ANSWER, "pears");

  assert_finds (history, "?", "Sum?");
  assert_finds (history, "apples pears", "");
  hits = search (history, "apples");
  g_assert_cmpstr (((TallyHistoryHit *) hits->pdata[0])->id, ==, tally_conversation_get_id (root));

  g_assert_false (tally_history_rename (history, hits->pdata[0], " 　\n", NULL));
  g_assert_true (tally_history_rename (history, hits->pdata[0], " 果物\n'24 ", NULL));
  add (store, branch, TALLY_EVENT_QUESTION, "More?");
  assert_finds (history, "果物 pears", "果物 '24 0: pears");
  assert_finds (history, "apples", "果物 '24 0: apples");

  tally_store_trash (store, tally_conversation_get_id (root));
  assert_finds (history, "pears", "");
  listed = tally_store_list_conversations (store, NULL);
  g_assert_cmpuint (listed->len, ==, 0);
}

static gboolean
holds (const char *path, const char *text)
{
  g_autoptr (GMappedFile) file = g_mapped_file_new (path, FALSE, NULL);
  gsize length = g_mapped_file_get_length (file);

  return length > 0 && memmem (g_mapped_file_get_contents (file), length, text, strlen (text));
}

/* Rows of all sizes, from chats that take turns, make SQLite move them between pages. */
static void
test_deleting_leaves_no_trace (void)
{
  const guint repeats[] = { 1, 3, 8, 25, 150 };
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_autoptr (TallyStore) store = tally_store_open (".", NULL);
  g_autoptr (GPtrArray) chats = g_ptr_array_new_with_free_func (g_object_unref);

  while (chats->len < 40)
    g_ptr_array_add (chats, tally_store_new_conversation (store, "agent"));

  for (guint i = 0; i < 900; i++)
    {
      guint number = i < chats->len ? i : (guint) g_rand_int_range (random, 0, (int) chats->len);
      g_autoptr (GString) text = g_string_new (NULL);

      for (guint n = repeats[g_rand_int_range (random, 0, G_N_ELEMENTS (repeats))]; n > 0; n--)
        g_string_append_printf (text, "<秘密 secret %02u>", number);
      add (store, chats->pdata[number], TALLY_EVENT_QUESTION, text->str);
    }

  for (guint i = 0; i < chats->len; i++)
    {
      g_autofree char *secret = g_strdup_printf ("秘密 secret %02u", i);

      g_assert_true (holds (DATABASE, secret) || holds (DATABASE "-wal", secret));
      g_assert_true (tally_store_delete_conversation (
          store, tally_conversation_get_id (chats->pdata[i]), NULL));
      g_assert_true (tally_sweep (".", NULL));
      g_assert_false (holds (DATABASE, secret) || holds (DATABASE "-wal", secret));
    }
}

static gboolean
has_folder (TallyConversation *chat)
{
  return g_file_test (tally_conversation_get_folder (chat), G_FILE_TEST_EXISTS);
}

static void
test_only_noted_folders_are_swept (void)
{
  g_autoptr (TallyStore) store = tally_store_open (".", NULL);
  g_autoptr (TallyConversation) deleted = add_chat (store, "one", "1");
  g_autoptr (TallyConversation) kept = add_chat (store, "two", "2");
  g_autoptr (TallyConversation) starting = tally_store_new_conversation (store, "agent");
  g_autoptr (TallyEvent) late = tally_event_new (TALLY_EVENT_ANSWER, "s:text", "late", NULL);
  g_autoptr (sqlite3) crashed = tally_database_connect (DATABASE, NULL);
  const char *id = tally_conversation_get_id (deleted);

  g_assert_true (tally_make_folder (tally_conversation_get_folder (deleted), NULL));
  g_assert_true (tally_make_folder (tally_conversation_get_folder (kept), NULL));
  g_assert_true (tally_make_folder (tally_conversation_get_folder (starting), NULL));
  g_assert_true (
      tally_database_run (crashed, NULL, "DELETE FROM conversations WHERE id = ?", "s", id));
  g_assert_true (tally_database_run (crashed, NULL,
                                     "INSERT INTO deletions VALUES (?, 1), ('..', 0)", "s", id));

  g_object_unref (tally_store_open (".", NULL));
  g_assert_false (has_folder (deleted));
  g_assert_true (has_folder (kept) && has_folder (starting));

  /* The process that still had it open makes another file. */
  g_assert_true (tally_make_folder (tally_conversation_get_folder (deleted), NULL));
  g_assert_false (tally_store_append (store, deleted, late, NULL));
  g_clear_object (&store);
  g_assert_false (has_folder (deleted));
}

static void
write_noise (const char *path, gsize size)
{
  g_autofree char *bytes = g_malloc (size);

  for (gsize i = 0; i < size; i++)
    bytes[i] = (char) g_random_int ();
  g_assert_true (g_file_set_contents (path, bytes, (gssize) size, NULL));
}

static void
test_disk_usage (void)
{
  g_autoptr (TallyStore) store = tally_store_open ("store", NULL);
  g_autoptr (GAsyncResult) result = NULL;
  g_autoptr (JsonObject) plan = json_object_new ();
  g_autofree TallyDiskUsage *usage = NULL;

  g_assert_true (tally_make_folder ("store/conversations/a", NULL));
  g_assert_true (tally_make_folder ("elsewhere", NULL));
  write_noise ("store/conversations/a/original", MEGABYTE);
  write_noise ("elsewhere/model.gguf", (gsize) 2 * MEGABYTE);
  g_assert_no_errno (link ("store/conversations/a/original", "store/conversations/a/input"));
  g_assert_no_errno (symlink ("../../../elsewhere", "store/conversations/a/link"));
  g_assert_no_errno (symlink ("../elsewhere", "store/models"));

  g_assert_true (tally_make_folder ("store/conversations/try", NULL));
  g_assert_true (tally_make_folder ("store/assets", NULL));
  write_noise ("store/conversations/try/chart", MEGABYTE);
  write_noise ("store/assets/table", (gsize) 3 * MEGABYTE);
  g_assert_no_errno (link ("store/assets/table", "store/conversations/try/table"));
  g_assert_true (tally_store_add_run (store, "run", TALLY_RUN_FILE_PREFIX, 0, plan, NULL));
  g_assert_true (tally_store_reset_attempt (store, "run", 0, "try", NULL));

  tally_disk_usage_measure_async (store, NULL, keep_result_cb, &result);
  tally_finish_background_work ();
  usage = tally_disk_usage_measure_finish (result, NULL);
  g_assert_cmpuint (usage->chats_bytes / MEGABYTE, ==, 1);
  g_assert_cmpuint (usage->tests_bytes / MEGABYTE, ==, 4);
  g_assert_cmpuint (usage->models_bytes / MEGABYTE, ==, 2);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  scratch_add_test ("/history/search", test_search);
  g_test_add_func ("/history/spans-cover-what-was-typed", test_spans_cover_what_was_typed);
  scratch_add_test ("/history/a-family-is-one-chat", test_a_family_is_one_chat);
  scratch_add_test ("/history/deleting-leaves-no-trace", test_deleting_leaves_no_trace);
  scratch_add_test ("/history/only-noted-folders-are-swept", test_only_noted_folders_are_swept);
  scratch_add_test ("/history/disk-usage", test_disk_usage);

  return g_test_run ();
}
