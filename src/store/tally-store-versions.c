#include "config.h"

#include "store/tally-store-versions.h"

#include "base/tally-text.h"
#include "store/tally-store-private.h"

#include <glib/gi18n.h>

static void
version_free (gpointer data)
{
  TallyVersion *version = data;

  g_free (version->note);
  g_object_unref (version->agent);
  g_free (version);
}

static void
alias_free (gpointer data)
{
  TallyAlias *alias = data;

  g_free (alias->name);
  g_free (alias);
}

static gboolean
read_number_cb (sqlite3_stmt *row, gpointer number, GError **error)
{
  *(guint *) number = sqlite3_column_int (row, 0);
  return TRUE;
}

static gboolean
read_version_cb (sqlite3_stmt *row, gpointer versions, GError **error)
{
  TallyAgent *agent = tally_agent_new_from_json (tally_row_get_text (row, 3), error);
  TallyVersion *version;

  if (agent == NULL)
    return FALSE;

  version = g_new (TallyVersion, 1);
  version->number = sqlite3_column_int (row, 0);
  version->note = g_strdup (tally_row_get_text (row, 1));
  version->published_us = sqlite3_column_int64 (row, 2);
  version->agent = agent;
  tally_agent_set_version (agent, version->number, NULL);
  g_ptr_array_add (versions, version);

  return TRUE;
}

static gboolean
read_alias_cb (sqlite3_stmt *row, gpointer aliases, GError **error)
{
  TallyAlias *alias = g_new (TallyAlias, 1);

  alias->name = g_strdup (tally_row_get_text (row, 0));
  alias->number = sqlite3_column_int (row, 1);
  g_ptr_array_add (aliases, alias);

  return TRUE;
}

/* For a statement that returns the number of the version that it wrote, if it wrote any. */
static gboolean
check_written (TallyStore *self, guint number, GError **error)
{
  if (number > 0)
    tally_store_queue_sync (self);
  else
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                         _ ("This agent or version no longer exists."));

  return number > 0;
}

guint
tally_store_publish_version (
    TallyStore *self, const char *agent_id, TallyAgent *agent, const char *note, GError **error)
{
  g_autofree char *text = tally_agent_to_json (agent);
  g_autofree char *clean_note = g_strstrip (tally_text_sanitize (note, -1));
  guint number = 0;

  /* One statement, so that two processes cannot take the same number. */
  if (!tally_database_query (
          tally_store_get_database (self), read_number_cb, &number, error,
          "INSERT INTO versions SELECT id,"
          " (SELECT coalesce (max (number), 0) + 1 FROM versions WHERE agent_id = ?1), ?2, ?3, ?4"
          " FROM agents WHERE id = ?1 RETURNING number",
          "ssis", agent_id, clean_note, g_get_real_time (), text))
    return 0;

  return check_written (self, number, error) ? number : 0;
}

GPtrArray *
tally_store_list_versions (TallyStore *self, const char *agent_id, GError **error)
{
  g_autoptr (GPtrArray) versions = g_ptr_array_new_with_free_func (version_free);

  if (!tally_database_query (tally_store_get_database (self), read_version_cb, versions, error,
                             "SELECT number, note, published_us, agent FROM versions"
                             " WHERE agent_id = ? ORDER BY number DESC",
                             "s", agent_id))
    return NULL;

  return g_steal_pointer (&versions);
}

GPtrArray *
tally_store_list_aliases (TallyStore *self, const char *agent_id, GError **error)
{
  g_autoptr (GPtrArray) aliases = g_ptr_array_new_with_free_func (alias_free);

  if (!tally_database_query (
          tally_store_get_database (self), read_alias_cb, aliases, error,
          "SELECT name, number FROM aliases WHERE agent_id = ? ORDER BY name COLLATE NOCASE", "s",
          agent_id))
    return NULL;

  return g_steal_pointer (&aliases);
}

/* As it is stored, if it is. SQLite itself knows the letter case of ASCII alone. */
static char *
dup_stored_name (TallyStore *self, const char *agent_id, const char *name, GError **error)
{
  g_autoptr (GPtrArray) aliases = tally_store_list_aliases (self, agent_id, error);
  TallyAlias *alias;

  if (aliases == NULL)
    return NULL;

  alias = tally_aliases_find (aliases, name);
  return g_strdup (alias != NULL ? alias->name : name);
}

gboolean
tally_store_set_alias (
    TallyStore *self, const char *agent_id, const char *name, guint number, GError **error)
{
  g_autofree char *stored = NULL;
  guint written = 0;

  if (!tally_alias_check_name (name, error))
    return FALSE;

  stored = dup_stored_name (self, agent_id, name, error);
  return stored != NULL
         && tally_database_query (tally_store_get_database (self), read_number_cb, &written, error,
                                  "REPLACE INTO aliases SELECT agent_id, ?, number FROM versions"
                                  " WHERE agent_id = ? AND number = ? RETURNING number",
                                  "ssi", stored, agent_id, (gint64) number)
         && check_written (self, written, error);
}

gboolean
tally_store_remove_alias (TallyStore *self, const char *agent_id, const char *name, GError **error)
{
  g_autofree char *stored = dup_stored_name (self, agent_id, name, error);

  return stored != NULL
         && tally_database_run (tally_store_get_database (self), error,
                                "DELETE FROM aliases WHERE agent_id = ? AND name = ?", "ss",
                                agent_id, stored);
}

gboolean
tally_alias_check_name (const char *name, GError **error)
{
  gboolean is_plain = g_utf8_validate (name, -1, NULL);
  gboolean has_letter = FALSE;

  for (const char *p = name; is_plain && *p != '\0'; p = g_utf8_next_char (p))
    {
      gunichar c = g_utf8_get_char (p);

      has_letter |= g_unichar_isalpha (c);
      is_plain = g_unichar_isalnum (c) || g_unichar_ismark (c) || c == '-' || c == '_';
    }

  if (!is_plain || g_utf8_strlen (name, -1) > TALLY_MAX_ALIAS_CHARS)
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT,
                 _ ("An alias has up to %d letters, digits, “-” and “_”, and no spaces."),
                 TALLY_MAX_ALIAS_CHARS);
  else if (!has_letter)
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT,
                         _ ("An alias needs a letter, so that it is not taken for a number."));
  else if (tally_text_equal_caseless (name, TALLY_DRAFT_NAME)
           || tally_text_equal_caseless (name, TALLY_DRAFT_ALIAS))
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT,
                 _ ("“%s” stands for the draft. Choose a different name."), name);
  else
    return TRUE;

  return FALSE;
}

TallyVersion *
tally_versions_find (GPtrArray *versions, guint number)
{
  for (guint i = 0; i < versions->len; i++)
    if (((TallyVersion *) versions->pdata[i])->number == number)
      return versions->pdata[i];

  return NULL;
}

TallyAlias *
tally_aliases_find (GPtrArray *aliases, const char *name)
{
  for (guint i = 0; i < aliases->len; i++)
    if (tally_text_equal_caseless (((TallyAlias *) aliases->pdata[i])->name, name))
      return aliases->pdata[i];

  return NULL;
}
