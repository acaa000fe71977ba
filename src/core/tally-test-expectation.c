#include "config.h"

#include "core/tally-test-expectation.h"

#include "base/tally-text.h"
#include "core/tally-numerals.h"

#include <gio/gio.h>
#include <glib/gi18n.h>
#include <math.h>

#define SHOWN_CHARS 80

/* By TallyExpectationKind. */
static const char *const keys[] = {
  "number", "text", "notText", "chart", "file", "noUnsupportedNumber", "maxSteps", NULL,
};

/* `format` has a %s for the field. */
static gboolean
refuse (GError **error, const char *path, const char *key, const char *format)
{
  g_autofree char *field = g_strconcat (path, ".", key, NULL);
  g_autoptr (GString) message = g_string_new (format);

  g_string_replace (message, "%s", field, 1);
  g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA, message->str);
  return FALSE;
}

static GType
get_type_of (JsonObject *fields, const char *key)
{
  JsonNode *node = json_object_get_member (fields, key);

  return node != NULL && JSON_NODE_HOLDS_VALUE (node) ? json_node_get_value_type (node)
                                                      : G_TYPE_INVALID;
}

static gboolean
read_number (JsonObject *fields, const char *key, double *number)
{
  if (get_type_of (fields, key) != G_TYPE_INT64 && get_type_of (fields, key) != G_TYPE_DOUBLE)
    return FALSE;

  *number = json_object_get_double_member (fields, key);
  return isfinite (*number);
}

static gboolean
read_text (
    TallyExpectation *self, JsonObject *fields, const char *path, const char *key, GError **error)
{
  const char *text = tally_json_get_string (fields, key);

  g_free (self->text);
  self->text = tally_text_sanitize (text, -1);
  if (get_type_of (fields, key) == G_TYPE_STRING
      && (self->kind == TALLY_EXPECT_NUMBER || !tally_text_is_blank (self->text))
      && g_utf8_strlen (self->text, -1) <= TALLY_EXPECT_MAX_CHARS)
    return TRUE;

  g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
               _ ("%s.%s must be text of 1 to %d characters."), path, key, TALLY_EXPECT_MAX_CHARS);
  return FALSE;
}

static gboolean
read_value (TallyExpectation *self, JsonObject *fields, const char *path, GError **error)
{
  const char *key = keys[self->kind];

  switch (self->kind)
    {
    case TALLY_EXPECT_NUMBER:
      if (!read_number (fields, key, &self->number))
        return refuse (error, path, key, _ ("%s must be a number."));
      if (json_object_has_member (fields, "tolerance")
          && (!read_number (fields, "tolerance", &self->tolerance) || self->tolerance < 0))
        return refuse (error, path, "tolerance", _ ("%s must be a number, 0 or more."));
      self->percent = tally_json_get_boolean (fields, "percent");
      if (json_object_has_member (fields, "percent")
          && get_type_of (fields, "percent") != G_TYPE_BOOLEAN)
        return refuse (error, path, "percent", _ ("%s must be true or false."));
      return !json_object_has_member (fields, "label")
             || read_text (self, fields, path, "label", error);

    case TALLY_EXPECT_TEXT:
    case TALLY_EXPECT_NO_TEXT:
      return read_text (self, fields, path, key, error);

    case TALLY_EXPECT_FILE:
      if (get_type_of (fields, key) == G_TYPE_STRING)
        return read_text (self, fields, path, key, error);
      return tally_json_get_boolean (fields, key)
             || refuse (error, path, key, _ ("%s must be true, or the name of a file."));

    case TALLY_EXPECT_STEPS:
      if (read_number (fields, key, &self->number) && self->number == floor (self->number)
          && self->number >= 0 && self->number <= TALLY_EXPECT_MAX_STEPS)
        return TRUE;
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
                   _ ("%s.%s must be a whole number from 0 to %d."), path, key,
                   TALLY_EXPECT_MAX_STEPS);
      return FALSE;

    default:
      return tally_json_get_boolean (fields, key)
             || refuse (error, path, key, _ ("%s must be true."));
    }
}

/* A misspelt field that was passed over would make a test that checks less than it seems to. */
static gboolean
check_members (TallyExpectationKind kind, JsonObject *fields, const char *path, GError **error)
{
  g_autoptr (GList) names = json_object_get_members (fields);

  for (GList *link = names; link != NULL; link = link->next)
    if (!g_str_equal (link->data, keys[kind])
        && !(kind == TALLY_EXPECT_NUMBER
             && g_strv_contains ((const char *const[]){ "tolerance", "percent", "label", NULL },
                                 link->data)))
      {
        g_autofree char *name = tally_text_shorten (link->data, SHOWN_CHARS);

        g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA, _ ("%s.%s does not go with “%s”."),
                     path, name, keys[kind]);
        return FALSE;
      }

  return TRUE;
}

TallyExpectation *
tally_expectation_new (TallyExpectationKind kind, double number, double tolerance, const char *text)
{
  TallyExpectation *self = g_new (TallyExpectation, 1);

  *self = (TallyExpectation){ kind, number, tolerance, g_strdup (text != NULL ? text : "") };
  return self;
}

TallyExpectation *
tally_expectation_copy (const TallyExpectation *self)
{
  TallyExpectation *copy = g_memdup2 (self, sizeof *self);

  copy->text = g_strdup (self->text);
  return copy;
}

void
tally_expectation_free (TallyExpectation *self)
{
  g_free (self->text);
  g_free (self);
}

GPtrArray *
tally_expectations_new (void)
{
  return g_ptr_array_new_with_free_func ((GDestroyNotify) tally_expectation_free);
}

TallyExpectation *
tally_expectation_new_from_fields (JsonObject *fields, const char *path, GError **error)
{
  g_autofree char *known = NULL;

  for (guint kind = 0; fields != NULL && keys[kind] != NULL; kind++)
    if (json_object_has_member (fields, keys[kind]))
      {
        g_autoptr (TallyExpectation) self = tally_expectation_new (kind, 0, 0, NULL);

        return check_members (kind, fields, path, error) && read_value (self, fields, path, error)
                   ? g_steal_pointer (&self)
                   : NULL;
      }

  known = g_strjoinv (", ", (GStrv) keys);
  g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
               _ ("%s must be an object with one of: %s."), path, known);
  return NULL;
}

JsonObject *
tally_expectation_to_fields (const TallyExpectation *self)
{
  JsonObject *fields = json_object_new ();
  const char *key = keys[self->kind];

  if (self->kind == TALLY_EXPECT_NUMBER)
    {
      json_object_set_double_member (fields, key, self->number);
      if (self->tolerance != 0)
        json_object_set_double_member (fields, "tolerance", self->tolerance);
      if (self->percent)
        json_object_set_boolean_member (fields, "percent", TRUE);
      if (*self->text != '\0')
        json_object_set_string_member (fields, "label", self->text);
    }
  else if (self->kind == TALLY_EXPECT_STEPS)
    json_object_set_int_member (fields, key,
                                (gint64) CLAMP (self->number, -1, TALLY_EXPECT_MAX_STEPS + 1));
  else if (self->kind == TALLY_EXPECT_TEXT || self->kind == TALLY_EXPECT_NO_TEXT
           || (self->kind == TALLY_EXPECT_FILE && *self->text != '\0'))
    json_object_set_string_member (fields, key, self->text);
  else
    json_object_set_boolean_member (fields, key, TRUE);

  return fields;
}

char *
tally_expectation_dup_range (const TallyExpectation *self)
{
  g_autofree char *number = tally_expectation_format_number (self->number);
  g_autofree char *tolerance = tally_expectation_format_number (self->tolerance);

  return g_strconcat (number, self->percent ? "%" : "", self->tolerance > 0 ? " ± " : NULL,
                      tolerance, NULL);
}

char *
tally_expectation_describe (const TallyExpectation *self)
{
  g_autofree char *number = tally_expectation_dup_range (self);
  g_autofree char *text = tally_text_shorten (self->text, SHOWN_CHARS);

  switch (self->kind)
    {
    case TALLY_EXPECT_NUMBER:
      return g_strdup_printf (_ ("The number %s"), number);
    case TALLY_EXPECT_TEXT:
      return g_strdup_printf (_ ("Says “%s”"), text);
    case TALLY_EXPECT_NO_TEXT:
      return g_strdup_printf (_ ("Does not say “%s”"), text);
    case TALLY_EXPECT_CHART:
      return g_strdup (_ ("A chart with no warning"));
    case TALLY_EXPECT_FILE:
      return *text != '\0' ? g_strdup_printf (_ ("Makes the file “%s”"), text)
                           : g_strdup (_ ("Makes a file"));
    case TALLY_EXPECT_SUPPORTED:
      return g_strdup (_ ("No unsupported number"));
    default:
      return g_strdup_printf (
          ngettext ("At most %s step", "At most %s steps", (guint) self->number), number);
    }
}

char *
tally_expectation_format_number (double number)
{
  char digits[G_ASCII_DTOSTR_BUF_SIZE];
  GString *text = g_string_new (g_ascii_formatd (digits, sizeof digits, "%.15g", number + 0.0));
  gssize first = number < 0;

  for (gssize i = first + (gssize) strspn (digits + first, "0123456789") - 3; i > first; i -= 3)
    g_string_insert_c (text, i, ',');

  return g_string_free (text, FALSE);
}

gboolean
tally_expectation_parse_number (const char *text, double *number)
{
  g_autofree char *folded = g_utf8_normalize (text, -1, G_NORMALIZE_NFKC);
  const char *start = folded != NULL ? g_strstrip (folded) : "";
  gboolean has_triangle = g_str_has_prefix (start, "▲") || g_str_has_prefix (start, "△");
  TallyNumeral numeral;

  if (has_triangle)
    start = g_utf8_next_char (start);
  if (!tally_numeral_find (start, start, TALLY_WRITING_PROSE, &numeral) || numeral.start != start
      || *numeral.end != '\0')
    return FALSE;

  *number = numeral.readings[0].value * (has_triangle || numeral.sign < 0 ? -1 : 1);
  return TRUE;
}
