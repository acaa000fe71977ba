#include "config.h"

#include "ui/versions/tally-versions-row.h"

#include "base/tally-files.h"
#include "store/tally-store-versions.h"

#include <glib/gi18n.h>

struct _TallyVersionsRow
{
  AdwActionRow parent_instance;
};

G_DEFINE_FINAL_TYPE (TallyVersionsRow, tally_versions_row, ADW_TYPE_ACTION_ROW)

static char *
describe_latest (GPtrArray *versions)
{
  const TallyVersion *latest;

  if (versions->len == 0)
    return g_strdup (_ ("None published yet"));

  latest = versions->pdata[0];
  return g_strdup_printf (_ ("Latest: version %u"), latest->number);
}

static void
update (TallyWorkspace *workspace, AdwActionRow *row)
{
  g_autoptr (GPtrArray) versions = tally_store_list_versions (
      tally_workspace_get_store (workspace),
      tally_agent_record_get_id (tally_workspace_get_record (workspace)), NULL);
  /* The dialog says why they cannot be read. */
  g_autofree char *subtitle = versions != NULL ? describe_latest (versions) : g_strdup ("");

  adw_action_row_set_subtitle (row, subtitle);
}

static void
record_changed_cb (TallyWorkspace *workspace, GParamSpec *pspec, AdwActionRow *row)
{
  update (workspace, row);
}

static void
tally_versions_row_class_init (TallyVersionsRowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_template_from_resource (widget_class, TALLY_RESOURCE_PATH
                                               "/versions/tally-versions-row.ui");
}

static void
tally_versions_row_init (TallyVersionsRow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
tally_versions_row_set_workspace (TallyVersionsRow *self, TallyWorkspace *workspace)
{
  g_signal_connect_object (workspace, "notify::record", G_CALLBACK (record_changed_cb), self, 0);
  g_signal_connect_object (workspace, "published", G_CALLBACK (update), self, 0);
  update (workspace, ADW_ACTION_ROW (self));
}
