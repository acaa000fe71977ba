#include "config.h"

#include "base/tally-keyring.h"

#include <glib/gi18n.h>
#include <libsecret/secret.h>

#define PATIENCE_S 5

static const SecretSchema schema = {
  .name = APP_ID ".Key",
  .attributes = { { "account", SECRET_SCHEMA_ATTRIBUTE_STRING } },
};

/* From account to key, for those that the keyring has not taken. "" stands for a forgotten one. */
static GHashTable *
get_memory (void)
{
  static GHashTable *memory;

  if (memory == NULL)
    memory = g_hash_table_new_full (g_str_hash, g_str_equal, g_free,
                                    (GDestroyNotify) secret_password_free);

  return memory;
}

/* Asked for a bus where there is none, GIO would launch one that outlives the program. */
static gboolean
has_session_bus (void)
{
  g_autofree char *path = g_build_filename (g_get_user_runtime_dir (), "bus", NULL);

  return g_getenv ("DBUS_SESSION_BUS_ADDRESS") != NULL || g_file_test (path, G_FILE_TEST_EXISTS);
}

/* Asks the keyring something that needs no password, to learn whether it answers at all. What
 * follows can then wait for as long as the user takes to unlock it. */
typedef struct
{
  void (*proceed) (GTask *task, gboolean answers);
  GTask *task;
  /* 0 once it is overdue. */
  guint timeout_id;
} Probe;

/* While there are any, nobody waits for the keyring again. */
static guint n_overdue_probes;

static void
probe_overdue_cb (gpointer user_data)
{
  Probe *probe = user_data;
  g_autoptr (GTask) task = g_steal_pointer (&probe->task);

  probe->timeout_id = 0;
  n_overdue_probes++;
  probe->proceed (task, FALSE);
}

static void
probe_answered_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autofree Probe *probe = user_data;
  g_autoptr (GTask) task = probe->task;
  g_autoptr (GError) error = NULL;

  g_list_free_full (secret_password_search_finish (result, &error), g_object_unref);

  if (probe->timeout_id == 0)
    {
      n_overdue_probes--;
      return;
    }

  g_source_remove (probe->timeout_id);
  probe->proceed (task, error == NULL);
}

static void
probe_keyring (GTask *task, const char *account, void (*proceed) (GTask *task, gboolean answers))
{
  Probe *probe;

  if (!has_session_bus () || n_overdue_probes > 0)
    {
      proceed (task, FALSE);
      return;
    }

  probe = g_new (Probe, 1);
  *probe = (Probe){ proceed, g_object_ref (task) };
  probe->timeout_id = g_timeout_add_once (PATIENCE_S * 1000, probe_overdue_cb, probe);
  secret_password_search (&schema, SECRET_SEARCH_NONE, g_task_get_cancellable (task),
                          probe_answered_cb, probe, "account", account, NULL);
}

typedef struct
{
  /* Of the environment; may be NULL. */
  const char *variable;
  char *account;
  /* The one to store; NULL in a look-up. */
  char *key;
} Errand;

static void
errand_free (Errand *errand)
{
  g_free (errand->account);
  secret_password_free (errand->key);
  g_free (errand);
}

static Errand *
add_errand (GTask *task, const char *account, const char *variable)
{
  Errand *errand = g_new (Errand, 1);

  *errand = (Errand){ variable, g_strdup (account) };
  g_task_set_task_data (task, errand, (GDestroyNotify) errand_free);

  return errand;
}

static void
return_key (GTask *task, const char *stored)
{
  Errand *errand = g_task_get_task_data (task);
  const char *key = (stored == NULL || *stored == '\0') && errand->variable != NULL
                        ? g_getenv (errand->variable)
                        : stored;

  g_task_return_pointer (task, key != NULL && *key != '\0' ? g_strstrip (g_strdup (key)) : NULL,
                         g_free);
}

static void
changed_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  Errand *change = g_task_get_task_data (task);
  g_autoptr (GError) error = NULL;
  gboolean taken = *change->key != '\0'
                       ? secret_password_store_finish (result, &error)
                       : secret_password_clear_finish (result, &error) || error == NULL;

  /* A later change may have replaced this one in the meantime. */
  if (taken && g_strcmp0 (g_hash_table_lookup (get_memory (), change->account), change->key) == 0)
    g_hash_table_remove (get_memory (), change->account);

  g_task_return_boolean (task, taken);
}

static void
looked_up_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  char *stored = secret_password_lookup_finish (result, NULL);

  return_key (task, stored);
  secret_password_free (stored);
}

static void
change_keyring (GTask *task, gboolean answers)
{
  Errand *change = g_task_get_task_data (task);
  GCancellable *cancellable = g_task_get_cancellable (task);
  g_autofree char *label = g_strdup_printf (_ ("Sandtally key for %s"), change->account);

  if (!answers)
    g_task_return_boolean (task, FALSE);
  else if (*change->key == '\0')
    secret_password_clear (&schema, cancellable, changed_cb, g_object_ref (task), "account",
                           change->account, NULL);
  else
    secret_password_store (&schema, SECRET_COLLECTION_DEFAULT, label, change->key, cancellable,
                           changed_cb, g_object_ref (task), "account", change->account, NULL);
}

static void
read_keyring (GTask *task, gboolean answers)
{
  Errand *errand = g_task_get_task_data (task);

  if (answers)
    secret_password_lookup (&schema, g_task_get_cancellable (task), looked_up_cb,
                            g_object_ref (task), "account", errand->account, NULL);
  else
    return_key (task, NULL);
}

void
tally_keyring_store_async (const char *account,
                           const char *key,
                           GCancellable *cancellable,
                           GAsyncReadyCallback callback,
                           gpointer user_data)
{
  g_autoptr (GTask) task = g_task_new (NULL, cancellable, callback, user_data);
  Errand *change = add_errand (task, account, NULL);

  g_task_set_source_tag (task, tally_keyring_store_async);
  change->key = g_strstrip (g_strdup (key));
  g_hash_table_insert (get_memory (), g_strdup (change->account), g_strdup (change->key));
  probe_keyring (task, change->account, change_keyring);
}

gboolean
tally_keyring_store_finish (GAsyncResult *result)
{
  g_return_val_if_fail (g_async_result_is_tagged (result, tally_keyring_store_async), FALSE);

  return g_task_propagate_boolean (G_TASK (result), NULL);
}

void
tally_keyring_lookup_async (const char *account,
                            const char *variable,
                            GCancellable *cancellable,
                            GAsyncReadyCallback callback,
                            gpointer user_data)
{
  g_autoptr (GTask) task = g_task_new (NULL, cancellable, callback, user_data);
  const char *remembered = g_hash_table_lookup (get_memory (), account);

  g_task_set_source_tag (task, tally_keyring_lookup_async);
  add_errand (task, account, variable);

  if (remembered != NULL)
    return_key (task, remembered);
  else
    probe_keyring (task, account, read_keyring);
}

char *
tally_keyring_lookup_finish (GAsyncResult *result)
{
  g_return_val_if_fail (g_async_result_is_tagged (result, tally_keyring_lookup_async), NULL);

  return g_task_propagate_pointer (G_TASK (result), NULL);
}
