#include "config.h"

#include "ui/tests/tally-pair.h"

struct _TallyPair
{
  GtkWidget parent_instance;

  int fold_width_px;
  int spacing_px;
  double share;
  gboolean second_on_top;
};

G_DEFINE_FINAL_TYPE (TallyPair, tally_pair, GTK_TYPE_WIDGET)

enum
{
  PROP_FOLD_WIDTH = 1,
  PROP_SHARE,
  PROP_SPACING,
};

/* Gives the width of each child, and whether they are stacked. */
static gboolean
divide (TallyPair *self, int width, GtkWidget *children[2], int widths[2])
{
  int least[2];

  children[0] = gtk_widget_get_first_child (GTK_WIDGET (self));
  children[1] = gtk_widget_get_last_child (GTK_WIDGET (self));
  widths[0] = widths[1] = width;
  for (int i = 0; i < 2; i++)
    gtk_widget_measure (children[i], GTK_ORIENTATION_HORIZONTAL, -1, &least[i], NULL, NULL, NULL);

  if (width < MAX (self->fold_width_px, least[0] + self->spacing_px + least[1])
      || !gtk_widget_get_visible (children[0]) || !gtk_widget_get_visible (children[1]))
    return TRUE;

  width -= self->spacing_px;
  widths[0] = CLAMP ((int) (width * self->share), least[0], width - least[1]);
  widths[1] = width - widths[0];

  return FALSE;
}

static int
get_height (GtkWidget *child, int width)
{
  int natural;

  gtk_widget_measure (child, GTK_ORIENTATION_VERTICAL, width, NULL, &natural, NULL, NULL);

  return natural;
}

static GtkSizeRequestMode
tally_pair_get_request_mode (GtkWidget *widget)
{
  return GTK_SIZE_REQUEST_HEIGHT_FOR_WIDTH;
}

static void
tally_pair_measure (GtkWidget *widget,
                    GtkOrientation orientation,
                    int for_size,
                    int *minimum,
                    int *natural,
                    int *minimum_baseline,
                    int *natural_baseline)
{
  TallyPair *self = TALLY_PAIR (widget);
  GtkWidget *children[2] = { gtk_widget_get_first_child (widget),
                             gtk_widget_get_last_child (widget) };
  int sizes[2];
  gboolean stacked;

  if (orientation == GTK_ORIENTATION_HORIZONTAL)
    {
      for (int i = 0; i < 2; i++)
        gtk_widget_measure (children[i], orientation, -1, &sizes[i], NULL, NULL, NULL);
      *minimum = *natural = MAX (sizes[0], sizes[1]);
      return;
    }

  /* No height may be less than the one that is given for an unknown width. */
  stacked = divide (self, for_size, children, sizes) && for_size >= 0;
  for (int i = 0; i < 2; i++)
    sizes[i] = get_height (children[i], sizes[i]);

  *minimum = *natural = stacked && sizes[0] > 0 && sizes[1] > 0
                            ? sizes[0] + self->spacing_px + sizes[1]
                            : MAX (sizes[0], sizes[1]);
}

static void
tally_pair_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  TallyPair *self = TALLY_PAIR (widget);
  GtkWidget *children[2];
  int widths[2];
  gboolean stacked = divide (self, width, children, widths);
  int offset = 0;

  for (int place = 0; place < 2; place++)
    {
      int i = stacked && self->second_on_top ? 1 - place : place;
      GtkAllocation box = { offset, 0, widths[i], height };

      if (!gtk_widget_get_visible (children[i]))
        continue;

      if (stacked)
        box = (GtkAllocation){ 0, offset, width, get_height (children[i], width) };
      gtk_widget_size_allocate (children[i], &box, -1);
      offset += (stacked ? box.height : box.width) + self->spacing_px;
    }
}

static void
tally_pair_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  TallyPair *self = TALLY_PAIR (object);

  if (id == PROP_FOLD_WIDTH)
    self->fold_width_px = g_value_get_int (value);
  else if (id == PROP_SPACING)
    self->spacing_px = g_value_get_int (value);
  else
    self->share = g_value_get_double (value);

  gtk_widget_queue_resize (GTK_WIDGET (self));
}

static void
tally_pair_dispose (GObject *object)
{
  TallyPair *self = TALLY_PAIR (object);

  while (gtk_widget_get_first_child (GTK_WIDGET (self)) != NULL)
    gtk_widget_unparent (gtk_widget_get_first_child (GTK_WIDGET (self)));

  G_OBJECT_CLASS (tally_pair_parent_class)->dispose (object);
}

static void
tally_pair_class_init (TallyPairClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tally_pair_dispose;

  G_OBJECT_CLASS (klass)->set_property = tally_pair_set_property;
  widget_class->get_request_mode = tally_pair_get_request_mode;
  widget_class->measure = tally_pair_measure;
  widget_class->size_allocate = tally_pair_size_allocate;

  g_object_class_install_property (G_OBJECT_CLASS (klass), PROP_FOLD_WIDTH,
                                   g_param_spec_int ("fold-width", NULL, NULL, 0, G_MAXINT, 0,
                                                     G_PARAM_WRITABLE | G_PARAM_STATIC_STRINGS));
  g_object_class_install_property (G_OBJECT_CLASS (klass), PROP_SPACING,
                                   g_param_spec_int ("spacing", NULL, NULL, 0, G_MAXINT, 0,
                                                     G_PARAM_WRITABLE | G_PARAM_STATIC_STRINGS));
  g_object_class_install_property (G_OBJECT_CLASS (klass), PROP_SHARE,
                                   g_param_spec_double ("share", NULL, NULL, 0, 1, 0.5,
                                                        G_PARAM_WRITABLE | G_PARAM_STATIC_STRINGS));
}

static void
tally_pair_init (TallyPair *self)
{
  self->share = 0.5;
}

void
tally_pair_set_second_on_top (TallyPair *self, gboolean second_on_top)
{
  self->second_on_top = second_on_top;
  gtk_widget_queue_allocate (GTK_WIDGET (self));
}
