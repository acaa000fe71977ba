#include "config.h"

#include "model/tally-model.h"
#include "run/tally-test-run-private.h"
#include "run/tally-test-sharing.h"
#include "run/tally-test-trial.h"

#include <glib/gi18n.h>
#include <unistd.h>

/* Makes a run's attempts, one after another. */

#define MAX_OUTAGES_IN_A_ROW 3

typedef struct
{
  int lock;
  /* The slots to fill, and how many of them are done. */
  GArray *queue;
  guint n_done;

  /* Held between attempts, which keeps a model on this computer loaded. */
  TallyModel *model;
  guint column;
  /* How many of that column's latest attempts its server or sandbox spoilt, and the last one. */
  guint n_outages;
  const TallyAttempt *outage;
} Loop;

static gboolean advance_cb (gpointer user_data);

static void
loop_free (Loop *loop)
{
  g_clear_pointer (&loop->queue, g_array_unref);
  g_free (loop);
}

static void
notify_activity (TallyTestRun *self)
{
  g_object_notify (G_OBJECT (self), "activity");
}

/* Takes over the error, if there is one. */
static void
end (GTask *task, GError *error)
{
  TallyTestRun *self = g_task_get_source_object (task);
  Loop *loop = g_task_get_task_data (task);

  close (loop->lock);
  g_clear_object (&loop->model);
  g_clear_object (&self->stop);
  g_object_notify (G_OBJECT (self), "running");

  if (error != NULL)
    g_task_return_error (task, error);
  else
    g_task_return_boolean (task, TRUE);
}

/* By then, all that held the last attempt's sandbox and model have let go. */
static void
advance_soon (GTask *task)
{
  g_idle_add_full (G_PRIORITY_DEFAULT_IDLE, advance_cb, g_object_ref (task), g_object_unref);
}

/* Takes over the attempt. On FALSE the run has ended. */
static gboolean
keep (GTask *task, TallyAttempt *attempt)
{
  TallyTestRun *self = g_task_get_source_object (task);
  Loop *loop = g_task_get_task_data (task);
  GError *error = NULL;

  if (!tally_store_save_attempt (self->store, self->id, self->slot, attempt, &error))
    {
      tally_attempt_free (attempt);
      tally_test_run_put (self, self->slot, NULL);
      end (task, error);
      return FALSE;
    }

  loop->n_done++;
  tally_test_run_put (self, self->slot, attempt);
  advance_soon (task);
  return TRUE;
}

/* A file that cannot be read, or a question that is too long, says nothing about the next test. */
static gboolean
is_outage (const TallyAttempt *attempt)
{
  return attempt->outcome == TALLY_OUTCOME_ERROR && *attempt->remedy != '\0'
         && !g_str_equal (attempt->remedy, TALLY_REMEDY_NEW_CHAT);
}

static void
tried_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  TallyTestRun *self = g_task_get_source_object (task);
  Loop *loop = g_task_get_task_data (task);
  TallyAttempt *attempt = tally_test_trial_finish (result);

  if (attempt != NULL && *attempt->conversation_id != '\0')
    tally_test_share_attachments (self->store, tally_chat_get_conversation (self->chat));

  g_signal_handlers_disconnect_by_data (self->chat, self);
  g_clear_object (&self->chat);
  notify_activity (self);

  if (attempt == NULL)
    {
      tally_store_reset_attempt (self->store, self->id, self->slot, NULL, NULL);
      tally_test_run_put (self, self->slot, NULL);
      advance_soon (task);
    }
  else if (keep (task, attempt))
    {
      loop->n_outages = is_outage (attempt) ? loop->n_outages + 1 : 0;
      loop->outage = attempt;
    }
}

/* Deleting a run deletes its chats, but cannot reach one that has no event yet. That one would
 * turn up in the history. Deleted here, it takes no further event, which ends the attempt. */
static void
event_added_cb (
    TallyTestRun *self, guint position, guint removed, guint added, gpointer conversation)
{
  if (position == 0 && !tally_store_has_run (self->store, self->id))
    tally_store_delete_conversation (self->store, tally_conversation_get_id (conversation), NULL);
}

static void
begin_attempt (GTask *task, TallyTest *test, TallyAgent *agent, gboolean is_first)
{
  TallyTestRun *self = g_task_get_source_object (task);
  g_autoptr (TallyConversation) conversation =
      tally_store_new_conversation (self->store, self->agent_id);
  GError *error = NULL;

  if (!tally_store_reset_attempt (self->store, self->id, self->slot,
                                  tally_conversation_get_id (conversation), &error))
    {
      end (task, error);
      return;
    }

  self->chat = tally_test_trial_new_chat (self->store, conversation, agent, self->allow_calls);
  g_signal_connect_swapped (self->chat, "notify::activity", G_CALLBACK (notify_activity), self);
  g_signal_connect_object (conversation, "items-changed", G_CALLBACK (event_added_cb), self,
                           G_CONNECT_SWAPPED);
  tally_test_trial_async (self->chat, test, is_first, self->stop, tried_cb, g_object_ref (task));

  notify_activity (self);
  tally_test_run_put (self, self->slot, NULL);
}

static TallyAttempt *
new_untried (const TallyAttempt *outage)
{
  const TallyVerdict *cause = outage->verdicts->pdata[outage->verdicts->len - 1];
  TallyAttempt *attempt = tally_attempt_new ("");

  tally_attempt_set_error (
      attempt,
      /* Translators: %s is a sentence that says why. */
      g_strdup_printf (_ ("Not tried, after several errors in a row. %s"), cause->text),
      outage->remedy);
  return attempt;
}

static void
take_next_slot (GTask *task)
{
  TallyTestRun *self = g_task_get_source_object (task);
  Loop *loop = g_task_get_task_data (task);
  guint slot = g_array_index (loop->queue, guint, loop->n_done);
  TallyTestPlace place = tally_test_grid_get_place (self->grid, slot);
  TallyAgent *agent = tally_test_run_get_column (self, place.column)->agent;
  gboolean is_first = loop->model == NULL || place.column != loop->column;

  self->slot = slot;
  if (is_first)
    {
      /* The same local model stays loaded. Another is not started until the last has gone. */
      g_autoptr (TallyModel) model = tally_model_new (tally_agent_get_model (agent));

      g_set_object (&loop->model, model);
      loop->column = place.column;
      loop->n_outages = 0;
    }

  if (loop->n_outages >= MAX_OUTAGES_IN_A_ROW)
    keep (task, new_untried (loop->outage));
  else
    begin_attempt (task, tally_test_run_get_test (self, place.test), agent, is_first);
}

static gboolean
advance_cb (gpointer user_data)
{
  GTask *task = user_data;
  TallyTestRun *self = g_task_get_source_object (task);
  Loop *loop = g_task_get_task_data (task);

  if (loop->n_done == loop->queue->len)
    end (task, NULL);
  else if (g_cancellable_is_cancelled (self->stop))
    end (task,
         g_error_new_literal (G_IO_ERROR, G_IO_ERROR_CANCELLED, _ ("The tests were stopped.")));
  else
    take_next_slot (task);

  return G_SOURCE_REMOVE;
}

/* In each column, what was asked in vain comes last. Otherwise a few tests that a server always
 * refuses would keep those behind them from ever being tried. */
static GArray *
new_queue (TallyTestGrid *grid, gboolean retry_errors)
{
  GArray *queue = g_array_new (FALSE, FALSE, sizeof (guint));
  g_autoptr (GArray) last = g_array_new (FALSE, FALSE, sizeof (guint));

  for (guint slot = 0; slot < grid->attempts->len; slot++)
    {
      const TallyAttempt *attempt = grid->attempts->pdata[slot];

      if (attempt == NULL || (retry_errors && attempt->outcome == TALLY_OUTCOME_ERROR))
        g_array_append_val (attempt != NULL && *attempt->conversation_id != '\0' ? last : queue,
                            slot);

      if ((slot + 1) % (grid->tests->len * grid->repetitions) == 0)
        {
          g_array_append_vals (queue, last->data, last->len);
          g_array_set_size (last, 0);
        }
    }

  return queue;
}

static gboolean
take_up (TallyTestRun *self, Loop *loop, gboolean retry_errors, GError **error)
{
  if (!tally_test_run_reload (self, error))
    return FALSE;

  loop->queue = new_queue (self->grid, retry_errors);

  return !retry_errors
         || (tally_store_reset_errors (self->store, self->id, error)
             && tally_test_run_reload (self, error));
}

void
tally_test_run_start_async (TallyTestRun *self,
                            gboolean retry_errors,
                            GAsyncReadyCallback callback,
                            gpointer user_data)
{
  g_autoptr (GTask) task = g_task_new (self, NULL, callback, user_data);
  Loop *loop = g_new0 (Loop, 1);
  GError *error = NULL;

  g_task_set_source_tag (task, tally_test_run_start_async);
  g_task_set_task_data (task, loop, (GDestroyNotify) loop_free);

  loop->lock = tally_store_lock_run (self->store, self->id, &error);
  if (loop->lock < 0)
    {
      g_task_return_error (task, error);
      return;
    }

  self->stop = g_cancellable_new ();
  g_object_notify (G_OBJECT (self), "running");
  if (take_up (self, loop, retry_errors, &error))
    advance_soon (task);
  else
    end (task, error);
}

gboolean
tally_test_run_start_finish (TallyTestRun *self, GAsyncResult *result, GError **error)
{
  return g_task_propagate_boolean (G_TASK (result), error);
}

void
tally_test_run_stop (TallyTestRun *self)
{
  g_cancellable_cancel (self->stop);
}
