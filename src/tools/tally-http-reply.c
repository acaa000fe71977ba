#include "config.h"

#include "tools/tally-http-reply.h"

#include "base/tally-text.h"
#include "tools/tally-action-secrets.h"
#include "tools/tally-function-event.h"
#include "tools/tally-json-escapes.h"

#include <glib/gi18n.h>
#include <libsoup/soup.h>

#define MAX_DETAIL_CHARS 1500
#define BOM "\xef\xbb\xbf"

/* Servers name a character set by habit, so what is valid UTF-8 is taken for that. */
static char *
decode (const TallyHttpReply *self)
{
  const GString *body = self->body;
  g_autofree char *converted = NULL;
  gsize length;
  char *text;

  /* What is sent as Shift_JIS is Microsoft's, which has more characters. */
  if (self->charset != NULL && !g_utf8_validate_len (body->str, body->len, NULL))
    converted =
        g_convert (body->str, (gssize) body->len, "UTF-8",
                   g_ascii_strcasecmp (self->charset, "Shift_JIS") == 0 ? "CP932" : self->charset,
                   NULL, &length, NULL);

  text = converted != NULL ? g_utf8_make_valid (converted, (gssize) length)
                           : g_utf8_make_valid (body->str, (gssize) body->len);
  if (g_str_has_prefix (text, BOM))
    memmove (text, text + strlen (BOM), strlen (text) - strlen (BOM) + 1);

  return text;
}

/* What went wrong in the other side's words, without a stack trace. */
static char *
dup_detail (const TallyHttpReply *self, const char *text)
{
  g_autofree char *plain = tally_json_escapes_resolve (text);
  g_autoptr (JsonObject) fields =
      self->kind == TALLY_EXECUTOR_LAMBDA ? tally_json_parse_object (plain, -1, NULL) : NULL;
  const char *type = tally_json_get_string (fields, "errorType");
  g_autofree char *said = g_strconcat (
      type, *type != '\0' ? ": " : "", tally_json_get_string (fields, "errorMessage"),
      tally_json_get_string (fields, "message"), tally_json_get_string (fields, "Message"), NULL);
  g_autofree char *hidden =
      tally_action_secrets_hide (*said != '\0' ? said : plain, (const char *const *) self->secrets);

  return tally_text_clip (hidden, MAX_DETAIL_CHARS, "…");
}

static char *
describe_failure (const TallyHttpReply *self)
{
  gboolean is_lambda = self->kind == TALLY_EXECUTOR_LAMBDA;
  gboolean is_denied =
      self->status == SOUP_STATUS_UNAUTHORIZED || self->status == SOUP_STATUS_FORBIDDEN;

  if (SOUP_STATUS_IS_SUCCESSFUL (self->status))
    return g_strdup (_ ("The function ended with an error."));
  if (SOUP_STATUS_IS_REDIRECTION (self->status))
    return g_strdup (_ ("The server points to another address, where calls do not follow. Give the "
                        "action group the final address."));
  if (is_denied && is_lambda)
    return g_strdup (_ ("AWS refused the call. Check the action group’s AWS profile, which needs "
                        "the permission lambda:InvokeFunction."));
  if (is_denied)
    return g_strdup (_ ("The server refused the call. Check the action group’s token."));
  if (self->status == SOUP_STATUS_NOT_FOUND && is_lambda)
    return g_strdup (_ ("AWS has no such function. Check the action group’s ARN."));

  return g_strdup_printf (_ ("The server answered with error %u."), self->status);
}

JsonObject *
tally_http_reply_read (const TallyHttpReply *self, GError **error)
{
  const char *const *secrets = (const char *const *) self->secrets;
  g_autofree char *text = decode (self);
  g_autofree char *hidden = NULL;

  if (!SOUP_STATUS_IS_SUCCESSFUL (self->status) || self->crashed)
    {
      g_autofree char *failure = describe_failure (self);
      g_autofree char *detail = dup_detail (self, text);
      g_autofree char *message = g_strchomp (g_strconcat (failure, "\n", detail, NULL));

      /* Only a refusal shows that nothing was done. */
      g_set_error_literal (error, G_IO_ERROR,
                           SOUP_STATUS_IS_CLIENT_ERROR (self->status) ? G_IO_ERROR_NOT_CONNECTED
                                                                      : G_IO_ERROR_FAILED,
                           message);
      return NULL;
    }

  if (self->kind == TALLY_EXECUTOR_LAMBDA || tally_function_response_is_meant (text))
    return tally_function_response_read (text, secrets, error);

  hidden = tally_action_secrets_hide (text, secrets);
  return tally_json_new ("s:body", hidden, "b:failed", FALSE, NULL);
}
