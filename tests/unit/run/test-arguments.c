#include "config.h"

#include "tools/tally-action-secrets.h"
#include "tools/tally-arguments.h"
#include "tools/tally-function-event.h"
#include "tools/tally-json-escapes.h"

#define N_ROUNDS 2000
#define SCHEMA                                                                                     \
  "{`properties`:{`unit`:{`enum`:[`kg`,1]},`n`:{`type`:[`integer`,`null`]},`any`:{`anyOf`:[{`"     \
  "type`:`integer`}]},"                                                                            \
  "`rows`:{`type`:`array`,`items`:{`type`:`object`,`properties`:{`x`:{`type`:`number`}},`"         \
  "required`:[`x`],`additionalProperties`:false}}}}"

/* The JSON here has backticks for quotes. */
static JsonObject *
parse (const char *text)
{
  g_autofree char *json = g_strdelimit (g_strdup (text), "`", '"');

  return tally_json_parse_object (json, -1, NULL);
}

static TallyFunction *
new_typed_function (void)
{
  TallyFunction *function = tally_function_new ("f", "");

  for (guint type = 0; tally_parameter_types[type] != NULL; type++)
    tally_function_add_parameter (function, tally_parameter_types[type], "", type, FALSE);

  return function;
}

/* `expected` is the arguments that are sent, or part of the error. */
static void
assert_checked (const TallyFunction *function, const char *given, const char *expected)
{
  g_autoptr (JsonObject) arguments = parse (given);
  g_autoptr (GError) error = NULL;
  g_autoptr (JsonObject) checked = tally_arguments_check (function, arguments, &error);
  g_autoptr (JsonNode) node =
      checked != NULL ? json_node_init_object (json_node_alloc (), checked) : NULL;
  g_autofree char *sent =
      checked != NULL ? g_strdelimit (tally_arguments_format_value (node), "\"", '`') : NULL;

  if (error == NULL)
    g_assert_cmpstr (sent, ==, expected);
  else
    g_assert_cmpstr (strstr (error->message, expected) != NULL ? expected : error->message, ==,
                     expected);
}

static void
test_types (void)
{
  static const char *const cases[][2] = {
    { "{`integer`:`5`,`number`:` -0.1 `,`boolean`:`True`}",
      "{`integer`:5,`number`:-0.1,`boolean`:true}" },
    { "{`integer`:5.0,`string`:2024,`array`:`[1,\\`a\\`]`}",
      "{`integer`:5,`string`:`2024`,`array`:[1,`a`]}" },
    { "{`number`:`9007199254740993`,`string`:`0.10`}",
      "{`number`:9007199254740993,`string`:`0.10`}" },
    { "{`number`:1e-8,`array`:[0.3,19.99,`0.10000000000000001`]}",
      "{`number`:1e-08,`array`:[0.3,19.99,`0.10000000000000001`]}" },
    { "{`integer`:null}", "{}" },
    { "{`integer`:5.5}", "type integer" },
    { "{`integer`:1e17}", "type integer" },
    { "{`integer`:`1,000`}", "type integer" },
    { "{`integer`:`010`}", "type integer" },
    { "{`integer`:`99999999999999999999`}", "type integer" },
    { "{`integer`:true}", "type integer" },
    { "{`number`:``}", "type number" },
    { "{`number`:`1e999`}", "type number" },
    { "{`string`:1.10}", "type string" },
    { "{`boolean`:1}", "type boolean" },
    { "{`array`:`a, b`}", "type array" },
    { "{`array`:`[99999999999999999999]`}", "type array" },
    { "{`array`:[1e999]}", "“array[0]”" },
    { "{`strng`:``}", "no parameter “strng”. Use only these: string, number" },
  };
  g_autoptr (TallyFunction) function = new_typed_function ();

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    assert_checked (function, cases[i][0], cases[i][1]);

  tally_function_add_parameter (function, "city", "", TALLY_PARAMETER_STRING, TRUE);
  assert_checked (function, "{`city`:null}", "“city” is required");
  assert_checked (function, "{`number`:`x`}", "type number.\n“city” is required");
}

static void
test_schema (void)
{
  g_autoptr (TallyFunction) function = tally_function_new ("f", "");

  function->input_schema = parse (SCHEMA);
  assert_checked (function, "{`n`:null,`any`:`x`,`other`:1}", "{`n`:null,`any`:`x`,`other`:1}");
  assert_checked (function, "{`unit`:1.0,`rows`:[{`x`:`2`}]}", "{`unit`:1.0,`rows`:[{`x`:2}]}");
  assert_checked (function, "{`unit`:`g`}", "one of these: [\"kg\",1]");
  assert_checked (function, "{`unit`:true}", "one of these");
  assert_checked (function, "{`rows`:[{`x`:1},{}]}", "“rows[1].x” is required");
  assert_checked (function, "{`rows`:[{`x`:1,`y`:1}]}", "no parameter “rows[0].y”");
}

#define PICK(random, list) (list)[g_rand_int_range (random, 0, G_N_ELEMENTS (list))]

static const char *const values[] = {
  "1",     "-2.5",      "3.0",  "`4`",     "`0.1`",     "`false`",
  "true",  "null",      "``",   "`円`",    "[]",        "[`1`,{}]",
  "`[2]`", "{`x`:`1`}", "`{}`", "`array`", "`integer`", "[`number`,`object`]"
};

static JsonObject *
make_object (GRand *random, const char *const names[4])
{
  g_autofree char *text = g_strdup_printf (
      "{`%s`:%s,`%s`:%s}", names[g_rand_int_range (random, 0, 2)], PICK (random, values),
      names[g_rand_int_range (random, 2, 4)], PICK (random, values));

  return parse (text);
}

/* The call event shows checked arguments, and checking leaves what the model wrote as it was. */
static void
test_checking_twice (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (9);
  guint n_accepted = 0;

  for (guint i = 0; i < N_ROUNDS; i++)
    {
      g_autoptr (TallyFunction) function = new_typed_function ();
      g_autoptr (JsonObject) given =
          make_object (random, (const char *const[]){ "string", "number", "integer", "array" });
      g_autoptr (JsonObject) before = tally_json_copy (given);
      g_autoptr (JsonObject) once = NULL;
      g_autoptr (JsonObject) twice = NULL;

      if (i % 2 == 1)
        function->input_schema = tally_json_new (
            "o:properties",
            tally_json_new (
                "o:array",
                make_object (random, (const char *const[]){ "type", "items", "enum", "required" }),
                NULL),
            NULL);

      once = tally_arguments_check (function, given, NULL);
      twice = once != NULL ? tally_arguments_check (function, once, NULL) : NULL;
      g_assert_true (json_object_equal (given, before));
      g_assert_true (once == NULL || (twice != NULL && json_object_equal (once, twice)));
      n_accepted += once != NULL;
    }

  g_assert_cmpuint (n_accepted, >, N_ROUNDS / 4);
}

static void
test_numbers_survive (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (9);

  for (guint i = 0; i < N_ROUNDS; i++)
    {
      double number = g_rand_double_range (random, -1, 1) / g_rand_int_range (random, 1, G_MAXINT32)
                      * (i % 2 == 0 ? 1 : 1e30);
      g_autoptr (JsonNode) node = json_node_init_double (json_node_alloc (), number);
      g_autofree char *text = tally_arguments_format_value (node);

      g_assert_cmpfloat (g_ascii_strtod (text, NULL), ==, number);
    }
}

static void
test_escapes (void)
{
  g_autofree char *plain = tally_json_escapes_resolve (
      "\\u5186 \\ud83d\\ude00 \\\\u5186 \\u0022\\u000a \\u0000\\udc00\\ud800x \\u12");

  g_assert_cmpstr (plain, ==, "円 😀 \\\\u5186 \\u0022\\u000a \ufffd\ufffd\ufffdx \\u12");
}

static void
test_hiding (void)
{
  static const char *const secrets[] = { "ab/cd+ef", "12", NULL };
  static const char *const spellings[] = { "ab/cd+ef", "ab\\/cd+ef", "ab%2Fcd%2Bef",
                                           "ab/cd\\u002Bef" };

  for (gsize i = 0; i < G_N_ELEMENTS (spellings); i++)
    {
      g_autofree char *text = g_strdup_printf ("123 %s.", spellings[i]);
      g_autofree char *hidden = tally_action_secrets_hide (text, secrets);

      g_assert_cmpstr (hidden, ==, "123 [secret].");
    }
}

/* With any piece put anywhere, a response is read or refused, and never gives the secret away. */
static void
test_damaged_responses (void)
{
  static const char *const pieces[] = { "",  "\"", "\\",   "\\u0000", "\\ud800",       "{",
                                        "}", "[",  "null", ",",       "\\udc00\\udc00" };
  static const char whole[] =
      "{\"messageVersion\":\"1.0\",\"response\":{\"functionResponse\":{\"responseBody\":"
      "{\"TEXT\":{\"body\":\"a "
      "synthetic-key\"}}}},\"sessionAttributes\":{\"k\":\"synthetic-key\"}}";
  guint n_read = 0;

  for (int at = 0; at < (int) sizeof whole; at++)
    for (gsize i = 0; i < G_N_ELEMENTS (pieces); i++)
      {
        g_autofree char *text = g_strdup_printf ("%.*s%s%s", at, whole, pieces[i], whole + at);
        g_autoptr (GError) error = NULL;
        g_autoptr (JsonObject) reply = tally_function_response_read (
            text, (const char *const[]){ "synthetic-key", NULL }, &error);
        g_autofree char *said =
            reply != NULL ? tally_json_to_string (reply, FALSE) : g_strdup (error->message);

        g_assert_null (strstr (said, "synthetic-key"));
        g_assert_true (at == 0 || tally_function_response_is_meant (text) || reply == NULL);
        n_read += reply != NULL;
      }

  g_assert_cmpuint (n_read, >=, sizeof whole);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  g_test_add_func ("/arguments/types", test_types);
  g_test_add_func ("/arguments/schema", test_schema);
  g_test_add_func ("/arguments/checking-twice", test_checking_twice);
  g_test_add_func ("/arguments/numbers-survive", test_numbers_survive);
  g_test_add_func ("/replies/escapes", test_escapes);
  g_test_add_func ("/replies/hiding", test_hiding);
  g_test_add_func ("/replies/damaged", test_damaged_responses);

  return g_test_run ();
}
