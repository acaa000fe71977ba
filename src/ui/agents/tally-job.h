#pragma once

#include "base/tally-watch.h"

#include <adwaita.h>

/* Blocking work in a thread. If it takes a while, a dialog shows its progress and offers Cancel. */
typedef struct
{
  const char *heading;
  gboolean (*work) (gpointer data, const TallyWatch *watch, GError **error);
  /* `error` is NULL on success. It is not called after Cancel, or once the window has closed. */
  void (*done) (GtkWindow *window, gpointer data, const GError *error);
  gpointer data;
  /* Called last, on the main thread; may be NULL. */
  GDestroyNotify free_data;
} TallyJob;

void tally_job_run (GtkWindow *window, TallyJob job);
