#pragma once

#include "tools/tally-executor.h"

/* What Amazon Bedrock sends to the handler of an action group with function details, and what it
 * expects back. */

char *tally_function_event_write (const TallyActionGroup *group, const TallyInvocation *invocation);

/* Whether valid UTF-8 is meant as a response in that format, be it a malformed one. */
gboolean tally_function_response_is_meant (const char *text);

/* As tally_executor_invoke_finish() gives it, with `secrets` (up to a NULL) hidden. */
JsonObject *tally_function_response_read (const char *text,
                                          const char *const *secrets,
                                          GError **error);
