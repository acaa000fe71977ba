#include "config.h"

#include "tools/tally-actions.h"

#include "tools/tally-function-tool.h"
#include "tools/tally-http-executor.h"
#include "tools/tally-mcp-executor.h"

/* What every provider takes as the name of a tool. */
#define MAX_NAME_CHARS 64
#define NAME_CHARS G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_-"

/* A Markdown fence under any but the first is read as code to run. */
static const char *const reserved_names[] = { TALLY_TOOL_SEARCH_DOCUMENTS,
                                              TALLY_TOOL_RUN_PYTHON,
                                              "python",
                                              "python3",
                                              "ipython",
                                              "ipython3",
                                              "py",
                                              "tool_code",
                                              NULL };

static TallyExecutor *
new_executor (const TallyActionGroup *group)
{
  return group->kind == TALLY_EXECUTOR_MCP ? tally_mcp_executor_new (group)
                                           : tally_http_executor_new (group);
}

static guint
count_uses (GHashTable *uses, const char *name)
{
  return GPOINTER_TO_UINT (g_hash_table_lookup (uses, name));
}

static void
add_use (GHashTable *uses, const char *name)
{
  g_hash_table_insert (uses, g_strdup (name), GUINT_TO_POINTER (count_uses (uses, name) + 1));
}

static char *
choose_name (GHashTable *uses, const TallyActionGroup *group, const char *own)
{
  g_autofree char *folded = g_ascii_strdown (own, -1);
  g_autofree char *qualified =
      g_strcanon (g_strconcat (group->name, "__", own, NULL), NAME_CHARS, '_');

  if (count_uses (uses, own) == 1 && !g_strv_contains (reserved_names, folded)
      && strlen (own) <= MAX_NAME_CHARS && strspn (own, NAME_CHARS) == strlen (own))
    return g_strdup (own);

  for (guint number = 1;; number++)
    {
      g_autofree char *suffix = number > 1 ? g_strdup_printf ("_%u", number) : g_strdup ("");
      g_autofree char *name =
          g_strdup_printf ("%.*s%s", (int) (MAX_NAME_CHARS - strlen (suffix)), qualified, suffix);

      if (count_uses (uses, name) == 0)
        {
          add_use (uses, name);
          return g_steal_pointer (&name);
        }
    }
}

static void
add_group (GPtrArray *tools, const TallyActionGroup *group, GHashTable *uses, TallyCallee callee)
{
  g_autoptr (TallyExecutor) executor = new_executor (group);

  callee.executor = executor;
  callee.timeout_s = group->timeout_s;
  for (guint i = 0; i < group->functions->len; i++)
    {
      const TallyFunction *function = group->functions->pdata[i];
      g_autofree char *name = choose_name (uses, group, function->name);

      callee.name = name;
      callee.function = function;
      g_ptr_array_add (tools, tally_function_tool_new (group, &callee));
    }
}

void
tally_actions_add_tools (GPtrArray *tools,
                         TallyAgent *agent,
                         TallyConversation *conversation,
                         TallyConsent *consent)
{
  g_autoptr (GPtrArray) groups =
      tally_action_groups_read (tally_agent_get_action_groups (agent), NULL);
  g_autoptr (GHashTable) uses = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  g_return_if_fail (groups != NULL);

  for (guint i = groups->len; i-- > 0;)
    {
      const TallyActionGroup *group = groups->pdata[i];

      for (guint j = 0; group->enabled && j < group->functions->len; j++)
        add_use (uses, ((TallyFunction *) group->functions->pdata[j])->name);
      if (!group->enabled)
        g_ptr_array_remove_index (groups, i);
    }

  for (guint i = 0; i < groups->len; i++)
    add_group (tools, groups->pdata[i], uses,
               (TallyCallee){ .agent = agent, .conversation = conversation, .consent = consent });
}

static void
tried_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  g_autoptr (GPtrArray) events = tally_tool_call_finish (TALLY_TOOL (source), result, NULL);

  g_task_return_pointer (task, g_object_ref (events->pdata[0]), g_object_unref);
}

void
tally_actions_try_async (TallyAgent *agent,
                         const TallyActionGroup *group,
                         const TallyFunction *function,
                         JsonObject *arguments,
                         GCancellable *cancellable,
                         GAsyncReadyCallback callback,
                         gpointer user_data)
{
  GTask *task = g_task_new (NULL, NULL, callback, user_data);
  g_autoptr (TallyExecutor) executor = new_executor (group);
  g_autoptr (TallyAgent) copy = tally_agent_copy (agent);
  g_autoptr (TallyTool) tool = tally_function_tool_new (
      group, &(TallyCallee){ function->name, function, group->timeout_s, executor, copy });

  g_task_set_source_tag (task, tally_actions_try_async);
  tally_tool_call_async (tool, arguments, cancellable, tried_cb, task);
}

TallyEvent *
tally_actions_try_finish (GAsyncResult *result)
{
  g_return_val_if_fail (g_async_result_is_tagged (result, tally_actions_try_async), NULL);

  return g_task_propagate_pointer (G_TASK (result), NULL);
}
