#include "config.h"

#include "run/tally-transcript.h"

#include "base/tally-text.h"
#include "core/tally-attachment-order.h"
#include "run/tally-attachment-text.h"
#include "run/tally-text-call.h"
#include "tools/tally-tool.h"

#define OLD_OUTPUT_CHARS 240
#define RECALLED_QUESTION_CHARS 240

#define DROPPED "[Earlier steps are left out here to save room.]"
#define EDITED "The user edited this code before it ran. Go on from their version."
#define INTERRUPTED                                                                                \
  "This call was interrupted and has no result. It may have taken effect all the same."
/* Small models heed only the end of a prompt, and only an order: otherwise they invent a number.
 * They also begin by loading a file, so they are given a line to do that with. */
#define WRITE_CODE "Write a ```python block that starts with df = tables[%s] and prints the result."
#define USE_TOOLS_FIRST                                                                            \
  "If you lack a value that one of your tools gives, write only that tool's block. Otherwise: "
/* By the time of an output they have lost the question's language, and the form that it asks for.
 */
#define RECALL_QUESTION "If that is enough, reply to this, in its language and as it asks:\n"
/* After a passage or a function's reply, that wording has them say the question back. */
#define ANSWER_QUESTION                                                                            \
  "If that is enough, answer the question from it, in the question's language and as it "          \
  "asks.\nQuestion: "
#define GO_ON_WITH_QUESTION "Go on with this question:\n"

typedef struct
{
  TallyConversation *conversation;
  GPtrArray *tools;
  TallyCallStyle style;
  const TallyTrim *trim;
  GPtrArray *messages;
  const char *question;
  /* The table that came with it, until code is called. */
  const char *unused_table;

  /* Attachment and notice events wait here, since nothing may come between a call and its result.
   */
  GPtrArray *news;
  /* Of the current reply. Its rationale waits for the first call, which a crash may have lost. */
  const char *rationale;
  JsonObject *replay;
  TallyMessage *reply;
  /* The call that has no result yet. */
  TallyEvent *open_call;
  /* From then on, none of the agent's own is `df`. */
  gboolean has_users_table;
} Builder;

static void
add_paragraph (TallyMessage *message, const char *text)
{
  if (message->text->len > 0 && *text != '\0')
    g_string_append (message->text, "\n\n");

  g_string_append (message->text, text);
}

static TallyMessage *
say (Builder *self, TallyRole role, const char *text)
{
  guint length = self->messages->len;
  TallyMessage *last = length > 0 ? self->messages->pdata[length - 1] : NULL;

  if (last == NULL || last->role != role || role == TALLY_ROLE_TOOL)
    g_ptr_array_add (self->messages, last = tally_message_new (role, NULL));

  add_paragraph (last, text);
  return last;
}

static TallyMessage *
begin_reply (Builder *self, const char *text)
{
  TallyMessage *message = say (self, TALLY_ROLE_ASSISTANT, text);

  if (self->replay != NULL && message->replay == NULL)
    message->replay = json_object_ref (self->replay);

  return message;
}

static void
close_call (Builder *self, const char *text, gboolean failed)
{
  TallyEvent *call = g_steal_pointer (&self->open_call);
  TallyMessage *message;

  if (call == NULL)
    return;

  if (self->style != TALLY_CALLS_NATIVE)
    {
      g_autofree char *output = g_strconcat ("Output:\n", text, NULL);

      message = say (self, TALLY_ROLE_USER, output);
    }
  else
    {
      message = say (self, TALLY_ROLE_TOOL, text);
      message->call_id = g_strdup (tally_event_get_string (call, "id"));
      message->failed = failed;
    }

  if (tally_event_get_boolean (call, "edited"))
    add_paragraph (message, EDITED);
}

static void
open_call (Builder *self, TallyEvent *call)
{
  JsonObject *arguments = tally_json_get_object (tally_event_get_fields (call), "arguments");
  const char *tool = tally_event_get_string (call, "tool");

  self->open_call = call;
  if (g_str_equal (tool, TALLY_TOOL_RUN_PYTHON))
    self->unused_table = NULL;

  if (self->reply == NULL)
    self->reply = begin_reply (self, self->rationale);

  if (self->style != TALLY_CALLS_NATIVE)
    {
      g_autofree char *fence = tally_text_call_write (tool, arguments);

      say (self, TALLY_ROLE_ASSISTANT, fence);
      return;
    }

  g_ptr_array_add (self->reply->calls,
                   tally_tool_call_new (tally_event_get_string (call, "id"), tool, arguments));
}

static gboolean
is_in_force (Builder *self, TallyEvent *attachment)
{
  return tally_conversation_get_attachment (self->conversation,
                                            tally_event_get_string (attachment, "name"))
         == attachment;
}

static void
tell_of_attachment (Builder *self, TallyEvent *attachment)
{
  g_autofree char *brief =
      self->trim->table_percent > 0
              && tally_json_get_length (tally_event_get_tables (attachment)) > 0
          ? tally_attachment_describe (tally_event_get_fields (attachment),
                                       self->trim->table_percent)
          : NULL;
  TallyMessage *message = say (self, TALLY_ROLE_USER,
                               brief != NULL ? brief : tally_event_get_string (attachment, "text"));

  for (guint i = 0; self->tools != NULL && i < self->tools->len; i++)
    {
      g_autofree char *explanation =
          tally_tool_explain_attachment (self->tools->pdata[i], attachment);

      add_paragraph (message, explanation != NULL ? explanation : "");
    }

  if (!tally_event_has (attachment, "image", ""))
    {
      g_autofree char *path = tally_conversation_dup_path (
          self->conversation, tally_event_get_string (attachment, "image"));
      g_autoptr (GFile) file = g_file_new_for_path (path);
      g_autoptr (GBytes) bytes = g_file_load_bytes (file, NULL, NULL, NULL);

      if (bytes != NULL)
        tally_message_add_image (message, tally_event_get_string (attachment, "image_type"), bytes);
      else
        add_paragraph (message, "The picture has been lost, so you cannot see it.");
    }
}

/* Gives the name of the last table among it, or NULL. */
static const char *
tell_news (Builder *self)
{
  const char *latest_table = NULL;

  close_call (self, INTERRUPTED, TRUE);

  for (guint i = 0; i < self->news->len; i++)
    {
      TallyEvent *event = self->news->pdata[i];

      if (tally_event_get_kind (event) == TALLY_EVENT_NOTICE)
        say (self, TALLY_ROLE_USER, tally_event_get_string (event, "hint"));
      else
        tell_of_attachment (self, event);

      if (tally_json_get_length (tally_event_get_tables (event)) == 0)
        continue;

      if (!tally_attachment_is_agents (event) || !self->has_users_table)
        latest_table = tally_event_get_string (event, "name");
      self->has_users_table |= !tally_attachment_is_agents (event);
    }

  if (latest_table != NULL)
    {
      g_autofree char *quoted = tally_json_quote (latest_table);
      g_autofree char *line =
          g_strdup_printf ("`df` is already defined: it is tables[%s].", quoted);

      say (self, TALLY_ROLE_USER, line);
    }

  g_ptr_array_set_size (self->news, 0);

  return latest_table;
}

static void
order_code (Builder *self)
{
  g_autofree char *quoted = tally_json_quote (self->unused_table);
  g_autofree char *order =
      g_strdup_printf ("%s" WRITE_CODE, self->tools->len > 1 ? USE_TOOLS_FIRST : "", quoted);

  say (self, TALLY_ROLE_USER, order);
}

static void
tell_question (Builder *self, const char *text)
{
  const char *new_table = tell_news (self);

  self->question = text;
  self->unused_table =
      tally_tools_find (self->tools, TALLY_TOOL_RUN_PYTHON) != NULL ? new_table : NULL;
  say (self, TALLY_ROLE_USER, text);
  if (self->style == TALLY_CALLS_FENCED && self->unused_table != NULL)
    order_code (self);
}

static void
recall_question (Builder *self, gboolean after_code)
{
  const char *lead = after_code ? RECALL_QUESTION : ANSWER_QUESTION;
  g_autofree char *question = tally_text_clip (self->question, RECALLED_QUESTION_CHARS, "...");
  g_autofree char *text =
      g_strconcat (self->unused_table != NULL ? GO_ON_WITH_QUESTION : lead, question, NULL);

  say (self, TALLY_ROLE_USER, text);
  if (self->unused_table != NULL)
    order_code (self);
}

static void
tell_result (Builder *self, TallyEvent *result, guint position)
{
  const char *text = tally_event_get_string (result, "text");
  guint max_chars =
      position < self->trim->shorten_before ? OLD_OUTPUT_CHARS : self->trim->output_chars;
  g_autofree char *clipped =
      max_chars > 0 ? tally_text_clip (text, max_chars, "[... shortened to save room ...]") : NULL;
  gboolean succeeded = tally_event_has (result, "status", TALLY_STATUS_OK);
  gboolean is_code =
      self->open_call != NULL && tally_event_has (self->open_call, "tool", TALLY_TOOL_RUN_PYTHON);

  close_call (self, clipped != NULL ? clipped : text, !succeeded);
  if (succeeded && self->style == TALLY_CALLS_FENCED)
    recall_question (self, is_code);
}

static void
add_event (Builder *self, guint position)
{
  TallyEvent *event = tally_conversation_get_event (self->conversation, position);
  const char *text = tally_event_get_string (event, "text");

  switch (tally_event_get_kind (event))
    {
    case TALLY_EVENT_ATTACHMENT:
      /* What the user took away is no longer sent. */
      if (is_in_force (self, event))
        g_ptr_array_add (self->news, event);
      break;
    case TALLY_EVENT_NOTICE:
      if (!tally_event_has (event, "hint", ""))
        g_ptr_array_add (self->news, event);
      break;
    case TALLY_EVENT_QUESTION:
      tell_question (self, text);
      break;
    case TALLY_EVENT_REQUEST:
      tell_news (self);
      self->rationale = "";
      self->reply = NULL;
      break;
    case TALLY_EVENT_REPLY:
      self->replay = tally_json_get_object (tally_event_get_fields (event), "replay");
      break;
    case TALLY_EVENT_RATIONALE:
      self->rationale = text;
      break;
    case TALLY_EVENT_DRAFT:
      begin_reply (self, text);
      say (self, TALLY_ROLE_USER, tally_event_get_string (event, "hint"));
      break;
    case TALLY_EVENT_ANSWER:
      /* A draft that was kept may follow anything, and is not what the latest reply said. */
      close_call (self, INTERRUPTED, TRUE);
      if (tally_event_get_boolean (event, "from_draft"))
        self->replay = NULL;
      begin_reply (self, text);
      break;
    case TALLY_EVENT_CALL:
      /* No request came before it, so it stands for a reply of its own. */
      if (tally_event_get_boolean (event, "repeated"))
        {
          tell_news (self);
          self->reply = NULL;
        }
      open_call (self, event);
      break;
    case TALLY_EVENT_RESULT:
      tell_result (self, event, position);
      break;
    case TALLY_EVENT_HINT:
      add_paragraph (self->messages->pdata[self->messages->len - 1], text);
      break;
    case TALLY_EVENT_DETACHMENT:
    case TALLY_EVENT_FILE:
    case TALLY_EVENT_FAILURE:
      break;
    }
}

GPtrArray *
tally_transcript_build (const TallyTranscriptSource *source, const TallyTrim *trim)
{
  TallyEvent *question = tally_conversation_get_last (source->conversation, TALLY_EVENT_QUESTION);
  g_autoptr (GPtrArray) news = g_ptr_array_new ();
  Builder builder = {
    .conversation = source->conversation,
    .tools = source->tools,
    .style = source->style,
    .trim = trim,
    .messages = g_ptr_array_new_with_free_func ((GDestroyNotify) tally_message_free),
    .question = "",
    .news = news,
    .rationale = "",
  };
  gboolean dropped_steps = FALSE;

  for (guint i = 0; i < tally_conversation_get_length (source->conversation); i++)
    {
      TallyEvent *event = tally_conversation_get_event (source->conversation, i);
      TallyEventKind kind = tally_event_get_kind (event);

      if (i == trim->drop_before && dropped_steps)
        say (&builder, TALLY_ROLE_USER, DROPPED);

      if (i >= trim->drop_before || kind == TALLY_EVENT_ATTACHMENT || event == question)
        add_event (&builder, i);
      else
        dropped_steps |= kind == TALLY_EVENT_REPLY;
    }
  tell_news (&builder);

  return builder.messages;
}
