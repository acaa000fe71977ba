#include "config.h"

#include "run/tally-changes.h"

#include "model/tally-model.h"
#include "run/tally-action-words.h"

#include <glib/gi18n.h>

typedef struct
{
  const char *title;
  const char *property;
  /* Puts a value into words, which must differ where the values do. `earlier` is what it is
   * compared with, or NULL if it is the earlier one itself. */
  char *(*describe) (const GValue *value, const GValue *earlier);
  gboolean by_line;
} Field;

static char *
describe_text (const GValue *value, const GValue *earlier)
{
  return g_value_dup_string (value);
}

static char *
describe_switch (const GValue *value, const GValue *earlier)
{
  return g_strdup (g_value_get_boolean (value) ? _ ("On") : _ ("Off"));
}

static char *
describe_count (const GValue *value, const GValue *earlier)
{
  return g_strdup_printf ("%u", g_value_get_uint (value));
}

static char *
describe_seconds (const GValue *value, const GValue *earlier)
{
  guint seconds = g_value_get_uint (value);

  return g_strdup_printf (ngettext ("%u second", "%u seconds", seconds), seconds);
}

static char *
describe_megabytes (const GValue *value, const GValue *earlier)
{
  return g_strdup_printf ("%u MB", g_value_get_uint (value));
}

static char *
describe_call_style (const GValue *value, const GValue *earlier)
{
  static const char *const names[] = {
    [TALLY_CALLS_UNSET] = N_ ("Automatic"),
    [TALLY_CALLS_NATIVE] = N_ ("Tool calls"),
    [TALLY_CALLS_FENCED] = N_ ("Code blocks"),
  };

  return g_strdup (_ (names[g_value_get_enum (value)]));
}

static const TallyModelChoice *
get_model (const GValue *value)
{
  return g_value_get_boxed (value);
}

/* Two models may share a title, as files of one name in different folders do. */
static char *
describe_model (const GValue *value, const GValue *earlier)
{
  const char *id = get_model (value)->model;
  g_autofree char *title = tally_model_dup_title (get_model (value));

  return *id == '\0' || g_str_equal (id, title) ? g_steal_pointer (&title)
                                                : g_strdup_printf ("%s (%s)", title, id);
}

static char *
describe_provider (const GValue *value, const GValue *earlier)
{
  static const char *const names[] = {
    [TALLY_PROVIDER_LOCAL] = N_ ("On this computer"),
    [TALLY_PROVIDER_OPENAI] = N_ ("On an OpenAI-compatible server"),
    [TALLY_PROVIDER_ANTHROPIC] = N_ ("At Anthropic"),
    [TALLY_PROVIDER_BEDROCK] = N_ ("At Amazon Bedrock"),
  };

  return g_strdup (_ (names[get_model (value)->provider]));
}

static char *
describe_endpoint (const GValue *value, const GValue *earlier)
{
  return g_strdup (get_model (value)->endpoint);
}

static char *
describe_profile (const GValue *value, const GValue *earlier)
{
  return g_strdup (get_model (value)->profile);
}

static char *
describe_context (const GValue *value, const GValue *earlier)
{
  guint tokens = get_model (value)->context_tokens;

  return tokens > 0 ? g_strdup_printf (ngettext ("%u token", "%u tokens", tokens), tokens)
                    : g_strdup (_ ("Automatic"));
}

static gboolean
replaces_namesake (JsonObject *file, JsonArray *earlier)
{
  for (guint i = 0; i < tally_json_get_length (earlier); i++)
    {
      JsonObject *other = tally_json_get_object_at (earlier, i);

      if (g_str_equal (tally_json_get_string (other, "name"), tally_json_get_string (file, "name")))
        return !json_object_equal (other, file);
    }

  return FALSE;
}

static char *
describe_files (const GValue *value, const GValue *earlier)
{
  JsonArray *files = g_value_get_boxed (value);
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < tally_json_get_length (files); i++)
    {
      JsonObject *file = tally_json_get_object_at (files, i);
      g_autofree char *size = g_format_size (tally_json_get_int (file, "size"));
      gboolean replaces = earlier != NULL && replaces_namesake (file, g_value_get_boxed (earlier));

      if (i > 0)
        g_string_append_c (text, '\n');
      /* Translators: a file's name and size. */
      g_string_append_printf (text, replaces ? _ ("%s (%s), a different file") : "%s (%s)",
                              tally_json_get_string (file, "name"), size);
    }

  return g_string_free (text, FALSE);
}

static char *
describe_groups (const GValue *value, const GValue *earlier)
{
  return tally_action_words_describe (g_value_get_boxed (value));
}

static const Field fields[] = {
  { N_ ("Name"), "name", describe_text },
  { N_ ("Description"), "description", describe_text },
  { N_ ("Model"), "model", describe_model },
  { N_ ("Where the model runs"), "model", describe_provider },
  { N_ ("Server address or region"), "model", describe_endpoint },
  { N_ ("AWS profile"), "model", describe_profile },
  { N_ ("How much the model can read at once"), "model", describe_context },
  { N_ ("Instructions"), "instruction", describe_text, .by_line = TRUE },
  { N_ ("Files"), "files", describe_files, .by_line = TRUE },
  { N_ ("Code Interpreter"), "code-interpreter", describe_switch },
  { N_ ("Action groups"), "action-groups", describe_groups, .by_line = TRUE },
  { N_ ("Knowledge base"), "documents", describe_files, .by_line = TRUE },
  { N_ ("When to search the knowledge base"), "documents-about", describe_text },
  { N_ ("May ask questions"), "user-input", describe_switch },
  { N_ ("How code is sent"), "call-style", describe_call_style },
  { N_ ("Step limit"), "max-steps", describe_count },
  { N_ ("Time limit"), "step-timeout", describe_seconds },
  { N_ ("Memory"), "memory", describe_megabytes },
};

static void
change_free (gpointer data)
{
  TallyChange *change = data;

  g_free (change->before);
  g_free (change->after);
  g_clear_pointer (&change->lines, g_ptr_array_unref);
  g_free (change);
}

/* NULL where they agree. */
static TallyChange *
compare_field (const Field *field, TallyAgent *before, TallyAgent *after)
{
  g_auto (GValue) earlier = G_VALUE_INIT;
  g_auto (GValue) later = G_VALUE_INIT;
  g_autofree char *old_text = NULL;
  g_autofree char *new_text = NULL;
  TallyChange *change;

  g_object_get_property (G_OBJECT (before), field->property, &earlier);
  g_object_get_property (G_OBJECT (after), field->property, &later);
  old_text = field->describe (&earlier, NULL);
  new_text = field->describe (&later, &earlier);
  if (g_str_equal (old_text, new_text))
    return NULL;

  change = g_new (TallyChange, 1);
  change->title = _ (field->title);
  change->before = g_utf8_make_valid (old_text, -1);
  change->after = g_utf8_make_valid (new_text, -1);
  change->lines = field->by_line ? tally_diff_texts (change->before, change->after) : NULL;

  return change;
}

GPtrArray *
tally_changes_list (TallyAgent *before, TallyAgent *after)
{
  GPtrArray *changes = g_ptr_array_new_with_free_func (change_free);

  for (gsize i = 0; i < G_N_ELEMENTS (fields); i++)
    {
      TallyChange *change = compare_field (&fields[i], before, after);

      if (change != NULL)
        g_ptr_array_add (changes, change);
    }

  return changes;
}
