#include "config.h"

#include "core/tally-attachment-order.h"

gboolean
tally_attachment_is_agents (TallyEvent *attachment)
{
  return !tally_event_has (attachment, TALLY_AGENT_FILE_FIELD, "");
}

gboolean
tally_attachment_goes_before (TallyEvent *attachment, TallyEvent *earlier)
{
  /* An analysis that is run again brings its files in the order that its steps need. */
  return tally_attachment_is_agents (attachment) && !tally_attachment_is_agents (earlier)
         && !json_object_has_member (tally_event_get_fields (attachment), "former_names");
}
