#include "config.h"

#include "run/tally-file-places.h"

#include "core/tally-test.h"
#include "run/tally-documents.h"

#include <gio/gio.h>
#include <glib/gi18n.h>

static const struct Row
{
  TallyFilePlace place;
  /* For each step. */
  guint max_lengths[3];
} rows[] = {
  { { { "files" }, { "path", "name", "use" }, TRUE }, { TALLY_AGENT_MAX_FILES } },
  { { { "documents" }, { "path", "name" }, TRUE }, { TALLY_MAX_DOCUMENTS } },
  { { { "tests", "files" }, { "path", "name", "use", "readings" } },
    { TALLY_MAX_TESTS, TALLY_TEST_MAX_FILES } },
  { { { "tests", "earlier", "files" }, { "path", "name", "use", "readings" } },
    { TALLY_MAX_TESTS, TALLY_TEST_MAX_EARLIER, TALLY_TEST_MAX_FILES } },
};

typedef struct
{
  const struct Row *row;
  TallyFileEntryFunc replace;
  gpointer user_data;
} Walk;

static gboolean
replace_list (
    const Walk *walk, JsonObject *holder, const char *key, const char *field, GError **error)
{
  JsonArray *list = tally_json_get_array (holder, key);
  g_autoptr (JsonArray) replaced = json_array_new ();

  for (guint i = 0; i < json_array_get_length (list); i++)
    {
      g_autofree char *item = g_strdup_printf ("%s[%u]", field, i);
      JsonNode *entry = walk->replace (json_array_get_element (list, i), item, &walk->row->place,
                                       walk->user_data, error);

      if (entry == NULL)
        return FALSE;
      json_array_add_element (replaced, entry);
    }

  json_object_set_array_member (holder, key, g_steal_pointer (&replaced));
  return TRUE;
}

static gboolean
/* NOLINTNEXTLINE(misc-no-recursion) */
walk_list (const Walk *walk, JsonObject *holder, const char *path, guint depth, GError **error)
{
  const TallyFilePlace *place = &walk->row->place;
  const char *key = place->steps[depth];
  g_autofree char *field = g_strconcat (path, depth > 0 ? "." : "", key, NULL);
  JsonArray *list = tally_json_get_array (holder, key);

  if (holder == NULL || !json_object_has_member (holder, key)
      || json_object_get_null_member (holder, key))
    return TRUE;

  if (list == NULL || json_array_get_length (list) > walk->row->max_lengths[depth])
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
                   _ ("%s must be a list of at most %u items."), field,
                   walk->row->max_lengths[depth]);
      return FALSE;
    }

  if (place->steps[depth + 1] == NULL)
    return replace_list (walk, holder, key, field, error);

  for (guint i = 0; i < json_array_get_length (list); i++)
    {
      g_autofree char *item = g_strdup_printf ("%s[%u]", field, i);

      if (!walk_list (walk, tally_json_get_object_at (list, i), item, depth + 1, error))
        return FALSE;
    }

  return TRUE;
}

gboolean
tally_file_places_replace (JsonObject *fields,
                           TallyFileEntryFunc replace,
                           gpointer user_data,
                           GError **error)
{
  for (gsize i = 0; i < G_N_ELEMENTS (rows); i++)
    if (!walk_list (&(Walk){ &rows[i], replace, user_data }, fields, "", 0, error))
      return FALSE;

  return TRUE;
}
