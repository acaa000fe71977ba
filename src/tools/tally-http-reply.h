#pragma once

#include "tools/tally-executor.h"

/* What Lambda or an address answered to a call. */
typedef struct
{
  TallyExecutorKind kind;
  guint status;
  /* Of the Content-Type, or NULL. */
  char *charset;
  /* Lambda says that the handler threw, crashed or ran out of time. */
  gboolean crashed;
  GString *body;
  /* What the request was authorized with, up to a NULL. */
  GStrv secrets;
} TallyHttpReply;

/* As tally_executor_invoke_finish() gives it. A large one takes time, so call it in a thread. */
JsonObject *tally_http_reply_read (const TallyHttpReply *self, GError **error);
