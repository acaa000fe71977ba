#pragma once

#include "run/tally-agent-file.h"
#include "run/tally-chat.h"

/* What the window works on: the user's agents, the selected one, and the open chat.
 *
 * Read-only properties:
 *   record       the selected TallyAgentRecord; never NULL
 *   chat         the open TallyChat; never NULL
 *   preparing    a Prepare is under way
 *   needs-model  the chat's agent has no model to try, as on a first start
 *
 * It emits "published" when the selected agent has got a new version. */
#define TALLY_TYPE_WORKSPACE (tally_workspace_get_type ())
G_DECLARE_FINAL_TYPE (TallyWorkspace, tally_workspace, TALLY, WORKSPACE, GObject)

/* Opens a new chat with the agent that was last selected. The options, which it copies, override
 * the model of every chat until the user picks one with tally_workspace_set_model(). */
TallyWorkspace *tally_workspace_new (TallyStore *store,
                                     const TallyModelOptions *options,
                                     GError **error);

/* Closes the chat, and empties the store's trash. */
void tally_workspace_close (TallyWorkspace *self);

/* Of TallyAgentRecord; never empty. */
GListModel *tally_workspace_get_records (TallyWorkspace *self);
TallyAgentRecord *tally_workspace_get_record (TallyWorkspace *self);
TallyStore *tally_workspace_get_store (TallyWorkspace *self);
TallyChat *tally_workspace_get_chat (TallyWorkspace *self);
gboolean tally_workspace_get_preparing (TallyWorkspace *self);
gboolean tally_workspace_get_needs_model (TallyWorkspace *self);

/* Each of these selects an agent and opens a new chat with it. A new or duplicated agent is stored
 * at once and ready to use, a duplicate with the tests but no versions or runs; a deleted one goes
 * to the store's trash, and deleting the last one brings back the built-in agent. */
void tally_workspace_select (TallyWorkspace *self, TallyAgentRecord *record);
gboolean tally_workspace_add_agent (TallyWorkspace *self, GError **error);
gboolean tally_workspace_duplicate_agent (TallyWorkspace *self, GError **error);
gboolean tally_workspace_delete_agent (TallyWorkspace *self, GError **error);

/* The same for one of tally_starters_list(), and for an agent file whose files have been copied. */
gboolean tally_workspace_add_starter (TallyWorkspace *self, const char *id, GError **error);
gboolean tally_workspace_import_agent (TallyWorkspace *self, TallyAgentFile *file, GError **error);

/* Makes the file's agent what it would be here, for the user to review: with a name that is free,
 * and with the selected agent's model if it names none. */
void tally_workspace_fit_import (TallyWorkspace *self, TallyAgentFile *file);

/* Undoes the deletion of `record`, unsaved edits included, and selects it unless a turn is running.
 * If its name has been taken since, it gets a number. */
gboolean tally_workspace_restore_agent (TallyWorkspace *self,
                                        TallyAgentRecord *record,
                                        GError **error);

/* Puts a model into the selected agent's draft. */
void tally_workspace_set_model (TallyWorkspace *self, const TallyModelChoice *choice);

/* A copy of `agent` as a chat would run it: with the model options, while they last. */
TallyAgent *tally_workspace_apply_options (TallyWorkspace *self, TallyAgent *agent);

/* Stores the draft of `record`. It needs a name. */
gboolean tally_workspace_save (TallyWorkspace *self, TallyAgentRecord *record, GError **error);

/* Saves the selected draft, checks it, and makes it what the chat uses, unless that is with a
 * published version.
 * tally_get_remedy() gives the next step for an error. */
void tally_workspace_prepare_async (TallyWorkspace *self,
                                    GCancellable *cancellable,
                                    GAsyncReadyCallback callback,
                                    gpointer user_data);
gboolean tally_workspace_prepare_finish (TallyWorkspace *self,
                                         GAsyncResult *result,
                                         GError **error);

void tally_workspace_new_chat (TallyWorkspace *self);

/* Also selects its agent, if that still exists, and goes on with the version that it was with. */
gboolean tally_workspace_open_chat (TallyWorkspace *self, const char *id, GError **error);
/* Whether it, or a branch of it, is the open chat. */
gboolean tally_workspace_is_open (TallyWorkspace *self, const char *id);

/* Moves it to the store's trash. */
void tally_workspace_delete_chat (TallyWorkspace *self, const char *id);

/* Opens a corrected branch of the open chat, to be resumed; see tally_revise(). */
gboolean tally_workspace_revise (TallyWorkspace *self,
                                 guint position,
                                 const char *text,
                                 GError **error);
