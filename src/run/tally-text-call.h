#pragma once

#include "model/tally-exchange.h"

/* Calls that are written in a reply's text: as a Markdown fence, which we ask of some models, or as
 * the JSON or tags that a server failed to recognize. */
typedef struct
{
  /* The text before it. What follows it can only be output that was made up. */
  char *rationale;
  TallyToolCall *call;
  /* It may also be meant only for reading. */
  gboolean may_be_shown;
  /* The offset of what follows, or 0 if the call was never closed. */
  gsize end;
} TallyTextCall;

/* The first call of a tool with one of these names, or NULL. Its arguments are NULL where they are
 * no JSON object. */
TallyTextCall *tally_text_call_find (const char *text, const char *const *tools);
void tally_text_call_free (TallyTextCall *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TallyTextCall, tally_text_call_free)

/* Writes a call as a fence. */
char *tally_text_call_write (const char *tool, JsonObject *arguments);
