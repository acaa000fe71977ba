#include "config.h"

#include "ui/tally-agent-builder.h"

#include "base/tally-files.h"
#include "model/tally-model.h"
#include "ui/actions/tally-action-groups-row.h"
#include "ui/agents/tally-documents-row.h"
#include "ui/agents/tally-own-files-row.h"
#include "ui/tests/tally-tests-row.h"
#include "ui/versions/tally-versions-row.h"

#include <glib/gi18n.h>

#define BOTH_WAYS (G_BINDING_BIDIRECTIONAL | G_BINDING_SYNC_CREATE)

struct _TallyAgentBuilder
{
  AdwBin parent_instance;

  /* Template children */
  GtkWidget *name;
  GtkWidget *description;
  AdwActionRow *model;
  TallyOwnFilesRow *files;
  TallyActionGroupsRow *action_groups;
  TallyDocumentsRow *documents;
  TallyVersionsRow *versions;
  TallyTestsRow *tests;
  GtkTextBuffer *instruction;
  GtkSwitch *code_interpreter;
  GtkSwitch *user_input;
  AdwComboRow *call_style;
  GtkAdjustment *max_steps;
  GtkAdjustment *step_timeout;
  GtkAdjustment *memory;
  GtkImage *status_icon;
  GtkLabel *status;

  /* Owned */
  TallyWorkspace *workspace;
  GBindingGroup *draft_bindings;
  GSignalGroup *draft_signals;
  GSignalGroup *record_signals;
};

G_DEFINE_FINAL_TYPE (TallyAgentBuilder, tally_agent_builder, ADW_TYPE_BIN)

static char *
describe_model (TallyAgentBuilder *self)
{
  TallyAgentRecord *record = tally_workspace_get_record (self->workspace);
  const TallyModelChoice *draft = tally_agent_get_model (tally_agent_record_get_draft (record));
  const TallyModelChoice *prepared =
      tally_agent_get_model (tally_agent_record_get_prepared (record));
  TallyAgent *in_chat = tally_chat_get_agent (tally_workspace_get_chat (self->workspace));
  const TallyModelChoice *in_use = tally_agent_get_model (in_chat);
  gboolean overridden = tally_agent_get_version (in_chat) == 0
                        && tally_model_choice_equal (draft, prepared)
                        && !tally_model_choice_equal (prepared, in_use);
  g_autofree char *title = tally_model_dup_title (overridden ? in_use : draft);

  if (overridden)
    return g_strdup_printf (_ ("%s, from the command line"), title);
  if (!tally_model_is_set_up (draft))
    return g_strdup (_ ("None yet"));
  if (draft->provider == TALLY_PROVIDER_LOCAL)
    return g_strdup_printf (_ ("%s, on this computer"), title);

  return g_strdup_printf (_ ("%s, on a server"), title);
}

static void
update_model (TallyAgentBuilder *self)
{
  g_autofree char *description = describe_model (self);

  adw_action_row_set_subtitle (self->model, description);
}

static void
show_status (TallyAgentBuilder *self, const char *text, const char *icon, const char *style)
{
  gtk_label_set_text (self->status, text);
  gtk_image_set_from_icon_name (self->status_icon, icon);
  gtk_widget_set_css_classes (GTK_WIDGET (self->status_icon), (const char *[]){ style, NULL });
}

static void
update_status (TallyAgentBuilder *self)
{
  TallyAgentRecord *record = tally_workspace_get_record (self->workspace);

  if (tally_workspace_get_preparing (self->workspace))
    show_status (self, _ ("Preparing…"), "content-loading-symbolic", "dim-label");
  else if (tally_agent_record_get_unsaved (record))
    show_status (self, _ ("Not saved"), "document-edit-symbolic", "warning");
  else if (tally_agent_record_get_unprepared (record)
           || tally_workspace_get_needs_model (self->workspace))
    show_status (self, _ ("Not prepared"), "dialog-warning-symbolic", "warning");
  else
    show_status (self, _ ("Prepared"), "object-select-symbolic", "success");
}

static void
workspace_changed_cb (TallyAgentBuilder *self)
{
  TallyAgentRecord *record = tally_workspace_get_record (self->workspace);

  g_binding_group_set_source (self->draft_bindings, tally_agent_record_get_draft (record));
  g_signal_group_set_target (self->draft_signals, tally_agent_record_get_draft (record));
  g_signal_group_set_target (self->record_signals, record);
  update_model (self);
  update_status (self);
}

static void
bind_limit (TallyAgentBuilder *self, const char *property, GtkAdjustment *adjustment)
{
  g_autoptr (GTypeClass) agent_class = g_type_class_ref (TALLY_TYPE_AGENT);
  GParamSpecUInt *range =
      G_PARAM_SPEC_UINT (g_object_class_find_property (G_OBJECT_CLASS (agent_class), property));

  gtk_adjustment_set_lower (adjustment, range->minimum);
  gtk_adjustment_set_upper (adjustment, range->maximum);
  g_binding_group_bind (self->draft_bindings, property, adjustment, "value", BOTH_WAYS);
}

/* The row lists the styles in their own order. */
static gboolean
position_to_call_style (GBinding *binding, const GValue *from, GValue *to, gpointer user_data)
{
  g_value_set_enum (to, (int) g_value_get_uint (from));

  return g_value_get_uint (from) != GTK_INVALID_LIST_POSITION;
}

static void
tally_agent_builder_dispose (GObject *object)
{
  TallyAgentBuilder *self = TALLY_AGENT_BUILDER (object);

  g_clear_object (&self->draft_bindings);
  g_clear_object (&self->draft_signals);
  g_clear_object (&self->record_signals);
  g_clear_object (&self->workspace);
  gtk_widget_dispose_template (GTK_WIDGET (self), TALLY_TYPE_AGENT_BUILDER);

  G_OBJECT_CLASS (tally_agent_builder_parent_class)->dispose (object);
}

static void
tally_agent_builder_class_init (TallyAgentBuilderClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tally_agent_builder_dispose;

  g_type_ensure (TALLY_TYPE_OWN_FILES_ROW);
  g_type_ensure (TALLY_TYPE_ACTION_GROUPS_ROW);
  g_type_ensure (TALLY_TYPE_DOCUMENTS_ROW);
  g_type_ensure (TALLY_TYPE_VERSIONS_ROW);
  g_type_ensure (TALLY_TYPE_TESTS_ROW);
  gtk_widget_class_set_template_from_resource (widget_class, TALLY_RESOURCE_PATH
                                               "/window/tally-agent-builder.ui");
  gtk_widget_class_bind_template_child (widget_class, TallyAgentBuilder, name);
  gtk_widget_class_bind_template_child (widget_class, TallyAgentBuilder, description);
  gtk_widget_class_bind_template_child (widget_class, TallyAgentBuilder, model);
  gtk_widget_class_bind_template_child (widget_class, TallyAgentBuilder, files);
  gtk_widget_class_bind_template_child (widget_class, TallyAgentBuilder, action_groups);
  gtk_widget_class_bind_template_child (widget_class, TallyAgentBuilder, documents);
  gtk_widget_class_bind_template_child (widget_class, TallyAgentBuilder, versions);
  gtk_widget_class_bind_template_child (widget_class, TallyAgentBuilder, tests);
  gtk_widget_class_bind_template_child (widget_class, TallyAgentBuilder, instruction);
  gtk_widget_class_bind_template_child (widget_class, TallyAgentBuilder, code_interpreter);
  gtk_widget_class_bind_template_child (widget_class, TallyAgentBuilder, user_input);
  gtk_widget_class_bind_template_child (widget_class, TallyAgentBuilder, call_style);
  gtk_widget_class_bind_template_child (widget_class, TallyAgentBuilder, max_steps);
  gtk_widget_class_bind_template_child (widget_class, TallyAgentBuilder, step_timeout);
  gtk_widget_class_bind_template_child (widget_class, TallyAgentBuilder, memory);
  gtk_widget_class_bind_template_child (widget_class, TallyAgentBuilder, status_icon);
  gtk_widget_class_bind_template_child (widget_class, TallyAgentBuilder, status);
}

static void
tally_agent_builder_init (TallyAgentBuilder *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));

  self->draft_bindings = g_binding_group_new ();
  g_binding_group_bind (self->draft_bindings, "name", self->name, "text", BOTH_WAYS);
  g_binding_group_bind (self->draft_bindings, "description", self->description, "text", BOTH_WAYS);
  g_binding_group_bind (self->draft_bindings, "instruction", self->instruction, "text", BOTH_WAYS);
  g_binding_group_bind (self->draft_bindings, "code-interpreter", self->code_interpreter, "active",
                        BOTH_WAYS);
  g_binding_group_bind (self->draft_bindings, "user-input", self->user_input, "active", BOTH_WAYS);
  g_binding_group_bind_full (self->draft_bindings, "call-style", self->call_style, "selected",
                             BOTH_WAYS, NULL, position_to_call_style, NULL, NULL);
  bind_limit (self, "max-steps", self->max_steps);
  bind_limit (self, "step-timeout", self->step_timeout);
  bind_limit (self, "memory", self->memory);

  self->draft_signals = g_signal_group_new (TALLY_TYPE_AGENT);
  g_signal_group_connect_swapped (self->draft_signals, "notify::model", G_CALLBACK (update_model),
                                  self);
  self->record_signals = g_signal_group_new (TALLY_TYPE_AGENT_RECORD);
  g_signal_group_connect_swapped (self->record_signals, "notify", G_CALLBACK (update_status), self);
}

void
tally_agent_builder_set_workspace (TallyAgentBuilder *self, TallyWorkspace *workspace)
{
  self->workspace = g_object_ref (workspace);
  g_signal_connect_object (workspace, "notify", G_CALLBACK (workspace_changed_cb), self,
                           G_CONNECT_SWAPPED);
  workspace_changed_cb (self);
  tally_own_files_row_set_workspace (self->files, workspace);
  tally_action_groups_row_set_workspace (self->action_groups, workspace);
  tally_documents_row_set_workspace (self->documents, workspace);
  tally_versions_row_set_workspace (self->versions, workspace);
  tally_tests_row_set_workspace (self->tests, workspace);
}

void
tally_agent_builder_focus_name (TallyAgentBuilder *self)
{
  gtk_widget_grab_focus (self->name);
}
