#include "config.h"

#include "ui/chat/tally-turn-view.h"

#include "core/tally-answer.h"
#include "core/tally-missed-calls.h"
#include "ui/chat/tally-chat-widgets.h"
#include "ui/chat/tally-consent-card.h"
#include "ui/chat/tally-file-view.h"
#include "ui/chat/tally-markdown-view.h"
#include "ui/chat/tally-notice.h"
#include "ui/chat/tally-passage-views.h"
#include "ui/chat/tally-question.h"
#include "ui/chat/tally-repeated-steps.h"
#include "ui/chat/tally-trace.h"
#include "ui/tally-alerts.h"

#include <glib/gi18n.h>

struct _TallyTurnView
{
  GtkBox parent_instance;

  GtkBox *notices;
  TallyMarkdownView *answer;
  GtkBox *findings;
  GtkWidget *answer_buttons;
  GtkWidget *repeat_button;
  GtkActionable *test_button;
  GtkBox *files;
  AdwBin *consent_bin;
  GtkWidget *activity_row;
  GtkLabel *activity_label;
  AdwBin *ending_bin;

  TallyTrace *trace;
  /* NULL unless the turn is a repeated one, whose trace stays empty. */
  TallyRepeatedSteps *repeated;
  /* The failure or notice that cut the turn short, unless it has been resumed since. */
  TallyEvent *ending;
  TallyEvent *answer_event;
  /* The call that the user is being asked about. */
  TallyEvent *pending;

  TallyChat *chat;
  guint position;
  /* The position of the first event that is not shown yet. */
  guint next;
  gboolean after_attachment;
  gboolean has_new_files;
  gboolean answered;
  gboolean latest;
};

G_DEFINE_FINAL_TYPE (TallyTurnView, tally_turn_view, GTK_TYPE_BOX)

static void
set_ending (TallyTurnView *self, TallyEvent *ending)
{
  self->ending = ending;
  adw_bin_set_child (self->ending_bin, NULL);
}

static void
add_notice (TallyTurnView *self, TallyEvent *notice)
{
  gboolean warns = g_str_has_suffix (tally_event_get_string (notice, "kind"), "-warning");
  TallySeverity severity = warns ? TALLY_SEVERITY_WARNING : TALLY_SEVERITY_INFO;

  /* A file's warnings are on its chip, and under the question that it comes with. */
  if (self->after_attachment && tally_event_has (notice, "kind", TALLY_NOTICE_TABLE_WARNING))
    return;
  /* Those of a chart are under it. */
  if (tally_event_has (notice, "kind", TALLY_NOTICE_CHART_WARNING))
    return;

  if (tally_event_has (notice, "kind", TALLY_NOTICE_STEP_LIMIT)
      || tally_event_has (notice, "kind", TALLY_NOTICE_REPEATING)
      || tally_event_has (notice, "kind", TALLY_NOTICE_STOPPED))
    set_ending (self, notice);
  /* The last word of a repeated turn comes below its results. */
  else if (self->repeated != NULL && tally_repeated_steps_are_done (self->repeated))
    gtk_box_append (GTK_BOX (self), GTK_WIDGET (tally_notice_new (
                                        severity, tally_event_get_string (notice, "text"))));
  else
    tally_box_append_and_show (
        self->notices,
        GTK_WIDGET (tally_notice_new (severity, tally_event_get_string (notice, "text"))));
}

/* The list only ever loses files, or gains them at its end. */
static void
update_files (TallyTurnView *self)
{
  TallyConversation *conversation = tally_chat_get_conversation (self->chat);
  g_autoptr (GPtrArray) files = tally_conversation_list_files (conversation, self->position);
  GtkWidget *next = gtk_widget_get_first_child (GTK_WIDGET (self->files));
  guint n_shown = 0;

  while (next != NULL)
    {
      GtkWidget *view = next;

      next = gtk_widget_get_next_sibling (view);
      if (n_shown < files->len
          && tally_file_view_get_file (TALLY_FILE_VIEW (view)) == files->pdata[n_shown])
        n_shown++;
      else
        gtk_box_remove (self->files, view);
    }

  for (guint i = n_shown; i < files->len; i++)
    tally_box_append_and_show (self->files,
                               GTK_WIDGET (tally_file_view_new (conversation, files->pdata[i])));
  tally_trace_set_final_files (self->trace, files);
  self->has_new_files = FALSE;
}

/* Of strings: what the reader must be told along with the answer. */
static GPtrArray *
list_doubts (TallyTurnView *self)
{
  g_autoptr (GPtrArray) findings = tally_answer_list_findings (self->answer_event);
  GPtrArray *doubts = g_ptr_array_new_with_free_func (g_free);
  char *missed =
      tally_missed_calls_dup_warning (tally_chat_get_conversation (self->chat), self->answer_event);

  if (missed != NULL)
    g_ptr_array_add (doubts, missed);
  for (guint i = 0; i < findings->len; i++)
    g_ptr_array_add (doubts, g_strdup (tally_event_get_string (findings->pdata[i], "text")));

  return doubts;
}

static void
show_answer (TallyTurnView *self, TallyEvent *answer)
{
  g_autoptr (GPtrArray) doubts = NULL;
  g_autofree char *credit = tally_answer_dup_credit (answer);

  self->answer_event = answer;
  gtk_actionable_set_action_target (
      self->test_button, "u",
      tally_conversation_find (tally_chat_get_conversation (self->chat), answer));
  gtk_actionable_set_action_name (self->test_button, "answer.save-as-test");
  tally_markdown_view_set_answer (self->answer, answer);
  doubts = list_doubts (self);
  for (guint i = 0; i < doubts->len; i++)
    tally_box_append_and_show (
        self->findings, GTK_WIDGET (tally_notice_new (TALLY_SEVERITY_WARNING, doubts->pdata[i])));
  tally_add_sources_row (self->findings, answer);
  if (credit != NULL)
    gtk_box_append (GTK_BOX (self->answer_buttons),
                    g_object_new (GTK_TYPE_LABEL, "label", credit, "ellipsize", PANGO_ELLIPSIZE_END,
                                  "css-classes", (const char *[]){ "answer-credit", NULL }, NULL));
}

static void
add_event (TallyTurnView *self, TallyEvent *event)
{
  TallyEventKind kind = tally_event_get_kind (event);

  switch (kind)
    {
    case TALLY_EVENT_QUESTION:
      self->latest = FALSE;
      return;
    case TALLY_EVENT_REQUEST:
      set_ending (self, NULL);
      break;
    case TALLY_EVENT_FAILURE:
      set_ending (self, event);
      break;
    case TALLY_EVENT_NOTICE:
      add_notice (self, event);
      break;
    case TALLY_EVENT_FILE:
      self->has_new_files = TRUE;
      break;
    case TALLY_EVENT_ANSWER:
      self->answered = TRUE;
      show_answer (self, event);
      gtk_widget_set_visible (self->answer_buttons, TRUE);
      break;
    default:
      break;
    }

  if (kind != TALLY_EVENT_NOTICE)
    self->after_attachment = kind == TALLY_EVENT_ATTACHMENT;
  if (self->repeated != NULL)
    tally_repeated_steps_add_event (self->repeated, event);
  tally_trace_add_event (self->trace, event);
}

static TallyNotice *
create_ending (TallyEvent *ending)
{
  const TallyRemedyAction *next;
  gboolean failed = ending != NULL && tally_event_get_kind (ending) == TALLY_EVENT_FAILURE;
  TallyNotice *notice = tally_notice_new (failed ? TALLY_SEVERITY_ERROR : TALLY_SEVERITY_INFO,
                                          ending != NULL ? tally_event_get_string (ending, "text")
                                                         : _ ("This question was not answered."));

  tally_notice_add_button (notice, failed ? _ ("Retry") : _ ("Continue"), "chat.resume");
  if (!failed)
    return notice;

  next = tally_find_remedy_action (tally_event_get_string (ending, "remedy"));
  if (next != NULL)
    tally_notice_add_button (notice, _ (next->label), next->action);

  return notice;
}

static void
update_ending (TallyTurnView *self, gboolean cut_short)
{
  gtk_widget_set_visible (GTK_WIDGET (self->ending_bin), cut_short);
  if (!cut_short)
    return;

  if (adw_bin_get_child (self->ending_bin) == NULL)
    adw_bin_set_child (self->ending_bin, GTK_WIDGET (create_ending (self->ending)));
  if (!self->latest || self->repeated != NULL)
    tally_notice_remove_buttons (TALLY_NOTICE (adw_bin_get_child (self->ending_bin)));
}

/* Each call gets a new card, so that nothing meant for one can answer the next. */
static void
update_consent (TallyTurnView *self, gboolean running)
{
  TallyConsent *consent = tally_chat_get_consent (self->chat);
  TallyEvent *pending = running ? tally_consent_get_pending (consent) : NULL;

  if (pending == self->pending)
    return;

  self->pending = pending;
  adw_bin_set_child (self->consent_bin,
                     pending != NULL ? tally_consent_card_new (self->chat, pending) : NULL);
  gtk_widget_set_visible (GTK_WIDGET (self->consent_bin), pending != NULL);
}

/* A doubt goes wherever the answer is pasted. */
static void
copy_cb (TallyTurnView *self)
{
  g_autoptr (GPtrArray) doubts = list_doubts (self);
  g_autoptr (GString) text = g_string_new (tally_event_get_string (self->answer_event, "text"));

  for (guint i = 0; i < doubts->len; i++)
    g_string_append_printf (text, "\n\n" TALLY_NOT_FOUND_SIGN " %s", (char *) doubts->pdata[i]);
  tally_copy_text (GTK_WIDGET (self), text->str);
}

static void
tally_turn_view_finalize (GObject *object)
{
  TallyTurnView *self = TALLY_TURN_VIEW (object);

  g_object_unref (self->chat);

  G_OBJECT_CLASS (tally_turn_view_parent_class)->finalize (object);
}

static void
tally_turn_view_class_init (TallyTurnViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = tally_turn_view_finalize;

  g_type_ensure (TALLY_TYPE_MARKDOWN_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               TALLY_CHAT_TEMPLATE ("tally-turn-view"));
  gtk_widget_class_bind_template_child (widget_class, TallyTurnView, notices);
  gtk_widget_class_bind_template_child (widget_class, TallyTurnView, answer);
  gtk_widget_class_bind_template_child (widget_class, TallyTurnView, findings);
  gtk_widget_class_bind_template_child (widget_class, TallyTurnView, answer_buttons);
  gtk_widget_class_bind_template_child (widget_class, TallyTurnView, repeat_button);
  gtk_widget_class_bind_template_child (widget_class, TallyTurnView, test_button);
  gtk_widget_class_bind_template_child (widget_class, TallyTurnView, files);
  gtk_widget_class_bind_template_child (widget_class, TallyTurnView, consent_bin);
  gtk_widget_class_bind_template_child (widget_class, TallyTurnView, activity_row);
  gtk_widget_class_bind_template_child (widget_class, TallyTurnView, activity_label);
  gtk_widget_class_bind_template_child (widget_class, TallyTurnView, ending_bin);
  gtk_widget_class_bind_template_callback (widget_class, copy_cb);
}

static void
tally_turn_view_init (TallyTurnView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));

  self->latest = TRUE;
}

TallyTurnView *
tally_turn_view_new (TallyChat *chat, guint position)
{
  TallyTurnView *self = g_object_new (TALLY_TYPE_TURN_VIEW, NULL);
  TallyConversation *conversation = tally_chat_get_conversation (chat);

  self->chat = g_object_ref (chat);
  self->position = position;
  self->next = position + 1;
  self->trace = tally_trace_new (conversation);
  gtk_box_prepend (GTK_BOX (self), GTK_WIDGET (self->trace));
  gtk_box_prepend (GTK_BOX (self), tally_question_new (chat, position));
  if (tally_event_get_boolean (tally_conversation_get_event (conversation, position), "repeated"))
    {
      self->repeated =
          tally_repeated_steps_new (tally_conversation_get_event (conversation, position));
      gtk_box_insert_child_after (GTK_BOX (self), GTK_WIDGET (self->repeated),
                                  GTK_WIDGET (self->notices));
    }
  gtk_actionable_set_action_target (GTK_ACTIONABLE (self->repeat_button), "u", position);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (self->repeat_button), "revise.repeat");
  tally_turn_off_in_record (self->repeat_button, "visible");
  tally_turn_off_in_record (self->test_button, "visible");
  tally_turn_view_update (self);

  return self;
}

guint
tally_turn_view_get_position (TallyTurnView *self)
{
  return self->position;
}

void
tally_turn_view_update (TallyTurnView *self)
{
  TallyConversation *conversation = tally_chat_get_conversation (self->chat);
  gboolean running = FALSE;

  while (self->latest && self->next < tally_conversation_get_length (conversation))
    add_event (self, tally_conversation_get_event (conversation, self->next++));

  running = self->latest && !self->answered && tally_chat_get_busy (self->chat);
  if (!self->answered)
    tally_markdown_view_set_text (self->answer,
                                  running ? tally_chat_get_partial_text (self->chat) : "");

  if (self->has_new_files)
    update_files (self);
  for (GtkWidget *view = gtk_widget_get_first_child (GTK_WIDGET (self->files)); view != NULL;
       view = gtk_widget_get_next_sibling (view))
    tally_file_view_set_state (TALLY_FILE_VIEW (view),
                               running ? TALLY_FILE_PROVISIONAL : TALLY_FILE_FINAL);

  tally_trace_set_running (self->trace, running);
  update_consent (self, running);
  gtk_label_set_text (self->activity_label, running ? tally_chat_get_activity (self->chat) : "");
  gtk_widget_set_visible (self->activity_row, running);
  if (self->repeated != NULL)
    update_ending (
        self,
        !running && (self->ending != NULL || !tally_repeated_steps_are_done (self->repeated)));
  else
    update_ending (self, !running && !self->answered);
}

GtkWidget *
tally_turn_view_get_consent_card (TallyTurnView *self)
{
  return adw_bin_get_child (self->consent_bin);
}

GtkWidget *
tally_turn_view_reveal (TallyTurnView *self, TallyEvent *event, guint line)
{
  if (tally_event_get_kind (event) == TALLY_EVENT_QUESTION || self->repeated != NULL)
    return GTK_WIDGET (self);

  return tally_trace_reveal (self->trace, event, line);
}
