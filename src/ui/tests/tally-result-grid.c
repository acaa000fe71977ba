#include "config.h"

#include "ui/tests/tally-result-grid.h"

#include "base/tally-files.h"
#include "ui/chat/tally-chat-widgets.h"
#include "ui/tests/tally-result-row.h"

#define TEST_KEY "test-index"
/* A list builds about 200 rows at once, in view or not, and so it gets them a few in each frame. */
#define FIRST_ROWS 12
#define ROWS_IN_A_FRAME 4
#define ROWS_EVER_BUILT 210

struct _TallyResultGrid
{
  AdwBin parent_instance;

  /* Template children */
  AdwBin *heading;
  GtkWidget *nothing_worse;
  GtkListView *list;

  /* Owned */
  TallyResults *results;
  GtkFilterListModel *shown;
  GtkSliceListModel *listed;

  guint fill_id;
};

G_DEFINE_FINAL_TYPE (TallyResultGrid, tally_result_grid, ADW_TYPE_BIN)

static guint
get_test (gpointer item)
{
  return GPOINTER_TO_UINT (g_object_get_data (item, TEST_KEY));
}

static gboolean
got_worse_cb (gpointer item, gpointer results)
{
  return tally_results_has_change (results, get_test (item), TALLY_CHANGE_WORSE);
}

static void
setup_cb (TallyResultGrid *self, GtkListItem *item)
{
  gtk_list_item_set_child (item, GTK_WIDGET (tally_result_row_new (self->results)));
}

static void
bind_cb (TallyResultGrid *self, GtkListItem *item)
{
  GtkWidget *row = gtk_list_item_get_child (item);
  guint test = get_test (gtk_list_item_get_item (item));
  const char *title =
      tally_test_get_title (tally_test_run_get_test (tally_results_get_run (self->results), test));

  tally_result_row_set_test (TALLY_RESULT_ROW (row), test);
  if (gtk_widget_get_parent (row) != NULL)
    tally_set_accessible_name (gtk_widget_get_parent (row), "%s", title);
}

static void
activate_cb (TallyResultGrid *self, guint position)
{
  g_autoptr (GObject) item = g_list_model_get_item (G_LIST_MODEL (self->shown), position);

  gtk_widget_activate_action (GTK_WIDGET (self), "tests.compare", "(uu)", get_test (item),
                              tally_results_get_baseline (self->results));
}

/* From a whole row, Right goes on to its first cell. */
static gboolean
key_pressed_cb (TallyResultGrid *self, guint key)
{
  GtkWidget *item = gtk_widget_get_focus_child (GTK_WIDGET (self->list));

  return key == GDK_KEY_Right && item != NULL && gtk_widget_is_focus (item)
         && gtk_widget_child_focus (gtk_widget_get_first_child (item), GTK_DIR_TAB_FORWARD);
}

static gboolean
fill_cb (GtkWidget *widget, GdkFrameClock *clock, gpointer user_data)
{
  TallyResultGrid *self = TALLY_RESULT_GRID (widget);
  guint size = gtk_slice_list_model_get_size (self->listed) + ROWS_IN_A_FRAME;
  gboolean is_last =
      size >= MIN (ROWS_EVER_BUILT, g_list_model_get_n_items (G_LIST_MODEL (self->shown)));

  gtk_slice_list_model_set_size (self->listed, is_last ? TALLY_MAX_TESTS : size);
  if (is_last)
    self->fill_id = 0;

  return !is_last;
}

static void
fill_from_top (TallyResultGrid *self)
{
  gtk_slice_list_model_set_size (self->listed, FIRST_ROWS);
  if (self->fill_id == 0)
    self->fill_id = gtk_widget_add_tick_callback (GTK_WIDGET (self), fill_cb, NULL, NULL);
}

static GListModel *
list_tests (TallyTestRun *run)
{
  GListStore *items = g_list_store_new (G_TYPE_OBJECT);

  for (guint i = 0; i < tally_test_run_get_n_tests (run); i++)
    {
      g_autoptr (GObject) item = g_object_new (G_TYPE_OBJECT, NULL);

      g_object_set_data (item, TEST_KEY, GUINT_TO_POINTER (i));
      g_list_store_append (items, item);
    }

  return G_LIST_MODEL (items);
}

static void
tally_result_grid_dispose (GObject *object)
{
  TallyResultGrid *self = TALLY_RESULT_GRID (object);

  g_clear_object (&self->listed);
  g_clear_object (&self->shown);
  g_clear_object (&self->results);

  G_OBJECT_CLASS (tally_result_grid_parent_class)->dispose (object);
}

static void
tally_result_grid_class_init (TallyResultGridClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tally_result_grid_dispose;

  gtk_widget_class_set_template_from_resource (widget_class,
                                               TALLY_RESOURCE_PATH "/tests/tally-result-grid.ui");
  gtk_widget_class_bind_template_child (widget_class, TallyResultGrid, heading);
  gtk_widget_class_bind_template_child (widget_class, TallyResultGrid, nothing_worse);
  gtk_widget_class_bind_template_child (widget_class, TallyResultGrid, list);
  gtk_widget_class_bind_template_callback (widget_class, activate_cb);
}

static void
tally_result_grid_init (TallyResultGrid *self)
{
  GtkEventController *keys = gtk_event_controller_key_new ();

  gtk_widget_init_template (GTK_WIDGET (self));

  gtk_event_controller_set_propagation_phase (keys, GTK_PHASE_CAPTURE);
  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (key_pressed_cb), self);
  gtk_widget_add_controller (GTK_WIDGET (self->list), keys);
}

TallyResultGrid *
tally_result_grid_new (TallyResults *results)
{
  TallyResultGrid *self = g_object_new (TALLY_TYPE_RESULT_GRID, NULL);
  g_autoptr (GtkListItemFactory) factory = gtk_signal_list_item_factory_new ();
  g_autoptr (GtkNoSelection) selection = NULL;

  self->results = g_object_ref (results);
  self->shown = gtk_filter_list_model_new (list_tests (tally_results_get_run (results)), NULL);
  self->listed = gtk_slice_list_model_new (G_LIST_MODEL (g_object_ref (self->shown)), 0, 0);
  selection = gtk_no_selection_new (G_LIST_MODEL (g_object_ref (self->listed)));
  fill_from_top (self);

  adw_bin_set_child (self->heading, GTK_WIDGET (tally_result_row_new_heading (results)));
  g_signal_connect_object (factory, "setup", G_CALLBACK (setup_cb), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (factory, "bind", G_CALLBACK (bind_cb), self, G_CONNECT_SWAPPED);
  gtk_list_view_set_factory (self->list, factory);
  gtk_list_view_set_model (self->list, GTK_SELECTION_MODEL (selection));

  return self;
}

void
tally_result_grid_filter (TallyResultGrid *self, gboolean only_worse)
{
  g_autoptr (GtkCustomFilter) filter =
      only_worse
          ? gtk_custom_filter_new (got_worse_cb, g_object_ref (self->results), g_object_unref)
          : NULL;

  if (only_worse != (gtk_filter_list_model_get_filter (self->shown) != NULL))
    fill_from_top (self);
  gtk_filter_list_model_set_filter (self->shown, GTK_FILTER (filter));
  gtk_widget_set_visible (self->nothing_worse,
                          g_list_model_get_n_items (G_LIST_MODEL (self->shown)) == 0);
}
