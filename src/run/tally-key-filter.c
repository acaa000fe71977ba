#include "config.h"

#include "run/tally-key-filter.h"

#include "core/tally-action-group.h"
#include "model/tally-bedrock-endpoint.h"
#include "net/tally-http.h"

/* The one part of a query that is known to be no key. Azure needs it. */
#define VERSION_PATTERN "(?<=\\A|&)api-version=[0-9-]+(preview)?(?=&|\\z)"
/* Such as API_KEY, --access-token, dbPassword and Authorization, but not KEYBOARD or --key-file. */
#define KEY_NAME                                                                                   \
  "(?i:keys?|token|secret|pass(word|wd|phrase)?|pwd|credentials?|auth(orization)?|cookie|"         \
  "(?<![a-z])(pat|dsn))"
#define KEY_NAME_PATTERN "\\A[A-Za-z0-9_.-]*" KEY_NAME "\\z"
/* A name as above before its value, a password in an address, or a long jumble that is no path. */
#define KEY_VALUE_PATTERN                                                                          \
  KEY_NAME "[\"']?\\s*[=:]\\s*\\S|(?i:bearer) \\S|://[^/@\\s]*:[^/@\\s]*@|"                        \
           "\\A(?![/.~@])(?=.*[0-9])(?=.*[A-Za-z])[A-Za-z0-9_.+=-]*?[A-Za-z0-9]{20}"

static char *
dup_address_without_secrets (const char *address)
{
  g_autoptr (GUri) uri = tally_http_parse_url (address);
  g_autoptr (GRegex) regex = g_regex_new (VERSION_PATTERN, G_REGEX_RAW, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  g_autofree char *origin = NULL;
  g_autofree char *query = NULL;

  /* What is neither may be a key that was pasted into the wrong field. */
  if (uri == NULL)
    return g_strdup (tally_bedrock_is_region (address) ? address : "");

  if (g_regex_match (regex, g_uri_get_query (uri) ?: "", 0, &match))
    query = g_match_info_fetch (match, 0);
  if (g_uri_get_userinfo (uri) == NULL && g_uri_get_fragment (uri) == NULL
      && g_strcmp0 (query, g_uri_get_query (uri)) == 0)
    return g_strdup (address);

  origin = tally_http_dup_origin (uri);
  return g_strconcat (origin, g_uri_get_path (uri), query != NULL ? "?" : NULL, query, NULL);
}

static gboolean
names_key (const char *name)
{
  return g_regex_match_simple (KEY_NAME_PATTERN, name, 0, 0);
}

static gboolean
holds_key (const char *value)
{
  return g_regex_match_simple (KEY_VALUE_PATTERN, value, 0, 0);
}

static void
clean_arguments (GStrv arguments)
{
  gboolean follows_option = FALSE;

  for (char **word = arguments; *word != NULL; word++)
    {
      gboolean is_option = **word == '-';
      gsize n_name = strspn (*word, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_-");
      gboolean is_pair =
          (*word)[n_name] == '=' && (*word)[n_name + 1] != '\0' && (*word)[n_name + 1] != '=';

      if (follows_option && !is_option)
        **word = '\0';
      else if (holds_key (*word) || (is_pair && holds_key (*word + n_name + 1)))
        (*word)[is_pair ? n_name + 1 : 0] = '\0';

      follows_option = is_option && names_key (*word);
    }
}

static void
clean_variables (TallyActionGroup *group)
{
  g_autoptr (GStrvBuilder) plain = g_strv_builder_new ();
  g_autoptr (GStrvBuilder) secret = g_strv_builder_new ();

  g_strv_builder_addv (secret, (const char **) group->secrets);
  for (char **variable = group->environment; *variable != NULL; variable++)
    {
      g_auto (GStrv) parts = g_strsplit (*variable, "=", 2);

      if (*parts[1] == '\0' || !(names_key (parts[0]) || holds_key (parts[1])))
        g_strv_builder_add (plain, *variable);
      else if (!g_strv_contains ((const char *const *) group->secrets, parts[0]))
        g_strv_builder_add (secret, parts[0]);
    }

  g_strfreev (group->environment);
  g_strfreev (group->secrets);
  group->environment = g_strv_builder_end (plain);
  group->secrets = g_strv_builder_end (secret);
}

static void
clean_group (TallyActionGroup *group)
{
  if (group->kind == TALLY_EXECUTOR_URL)
    {
      g_autofree char *whole = group->target;

      group->target = dup_address_without_secrets (whole);
    }

  clean_arguments (group->arguments);
  clean_variables (group);
}

gboolean
tally_key_filter_clean_model (JsonObject *fields)
{
  g_autofree char *whole = g_strstrip (g_strdup (tally_json_get_string (fields, "modelEndpoint")));
  g_autofree char *clean = dup_address_without_secrets (whole);

  json_object_set_string_member (fields, "modelEndpoint", clean);
  json_object_remove_member (fields, "foreignEndpoint");
  return !g_str_equal (whole, clean);
}

gboolean
tally_key_filter_clean_groups (JsonObject *fields)
{
  g_autoptr (GPtrArray) groups =
      tally_action_groups_read (tally_json_get_array (fields, "actionGroups"), NULL);
  g_autoptr (JsonArray) list = json_array_new ();
  gboolean any = FALSE;

  for (guint i = 0; i < groups->len; i++)
    {
      g_autoptr (JsonObject) whole = tally_action_group_to_fields (groups->pdata[i]);

      clean_group (groups->pdata[i]);
      json_array_add_object_element (list, tally_action_group_to_fields (groups->pdata[i]));
      any |= !json_object_equal (whole, json_array_get_object_element (list, i));
    }

  if (any)
    json_object_set_array_member (fields, "actionGroups", g_steal_pointer (&list));
  return any;
}
