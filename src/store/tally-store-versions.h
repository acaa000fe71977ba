#pragma once

#include "core/tally-draft-names.h"
#include "store/tally-store.h"

/* An agent's published versions, and the aliases that point at them. A version never changes, and
 * goes only with its agent, so a number always means the same settings. */
typedef struct
{
  /* From 1. */
  guint number;
  char *note;
  gint64 published_us;
  /* tally_agent_get_version() gives the number too. */
  TallyAgent *agent;
} TallyVersion;

typedef struct
{
  char *name;
  guint number;
} TallyAlias;

#define TALLY_MAX_ALIAS_CHARS 40

/* Freezes `agent` as the next version of a stored agent. Gives its number, or 0 with an error. */
guint tally_store_publish_version (
    TallyStore *self, const char *agent_id, TallyAgent *agent, const char *note, GError **error);

/* TallyVersion, latest first. */
GPtrArray *tally_store_list_versions (TallyStore *self, const char *agent_id, GError **error);

/* TallyAlias, by name. */
GPtrArray *tally_store_list_aliases (TallyStore *self, const char *agent_id, GError **error);

/* Adds the alias, or moves the one that has this name in any letter case. */
gboolean tally_store_set_alias (
    TallyStore *self, const char *agent_id, const char *name, guint number, GError **error);
gboolean tally_store_remove_alias (TallyStore *self,
                                   const char *agent_id,
                                   const char *name,
                                   GError **error);

/* Whether an alias may be called that; the error says why not. */
gboolean tally_alias_check_name (const char *name, GError **error);

/* These search the lists above, and give NULL for no match. Names match in any letter case. */
TallyVersion *tally_versions_find (GPtrArray *versions, guint number);
TallyAlias *tally_aliases_find (GPtrArray *aliases, const char *name);
