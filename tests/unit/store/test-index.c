#include "config.h"

#include "scratch.h"
#include "store/tally-database.h"
#include "store/tally-index.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#define INDEX "data/" TALLY_INDEX_DATABASE
#define N_WRITERS 3

static const char *const handbook[] = {
  "The company refunds taxis when the trip starts before seven.",
  "Sales of the cost centre are listed in the appendix, and the cost of the audit is not.",
  "The cost of sales includes freight and duty, and all packaging that leaves the plant.",
  "A hotel may cost up to 12,000 yen a night. What is more has to be approved.",
  "It is what it is, and it has to be in the report that is due at the end of the month.",
  "The WHO limit for PM2.5 at the Café is 35.",
  "宿泊費の上限は一泊一万二千円とする。",
  "交通費は実費を支給する。タクシーの利用は事前の承認が必要です。",
  "売上は出荷した日に計上する。",
  "経費の締め日は毎月二十日です。これについては経理部に確認してください。",
  "消費税は切り捨てる。",
  "ｶﾞｽ料金とデータの通信費は按\n分する。",
  "りんごとみかんは軽減の対象です。",
  "申し込みは書面で行う。",
  NULL,
};

static char *
dup_key (char letter)
{
  return g_strnfill (64, letter);
}

static gboolean
add_watched (TallyStore *store, char letter, const char *const *texts, const TallyWatch *watch)
{
  g_autoptr (GArray) passages = g_array_new (FALSE, FALSE, sizeof (TallyPassage));
  g_autofree char *key = dup_key (letter);

  for (guint i = 0; texts[i] != NULL; i++)
    g_array_append_vals (passages, &(TallyPassage){ i + 1, "", texts[i] }, 1);

  return tally_index_add (store, key, "{}", passages, watch, NULL);
}

static void
add (TallyStore *store, char letter, const char *const *texts)
{
  g_assert_true (add_watched (store, letter, texts, &(TallyWatch){ 0 }));
}

static JsonArray *
search (TallyStore *store, const char *letters, const char *query, GError **error)
{
  g_autoptr (GHashTable) assets =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) json_object_unref);

  for (const char *p = letters; *p != '\0'; p++)
    g_hash_table_insert (assets, dup_key (*p), tally_json_new ("s:name", (char[]){ *p, 0 }, NULL));

  return tally_index_search (store, assets, query, 5, error);
}

/* The best passage must hold `expected`. With NULL, there must be none. */
static void
assert_finds (TallyStore *store, const char *letters, const char *query, const char *expected)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (JsonArray) found = search (store, letters, query, &error);
  const char *best = tally_json_get_string (tally_json_get_object_at (found, 0), "text");

  g_assert_no_error (error);
  if (expected != NULL ? strstr (best, expected) == NULL : *best != '\0')
    g_test_fail_printf ("“%s” found “%s”", query, best);
}

static void
assert_is_missing (TallyStore *store, const char *letters, const char *query)
{
  g_autoptr (GError) error = NULL;

  g_assert_null (search (store, letters, query, &error));
  g_assert_error (error, TALLY_INDEX_ERROR, TALLY_INDEX_ERROR_MISSING);
}

static void
test_queries (void)
{
  g_autoptr (TallyStore) store = tally_store_open ("data", NULL);
  const char *const cases[][2] = {
    { "Is a taxi refunded?", "taxis" },
    { "cost of sales", "freight" },
    { "What is the most that a hotel may cost?", "hotel" },
    { "12000", "hotel" },
    { "１２，０００", "hotel" },
    { "12", NULL },
    { "What does the WHO say?", "limit" },
    { "Who may say?", "hotel" },
    { "what it is", "due" },
    { "What is the pet policy?", NULL },
    { "ＰＭ 2.5", "limit" },
    { "CAFE", "limit" },
    { "\"freight\" NOT (duty* OR ^text:", "freight" },
    { "", NULL },
    { "\" * -", NULL },
    { "売上", "出荷" },
    { "税", "消費税" },
    { "税はどうしますか", "消費税" },
    { "宿泊の上限について教えてください", "一泊" },
    { "タクシーを使うには何が必要ですか？", "承認" },
    { "売り上げはいつ計上しますか", "出荷" },
    { "締日", "二十日" },
    { "申込", "書面" },
    { "ガス", "料金" },
    { "按分", "料金" },
    { "リンゴ", "軽減" },
    { "みかんはいくらですか", "軽減" },
    { "コンピュータ", NULL },
    { "育児休業について教えてください", NULL },
  };

  add (store, 'a', handbook);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    assert_finds (store, "a", cases[i][0], cases[i][1]);

  add (store, 'b',
       (const char *[]){ "第二条 定義", "第十二条 日当", "第二十条 旅費", "第百五条 改廃", NULL });
  add (store, 'c', (const char *[]){ "第20条 旅費", "第２１条 精算", "第22条 附則", NULL });
  assert_finds (store, "b", "第12条には何とありますか", "日当");
  assert_finds (store, "b", "１０５条", "改廃");
  assert_finds (store, "b", "第2条", "定義");
  assert_finds (store, "c", "第二十一条", "精算");

  add (store, 'd', (const char *[]){ "Ask by e-mail.", "WiFi is free.", "Pay by mail.", NULL });
  assert_finds (store, "d", "emails", "Ask");
  assert_finds (store, "d", "Wi-Fi", "free");
  assert_finds (store, "d", "e-mail", "Ask");
}

static void
test_only_the_given_documents (void)
{
  g_autoptr (TallyStore) store = tally_store_open ("data", NULL);

  add (store, 'a', (const char *[]){ "The rate is 8.", NULL });
  add (store, 'b', (const char *[]){ "The rate, rate, rate is 9.", NULL });
  add (store, 'c', (const char *[]){ "Nothing.", "The new rate is 10.", NULL });
  add (store, 'a', (const char *[]){ "Added twice.", NULL });

  assert_finds (store, "a", "rate twice", "8");
  assert_finds (store, "ac", "9", NULL);
  assert_finds (store, "ac", "new rate", "10");
  assert_finds (store, "", "rate", NULL);
  assert_is_missing (store, "ad", "rate");
}

/* More matches than a search reads, so that the commonest words are given up. */
static void
test_a_rare_word_among_common_ones (void)
{
  g_autoptr (TallyStore) store = tally_store_open ("data", NULL);
  g_autoptr (GString) common = g_string_new (NULL);
  g_autofree const char **texts = g_new0 (const char *, 1001);
  g_autofree char *rare = NULL;

  for (guint i = 0; i < 70; i++)
    g_string_append_printf (common, "%u ", i);
  rare = g_strconcat (common->str, "needle", NULL);
  for (guint i = 0; i < 1000; i++)
    texts[i] = i == 900 ? rare : common->str;

  add (store, 'a', texts);
  assert_finds (store, "a", rare, "needle");
}

static void
append_random (GString *text, GRand *rand, const char *alphabet, guint length)
{
  for (guint i = 0; i < length; i++)
    g_string_append_unichar (
        text, g_utf8_get_char (g_utf8_offset_to_pointer (
                  alphabet, g_rand_int_range (rand, 0, (int) g_utf8_strlen (alphabet, -1)))));
}

static void
test_any_text (void)
{
  const char *noise = "aZé1９.,\"'*():^-+ \n\t売のはアｶﾞー々㍿ﷺ😀\u0301\u00ad한ก";
  g_autoptr (TallyStore) store = tally_store_open ("data", NULL);
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  g_autoptr (GPtrArray) texts = g_ptr_array_new_null_terminated (0, g_free, TRUE);
  g_autoptr (GPtrArray) words = g_ptr_array_new_with_free_func (g_free);

  for (guint i = 0; i < 100; i++)
    {
      GString *text = g_string_new (NULL);
      GString *word = g_string_new (NULL);

      for (guint j = 0; j <= i % 3; j++)
        g_string_append_unichar (word, 0x6000 + 3 * i + j);
      append_random (text, rand, noise, i);
      append_random (g_string_append (text, word->str), rand, noise, 100 - i);
      g_ptr_array_add (texts, g_string_free (text, FALSE));
      g_ptr_array_add (words, g_string_free (word, FALSE));
    }
  add (store, 'a', (const char *const *) texts->pdata);

  for (guint i = 0; i < texts->len; i++)
    {
      g_autoptr (GString) query = g_string_new (i % 2 == 0 ? "\xff" : "");

      assert_finds (store, "a", words->pdata[i], texts->pdata[i]);
      append_random (query, rand, noise, i * i / 5);
      assert_finds (store, "a", query->str, "");
    }
}

static char *
find_in_index (const char *text, char **bytes, gsize *length)
{
  g_assert_true (g_file_get_contents (INDEX, bytes, length, NULL));
  return memmem (*bytes, *length, text, strlen (text));
}

static void
test_damage (void)
{
  g_autoptr (TallyStore) store = tally_store_open ("data", NULL);
  const char *const changes[] = {
    "PRAGMA user_version = 99",
    "DROP TABLE passages",
    "UPDATE passages SET text = replace (text, '12,000', '92,000')",
    "UPDATE terms_data SET block = x'ffffffffffffffff' WHERE id > 10",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (changes); i++)
    {
      sqlite3 *database;

      add (store, 'a', handbook);
      assert_finds (store, "a", "hotel", "12,000");
      sqlite3_open (INDEX, &database);
      g_assert_cmpint (sqlite3_exec (database, changes[i], NULL, NULL, NULL), ==, SQLITE_OK);
      sqlite3_close (database);
      assert_is_missing (store, "a", "hotel");
    }

  add (store, 'a', handbook);
  g_assert_cmpint (truncate (INDEX, 5000), ==, 0);
  assert_is_missing (store, "a", "hotel");
}

static void
test_erasing (void)
{
  g_autoptr (TallyStore) store = tally_store_open ("data", NULL);
  g_autoptr (GHashTable) kept = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autofree char *bytes = NULL;
  gsize length;

  add (store, 'a', (const char *[]){ "Project Zqxjkv is secret.", NULL });
  add (store, 'b', handbook);
  add (store, 'c', (const char *[]){ "The hotel of zqxjkv.", NULL });
  g_hash_table_add (kept, dup_key ('b'));
  tally_index_keep_only (store, kept);

  g_assert_null (find_in_index ("qxjkv", &bytes, &length));
  g_assert_false (g_file_test (INDEX "-wal", G_FILE_TEST_EXISTS));
  assert_is_missing (store, "a", "secret");
  add (store, 'd', (const char *[]){ "In the rows that were freed.", NULL });
  assert_finds (store, "bd", "hotel", "12,000");
  assert_finds (store, "bd", "zqxjkv", NULL);
}

static void
cancel_cb (double fraction, gpointer cancellable)
{
  g_cancellable_cancel (cancellable);
}

static void
crash_cb (double fraction, gpointer data)
{
  if (fraction > 0.5)
    raise (SIGKILL);
}

static void
test_stopping_midway (void)
{
  g_autoptr (TallyStore) store = tally_store_open ("data", NULL);
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  int status;

  add (store, 'a', (const char *[]){ "Kept.", NULL });
  g_assert_false (
      add_watched (store, 'b', handbook, &(TallyWatch){ cancellable, cancel_cb, cancellable }));
  if (fork () == 0)
    _exit (add_watched (store, 'b', handbook, &(TallyWatch){ NULL, crash_cb }));
  wait (&status);
  g_assert_true (WIFSIGNALED (status));

  assert_is_missing (store, "b", "hotel");
  add (store, 'b', handbook);
  assert_finds (store, "ab", "kept", "Kept");
}

static gpointer
write_and_read (gpointer store)
{
  for (const char *letter = "abcdef"; *letter != '\0'; letter++)
    {
      add (store, *letter, handbook);
      assert_finds (store, (char[]){ *letter, 0 }, "hotel", "12,000");
    }

  return NULL;
}

static void
test_at_the_same_time (void)
{
  g_autoptr (TallyStore) store = tally_store_open ("data", NULL);
  GThread *threads[N_WRITERS];
  pid_t child = fork ();
  int status;

  for (guint i = 0; i < N_WRITERS; i++)
    threads[i] = g_thread_new (NULL, write_and_read, store);
  for (guint i = 0; i < N_WRITERS; i++)
    g_thread_join (threads[i]);

  if (child == 0)
    _exit (g_test_failed ());
  wait (&status);
  g_assert_cmpint (status, ==, 0);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  scratch_add_test ("/index/queries", test_queries);
  scratch_add_test ("/index/scope", test_only_the_given_documents);
  scratch_add_test ("/index/common-words", test_a_rare_word_among_common_ones);
  scratch_add_test ("/index/any-text", test_any_text);
  scratch_add_test ("/index/damage", test_damage);
  scratch_add_test ("/index/erasing", test_erasing);
  scratch_add_test ("/index/stopping", test_stopping_midway);
  scratch_add_test ("/index/together", test_at_the_same_time);

  return g_test_run ();
}
