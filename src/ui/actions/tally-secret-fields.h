#pragma once

#include "core/tally-action-group.h"

#include <adwaita.h>

/* Getting the keys that were typed into a form into the keyring. */

typedef struct
{
  /* As for tally_action_secret_store_async(). */
  char *name;
  /* If it is empty, the stored key stays. A named one must then have one. */
  GtkEditable *row;
} TallySecretField;

typedef enum
{
  TALLY_KEYS_CANCELLED = -1,
  TALLY_KEYS_STORED,
  /* The keyring did not take them. */
  TALLY_KEYS_IN_MEMORY,
  /* The form says which. */
  TALLY_KEYS_MISSING,
} TallyKeysOutcome;

/* Of TallySecretField. */
GArray *tally_secret_fields_new (void);
void tally_secret_fields_add (GArray *fields, const char *name, GtkEditable *row);

/* `group` must last until the end, or until this is cancelled. */
void tally_secret_fields_store_async (GArray *fields,
                                      const TallyActionGroup *group,
                                      GCancellable *cancellable,
                                      GAsyncReadyCallback callback,
                                      gpointer user_data);
TallyKeysOutcome tally_secret_fields_store_finish (GAsyncResult *result);
