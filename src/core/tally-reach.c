#include "config.h"

#include "core/tally-reach.h"

#include "base/tally-text.h"
#include "core/tally-action-group.h"

#include <glib/gi18n.h>

#define MAX_NAMED_RECIPIENTS 3
#define MAX_RECIPIENT_CHARS 80

static GPtrArray *
list_groups_in_use (TallyAgent *agent)
{
  GPtrArray *groups = tally_action_groups_read (tally_agent_get_action_groups (agent), NULL);

  for (guint i = groups != NULL ? groups->len : 0; i-- > 0;)
    {
      const TallyActionGroup *group = groups->pdata[i];

      if (!group->enabled || group->functions->len == 0)
        g_ptr_array_remove_index (groups, i);
    }

  return groups != NULL ? groups : g_ptr_array_new ();
}

TallyReach
tally_reach_of (TallyAgent *agent)
{
  g_autoptr (GPtrArray) groups = list_groups_in_use (agent);
  TallyReach reach = TALLY_REACH_NONE;

  for (guint i = 0; i < groups->len; i++)
    {
      GPtrArray *functions = ((TallyActionGroup *) groups->pdata[i])->functions;

      for (guint j = 0; j < functions->len; j++)
        reach |= ((TallyFunction *) functions->pdata[j])->needs_consent ? TALLY_REACH_ASKED
                                                                        : TALLY_REACH_UNASKED;
    }

  return reach;
}

static char *
name_recipient (const TallyActionGroup *group)
{
  g_autofree char *host = NULL;

  if (group->kind == TALLY_EXECUTOR_LAMBDA)
    return g_strdup ("AWS Lambda");
  /* The program itself is often a mere launcher, such as npx. */
  if (group->kind == TALLY_EXECUTOR_MCP)
    return g_strdup_printf (_ ("the program of “%s”"), group->name);

  g_uri_split (group->target, G_URI_FLAGS_ENCODED, NULL, NULL, &host, NULL, NULL, NULL, NULL, NULL);

  return tally_text_shorten (host != NULL ? host : group->name, MAX_RECIPIENT_CHARS);
}

char *
tally_reach_dup_recipients (TallyAgent *agent)
{
  g_autoptr (GPtrArray) groups = list_groups_in_use (agent);
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GString) named = g_string_new (NULL);
  guint n_more = 0;

  for (guint i = 0; i < groups->len; i++)
    {
      char *name = name_recipient (groups->pdata[i]);

      if (!g_hash_table_add (seen, name))
        continue;

      if (g_hash_table_size (seen) > MAX_NAMED_RECIPIENTS)
        n_more++;
      else
        g_string_append_printf (named, "%s%s", named->len > 0 ? _ (", ") : "", name);
    }

  if (n_more == 0)
    return named->len > 0 ? g_strdup (named->str) : NULL;

  /* Translators: %s is a list of servers and programs. */
  return g_strdup_printf (ngettext ("%s and %u other", "%s and %u others", n_more), named->str,
                          n_more);
}
