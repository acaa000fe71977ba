#include "config.h"

#include "model/tally-openai-reply.h"

#include "base/tally-text.h"
#include "model/tally-model-json.h"
#include "model/tally-reasoning-details.h"
#include "model/tally-reply-guard.h"
#include "model/tally-think-filter.h"
#include "net/tally-sse.h"

#include <glib/gi18n.h>

#define NO_INDEX (-1)

/* Gemini lets its own finish reasons through, alone or after one of OpenAI's. */
#define TRUNCATED_PATTERN "^length|max_tokens"
#define FILTERED_PATTERN "content_filter|safety|recitation|prohibited|blocklist|spii"
#define BROKEN_CALL_PATTERN "malformed_function_call|unexpected_tool_call"

typedef struct
{
  gint64 index;
  char *id;
  GString *name;
  GString *arguments;
  JsonObject *extra;
} Call;

struct _TallyOpenaiReply
{
  TallySseParser *events;
  TallyThinkFilter *filter;
  TallyReplyGuard *guard;
  /* The first byte that is not white space tells a stream from plain JSON, and from a web page. */
  char first_byte;
  GString *plain;

  /* Borrowed; NULL once a fingerprint has been seen. */
  TallyOpenaiQuirks *quirks;

  GPtrArray *calls;
  TallyReasoningDetails *details;
  gint64 input_tokens;
  gint64 output_tokens;

  /* A finish reason or [DONE] has come. */
  gboolean finished;
  /* Nothing further counts. */
  gboolean closed;
  gboolean truncated;
  gboolean filtered;
  gboolean has_broken_call;
  gboolean met_ollama;
  /* The chunk in which the server reported an error. */
  char *failure;
};

static void
call_free (Call *call)
{
  g_free (call->id);
  g_string_free (call->name, TRUE);
  g_string_free (call->arguments, TRUE);
  g_clear_pointer (&call->extra, json_object_unref);
  g_free (call);
}

static gboolean
has_value (JsonObject *object, const char *name)
{
  return object != NULL && json_object_has_member (object, name)
         && !json_object_get_null_member (object, name);
}

static void
stop_at_limit (TallyOpenaiReply *self)
{
  self->truncated = self->finished = self->closed = TRUE;
}

static const char *
count (TallyOpenaiReply *self, const char *piece)
{
  self->closed |= !tally_reply_guard_add (self->guard, piece);

  return piece;
}

static gboolean
is_whole (Call *call)
{
  g_autoptr (JsonObject) arguments = NULL;

  if (g_str_has_suffix (call->arguments->str, "}"))
    arguments = tally_model_json_parse (call->arguments->str);

  return arguments != NULL;
}

/* The call that a fragment continues, or NULL if it starts one. Servers leave out the ID or the
 * index, or give every call the same. */
static Call *
find_call (TallyOpenaiReply *self, const char *id, gint64 index, gboolean named)
{
  for (guint i = self->calls->len; i-- > 0;)
    {
      Call *call = self->calls->pdata[i];

      if ((*id == '\0' || g_str_equal (id, call->id))
          && (index == NO_INDEX || index == call->index))
        return named && is_whole (call) ? NULL : call;
    }

  return *id == '\0' && !named && self->calls->len > 0 ? self->calls->pdata[self->calls->len - 1]
                                                       : NULL;
}

/* They should be a string of JSON, but some servers send the JSON itself. */
static char *
dup_arguments (JsonObject *function)
{
  JsonNode *node;

  if (!has_value (function, "arguments"))
    return g_strdup ("");

  node = json_object_get_member (function, "arguments");

  return json_node_get_value_type (node) == G_TYPE_STRING ? json_node_dup_string (node)
                                                          : tally_json_node_to_string (node, FALSE);
}

static void
add_call_fragment (TallyOpenaiReply *self, JsonObject *fragment)
{
  JsonObject *function = tally_json_get_object (fragment, "function");
  g_autofree char *arguments = dup_arguments (function);
  const char *id = tally_json_get_string (fragment, "id");
  const char *name = tally_json_get_string (function, "name");
  gint64 index = has_value (fragment, "index") ? tally_json_get_int (fragment, "index") : NO_INDEX;
  JsonObject *extra = tally_json_get_object (fragment, "extra_content");
  Call *call;

  if (*id == '\0' && *name == '\0' && *arguments == '\0')
    return;

  call = find_call (self, id, index, *name != '\0' && (*id == '\0' || *arguments != '\0'));
  if (call == NULL && self->calls->len == TALLY_OPENAI_MAX_CALLS)
    {
      stop_at_limit (self);
      return;
    }

  if (call == NULL)
    {
      call = g_new (Call, 1);
      *call =
          (Call){ index, g_strdup (count (self, id)), g_string_new (NULL), g_string_new (NULL) };
      g_ptr_array_add (self->calls, call);
    }

  if (extra != NULL && call->extra == NULL)
    call->extra = json_object_ref (extra);
  if (!g_str_equal (call->name->str, name))
    g_string_append (call->name, count (self, name));
  g_string_append (call->arguments, count (self, arguments));
}

static void
add_delta (TallyOpenaiReply *self, JsonObject *delta)
{
  const char *reasoning = tally_json_get_string (delta, "reasoning_content");
  JsonArray *parts = tally_json_get_array (delta, "content");
  JsonArray *fragments = tally_json_get_array (delta, "tool_calls");

  if (*reasoning == '\0')
    reasoning = tally_json_get_string (delta, "reasoning");
  tally_think_filter_add_reasoning (self->filter, count (self, reasoning));

  self->closed |= !tally_reasoning_details_add (self->details,
                                                tally_json_get_array (delta, "reasoning_details"));

  tally_think_filter_add_text (self->filter,
                               count (self, tally_json_get_string (delta, "content")));
  tally_think_filter_add_text (self->filter,
                               count (self, tally_json_get_string (delta, "refusal")));
  for (guint i = 0; i < tally_json_get_length (parts); i++)
    tally_think_filter_add_text (
        self->filter,
        count (self, tally_json_get_string (tally_json_get_object_at (parts, i), "text")));

  for (guint i = 0; i < tally_json_get_length (fragments) && !self->closed; i++)
    add_call_fragment (self, tally_json_get_object_at (fragments, i));
}

static gboolean
matches (const char *text, const char *pattern)
{
  return *text != '\0' && g_regex_match_simple (pattern, text, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

static TallyOpenaiQuirks
recognize_server (JsonObject *chunk)
{
  const char *fingerprint = tally_json_get_string (chunk, "system_fingerprint");

  if (g_str_equal (fingerprint, "fp_ollama"))
    return TALLY_OPENAI_QUIRK_OLLAMA;
  if (matches (fingerprint, "^b\\d+-"))
    return TALLY_OPENAI_QUIRK_LLAMA_CPP;
  if (matches (fingerprint, "^vllm"))
    return TALLY_OPENAI_QUIRK_LISTS_CONTEXT;
  if (*fingerprint != '\0' && g_str_equal (fingerprint, tally_json_get_string (chunk, "model")))
    return TALLY_OPENAI_QUIRK_LM_STUDIO;

  return TALLY_OPENAI_QUIRK_NONE;
}

static void
add_chunk (TallyOpenaiReply *self, const char *json)
{
  g_autoptr (JsonObject) chunk = tally_model_json_parse (json);
  JsonObject *choice = tally_json_get_object_at (tally_json_get_array (chunk, "choices"), 0);
  JsonObject *delta = tally_json_get_object (choice, "delta");
  JsonObject *message = tally_json_get_object (choice, "message");
  JsonObject *usage = tally_json_get_object (chunk, "usage");
  const char *reason = tally_json_get_string (choice, "finish_reason");

  /* To skip an unreadable chunk would be to drop digits from the middle of an answer. */
  if (chunk == NULL)
    {
      self->closed = TRUE;
      return;
    }

  if (has_value (chunk, "error") || g_str_equal (reason, "error"))
    {
      self->failure = g_strdup (json);
      self->closed = TRUE;
      return;
    }

  /* vLLM gives its fingerprint only at the end. */
  if (self->quirks != NULL && *tally_json_get_string (chunk, "system_fingerprint") != '\0')
    {
      TallyOpenaiQuirks news = recognize_server (chunk) & ~*self->quirks;

      *self->quirks |= news;
      self->quirks = NULL;
      if (news == TALLY_OPENAI_QUIRK_OLLAMA)
        {
          self->met_ollama = self->closed = TRUE;
          return;
        }
    }

  if (usage != NULL)
    {
      self->input_tokens = MAX (tally_json_get_int (usage, "prompt_tokens"), 0);
      self->output_tokens = MAX (tally_json_get_int (usage, "completion_tokens"), 0);
    }

  add_delta (self, delta != NULL ? delta : message);
  self->finished |= *reason != '\0' || (delta == NULL && message != NULL);
  self->truncated |= matches (reason, TRUNCATED_PATTERN);
  self->filtered |= matches (reason, FILTERED_PATTERN);
  self->has_broken_call |= matches (reason, BROKEN_CALL_PATTERN);
}

static void
event_cb (const char *name, const char *data, gpointer user_data)
{
  TallyOpenaiReply *self = user_data;

  self->closed = self->closed || !tally_reply_guard_add_event (self->guard);
  if (self->closed || tally_text_is_blank (data) || g_str_equal (name, "ping"))
    return;

  if (g_str_has_prefix (data, "[DONE]"))
    self->finished = self->closed = TRUE;
  else if (g_str_equal (name, "error"))
    {
      self->failure = g_strdup (data);
      self->closed = TRUE;
    }
  else
    add_chunk (self, data);
}

static gboolean
has_call_id (GPtrArray *calls, const char *id)
{
  for (guint i = 0; i < calls->len; i++)
    if (g_str_equal (((TallyToolCall *) calls->pdata[i])->id, id))
      return TRUE;

  return FALSE;
}

static void
append_call (GPtrArray *calls, const Call *call)
{
  g_autoptr (JsonObject) arguments = tally_text_is_blank (call->arguments->str)
                                         ? json_object_new ()
                                         : tally_model_json_parse (call->arguments->str);
  g_autofree char *id = *call->id == '\0' || has_call_id (calls, call->id)
                            ? g_strdup_printf ("call_%08x%08x", g_random_int (), g_random_int ())
                            : g_strdup (call->id);

  g_ptr_array_add (calls, tally_tool_call_new (id, call->name->str, arguments));
}

/* NULL where there is nothing to send back. */
static JsonObject *
build_replay (TallyOpenaiReply *self, const char *reasoning)
{
  g_autoptr (JsonArray) extras = json_array_new ();
  JsonArray *details = tally_reasoning_details_dup_blocks (self->details);
  gboolean is_signed = FALSE;

  for (guint i = 0; i < self->calls->len; i++)
    {
      JsonObject *extra = ((Call *) self->calls->pdata[i])->extra;

      json_array_add_object_element (extras, extra != NULL ? json_object_ref (extra) : NULL);
      is_signed |= extra != NULL;
    }

  if (!is_signed && details == NULL && *reasoning == '\0')
    return NULL;

  return tally_json_new ("s:reasoning_content", reasoning, "a:reasoning_details", details,
                         "a:extra_content", is_signed ? g_steal_pointer (&extras) : NULL, NULL);
}

static GError *
find_error (TallyOpenaiReply *self, TallyEndpoint *endpoint)
{
  gboolean read_whole_json = self->first_byte == '{' && !self->closed;
  GError *runaway = tally_reply_guard_dup_error (self->guard);

  if (runaway != NULL)
    return runaway;

  if (self->failure != NULL)
    return tally_endpoint_explain_response (endpoint, SOUP_STATUS_OK, self->failure);

  if (self->met_ollama)
    return g_error_new_literal (TALLY_MODEL_ERROR, TALLY_MODEL_ERROR_ADJUSTED,
                                _ ("The server turned out to be Ollama. Try again."));
  if (self->has_broken_call)
    return tally_endpoint_explain_cut_short ();
  if (self->filtered)
    return tally_endpoint_explain_filtered ();
  if (self->finished)
    return NULL;

  return self->first_byte == '<' || read_whole_json
             ? tally_endpoint_explain_wrong_address (endpoint)
             : tally_endpoint_explain_cut_short ();
}

TallyOpenaiReply *
tally_openai_reply_new (TallyTextFunc on_text, gpointer user_data)
{
  TallyOpenaiReply *self = g_new0 (TallyOpenaiReply, 1);

  self->events = tally_sse_parser_new (event_cb, self);
  self->filter = tally_think_filter_new (on_text, user_data);
  self->guard = tally_reply_guard_new ();
  self->details = tally_reasoning_details_new ();
  self->plain = g_string_new (NULL);
  self->calls = g_ptr_array_new_with_free_func ((GDestroyNotify) call_free);

  return self;
}

void
tally_openai_reply_free (TallyOpenaiReply *self)
{
  tally_sse_parser_free (self->events);
  tally_think_filter_free (self->filter);
  tally_reply_guard_free (self->guard);
  g_string_free (self->plain, TRUE);
  g_ptr_array_unref (self->calls);
  tally_reasoning_details_free (self->details);
  g_free (self->failure);
  g_free (self);
}

void
tally_openai_reply_watch (TallyOpenaiReply *self, TallyOpenaiQuirks *quirks)
{
  self->quirks = quirks;
}

gboolean
tally_openai_reply_feed (TallyOpenaiReply *self, const char *bytes, gsize length)
{
  for (gsize i = 0; i < length && self->first_byte == '\0'; i++)
    if (!g_ascii_isspace (bytes[i]))
      self->first_byte = bytes[i];

  if (self->first_byte == '{' || self->first_byte == '[')
    self->closed |=
        g_string_append_len (self->plain, bytes, length)->len > TALLY_SSE_MAX_EVENT_BYTES;
  else if (!tally_sse_parser_feed (self->events, bytes, length))
    self->closed = TRUE;

  return !self->closed;
}

TallyModelReply *
tally_openai_reply_end (TallyOpenaiReply *self, TallyEndpoint *endpoint, GError **error)
{
  g_autofree char *plain = g_utf8_make_valid (self->plain->str, self->plain->len);
  TallyModelReply *reply;
  GError *failure;

  /* Only Gemini's errors come as an array. */
  if (self->first_byte == '[' && strstr (plain, "\"error\"") != NULL)
    self->failure = g_steal_pointer (&plain);
  else if (*plain != '\0')
    add_chunk (self, plain);
  else
    tally_sse_parser_end (self->events);

  failure = find_error (self, endpoint);
  if (failure != NULL)
    {
      g_propagate_error (error, failure);
      return NULL;
    }

  reply = tally_think_filter_end (self->filter);
  reply->truncated = self->truncated;
  reply->input_tokens = self->input_tokens;
  reply->output_tokens = self->output_tokens;
  for (guint i = 0; i < self->calls->len && !self->truncated; i++)
    append_call (reply->calls, self->calls->pdata[i]);
  if (reply->calls->len > 0)
    reply->replay = build_replay (self, reply->reasoning);

  return reply;
}
