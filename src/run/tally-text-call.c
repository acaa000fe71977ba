#include "config.h"

#include "run/tally-text-call.h"

#include "base/tally-text.h"
#include "model/tally-model-json.h"

/* Looking further for JSON that is a call would take time in the square of the text. */
#define MAX_JSON_TRIES 8

/* In each of these, `code` runs up to `close` or to the end of the text. */
#define FENCE                                                                                      \
  "(?:^(?<indent>[ \\t]*))?(?<!`)(?<ticks>`{3,}+)[ \\t]*(?:i?python3?|py|tool_code|run_python)"    \
  "[ \\t]*\\n(?!```\\w)(?<code>.*?)(?:(?<close>\\k<ticks>[ \\t]*$)|\\z)"
/* Small models may open one for Python first, out of habit. */
#define TOOL_FENCE                                                                                 \
  "(?<!`)(?:```python\\n)?(?<ticks>`{3,}+)[ \\t]*(?<tool>[\\w-]++)\\s*+(?=[{`])(?<code>.*?)"       \
  "(?:(?<close>\\k<ticks>[ \\t]*$)|\\z)"
/* The same with its fence forgotten. */
#define BARE_TOOL "^(?<tool>[\\w-]++)[ \\t]*+\\n(?<code>\\{[^\\n]*(?<close>\\}))[ \\t]*$"
#define TAG                                                                                        \
  "^[ \\t]*<(?<tag>code(?=>[ \\t]*\\n)|i?python|execute|(?:run|execute)_python)>"                  \
  "(?<code>.*?)(?:(?<close></\\k<tag>>)|\\z)"
#define PARAMETER                                                                                  \
  "<(?:function=|invoke name=\")run_python\"?>\\s*<parameter(?:=| name=\")code\"?>"                \
  "(?<code>.*?)(?:(?<close></parameter>)|\\z)"

#define JSON_START "\\{\\s*\"(?:name|tool|function|type|id|action|code|arguments|parameters)\""
/* What models put before a call, and which is no part of their rationale. */
#define WRAPPER                                                                                    \
  "(?:(?:<\\|?(?:tool_calls?|function_calls?|python_tag)\\|?>|\\[TOOL_\\w+\\]|```(?:json|xml)?|"   \
  "\\[|Action:)\\s*+)++\\z"

static GRegex *
compile (const char *pattern)
{
  return g_regex_new (pattern, G_REGEX_CASELESS | G_REGEX_DOTALL | G_REGEX_MULTILINE, 0, NULL);
}

static char *
remove_indent (const char *code, const char *indent)
{
  g_auto (GStrv) lines = g_strsplit (code + strspn (code, "\n"), "\n", -1);
  GString *result = g_string_new (NULL);

  for (char **line = lines; *line != NULL; line++)
    g_string_append_printf (result, "%s\n",
                            *line + (g_str_has_prefix (*line, indent) ? strlen (indent) : 0));

  return g_strchomp (g_string_free (result, FALSE));
}

/* NULL where there is no code. */
static TallyToolCall *
new_code_call (const char *code)
{
  g_autoptr (JsonObject) arguments = tally_json_new ("s:code", code, NULL);

  return tally_text_is_blank (code) ? NULL
                                    : tally_tool_call_new ("", TALLY_TOOL_RUN_PYTHON, arguments);
}

/* Takes over the call. */
static TallyTextCall *
new_text_call (const char *text, gsize start, gsize end, TallyToolCall *call)
{
  TallyTextCall *self = g_new0 (TallyTextCall, 1);

  self->rationale = g_strndup (text, start);
  self->call = call;
  self->may_be_shown = !g_str_equal (call->name, TALLY_TOOL_RUN_PYTHON);
  self->end = end;

  return self;
}

static TallyTextCall *
find_enclosed (const char *text, const char *pattern)
{
  g_autoptr (GRegex) regex = compile (pattern);
  g_autoptr (GMatchInfo) match = NULL;
  g_autofree char *body = NULL;
  g_autofree char *indent = NULL;
  g_autofree char *close = NULL;
  g_autofree char *code = NULL;
  int start, end;

  if (!g_regex_match (regex, text, 0, &match))
    return NULL;

  body = g_match_info_fetch_named (match, "code");
  indent = g_match_info_fetch_named (match, "indent");
  close = g_match_info_fetch_named (match, "close");
  code = remove_indent (body, indent != NULL ? indent : "");
  if (tally_text_is_blank (code))
    return NULL;

  g_match_info_fetch_pos (match, 0, &start, &end);
  return new_text_call (text, start, tally_text_is_blank (close) ? 0 : end, new_code_call (code));
}

static TallyTextCall *
find_named (const char *text, const char *pattern, const char *const *tools)
{
  g_autoptr (GRegex) regex = compile (pattern);
  g_autoptr (GMatchInfo) match = NULL;

  for (g_regex_match (regex, text, 0, &match); g_match_info_matches (match);
       g_match_info_next (match, NULL))
    {
      g_autofree char *tool = g_match_info_fetch_named (match, "tool");
      g_autofree char *body = g_match_info_fetch_named (match, "code");
      g_autofree char *close = g_match_info_fetch_named (match, "close");
      g_autoptr (JsonObject) arguments = NULL;
      int start, end;

      if (!g_strv_contains (tools, tool) || g_str_equal (tool, TALLY_TOOL_RUN_PYTHON))
        continue;

      arguments = tally_text_is_blank (body) ? json_object_new () : tally_model_json_parse (body);
      g_match_info_fetch_pos (match, 0, &start, &end);
      return new_text_call (text, start, tally_text_is_blank (close) ? 0 : end,
                            tally_tool_call_new ("", tool, arguments));
    }

  return NULL;
}

/* The length of the object that `json` starts with, or 0 if it does not end. */
static gsize
measure_object (const char *json)
{
  gboolean quoted = FALSE;
  int depth = 0;

  for (const char *p = json; *p != '\0'; p++)
    if (quoted && *p == '\\' && p[1] != '\0')
      p++;
    else if (*p == '"')
      quoted = !quoted;
    else if (!quoted && (depth += (*p == '{') - (*p == '}')) == 0)
      return p + 1 - json;

  return 0;
}

static const char *
find_name (JsonObject *call, const char *const *tools)
{
  const char *const members[] = { "name", "tool", "function", "action" };

  for (gsize i = 0; i < G_N_ELEMENTS (members); i++)
    if (g_strv_contains (tools, tally_json_get_string (call, members[i])))
      return tally_json_get_string (call, members[i]);

  return NULL;
}

static JsonObject *
dup_arguments (JsonObject *call)
{
  const char *const members[] = { "arguments", "parameters", "input", "action_input" };
  JsonObject *arguments = NULL;

  for (gsize i = 0; arguments == NULL && i < G_N_ELEMENTS (members); i++)
    {
      JsonObject *plain = tally_json_get_object (call, members[i]);

      arguments = plain != NULL ? json_object_ref (plain)
                                : tally_model_json_parse (tally_json_get_string (call, members[i]));
    }

  return arguments;
}

static TallyToolCall *
read_json_call (JsonObject *object, const char *const *tools)
{
  JsonObject *call = tally_json_get_object (object, "function") ?: object;
  const char *name = find_name (call, tools);
  const char *own_code = tally_json_get_string (call, "code");
  g_autoptr (JsonObject) arguments = dup_arguments (call);

  /* Arguments by themselves must look like a statement: {"code": "A1"} is data. */
  if (name == NULL)
    return json_object_get_size (call) == 1 && strpbrk (own_code, "(=")
                   && g_strv_contains (tools, TALLY_TOOL_RUN_PYTHON)
               ? new_code_call (own_code)
               : NULL;

  if (g_str_equal (name, TALLY_TOOL_RUN_PYTHON))
    return new_code_call (arguments != NULL ? tally_json_get_string (arguments, "code") : own_code);

  /* So is {"name": "rate", "value": 1}. */
  return arguments != NULL ? tally_tool_call_new ("", name, arguments) : NULL;
}

static TallyTextCall *
find_json (const char *text, const char *const *tools)
{
  g_autoptr (GRegex) regex = compile (JSON_START);
  g_autoptr (GMatchInfo) match = NULL;

  g_regex_match (regex, text, 0, &match);
  for (int i = 0; i < MAX_JSON_TRIES && g_match_info_matches (match);
       i++, g_match_info_next (match, NULL))
    {
      g_autoptr (JsonObject) object = NULL;
      g_autofree char *json = NULL;
      TallyToolCall *call;
      int start;

      g_match_info_fetch_pos (match, 0, &start, NULL);
      json = g_strndup (text + start, measure_object (text + start));
      object = tally_model_json_parse (json);
      call = object != NULL ? read_json_call (object, tools) : NULL;
      if (call != NULL)
        return new_text_call (text, start, start + strlen (json), call);
    }

  return NULL;
}

/* Takes over both. */
static TallyTextCall *
pick_earlier (TallyTextCall *a, TallyTextCall *b)
{
  gboolean a_wins = b == NULL || (a != NULL && strlen (a->rationale) <= strlen (b->rationale));

  tally_text_call_free (a_wins ? b : a);

  return a_wins ? a : b;
}

/* A fence inside tags is the code. */
static TallyTextCall *
find_tagged (const char *text)
{
  TallyTextCall *self = pick_earlier (find_enclosed (text, TAG), find_enclosed (text, PARAMETER));
  const char *code = self != NULL ? tally_json_get_string (self->call->arguments, "code") : "";
  g_autoptr (TallyTextCall) inner = *code == '`' ? find_enclosed (code, FENCE) : NULL;

  if (inner != NULL)
    {
      tally_tool_call_free (self->call);
      self->call = g_steal_pointer (&inner->call);
    }

  return self;
}

TallyTextCall *
tally_text_call_find (const char *text, const char *const *tools)
{
  gboolean has_code = g_strv_contains (tools, TALLY_TOOL_RUN_PYTHON);
  TallyTextCall *self = has_code ? find_enclosed (text, FENCE) : NULL;
  g_autoptr (GRegex) wrapper = NULL;
  g_autofree char *wrapped = NULL;

  if (self != NULL)
    self->may_be_shown = TRUE;
  if (has_code)
    self = pick_earlier (self, find_tagged (text));
  if (g_strv_length ((GStrv) tools) > (has_code ? 1 : 0))
    self = pick_earlier (pick_earlier (self, find_named (text, TOOL_FENCE, tools)),
                         find_named (text, BARE_TOOL, tools));

  self = pick_earlier (self, find_json (text, tools));
  if (self == NULL)
    return NULL;

  /* Only what is not a fence of its own comes wrapped. */
  if (text[strlen (self->rationale) + strspn (text + strlen (self->rationale), " \t")] != '`')
    {
      wrapper = compile (WRAPPER);
      wrapped = g_steal_pointer (&self->rationale);
      self->rationale =
          g_regex_replace_literal (wrapper, wrapped, -1, 0, "", 0, NULL) ?: g_strdup ("");
    }

  g_strstrip (self->rationale);
  return self;
}

void
tally_text_call_free (TallyTextCall *self)
{
  if (self == NULL)
    return;

  g_clear_pointer (&self->call, tally_tool_call_free);
  g_free (self->rationale);
  g_free (self);
}

char *
tally_text_call_write (const char *tool, JsonObject *arguments)
{
  gboolean is_code = g_str_equal (tool, TALLY_TOOL_RUN_PYTHON);
  g_autofree char *body = is_code ? g_strdup (tally_json_get_string (arguments, "code"))
                                  : tally_json_to_string (arguments, FALSE);
  g_autoptr (GString) ticks = g_string_new ("```");

  while (strstr (body, ticks->str) != NULL)
    g_string_append_c (ticks, '`');

  return g_strdup_printf ("%s%s\n%s\n%s", ticks->str, is_code ? "python" : tool, body, ticks->str);
}
