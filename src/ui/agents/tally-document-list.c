#include "config.h"

#include "ui/agents/tally-document-list.h"

#include "base/tally-background.h"
#include "base/tally-files.h"
#include "run/tally-documents.h"
#include "ui/agents/tally-shelving.h"
#include "ui/tally-rows.h"

#include <glib/gi18n.h>

#define FIRST_ROWS 8
#define MORE_ROWS 40

struct _TallyDocumentList
{
  GtkBox parent_instance;

  /* Template children */
  GtkEditable *filter;
  GtkListBox *rows;
  GtkWidget *nothing_label;
  GtkButton *more_button;

  /* Owned */
  TallyStore *store;
  JsonArray *assets;
  /* The assets that match the filter; the first have rows. */
  GPtrArray *matches;
  /* From an asset's key to what tally_documents_index() said of it. */
  GHashTable *summaries;
  /* Set while a summary is being fetched. */
  GCancellable *reading;

  guint n_rows;
  /* The rows before this one show their summaries. */
  guint n_described;
};

G_DEFINE_FINAL_TYPE (TallyDocumentList, tally_document_list, GTK_TYPE_BOX)

static void describe_rows (TallyDocumentList *self);

static char *
dup_key (JsonObject *asset)
{
  return g_strconcat (tally_json_get_string (asset, "sha256"),
                      tally_json_get_string (asset, "name"), NULL);
}

static void
describe_row (AdwActionRow *row, JsonObject *summary)
{
  JsonArray *warnings = tally_json_get_array (summary, "warnings");
  guint n_pages = tally_json_get_int (summary, "pages");
  g_autoptr (GString) text = g_string_new (NULL);

  if (n_pages > 0)
    {
      g_string_printf (text, ngettext ("%u page", "%u pages", n_pages), n_pages);
      g_string_append (text, " · ");
    }
  g_string_append (text, adw_action_row_get_subtitle (row));
  for (guint i = 0; i < tally_json_get_length (warnings); i++)
    g_string_append_printf (text, "\n%s", tally_json_get_string_at (warnings, i));
  adw_action_row_set_subtitle (row, text->str);

  if (tally_json_get_length (warnings) > 0)
    adw_action_row_add_prefix (
        row, g_object_new (GTK_TYPE_IMAGE, "icon-name", "dialog-warning-symbolic", "css-classes",
                           (const char *[]){ "warning", NULL }, "accessible-role",
                           GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL));
}

/* An imported document is read here for the first time, and may turn out to be unreadable. */
static void
read_in_thread (GTask *task, gpointer store, gpointer asset, GCancellable *cancellable)
{
  g_autoptr (GError) error = NULL;
  JsonObject *summary = tally_documents_index (store, asset, &(TallyWatch){ cancellable }, &error);

  if (summary == NULL)
    {
      JsonArray *warnings = json_array_new ();

      json_array_add_string_element (warnings, error->message);
      summary = tally_json_new ("a:warnings", warnings, NULL);
    }

  g_task_return_pointer (task, summary, (GDestroyNotify) json_object_unref);
}

static void
read_cb (GObject *store, GAsyncResult *result, gpointer user_data)
{
  /* NULL once it is cancelled, and then the list may be gone. */
  JsonObject *summary = g_task_propagate_pointer (G_TASK (result), NULL);
  TallyDocumentList *self = user_data;

  if (summary == NULL)
    return;

  g_hash_table_insert (self->summaries, dup_key (g_task_get_task_data (G_TASK (result))), summary);
  g_clear_object (&self->reading);
  describe_rows (self);
}

/* One at a time, and only while they can be seen. */
static void
describe_rows (TallyDocumentList *self)
{
  for (; self->n_described < self->n_rows; self->n_described++)
    {
      JsonObject *asset = self->matches->pdata[self->n_described];
      g_autofree char *key = dup_key (asset);
      JsonObject *summary = g_hash_table_lookup (self->summaries, key);
      g_autoptr (GTask) task = NULL;

      if (summary != NULL)
        {
          describe_row (
              ADW_ACTION_ROW (gtk_list_box_get_row_at_index (self->rows, self->n_described)),
              summary);
          continue;
        }
      if (self->reading != NULL || !gtk_widget_get_mapped (GTK_WIDGET (self)))
        return;

      self->reading = g_cancellable_new ();
      task = g_task_new (self->store, self->reading, read_cb, self);
      g_task_set_task_data (task, tally_json_copy (asset), (GDestroyNotify) json_object_unref);
      tally_run_in_thread (task, read_in_thread);
      return;
    }
}

static void
stop_reading (TallyDocumentList *self)
{
  g_cancellable_cancel (self->reading);
  g_clear_object (&self->reading);
}

static void
add_rows (TallyDocumentList *self, guint count)
{
  guint end = MIN (self->n_rows + count, self->matches->len);
  g_autofree char *more =
      g_strdup_printf (_ ("Show %u more"), MIN (self->matches->len - end, MORE_ROWS));

  for (; self->n_rows < end; self->n_rows++)
    gtk_list_box_append (self->rows, GTK_WIDGET (tally_shelving_create_row (
                                         self->matches->pdata[self->n_rows], "documents.remove")));

  gtk_button_set_label (self->more_button, more);
  gtk_widget_set_visible (GTK_WIDGET (self->more_button), end < self->matches->len);
  describe_rows (self);
}

static void
more_cb (TallyDocumentList *self)
{
  int first = (int) self->n_rows;

  add_rows (self, MORE_ROWS);
  gtk_widget_grab_focus (GTK_WIDGET (gtk_list_box_get_row_at_index (self->rows, first)));
}

static char *
dup_folded (const char *text)
{
  g_autofree char *plain = g_utf8_normalize (text, -1, G_NORMALIZE_NFKC);

  return g_strstrip (g_utf8_casefold (plain ?: "", -1));
}

/* The newest come first, so that what was just added is in sight. */
static void
refill (TallyDocumentList *self)
{
  gboolean has_many = tally_json_get_length (self->assets) > FIRST_ROWS;
  g_autofree char *wanted = dup_folded (has_many ? gtk_editable_get_text (self->filter) : "");

  g_ptr_array_set_size (self->matches, 0);
  for (guint i = tally_json_get_length (self->assets); i-- > 0;)
    {
      JsonObject *asset = tally_json_get_object_at (self->assets, i);
      g_autofree char *name = dup_folded (tally_json_get_string (asset, "name"));

      if (strstr (name, wanted) != NULL)
        g_ptr_array_add (self->matches, asset);
    }

  tally_list_box_clear (self->rows);
  self->n_rows = self->n_described = 0;
  add_rows (self, FIRST_ROWS);
  gtk_widget_set_visible (GTK_WIDGET (self->filter), has_many);
  gtk_widget_set_visible (self->nothing_label, self->matches->len == 0);
}

static void
tally_document_list_finalize (GObject *object)
{
  TallyDocumentList *self = TALLY_DOCUMENT_LIST (object);

  g_clear_object (&self->store);
  g_clear_pointer (&self->assets, json_array_unref);
  g_ptr_array_unref (self->matches);
  g_hash_table_unref (self->summaries);

  G_OBJECT_CLASS (tally_document_list_parent_class)->finalize (object);
}

static void
tally_document_list_class_init (TallyDocumentListClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = tally_document_list_finalize;

  gtk_widget_class_set_template_from_resource (widget_class, TALLY_RESOURCE_PATH
                                               "/agents/tally-document-list.ui");
  gtk_widget_class_bind_template_child (widget_class, TallyDocumentList, filter);
  gtk_widget_class_bind_template_child (widget_class, TallyDocumentList, rows);
  gtk_widget_class_bind_template_child (widget_class, TallyDocumentList, nothing_label);
  gtk_widget_class_bind_template_child (widget_class, TallyDocumentList, more_button);
  gtk_widget_class_bind_template_callback (widget_class, refill);
  gtk_widget_class_bind_template_callback (widget_class, more_cb);
}

static void
tally_document_list_init (TallyDocumentList *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));

  self->matches = g_ptr_array_new ();
  self->summaries =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) json_object_unref);
  g_signal_connect_after (self, "map", G_CALLBACK (describe_rows), NULL);
  g_signal_connect (self, "unmap", G_CALLBACK (stop_reading), NULL);
}

void
tally_document_list_show (TallyDocumentList *self, TallyStore *store, JsonArray *assets)
{
  stop_reading (self);
  g_set_object (&self->store, store);
  g_clear_pointer (&self->assets, json_array_unref);
  self->assets = json_array_ref (assets);
  refill (self);
}
