#pragma once

/* In place of a version or an alias, it stands for the prepared draft. */
#define TALLY_DRAFT_NAME "DRAFT"
/* Bedrock's name for the alias that runs the prepared draft. */
#define TALLY_DRAFT_ALIAS "TSTALIASID"
