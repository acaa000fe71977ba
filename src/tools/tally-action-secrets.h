#pragma once

#include "core/tally-action-group.h"

#include <gio/gio.h>

/* The keys of an action group, kept as those of models are. Each belongs to where it goes: to the
 * origin of a URL, or to an MCP server's program with its arguments and variables. So no change to
 * a group, and no imported one, can send a key elsewhere.
 *
 * `name` is one of an MCP group's `secrets`, or NULL for the bearer token of a URL. */

/* An empty value forgets the stored one. The result tells whether the keyring took it. */
void tally_action_secret_store_async (const TallyActionGroup *group,
                                      const char *name,
                                      const char *value,
                                      GCancellable *cancellable,
                                      GAsyncReadyCallback callback,
                                      gpointer user_data);
gboolean tally_action_secret_store_finish (GAsyncResult *result);

/* NULL where there is none. */
void tally_action_secret_lookup_async (const TallyActionGroup *group,
                                       const char *name,
                                       GCancellable *cancellable,
                                       GAsyncReadyCallback callback,
                                       gpointer user_data);
char *tally_action_secret_lookup_finish (GAsyncResult *result);

/* A copy of `text` with a mark in place of each of `secrets`, up to a NULL, also where JSON or an
 * address escapes it. One of fewer than 6 bytes is left, as it would match ordinary data. */
char *tally_action_secrets_hide (const char *text, const char *const *secrets);
