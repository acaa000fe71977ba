#include "config.h"

#include "ui/chat/tally-transcript-view.h"

#include "ui/chat/tally-chat-links.h"
#include "ui/chat/tally-chat-widgets.h"
#include "ui/chat/tally-culling.h"
#include "ui/chat/tally-turn-view.h"

/* A GtkListView would guess heights and forget what was opened or selected; a box of this many
 * turns stays quick. */
#define TURNS_AT_ONCE 30
/* About a screenful. The others follow, one in each frame. */
#define TURNS_IN_FIRST_FRAME 3
#define END_SLACK_PX 24
#define UNPINNED (-1)
/* A step that has just been opened takes this long to find its height. */
#define SETTLING_FRAMES 8

struct _TallyTranscriptView
{
  AdwBin parent_instance;

  GtkAdjustment *adjustment;
  GtkWidget *column;
  GtkWidget *earlier_button;
  GtkBox *turns;
  GtkWidget *end_button;

  TallyChat *chat;
  guint n_events_seen;
  guint n_turns;
  guint n_wanted_turns;
  guint fill_id;
  guint update_id;
  guint scroll_id;
  /* The distance to keep from the end as the height changes, or UNPINNED. */
  double pinned_px;
  /* The turn to scroll to in the first layout, or NULL. */
  GtkWidget *anchor;
  guint n_settling_frames;
  GtkWidget *consent_card;
};

G_DEFINE_FINAL_TYPE (TallyTranscriptView, tally_transcript_view, ADW_TYPE_BIN)

static double
get_distance_to_end (TallyTranscriptView *self)
{
  return gtk_adjustment_get_upper (self->adjustment)
         - gtk_adjustment_get_page_size (self->adjustment)
         - gtk_adjustment_get_value (self->adjustment);
}

static void
scrolled_cb (TallyTranscriptView *self)
{
  gboolean at_end = get_distance_to_end (self) < END_SLACK_PX;

  self->pinned_px = at_end ? 0 : UNPINNED;
  gtk_widget_set_visible (self->end_button, !at_end);
}

static void
keep_pinned (TallyTranscriptView *self)
{
  if (self->pinned_px == UNPINNED)
    return;

  g_signal_handlers_block_by_func (self->adjustment, scrolled_cb, self);
  gtk_adjustment_set_value (self->adjustment, gtk_adjustment_get_value (self->adjustment)
                                                  + get_distance_to_end (self) - self->pinned_px);
  g_signal_handlers_unblock_by_func (self->adjustment, scrolled_cb, self);
}

static gboolean
scroll_cb (gpointer user_data)
{
  TallyTranscriptView *self = user_data;

  self->scroll_id = 0;
  keep_pinned (self);
  scrolled_cb (self);

  return G_SOURCE_REMOVE;
}

/* The height changes in the middle of a layout, which is too late to show a button in. */
static void
queue_scroll (TallyTranscriptView *self)
{
  if (self->scroll_id == 0)
    self->scroll_id = g_idle_add_full (G_PRIORITY_HIGH_IDLE, scroll_cb, self, NULL);
}

static void
go_to_end_cb (TallyTranscriptView *self)
{
  self->pinned_px = 0;
  queue_scroll (self);
}

static void
hold_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  TALLY_TRANSCRIPT_VIEW (widget)->pinned_px = UNPINNED;
}

static gboolean
is_question (TallyTranscriptView *self, guint position)
{
  TallyConversation *conversation = tally_chat_get_conversation (self->chat);

  return tally_event_get_kind (tally_conversation_get_event (conversation, position))
         == TALLY_EVENT_QUESTION;
}

/* Returns whether there are more to add. */
static gboolean
prepend_turn (TallyTranscriptView *self)
{
  GtkWidget *first = gtk_widget_get_first_child (GTK_WIDGET (self->turns));
  guint end =
      first != NULL ? tally_turn_view_get_position (TALLY_TURN_VIEW (first)) : self->n_events_seen;

  while (end > 0 && !is_question (self, end - 1))
    end--;

  if (end == 0 || self->n_turns >= self->n_wanted_turns)
    {
      gtk_widget_set_visible (self->earlier_button, end > 0);
      return FALSE;
    }

  gtk_box_prepend (self->turns, GTK_WIDGET (tally_turn_view_new (self->chat, end - 1)));
  self->n_turns++;

  return TRUE;
}

static gboolean
fill_cb (GtkWidget *widget, GdkFrameClock *clock, gpointer user_data)
{
  TallyTranscriptView *self = TALLY_TRANSCRIPT_VIEW (widget);

  /* The first frame is still to come. */
  if (gtk_adjustment_get_page_size (self->adjustment) == 0)
    return G_SOURCE_CONTINUE;

  if (self->pinned_px == UNPINNED)
    self->pinned_px = get_distance_to_end (self);
  queue_scroll (self);
  if (prepend_turn (self))
    return G_SOURCE_CONTINUE;

  self->fill_id = 0;
  return G_SOURCE_REMOVE;
}

static void
show_earlier_cb (TallyTranscriptView *self)
{
  self->n_wanted_turns += TURNS_AT_ONCE;
  if (self->fill_id == 0)
    self->fill_id = gtk_widget_add_tick_callback (GTK_WIDGET (self), fill_cb, NULL, NULL);
}

static void
append_turn (TallyTranscriptView *self, guint position)
{
  gtk_box_append (self->turns, GTK_WIDGET (tally_turn_view_new (self->chat, position)));
  self->n_wanted_turns = TURNS_AT_ONCE;
  for (self->n_turns++; self->n_turns > TURNS_AT_ONCE; self->n_turns--)
    {
      gtk_box_remove (self->turns, gtk_widget_get_first_child (GTK_WIDGET (self->turns)));
      gtk_widget_set_visible (self->earlier_button, TRUE);
    }

  go_to_end_cb (self);
}

static gboolean
keep_in_view_cb (GtkWidget *widget, GdkFrameClock *clock, gpointer user_data)
{
  TallyTranscriptView *self = user_data;
  double room = gtk_adjustment_get_page_size (self->adjustment);
  graphene_rect_t bounds;

  if (gtk_widget_compute_bounds (widget, GTK_WIDGET (self), &bounds) && bounds.size.height > 0)
    gtk_adjustment_set_value (self->adjustment, gtk_adjustment_get_value (self->adjustment)
                                                    + bounds.origin.y
                                                    - MAX (room - bounds.size.height, 0) / 2);

  return ++self->n_settling_frames < SETTLING_FRAMES;
}

static void
bring_into_view (TallyTranscriptView *self, GtkWidget *widget)
{
  self->pinned_px = UNPINNED;
  self->n_settling_frames = 0;
  gtk_widget_add_tick_callback (widget, keep_in_view_cb, self, NULL);
}

/* A card that is taller than the view is shown from its top, with its buttons still to come. */
static void
follow_consent (TallyTranscriptView *self)
{
  GtkWidget *last = gtk_widget_get_last_child (GTK_WIDGET (self->turns));
  GtkWidget *card = last != NULL ? tally_turn_view_get_consent_card (TALLY_TURN_VIEW (last)) : NULL;

  if (!g_set_object (&self->consent_card, card))
    return;

  if (card != NULL)
    bring_into_view (self, card);
  else
    go_to_end_cb (self);
}

static gboolean
update_cb (GtkWidget *widget, GdkFrameClock *clock, gpointer user_data)
{
  TallyTranscriptView *self = TALLY_TRANSCRIPT_VIEW (widget);
  GtkWidget *last = gtk_widget_get_last_child (GTK_WIDGET (self->turns));
  guint n_events = tally_conversation_get_length (tally_chat_get_conversation (self->chat));

  self->update_id = 0;
  if (last != NULL)
    tally_turn_view_update (TALLY_TURN_VIEW (last));

  for (; self->n_events_seen < n_events; self->n_events_seen++)
    if (is_question (self, self->n_events_seen))
      append_turn (self, self->n_events_seen);
  follow_consent (self);

  return G_SOURCE_REMOVE;
}

/* However fast the model writes, the widgets change once a frame. */
static void
queue_update (TallyTranscriptView *self)
{
  if (self->update_id == 0)
    self->update_id = gtk_widget_add_tick_callback (GTK_WIDGET (self), update_cb, NULL, NULL);
}

/* Builds the turns back to the one with that number from 0, and gives its view. */
static GtkWidget *
get_turn (TallyTranscriptView *self, guint turn)
{
  guint n_turns = tally_conversation_count_questions (tally_chat_get_conversation (self->chat),
                                                      self->n_events_seen)
                  - turn;
  GtkWidget *view;

  self->n_wanted_turns = MAX (self->n_wanted_turns, n_turns);
  while (self->n_turns < n_turns && prepend_turn (self))
    continue;

  view = gtk_widget_get_last_child (GTK_WIDGET (self->turns));
  for (guint i = 1; i < MIN (n_turns, self->n_turns); i++)
    view = gtk_widget_get_prev_sibling (view);

  return view;
}

/* Shows where a number came from: `position` and `line` are those of a TallySpan. */
static void
reveal_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  TallyTranscriptView *self = TALLY_TRANSCRIPT_VIEW (widget);
  TallyConversation *conversation = tally_chat_get_conversation (self->chat);
  TallyEvent *event;
  GtkWidget *turn;
  int position;
  guint line;

  g_variant_get (parameter, "(iu)", &position, &line);
  event = tally_follow_source_link (widget, conversation, position);
  if (event == NULL)
    return;

  turn = get_turn (self, tally_conversation_count_questions (conversation, position + 1) - 1);
  bring_into_view (self, tally_turn_view_reveal (TALLY_TURN_VIEW (turn), event, line));
}

static void
save_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  TallyConversation *conversation =
      tally_chat_get_conversation (TALLY_TRANSCRIPT_VIEW (widget)->chat);

  tally_follow_file_link (widget, conversation, g_variant_get_uint32 (parameter));
}

static GtkSizeRequestMode
get_request_mode (GtkWidget *widget)
{
  return GTK_SIZE_REQUEST_HEIGHT_FOR_WIDTH;
}

/* A viewport also asks for the width that suits its height, and to answer that, each label would
 * try a dozen widths. */
static void
measure (GtkWidget *widget,
         GtkOrientation orientation,
         int for_size,
         int *minimum,
         int *natural,
         int *minimum_baseline,
         int *natural_baseline)
{
  gtk_widget_measure (adw_bin_get_child (ADW_BIN (widget)), orientation,
                      orientation == GTK_ORIENTATION_VERTICAL ? for_size : -1, minimum, natural,
                      NULL, NULL);
}

static void
allocate (GtkWidget *widget, int width, int height, int baseline)
{
  gtk_widget_allocate (adw_bin_get_child (ADW_BIN (widget)), width, height, baseline, NULL);
}

static void
pin_to_anchor (TallyTranscriptView *self)
{
  GtkWidget *anchor = g_steal_pointer (&self->anchor);
  graphene_rect_t bounds;

  if (anchor != NULL && gtk_widget_compute_bounds (anchor, GTK_WIDGET (self), &bounds))
    self->pinned_px = MAX (get_distance_to_end (self) - bounds.origin.y + END_SLACK_PX, 0);
}

/* Scrolls as soon as the new height is known, so that no frame shows the text out of place. */
static void
allocate_and_scroll (GtkWidget *widget, int width, int height, int baseline)
{
  allocate (widget, width, height, baseline);
  pin_to_anchor (TALLY_TRANSCRIPT_VIEW (widget));
  keep_pinned (TALLY_TRANSCRIPT_VIEW (widget));
  allocate (widget, width, height, baseline);
}

static void
tally_transcript_view_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  GtkSnapshot *whole = gtk_snapshot_new ();
  g_autoptr (GskRenderNode) node = NULL;

  GTK_WIDGET_CLASS (tally_transcript_view_parent_class)->snapshot (widget, whole);
  node = gtk_snapshot_free_to_node (whole);
  if (node != NULL)
    tally_snapshot_append_culled (
        snapshot, node,
        &GRAPHENE_RECT_INIT (0, 0, gtk_widget_get_width (widget), gtk_widget_get_height (widget)));
}

static void
tally_transcript_view_dispose (GObject *object)
{
  TallyTranscriptView *self = TALLY_TRANSCRIPT_VIEW (object);

  G_OBJECT_CLASS (tally_transcript_view_parent_class)->dispose (object);

  /* Taking the children apart may have queued one more. */
  g_clear_handle_id (&self->scroll_id, g_source_remove);
  g_clear_object (&self->consent_card);
  g_clear_object (&self->chat);
}

static void
tally_transcript_view_class_init (TallyTranscriptViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tally_transcript_view_dispose;
  widget_class->snapshot = tally_transcript_view_snapshot;

  gtk_widget_class_install_action (widget_class, "transcript.hold", NULL, hold_cb);
  gtk_widget_class_install_action (widget_class, "transcript.reveal", "(iu)", reveal_cb);
  gtk_widget_class_install_action (widget_class, "transcript.save", "u", save_cb);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               TALLY_CHAT_TEMPLATE ("tally-transcript-view"));
  gtk_widget_class_bind_template_child (widget_class, TallyTranscriptView, adjustment);
  gtk_widget_class_bind_template_child (widget_class, TallyTranscriptView, column);
  gtk_widget_class_bind_template_child (widget_class, TallyTranscriptView, earlier_button);
  gtk_widget_class_bind_template_child (widget_class, TallyTranscriptView, turns);
  gtk_widget_class_bind_template_child (widget_class, TallyTranscriptView, end_button);
  gtk_widget_class_bind_template_callback (widget_class, scrolled_cb);
  gtk_widget_class_bind_template_callback (widget_class, queue_scroll);
  gtk_widget_class_bind_template_callback (widget_class, go_to_end_cb);
  gtk_widget_class_bind_template_callback (widget_class, show_earlier_cb);
}

static void
tally_transcript_view_init (TallyTranscriptView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_widget_set_layout_manager (GTK_WIDGET (self),
                                 gtk_custom_layout_new (NULL, measure, allocate_and_scroll));
  gtk_widget_set_layout_manager (self->column,
                                 gtk_custom_layout_new (get_request_mode, measure, allocate));
}

GtkWidget *
tally_transcript_view_new (TallyChat *chat)
{
  TallyTranscriptView *self = g_object_new (TALLY_TYPE_TRANSCRIPT_VIEW, NULL);
  TallyConversation *conversation = tally_chat_get_conversation (chat);

  self->chat = g_object_ref (chat);
  self->n_events_seen = tally_conversation_get_length (conversation);
  show_earlier_cb (self);
  while (self->n_turns < TURNS_IN_FIRST_FRAME && prepend_turn (self))
    continue;

  g_signal_connect_object (chat, "notify", G_CALLBACK (queue_update), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (tally_chat_get_consent (chat), "notify", G_CALLBACK (queue_update), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (conversation, "items-changed", G_CALLBACK (queue_update), self,
                           G_CONNECT_SWAPPED);

  return GTK_WIDGET (self);
}

void
tally_transcript_view_show_turn (TallyTranscriptView *self, guint turn)
{
  self->anchor = get_turn (self, turn);
}
