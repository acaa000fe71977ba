#include "config.h"

#include "ui/chat/tally-step.h"

#include "base/tally-text.h"
#include "core/tally-missed-calls.h"
#include "core/tally-tool-spec.h"
#include "run/tally-revision.h"
#include "ui/chat/tally-call-view.h"
#include "ui/chat/tally-chat-widgets.h"
#include "ui/chat/tally-code-block.h"
#include "ui/chat/tally-file-view.h"
#include "ui/chat/tally-markdown-view.h"
#include "ui/chat/tally-notice.h"
#include "ui/chat/tally-outline.h"
#include "ui/chat/tally-search-view.h"
#include "ui/chat/tally-step-status.h"

#include <glib/gi18n.h>

struct _TallyStep
{
  AdwBin parent_instance;

  GtkExpander *expander;
  GtkLabel *number_label;
  GtkLabel *summary_label;
  GtkLabel *status_label;
  GtkBox *details;
  GtkLabel *cost_label;
  GtkExpander *request_expander;

  TallyConversation *conversation;
  TallyEvent *request;
  guint number;
  gboolean running;
  /* Those after the request, and the first widget, or NULL, of each whose details are built. */
  GPtrArray *events;
  GPtrArray *detailed;
  GPtrArray *final_files;
  /* The latest call whose details are built, until those of its result are. */
  TallyEvent *open_call;
};

G_DEFINE_FINAL_TYPE (TallyStep, tally_step, ADW_TYPE_BIN)

static void
update_heading (TallyStep *self)
{
  g_auto (TallyStepStatus) status = { 0 };

  tally_step_status_init (&status, self->events, self->running);
  /* The trace does not count the answer, so it shows no number. */
  gtk_widget_set_opacity (GTK_WIDGET (self->number_label), self->number == 1 || !status.is_answer);
  gtk_label_set_text (self->summary_label, status.summary);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->summary_label), status.summary);
  gtk_label_set_text (self->status_label, status.label);
  gtk_widget_set_css_classes (GTK_WIDGET (self->status_label),
                              (const char *[]){ "caption-heading", status.css_class, NULL });
  /* Translators: a step's number, what it did, and a status such as “Done”. */
  tally_set_accessible_name (GTK_WIDGET (self->expander), _ ("Step %u: %s (%s)"), self->number,
                             status.summary, status.label);
}

static void
add_fact (GString *facts, char *fact)
{
  g_string_append_printf (facts, "%s%s", facts->len > 0 ? " · " : "", fact);
  g_free (fact);
}

static gboolean
is_search (TallyEvent *call)
{
  return call != NULL && !tally_event_has (call, "query", "");
}

static gboolean
is_function (TallyEvent *call)
{
  return call != NULL && tally_call_is_function (call);
}

static char *
describe_work (TallyEvent *call, const char *time)
{
  if (is_function (call))
    return g_strdup_printf (_ ("Function: %s"), time);

  return g_strdup_printf (is_search (call) ? _ ("Search: %s") : _ ("Code: %s"), time);
}

static void
update_cost (TallyStep *self)
{
  g_autoptr (GString) facts = g_string_new (tally_event_get_string (self->request, "model"));
  TallyEvent *call = NULL;

  for (guint i = 0; i < self->events->len; i++)
    {
      TallyEvent *event = self->events->pdata[i];
      g_autofree char *time = tally_format_duration (tally_event_get_int (event, "duration_ms"));
      int n_read = tally_event_get_int (event, "input_tokens");
      int n_written = tally_event_get_int (event, "output_tokens");

      if (tally_event_get_kind (event) == TALLY_EVENT_REPLY)
        add_fact (facts, g_strdup_printf (_ ("Model: %s"), time));
      else if (tally_event_get_kind (event) == TALLY_EVENT_CALL)
        call = event;
      else if (tally_event_get_kind (event) == TALLY_EVENT_RESULT
               && !tally_event_has (event, "status", TALLY_STATUS_DECLINED))
        add_fact (facts, describe_work (call, time));

      if (n_read > 0 || n_written > 0)
        add_fact (facts, g_strdup_printf (_ ("Tokens: %'d read, %'d written"), n_read, n_written));
    }

  gtk_label_set_text (self->cost_label, facts->str);
}

static void
add_section (TallyStep *self, const char *title, GtkWidget *content)
{
  tally_box_append_and_show (self->details, tally_section_new (title, content));
}

static void
add_prose (TallyStep *self, const char *title, const char *text)
{
  if (!tally_text_is_blank (text))
    add_section (self, title, tally_markdown_view_new (text));
}

static void
add_draft (TallyStep *self, TallyEvent *draft)
{
  GtkWidget *view = tally_markdown_view_new ("");

  tally_markdown_view_set_answer (TALLY_MARKDOWN_VIEW (view), draft);
  add_section (self, _ ("Draft"), view);
}

static void
add_code (TallyStep *self, const char *title, const char *language, const char *text)
{
  if (!tally_text_is_blank (text))
    tally_box_append_and_show (self->details,
                               GTK_WIDGET (tally_code_block_new (title, language, text)));
}

static void
add_call (TallyStep *self, TallyEvent *call)
{
  JsonObject *arguments = tally_json_get_object (tally_event_get_fields (call), "arguments");
  const char *code = tally_json_get_string (arguments, "code");

  self->open_call = call;
  if (is_function (call))
    tally_box_append_and_show (self->details, tally_call_view_new (call));
  else if (is_search (call))
    add_section (self, _ ("Searched the documents for"),
                 tally_text_label_new (tally_event_get_string (call, "query"), NULL));
  else if (tally_event_has (call, "tool", TALLY_TOOL_RUN_PYTHON) && *code != '\0')
    {
      TallyCodeBlock *block = tally_code_block_new (_ ("Code"), "python", code);

      if (tally_can_revise (call))
        tally_code_block_add_edit_button (block,
                                          tally_conversation_find (self->conversation, call));
      tally_box_append_and_show (self->details, GTK_WIDGET (block));
    }
  else if (arguments != NULL)
    {
      g_autofree char *json = tally_json_to_string (arguments, TRUE);

      add_code (self, tally_event_get_string (call, "tool"), "json", json);
    }
}

static void
add_output (TallyStep *self, TallyEvent *result)
{
  const char *output = tally_event_get_string (result, "output");
  const char *error = tally_event_get_string (result, "error");

  add_code (self, _ ("Output"), NULL, output);
  add_code (self, _ ("Error"), NULL, error);
  if (tally_text_is_blank (output) && tally_text_is_blank (error))
    tally_box_append_and_show (self->details,
                               tally_text_label_new (_ ("The code printed nothing."), "dim-label"));
}

static void
add_result (TallyStep *self, TallyEvent *result)
{
  TallyEvent *call = g_steal_pointer (&self->open_call);

  if (is_function (call))
    tally_box_append_and_show (self->details, tally_call_result_view_new (result));
  else if (is_search (call) && tally_event_has (result, "status", TALLY_STATUS_OK))
    tally_box_append_and_show (self->details, tally_search_view_new (result));
  else if (!is_search (call) || !tally_event_has (result, "error", ""))
    add_output (self, result);
}

static void
add_details (TallyStep *self, TallyEvent *event)
{
  const char *text = tally_event_get_string (event, "text");

  switch (tally_event_get_kind (event))
    {
    case TALLY_EVENT_REPLY:
      add_prose (self, _ ("Reasoning"), tally_event_get_string (event, "reasoning"));
      if (tally_step_has_unused_reply (self->events))
        add_prose (self, _ ("Unfinished reply"), text);
      break;
    case TALLY_EVENT_RATIONALE:
      add_prose (self, _ ("Rationale"), text);
      break;
    case TALLY_EVENT_DRAFT:
      add_draft (self, event);
      break;
    case TALLY_EVENT_CALL:
      add_call (self, event);
      break;
    case TALLY_EVENT_RESULT:
      add_result (self, event);
      break;
    case TALLY_EVENT_FILE:
      tally_box_append_and_show (self->details,
                                 GTK_WIDGET (tally_file_view_new (self->conversation, event)));
      break;
    case TALLY_EVENT_FAILURE:
      tally_box_append_and_show (self->details,
                                 GTK_WIDGET (tally_notice_new (TALLY_SEVERITY_ERROR, text)));
      break;
    default:
      break;
    }
}

static void
mark_replaced_files (TallyStep *self)
{
  for (GtkWidget *child = gtk_widget_get_first_child (GTK_WIDGET (self->details)); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    if (TALLY_IS_FILE_VIEW (child))
      {
        TallyFileView *view = TALLY_FILE_VIEW (child);
        gboolean is_final =
            g_ptr_array_find (self->final_files, tally_file_view_get_file (view), NULL);

        tally_file_view_set_state (view, is_final ? TALLY_FILE_FINAL : TALLY_FILE_REPLACED);
      }
}

static void
update_details (TallyStep *self)
{
  if (!gtk_expander_get_expanded (self->expander))
    return;

  /* What a reply turns into is known only from the event after it. */
  if (self->running && self->events->len == 1)
    return;

  while (self->detailed->len < self->events->len)
    {
      GtkWidget *last = gtk_widget_get_last_child (GTK_WIDGET (self->details));

      add_details (self, self->events->pdata[self->detailed->len]);
      g_ptr_array_add (self->detailed,
                       last != NULL ? gtk_widget_get_next_sibling (last)
                                    : gtk_widget_get_first_child (GTK_WIDGET (self->details)));
    }
  if (!self->running && is_function (self->open_call))
    add_result (self, NULL);
  mark_replaced_files (self);
  update_cost (self);
}

static void
expanded_cb (TallyStep *self)
{
  gtk_widget_activate_action (GTK_WIDGET (self), "transcript.hold", NULL);
  update_details (self);
}

static void
request_expanded_cb (TallyStep *self)
{
  g_autofree char *body = NULL;
  g_autofree char *outline = NULL;
  TallyCodeBlock *block = NULL;

  gtk_widget_activate_action (GTK_WIDGET (self), "transcript.hold", NULL);
  if (gtk_expander_get_child (self->request_expander) != NULL)
    return;

  body = tally_conversation_dup_request (self->conversation, self->request);
  outline = tally_outline_json (body);
  block = tally_code_block_new (_ ("Request"), NULL, outline);
  tally_code_block_set_original (block, body);
  tally_code_block_wrap_lines (block);
  gtk_widget_set_margin_top (GTK_WIDGET (block), 6);
  gtk_expander_set_child (self->request_expander, GTK_WIDGET (block));
}

static void
tally_step_finalize (GObject *object)
{
  TallyStep *self = TALLY_STEP (object);

  g_object_unref (self->conversation);
  g_ptr_array_unref (self->events);
  g_ptr_array_unref (self->detailed);
  g_clear_pointer (&self->final_files, g_ptr_array_unref);

  G_OBJECT_CLASS (tally_step_parent_class)->finalize (object);
}

static void
tally_step_class_init (TallyStepClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = tally_step_finalize;

  gtk_widget_class_set_template_from_resource (widget_class, TALLY_CHAT_TEMPLATE ("tally-step"));
  gtk_widget_class_bind_template_child (widget_class, TallyStep, expander);
  gtk_widget_class_bind_template_child (widget_class, TallyStep, number_label);
  gtk_widget_class_bind_template_child (widget_class, TallyStep, summary_label);
  gtk_widget_class_bind_template_child (widget_class, TallyStep, status_label);
  gtk_widget_class_bind_template_child (widget_class, TallyStep, details);
  gtk_widget_class_bind_template_child (widget_class, TallyStep, cost_label);
  gtk_widget_class_bind_template_child (widget_class, TallyStep, request_expander);
  gtk_widget_class_bind_template_callback (widget_class, expanded_cb);
  gtk_widget_class_bind_template_callback (widget_class, request_expanded_cb);
}

static void
tally_step_init (TallyStep *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  tally_expander_guard_focus (self->expander);
  tally_expander_guard_focus (self->request_expander);

  self->events = g_ptr_array_new ();
  self->detailed = g_ptr_array_new ();
}

TallyStep *
tally_step_new (TallyConversation *conversation, TallyEvent *request, guint number)
{
  TallyStep *self = g_object_new (TALLY_TYPE_STEP, NULL);
  g_autofree char *number_text = g_strdup_printf ("%u", number);

  /* The conversation keeps its events alive. */
  self->conversation = g_object_ref (conversation);
  self->request = request;
  self->number = number;
  gtk_label_set_text (self->number_label, number_text);
  update_heading (self);

  return self;
}

void
tally_step_add_event (TallyStep *self, TallyEvent *event)
{
  g_ptr_array_add (self->events, event);
  update_heading (self);
  update_details (self);
}

void
tally_step_set_running (TallyStep *self, gboolean running)
{
  if (self->running == running)
    return;

  self->running = running;
  update_heading (self);
  update_details (self);
}

void
tally_step_set_final_files (TallyStep *self, GPtrArray *files)
{
  g_clear_pointer (&self->final_files, g_ptr_array_unref);
  self->final_files = g_ptr_array_ref (files);
  mark_replaced_files (self);
}

GtkWidget *
tally_step_reveal (TallyStep *self, TallyEvent *event, guint line)
{
  GtkWidget *shown;
  guint index;

  if (!g_ptr_array_find (self->events, event, &index))
    return NULL;

  gtk_expander_set_expanded (self->expander, TRUE);
  shown = index < self->detailed->len ? self->detailed->pdata[index] : NULL;
  if (line > 0 && TALLY_IS_CODE_BLOCK (shown))
    tally_code_block_select_line (TALLY_CODE_BLOCK (shown), line);
  else if (line == 0 || shown == NULL || !tally_call_result_view_reveal (shown, line))
    gtk_widget_grab_focus (GTK_WIDGET (self->expander));

  return shown != NULL ? shown : GTK_WIDGET (self);
}
