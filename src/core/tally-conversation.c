#include "config.h"

#include "core/tally-conversation.h"

#include "core/tally-attachment-order.h"

struct _TallyConversation
{
  GObject parent_instance;

  char *id;
  char *root_id;
  char *agent_id;
  char *folder;
  GPtrArray *events;
  GListStore *attachments;
};

static void list_model_init (GListModelInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE (TallyConversation,
                               tally_conversation,
                               G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (G_TYPE_LIST_MODEL, list_model_init))

static guint
find_place (GListModel *attachments, TallyEvent *event)
{
  for (guint i = 0; i < g_list_model_get_n_items (attachments); i++)
    {
      g_autoptr (TallyEvent) other = g_list_model_get_item (attachments, i);

      if (tally_attachment_goes_before (event, other))
        return i;
    }

  return g_list_model_get_n_items (attachments);
}

static void
track_attachments (TallyConversation *self, TallyEvent *event)
{
  const char *name = tally_event_get_string (event, "name");
  TallyEvent *earlier = tally_conversation_get_attachment (self, name);
  guint position = find_place (G_LIST_MODEL (self->attachments), event);

  if (earlier != NULL)
    g_list_store_find (self->attachments, earlier, &position);

  g_list_store_splice (self->attachments, position, earlier != NULL, (gpointer *) &event,
                       tally_event_get_kind (event) == TALLY_EVENT_ATTACHMENT);
}

static gboolean
is_replaced_by (gconstpointer earlier_file, gconstpointer later_file)
{
  TallyEvent *earlier = (TallyEvent *) earlier_file;
  TallyEvent *later = (TallyEvent *) later_file;
  JsonArray *replaced = tally_json_get_array (tally_event_get_fields (later), "replaces");

  for (guint i = 0; i < tally_json_get_length (replaced); i++)
    if (tally_event_has (earlier, "path", tally_json_get_string_at (replaced, i)))
      return TRUE;

  /* Code often saves different charts under one name. */
  return !tally_event_get_boolean (earlier, "chart")
         && tally_event_has (earlier, "name", tally_event_get_string (later, "name"));
}

static GType
get_item_type (GListModel *model)
{
  return TALLY_TYPE_EVENT;
}

static guint
get_n_items (GListModel *model)
{
  return TALLY_CONVERSATION (model)->events->len;
}

static gpointer
get_item (GListModel *model, guint position)
{
  GPtrArray *events = TALLY_CONVERSATION (model)->events;

  return position < events->len ? g_object_ref (events->pdata[position]) : NULL;
}

static void
list_model_init (GListModelInterface *iface)
{
  iface->get_item_type = get_item_type;
  iface->get_n_items = get_n_items;
  iface->get_item = get_item;
}

static void
tally_conversation_finalize (GObject *object)
{
  TallyConversation *self = TALLY_CONVERSATION (object);

  g_free (self->id);
  g_free (self->root_id);
  g_free (self->agent_id);
  g_free (self->folder);
  g_ptr_array_unref (self->events);
  g_object_unref (self->attachments);

  G_OBJECT_CLASS (tally_conversation_parent_class)->finalize (object);
}

static void
tally_conversation_class_init (TallyConversationClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = tally_conversation_finalize;
}

static void
tally_conversation_init (TallyConversation *self)
{
  self->events = g_ptr_array_new_with_free_func (g_object_unref);
  self->attachments = g_list_store_new (TALLY_TYPE_EVENT);
}

TallyConversation *
tally_conversation_new (const char *id, const char *agent_id, const char *folder)
{
  TallyConversation *self = g_object_new (TALLY_TYPE_CONVERSATION, NULL);

  self->id = g_strdup (id);
  self->root_id = g_strdup (id);
  self->agent_id = g_strdup (agent_id);
  self->folder = g_strdup (folder);

  return self;
}

TallyConversation *
tally_conversation_new_branch (TallyConversation *relative, const char *id)
{
  TallyConversation *self =
      tally_conversation_new (relative->root_id, relative->agent_id, relative->folder);

  g_free (self->id);
  self->id = g_strdup (id);

  return self;
}

const char *
tally_conversation_get_root_id (TallyConversation *self)
{
  return self->root_id;
}

const char *
tally_conversation_get_id (TallyConversation *self)
{
  return self->id;
}

const char *
tally_conversation_get_agent_id (TallyConversation *self)
{
  return self->agent_id;
}

const char *
tally_conversation_get_folder (TallyConversation *self)
{
  return self->folder;
}

void
tally_conversation_append (TallyConversation *self, TallyEvent *event)
{
  TallyEventKind kind = tally_event_get_kind (event);

  g_ptr_array_add (self->events, g_object_ref (event));
  if (kind == TALLY_EVENT_ATTACHMENT || kind == TALLY_EVENT_DETACHMENT)
    track_attachments (self, event);

  g_list_model_items_changed (G_LIST_MODEL (self), self->events->len - 1, 0, 1);
}

guint
tally_conversation_get_length (TallyConversation *self)
{
  return self->events->len;
}

TallyEvent *
tally_conversation_get_event (TallyConversation *self, guint position)
{
  g_return_val_if_fail (position < self->events->len, NULL);

  return self->events->pdata[position];
}

TallyEvent *
tally_conversation_get_last (TallyConversation *self, TallyEventKind kind)
{
  for (guint i = self->events->len; i-- > 0;)
    if (tally_event_get_kind (self->events->pdata[i]) == kind)
      return self->events->pdata[i];

  return NULL;
}

guint
tally_conversation_find (TallyConversation *self, TallyEvent *event)
{
  guint position = G_MAXUINT;

  g_ptr_array_find (self->events, event, &position);

  return position;
}

guint
tally_conversation_count_questions (TallyConversation *self, guint end)
{
  guint count = 0;

  for (guint i = 0; i < end; i++)
    count += tally_event_get_kind (self->events->pdata[i]) == TALLY_EVENT_QUESTION;

  return count;
}

GListModel *
tally_conversation_get_attachments (TallyConversation *self)
{
  return G_LIST_MODEL (self->attachments);
}

TallyEvent *
tally_conversation_get_attachment (TallyConversation *self, const char *name)
{
  GListModel *attachments = G_LIST_MODEL (self->attachments);

  for (guint i = 0; i < g_list_model_get_n_items (attachments); i++)
    {
      g_autoptr (TallyEvent) attachment = g_list_model_get_item (attachments, i);

      if (tally_event_has (attachment, "name", name))
        return attachment;
    }

  return NULL;
}

gboolean
tally_conversation_is_unanswered (TallyConversation *self)
{
  for (guint i = self->events->len; i-- > 0;)
    {
      TallyEventKind kind = tally_event_get_kind (self->events->pdata[i]);

      if (kind == TALLY_EVENT_QUESTION || kind == TALLY_EVENT_ANSWER)
        return kind == TALLY_EVENT_QUESTION
               && !tally_event_get_boolean (self->events->pdata[i], "repeated");
    }

  return FALSE;
}

GPtrArray *
tally_conversation_list_files (TallyConversation *self, guint position)
{
  GPtrArray *files = g_ptr_array_new ();

  for (guint i = position + 1; i < self->events->len; i++)
    {
      TallyEvent *event = self->events->pdata[i];
      guint earlier;

      if (tally_event_get_kind (event) == TALLY_EVENT_QUESTION)
        break;
      if (tally_event_get_kind (event) != TALLY_EVENT_FILE)
        continue;

      while (g_ptr_array_find_with_equal_func (files, event, is_replaced_by, &earlier))
        g_ptr_array_remove_index (files, earlier);
      g_ptr_array_add (files, event);
    }

  return files;
}

char *
tally_conversation_dup_path (TallyConversation *self, const char *path)
{
  return g_build_filename (self->folder, path, NULL);
}

char *
tally_conversation_new_path (void)
{
  g_autofree char *id = g_uuid_string_random ();

  return g_build_filename ("files", id, NULL);
}

TallyEvent *
tally_conversation_new_request (TallyConversation *self, const char *model, const char *body)
{
  g_autofree char *previous = tally_conversation_dup_request (
      self, tally_conversation_get_last (self, TALLY_EVENT_REQUEST));
  gsize shared = 0;

  while (body[shared] != '\0' && body[shared] == previous[shared])
    shared++;

  /* The rest must be valid UTF-8 by itself. */
  while (shared > 0 && (body[shared] & 0xc0) == 0x80)
    shared--;

  return tally_event_new (TALLY_EVENT_REQUEST, "s:model", model, "i:shared", (gint64) shared,
                          "s:rest", body + shared, NULL);
}

char *
tally_conversation_dup_request (TallyConversation *self, TallyEvent *request)
{
  GString *body = g_string_new (NULL);

  for (guint i = 0; i < self->events->len; i++)
    {
      TallyEvent *event = self->events->pdata[i];

      if (tally_event_get_kind (event) != TALLY_EVENT_REQUEST)
        continue;

      g_string_truncate (body, tally_event_get_int (event, "shared"));
      g_string_append (body, tally_event_get_string (event, "rest"));
      if (event == request)
        break;
    }

  return g_string_free (body, FALSE);
}
