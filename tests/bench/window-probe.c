/* Preloaded into a GTK program, to time its frames and its main loop from within.
 *
 * It reads one command a line from standard input, and answers with a line of two times in
 * milliseconds: by the clock, and of the main thread's CPU. The first line comes unasked, with the
 * first frame: the monotonic clock then, and the CPU time so far.
 *
 *   history       shows the history
 *   search TEXT   puts the text into its search field
 *   open          opens its first chat; the time until a frame has the last chart in view
 *   ask TEXT      sends a question
 *   attach PATH   attaches a file
 *   tests         shows the Tests page
 *   grid          opens its run "bench"; the time until the next frame of that page
 *   scroll        moves its grid on by half a page; the same time
 *   stall         the longest pass of the main loop since the command before */

#include "config.h"

#include <glib-unix.h>
#include <gtk/gtk.h>
#include <stdio.h>

typedef struct
{
  double clock_ms;
  double cpu_ms;
} Times;

static Times woken, longest, opening;
static gboolean has_started, is_opening;
static GdkSurface *rendered;
static GtkWidget *window;
/* The surface whose next frame is waited for, if any. */
static GdkSurface *awaited;

static Times
since (Times start)
{
  struct timespec cpu;

  clock_gettime (CLOCK_THREAD_CPUTIME_ID, &cpu);

  return (Times){ (double) g_get_monotonic_time () / 1e3 - start.clock_ms,
                  (double) cpu.tv_sec * 1e3 + (double) cpu.tv_nsec / 1e6 - start.cpu_ms };
}

static Times
now (void)
{
  return since ((Times){ 0 });
}

static void
report (Times times)
{
  g_print ("%.1f %.1f\n", times.clock_ms, times.cpu_ms);
}

static int
timed_poll (GPollFD *fds, guint n_fds, int timeout)
{
  Times pass = since (woken);
  int n_ready = g_poll (fds, n_fds, timeout);

  longest = (Times){ MAX (longest.clock_ms, pass.clock_ms), MAX (longest.cpu_ms, pass.cpu_ms) };
  woken = now ();

  return n_ready;
}

static GtkWidget *
find_last (GtkWidget *widget, const char *type_name)
{
  GtkWidget *found = NULL;

  if (g_type_is_a (G_OBJECT_TYPE (widget), g_type_from_name (type_name)))
    return widget;

  for (GtkWidget *child = gtk_widget_get_last_child (widget); child != NULL && found == NULL;
       child = gtk_widget_get_prev_sibling (child))
    found = find_last (child, type_name);

  return found;
}

/* A chart can be clicked once it is decoded. */
static gboolean
shows_last_chart (void)
{
  GtkWidget *chart = find_last (window, "TallyChartPicture");
  graphene_rect_t bounds;

  return chart != NULL && gtk_widget_is_sensitive (chart)
         && gtk_widget_compute_bounds (chart, window, &bounds) && bounds.size.height > 0
         && bounds.origin.y < (float) gtk_widget_get_height (window);
}

static gboolean
render_cb (GSignalInvocationHint *hint, guint n_values, const GValue *values, gpointer user_data)
{
  GdkSurface *surface = g_value_get_object (values);

  if (window == NULL)
    window = GTK_WIDGET (gtk_native_get_for_surface (surface));
  if (surface == awaited || surface == gtk_native_get_surface (GTK_NATIVE (window)))
    rendered = surface;

  return TRUE;
}

static gboolean
painted_cb (GSignalInvocationHint *hint, guint n_values, const GValue *values, gpointer user_data)
{
  GdkSurface *surface = g_steal_pointer (&rendered);

  if (surface == NULL)
    return TRUE;

  if (surface == awaited)
    {
      report (since (opening));
      awaited = NULL;
    }

  if (!has_started)
    report (now ());
  has_started = TRUE;

  if (is_opening && shows_last_chart ())
    {
      report (since (opening));
      is_opening = FALSE;
    }

  return TRUE;
}

static GtkWidget *
find_in_dialog (const char *type)
{
  GListModel *windows = gtk_window_get_toplevels ();
  g_autoptr (GtkWidget) dialog =
      g_list_model_get_item (windows, g_list_model_get_n_items (windows) - 1);

  return find_last (dialog, type);
}

static void
open_first_chat (void)
{
  is_opening = TRUE;
  opening = now ();
  gtk_widget_activate (find_in_dialog ("GtkListBoxRow"));
}

static GtkWidget *
await_frame_of (const char *type)
{
  GtkWidget *widget = find_in_dialog (type);

  awaited = gtk_native_get_surface (gtk_widget_get_native (widget));
  opening = now ();
  gtk_widget_queue_draw (widget);

  return widget;
}

/* From the end it goes back to the top. */
static void
scroll_grid (void)
{
  GtkAdjustment *place =
      gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (await_frame_of ("GtkListView")));
  double page = gtk_adjustment_get_page_size (place);
  double value = gtk_adjustment_get_value (place);

  gtk_adjustment_set_value (place,
                            value + page < gtk_adjustment_get_upper (place) ? value + page / 2 : 0);
}

static void
attach (const char *path)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);

  g_application_open (g_application_get_default (), &file, 1, "");
}

static gboolean
command_cb (int fd, GIOCondition condition, gpointer user_data)
{
  Times stall = longest;
  char line[4096];

  if (fgets (line, sizeof line, stdin) == NULL)
    return G_SOURCE_REMOVE;

  g_strchomp (line);
  longest = (Times){ 0 };
  if (g_str_equal (line, "history"))
    gtk_widget_activate_action (window, "win.show-history", NULL);
  else if (g_str_has_prefix (line, "search "))
    gtk_editable_set_text (GTK_EDITABLE (find_in_dialog ("GtkSearchEntry")),
                           line + strlen ("search "));
  else if (g_str_equal (line, "open"))
    open_first_chat ();
  else if (g_str_has_prefix (line, "ask "))
    gtk_widget_activate_action (find_last (window, "TallyChatView"), "chat.ask", "s",
                                line + strlen ("ask "));
  else if (g_str_has_prefix (line, "attach "))
    attach (line + strlen ("attach "));
  else if (g_str_equal (line, "tests"))
    gtk_widget_activate_action (window, "win.tests", NULL);
  else if (g_str_equal (line, "grid"))
    gtk_widget_activate_action (await_frame_of ("TallyTestsPage"), "tests.open", "s", "bench");
  else if (g_str_equal (line, "scroll"))
    scroll_grid ();

  if (!is_opening && awaited == NULL)
    report (stall);

  return G_SOURCE_CONTINUE;
}

static void
watch (GType type, const char *signal, GSignalEmissionHook hook)
{
  g_type_class_ref (type);
  g_signal_add_emission_hook (g_signal_lookup (signal, type), 0, hook, NULL, NULL);
}

__attribute__ ((constructor)) static void
start_probe (void)
{
  /* The program's children are not to be probed. */
  g_unsetenv ("LD_PRELOAD");

  woken = now ();
  watch (GDK_TYPE_SURFACE, "render", render_cb);
  watch (GDK_TYPE_FRAME_CLOCK, "after-paint", painted_cb);
  g_main_context_set_poll_func (NULL, timed_poll);
  g_unix_fd_add (STDIN_FILENO, G_IO_IN, command_cb, NULL);
}
