#include "config.h"

#include "run/tally-agent-file.h"

#include "base/tally-text.h"
#include "model/tally-catalog.h"
#include "model/tally-presets.h"
#include "net/tally-http.h"
#include "run/tally-bedrock-agent.h"
#include "run/tally-bedrock-groups.h"
#include "run/tally-sheets.h"
#include "table/tally-table.h"

#include <glib/gi18n.h>

#define MAX_LISTED_FIELDS 20
#define SHOWN_CHARS 60

static const struct
{
  const char *field;
  guint max_chars;
} texts[] = {
  { "agentName", 1000 },    { "description", 10000 },  { "instruction", 5000000 },
  { "modelProvider", 100 }, { "modelEndpoint", 4096 }, { "foundationModel", 4096 },
  { "callStyle", 100 },     { "awsProfile", 1000 },
};

static char *
read_text (const char *path, GError **error)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autofree char *limit = g_format_size (TALLY_AGENT_FILE_MAX_BYTES);
  gint64 size = 0;

  if (tally_check_file (file, NULL, &size, error) && size <= TALLY_AGENT_FILE_MAX_BYTES)
    return tally_read_text (path, TALLY_AGENT_FILE_MAX_BYTES, error);

  if (size > TALLY_AGENT_FILE_MAX_BYTES)
    {
      g_clear_error (error);
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
                   _ ("An agent file can be at most %s."), limit);
    }
  return NULL;
}

static JsonObject *
read_fields (const char *path, GError **error)
{
  g_autofree char *text = read_text (path, error);
  g_autoptr (JsonObject) parsed = NULL;
  g_autoptr (GError) cause = NULL;
  JsonObject *fields;

  if (text == NULL)
    return NULL;

  parsed = tally_json_parse_object (text, -1, &cause);
  if (g_error_matches (cause, JSON_PARSER_ERROR, JSON_PARSER_ERROR_INVALID_DATA))
    {
      g_set_error_literal (
          error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
          _ ("An agent file must be one JSON object, with double quotes and no comments."));
      return NULL;
    }

  if (parsed == NULL)
    {
      g_autofree char *clean = tally_text_sanitize (cause->message, -1);
      g_autoptr (GString) details = g_string_new (clean);

      /* The parser's name for a text, before the line and column. */
      g_string_replace (details, "<data>:", "", 1);
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA, _ ("%s (Details: %s)"),
                   _ ("This is not an agent file, or its JSON is damaged."), details->str);
      return NULL;
    }

  /* An escape can stand for half a character, which copying mends. */
  fields = tally_json_copy (parsed);
  if (fields == NULL)
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
                 _ ("%s holds a number that is too large."), "JSON");
  return fields;
}

static gboolean
check_lengths (JsonObject *fields, GError **error)
{
  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
    if (g_utf8_strlen (tally_json_get_string (fields, texts[i].field), -1) > texts[i].max_chars)
      {
        g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
                     _ ("%s must be text of at most %u characters."), texts[i].field,
                     texts[i].max_chars);
        return FALSE;
      }

  return TRUE;
}

static GPtrArray *
read_tests (JsonObject *fields, GError **error)
{
  g_autoptr (GPtrArray) tests = g_ptr_array_new_with_free_func (g_object_unref);
  JsonArray *list = tally_json_get_array (fields, "tests");

  for (guint i = 0; i < tally_json_get_length (list); i++)
    {
      g_autofree char *path = g_strdup_printf ("tests[%u]", i);
      TallyTest *test =
          tally_test_new_from_fields (NULL, tally_json_get_object_at (list, i), path, error);

      if (test == NULL)
        return NULL;
      g_ptr_array_add (tests, test);
    }

  return g_steal_pointer (&tests);
}

static gboolean
build (TallyAgentFile *self, GError **error)
{
  g_clear_object (&self->agent);
  g_clear_pointer (&self->tests, g_ptr_array_unref);

  self->agent = tally_agent_new_from_fields (self->fields, error);
  if (self->agent != NULL)
    self->tests = read_tests (self->fields, error);

  return self->tests != NULL;
}

/* Whatever the file itself says about that. */
static void
mark_address (TallyAgent *agent)
{
  g_autoptr (TallyModelChoice) model = tally_model_choice_copy (tally_agent_get_model (agent));

  /* It would not be shown, and yet be there when the user turns to a server. */
  if (model->provider == TALLY_PROVIDER_LOCAL)
    *model->endpoint = '\0';
  model->is_foreign = !tally_presets_is_own_address (model);
  g_object_set (agent, "model", model, NULL);
}

static gboolean
says_nothing (JsonNode *node)
{
  return JSON_NODE_HOLDS_NULL (node)
         || (JSON_NODE_HOLDS_ARRAY (node)
             && json_array_get_length (json_node_get_array (node)) == 0);
}

static void
list_unknown_fields (TallyAgentFile *self)
{
  g_autoptr (JsonObject) known = tally_agent_to_fields (self->agent);
  g_autoptr (GList) names = json_object_get_members (self->fields);
  guint n_unknown = 0;

  for (GList *link = names; link != NULL; link = link->next)
    if (!json_object_has_member (known, link->data)
        && !g_strv_contains (
            (const char *const[]){ "tests", "awsProfile", "foreignEndpoint", NULL }, link->data)
        && !says_nothing (json_object_get_member (self->fields, link->data))
        && ++n_unknown <= MAX_LISTED_FIELDS)
      {
        g_autofree char *name = tally_text_shorten (link->data, SHOWN_CHARS);

        g_ptr_array_add (self->left_out,
                         g_strdup_printf (_ ("“%s”, which Sandtally does not know"), name));
      }

  if (n_unknown > MAX_LISTED_FIELDS)
    g_ptr_array_add (self->left_out,
                     g_strdup_printf (ngettext ("%u more setting", "%u more settings",
                                                n_unknown - MAX_LISTED_FIELDS),
                                      n_unknown - MAX_LISTED_FIELDS));
}

TallyAgentFile *
tally_agent_file_read (const char *path, TallyAgentFileScope scope, GError **error)
{
  g_autoptr (TallyAgentFile) self = g_new0 (TallyAgentFile, 1);
  g_autoptr (JsonObject) fields = read_fields (path, error);
  g_autofree char *folder = g_path_get_dirname (path);

  if (fields == NULL)
    return NULL;

  self->left_out = g_ptr_array_new_with_free_func (g_free);
  self->fields = tally_bedrock_agent_is_in (fields)
                     ? tally_bedrock_agent_convert (fields, self->left_out, error)
                     : g_steal_pointer (&fields);
  if (self->fields == NULL || !check_lengths (self->fields, error)
      || !tally_bedrock_groups_convert (self->fields, self->left_out, error))
    return NULL;

  if (scope == TALLY_AGENT_FILE_AGENT_ONLY)
    json_object_remove_member (self->fields, "tests");

  self->sources = tally_file_sources_find (self->fields, folder, error);
  if (self->sources == NULL || !build (self, error))
    return NULL;

  self->names_model = *tally_json_get_string (self->fields, "modelProvider") != '\0'
                      || *tally_json_get_string (self->fields, "modelEndpoint") != '\0'
                      || *tally_json_get_string (self->fields, "foundationModel") != '\0';
  mark_address (self->agent);
  list_unknown_fields (self);

  return g_steal_pointer (&self);
}

void
tally_agent_file_trust_known_address (TallyAgentFile *self, GPtrArray *records)
{
  g_autoptr (TallyModelChoice) model =
      tally_model_choice_copy (tally_agent_get_model (self->agent));

  for (guint i = 0; i < records->len; i++)
    {
      const TallyModelChoice *known =
          tally_agent_get_model (tally_agent_record_get_saved (records->pdata[i]));

      if (!known->is_foreign && known->provider == model->provider
          && g_str_equal (known->endpoint, model->endpoint)
          && g_str_equal (known->profile, model->profile))
        model->is_foreign = FALSE;
    }

  g_object_set (self->agent, "model", model, NULL);
}

gboolean
tally_agent_file_copy_files (TallyAgentFile *self,
                             TallyStore *store,
                             const TallyWatch *watch,
                             GError **error)
{
  g_autoptr (TallyAgent) reviewed = g_object_ref (self->agent);

  if (!tally_file_sources_copy (self->sources, store, watch, error) || !build (self, error))
    return FALSE;

  g_object_set (self->agent, "name", tally_agent_get_name (reviewed), "model",
                tally_agent_get_model (reviewed), NULL);
  return TRUE;
}

TallyAgentFile *
tally_agent_file_load (TallyStore *store,
                       const char *path,
                       TallyAgentFileScope scope,
                       GError **error)
{
  g_autoptr (GPtrArray) records = tally_store_load_agents (store, error);
  g_autofree char *shown = g_filename_display_name (path);
  g_autoptr (TallyAgentFile) self = NULL;

  if (records == NULL)
    return NULL;

  self = tally_agent_file_read (path, scope, error);
  if (self == NULL || !tally_agent_file_copy_files (self, store, &(TallyWatch){ 0 }, error))
    {
      g_prefix_error (error, "%s: ", shown);
      return NULL;
    }

  tally_agent_file_trust_known_address (self, records);
  return g_steal_pointer (&self);
}

void
tally_agent_file_free (TallyAgentFile *self)
{
  g_clear_object (&self->agent);
  g_clear_pointer (&self->tests, g_ptr_array_unref);
  g_clear_pointer (&self->left_out, g_ptr_array_unref);
  g_clear_pointer (&self->fields, json_object_unref);
  g_clear_pointer (&self->sources, tally_file_sources_free);
  g_free (self);
}

char *
tally_agent_file_dup_caution (const TallyModelChoice *model)
{
  g_autofree char *address = g_strstrip (g_strdup (model->endpoint));
  g_autoptr (GUri) uri = tally_http_parse_url (address);

  if (model->is_foreign && uri != NULL)
    {
      g_autofree char *origin = tally_http_dup_origin (uri);

      return g_strdup_printf (_ ("The agent file sends your questions and data to %s. None of the "
                                 "keys that you have for other addresses is sent there."),
                              origin);
    }

  if (model->provider == TALLY_PROVIDER_LOCAL && tally_catalog_lookup (model->model) == NULL)
    {
      g_autofree char *path = g_canonicalize_filename (model->model, NULL);
      g_autofree char *shown = tally_text_sanitize (path, -1);

      return g_strdup_printf (_ ("The agent file runs “%s” on this computer as its model. Use it "
                                 "only if you trust that file."),
                              shown);
    }

  return NULL;
}
