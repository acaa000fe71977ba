#include "config.h"

#include "tools/tally-function-tool.h"

#include "base/tally-files.h"
#include "base/tally-text.h"
#include "tools/tally-arguments.h"
#include "tools/tally-tool-schema.h"

static const char *const executor_names[] = {
  [TALLY_EXECUTOR_LAMBDA] = "lambda", [TALLY_EXECUTOR_URL] = "url", [TALLY_EXECUTOR_MCP] = "mcp"
};

struct _TallyFunctionTool
{
  GObject parent_instance;

  TallyToolSpec spec;
  TallyCallee callee;

  /* What those two point to. */
  GStringChunk *texts;
  TallyFunction *function;

  const char *group, *executor, *destination;
};

static void tool_iface_init (TallyToolInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE (TallyFunctionTool,
                               tally_function_tool,
                               G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (TALLY_TYPE_TOOL, tool_iface_init))

static const char *
take_text (TallyFunctionTool *self, char *new_text)
{
  g_autofree char *text = new_text;

  return g_string_chunk_insert (self->texts, text);
}

static char *
dup_destination (const TallyActionGroup *group)
{
  GString *line = g_string_new (group->target);

  for (char **word = group->arguments; group->kind == TALLY_EXECUTOR_MCP && *word != NULL; word++)
    {
      g_autofree char *quoted = g_shell_quote (*word);

      g_string_append_printf (
          line, " %s", **word == '\0' || strpbrk (*word, " \t\n'\"\\") != NULL ? quoted : *word);
    }

  return g_string_free (line, FALSE);
}

/* Some providers refuse an empty one. */
static char *
dup_description (const TallyActionGroup *group, const TallyFunction *function)
{
  const char *own =
      tally_text_is_blank (function->description) ? function->name : function->description;

  return tally_text_is_blank (group->description)
             ? g_strdup (own)
             : g_strdup_printf ("%s (%s: %s)", own, group->name, group->description);
}

static const TallyToolSpec *
tally_function_tool_get_spec (TallyTool *tool)
{
  return &TALLY_FUNCTION_TOOL (tool)->spec;
}

static char *
tally_function_tool_dup_guide (TallyTool *tool)
{
  g_autofree char *guide = tally_dup_resource_text ("prompts/functions.txt");
  g_autofree char *beside_code =
      tally_agent_get_code_interpreter (TALLY_FUNCTION_TOOL (tool)->callee.agent)
          ? tally_dup_resource_text ("prompts/functions-and-code.txt")
          : NULL;

  return g_strconcat (guide, beside_code, NULL);
}

static char *
tally_function_tool_summarize (TallyTool *tool, JsonObject *arguments)
{
  const TallyFunction *function = TALLY_FUNCTION_TOOL (tool)->function;
  g_autoptr (JsonObject) checked = tally_arguments_check (function, arguments, NULL);
  g_autoptr (JsonArray) list = tally_arguments_list (NULL, checked ?: arguments);
  g_autoptr (GString) line = g_string_new (function->name);

  for (guint i = 0; i < json_array_get_length (list); i++)
    {
      JsonObject *argument = tally_json_get_object_at (list, i);

      g_string_append_printf (line, "%s%s: %s%s", i == 0 ? " (" : ", ",
                              tally_json_get_string (argument, "name"),
                              tally_json_get_string (argument, "value"),
                              i + 1 == json_array_get_length (list) ? ")" : "");
    }

  return tally_text_sanitize (line->str, -1);
}

static void
tally_function_tool_annotate (TallyTool *tool, JsonObject *call)
{
  TallyFunctionTool *self = TALLY_FUNCTION_TOOL (tool);
  JsonObject *given = tally_json_get_object (call, "arguments");
  JsonObject *checked = tally_arguments_check (self->function, given, NULL);

  json_object_set_string_member (call, "group", self->group);
  json_object_set_string_member (call, "function", self->function->name);
  json_object_set_string_member (call, "executor", self->executor);
  json_object_set_string_member (call, "destination", self->destination);
  json_object_set_object_member (call, "types", tally_arguments_dup_types (self->function, given));

  /* The user is shown what is sent. */
  if (checked != NULL)
    json_object_set_object_member (call, "arguments", checked);
}

static void
tally_function_tool_start_async (TallyTool *tool,
                                 GCancellable *cancellable,
                                 GAsyncReadyCallback callback,
                                 gpointer user_data)
{
  g_autoptr (GTask) task = g_task_new (tool, cancellable, callback, user_data);

  g_task_set_source_tag (task, tally_function_tool_start_async);
  g_task_return_boolean (task, TRUE);
}

static void
tally_function_tool_call_async (TallyTool *tool,
                                JsonObject *arguments,
                                GCancellable *cancellable,
                                GAsyncReadyCallback callback,
                                gpointer user_data)
{
  tally_function_call_async (tool, &TALLY_FUNCTION_TOOL (tool)->callee, arguments, cancellable,
                             callback, user_data);
}

static void
tool_iface_init (TallyToolInterface *iface)
{
  iface->get_spec = tally_function_tool_get_spec;
  iface->dup_guide = tally_function_tool_dup_guide;
  iface->summarize = tally_function_tool_summarize;
  iface->annotate = tally_function_tool_annotate;
  iface->start_async = tally_function_tool_start_async;
  iface->call_async = tally_function_tool_call_async;
}

static void
tally_function_tool_finalize (GObject *object)
{
  TallyFunctionTool *self = TALLY_FUNCTION_TOOL (object);

  g_clear_object (&self->callee.executor);
  g_clear_object (&self->callee.agent);
  g_clear_object (&self->callee.conversation);
  g_clear_object (&self->callee.consent);
  tally_function_free (self->function);
  g_string_chunk_free (self->texts);

  G_OBJECT_CLASS (tally_function_tool_parent_class)->finalize (object);
}

static void
tally_function_tool_class_init (TallyFunctionToolClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = tally_function_tool_finalize;
}

static void
tally_function_tool_init (TallyFunctionTool *self)
{
  self->texts = g_string_chunk_new (256);
}

TallyTool *
tally_function_tool_new (const TallyActionGroup *group, const TallyCallee *callee)
{
  TallyFunctionTool *self = g_object_new (TALLY_TYPE_FUNCTION_TOOL, NULL);

  self->function = tally_function_copy (callee->function);
  self->group = g_string_chunk_insert (self->texts, group->name);
  self->executor = executor_names[group->kind];
  self->destination = take_text (self, dup_destination (group));
  self->spec = (TallyToolSpec){
    .name = g_string_chunk_insert (self->texts, callee->name),
    .description = take_text (self, dup_description (group, self->function)),
    .parameters = take_text (self, tally_tool_schema_write (self->function)),
    .alias = take_text (self, g_strconcat (group->name, "__", self->function->name, NULL)),
    .has_effects = TRUE,
  };

  self->callee = (TallyCallee){ self->spec.name, self->function, callee->timeout_s };
  g_set_object (&self->callee.executor, callee->executor);
  g_set_object (&self->callee.agent, callee->agent);
  g_set_object (&self->callee.conversation, callee->conversation);
  g_set_object (&self->callee.consent, callee->consent);

  return TALLY_TOOL (self);
}
