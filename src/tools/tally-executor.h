#pragma once

#include "core/tally-action-group.h"
#include "core/tally-agent.h"
#include "core/tally-conversation.h"

/* The most that a function may reply. */
#define TALLY_ACTION_MAX_REPLY_BYTES (8 * 1024 * 1024)

/* All of it is borrowed, and only until the call of tally_executor_invoke_async() returns. */
typedef struct
{
  const TallyFunction *function;
  /* They fit its schema. */
  JsonObject *arguments;
  TallyAgent *agent;
  /* NULL for a try from the builder. */
  TallyConversation *conversation;
} TallyInvocation;

/* Carries out the functions of one action group, outside the sandbox. It starts no program and
 * calls no address before its first invocation, and never sends one twice. */
#define TALLY_TYPE_EXECUTOR (tally_executor_get_type ())
G_DECLARE_INTERFACE (TallyExecutor, tally_executor, TALLY, EXECUTOR, GObject)

/* Implementations return their results through a GTask, and end it soon after it is cancelled. The
 * caller keeps the time limit, by cancelling. */
struct _TallyExecutorInterface
{
  GTypeInterface parent_iface;

  void (*invoke_async) (TallyExecutor *self,
                        const TallyInvocation *invocation,
                        GCancellable *cancellable,
                        GAsyncReadyCallback callback,
                        gpointer user_data);
};

void tally_executor_invoke_async (TallyExecutor *self,
                                  const TallyInvocation *invocation,
                                  GCancellable *cancellable,
                                  GAsyncReadyCallback callback,
                                  gpointer user_data);

/* Gives body (text), failed (the function itself reports an error, which the body describes), and
 * perhaps session_attributes and prompt_attributes. An error says in plain words why there is no
 * reply; after any but G_IO_ERROR_NOT_CONNECTED, the call may have taken effect. Neither holds any
 * of the group's secrets. */
JsonObject *tally_executor_invoke_finish (TallyExecutor *self,
                                          GAsyncResult *result,
                                          GError **error);
