#include "config.h"

#include "ui/actions/tally-secret-fields.h"

#include "tools/tally-action-secrets.h"
#include "ui/actions/tally-form-rows.h"

#include <glib/gi18n.h>

typedef struct
{
  GArray *fields;
  const TallyActionGroup *group;
  guint n_begun;
  TallyKeysOutcome outcome;
} Storing;

static void store_next (GTask *task);

static void
field_clear (gpointer data)
{
  TallySecretField *field = data;

  g_free (field->name);
  g_object_unref (field->row);
}

static void
storing_free (gpointer data)
{
  Storing *storing = data;

  g_array_unref (storing->fields);
  g_free (storing);
}

static void
stored_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  Storing *storing = g_task_get_task_data (task);

  if (!tally_action_secret_store_finish (result))
    storing->outcome = TALLY_KEYS_IN_MEMORY;
  store_next (task);
}

static void
found_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  g_autofree char *value = tally_action_secret_lookup_finish (result);
  Storing *storing = g_task_get_task_data (task);
  GtkEditable *row = g_array_index (storing->fields, TallySecretField, storing->n_begun - 1).row;

  if (value != NULL)
    {
      store_next (task);
      return;
    }

  if (gtk_widget_get_mapped (GTK_WIDGET (row)))
    tally_form_check (row, _ ("Enter the value. A secret is stored for one command with its "
                              "variables, so it is needed again when those change."));
  g_task_return_int (task, TALLY_KEYS_MISSING);
}

static void
store_next (GTask *task)
{
  Storing *storing = g_task_get_task_data (task);

  if (g_task_return_error_if_cancelled (task))
    return;

  while (storing->n_begun < storing->fields->len)
    {
      const TallySecretField *field =
          &g_array_index (storing->fields, TallySecretField, storing->n_begun++);
      g_autofree char *value = tally_form_dup_text (field->row);

      if (*value != '\0')
        tally_action_secret_store_async (storing->group, field->name, value,
                                         g_task_get_cancellable (task), stored_cb,
                                         g_object_ref (task));
      else if (field->name != NULL)
        tally_action_secret_lookup_async (storing->group, field->name,
                                          g_task_get_cancellable (task), found_cb,
                                          g_object_ref (task));
      else
        continue;

      return;
    }

  g_task_return_int (task, storing->outcome);
}

GArray *
tally_secret_fields_new (void)
{
  GArray *fields = g_array_new (FALSE, FALSE, sizeof (TallySecretField));

  g_array_set_clear_func (fields, field_clear);
  return fields;
}

void
tally_secret_fields_add (GArray *fields, const char *name, GtkEditable *row)
{
  TallySecretField field = { g_strdup (name), g_object_ref (row) };

  g_array_append_val (fields, field);
}

void
tally_secret_fields_store_async (GArray *fields,
                                 const TallyActionGroup *group,
                                 GCancellable *cancellable,
                                 GAsyncReadyCallback callback,
                                 gpointer user_data)
{
  g_autoptr (GTask) task = g_task_new (NULL, cancellable, callback, user_data);
  Storing storing = { g_array_ref (fields), group, 0, TALLY_KEYS_STORED };

  g_task_set_source_tag (task, tally_secret_fields_store_async);
  g_task_set_task_data (task, g_memdup2 (&storing, sizeof storing), storing_free);
  store_next (task);
}

TallyKeysOutcome
tally_secret_fields_store_finish (GAsyncResult *result)
{
  return (TallyKeysOutcome) g_task_propagate_int (G_TASK (result), NULL);
}
