#include "config.h"

#include "run/tally-upload.h"

#include "base/tally-background.h"
#include "base/tally-files.h"
#include "base/tally-full-disk.h"
#include "base/tally-text.h"
#include "core/tally-attachment-order.h"
#include "core/tally-replies.h"
#include "run/tally-attachment.h"
#include "run/tally-sheets.h"

#include <glib/gi18n.h>

#define PROGRESS_INTERVAL_MS 100
#define PROGRESS_STEPS 1000

struct _TallyUpload
{
  GObject parent_instance;

  char *name;
  GCancellable *cancellable;

  /* Either a new file and its use, or a sheet of an attachment and the choices to read it with. */
  GFile *file;
  char *use;
  char *sheet;
  JsonObject *choices;
  char *agent_file;

  /* Of the event to be. They belong to the thread while it runs. */
  JsonObject *fields;

  /* Written by the reading thread, and announced by a timer. */
  int progress_steps;
  guint progress_timer;
};

G_DEFINE_FINAL_TYPE (TallyUpload, tally_upload, G_TYPE_OBJECT)

enum
{
  PROP_0,
  PROP_NAME,
  PROP_PROGRESS,
  N_PROPS
};

static GParamSpec *properties[N_PROPS];

char *
tally_dup_readable_name (GFile *file)
{
  g_autofree char *basename = file != NULL ? g_file_get_basename (file) : g_strdup ("");
  g_autofree char *readable = tally_text_sanitize (basename, -1);

  /* macOS stores が as か and a mark, which no model would type back. */
  return g_strdelimit (g_utf8_normalize (readable, -1, G_NORMALIZE_NFC), "\t\n", ' ');
}

/* Gives the upload a name that no attachment has, and no reply of a function. */
static JsonObject *
begin_fields (TallyUpload *self, TallyConversation *conversation)
{
  TallyEvent *namesake = tally_conversation_get_attachment (conversation, self->name);
  g_autoptr (GFile) parent = g_file_get_parent (self->file);
  g_autofree char *origin = tally_dup_readable_name (self->agent_file == NULL ? parent : NULL);
  JsonObject *other = NULL;

  if (tally_input_name_is_taken (conversation, self->name))
    {
      g_autofree char *taken = g_strdup (self->name);

      for (guint number = 2; tally_input_name_is_taken (conversation, self->name); number++)
        {
          g_free (self->name);
          self->name = tally_number_file_name (taken, number);
        }

      g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_NAME]);
      if (namesake != NULL && !tally_attachment_is_agents (namesake))
        other = tally_json_new ("s:name", taken, "s:origin",
                                tally_event_get_string (namesake, "origin"), NULL);
    }

  return tally_json_new ("s:name", self->name, "s:use", self->use, "s:origin", origin, "o:namesake",
                         other, "s:" TALLY_AGENT_FILE_FIELD, self->agent_file, NULL);
}

/* An attachment that is gone by now has no tables, which the reading reports. */
static JsonObject *
copy_fields (TallyUpload *self, TallyConversation *conversation)
{
  TallyEvent *attachment = tally_conversation_get_attachment (conversation, self->name);

  return attachment != NULL ? tally_json_copy (tally_event_get_fields (attachment))
                            : json_object_new ();
}

static void
progress_cb (double fraction, gpointer user_data)
{
  g_atomic_int_set (&TALLY_UPLOAD (user_data)->progress_steps, (int) (fraction * PROGRESS_STEPS));
}

static gboolean
announce_progress_cb (gpointer user_data)
{
  g_object_notify_by_pspec (user_data, properties[PROP_PROGRESS]);

  return G_SOURCE_CONTINUE;
}

static void
read_in_thread (GTask *task, gpointer source, gpointer folder, GCancellable *cancellable)
{
  TallyUpload *self = source;
  TallyWatch watch = { cancellable, progress_cb, self };
  GError *error = NULL;

  if (self->file == NULL)
    tally_attachment_reread (self->fields, self->sheet, self->choices, folder, &watch, &error);
  else
    tally_attachment_import (self->fields, self->file, folder, &watch, &error);

  if (tally_is_full_disk (error))
    tally_set_full_disk_error (&error);
  if (self->agent_file != NULL)
    /* Translators: the reason follows this. */
    g_prefix_error (&error, _ ("The agent’s own file “%s” could not be read. "), self->name);
  else if (self->file != NULL)
    /* Translators: the reason follows this. */
    g_prefix_error (&error, _ ("“%s” could not be attached. "), self->name);

  if (error != NULL)
    g_task_return_error (task, error);
  else
    g_task_return_boolean (task, TRUE);
}

static void
tally_upload_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  TallyUpload *self = TALLY_UPLOAD (object);

  if (id == PROP_NAME)
    g_value_set_string (value, self->name);
  else
    g_value_set_double (value, tally_upload_get_progress (self));
}

static void
tally_upload_finalize (GObject *object)
{
  TallyUpload *self = TALLY_UPLOAD (object);

  g_clear_handle_id (&self->progress_timer, g_source_remove);
  g_clear_object (&self->file);
  g_clear_object (&self->cancellable);
  g_free (self->name);
  g_free (self->use);
  g_free (self->sheet);
  g_free (self->agent_file);
  g_clear_pointer (&self->choices, json_object_unref);
  g_clear_pointer (&self->fields, json_object_unref);

  G_OBJECT_CLASS (tally_upload_parent_class)->finalize (object);
}

static void
tally_upload_class_init (TallyUploadClass *klass)
{
  const GParamFlags flags = G_PARAM_READABLE | G_PARAM_STATIC_STRINGS;
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->get_property = tally_upload_get_property;
  object_class->finalize = tally_upload_finalize;

  properties[PROP_NAME] = g_param_spec_string ("name", NULL, NULL, "", flags);
  properties[PROP_PROGRESS] = g_param_spec_double ("progress", NULL, NULL, 0, 1, 0, flags);

  g_object_class_install_properties (object_class, N_PROPS, properties);
}

static void
tally_upload_init (TallyUpload *self)
{
  self->cancellable = g_cancellable_new ();
}

TallyUpload *
tally_upload_new (GFile *file, const char *use)
{
  TallyUpload *self = g_object_new (TALLY_TYPE_UPLOAD, NULL);

  self->file = g_object_ref (file);
  self->use = g_strdup (use);
  self->name = tally_dup_readable_name (file);

  return self;
}

TallyUpload *
tally_upload_new_own (GFile *file, const char *use, const char *identity)
{
  TallyUpload *self = tally_upload_new (file, use);

  self->agent_file = g_strdup (identity);

  return self;
}

const char *
tally_upload_get_agent_file (TallyUpload *self)
{
  return self->agent_file;
}

TallyUpload *
tally_upload_new_reread (const char *name, const char *sheet, JsonObject *choices)
{
  TallyUpload *self = g_object_new (TALLY_TYPE_UPLOAD, NULL);

  self->name = g_strdup (name);
  self->sheet = g_strdup (sheet != NULL ? sheet : "");
  self->choices = choices != NULL ? tally_json_copy (choices) : NULL;

  return self;
}

const char *
tally_upload_get_name (TallyUpload *self)
{
  return self->name;
}

const char *
tally_upload_get_table_path (TallyUpload *self)
{
  return self->file != NULL && g_str_equal (self->use, TALLY_USE_CODE)
                 && tally_format_from_name (self->name) == TALLY_FORMAT_DELIMITED
             ? g_file_peek_path (self->file)
             : NULL;
}

gboolean
tally_upload_is_reread_of (TallyUpload *self, const char *name)
{
  return self->file == NULL && g_str_equal (self->name, name);
}

double
tally_upload_get_progress (TallyUpload *self)
{
  return CLAMP ((double) g_atomic_int_get (&self->progress_steps) / PROGRESS_STEPS, 0, 1);
}

void
tally_upload_cancel (TallyUpload *self)
{
  g_cancellable_cancel (self->cancellable);
}

void
tally_upload_run_async (TallyUpload *self,
                        TallyConversation *conversation,
                        GAsyncReadyCallback callback,
                        gpointer user_data)
{
  g_autoptr (GTask) task = g_task_new (self, self->cancellable, callback, user_data);

  self->fields =
      self->file != NULL ? begin_fields (self, conversation) : copy_fields (self, conversation);
  self->progress_timer = g_timeout_add (PROGRESS_INTERVAL_MS, announce_progress_cb, self);

  g_task_set_source_tag (task, tally_upload_run_async);
  g_task_set_task_data (task, g_strdup (tally_conversation_get_folder (conversation)), g_free);
  tally_run_in_thread (task, read_in_thread);
}

TallyEvent *
tally_upload_run_finish (TallyUpload *self, GAsyncResult *result, GError **error)
{
  g_clear_handle_id (&self->progress_timer, g_source_remove);

  if (!g_task_propagate_boolean (G_TASK (result), error))
    return NULL;

  return tally_event_new_full (TALLY_EVENT_ATTACHMENT, g_get_real_time (), self->fields);
}
