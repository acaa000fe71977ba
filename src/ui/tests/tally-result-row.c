#include "config.h"

#include "ui/tests/tally-result-row.h"

#include "ui/chat/tally-chat-widgets.h"
#include "ui/tests/tally-pair.h"
#include "ui/tests/tally-result-words.h"

#include <glib/gi18n.h>

#define CELL_WIDTH_PX 144
#define TITLE_WIDTH_PX 200
#define GAP_PX 6

typedef struct
{
  GtkWidget *widget;
  GtkImage *icon;
  GtkLabel *label;
} Cell;

struct _TallyResultRow
{
  AdwBin parent_instance;

  GtkLabel *title;
  GtkWidget *columns;
  Cell cells[TALLY_RUN_MAX_COLUMNS];

  TallyResults *results;
  guint test;
  guint update_id;
};

G_DEFINE_FINAL_TYPE (TallyResultRow, tally_result_row, ADW_TYPE_BIN)

static TallyTestRun *
get_run (TallyResultRow *self)
{
  return tally_results_get_run (self->results);
}

static char *
format_cell (const TallyCellWords *words)
{
  GString *markup = g_string_new (NULL);

  if (*words->change != '\0')
    tally_add_words (markup, "\n", g_markup_printf_escaped ("<b>%s</b>", words->change));
  tally_add_words (markup, "\n", g_markup_escape_text (words->status, -1));
  if (*words->details != '\0')
    tally_add_words (
        markup, "\n",
        g_markup_printf_escaped ("<span size='small' alpha='75%%'>%s</span>", words->details));

  return g_string_free (markup, FALSE);
}

static void
update_cell (TallyResultRow *self, guint column)
{
  const Cell *cell = &self->cells[column];
  g_auto (TallyCellWords) words = tally_describe_cell (self->results, self->test, column);
  g_autofree char *markup = format_cell (&words);

  gtk_image_set_from_icon_name (cell->icon, words.look->icon_name);
  gtk_label_set_markup (cell->label, markup);
  gtk_widget_set_css_classes (cell->widget,
                              (const char *[]){ "result-cell", words.look->css_class, NULL });
  tally_set_accessible_name (cell->widget, "%s\n%s\n%s", gtk_label_get_text (self->title),
                             tally_test_run_get_column (get_run (self), column)->title,
                             gtk_label_get_text (cell->label));
}

static void
update (TallyResultRow *self)
{
  for (guint i = 0; i < tally_test_run_get_n_columns (get_run (self)); i++)
    update_cell (self, i);
}

static gboolean
update_cb (GtkWidget *widget, GdkFrameClock *clock, gpointer user_data)
{
  TALLY_RESULT_ROW (widget)->update_id = 0;
  update (TALLY_RESULT_ROW (widget));

  return G_SOURCE_REMOVE;
}

static void
queue_update (TallyResultRow *self)
{
  if (self->update_id == 0)
    self->update_id = gtk_widget_add_tick_callback (GTK_WIDGET (self), update_cb, NULL, NULL);
}

/* The other cells are compared with it, if it is the baseline's. */
static void
cell_changed_cb (TallyResultRow *self, guint test, guint column)
{
  if (self->test == test || self->test == TALLY_ALL_TESTS)
    queue_update (self);
}

static guint
find_column (TallyResultRow *self, GtkWidget *cell)
{
  guint column = 0;

  while (self->cells[column].widget != cell)
    column++;

  return column;
}

static void
clicked_cb (TallyResultRow *self, GtkWidget *cell)
{
  gtk_widget_activate_action (cell, "tests.compare", "(uu)", self->test, find_column (self, cell));
}

/* A list keeps the widgets of its items in order, and has some beyond each edge of the view. */
static GtkWidget *
get_cell_beyond (TallyResultRow *self, guint column, gboolean below)
{
  GtkWidget *item = gtk_widget_get_parent (GTK_WIDGET (self));
  GtkWidget *next = below ? gtk_widget_get_next_sibling (item) : gtk_widget_get_prev_sibling (item);
  GtkWidget *row = next != NULL ? gtk_widget_get_first_child (next) : NULL;

  return TALLY_IS_RESULT_ROW (row) ? TALLY_RESULT_ROW (row)->cells[column].widget : NULL;
}

/* The list itself would move between whole rows. */
static gboolean
key_pressed_cb (TallyResultRow *self, guint key)
{
  GtkWidget *cell = gtk_widget_get_focus_child (self->columns);
  GtkWidget *next = NULL;

  if (key == GDK_KEY_Left)
    next = gtk_widget_get_prev_sibling (cell);
  else if (key == GDK_KEY_Right)
    next = gtk_widget_get_next_sibling (cell);
  else if (key == GDK_KEY_Up || key == GDK_KEY_Down)
    next = get_cell_beyond (self, find_column (self, cell), key == GDK_KEY_Down);

  return next != NULL ? gtk_widget_grab_focus (next) : key == GDK_KEY_Right;
}

static GtkWidget *
create_label (const char *text, const char *css_class)
{
  return g_object_new (GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "yalign", 0.0, "ellipsize",
                       PANGO_ELLIPSIZE_END, "css-classes", (const char *[]){ css_class, NULL },
                       NULL);
}

static GtkWidget *
create_content (Cell *cell)
{
  GtkWidget *box = g_object_new (GTK_TYPE_BOX, "spacing", GAP_PX, "accessible-role",
                                 GTK_ACCESSIBLE_ROLE_GROUP, NULL);

  cell->icon = g_object_new (GTK_TYPE_IMAGE, "valign", GTK_ALIGN_START, "accessible-role",
                             GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL);
  cell->label = GTK_LABEL (create_label ("", NULL));
  gtk_box_append (GTK_BOX (box), GTK_WIDGET (cell->icon));
  gtk_box_append (GTK_BOX (box), GTK_WIDGET (cell->label));

  return box;
}

static TallyResultRow *
create (TallyResults *results)
{
  TallyResultRow *self = g_object_new (TALLY_TYPE_RESULT_ROW, NULL);
  guint n_columns = tally_test_run_get_n_columns (tally_results_get_run (results));
  int least_px = (int) n_columns * (CELL_WIDTH_PX + GAP_PX) - GAP_PX;
  GtkWidget *pair =
      g_object_new (TALLY_TYPE_PAIR, "spacing", GAP_PX, "share", 1.5 / (n_columns + 1.5),
                    "fold-width", TITLE_WIDTH_PX + least_px, NULL);

  self->results = g_object_ref (results);
  self->title = GTK_LABEL (create_label ("", "result-title"));
  g_object_set (self->title, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR, "lines", 3,
                "width-request", CELL_WIDTH_PX, NULL);
  self->columns = g_object_new (GTK_TYPE_BOX, "homogeneous", TRUE, "spacing", GAP_PX,
                                "width-request", least_px, NULL);
  gtk_widget_set_parent (GTK_WIDGET (self->title), pair);
  gtk_widget_set_parent (self->columns, pair);
  adw_bin_set_child (ADW_BIN (self), pair);

  g_signal_connect_object (results, "changed", G_CALLBACK (queue_update), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (get_run (self), "cell-changed", G_CALLBACK (cell_changed_cb), self,
                           G_CONNECT_SWAPPED);

  return self;
}

static void
tally_result_row_dispose (GObject *object)
{
  TallyResultRow *self = TALLY_RESULT_ROW (object);

  g_clear_object (&self->results);

  G_OBJECT_CLASS (tally_result_row_parent_class)->dispose (object);
}

static void
tally_result_row_class_init (TallyResultRowClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = tally_result_row_dispose;
}

static void
tally_result_row_init (TallyResultRow *self)
{
  gtk_widget_add_css_class (GTK_WIDGET (self), "result-row");
}

TallyResultRow *
tally_result_row_new (TallyResults *results)
{
  TallyResultRow *self = create (results);
  GtkEventController *keys = gtk_event_controller_key_new ();

  for (guint i = 0; i < tally_test_run_get_n_columns (get_run (self)); i++)
    {
      Cell *cell = &self->cells[i];

      cell->widget = g_object_new (GTK_TYPE_BUTTON, "child", create_content (cell), NULL);
      g_signal_connect_swapped (cell->widget, "clicked", G_CALLBACK (clicked_cb), self);
      gtk_box_append (GTK_BOX (self->columns), cell->widget);
    }

  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (key_pressed_cb), self);
  gtk_widget_add_controller (self->columns, keys);

  return self;
}

TallyResultRow *
tally_result_row_new_heading (TallyResults *results)
{
  TallyResultRow *self = create (results);

  for (guint i = 0; i < tally_test_run_get_n_columns (get_run (self)); i++)
    {
      const char *title = tally_test_run_get_column (get_run (self), i)->title;
      Cell *cell = &self->cells[i];

      cell->widget = g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "spacing",
                                   3, "tooltip-text", title, "accessible-role",
                                   GTK_ACCESSIBLE_ROLE_COLUMN_HEADER, NULL);
      gtk_box_append (GTK_BOX (cell->widget), create_label (title, "heading"));
      gtk_box_append (GTK_BOX (cell->widget), create_content (cell));
      gtk_box_append (GTK_BOX (self->columns), cell->widget);
    }

  self->test = TALLY_ALL_TESTS;
  gtk_label_set_text (self->title, _ ("All tests, with averages for one answer"));
  gtk_widget_add_css_class (GTK_WIDGET (self->title), "dim-label");
  gtk_widget_add_css_class (GTK_WIDGET (self->title), "caption");
  update (self);

  return self;
}

void
tally_result_row_set_test (TallyResultRow *self, guint test)
{
  self->test = test;
  gtk_label_set_text (self->title,
                      tally_test_get_title (tally_test_run_get_test (get_run (self), test)));
  update (self);
}
