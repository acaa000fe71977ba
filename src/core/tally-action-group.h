#pragma once

#include "core/tally-function.h"

/* Functions that a person defined, and what carries them out. An agent holds its groups as JSON;
 * this is one of them, read and checked. No string is NULL, and none is a secret. */

#define TALLY_MAX_ACTION_GROUPS 20
/* In all the groups of an agent. Some providers take no more than 128 tools. */
#define TALLY_MAX_FUNCTIONS 100
#define TALLY_ACTION_DEFAULT_TIMEOUT_S 60
#define TALLY_ACTION_MAX_TIMEOUT_S 900

typedef enum
{
  /* {"lambda": ARN, "awsProfile": NAME} */
  TALLY_EXECUTOR_LAMBDA,
  /* {"url": URL} */
  TALLY_EXECUTOR_URL,
  /* {"mcp": {"command": PROGRAM, "args": [...], "env": {NAME: VALUE}, "secrets": [NAME]}} */
  TALLY_EXECUTOR_MCP,
} TallyExecutorKind;

typedef struct
{
  char *name, *description;
  gboolean enabled;
  guint timeout_s;

  TallyExecutorKind kind;
  /* The ARN, the URL or the program. */
  char *target;
  /* For Lambda. */
  char *profile;
  /* For MCP: the program's arguments, its variables as NAME=VALUE, and the names of further
   * variables, whose values are in the keyring. */
  GStrv arguments, environment, secrets;

  /* Of TallyFunction. */
  GPtrArray *functions;
} TallyActionGroup;

/* Enabled, and otherwise empty. */
TallyActionGroup *tally_action_group_new (TallyExecutorKind kind);
TallyActionGroup *tally_action_group_copy (const TallyActionGroup *self);
void tally_action_group_free (TallyActionGroup *self);

/* An error names the field at fault, starting with `path`. `fields` may be NULL. */
TallyActionGroup *tally_action_group_new_from_fields (JsonObject *fields,
                                                      const char *path,
                                                      GError **error);
JsonObject *tally_action_group_to_fields (const TallyActionGroup *self);

/* NULL if `target` suits that kind of executor, and otherwise translated advice. */
const char *tally_action_target_find_fault (TallyExecutorKind kind, const char *target);

/* The same for the name of an MCP server's variable. */
const char *tally_action_variable_find_fault (const char *name);

/* A sentence on how many groups and functions an agent can have. */
char *tally_action_groups_dup_limits (void);

/* An agent's whole list, as TallyActionGroup, or NULL with an error. */
GPtrArray *tally_action_groups_read (JsonArray *list, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TallyActionGroup, tally_action_group_free)
