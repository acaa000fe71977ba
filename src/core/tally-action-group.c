#include "config.h"

#include "core/tally-action-group.h"

#include "base/tally-text.h"
#include "core/tally-fields.h"

#include <glib/gi18n.h>

#define MAX_TARGET_CHARS 4096
#define MAX_WORDS 100
/* All of it is shown to whoever is asked to accept it. */
#define MAX_SERVER_BYTES (16 << 10)
#define LAMBDA_ARN                                                                                 \
  "\\Aarn:aws[a-z-]*:lambda:[a-z0-9-]+:[0-9]{12}:function:[A-Za-z0-9_.-]+(:[A-Za-z0-9$_.-]+)?\\z"
#define VARIABLE_NAME "\\A[A-Za-z_][A-Za-z0-9_]*\\z"

static const char *const states[] = { "ENABLED", "DISABLED", NULL };
static const char *const executor_names[] = {
  [TALLY_EXECUTOR_LAMBDA] = "lambda", [TALLY_EXECUTOR_URL] = "url", [TALLY_EXECUTOR_MCP] = "mcp"
};

static void
set_text (char **place, JsonObject *fields, const char *key)
{
  g_free (*place);
  *place = g_strdup (tally_json_get_string (fields, key));
}

static void
take_words (GStrv *place, GStrvBuilder *builder)
{
  g_strfreev (*place);
  *place = g_strv_builder_end (builder);
}

static gboolean
check_variable (const char *name, const char *path, const char *key, GError **error)
{
  const char *fault = tally_action_variable_find_fault (name);

  return fault == NULL || tally_fields_refuse (path, key, fault, error);
}

static gboolean
read_words (GStrv *words, JsonObject *fields, const char *path, const char *key, GError **error)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  JsonArray *list = tally_json_get_array (fields, key);

  if (!tally_fields_check_list (fields, path, key, MAX_WORDS, error))
    return FALSE;

  for (guint i = 0; i < tally_json_get_length (list); i++)
    {
      if (json_node_get_value_type (json_array_get_element (list, i)) != G_TYPE_STRING)
        return tally_fields_refuse (path, key, _ ("Put each item in quotes."), error);
      g_strv_builder_add (builder, json_array_get_string_element (list, i));
    }

  take_words (words, builder);
  return TRUE;
}

static gboolean
read_environment (TallyActionGroup *self, JsonObject *server, const char *path, GError **error)
{
  JsonObject *variables = tally_json_get_object (server, "env");
  g_autoptr (GList) names = variables != NULL ? json_object_get_members (variables) : NULL;
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_autofree char *place = tally_fields_dup_path (path, "env");

  if (variables == NULL && json_object_has_member (server, "env"))
    return tally_fields_check_object (NULL, place, (const char *const[]){ NULL }, error);

  for (GList *link = names; link != NULL; link = link->next)
    {
      g_autofree char *variable =
          g_strconcat (link->data, "=", tally_json_get_string (variables, link->data), NULL);

      if (!check_variable (link->data, path, "env", error)
          || !tally_fields_check_text (variables, place, link->data, MAX_TARGET_CHARS, error))
        return FALSE;
      g_strv_builder_add (builder, variable);
    }

  take_words (&self->environment, builder);
  return TRUE;
}

static gboolean
read_target (
    TallyActionGroup *self, JsonObject *fields, const char *path, const char *key, GError **error)
{
  const char *fault =
      tally_action_target_find_fault (self->kind, tally_json_get_string (fields, key));

  set_text (&self->target, fields, key);

  return tally_fields_check_text (fields, path, key, MAX_TARGET_CHARS, error)
         && (fault == NULL || tally_fields_refuse (path, key, fault, error));
}

static gboolean
read_server (TallyActionGroup *self, JsonObject *executor, const char *path, GError **error)
{
  JsonObject *server = tally_json_get_object (executor, "mcp");
  g_autofree char *place = tally_fields_dup_path (path, "mcp");
  g_autofree char *whole = tally_json_to_string (executor, FALSE);

  if (strlen (whole) > MAX_SERVER_BYTES)
    return tally_fields_refuse (path, "mcp", _ ("Keep the command and its variables within 16 kB."),
                                error);

  if (!tally_fields_check_object (
          server, place, (const char *const[]){ "command", "args", "env", "secrets", NULL }, error)
      || !read_target (self, server, place, "command", error)
      || !read_words (&self->arguments, server, place, "args", error)
      || !read_words (&self->secrets, server, place, "secrets", error))
    return FALSE;

  for (char **name = self->secrets; *name != NULL; name++)
    if (!check_variable (*name, place, "secrets", error))
      return FALSE;

  return read_environment (self, server, place, error);
}

static gboolean
read_executor (TallyActionGroup *self, JsonObject *fields, const char *path, GError **error)
{
  JsonObject *executor = tally_json_get_object (fields, "actionGroupExecutor");
  g_autofree char *place = tally_fields_dup_path (path, "actionGroupExecutor");
  guint n_given = 0;

  if (!tally_fields_check_object (
          executor, place, (const char *const[]){ "lambda", "awsProfile", "url", "mcp", NULL },
          error)
      || !tally_fields_check_text (executor, place, "awsProfile", MAX_TARGET_CHARS, error))
    return FALSE;

  for (guint kind = 0; kind < G_N_ELEMENTS (executor_names); kind++)
    if (json_object_has_member (executor, executor_names[kind]))
      {
        self->kind = kind;
        n_given++;
      }
  if (n_given != 1)
    return tally_fields_refuse (path, "actionGroupExecutor",
                                _ ("Give exactly one of lambda, url and mcp."), error);

  set_text (&self->profile, executor, "awsProfile");

  return self->kind == TALLY_EXECUTOR_MCP
             ? read_server (self, executor, place, error)
             : read_target (self, executor, place, executor_names[self->kind], error);
}

static gboolean
read_functions (TallyActionGroup *self, JsonObject *fields, const char *path, GError **error)
{
  JsonObject *schema = tally_json_get_object (fields, "functionSchema");
  JsonArray *list = tally_json_get_array (schema, "functions");
  g_autofree char *place = tally_fields_dup_path (path, "functionSchema");
  g_autoptr (GHashTable) names = g_hash_table_new (g_str_hash, g_str_equal);

  if (!tally_fields_check_object (schema, place, (const char *const[]){ "functions", NULL }, error)
      || !tally_fields_check_list (schema, place, "functions", TALLY_MAX_FUNCTIONS, error))
    return FALSE;

  for (guint i = 0; i < tally_json_get_length (list); i++)
    {
      g_autofree char *item = tally_fields_dup_item_path (place, "functions", i);
      TallyFunction *function =
          tally_function_new_from_fields (tally_json_get_object_at (list, i), item, error);

      if (function == NULL)
        return FALSE;

      g_ptr_array_add (self->functions, function);
      if (!g_hash_table_add (names, function->name))
        return tally_fields_refuse (item, "name", _ ("This name is in use already."), error);
    }

  return TRUE;
}

static gboolean
read_timeout (TallyActionGroup *self, JsonObject *fields, const char *path, GError **error)
{
  gint64 seconds = tally_json_get_int (fields, "timeoutSeconds");
  g_autofree char *advice =
      g_strdup_printf (_ ("Give a whole number from 1 to %u."), TALLY_ACTION_MAX_TIMEOUT_S);

  if (!json_object_has_member (fields, "timeoutSeconds"))
    return TRUE;
  if (seconds < 1 || seconds > TALLY_ACTION_MAX_TIMEOUT_S)
    return tally_fields_refuse (path, "timeoutSeconds", advice, error);

  self->timeout_s = seconds;
  return TRUE;
}

static JsonArray *
list_words (GStrv words)
{
  JsonArray *list = *words != NULL ? json_array_new () : NULL;

  for (; *words != NULL; words++)
    json_array_add_string_element (list, *words);

  return list;
}

static JsonObject *
write_executor (const TallyActionGroup *self)
{
  JsonObject *variables = NULL;

  if (self->kind == TALLY_EXECUTOR_URL)
    return tally_json_new ("s:url", self->target, NULL);
  if (self->kind == TALLY_EXECUTOR_LAMBDA)
    return tally_json_new ("s:lambda", self->target, "s:awsProfile",
                           *self->profile != '\0' ? self->profile : NULL, NULL);

  for (char **variable = self->environment; *variable != NULL; variable++)
    {
      g_auto (GStrv) parts = g_strsplit (*variable, "=", 2);

      variables = variables ?: json_object_new ();
      json_object_set_string_member (variables, parts[0], parts[1] ?: "");
    }

  return tally_json_new ("o:mcp",
                         tally_json_new ("s:command", self->target, "a:args",
                                         list_words (self->arguments), "o:env", variables,
                                         "a:secrets", list_words (self->secrets), NULL),
                         NULL);
}

TallyActionGroup *
tally_action_group_new (TallyExecutorKind kind)
{
  TallyActionGroup *self = g_new (TallyActionGroup, 1);

  *self = (TallyActionGroup){
    .name = g_strdup (""),
    .description = g_strdup (""),
    .enabled = TRUE,
    .timeout_s = TALLY_ACTION_DEFAULT_TIMEOUT_S,
    .kind = kind,
    .target = g_strdup (""),
    .profile = g_strdup (""),
    .arguments = g_new0 (char *, 1),
    .environment = g_new0 (char *, 1),
    .secrets = g_new0 (char *, 1),
    .functions = g_ptr_array_new_with_free_func ((GDestroyNotify) tally_function_free),
  };

  return self;
}

TallyActionGroup *
tally_action_group_copy (const TallyActionGroup *self)
{
  TallyActionGroup *copy = g_memdup2 (self, sizeof *self);

  copy->name = g_strdup (self->name);
  copy->description = g_strdup (self->description);
  copy->target = g_strdup (self->target);
  copy->profile = g_strdup (self->profile);
  copy->arguments = g_strdupv (self->arguments);
  copy->environment = g_strdupv (self->environment);
  copy->secrets = g_strdupv (self->secrets);
  copy->functions = g_ptr_array_new_with_free_func ((GDestroyNotify) tally_function_free);
  for (guint i = 0; i < self->functions->len; i++)
    g_ptr_array_add (copy->functions, tally_function_copy (self->functions->pdata[i]));

  return copy;
}

void
tally_action_group_free (TallyActionGroup *self)
{
  g_free (self->name);
  g_free (self->description);
  g_free (self->target);
  g_free (self->profile);
  g_strfreev (self->arguments);
  g_strfreev (self->environment);
  g_strfreev (self->secrets);
  g_ptr_array_unref (self->functions);
  g_free (self);
}

TallyActionGroup *
tally_action_group_new_from_fields (JsonObject *fields, const char *path, GError **error)
{
  const char *const known[] = {
    "actionGroupName", "description", "actionGroupState", "timeoutSeconds", "actionGroupExecutor",
    "functionSchema",  NULL
  };
  g_autoptr (TallyActionGroup) self = tally_action_group_new (TALLY_EXECUTOR_URL);
  const char *fault =
      tally_action_name_find_fault (tally_json_get_string (fields, "actionGroupName"));
  guint state;

  if (!tally_fields_check_object (fields, path, known, error)
      || (fault != NULL && !tally_fields_refuse (path, "actionGroupName", fault, error))
      || !tally_fields_check_text (fields, path, "description", TALLY_ACTION_MAX_DESCRIPTION_CHARS,
                                   error)
      || !tally_fields_read_choice (fields, path, "actionGroupState", states, &state, error)
      || !read_timeout (self, fields, path, error) || !read_executor (self, fields, path, error)
      || !read_functions (self, fields, path, error))
    return NULL;

  set_text (&self->name, fields, "actionGroupName");
  set_text (&self->description, fields, "description");
  self->enabled = state == 0;

  return g_steal_pointer (&self);
}

JsonObject *
tally_action_group_to_fields (const TallyActionGroup *self)
{
  JsonArray *functions = json_array_new ();

  for (guint i = 0; i < self->functions->len; i++)
    json_array_add_object_element (functions, tally_function_to_fields (self->functions->pdata[i]));

  return tally_json_new ("s:actionGroupName", self->name, "s:description", self->description,
                         "s:actionGroupState", states[!self->enabled], "i:timeoutSeconds",
                         (gint64) self->timeout_s, "o:actionGroupExecutor", write_executor (self),
                         "o:functionSchema", tally_json_new ("a:functions", functions, NULL), NULL);
}

const char *
tally_action_target_find_fault (TallyExecutorKind kind, const char *target)
{
  g_autoptr (GUri) uri = NULL;

  if (kind == TALLY_EXECUTOR_MCP)
    return tally_text_is_blank (target) ? _ ("Name the program to start.") : NULL;
  if (kind == TALLY_EXECUTOR_LAMBDA)
    return g_regex_match_simple (LAMBDA_ARN, target, 0, 0)
               ? NULL
               : _ ("Give the function’s whole ARN, which starts with arn:aws:lambda:.");

  uri = g_uri_parse (target, G_URI_FLAGS_ENCODED, NULL);
  if (uri == NULL || tally_text_is_blank (g_uri_get_host (uri))
      || !g_strv_contains ((const char *const[]){ "http", "https", NULL }, g_uri_get_scheme (uri)))
    return _ ("Give an address that starts with https:// or http://.");

  return g_uri_get_userinfo (uri) != NULL
             ? _ ("Leave the password out of the address, since that is saved with the agent.")
             : NULL;
}

const char *
tally_action_variable_find_fault (const char *name)
{
  return g_regex_match_simple (VARIABLE_NAME, name, 0, 0)
             ? NULL
             : _ ("Name each variable with English letters, digits and _, such as API_KEY.");
}

char *
tally_action_groups_dup_limits (void)
{
  return g_strdup_printf (_ ("An agent can have up to %u action groups, with %u functions in all."),
                          TALLY_MAX_ACTION_GROUPS, TALLY_MAX_FUNCTIONS);
}

GPtrArray *
tally_action_groups_read (JsonArray *list, GError **error)
{
  g_autoptr (GPtrArray) groups =
      g_ptr_array_new_with_free_func ((GDestroyNotify) tally_action_group_free);
  g_autoptr (GHashTable) names = g_hash_table_new (g_str_hash, g_str_equal);
  g_autofree char *advice = tally_action_groups_dup_limits ();
  guint n_functions = 0;

  for (guint i = 0; i < tally_json_get_length (list); i++)
    {
      g_autofree char *path = tally_fields_dup_item_path ("", "actionGroups", i);
      TallyActionGroup *group =
          tally_action_group_new_from_fields (tally_json_get_object_at (list, i), path, error);

      if (group == NULL)
        return NULL;

      g_ptr_array_add (groups, group);
      n_functions += group->functions->len;
      if (!g_hash_table_add (names, group->name))
        tally_fields_refuse (path, "actionGroupName", _ ("This name is in use already."), error);
      else if (groups->len > TALLY_MAX_ACTION_GROUPS || n_functions > TALLY_MAX_FUNCTIONS)
        tally_fields_refuse ("", "actionGroups", advice, error);
      else
        continue;

      return NULL;
    }

  return g_steal_pointer (&groups);
}
