#pragma once

#include "core/tally-event.h"

/* The last table among the attachments in force is `df`, so an agent's own files stay in front of
 * the user's, whenever they came. */

/* The field of an attachment event that says which of the agent's files it is. */
#define TALLY_AGENT_FILE_FIELD "agent_file"

gboolean tally_attachment_is_agents (TallyEvent *attachment);

/* Whether a new attachment goes in front of one that is in force. */
gboolean tally_attachment_goes_before (TallyEvent *attachment, TallyEvent *earlier);
