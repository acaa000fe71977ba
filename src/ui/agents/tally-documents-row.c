#include "config.h"

#include "ui/agents/tally-documents-row.h"

#include "base/tally-files.h"
#include "base/tally-text.h"
#include "run/tally-documents.h"
#include "ui/agents/tally-document-list.h"
#include "ui/agents/tally-job.h"
#include "ui/agents/tally-shelving.h"
#include "ui/chat/tally-passage-views.h"
#include "ui/tally-alerts.h"

#include <glib/gi18n.h>

struct _TallyDocumentsRow
{
  AdwExpanderRow parent_instance;

  /* Template children */
  GtkWidget *add_button;
  TallyDocumentList *list;
  GtkWidget *about;
  GtkEditable *query;

  /* Owned */
  TallyWorkspace *workspace;
  GSignalGroup *draft_signals;
  GBindingGroup *draft_bindings;
};

G_DEFINE_FINAL_TYPE (TallyDocumentsRow, tally_documents_row, ADW_TYPE_EXPANDER_ROW)

typedef struct
{
  TallyStore *store;
  JsonArray *assets;
  char *query;
  JsonArray *passages;
} Search;

static void
search_free (gpointer data)
{
  Search *search = data;

  g_object_unref (search->store);
  json_array_unref (search->assets);
  g_free (search->query);
  g_clear_pointer (&search->passages, json_array_unref);
  g_free (search);
}

static TallyAgent *
get_draft (TallyDocumentsRow *self)
{
  return tally_agent_record_get_draft (tally_workspace_get_record (self->workspace));
}

static void
update (TallyDocumentsRow *self)
{
  JsonArray *assets = tally_agent_get_documents (get_draft (self));
  guint count = tally_json_get_length (assets);
  g_autofree char *summary = g_strdup_printf (
      ngettext ("The agent can search %u document", "The agent can search %u documents", count),
      count);

  tally_document_list_show (self->list, tally_workspace_get_store (self->workspace), assets);
  g_object_set (self, "subtitle",
                count > 0 ? summary : _ ("Documents to look things up in, such as a glossary"),
                "enable-expansion", count > 0, NULL);
}

static void
record_changed_cb (TallyDocumentsRow *self)
{
  g_signal_group_set_target (self->draft_signals, get_draft (self));
  g_binding_group_set_source (self->draft_bindings, get_draft (self));
  update (self);
  /* It is long, and would hide the sections below it. */
  adw_expander_row_set_expanded (ADW_EXPANDER_ROW (self), FALSE);
}

static gboolean
search_cb (gpointer data, const TallyWatch *watch, GError **error)
{
  Search *search = data;

  search->passages =
      tally_documents_search_watched (search->store, search->assets, search->query, watch, error);
  return search->passages != NULL;
}

static void
searched_cb (GtkWindow *window, gpointer data, const GError *error)
{
  Search *search = data;

  if (error != NULL)
    tally_alert_error (GTK_WIDGET (window), _ ("Could not search the documents"), error);
  else if (json_array_get_length (search->passages) == 0)
    tally_alert_note (GTK_WIDGET (window), _ ("Nothing was found"),
                      _ ("A search finds only words that the documents have. Try other words."));
  else
    tally_show_passages (GTK_WIDGET (window), _ ("What the agent would find"), search->passages);
}

static void
try_cb (TallyDocumentsRow *self)
{
  Search *search;

  if (tally_text_is_blank (gtk_editable_get_text (self->query)))
    {
      gtk_widget_grab_focus (GTK_WIDGET (self->query));
      return;
    }

  search = g_new (Search, 1);
  *search = (Search){ g_object_ref (tally_workspace_get_store (self->workspace)),
                      json_array_ref (tally_agent_get_documents (get_draft (self))),
                      g_strdup (gtk_editable_get_text (self->query)) };
  tally_job_run (
      GTK_WINDOW (gtk_widget_get_root (GTK_WIDGET (self))),
      (TallyJob){ _ ("Searching the documents"), search_cb, searched_cb, search, search_free });
}

static gboolean
read_cb (gpointer data, const TallyWatch *watch, GError **error)
{
  TallyShelving *shelving = data;

  shelving->assets = tally_own_files_read_documents (shelving->store, shelving->files,
                                                     shelving->failures, shelving->warnings, watch);
  return TRUE;
}

static void
add_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  tally_shelving_add (ADW_EXPANDER_ROW (widget), TALLY_DOCUMENTS_ROW (widget)->workspace,
                      &(TallyShelvingPlan){ TALLY_SHELF_DOCUMENTS, _ ("Add documents"),
                                            _ ("Reading the documents"),
                                            _ ("Could not add the documents"), read_cb });
}

static void
remove_cb (GtkWidget *widget, const char *action, GVariant *name)
{
  TallyDocumentsRow *self = TALLY_DOCUMENTS_ROW (widget);

  gtk_widget_grab_focus (self->add_button);
  tally_shelving_remove (widget, get_draft (self), TALLY_SHELF_DOCUMENTS, name);
}

static void
tally_documents_row_dispose (GObject *object)
{
  TallyDocumentsRow *self = TALLY_DOCUMENTS_ROW (object);

  if (self->workspace != NULL)
    g_signal_handlers_disconnect_by_data (self->workspace, self);
  g_clear_object (&self->draft_bindings);
  g_clear_object (&self->draft_signals);
  g_clear_object (&self->workspace);

  G_OBJECT_CLASS (tally_documents_row_parent_class)->dispose (object);
}

static void
tally_documents_row_class_init (TallyDocumentsRowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tally_documents_row_dispose;

  g_type_ensure (TALLY_TYPE_DOCUMENT_LIST);
  gtk_widget_class_set_template_from_resource (widget_class, TALLY_RESOURCE_PATH
                                               "/agents/tally-documents-row.ui");
  gtk_widget_class_bind_template_child (widget_class, TallyDocumentsRow, add_button);
  gtk_widget_class_bind_template_child (widget_class, TallyDocumentsRow, list);
  gtk_widget_class_bind_template_child (widget_class, TallyDocumentsRow, about);
  gtk_widget_class_bind_template_child (widget_class, TallyDocumentsRow, query);
  gtk_widget_class_bind_template_callback (widget_class, try_cb);
  gtk_widget_class_install_action (widget_class, "documents.add", NULL, add_cb);
  gtk_widget_class_install_action (widget_class, "documents.remove", "s", remove_cb);
}

static void
tally_documents_row_init (TallyDocumentsRow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));

  self->draft_signals = g_signal_group_new (TALLY_TYPE_AGENT);
  g_signal_group_connect_swapped (self->draft_signals, "notify::documents", G_CALLBACK (update),
                                  self);
  self->draft_bindings = g_binding_group_new ();
  g_binding_group_bind (self->draft_bindings, "documents-about", self->about, "text",
                        G_BINDING_BIDIRECTIONAL | G_BINDING_SYNC_CREATE);
}

void
tally_documents_row_set_workspace (TallyDocumentsRow *self, TallyWorkspace *workspace)
{
  self->workspace = g_object_ref (workspace);
  g_signal_connect_swapped (workspace, "notify::record", G_CALLBACK (record_changed_cb), self);
  record_changed_cb (self);
}
