#include "config.h"

#include "run/tally-ending.h"

#include "model/tally-model.h"
#include "run/tally-conduct.h"
#include "run/tally-remedy.h"

#include <glib/gi18n.h>

TallyEvent *
tally_ending_new_notice (const char *kind, const char *text)
{
  return tally_event_new (TALLY_EVENT_NOTICE, "s:kind", kind, "s:text", text, NULL);
}

TallyEvent *
tally_ending_new_failure (const char *text, const char *remedy)
{
  return tally_event_new (TALLY_EVENT_FAILURE, "s:text", text, "s:remedy", remedy, NULL);
}

TallyEvent *
tally_ending_new_bad_reply (const char *text, const char *remedy)
{
  return tally_event_new (TALLY_EVENT_FAILURE, "s:text", text, "s:remedy", remedy, "b:bad_reply",
                          TRUE, NULL);
}

TallyEvent *
tally_ending_new_at_step_limit (guint n_steps)
{
  g_autofree char *text = g_strdup_printf (
      ngettext ("The agent reached its limit of %u step before it finished. Its work is kept.",
                "The agent reached its limit of %u steps before it finished. Its work is kept.",
                n_steps),
      n_steps);

  return tally_ending_new_notice (TALLY_NOTICE_STEP_LIMIT, text);
}

TallyEvent *
tally_ending_new_for_error (TallyConversation *conversation,
                            const GError *error,
                            GCancellable *cancellable)
{
  g_autofree char *text = NULL;

  if (g_cancellable_is_cancelled (cancellable))
    return tally_ending_new_notice (TALLY_NOTICE_STOPPED,
                                    _ ("Stopped before the answer was finished."));
  if (g_error_matches (error, TALLY_MODEL_ERROR, TALLY_MODEL_ERROR_RUNAWAY))
    return tally_ending_new_notice (TALLY_NOTICE_REPEATING, error->message);

  /* No server tells beforehand whether its model can see, and each refuses in its own words. */
  if (tally_conduct_sees_picture (conversation)
      && (g_error_matches (error, TALLY_MODEL_ERROR, TALLY_MODEL_ERROR_REFUSED)
          || g_error_matches (error, TALLY_MODEL_ERROR, TALLY_MODEL_ERROR_TRANSIENT)))
    text = g_strjoin ("\n", error->message,
                      _ ("If this model cannot see pictures, remove the picture and try again."),
                      NULL);

  return tally_ending_new_failure (text != NULL ? text : error->message, tally_get_remedy (error));
}
