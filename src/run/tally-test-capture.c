#include "config.h"

#include "base/tally-background.h"
#include "base/tally-full-disk.h"
#include "core/tally-attachment-order.h"
#include "run/tally-sheets.h"
#include "run/tally-test-proposal.h"
#include "run/tally-upload.h"
#include "store/tally-assets.h"

#include <glib/gi18n.h>

/* The half of tally-test-proposal.h that copies questions and files. */

typedef struct
{
  TallyStore *store;
  /* Of JsonObject, in the form of a test's turns. Until it is copied, a file has `path`. */
  GPtrArray *turns;
} Capture;

static void
capture_free (gpointer data)
{
  Capture *self = data;

  g_object_unref (self->store);
  g_ptr_array_unref (self->turns);
  g_free (self);
}

static JsonObject *
dup_choices (JsonObject *table)
{
  JsonObject *choices = tally_json_get_object (table, "choices");

  return choices != NULL && json_object_get_size (choices) > 0 ? tally_json_copy (choices) : NULL;
}

/* Each reading moves its sheet to the front, so the first table comes last. */
static JsonArray *
new_readings (TallyEvent *attachment, gboolean was_reread)
{
  JsonArray *tables = tally_event_get_tables (attachment);
  g_autoptr (JsonArray) readings = json_array_new ();

  for (guint i = tally_json_get_length (tables); i-- > 0;)
    {
      JsonObject *table = tally_json_get_object_at (tables, i);
      const char *sheet = tally_json_get_string (table, "sheet");
      JsonObject *choices = dup_choices (table);
      gboolean leads = i == 0 && tally_json_get_length (tables) > 1
                       && (was_reread || json_array_get_length (readings) > 0);

      if (choices != NULL || leads)
        json_array_add_object_element (
            readings,
            tally_json_new ("s:sheet", *sheet != '\0' ? sheet : NULL, "o:choices", choices, NULL));
    }

  return json_array_get_length (readings) > 0 ? g_steal_pointer (&readings) : NULL;
}

/* How many questions were asked before the file first came, and whether it came again since. */
static guint
find_first_turn (TallyConversation *past, TallyEvent *attachment, gboolean *came_again)
{
  for (guint i = 0;; i++)
    {
      TallyEvent *event = tally_conversation_get_event (past, i);

      if (tally_event_get_kind (event) != TALLY_EVENT_ATTACHMENT
          || !tally_event_has (event, "path", tally_event_get_string (attachment, "path")))
        continue;

      *came_again = event != attachment;
      return tally_conversation_count_questions (past, i);
    }
}

/* A test cannot take a file away, so it has those that the judged question had, each from the
 * question that it first came with, and read as it was in the end. */
static void
add_files (GPtrArray *turns, TallyConversation *past, TallyConversation *conversation)
{
  GListModel *attachments = tally_conversation_get_attachments (past);

  for (guint i = 0; i < g_list_model_get_n_items (attachments); i++)
    {
      g_autoptr (TallyEvent) attachment = g_list_model_get_item (attachments, i);
      g_autofree char *path =
          tally_conversation_dup_path (conversation, tally_event_get_string (attachment, "path"));
      gboolean was_reread;
      JsonObject *turn = turns->pdata[find_first_turn (past, attachment, &was_reread)];

      if (tally_attachment_is_agents (attachment))
        continue;

      if (!json_object_has_member (turn, "files"))
        json_object_set_array_member (turn, "files", json_array_new ());
      json_array_add_object_element (
          tally_json_get_array (turn, "files"),
          tally_json_new (
              "s:name", tally_event_get_string (attachment, "name"), "s:path", path, "s:use",
              tally_event_has (attachment, "use", TALLY_USE_CHAT) ? TALLY_USE_CHAT : NULL,
              "a:readings", new_readings (attachment, was_reread), NULL));
    }
}

/* A question that got no answer, or only headed repeated steps, is not asked again: the one after
 * it takes its place, and its files. */
static GPtrArray *
list_turns (TallyConversation *conversation, guint position)
{
  g_autoptr (TallyConversation) past = tally_conversation_new ("", "", "");
  /* By question, so a turn may be here several times. */
  g_autoptr (GPtrArray) by_question = g_ptr_array_new ();
  GPtrArray *turns = g_ptr_array_new_with_free_func ((GDestroyNotify) json_object_unref);
  gboolean answered = TRUE;
  guint n_copied = 0;

  for (guint i = 0; i < position; i++)
    {
      TallyEvent *event = tally_conversation_get_event (conversation, i);

      answered |= tally_event_get_kind (event) == TALLY_EVENT_ANSWER;
      if (tally_event_get_kind (event) != TALLY_EVENT_QUESTION)
        continue;

      if (answered)
        g_ptr_array_add (turns, json_object_new ());
      answered = FALSE;
      g_ptr_array_add (by_question, turns->pdata[turns->len - 1]);
      json_object_set_string_member (turns->pdata[turns->len - 1], "prompt",
                                     tally_event_get_string (event, "text"));
      while (n_copied <= i)
        tally_conversation_append (past, tally_conversation_get_event (conversation, n_copied++));
    }

  add_files (by_question, past, conversation);
  return turns;
}

static JsonObject *
add_asset (
    TallyStore *store, GFile *file, const char *name, GCancellable *cancellable, GError **error)
{
  gint64 size;
  JsonObject *asset =
      tally_check_file (file, cancellable, &size, error)
          ? tally_assets_add (store, file, name, &(TallyWatch){ cancellable }, error)
          : NULL;

  if (tally_is_full_disk (*error))
    tally_set_full_disk_error (error);
  /* Translators: the reason follows this. */
  g_prefix_error (error, _ ("“%s” could not be added to the test. "), name);

  return asset;
}

static gboolean
copy_files (TallyStore *store, JsonArray *files, GCancellable *cancellable, GError **error)
{
  for (guint i = 0; i < tally_json_get_length (files); i++)
    {
      JsonObject *fields = tally_json_get_object_at (files, i);
      g_autoptr (GFile) file = g_file_new_for_path (tally_json_get_string (fields, "path"));
      g_autoptr (JsonObject) asset =
          add_asset (store, file, tally_json_get_string (fields, "name"), cancellable, error);

      if (asset == NULL)
        return FALSE;

      json_object_remove_member (fields, "path");
      json_object_set_string_member (fields, "sha256", tally_json_get_string (asset, "sha256"));
      json_object_set_int_member (fields, "size", tally_json_get_int (asset, "size"));
    }

  return TRUE;
}

static TallyTest *
capture (Capture *self, GCancellable *cancellable, GError **error)
{
  JsonObject *last = self->turns->pdata[self->turns->len - 1];

  if (self->turns->len > TALLY_TEST_MAX_EARLIER + 1)
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
                   _ ("A test can have at most %d earlier questions. Ask this one in a new chat, "
                      "and save that answer."),
                   TALLY_TEST_MAX_EARLIER);
      return NULL;
    }

  if (self->turns->len > 1)
    json_object_set_array_member (last, "earlier", json_array_new ());
  for (guint i = 0; i < self->turns->len; i++)
    {
      JsonObject *turn = self->turns->pdata[i];

      if (!copy_files (self->store, tally_json_get_array (turn, "files"), cancellable, error))
        return NULL;
      if (turn != last)
        json_array_add_object_element (tally_json_get_array (last, "earlier"),
                                       json_object_ref (turn));
    }

  return tally_test_new_from_fields (NULL, last, "", error);
}

static void
capture_in_thread (GTask *task, gpointer source, gpointer self, GCancellable *cancellable)
{
  GError *error = NULL;
  TallyTest *test = capture (self, cancellable, &error);

  if (test != NULL)
    g_task_return_pointer (task, test, g_object_unref);
  else
    g_task_return_error (task, error);
}

void
tally_test_capture_async (TallyStore *store,
                          TallyConversation *conversation,
                          guint position,
                          GCancellable *cancellable,
                          GAsyncReadyCallback callback,
                          gpointer user_data)
{
  g_autoptr (GTask) task = g_task_new (NULL, cancellable, callback, user_data);
  Capture *self = g_new (Capture, 1);

  *self = (Capture){ g_object_ref (store), list_turns (conversation, position) };
  g_task_set_source_tag (task, tally_test_capture_async);
  g_task_set_task_data (task, self, capture_free);
  tally_run_in_thread (task, capture_in_thread);
}

TallyTest *
tally_test_capture_finish (GAsyncResult *result, GError **error)
{
  return g_task_propagate_pointer (G_TASK (result), error);
}

static void
add_in_thread (GTask *task, gpointer store, gpointer file, GCancellable *cancellable)
{
  g_autofree char *name = tally_dup_readable_name (file);
  GError *error = NULL;
  JsonObject *asset = add_asset (store, file, name, cancellable, &error);

  if (asset != NULL)
    g_task_return_pointer (task, asset, (GDestroyNotify) json_object_unref);
  else
    g_task_return_error (task, error);
}

void
tally_test_add_file_async (TallyStore *store,
                           GFile *file,
                           GCancellable *cancellable,
                           GAsyncReadyCallback callback,
                           gpointer user_data)
{
  g_autoptr (GTask) task = g_task_new (store, cancellable, callback, user_data);

  g_task_set_source_tag (task, tally_test_add_file_async);
  g_task_set_task_data (task, g_object_ref (file), g_object_unref);
  tally_run_in_thread (task, add_in_thread);
}

JsonObject *
tally_test_add_file_finish (GAsyncResult *result, GError **error)
{
  return g_task_propagate_pointer (G_TASK (result), error);
}
