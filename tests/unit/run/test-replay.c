#include "config.h"

#include "base/tally-files.h"
#include "core/tally-tool-spec.h"
#include "run/tally-analyses.h"
#include "run/tally-attachment.h"
#include "run/tally-method.h"
#include "run/tally-replay-plan.h"
#include "scratch.h"

#define SALES "day,shop,n\n2024-01-05,North,1\n2024-01-20,South,2\n"
#define OWNERS "shop,owner\nNorth,A\nSouth,B\n"

static const TallyWatch unwatched = { 0 };

static void
add (TallyConversation *chat, TallyEvent *new_event)
{
  g_autoptr (TallyEvent) event = new_event;

  tally_conversation_append (chat, event);
}

static GFile *
write_file (const char *name, const char *text)
{
  g_assert_true (g_file_set_contents (name, text, -1, NULL));

  return g_file_new_for_path (name);
}

/* `choices` is JSON, or NULL. */
static void
attach (TallyConversation *chat, const char *name, const char *text, const char *choices)
{
  g_autoptr (JsonObject) fields = tally_json_new ("s:name", name, "s:use", TALLY_USE_CODE, NULL);
  g_autoptr (JsonObject) chosen = tally_json_parse_object (choices ?: "{}", -1, NULL);
  g_autoptr (GFile) file = write_file (name, text);

  g_assert_true (tally_attachment_import (fields, file, tally_conversation_get_folder (chat),
                                          &unwatched, NULL));
  g_assert_true (tally_attachment_reread (fields, "", chosen, tally_conversation_get_folder (chat),
                                          &unwatched, NULL));
  add (chat, tally_event_new_full (TALLY_EVENT_ATTACHMENT, 0, fields));
}

static TallyConversation *
start_chat (void)
{
  g_autofree char *folder = g_canonicalize_filename ("old", NULL);
  TallyConversation *chat = tally_conversation_new ("id", "agent", folder);

  add (chat, tally_event_new (TALLY_EVENT_QUESTION, "s:text", "How much?", NULL));
  return chat;
}

static void
add_step (TallyConversation *chat, const char *tool, const char *code, const char *state)
{
  add (chat, tally_event_new (TALLY_EVENT_CALL, "s:tool", tool, "o:arguments",
                              tally_json_new ("s:code", code, NULL), NULL));
  add (chat, tally_event_new (TALLY_EVENT_RESULT, "s:status", TALLY_STATUS_OK, "o:state",
                              tally_json_parse_object (state, -1, NULL), NULL));
}

static void
run_code (TallyConversation *chat, const char *code)
{
  add_step (chat, TALLY_TOOL_RUN_PYTHON, code, "{}");
}

/* Takes names and texts, up to a NULL. Gives the refusal, or else the notices and attachments. */
static char *
plan (JsonObject *method, const char *const *contents)
{
  g_autoptr (GPtrArray) files = g_ptr_array_new_with_free_func (g_object_unref);
  g_autoptr (JsonObject) copy = tally_json_copy (method);
  g_autoptr (GPtrArray) events = NULL;
  g_autoptr (GError) error = NULL;
  g_autofree char *folder = g_canonicalize_filename ("new", NULL);
  GString *text = g_string_new (NULL);

  for (; *contents != NULL; contents += 2)
    g_ptr_array_add (files, write_file (contents[0], contents[1]));

  events = tally_replay_plan (copy, files, folder, &unwatched, &error);
  if (events == NULL)
    g_string_printf (text, "Refused: %s", error->message);
  for (guint i = 0; events != NULL && i < events->len; i++)
    g_string_append_printf (text, "%s\n", tally_event_get_string (events->pdata[i], "text"));

  return g_string_free (text, FALSE);
}

#define assert_plan(method, pattern, ...)                                                          \
  G_STMT_START                                                                                     \
  {                                                                                                \
    g_autofree char *text = plan ((method), (const char *[]){ __VA_ARGS__, NULL });                \
                                                                                                   \
    if (!g_pattern_match_simple ((pattern), text))                                                 \
      g_assert_cmpstr (text, ==, (pattern));                                                       \
  }                                                                                                \
  G_STMT_END

static void
test_differences (void)
{
  static const char *const later = "day,shop,n\n2024-02-05,North,1.5\n2024-02-20,West,3\n";
  static const char *const cases[][3] = {
    { "df[df.day >= '2024-1-1']", later, "*look for “2024-01”, which the column “day”*" },
    { "df[df['day'].dt.month == 1]", later, "*look for “month == 1”*" },
    { "df.query(\"shop == 'South'\")", later, "*look for “South”, which the column “shop”*" },
    { "df.shop.str.contains('Sou')", later, "*look for “Sou”*" },
    { "df[df['n'] == 2]", later, "*look for “2”, which the column “n”*" },
    { "# 'South'\ndf[df.day.dt.year == 2024].n, df.shop == 'North'", later, "*“a.csv”.\n\n" },
    { "df.n", "shop,day,n\nNorth,2024-02-05,1\n", "*another order*" },
    { "df.shop.n()", "shop\nNorth\nWest\n", "Attached*do not name: “day”, “n”.*" },
    { "df.query('n > 1')", "day,shop\n2024-02-05,North\n", "Refused*steps use: “n”.*" },
    { "df['day']", "day,shop,n\nsoon,North,1\n", "Refused*“day” (dates → text)*" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (TallyConversation) chat = start_chat ();
      g_autoptr (JsonObject) method = NULL;

      attach (chat, "a.csv", SALES, NULL);
      run_code (chat, cases[i][0]);
      method = tally_method_new (chat, NULL);
      assert_plan (method, cases[i][2], "b.csv", cases[i][1]);
    }
}

static void
test_choices (void)
{
  g_autoptr (TallyConversation) chat = start_chat ();
  g_autoptr (JsonObject) method = NULL;

  attach (chat, "a.csv", "day,code\n01/02/2024,10\n03/04/2024,20\n",
          "{\"date_order\":\"dmy\",\"types\":{\"code\":\"text\"}}");
  run_code (chat, "df.day");
  method = tally_method_new (chat, NULL);

  assert_plan (method, "*2024-06-05*“a.csv”.\n\n", "b.csv",
               "day,code\n05/06/2024,1\n07/08/2024,2\n");
  assert_plan (method, "*2024-06-05*do not suit*", "b.csv", "day,x\n05/06/2024,1\n07/08/2024,2\n");
}

static void
keep_result_cb (GObject *source, GAsyncResult *result, gpointer slot)
{
  *(GAsyncResult **) slot = g_object_ref (result);
}

static gboolean
keep (TallyStore *store, TallyConversation *chat, const char *name)
{
  g_autoptr (JsonObject) method = tally_method_new (chat, NULL);
  g_autoptr (GAsyncResult) result = NULL;

  tally_analyses_keep_async (store, method, name, keep_result_cb, &result);
  while (result == NULL)
    g_main_context_iteration (NULL, TRUE);

  return tally_analyses_keep_finish (result, NULL);
}

static void
test_several_files (void)
{
  g_autoptr (TallyStore) store = tally_store_open ("store", NULL);
  g_autoptr (TallyConversation) chat = start_chat ();
  g_autoptr (JsonObject) method = NULL;
  g_autoptr (GPtrArray) kept = NULL;

  attach (chat, "jan.csv", SALES, NULL);
  attach (chat, "feb.csv", SALES, NULL);
  attach (chat, "owners.csv", OWNERS, NULL);
  run_code (chat, "tables['jan.csv'].merge(df)[lambda t: t.shop == 'South']");
  g_assert_true (keep (store, chat, "Monthly"));
  g_assert_false (keep (store, chat, " monthly "));
  g_assert_true (tally_remove_tree ("old", NULL));
  method = tally_analyses_load (store, "MONTHLY", NULL);

  assert_plan (method,
               "*“feb (2).csv” takes the place of the earlier “jan.csv”.\n"
               "“mar.csv” takes the place of the earlier “feb.csv”.\n"
               "No new file was given for “owners.csv”*",
               "feb.csv", SALES, "mar.csv", SALES);
  assert_plan (method, "*“jan.csv” takes the place of the earlier “jan.csv”.*", "feb.csv", SALES,
               "jan.csv", SALES);
  assert_plan (method, "*“x.csv” takes the place of the earlier “owners.csv”.*look for “South”*",
               "x.csv", "shop,owner\nNorth,A\nWest,C\n");
  assert_plan (method, "Refused*3 files*", "1", SALES, "2", SALES, "3", SALES, "4", SALES);

  kept = tally_store_list_analyses (store, NULL);
  g_assert_true (tally_store_delete_analysis (store, ((TallyAnalysis *) kept->pdata[0])->id, NULL));
  g_assert_false (g_file_test (tally_json_get_string (method, "folder"), G_FILE_TEST_EXISTS));
}

static void
add_chart (TallyConversation *chat, const char *path, const char *replaced)
{
  JsonArray *replaces = json_array_new ();

  json_array_add_string_element (replaces, replaced);
  add (chat, tally_event_new (TALLY_EVENT_FILE, "b:chart", TRUE, "s:path", path, "a:replaces",
                              replaces, NULL));
}

static void
test_chosen_steps (void)
{
  g_autoptr (TallyConversation) chat = start_chat ();
  g_autoptr (JsonObject) method = NULL;
  g_autofree char *code = NULL;

  attach (chat, "a.csv", SALES, NULL);
  g_assert_null (tally_method_new (chat, NULL));

  add_step (chat, "send_order", "ordered", "{}");
  add_step (chat, TALLY_TOOL_RUN_PYTHON, "needed_draft", "{\"variables\":{\"x\":\"1\"}}");
  add_chart (chat, "first", "");
  add_step (chat, TALLY_TOOL_RUN_PYTHON, "mere_draft", "{\"variables\":{\"y\":\"1\"}}");
  add_chart (chat, "second", "first");
  add_step (chat, TALLY_TOOL_RUN_PYTHON, "cleaning_draft", "{\"alters\":[\"x\"]}");
  add_chart (chat, "third", "second");
  add_step (chat, TALLY_TOOL_RUN_PYTHON, "final", "{\"needs\":[\"x\"],\"forgotten\":[\"df\"]}");
  add_chart (chat, "fourth", "third");

  method = tally_method_new (chat, NULL);
  code = g_strstrip (tally_method_dup_code (method));
  g_assert_cmpstr (code, ==, "needed_draft\ncleaning_draft\nglobals().pop('df', None)\nfinal");
}

static void
test_copied_numbers (void)
{
  static const char *const cases[][3] = {
    { "合計 660.0", "df.n.max() / 660, 660", "*step 2 has figures*: 660. They*" },
    { "12,345 and 0.125", "x = [12_345, .5, 0.1250]", "*: 12345, 0.125. They*" },
    { "110\n220", "sum([110,220])", "*: 110, 220. They*" },
    { "66 100 2024-01-05 150 777 661", "# 661\nf(66 * 100, 2024, 777, 6610, dpi=150)",
      "*“a.csv”.\n\n\n" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (TallyConversation) chat = start_chat ();
      g_autoptr (JsonObject) method = NULL;

      attach (chat, "a.csv", SALES, NULL);
      run_code (chat, "limit = 777");
      json_object_set_string_member (
          tally_event_get_fields (tally_conversation_get_last (chat, TALLY_EVENT_RESULT)), "output",
          cases[i][0]);
      run_code (chat, cases[i][1]);
      method = tally_method_new (chat, NULL);
      assert_plan (method, cases[i][2], "b.csv", SALES);
    }
}

static void
look_up (TallyConversation *chat, const char *function, const char *json)
{
  g_autoptr (GDateTime) noon = g_date_time_new_local (2024, 3, 1, 12, 0, 0);
  g_autoptr (JsonObject) fields = tally_json_parse_object (json, -1, NULL);

  json_object_set_string_member (fields, "status", TALLY_STATUS_OK);
  add (chat, tally_event_new (TALLY_EVENT_CALL, "s:tool", "other", "s:function", function, NULL));
  add (chat, tally_event_new_full (TALLY_EVENT_RESULT, g_date_time_to_unix (noon) * G_USEC_PER_SEC,
                                   fields));
}

static void
kept_cb (GObject *source, GAsyncResult *result, gpointer is_kept)
{
  g_assert_true (tally_analyses_keep_finish (result, NULL));
  *(gboolean *) is_kept = TRUE;
}

static void
test_kept_lookups (void)
{
  g_autoptr (TallyStore) store = tally_store_open ("store", NULL);
  g_autoptr (TallyConversation) chat = start_chat ();
  g_autoptr (JsonObject) method = NULL, kept = NULL;
  gboolean is_kept = FALSE;

  attach (chat, "a.csv", SALES, NULL);
  g_object_unref (write_file ("old/reply", "{}"));
  look_up (chat, NULL, "{\"passages\":[{\"text\":\"Orders over 25,000 yen count.\"}]}");
  look_up (chat, "unused", "{\"input\":{\"name\":\"unused-1.json\",\"path\":\"gone\"}}");
  look_up (chat, "rate", "{\"input\":{\"name\":\"rate-1.csv\",\"path\":\"reply\"}}");
  run_code (chat, "df[df.n > 25000]");
  run_code (chat, "open('input/rate-1.csv')");
  method = tally_method_new (chat, NULL);
  tally_analyses_keep_async (store, method, "Kept", kept_cb, &is_kept);
  while (!is_kept)
    g_main_context_iteration (NULL, TRUE);

  g_assert_true (tally_remove_tree ("old", NULL));
  kept = tally_analyses_load (store, "Kept", NULL);
  assert_plan (kept,
               "*“rate-1 (2).csv” takes the place*dates back to 2024-03-01.\n"
               "The code of step 1 has figures that came from a function or a document*: 25000. *\n"
               "Step 2 uses the result that the function “rate” gave on 2024-03-01.*",
               "rate-1.csv", SALES);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  scratch_add_test ("/replay/differences", test_differences);
  scratch_add_test ("/replay/choices", test_choices);
  scratch_add_test ("/replay/several-files", test_several_files);
  scratch_add_test ("/replay/chosen-steps", test_chosen_steps);
  scratch_add_test ("/replay/copied-numbers", test_copied_numbers);
  scratch_add_test ("/replay/kept-lookups", test_kept_lookups);
  return g_test_run ();
}
