#pragma once

#include <gio/gio.h>

/* Keeps a key in the keyring or, where there is none, in memory until the program ends. An empty
 * key forgets the stored one. The result tells whether the keyring took it. */
void tally_keyring_store_async (const char *account,
                                const char *key,
                                GCancellable *cancellable,
                                GAsyncReadyCallback callback,
                                gpointer user_data);
gboolean tally_keyring_store_finish (GAsyncResult *result);

/* The stored key, else the value of `variable` in the environment, else NULL. `variable` is a
 * static string or NULL. */
void tally_keyring_lookup_async (const char *account,
                                 const char *variable,
                                 GCancellable *cancellable,
                                 GAsyncReadyCallback callback,
                                 gpointer user_data);
char *tally_keyring_lookup_finish (GAsyncResult *result);
