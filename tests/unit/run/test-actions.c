#include "config.h"

#include "../net/loopback.h"
#include "../scratch.h"
#include "core/tally-missed-calls.h"
#include "core/tally-sent-calls.h"
#include "tools/tally-action-secrets.h"
#include "tools/tally-actions.h"
#include "tools/tally-http-executor.h"
#include "tools/tally-tool.h"
#include "turns.h"

#define TOKEN "synthetic-token"

typedef struct
{
  SoupServer *server;
  guint n_requests;
  /* The server cancels it, in place of an answer. */
  GCancellable *stop;

  TallyActionGroup *group;
  TallyAgent *agent;
  TallyConversation *conversation;
  TallyConsent *consent;
  GPtrArray *tools;
} Scene;

/* Answers with the key that it got. */
static void
serve_cb (SoupServer *server,
          SoupServerMessage *message,
          const char *path,
          GHashTable *query,
          gpointer user_data)
{
  Scene *scene = user_data;
  const char *key = soup_message_headers_get_one (soup_server_message_get_request_headers (message),
                                                  "Authorization");

  scene->n_requests++;
  g_cancellable_cancel (scene->stop);
  if (scene->stop != NULL)
    loopback_respond_raw (message, "");
  else
    loopback_respond (message, SOUP_STATUS_OK, key ?: "150");
}

static TallyActionGroup *
new_group (const char *name, const char *const *functions)
{
  TallyActionGroup *group = tally_action_group_new (TALLY_EXECUTOR_URL);

  g_free (group->name);
  g_free (group->target);
  group->name = g_strdup (name);
  group->target = g_strdup ("https://functions.invalid");
  for (; *functions != NULL; functions++)
    g_ptr_array_add (group->functions, tally_function_new (*functions, ""));

  return group;
}

static void
set_groups (TallyAgent *agent, TallyActionGroup **groups)
{
  g_autoptr (JsonArray) list = json_array_new ();

  for (; *groups != NULL; groups++)
    json_array_add_object_element (list, tally_action_group_to_fields (*groups));
  g_object_set (agent, "action-groups", list, NULL);
}

static void
scene_begin (Scene *scene, gboolean needs_consent)
{
  TallyFunction *function;

  scene->server = loopback_new (serve_cb, scene);
  scene->group = new_group ("rates", (const char *const[]){ "rate", NULL });
  g_free (scene->group->target);
  scene->group->target = loopback_dup_url (scene->server, "/");
  function = scene->group->functions->pdata[0];
  function->needs_consent = needs_consent;
  tally_function_add_parameter (function, "days", "", TALLY_PARAMETER_INTEGER, TRUE);

  scene->agent = tally_agent_new ("Synthetic");
  scene->conversation = tally_conversation_new ("chat", "agent", ".");
  scene->consent = tally_consent_new ();
  scene->tools = g_ptr_array_new_with_free_func (g_object_unref);
  ADD (scene->conversation, TALLY_EVENT_QUESTION, "s:text", "How much?");
  tally_consent_set_policy (scene->consent, TALLY_CONSENT_ASK);
}

static void
scene_clear (Scene *scene)
{
  loopback_close (scene->server);
  g_ptr_array_unref (scene->tools);
  tally_action_group_free (scene->group);
  g_object_unref (scene->agent);
  g_object_unref (scene->conversation);
  g_object_unref (scene->consent);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Scene, scene_clear)

static TallyEvent *
add_call (Scene *scene, JsonObject *arguments)
{
  g_autoptr (JsonObject) fields = tally_json_new ("o:arguments", json_object_ref (arguments), NULL);

  if (scene->tools->len == 0)
    {
      set_groups (scene->agent, (TallyActionGroup *[]){ scene->group, NULL });
      tally_actions_add_tools (scene->tools, scene->agent, scene->conversation, scene->consent);
    }

  tally_tool_annotate (scene->tools->pdata[0], fields);
  turns_add (scene->conversation, tally_event_new_full (TALLY_EVENT_CALL, 0, fields));

  return tally_conversation_get_last (scene->conversation, TALLY_EVENT_CALL);
}

typedef enum
{
  UNASKED,
  ALLOW,
  ALLOW_LATE,
  DECLINE,
  STOP,
} Answer;

static void
waited_cb (gpointer flag)
{
  *(gboolean *) flag = TRUE;
}

/* Calls as the loop does, and asserts that the user is asked unless UNASKED. */
static TallyEvent *
call (Scene *scene, const char *days, Answer answer, const char *status)
{
  g_autoptr (JsonObject) arguments = tally_json_new ("s:days", days, NULL);
  TallyEvent *event = add_call (scene, arguments);
  g_autoptr (GAsyncResult) result = NULL;
  g_autoptr (GPtrArray) events = NULL;
  gboolean waited = answer != ALLOW_LATE;

  tally_tool_call_async (scene->tools->pdata[0], arguments, scene->stop, keep_result_cb, &result);
  g_assert_true (tally_consent_get_pending (scene->consent) == (answer != UNASKED ? event : NULL));

  if (!waited)
    g_timeout_add_once (scene->group->timeout_s * 1000 + 100, waited_cb, &waited);
  while (!waited)
    g_main_context_iteration (NULL, TRUE);

  if (answer == STOP)
    g_cancellable_cancel (scene->stop);
  else
    tally_consent_answer (scene->consent, event, answer != DECLINE);

  events = tally_tool_call_finish (scene->tools->pdata[0], wait_for_result (&result), NULL);
  g_clear_object (&scene->stop);
  g_assert_cmpstr (tally_event_get_string (events->pdata[0], "status"), ==, status);
  tally_conversation_append (scene->conversation, events->pdata[0]);

  return events->pdata[0];
}

static void
test_consent (void)
{
  g_auto (Scene) scene = { 0 };
  TallyEvent *shown;

  scene_begin (&scene, TRUE);
  call (&scene, "many", UNASKED, TALLY_STATUS_ERROR);
  call (&scene, "5", DECLINE, TALLY_STATUS_DECLINED);
  call (&scene, "5.0", UNASKED, TALLY_STATUS_DECLINED);
  shown = tally_conversation_get_last (scene.conversation, TALLY_EVENT_CALL);
  g_assert_cmpint (tally_json_get_int (
                       tally_json_get_object (tally_event_get_fields (shown), "arguments"), "days"),
                   ==, 5);
  g_assert_cmpstr (tally_event_get_string (shown, "destination"), ==, scene.group->target);

  scene.stop = g_cancellable_new ();
  g_assert_false (
      tally_event_get_boolean (call (&scene, "6", STOP, TALLY_STATUS_STOPPED), "uncertain"));
  g_assert_cmpuint (scene.n_requests, ==, 0);

  call (&scene, "6", ALLOW, TALLY_STATUS_OK);
  ADD (scene.conversation, TALLY_EVENT_QUESTION, "s:text", "Go on after all");
  call (&scene, "5", ALLOW, TALLY_STATUS_OK);
  g_assert_cmpuint (scene.n_requests, ==, 2);
}

static void
test_waiting_takes_no_time (void)
{
  g_auto (Scene) scene = { 0 };

  scene_begin (&scene, TRUE);
  scene.group->timeout_s = 2;
  call (&scene, "5", ALLOW_LATE, TALLY_STATUS_OK);
}

static void
test_unknown_outcome (void)
{
  g_auto (Scene) scene = { 0 };
  g_autoptr (JsonObject) cut_by_crash = tally_json_new ("i:days", (gint64) 7, NULL);

  scene_begin (&scene, FALSE);
  scene.stop = g_cancellable_new ();
  g_assert_nonnull (
      strstr (tally_event_get_string (call (&scene, "5", UNASKED, TALLY_STATUS_STOPPED), "error"),
              "may have taken effect"));
  add_call (&scene, cut_by_crash);

  call (&scene, "6", UNASKED, TALLY_STATUS_OK);
  call (&scene, "6", UNASKED, TALLY_STATUS_OK);
  call (&scene, "5", DECLINE, TALLY_STATUS_DECLINED);
  call (&scene, "7", ALLOW, TALLY_STATUS_OK);
  g_assert_cmpuint (scene.n_requests, ==, 4);
}

/* Asks the question at `position` again. Its earlier turn stays, but counts for nothing. */
static guint
ask_again (Scene *scene, guint position)
{
  g_autoptr (JsonObject) fields = json_object_new ();

  tally_sent_calls_hand_on (scene->conversation, position, fields);
  turns_add (scene->conversation, tally_event_new_full (TALLY_EVENT_QUESTION, 0, fields));

  return tally_conversation_get_length (scene->conversation) - 1;
}

static void
test_revised_turn (void)
{
  g_auto (Scene) scene = { 0 };
  guint second;

  scene_begin (&scene, FALSE);
  call (&scene, "5", UNASKED, TALLY_STATUS_OK);

  second = ask_again (&scene, 0);
  call (&scene, "6", UNASKED, TALLY_STATUS_OK);

  ask_again (&scene, second);
  call (&scene, "5", DECLINE, TALLY_STATUS_DECLINED);
  call (&scene, "6", ALLOW, TALLY_STATUS_OK);
  g_assert_true (tally_call_may_repeat (
      scene.conversation, tally_conversation_get_last (scene.conversation, TALLY_EVENT_CALL)));

  ADD (scene.conversation, TALLY_EVENT_QUESTION, "s:text", "And now?");
  call (&scene, "5", UNASKED, TALLY_STATUS_OK);
  g_assert_cmpuint (scene.n_requests, ==, 4);
}

static void
test_stored_replies (void)
{
  g_auto (Scene) scene = { 0 };
  g_autofree char *content = NULL;
  TallyEvent *result;
  JsonObject *input;

  scene_begin (&scene, FALSE);
  g_object_set (scene.agent, "code-interpreter", FALSE, NULL);
  ADD (scene.conversation, TALLY_EVENT_ATTACHMENT, "s:name", "Rate-2.json");
  call (&scene, "5", UNASKED, TALLY_STATUS_OK);
  result = call (&scene, "6", UNASKED, TALLY_STATUS_OK);

  input = tally_json_get_object (tally_event_get_fields (result), "input");
  g_assert_cmpstr (tally_json_get_string (input, "name"), ==, "rate-3.json");
  g_assert_cmpint (tally_json_get_int (input, "size"), ==, 3);
  g_assert_true (g_file_get_contents (tally_json_get_string (input, "path"), &content, NULL, NULL));
  g_assert_cmpstr (content, ==, "150");
  g_assert_cmpstr (tally_event_get_string (result, "text"), ==, "150");
}

static void
assert_tried (Scene *scene, const char *output)
{
  g_autoptr (JsonObject) arguments = tally_json_new ("s:days", "5", NULL);
  g_autoptr (GAsyncResult) result = NULL;
  g_autoptr (TallyEvent) event = NULL;

  tally_actions_try_async (scene->agent, scene->group, scene->group->functions->pdata[0], arguments,
                           NULL, keep_result_cb, &result);
  event = tally_actions_try_finish (wait_for_result (&result));
  g_assert_cmpstr (tally_event_get_string (event, "output"), ==, output);
}

static void
test_token (void)
{
  g_auto (Scene) scene = { 0 };
  g_auto (Scene) elsewhere = { 0 };
  g_autoptr (GAsyncResult) stored = NULL;
  g_autoptr (GAsyncResult) forgotten = NULL;

  scene_begin (&scene, TRUE);
  scene_begin (&elsewhere, TRUE);
  tally_action_secret_store_async (scene.group, NULL, TOKEN, NULL, keep_result_cb, &stored);
  wait_for_result (&stored);

  assert_tried (&scene, "Bearer [secret]");
  assert_tried (&elsewhere, "150");

  tally_action_secret_store_async (scene.group, NULL, "", NULL, keep_result_cb, &forgotten);
  wait_for_result (&forgotten);
  assert_tried (&scene, "150");
}

static void
test_names (void)
{
  g_autofree char *long_a = g_strnfill (70, 'a');
  g_autofree char *long_b = g_strnfill (71, 'a');
  g_autoptr (TallyActionGroup) a = new_group (
      "a", (const char *const[]){ "own", "both", "run_python", "x.y", "py", long_a, long_b, NULL });
  g_autoptr (TallyActionGroup) b = new_group ("b", (const char *const[]){ "both", "a__x_y", NULL });
  g_autoptr (TallyActionGroup) off = new_group ("off", (const char *const[]){ "own", NULL });
  g_autoptr (TallyAgent) agent = tally_agent_new ("Synthetic");
  g_autoptr (GPtrArray) tools = g_ptr_array_new_with_free_func (g_object_unref);
  g_autoptr (GString) names = g_string_new (NULL);
  g_autofree char *expected = g_strdup_printf (
      "own a__both a__run_python a__x_y_2 a__py a__%.61s a__%.59s_2 b__both a__x_y ", long_a,
      long_a);

  off->enabled = FALSE;
  set_groups (agent, (TallyActionGroup *[]){ a, off, b, NULL });
  tally_actions_add_tools (tools, agent, NULL, NULL);
  for (guint i = 0; i < tools->len; i++)
    g_string_append_printf (names, "%s ", tally_tool_get_spec (tools->pdata[i])->name);

  g_assert_cmpstr (names->str, ==, expected);
  g_assert_true (tally_tools_find (tools, "a__own") == tools->pdata[0]);
}

static void
test_lambda_address (void)
{
  g_autofree char *url =
      tally_lambda_dup_url ("arn:aws-cn:lambda:cn-north-1:123456789012:function:f:$LATEST");

  g_assert_cmpstr (
      url, ==,
      "https://lambda.cn-north-1.amazonaws.com.cn/2015-03-31/functions/"
      "arn%3Aaws-cn%3Alambda%3Acn-north-1%3A123456789012%3Afunction%3Af%3A%24LATEST/invocations");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_unsetenv ("AWS_ENDPOINT_URL_LAMBDA");
  g_unsetenv ("AWS_ENDPOINT_URL");

  scratch_add_test ("/actions/consent", test_consent);
  scratch_add_test ("/actions/waiting-takes-no-time", test_waiting_takes_no_time);
  scratch_add_test ("/actions/unknown-outcome", test_unknown_outcome);
  scratch_add_test ("/actions/revised-turn", test_revised_turn);
  scratch_add_test ("/actions/stored-replies", test_stored_replies);
  g_test_add_func ("/actions/token", test_token);
  g_test_add_func ("/actions/names", test_names);
  g_test_add_func ("/actions/lambda-address", test_lambda_address);

  return run_tests_in_own_home ();
}
