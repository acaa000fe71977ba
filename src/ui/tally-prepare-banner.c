#include "config.h"

#include "ui/tally-prepare-banner.h"

#include "base/tally-files.h"

#include <glib/gi18n.h>

struct _TallyPrepareBanner
{
  AdwBin parent_instance;

  /* Template children */
  GtkWidget *outdated;
  GtkWidget *progress;
  GtkWidget *with_version;
  GtkLabel *version_label;

  /* Owned */
  TallyWorkspace *workspace;
  GSignalGroup *record_signals;
};

G_DEFINE_FINAL_TYPE (TallyPrepareBanner, tally_prepare_banner, ADW_TYPE_BIN)

static void
update (TallyPrepareBanner *self)
{
  TallyAgentRecord *record = tally_workspace_get_record (self->workspace);
  gboolean preparing = tally_workspace_get_preparing (self->workspace);
  guint version =
      tally_agent_get_version (tally_chat_get_agent (tally_workspace_get_chat (self->workspace)));
  g_autofree char *text = g_strdup_printf (
      _ ("This chat is with version %u of the agent, not with the draft."), version);

  gtk_label_set_text (self->version_label, text);
  gtk_widget_set_visible (self->with_version, version > 0);
  g_signal_group_set_target (self->record_signals, record);
  gtk_widget_set_visible (self->progress, preparing);
  gtk_widget_set_visible (self->outdated,
                          !preparing && version == 0 && tally_agent_record_get_unprepared (record));
}

static void
tally_prepare_banner_dispose (GObject *object)
{
  TallyPrepareBanner *self = TALLY_PREPARE_BANNER (object);

  g_clear_object (&self->record_signals);
  g_clear_object (&self->workspace);
  gtk_widget_dispose_template (GTK_WIDGET (self), TALLY_TYPE_PREPARE_BANNER);

  G_OBJECT_CLASS (tally_prepare_banner_parent_class)->dispose (object);
}

static void
tally_prepare_banner_class_init (TallyPrepareBannerClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tally_prepare_banner_dispose;

  gtk_widget_class_set_template_from_resource (widget_class, TALLY_RESOURCE_PATH
                                               "/window/tally-prepare-banner.ui");
  gtk_widget_class_bind_template_child (widget_class, TallyPrepareBanner, outdated);
  gtk_widget_class_bind_template_child (widget_class, TallyPrepareBanner, progress);
  gtk_widget_class_bind_template_child (widget_class, TallyPrepareBanner, with_version);
  gtk_widget_class_bind_template_child (widget_class, TallyPrepareBanner, version_label);
}

static void
tally_prepare_banner_init (TallyPrepareBanner *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));

  self->record_signals = g_signal_group_new (TALLY_TYPE_AGENT_RECORD);
  g_signal_group_connect_swapped (self->record_signals, "notify::unprepared", G_CALLBACK (update),
                                  self);
}

void
tally_prepare_banner_set_workspace (TallyPrepareBanner *self, TallyWorkspace *workspace)
{
  self->workspace = g_object_ref (workspace);
  g_signal_connect_object (workspace, "notify", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
  update (self);
}
