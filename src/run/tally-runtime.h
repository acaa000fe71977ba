#pragma once

#include "core/tally-agent.h"
#include "model/tally-model.h"
#include "run/tally-toolbox.h"
#include "run/tally-transcript.h"

/* An agent brought to life: its model, its tools, and the prompt that ties them together.
 * Its agent never changes, so a turn keeps the one that it started with. */
#define TALLY_TYPE_RUNTIME (tally_runtime_get_type ())
G_DECLARE_FINAL_TYPE (TallyRuntime, tally_runtime, TALLY, RUNTIME, GObject)

/* Copies the agent. With a NULL toolbox it has no tools. */
TallyRuntime *tally_runtime_new (TallyAgent *agent, const TallyToolbox *toolbox);

TallyAgent *tally_runtime_get_agent (TallyRuntime *self);
TallyModel *tally_runtime_get_model (TallyRuntime *self);
TallyCallStyle tally_runtime_get_call_style (TallyRuntime *self);
/* Of TallyTool. */
GPtrArray *tally_runtime_get_tools (TallyRuntime *self);
/* By its name or alias, or NULL. */
TallyTool *tally_runtime_get_tool (TallyRuntime *self, const char *name);
/* Every name and alias. */
const char *const *tally_runtime_get_tool_names (TallyRuntime *self);

/* Starts the model and the tools side by side. */
void tally_runtime_start_async (TallyRuntime *self,
                                GCancellable *cancellable,
                                GAsyncReadyCallback callback,
                                gpointer user_data);
gboolean tally_runtime_start_finish (TallyRuntime *self, GAsyncResult *result, GError **error);

/* Starts them, and then makes sure that the model answers. */
void tally_runtime_check_async (TallyRuntime *self,
                                GCancellable *cancellable,
                                GAsyncReadyCallback callback,
                                gpointer user_data);
gboolean tally_runtime_check_finish (TallyRuntime *self, GAsyncResult *result, GError **error);

/* The body of the request that carries the conversation on, trimmed to the model's context. Needs a
 * finished start. `forgets` tells whether earlier turns or steps had to go. */
char *tally_runtime_encode_request (TallyRuntime *self,
                                    TallyConversation *conversation,
                                    gboolean *forgets,
                                    GError **error);

/* Learns from the refusal of the latest request, and tells whether the next will differ. */
gboolean tally_runtime_adapt (TallyRuntime *self,
                              TallyConversation *conversation,
                              const GError *refusal);

/* Starts, and has a model on this computer read what the next request will begin with. Nothing goes
 * to any other model before the user sends it. */
void tally_runtime_warm_up_async (TallyRuntime *self,
                                  TallyConversation *conversation,
                                  GCancellable *cancellable,
                                  GAsyncReadyCallback callback,
                                  gpointer user_data);
/* Only a failure to start is an error. */
gboolean tally_runtime_warm_up_finish (GAsyncResult *result, GError **error);
