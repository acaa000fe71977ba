#include "config.h"

#include "tools/tally-mcp-reply.h"

#include "base/tally-text.h"
#include "tools/tally-action-secrets.h"
#include "tools/tally-executor.h"
#include "tools/tally-json-escapes.h"
#include "tools/tally-mcp-lines.h"

#include <glib/gi18n.h>

#define MAX_ERROR_CHARS 1000
#define MAX_LABEL_CHARS 300

static char *
hide (const char *text, GStrv secrets)
{
  return tally_action_secrets_hide (text, (const char *const *) secrets);
}

JsonObject *
tally_mcp_read_result (const char *response, GStrv secrets, GError **error)
{
  /* An escaped NUL would end a text early. */
  g_autofree char *plain = tally_json_escapes_resolve (response);
  g_autoptr (JsonObject) message = tally_json_parse_object (plain, -1, NULL);
  JsonObject *result = tally_json_get_object (message, "result");
  JsonObject *refusal = tally_json_get_object (message, "error");

  if (refusal != NULL)
    {
      g_autofree char *safe = hide (tally_json_get_string (refusal, "message"), secrets);
      g_autofree char *brief = tally_text_shorten (safe, MAX_ERROR_CHARS);

      g_set_error (error, G_IO_ERROR, G_IO_ERROR_FAILED,
                   _ ("The MCP server answered with error %d: %s"),
                   (int) tally_json_get_int (refusal, "code"), brief);
    }
  else if (result == NULL)
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
                         _ ("The MCP server’s reply could not be read."));
  else if (g_str_equal (tally_json_get_string (result, "resultType"), "input_required"))
    g_set_error_literal (
        error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED,
        _ ("The MCP server asked for further input, which Sandtally cannot give."));
  else
    return json_object_ref (result);

  return NULL;
}

/* A block's own text, or NULL if it is something else. */
static const char *
get_text (JsonObject *block)
{
  JsonObject *resource = tally_json_get_object (block, "resource");
  JsonObject *holder = resource != NULL ? resource : block;

  return holder != NULL && json_object_has_member (holder, "text")
             ? tally_json_get_string (holder, "text")
             : NULL;
}

static char *
name_block (JsonObject *block, GStrv secrets)
{
  JsonObject *resource = tally_json_get_object (block, "resource");
  JsonObject *holder = resource != NULL ? resource : block;
  g_autofree char *words = g_strjoin (" ", tally_json_get_string (block, "type"),
                                      tally_json_get_string (holder, "mimeType"),
                                      tally_json_get_string (holder, "uri"), NULL);
  g_autofree char *safe = hide (words, secrets);
  g_autofree char *label = tally_text_shorten (safe, MAX_LABEL_CHARS);

  return g_strdup_printf (_ ("[Not passed on: %s]"), label);
}

/* Servers send a list as one block for each item, which code would want as one JSON array. */
static gboolean
is_list_of_objects (GPtrArray *texts)
{
  for (guint i = 0; i < texts->len; i++)
    {
      g_autoptr (JsonObject) item = tally_json_parse_object (texts->pdata[i], -1, NULL);

      if (item == NULL)
        return FALSE;
    }

  return texts->len > 1;
}

/* The Python SDK wraps a plain value so, where its text is the value itself. */
static gboolean
is_wrapped_value (JsonObject *data)
{
  JsonNode *value = data != NULL && json_object_get_size (data) == 1
                        ? json_object_get_member (data, "result")
                        : NULL;

  return value != NULL && JSON_NODE_HOLDS_VALUE (value);
}

static char *
dup_body (const char *response, JsonObject *result, GStrv secrets)
{
  JsonArray *content = tally_json_get_array (result, "content");
  g_autofree char *raw_result = tally_mcp_dup_raw_member (response, "result");
  g_autofree char *data = tally_mcp_dup_raw_member (raw_result, "structuredContent");
  g_autoptr (GPtrArray) texts = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  g_autofree char *items = NULL;
  guint n_named = 0;

  for (guint i = 0; i < tally_json_get_length (content); i++)
    {
      JsonObject *block = tally_json_get_object_at (content, i);
      const char *text = get_text (block);

      n_named += text == NULL;
      g_ptr_array_add (texts, text != NULL ? g_strdup (text) : name_block (block, secrets));
    }

  /* The text is meant to say the same as the data, which code reads more easily. */
  if (data != NULL && !g_str_equal (data, "null"))
    {
      if (texts->len == n_named)
        g_ptr_array_insert (texts, 0, g_steal_pointer (&data));
      else if (n_named == 0 && !tally_json_get_boolean (result, "isError")
               && !is_wrapped_value (tally_json_get_object (result, "structuredContent")))
        return g_steal_pointer (&data);
    }

  if (!is_list_of_objects (texts))
    return g_strjoinv ("\n", (GStrv) texts->pdata);

  items = g_strjoinv (",\n", (GStrv) texts->pdata);
  return g_strconcat ("[", items, "]", NULL);
}

JsonObject *
tally_mcp_read_call (const char *response, GStrv secrets, GError **error)
{
  g_autoptr (JsonObject) result = tally_mcp_read_result (response, secrets, error);
  g_autofree char *body = NULL;
  g_autofree char *safe = NULL;

  if (result == NULL)
    return NULL;

  body = dup_body (response, result, secrets);
  if (strlen (body) > TALLY_ACTION_MAX_REPLY_BYTES)
    {
      g_autofree char *reason = tally_mcp_dup_too_large ();

      g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_MESSAGE_TOO_LARGE, reason);
      return NULL;
    }

  safe = hide (body, secrets);
  return tally_json_new ("s:body", safe, "b:failed", tally_json_get_boolean (result, "isError"),
                         NULL);
}

TallyFunction *
tally_mcp_read_tool (JsonObject *tool, GStrv secrets)
{
  g_autofree char *text = tool != NULL ? tally_json_to_string (tool, FALSE) : g_strdup ("");
  g_autofree char *safe_text = hide (text, secrets);
  g_autoptr (JsonObject) safe = tally_json_parse_object (safe_text, -1, NULL);
  JsonObject *schema = tally_json_get_object (safe, "inputSchema");
  const char *about = tally_json_get_string (safe, "description");
  g_autofree char *clean =
      tally_text_sanitize (*about != '\0' ? about : tally_json_get_string (safe, "title"), -1);
  g_autofree char *description = g_utf8_substring (
      clean, 0, MIN (g_utf8_strlen (clean, -1), TALLY_ACTION_MAX_DESCRIPTION_CHARS));
  g_autoptr (JsonObject) fields = NULL;

  /* Providers refuse a whole request over one tool whose arguments are no object. */
  if (schema != NULL && !json_object_has_member (schema, "type"))
    json_object_set_string_member (schema, "type", "object");
  if (schema != NULL && !g_str_equal (tally_json_get_string (schema, "type"), "object"))
    return NULL;
  if (schema != NULL && !json_object_has_member (schema, "properties"))
    json_object_set_object_member (schema, "properties", json_object_new ());

  fields = tally_json_new ("s:name", tally_json_get_string (safe, "name"), "s:description",
                           g_strstrip (description), "o:inputSchema",
                           schema != NULL ? json_object_ref (schema) : NULL, NULL);
  return tally_function_new_from_fields (fields, "tools", NULL);
}

char *
tally_mcp_dup_too_large (void)
{
  return g_strdup_printf (
      _ ("The MCP server’s reply is larger than the limit of %d MB. Ask for less at a time."),
      TALLY_ACTION_MAX_REPLY_BYTES >> 20);
}
