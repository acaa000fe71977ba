#include "config.h"

#include "run/tally-system-prompt.h"

#include "base/tally-files.h"
#include "base/tally-text.h"
#include "run/tally-text-call.h"
#include "tools/tally-tool.h"

static void
take_paragraph (GString *prompt, char *text)
{
  if (!tally_text_is_blank (text) && strstr (prompt->str, g_strstrip (text)) == NULL)
    g_string_append_printf (prompt, "%s%s", prompt->len > 0 ? "\n\n" : "", text);

  g_free (text);
}

static void
add_resource (GString *prompt, const char *name)
{
  g_autofree char *path = g_strdup_printf ("prompts/%s.txt", name);

  take_paragraph (prompt, tally_dup_resource_text (path));
}

/* Small models copy a sample of the call far better than they read a schema. */
static char *
describe_fence (const TallyToolSpec *spec)
{
  g_autoptr (JsonObject) schema = tally_json_parse_object (spec->parameters, -1, NULL);
  JsonObject *properties = tally_json_get_object (schema, "properties");
  g_autoptr (GList) names = properties != NULL ? json_object_get_members (properties) : NULL;
  g_autoptr (JsonObject) sample = json_object_new ();
  g_autofree char *fence = NULL;
  g_autofree char *details = NULL;

  for (GList *link = names; link != NULL; link = link->next)
    json_object_set_string_member (sample, link->data, "...");

  fence = tally_text_call_write (spec->name, sample);
  details = names != NULL ? g_strconcat ("\nArguments: ", spec->parameters, NULL) : g_strdup ("");

  return g_strdup_printf ("%s: %s%s\n%s", spec->name, spec->description, details, fence);
}

char *
tally_system_prompt_write (TallyAgent *agent, GPtrArray *tools, TallyCallStyle style)
{
  TallyTool *interpreter = tally_tools_find (tools, TALLY_TOOL_RUN_PYTHON);
  const char *instruction = tally_agent_get_instruction (agent);
  GString *prompt = g_string_new (NULL);

  add_resource (prompt, "agent");
  for (guint i = 0; i < tools->len; i++)
    take_paragraph (prompt, tally_tool_dup_guide (tools->pdata[i]));

  if (interpreter == NULL)
    add_resource (prompt, "no-code");
  if (style == TALLY_CALLS_NATIVE)
    add_resource (prompt, "calls-native");
  if (style == TALLY_CALLS_FENCED && interpreter != NULL)
    add_resource (prompt, "calls-fenced");

  for (guint i = 0; style == TALLY_CALLS_FENCED && i < tools->len; i++)
    if (tools->pdata[i] != interpreter)
      {
        add_resource (prompt, "tools-fenced");
        take_paragraph (prompt, describe_fence (tally_tool_get_spec (tools->pdata[i])));
      }

  add_resource (prompt, tally_agent_get_user_input (agent) ? "may-ask" : "never-ask");
  if (!tally_text_is_blank (instruction))
    g_string_append_printf (prompt, "\n\n%s", instruction);

  return g_strchomp (g_string_free (prompt, FALSE));
}
