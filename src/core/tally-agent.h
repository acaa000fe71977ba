#pragma once

#include "base/tally-json.h"
#include "core/tally-model-choice.h"

/* How the model asks for code to be run. */
typedef enum
{
  /* For an agent: whichever suits its model. For a request: there is nothing to call. */
  TALLY_CALLS_UNSET,
  /* The provider's own tool calls. */
  TALLY_CALLS_NATIVE,
  /* Python in a Markdown fence, which small models write better than Python inside JSON. */
  TALLY_CALLS_FENCED,
} TallyCallStyle;

#define TALLY_TYPE_CALL_STYLE (tally_call_style_get_type ())
GType tally_call_style_get_type (void);

/* An agent's settings, as read-write properties that forms can bind to:
 *
 *   name, description, instruction (strings), model (TallyModelChoice), code-interpreter (boolean),
 *   user-input (boolean: it may ask the user a question), call-style (TallyCallStyle),
 *   max-steps, step-timeout (seconds), memory (MB) (unsigned, with their ranges in the GParamSpec),
 *   files (a JsonArray of assets, which every conversation gets),
 *   action-groups (a JsonArray that tally_action_groups_read() takes),
 *   documents (a JsonArray of assets: the knowledge base), documents-about (when to search them)
 *
 * Copies share their JsonArrays, so set a new one and never change one in place.
 */
#define TALLY_TYPE_AGENT (tally_agent_get_type ())
G_DECLARE_FINAL_TYPE (TallyAgent, tally_agent, TALLY, AGENT, GObject)

TallyAgent *tally_agent_new (const char *name);
TallyAgent *tally_agent_copy (TallyAgent *self);
gboolean tally_agent_equal (TallyAgent *a, TallyAgent *b);

/* The fields of the agent file, as they are stored: with assets where the file has paths. An error
 * names the field at fault. */
TallyAgent *tally_agent_new_from_fields (JsonObject *file, GError **error);
TallyAgent *tally_agent_new_from_json (const char *text, GError **error);
JsonObject *tally_agent_to_fields (TallyAgent *self);
char *tally_agent_to_json (TallyAgent *self);

/* The published version that this is, or 0 for a draft, and the alias that it was asked for by, or
 * "". A copy keeps both. They are no settings, so they are neither stored nor compared. */
void tally_agent_set_version (TallyAgent *self, guint version, const char *alias);
guint tally_agent_get_version (TallyAgent *self);
const char *tally_agent_get_alias (TallyAgent *self);

/* Sets one of the unsigned properties; an error gives its range and calls it `label`. */
gboolean tally_agent_set_limit (
    TallyAgent *self, const char *property, gint64 value, const char *label, GError **error);

/* The same for an enumeration, by the name that the agent file uses. */
gboolean tally_agent_set_option (
    TallyAgent *self, const char *property, const char *value, const char *label, GError **error);

const char *tally_agent_get_name (TallyAgent *self);
const char *tally_agent_get_description (TallyAgent *self);
const char *tally_agent_get_instruction (TallyAgent *self);
const TallyModelChoice *tally_agent_get_model (TallyAgent *self);
gboolean tally_agent_get_code_interpreter (TallyAgent *self);
gboolean tally_agent_get_user_input (TallyAgent *self);
TallyCallStyle tally_agent_get_call_style (TallyAgent *self);
guint tally_agent_get_max_steps (TallyAgent *self);
guint tally_agent_get_step_timeout_s (TallyAgent *self);
guint tally_agent_get_memory_mb (TallyAgent *self);
JsonArray *tally_agent_get_files (TallyAgent *self);
JsonArray *tally_agent_get_action_groups (TallyAgent *self);
JsonArray *tally_agent_get_documents (TallyAgent *self);
const char *tally_agent_get_documents_about (TallyAgent *self);
