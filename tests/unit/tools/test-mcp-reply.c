#include "config.h"

#include "tools/tally-mcp-lines.h"
#include "tools/tally-mcp-reply.h"

#define N_ROUNDS 500
#define MAX_LINE_BYTES 4000
#define TEXT(text) "{'type':'text','text':'" text "'}"

static char *
new_noise (GRand *rand)
{
  const char *const pieces[] = { "{", "}", "[",  "]",       "\"", "\\", ":",
                                 ",", " ", "id", "\"id\":", "円", "\r", "\n" };
  GString *text = g_string_new (NULL);

  for (int n = g_rand_int_range (rand, 0, 20); n > 0; n--)
    g_string_append (text, pieces[g_rand_int_range (rand, 0, G_N_ELEMENTS (pieces))]);

  return g_string_free (text, FALSE);
}

static JsonObject *
new_message (GRand *rand, int depth)
{
  g_autofree char *name = new_noise (rand);
  g_autofree char *value = new_noise (rand);
  JsonObject *message = json_object_new ();

  json_object_set_string_member (message, name, value);
  if (depth > 0)
    json_object_set_object_member (message, "result", new_message (rand, depth - 1));
  json_object_set_int_member (message, "id", depth);

  return message;
}

/* However a stream is cut, and whatever is printed between them, the same messages come out. */
static void
test_framing (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (20);

  for (int round = 0; round < N_ROUNDS; round++)
    {
      g_autoptr (GString) stream = g_string_new (g_rand_boolean (rand) ? "\xef\xbb\xbf" : "");
      g_autoptr (GString) partial = g_string_new (NULL);
      g_autoptr (GPtrArray) sent = g_ptr_array_new_with_free_func (g_free);
      g_autoptr (GPtrArray) lines = g_ptr_array_new_with_free_func (g_free);

      for (int depth = 0; depth < 4; depth++)
        {
          g_autoptr (JsonObject) message = new_message (rand, depth);
          g_autofree char *noise = new_noise (rand);
          char *line = tally_json_to_string (message, FALSE);

          g_ptr_array_add (sent, line);
          g_string_append_printf (stream, "%s%s\nlog: %s\n", line,
                                  g_rand_boolean (rand) ? "\r" : "",
                                  g_strdelimit (noise, "\n", ' '));
        }

      for (gsize start = 0, length; start < stream->len; start += length)
        {
          length = g_rand_int_range (rand, 1, 200);
          length = MIN (length, stream->len - start);
          g_assert_true (
              tally_mcp_lines_feed (partial, stream->str + start, length, MAX_LINE_BYTES, lines));
        }

      g_assert_cmpuint (lines->len, ==, sent->len);
      for (guint i = 0; i < lines->len; i++)
        g_assert_cmpstr (lines->pdata[i], ==, sent->pdata[i]);
    }
}

static void
test_limit (void)
{
  g_autoptr (GString) partial = g_string_new (NULL);
  g_autoptr (GPtrArray) lines = g_ptr_array_new_with_free_func (g_free);

  g_assert_true (tally_mcp_lines_feed (partial, "{12}\n{123", 9, 4, lines));
  g_assert_false (tally_mcp_lines_feed (partial, "}\n", 2, 4, lines));
  g_assert_cmpuint (lines->len, ==, 1);
  g_assert_cmpuint (partial->len, <=, 4);
}

/* It finds what a parser finds, and stays within a text that is cut anywhere. */
static void
test_raw_members (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (21);

  for (int round = 0; round < N_ROUNDS; round++)
    {
      g_autoptr (JsonObject) message = new_message (rand, 3);
      g_autofree char *text = tally_json_to_string (message, g_rand_boolean (rand));
      g_autofree char *cut = g_strndup (text, g_rand_int_range (rand, 0, (int) strlen (text)));
      g_autofree char *id = tally_mcp_dup_raw_member (text, "id");
      g_autofree char *raw = tally_mcp_dup_raw_member (text, "result");
      g_autoptr (JsonObject) result = tally_json_parse_object (raw, -1, NULL);

      g_assert_cmpstr (id, ==, "3");
      g_assert_true (json_object_equal (result, tally_json_get_object (message, "result")));
      g_assert_null (tally_mcp_dup_raw_member (cut, "absent"));
    }
}

static void
test_bodies (void)
{
  static const struct
  {
    const char *result, *body;
  } cases[] = {
    { "'content':[" TEXT ("one") "," TEXT ("two") "]", "one\ntwo" },
    { "'content':[" TEXT ("{}") "," TEXT ("{ }") "]", "[{},\n{ }]" },
    { "'content':[" TEXT ("1\\u00002 \\ud83d3 \\u5186") "]", "1\ufffd2 \ufffd3 円" },
    { "'content':[],'structuredContent':null", "" },
    { "'structuredContent': {'id':123456789012345678901,'rate':0.10} ,'content':[" TEXT ("ok") "]",
      "{'id':123456789012345678901,'rate':0.10}" },
    { "'content':[" TEXT ("a,b") "],'structuredContent':{'result':'a,b'}", "a,b" },
    { "'structuredContent':{'result':1}", "{'result':1}" },
    { "'content':[" TEXT ("Closed") "],'structuredContent':{},'isError':true", "Closed" },
    { "'content':[{'type':'resource','resource':{'uri':'a:b','text':'inside'}}]", "inside" },
    { "'content':[{'type':'image','mimeType':'image/"
      "png','data':'QUJD'},{'type':'resource','resource':{'uri':'a:b','mimeType':'x/"
      "y','blob':'QUJD'}}]",
      "[Not passed on: image image/png]\n[Not passed on: resource x/y a:b]" },
  };
  char *no_secrets[] = { NULL };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *response =
          g_strdelimit (g_strdup_printf ("{'result':{%s}}", cases[i].result), "'", '"');
      g_autofree char *body = g_strdelimit (g_strdup (cases[i].body), "'", '"');
      g_autoptr (JsonObject) reply = tally_mcp_read_call (response, no_secrets, NULL);

      g_assert_nonnull (reply);
      g_assert_cmpstr (tally_json_get_string (reply, "body"), ==, body);
      g_assert_cmpint (tally_json_get_boolean (reply, "failed"), ==,
                       strstr (response, "isError") != NULL);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/mcp/framing", test_framing);
  g_test_add_func ("/mcp/limit", test_limit);
  g_test_add_func ("/mcp/raw-members", test_raw_members);
  g_test_add_func ("/mcp/bodies", test_bodies);

  return g_test_run ();
}
