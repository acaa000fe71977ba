#include "config.h"

#include "tools/tally-mcp-transport.h"

#include "base/tally-text.h"
#include "tools/tally-action-secrets.h"
#include "tools/tally-executor.h"
#include "tools/tally-mcp-lines.h"
#include "tools/tally-mcp-reply.h"

#include <glib-unix.h>
#include <glib/gi18n.h>

#define CHUNK_BYTES 65536
/* A server sends a reply twice, as text and as data, and escapes the text. */
#define MAX_LINE_BYTES ((gsize) 3 * TALLY_ACTION_MAX_REPLY_BYTES)
/* Far more is kept than quoted, so that the quote never starts with the rest of a cut secret. */
#define KEPT_ERROR_BYTES 65536
#define QUOTED_ERROR_CHARS 1000
#define LAST_WORDS_MS 500

struct _TallyMcpTransport
{
  TallyMcpProcess *process;
  GStrv secrets;
  TallyMcpReceiveFunc receive;
  gpointer user_data;

  GString *outbox, *partial, *errors;
  gsize n_written;
  GCancellable *waiting;
  gboolean exited;
  guint input_id, output_id, errors_id, ending_id;
};

static void
stop_watching (TallyMcpTransport *self)
{
  g_cancellable_cancel (self->waiting);
  g_clear_handle_id (&self->input_id, g_source_remove);
  g_clear_handle_id (&self->output_id, g_source_remove);
  g_clear_handle_id (&self->errors_id, g_source_remove);
  g_clear_handle_id (&self->ending_id, g_source_remove);
}

static void
give_up (TallyMcpTransport *self, GIOErrorEnum code, const char *reason)
{
  g_autoptr (GError) error = g_error_new_literal (G_IO_ERROR, code, reason);

  stop_watching (self);
  self->receive (NULL, error, self->user_data);
}

static char *
dup_last_words (TallyMcpTransport *self)
{
  g_autofree char *clean = tally_text_sanitize (self->errors->str, (gssize) self->errors->len);
  g_autofree char *safe = tally_action_secrets_hide (clean, (const char *const *) self->secrets);
  glong excess = g_utf8_strlen (g_strstrip (safe), -1) - QUOTED_ERROR_CHARS;

  return excess > 0 ? g_strconcat ("…", g_utf8_offset_to_pointer (safe, excess), NULL)
                    : g_steal_pointer (&safe);
}

static gboolean
ended_cb (gpointer user_data)
{
  TallyMcpTransport *self = user_data;
  GSubprocess *server = self->process->server;
  g_autoptr (GString) reason = g_string_new (NULL);
  g_autofree char *words = dup_last_words (self);

  if (!self->exited)
    g_string_append (reason, _ ("The MCP server closed its output before it answered."));
  else if (g_subprocess_get_if_exited (server))
    g_string_printf (reason, _ ("The MCP server ended with status %d before it answered."),
                     g_subprocess_get_exit_status (server));
  else
    g_string_printf (reason, _ ("The MCP server was ended by signal %d before it answered."),
                     g_subprocess_get_term_sig (server));

  if (*words != '\0')
    g_string_append_printf (reason, "\n%s\n%s", _ ("Its last messages were:"), words);

  give_up (self, G_IO_ERROR_CLOSED, reason->str);
  return G_SOURCE_REMOVE;
}

/* The exit and the ends of the two streams come in any order, and a child that shares the streams
 * can put theirs off for good. */
static void
await_end (TallyMcpTransport *self)
{
  gboolean complete = self->exited && self->output_id == 0 && self->errors_id == 0;

  if (!self->exited && self->output_id != 0)
    return;

  g_clear_handle_id (&self->ending_id, g_source_remove);
  self->ending_id = g_timeout_add (complete ? 0 : LAST_WORDS_MS, ended_cb, self);
}

static void
exited_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  TallyMcpTransport *self = user_data;

  /* Once the wait is cancelled, `self` may be gone. */
  if (!g_subprocess_wait_finish (G_SUBPROCESS (source), result, NULL))
    return;

  self->exited = TRUE;
  await_end (self);
}

/* The number of bytes, or -1 at the stream's end, where it also drops the watch. */
static gssize
read_chunk (TallyMcpTransport *self, int fd, char *chunk, guint *watch_id)
{
  gssize length = read (fd, chunk, CHUNK_BYTES);

  if (length > 0 || (length < 0 && (errno == EAGAIN || errno == EINTR)))
    return MAX (length, 0);

  g_clear_handle_id (watch_id, g_source_remove);
  await_end (self);
  return -1;
}

static gboolean
output_cb (int fd, GIOCondition condition, gpointer user_data)
{
  TallyMcpTransport *self = user_data;
  g_autoptr (GPtrArray) lines = g_ptr_array_new_with_free_func (g_free);
  char chunk[CHUNK_BYTES];
  gssize length = read_chunk (self, fd, chunk, &self->output_id);

  /* The last line needs no line break. */
  if (!tally_mcp_lines_feed (self->partial, length < 0 ? "\n" : chunk, ABS (length), MAX_LINE_BYTES,
                             lines))
    {
      g_autofree char *reason = tally_mcp_dup_too_large ();

      give_up (self, G_IO_ERROR_MESSAGE_TOO_LARGE, reason);
    }
  else if (lines->len > 0)
    self->receive (lines, NULL, self->user_data);

  return G_SOURCE_CONTINUE;
}

static gboolean
errors_cb (int fd, GIOCondition condition, gpointer user_data)
{
  TallyMcpTransport *self = user_data;
  char chunk[CHUNK_BYTES];
  gssize length = read_chunk (self, fd, chunk, &self->errors_id);

  g_string_append_len (self->errors, chunk, MAX (length, 0));
  if (self->errors->len > KEPT_ERROR_BYTES)
    g_string_erase (self->errors, 0, (gssize) self->errors->len - KEPT_ERROR_BYTES);

  return G_SOURCE_CONTINUE;
}

static gboolean
input_cb (int fd, GIOCondition condition, gpointer user_data)
{
  TallyMcpTransport *self = user_data;
  gssize length =
      write (fd, self->outbox->str + self->n_written, tally_mcp_transport_get_backlog (self));

  self->n_written += MAX (length, 0);
  if (length < 0 ? errno == EAGAIN || errno == EINTR : self->n_written < self->outbox->len)
    return G_SOURCE_CONTINUE;

  g_string_truncate (self->outbox, 0);
  self->n_written = 0;
  self->input_id = 0;
  return G_SOURCE_REMOVE;
}

/* Below drawing, so that a server that never stops writing cannot freeze the window. */
static guint
watch (TallyMcpTransport *self, int fd, GUnixFDSourceFunc function)
{
  return g_unix_fd_add_full (G_PRIORITY_DEFAULT_IDLE, fd, G_IO_IN, function, self, NULL);
}

TallyMcpTransport *
tally_mcp_transport_new (const TallyActionGroup *group,
                         const char *const *secrets,
                         TallyMcpReceiveFunc receive,
                         gpointer user_data,
                         GError **error)
{
  TallyMcpProcess *process = tally_mcp_process_start (group, secrets, error);
  TallyMcpTransport *self;

  if (process == NULL)
    return NULL;

  self = g_new (TallyMcpTransport, 1);
  *self = (TallyMcpTransport){
    .process = process,
    .secrets = g_strdupv ((GStrv) secrets),
    .receive = receive,
    .user_data = user_data,
    .outbox = g_string_new (NULL),
    .partial = g_string_new (NULL),
    .errors = g_string_new (NULL),
    .waiting = g_cancellable_new (),
    .output_id = watch (self, process->output, output_cb),
    .errors_id = watch (self, process->errors, errors_cb),
  };
  g_subprocess_wait_async (process->server, self->waiting, exited_cb, self);

  return self;
}

void
tally_mcp_transport_free (TallyMcpTransport *self)
{
  stop_watching (self);
  /* A last word, such as a cancellation, still goes out if there is room. */
  if (self->outbox->len > 0)
    input_cb (self->process->input, G_IO_OUT, self);

  tally_mcp_process_end (self->process);
  g_strfreev (self->secrets);
  g_string_free (self->outbox, TRUE);
  g_string_free (self->partial, TRUE);
  g_string_free (self->errors, TRUE);
  g_object_unref (self->waiting);
  g_free (self);
}

void
tally_mcp_transport_send (TallyMcpTransport *self, JsonObject *message)
{
  g_autofree char *text = tally_json_to_string (message, FALSE);

  g_string_append (self->outbox, text);
  g_string_append_c (self->outbox, '\n');
  if (self->input_id == 0)
    self->input_id = g_unix_fd_add (self->process->input, G_IO_OUT, input_cb, self);
}

gsize
tally_mcp_transport_get_backlog (TallyMcpTransport *self)
{
  return self->outbox->len - self->n_written;
}

gboolean
tally_mcp_transport_is_open (TallyMcpTransport *self)
{
  return self->output_id != 0 && g_subprocess_get_identifier (self->process->server) != NULL;
}
