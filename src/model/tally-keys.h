#pragma once

#include "core/tally-model-choice.h"

#include <gio/gio.h>

/* A key belongs to a provider and the origin of its endpoint. It is kept in the keyring or, where
 * there is none, in memory until the program ends. An empty key forgets the stored one.
 * The result tells whether the keyring took it. */
void tally_keys_store_async (const TallyModelChoice *choice,
                             const char *key,
                             GCancellable *cancellable,
                             GAsyncReadyCallback callback,
                             gpointer user_data);
gboolean tally_keys_store_finish (GAsyncResult *result);

/* The stored key, else the one in the provider's usual environment variable unless the choice is
 * foreign, else NULL. */
void tally_keys_lookup_async (const TallyModelChoice *choice,
                              GCancellable *cancellable,
                              GAsyncReadyCallback callback,
                              gpointer user_data);
char *tally_keys_lookup_finish (GAsyncResult *result);
