#pragma once

#include "tools/tally-executor.h"

/* The result events of functions. One whose call may or may not have taken effect has `uncertain`.
 */

/* Of a call that was not made. `advice` is for the model alone. */
TallyEvent *tally_function_result_new_unsent (const char *status,
                                              const char *error,
                                              const char *advice);

/* Of a call that got no reply. */
TallyEvent *tally_function_result_new_unanswered (const char *status,
                                                  const char *error,
                                                  gboolean uncertain,
                                                  gint64 duration_ms);

/* Of an executor's reply, which is stored in `conversation` (if any) under a name that starts with
 * `stem`. `for_code` says that the model can open it there. */
void tally_function_result_make_async (JsonObject *reply,
                                       gint64 duration_ms,
                                       TallyConversation *conversation,
                                       const char *stem,
                                       gboolean for_code,
                                       GAsyncReadyCallback callback,
                                       gpointer user_data);
TallyEvent *tally_function_result_make_finish (GAsyncResult *result);
