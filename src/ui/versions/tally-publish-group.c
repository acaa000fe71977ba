#include "config.h"

#include "ui/versions/tally-publish-group.h"

#include "base/tally-files.h"
#include "run/tally-workspace-versions.h"
#include "ui/tally-alerts.h"

#include <glib/gi18n.h>

struct _TallyPublishGroup
{
  AdwBin parent_instance;

  /* Template children */
  GtkLabel *status;
  GtkWidget *compare_button;
  GtkWidget *form;
  GtkEditable *note;
  GtkWidget *spinner;
  GtkButton *publish_button;

  /* Owned */
  TallyWorkspace *workspace;
  TallyAgent *latest;
  GCancellable *preparing;
};

G_DEFINE_FINAL_TYPE (TallyPublishGroup, tally_publish_group, ADW_TYPE_BIN)

static TallyAgentRecord *
get_record (TallyPublishGroup *self)
{
  return tally_workspace_get_record (self->workspace);
}

static gboolean
is_published (TallyPublishGroup *self)
{
  return self->latest != NULL
         && tally_agent_equal (self->latest, tally_agent_record_get_draft (get_record (self)));
}

static char *
describe_draft (TallyPublishGroup *self)
{
  if (tally_workspace_get_preparing (self->workspace))
    return g_strdup (_ ("Preparing the agent. Starting a model can take a minute."));
  if (is_published (self))
    return g_strdup_printf (_ ("The same as version %u, so there is nothing to publish."),
                            tally_agent_get_version (self->latest));
  if (tally_agent_record_get_unprepared (get_record (self)))
    return g_strdup (_ ("Your changes are not prepared yet. Only a prepared agent is published."));
  if (self->latest != NULL)
    return g_strdup_printf (_ ("Changed since version %u."),
                            tally_agent_get_version (self->latest));

  return g_strdup (_ ("Publishing keeps the agent as it is now, so that you can compare with it or "
                      "go back to it later. It stays on this computer."));
}

static void
update (TallyPublishGroup *self)
{
  gboolean preparing = tally_workspace_get_preparing (self->workspace);
  g_autofree char *status = describe_draft (self);

  gtk_label_set_text (self->status, status);
  gtk_widget_set_visible (self->compare_button, self->latest != NULL && !is_published (self));
  gtk_widget_set_visible (self->form, !is_published (self));
  gtk_widget_set_visible (self->spinner, preparing);
  gtk_widget_set_sensitive (GTK_WIDGET (self->publish_button), !preparing);
  gtk_button_set_label (self->publish_button, tally_agent_record_get_unprepared (get_record (self))
                                                  ? _ ("Prepare and publish")
                                                  : _ ("Publish"));
}

static void
publish (TallyPublishGroup *self)
{
  g_autoptr (GError) error = NULL;

  if (tally_workspace_publish (self->workspace, gtk_editable_get_text (self->note), &error) > 0)
    gtk_editable_set_text (self->note, "");
  else
    tally_alert_error (GTK_WIDGET (self), _ ("Could not publish"), error);
}

static void
prepared_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (TallyPublishGroup) self = user_data;
  g_autoptr (GError) error = NULL;

  tally_workspace_prepare_finish (TALLY_WORKSPACE (source), result, &error);
  if (!gtk_widget_get_mapped (GTK_WIDGET (self)))
    return;

  if (error == NULL)
    publish (self);
  else if (!g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    tally_alert_error (GTK_WIDGET (self), _ ("Could not prepare the agent"), error);
}

static void
publish_cb (TallyPublishGroup *self)
{
  if (tally_workspace_get_preparing (self->workspace))
    return;

  if (!tally_agent_record_get_unprepared (get_record (self)))
    {
      publish (self);
      return;
    }

  g_clear_object (&self->preparing);
  self->preparing = g_cancellable_new ();
  tally_workspace_prepare_async (self->workspace, self->preparing, prepared_cb,
                                 g_object_ref (self));
}

/* The dialog has been closed. */
static void
tally_publish_group_unrealize (GtkWidget *widget)
{
  g_cancellable_cancel (TALLY_PUBLISH_GROUP (widget)->preparing);

  GTK_WIDGET_CLASS (tally_publish_group_parent_class)->unrealize (widget);
}

static void
tally_publish_group_finalize (GObject *object)
{
  TallyPublishGroup *self = TALLY_PUBLISH_GROUP (object);

  g_clear_object (&self->workspace);
  g_clear_object (&self->latest);
  g_clear_object (&self->preparing);

  G_OBJECT_CLASS (tally_publish_group_parent_class)->finalize (object);
}

static void
tally_publish_group_class_init (TallyPublishGroupClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = tally_publish_group_finalize;
  widget_class->unrealize = tally_publish_group_unrealize;

  gtk_widget_class_set_template_from_resource (widget_class, TALLY_RESOURCE_PATH
                                               "/versions/tally-publish-group.ui");
  gtk_widget_class_bind_template_child (widget_class, TallyPublishGroup, status);
  gtk_widget_class_bind_template_child (widget_class, TallyPublishGroup, compare_button);
  gtk_widget_class_bind_template_child (widget_class, TallyPublishGroup, form);
  gtk_widget_class_bind_template_child (widget_class, TallyPublishGroup, note);
  gtk_widget_class_bind_template_child (widget_class, TallyPublishGroup, spinner);
  gtk_widget_class_bind_template_child (widget_class, TallyPublishGroup, publish_button);
  gtk_widget_class_bind_template_callback (widget_class, publish_cb);
}

static void
tally_publish_group_init (TallyPublishGroup *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
tally_publish_group_set_workspace (TallyPublishGroup *self, TallyWorkspace *workspace)
{
  self->workspace = g_object_ref (workspace);
  g_signal_connect_object (workspace, "notify::preparing", G_CALLBACK (update), self,
                           G_CONNECT_SWAPPED);
}

void
tally_publish_group_set_latest (TallyPublishGroup *self, TallyAgent *latest)
{
  g_set_object (&self->latest, latest);
  update (self);
}
