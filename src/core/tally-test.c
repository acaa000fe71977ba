#include "config.h"

#include "core/tally-test.h"

#include "base/tally-text.h"
#include "core/tally-asset.h"
#include "core/tally-event.h"
#include "core/tally-fields.h"

#include <gio/gio.h>
#include <glib/gi18n.h>

#define TITLE_CHARS 80
#define MAX_READINGS 100

struct _TallyTest
{
  GObject parent_instance;

  char *id;
  char *title;
  JsonObject *fields;
  GPtrArray *expectations;
};

G_DEFINE_FINAL_TYPE (TallyTest, tally_test, G_TYPE_OBJECT)

static gboolean
check_file (JsonObject *file, const char *path, GError **error)
{
  JsonArray *readings = tally_json_get_array (file, "readings");
  const char *use = tally_json_get_string (file, "use");

  if (json_object_has_member (file, "use") && !g_str_equal (use, TALLY_USE_CODE)
      && !g_str_equal (use, TALLY_USE_CHAT))
    {
      g_autofree char *field = tally_fields_dup_path (path, "use");

      g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA, _ ("%s must be one of: %s."), field,
                   TALLY_USE_CODE ", " TALLY_USE_CHAT);
      return FALSE;
    }

  if (!tally_fields_check_list (file, path, "readings", MAX_READINGS, error))
    return FALSE;

  for (guint i = 0; i < tally_json_get_length (readings); i++)
    {
      JsonObject *reading = tally_json_get_object_at (readings, i);
      g_autofree char *place = tally_fields_dup_item_path (path, "readings", i);
      g_autofree char *field = tally_fields_dup_path (place, "choices");

      if (!tally_fields_check_object (reading, place,
                                      (const char *const[]){ "sheet", "choices", NULL }, error)
          || !tally_fields_check_text (reading, place, "sheet", TALLY_TEST_MAX_NAME_CHARS, error)
          || (json_object_has_member (reading, "choices")
              && !tally_fields_check_object (tally_json_get_object (reading, "choices"), field,
                                             (const char *const[]){ "encoding", "separator",
                                                                    "header_row", "date_order",
                                                                    "decimal", "types", NULL },
                                             error)))
        return FALSE;
    }

  return TRUE;
}

static gboolean
check_turn (JsonObject *turn, const char *path, GError **error)
{
  g_autofree char *prompt_field = tally_fields_dup_path (path, "prompt");
  g_autofree char *files_field = tally_fields_dup_path (path, "files");
  JsonArray *files = tally_json_get_array (turn, "files");

  if (!tally_fields_check_text (turn, path, "prompt", TALLY_TEST_MAX_PROMPT_CHARS, error)
      || !tally_fields_check_list (turn, path, "files", TALLY_TEST_MAX_FILES, error)
      || (files != NULL
          && !tally_asset_check_list (json_object_get_member (turn, "files"), files_field, error)))
    return FALSE;

  if (tally_text_is_blank (tally_json_get_string (turn, "prompt")))
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA, _ ("%s is missing."), prompt_field);
      return FALSE;
    }

  for (guint i = 0; i < tally_json_get_length (files); i++)
    {
      g_autofree char *place = tally_fields_dup_item_path (path, "files", i);

      if (!check_file (tally_json_get_object_at (files, i), place, error))
        return FALSE;
    }

  return TRUE;
}

static gboolean
check_fields (JsonObject *fields, const char *path, GError **error)
{
  JsonArray *earlier = tally_json_get_array (fields, "earlier");

  if (!tally_fields_check_object (
          fields, path,
          (const char *const[]){ "name", "prompt", "files", "earlier", "expect", NULL }, error)
      || !tally_fields_check_text (fields, path, "name", TALLY_TEST_MAX_NAME_CHARS, error)
      || !check_turn (fields, path, error)
      || !tally_fields_check_list (fields, path, "earlier", TALLY_TEST_MAX_EARLIER, error)
      || !tally_fields_check_list (fields, path, "expect", TALLY_TEST_MAX_EXPECTATIONS, error))
    return FALSE;

  for (guint i = 0; i < tally_json_get_length (earlier); i++)
    {
      JsonObject *turn = tally_json_get_object_at (earlier, i);
      g_autofree char *place = tally_fields_dup_item_path (path, "earlier", i);

      if (!tally_fields_check_object (turn, place, (const char *const[]){ "prompt", "files", NULL },
                                      error)
          || !check_turn (turn, place, error))
        return FALSE;
    }

  return TRUE;
}

static JsonObject *
get_turn (TallyTest *self, guint turn)
{
  return tally_json_get_object_at (tally_json_get_array (self->fields, "earlier"), turn)
             ?: self->fields;
}

static void
tally_test_finalize (GObject *object)
{
  TallyTest *self = TALLY_TEST (object);

  g_free (self->id);
  g_free (self->title);
  g_clear_pointer (&self->fields, json_object_unref);
  g_ptr_array_unref (self->expectations);

  G_OBJECT_CLASS (tally_test_parent_class)->finalize (object);
}

static void
tally_test_class_init (TallyTestClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = tally_test_finalize;
}

static void
tally_test_init (TallyTest *self)
{
  self->expectations = tally_expectations_new ();
}

TallyTest *
tally_test_new_from_fields (const char *id, JsonObject *fields, const char *path, GError **error)
{
  g_autoptr (TallyTest) self = g_object_new (TALLY_TYPE_TEST, NULL);
  JsonArray *expect = tally_json_get_array (fields, "expect");

  if (!check_fields (fields, path, error))
    return NULL;

  for (guint i = 0; i < tally_json_get_length (expect); i++)
    {
      g_autofree char *place = tally_fields_dup_item_path (path, "expect", i);
      TallyExpectation *expectation =
          tally_expectation_new_from_fields (tally_json_get_object_at (expect, i), place, error);

      if (expectation == NULL)
        return NULL;
      g_ptr_array_add (self->expectations, expectation);
    }

  self->id = id != NULL ? g_strdup (id) : g_uuid_string_random ();
  self->fields = tally_json_copy (fields);
  /* A number too large for a double can be read, but not written. */
  if (self->fields == NULL)
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
                   _ ("%s holds a number that is too large."), path);
      return NULL;
    }

  self->title = tally_text_is_blank (tally_test_get_name (self))
                    ? tally_text_shorten (tally_test_get_prompt (self), TITLE_CHARS)
                    : tally_text_shorten (tally_test_get_name (self), TALLY_TEST_MAX_NAME_CHARS);

  return g_steal_pointer (&self);
}

JsonObject *
tally_test_to_fields (TallyTest *self)
{
  return tally_json_copy (self->fields);
}

TallyTest *
tally_test_edit (TallyTest *self,
                 const char *name,
                 const char *prompt,
                 JsonArray *files,
                 GPtrArray *expectations,
                 GError **error)
{
  g_autoptr (JsonObject) fields = self != NULL ? tally_test_to_fields (self) : json_object_new ();

  if (name != NULL && tally_text_is_blank (name))
    json_object_remove_member (fields, "name");
  else if (name != NULL)
    json_object_set_string_member (fields, "name", name);
  if (prompt != NULL)
    json_object_set_string_member (fields, "prompt", prompt);
  if (files != NULL)
    json_object_set_array_member (fields, "files", json_array_ref (files));
  if (expectations != NULL)
    json_object_set_array_member (fields, "expect", json_array_new ());
  for (guint i = 0; expectations != NULL && i < expectations->len; i++)
    json_array_add_object_element (tally_json_get_array (fields, "expect"),
                                   tally_expectation_to_fields (expectations->pdata[i]));

  return tally_test_new_from_fields (self != NULL ? self->id : NULL, fields, "", error);
}

gboolean
tally_test_equal (TallyTest *a, TallyTest *b)
{
  return json_object_equal (a->fields, b->fields);
}

const char *
tally_test_get_id (TallyTest *self)
{
  return self->id;
}

const char *
tally_test_get_name (TallyTest *self)
{
  return tally_json_get_string (self->fields, "name");
}

const char *
tally_test_get_title (TallyTest *self)
{
  return self->title;
}

const char *
tally_test_get_prompt (TallyTest *self)
{
  return tally_json_get_string (self->fields, "prompt");
}

GPtrArray *
tally_test_get_expectations (TallyTest *self)
{
  return self->expectations;
}

guint
tally_test_get_n_turns (TallyTest *self)
{
  return tally_json_get_length (tally_json_get_array (self->fields, "earlier")) + 1;
}

const char *
tally_test_get_turn_prompt (TallyTest *self, guint turn)
{
  return tally_json_get_string (get_turn (self, turn), "prompt");
}

JsonArray *
tally_test_get_turn_files (TallyTest *self, guint turn)
{
  return tally_json_get_array (get_turn (self, turn), "files");
}
