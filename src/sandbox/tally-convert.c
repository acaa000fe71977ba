#include "config.h"

#include "sandbox/tally-convert.h"

#include "base/tally-files.h"
#include "base/tally-text.h"
#include "sandbox/tally-channel.h"
#include "sandbox/tally-convert-words.h"
#include "sandbox/tally-interpreter.h"
#include "sandbox/tally-outputs.h"
#include "sandbox/tally-proof.h"
#include "sandbox/tally-sandbox-error.h"
#include "sandbox/tally-work-folder.h"

#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <unistd.h>

#define BASE_TIMEOUT_S 300
#define BYTES_PER_EXTRA_S 500000
#define MAX_PARTS 200
#define MAX_REMARKS 20
#define MAX_NAME_CHARS 200
#define MAX_TABLE_BYTES G_GINT64_CONSTANT (5000000000)
#define MAX_TEXT_BYTES 50000000
#define MAX_CUT_BYTES 250000000
#define MAX_IMAGE_BYTES 3500000

typedef struct
{
  /* As the converter knows it. */
  const char *name;
  /* NULL for an image, whose content decides. */
  const char *type;
  const char *file;
  goffset max_bytes;
} Target;

/* One life of the converter, followed on a main context of its own. */
typedef struct
{
  GMainContext *context;
  GSubprocess *process;
  TallyChannel *channel;
  /* Cancelled with the caller's, and when time is up. */
  GCancellable *life;
} Session;

static const Target targets[] = {
  [TALLY_CONVERSION_WORKBOOK] = { "workbook", "text/csv", "sheet.csv", MAX_TABLE_BYTES },
  [TALLY_CONVERSION_RECORDS] = { "records", "text/csv", "records.csv", MAX_TABLE_BYTES },
  [TALLY_CONVERSION_DOCUMENT] = { "document", "text/plain", "text.txt", MAX_TEXT_BYTES },
  [TALLY_CONVERSION_IMAGE] = { "image", NULL, "image", MAX_IMAGE_BYTES },
  [TALLY_CONVERSION_PAGED_PASSAGES] = { "prose.paged", "text/plain", "cut", MAX_CUT_BYTES },
  [TALLY_CONVERSION_TEXT_PASSAGES] = { "prose.text", "text/plain", "cut", MAX_CUT_BYTES },
  [TALLY_CONVERSION_MARKDOWN_PASSAGES] = { "prose.markdown", "text/plain", "cut", MAX_CUT_BYTES },
  [TALLY_CONVERSION_HTML_PASSAGES] = { "prose.html", "text/plain", "cut", MAX_CUT_BYTES },
};

static const char *const read_only[] = { TALLY_WORK_INPUT, TALLY_WORK_SUPPORT, NULL };
static const char *const command[] = {
  TALLY_PYTHON, "-B", "-P", "-s", "-m", "worker.convert", NULL,
};
static const char *const environment[] = {
  "LANG=C.UTF-8", "PATH=/usr/bin:/bin", "USER=sandbox", ("PYTHONPATH=" TALLY_WORK_SUPPORT), NULL,
};

static gpointer
refuse (GError **error, const char *code, gint64 number)
{
  g_propagate_error (error, tally_convert_word_refusal (code, number));
  return NULL;
}

static gboolean
hand_over (const char *path, const char *work, GCancellable *cancellable, GError **error)
{
  g_autofree char *inside = g_build_filename (work, TALLY_WORK_INPUT, "file", NULL);
  g_autoptr (GFile) source = g_file_new_for_path (path);
  g_autoptr (GFile) copy = g_file_new_for_path (inside);

  return linkat (AT_FDCWD, path, AT_FDCWD, inside, AT_SYMLINK_FOLLOW) == 0
         || g_file_copy (source, copy, G_FILE_COPY_NONE, cancellable, NULL, NULL, error);
}

static gboolean
timed_out_cb (gpointer user_data)
{
  g_cancellable_cancel (user_data);
  return G_SOURCE_REMOVE;
}

static gboolean
cancelled_cb (GCancellable *cancellable, gpointer user_data)
{
  return timed_out_cb (user_data);
}

static void
end_life_on (Session *session, GSource *source, GSourceFunc callback)
{
  g_source_set_callback (source, callback, session->life, NULL);
  g_source_attach (source, session->context);
  g_source_unref (source);
}

static void
received_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  *(GAsyncResult **) user_data = g_object_ref (result);
}

static JsonObject *
receive (Session *session)
{
  g_autoptr (GAsyncResult) result = NULL;

  tally_channel_receive_async (session->channel, session->life, received_cb, &result);
  while (result == NULL)
    g_main_context_iteration (session->context, TRUE);

  return tally_channel_receive_finish (session->channel, result, NULL);
}

/* The converter does not touch the file until it is sent the request. */
static JsonObject *
converse (Session *session,
          TallyProof *proof,
          const Target *target,
          const TallyWatch *watch,
          GError **error)
{
  g_autoptr (JsonObject) request = tally_json_new ("s:conversion", target->name, NULL);
  g_autoptr (JsonObject) signs = NULL;
  JsonObject *reply;

  tally_channel_send (session->channel, tally_proof_get_challenge (proof));
  signs = receive (session);
  if (signs == NULL)
    {
      g_set_error (error, TALLY_SANDBOX_ERROR, TALLY_SANDBOX_ERROR_FAILED,
                   _ ("The sandbox for opening the file could not start. %s"),
                   tally_launcher_get ()->get_advice ());
      return NULL;
    }
  if (!tally_proof_check (proof, signs, error))
    return NULL;

  tally_channel_send (session->channel, request);
  while ((reply = receive (session)) != NULL && json_object_has_member (reply, "progress"))
    {
      double fraction = tally_json_get_double (reply, "progress");

      if (watch->progress != NULL)
        watch->progress (CLAMP (fraction, 0, 1), watch->progress_data);
      json_object_unref (reply);
    }

  if (reply == NULL)
    return refuse (error, g_cancellable_is_cancelled (session->life) ? "time" : "damaged", 0);
  return reply;
}

static JsonObject *
run_converter (const char *work,
               const Target *target,
               guint timeout_s,
               const TallyWatch *watch,
               GError **error)
{
  const TallyLauncher *launcher = tally_launcher_get ();
  g_autoptr (TallyProof) proof = tally_proof_new (launcher, work, read_only, error);
  Session session = { 0 };
  JsonObject *reply;

  if (proof != NULL)
    session.process = launcher->spawn (work, read_only, NULL, environment, command, error);
  if (session.process == NULL)
    return NULL;

  session.context = g_main_context_new ();
  session.life = g_cancellable_new ();
  session.channel = tally_channel_new (g_subprocess_get_stdout_pipe (session.process),
                                       g_subprocess_get_stdin_pipe (session.process));
  end_life_on (&session, g_timeout_source_new_seconds (timeout_s), timed_out_cb);
  end_life_on (&session, g_cancellable_source_new (watch->cancellable),
               G_SOURCE_FUNC (cancelled_cb));
  g_main_context_push_thread_default (session.context);

  reply = converse (&session, proof, target, watch, error);

  g_subprocess_force_exit (session.process);
  g_subprocess_wait (session.process, NULL, NULL);
  /* A write that has yet to report holds the channel. */
  while (g_main_context_iteration (session.context, FALSE))
    ;

  g_main_context_pop_thread_default (session.context);
  g_main_context_unref (session.context);
  g_object_unref (session.channel);
  g_object_unref (session.process);
  g_object_unref (session.life);
  return reply;
}

static char *
find_free_path (const char *folder, const char *name, guint number)
{
  for (;; number++)
    {
      g_autofree char *numbered = tally_number_file_name (name, number);
      g_autofree char *path = g_build_filename (folder, numbered, NULL);

      if (!g_file_test (path, G_FILE_TEST_EXISTS))
        return g_steal_pointer (&path);
    }
}

static JsonObject *
describe_part (JsonObject *claim, const char *path, const char *type)
{
  g_autofree char *clean = tally_text_sanitize (tally_json_get_string (claim, "name"), -1);
  g_autofree char *name = tally_text_shorten (clean, MAX_NAME_CHARS);
  g_autofree char *file = g_path_get_basename (path);
  JsonArray *remarks = tally_json_get_array (claim, "remarks");
  JsonObject *part = tally_json_new ("s:name", name, "s:file", file, "s:type", type, "a:notes",
                                     json_array_new (), "a:warnings", json_array_new (), NULL);

  for (guint i = 0; i < MIN (tally_json_get_length (remarks), MAX_REMARKS); i++)
    tally_convert_word_remark (tally_json_get_object_at (remarks, i), part);

  return part;
}

/* Adds the path of each file that it makes to `made`. */
static JsonArray *
take_parts (JsonObject *reply,
            const Target *target,
            const char *work,
            const char *folder,
            GPtrArray *made,
            GError **error)
{
  JsonArray *claims = tally_json_get_array (reply, "parts");
  g_autoptr (JsonArray) parts = json_array_new ();
  guint n_parts = tally_json_get_length (claims);
  goffset room = target->max_bytes;

  if (claims == NULL)
    return refuse (error, tally_json_get_string (reply, "refusal"),
                   tally_json_get_int (reply, "number"));
  if (g_strcmp0 (target->type, "text/csv") == 0 ? n_parts > MAX_PARTS : n_parts != 1)
    return refuse (error, "damaged", 0);

  for (guint i = 0; i < n_parts; i++)
    {
      JsonObject *claim = tally_json_get_object_at (claims, i);
      g_autofree char *path = find_free_path (folder, target->file, i + 1);
      g_autoptr (GError) cause = NULL;
      g_autoptr (TallyOutput) output =
          tally_outputs_copy (work, tally_json_get_string (claim, "file"), path, room, &cause);
      const char *type = target->type;

      if (g_error_matches (cause, G_IO_ERROR, G_IO_ERROR_MESSAGE_TOO_LARGE))
        return refuse (error, "size", target->max_bytes);
      if (output == NULL)
        return refuse (error, cause->code == G_IO_ERROR_NO_SPACE ? "disk" : "damaged", 0);

      g_ptr_array_add (made, g_strdup (path));
      room -= output->size;
      if (type == NULL && output->width == 0 && g_strcmp0 (output->type, "image/jpeg") != 0)
        return refuse (error, "damaged", 0);

      json_array_add_object_element (
          parts, describe_part (claim, path, type != NULL ? type : output->type));
    }

  return g_steal_pointer (&parts);
}

JsonArray *
tally_convert (const char *path,
               TallyConversion conversion,
               const char *folder,
               const TallyWatch *watch,
               GError **error)
{
  static const TallyWatch unwatched = { 0 };
  g_autofree char *id = g_uuid_string_random ();
  g_autofree char *work = g_build_filename (folder, id, NULL);
  g_autoptr (GPtrArray) made = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (JsonObject) reply = NULL;
  g_autoptr (JsonArray) parts = NULL;
  g_autoptr (GError) cause = NULL;
  GStatBuf info = { 0 };

  g_return_val_if_fail (conversion < G_N_ELEMENTS (targets), NULL);

  if (!g_file_test (TALLY_PYTHON, G_FILE_TEST_IS_EXECUTABLE))
    return refuse (error, "missing", 0);
  if (watch == NULL)
    watch = &unwatched;

  g_stat (path, &info);
  if (tally_work_folder_prepare (work, &cause)
      && hand_over (path, work, watch->cancellable, &cause))
    reply = run_converter (work, &targets[conversion],
                           BASE_TIMEOUT_S + info.st_size / BYTES_PER_EXTRA_S, watch, &cause);
  if (reply != NULL)
    parts = take_parts (reply, &targets[conversion], work, folder, made, &cause);
  tally_remove_tree (work, NULL);

  if (parts != NULL && !g_cancellable_is_cancelled (watch->cancellable))
    return g_steal_pointer (&parts);

  for (guint i = 0; i < made->len; i++)
    g_unlink (made->pdata[i]);
  if (!g_cancellable_set_error_if_cancelled (watch->cancellable, error))
    g_propagate_error (error, g_steal_pointer (&cause));
  return NULL;
}
