#pragma once

#include "base/tally-files.h"

#include <adwaita.h>

#define TALLY_ACTIONS_TEMPLATE(stem) TALLY_RESOURCE_PATH "/actions/" stem ".ui"

/* A dialog around a scrolling form. Its properties can only be set:
 *
 *   form (a widget), accept-label (without one there is only Close, and with "" Cancel),
 *   discard-heading (with one, it asks before closing a form that was changed)
 *
 * "accepted" is emitted for its main button, and for the action form.accept. */
#define TALLY_TYPE_FORM (tally_form_get_type ())
G_DECLARE_DERIVABLE_TYPE (TallyForm, tally_form, TALLY, FORM, AdwWindow)

struct _TallyFormClass
{
  AdwWindowClass parent_class;

  void (*accepted) (TallyForm *self);
};

/* Over the window of `widget`. What its controls hold now counts as unchanged. `focus` may be NULL
 * for Cancel. */
void tally_form_present (TallyForm *self, GtkWidget *widget, GtkWidget *focus);

/* Closes it without asking. */
void tally_form_finish (TallyForm *self);

/* For what belongs to no one field. "" takes it away. */
void tally_form_show_problem (TallyForm *self, const char *text);

/* These act on the form that `widget` is in. */

/* For a change that no control shows. */
void tally_form_mark_changed (GtkWidget *widget);
AdwToastOverlay *tally_form_get_toast_overlay (GtkWidget *widget);
