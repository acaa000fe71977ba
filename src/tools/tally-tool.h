#pragma once

#include "core/tally-event.h"
#include "core/tally-tool-spec.h"

#include <gio/gio.h>

/* Something that the model can call. The run loop knows tools only through this.
 *
 * While it starts or is called, it may emit "activity" with what it is waiting for. */
#define TALLY_TYPE_TOOL (tally_tool_get_type ())
G_DECLARE_INTERFACE (TallyTool, tally_tool, TALLY, TOOL, GObject)

/* Implementations return their results through a GTask. */
struct _TallyToolInterface
{
  GTypeInterface parent_iface;

  const TallyToolSpec *(*get_spec) (TallyTool *self);
  char *(*dup_guide) (TallyTool *self);
  /* Optional. */
  char *(*explain_attachment) (TallyTool *self, TallyEvent *attachment);
  char *(*summarize) (TallyTool *self, JsonObject *arguments);
  /* Optional. */
  void (*annotate) (TallyTool *self, JsonObject *call);
  void (*start_async) (TallyTool *self,
                       GCancellable *cancellable,
                       GAsyncReadyCallback callback,
                       gpointer user_data);
  void (*call_async) (TallyTool *self,
                      JsonObject *arguments,
                      GCancellable *cancellable,
                      GAsyncReadyCallback callback,
                      gpointer user_data);
};

const TallyToolSpec *tally_tool_get_spec (TallyTool *self);

/* The tool's part of the system prompt. Needs a finished start. What several tools say alike is
 * said once. */
char *tally_tool_dup_guide (TallyTool *self);

/* What the model should know about using this attachment with the tool, or NULL. It follows the
 * attachment's own text. Needs a finished start. */
char *tally_tool_explain_attachment (TallyTool *self, TallyEvent *attachment);

/* What a call is for, in one plain line, or NULL when its arguments do not say. */
char *tally_tool_summarize (TallyTool *self, JsonObject *arguments);

/* Adds the tool's own fields to those of a call event. */
void tally_tool_annotate (TallyTool *self, JsonObject *call);

/* For implementations: emits "activity". */
void tally_tool_report (TallyTool *self, const char *activity);

/* For implementations: ends a call with this one event, which it takes over. */
void tally_tool_return_result (GTask *task, TallyEvent *result);

/* Gets ready for calls. Quick when that is already done, and may be called again while it is
 * under way. */
void tally_tool_start_async (TallyTool *self,
                             GCancellable *cancellable,
                             GAsyncReadyCallback callback,
                             gpointer user_data);
gboolean tally_tool_start_finish (TallyTool *self, GAsyncResult *result, GError **error);

/* Gives the events to append: one result, then any files and notices. Whatever the model can
 * mend, and a cancelled call too, is a result; an error means that the tool itself is unusable. */
void tally_tool_call_async (TallyTool *self,
                            JsonObject *arguments,
                            GCancellable *cancellable,
                            GAsyncReadyCallback callback,
                            gpointer user_data);
GPtrArray *tally_tool_call_finish (TallyTool *self, GAsyncResult *result, GError **error);

/* The one of `tools`, which may be NULL, that has this name or else this alias; or NULL. */
TallyTool *tally_tools_find (GPtrArray *tools, const char *name);

/* The spec of the first of them that has an opening argument, or NULL. */
const TallyToolSpec *tally_tools_find_opening (GPtrArray *tools);
