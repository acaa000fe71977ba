#pragma once

#include "base/tally-json.h"

/* One function of an action group. */

#define TALLY_FUNCTION_MAX_PARAMETERS 50
#define TALLY_ACTION_MAX_NAME_CHARS 128
#define TALLY_ACTION_MAX_DESCRIPTION_CHARS 20000

/* In the order of tally_parameter_types. */
typedef enum
{
  TALLY_PARAMETER_STRING,
  TALLY_PARAMETER_NUMBER,
  TALLY_PARAMETER_INTEGER,
  TALLY_PARAMETER_BOOLEAN,
  TALLY_PARAMETER_ARRAY,
} TallyParameterType;

/* Their names in the agent file and in JSON Schema, up to a NULL. */
extern const char *const tally_parameter_types[];

/* In these structs no string is NULL. */
typedef struct
{
  char *name, *description;
  TallyParameterType type;
  gboolean required;
} TallyParameter;

typedef struct
{
  char *name, *description;
  /* The user is asked before each call. */
  gboolean needs_consent;
  /* Of TallyParameter. */
  GPtrArray *parameters;
  /* In their place, the JSON Schema that an MCP server gave; or NULL. */
  JsonObject *input_schema;
} TallyFunction;

/* It needs consent, and has no parameters. */
TallyFunction *tally_function_new (const char *name, const char *description);
TallyFunction *tally_function_copy (const TallyFunction *self);
void tally_function_free (TallyFunction *self);
void tally_function_add_parameter (TallyFunction *self,
                                   const char *name,
                                   const char *description,
                                   TallyParameterType type,
                                   gboolean required);

/* An error names the field at fault, starting with `path`. `fields` may be NULL. */
TallyFunction *tally_function_new_from_fields (JsonObject *fields,
                                               const char *path,
                                               GError **error);
JsonObject *tally_function_to_fields (const TallyFunction *self);

/* The JSON Schema of its arguments. */
JsonObject *tally_function_dup_schema (const TallyFunction *self);

/* NULL if `name` suits a group, a function or a parameter, and otherwise translated advice. */
const char *tally_action_name_find_fault (const char *name);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TallyFunction, tally_function_free)
