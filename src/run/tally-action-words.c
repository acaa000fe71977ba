#include "config.h"

#include "run/tally-action-words.h"

#include <glib/gi18n.h>
#include <unicode/uchar.h>

#define OPENING_BRACKET 0x27E8
#define SHELL_SPECIALS " \t\r\n'\"\\#$`;&|<>()*?"

static gboolean
is_plain (gunichar c)
{
  UCharDirection direction = u_charDirection ((UChar32) c);

  return c == ' '
         || (g_unichar_isgraph (c) && !g_unichar_isspace (c) && c != OPENING_BRACKET
             && !u_hasBinaryProperty ((UChar32) c, UCHAR_DEFAULT_IGNORABLE_CODE_POINT)
             && direction != U_RIGHT_TO_LEFT && direction != U_RIGHT_TO_LEFT_ARABIC
             && direction != U_ARABIC_NUMBER);
}

char *
tally_action_words_reveal (const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);
  GString *shown = g_string_new (NULL);

  for (const char *p = valid; *p != '\0'; p = g_utf8_next_char (p))
    if (is_plain (g_utf8_get_char (p)))
      g_string_append_unichar (shown, g_utf8_get_char (p));
    else
      g_string_append_printf (shown, "⟨U+%04X⟩", g_utf8_get_char (p));

  return g_string_free (shown, FALSE);
}

static void
append_word (GString *line, const char *word)
{
  g_autofree char *quoted = g_shell_quote (word);

  g_string_append (line, *word == '\0' || strpbrk (word, SHELL_SPECIALS) != NULL ? quoted : word);
}

char *
tally_action_words_dup_command (const TallyActionGroup *group)
{
  GString *line = g_string_new (NULL);

  append_word (line, group->target);
  for (char **word = group->arguments; *word != NULL; word++)
    append_word (g_string_append_c (line, ' '), *word);

  return g_string_free (line, FALSE);
}

const char *
tally_action_words_name_kind (TallyExecutorKind kind)
{
  return kind == TALLY_EXECUTOR_MCP ? _ ("MCP server")
                                    : (kind == TALLY_EXECUTOR_URL ? "URL" : "Lambda");
}

const char *
tally_action_words_name_type (TallyParameterType type)
{
  static const char *const names[] = {
    [TALLY_PARAMETER_STRING] = N_ ("Text"),          [TALLY_PARAMETER_NUMBER] = N_ ("Number"),
    [TALLY_PARAMETER_INTEGER] = N_ ("Whole number"), [TALLY_PARAMETER_BOOLEAN] = N_ ("Yes or no"),
    [TALLY_PARAMETER_ARRAY] = N_ ("List"),
  };

  return _ (names[type]);
}

const char *
tally_action_words_name_consent (const TallyFunction *function)
{
  return function->needs_consent ? _ ("Asks before each call") : _ ("Runs without asking");
}

static void
fact_free (gpointer data)
{
  TallyActionFact *fact = data;

  g_free (fact->text);
  g_free (fact);
}

static void
add_fact (GPtrArray *facts, const char *title, char *const *items)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (; *items != NULL; items++)
    {
      g_autofree char *shown = tally_action_words_reveal (*items);

      g_string_append_printf (text, "%s%s", text->len > 0 ? "\n" : "", shown);
    }

  if (text->len > 0)
    g_ptr_array_add (facts, g_memdup2 (&(TallyActionFact){ title, g_strdup (text->str) },
                                       sizeof (TallyActionFact)));
}

GPtrArray *
tally_action_words_list_facts (const TallyActionGroup *group)
{
  GPtrArray *facts = g_ptr_array_new_with_free_func (fact_free);
  g_autofree char *command = tally_action_words_dup_command (group);

  if (group->kind == TALLY_EXECUTOR_URL)
    add_fact (facts, _ ("Calls this address"), (char *[]){ group->target, NULL });
  else if (group->kind == TALLY_EXECUTOR_LAMBDA)
    {
      add_fact (facts, _ ("Calls this Lambda function with your AWS sign-in"),
                (char *[]){ group->target, NULL });
      add_fact (facts, _ ("AWS profile"), (char *[]){ group->profile, NULL });
    }
  else
    {
      add_fact (facts, _ ("Starts this program, which can do all that you can on this computer"),
                (char *[]){ command, NULL });
      add_fact (facts, _ ("Variables"), group->environment);
      add_fact (facts, _ ("Secret variables"), group->secrets);
    }

  return facts;
}

char *
tally_action_words_dup_names (const TallyActionGroup *group, gboolean needs_consent)
{
  GString *names = g_string_new (NULL);

  for (guint i = 0; i < group->functions->len; i++)
    {
      const TallyFunction *function = group->functions->pdata[i];

      if (function->needs_consent == needs_consent)
        g_string_append_printf (names, "%s%s", names->len > 0 ? ", " : "", function->name);
    }

  return g_string_free (names, names->len == 0);
}

/* A line for each line of `value`, so none if it is empty. `title` may be NULL. */
static void
add_lines (GString *text, const char *owner, const char *title, const char *value)
{
  g_auto (GStrv) lines = g_strsplit (value, "\n", -1);

  for (char **line = lines; *line != NULL; line++)
    g_string_append_printf (text, "%s%s · %s%s%s", text->len > 0 ? "\n" : "", owner, title ?: "",
                            title != NULL ? ": " : "", *line);
}

static void
describe_function (GString *text, const char *group, const TallyFunction *function)
{
  g_autofree char *owner = g_strdup_printf ("%s › %s", group, function->name);
  g_autofree char *schema =
      function->input_schema != NULL ? tally_json_to_string (function->input_schema, TRUE) : NULL;

  add_lines (text, owner, NULL, tally_action_words_name_consent (function));
  add_lines (text, owner, _ ("Description"), function->description);
  add_lines (text, owner, _ ("Parameters"), schema ?: "");

  for (guint i = 0; i < function->parameters->len; i++)
    {
      const TallyParameter *parameter = function->parameters->pdata[i];
      g_autofree char *place = g_strdup_printf ("%s › %s", owner, parameter->name);

      add_lines (text, place, parameter->required ? _ ("Required") : _ ("Optional"),
                 tally_action_words_name_type (parameter->type));
      add_lines (text, place, _ ("Description"), parameter->description);
    }
}

static void
describe_group (GString *text, const TallyActionGroup *group)
{
  g_autoptr (GPtrArray) facts = tally_action_words_list_facts (group);
  g_autofree char *limit =
      g_strdup_printf (ngettext ("%u second", "%u seconds", group->timeout_s), group->timeout_s);

  add_lines (text, group->name, NULL, group->enabled ? _ ("On") : _ ("Off"));
  add_lines (text, group->name, _ ("Description"), group->description);
  add_lines (text, group->name, _ ("Time limit"), limit);

  for (guint i = 0; i < facts->len; i++)
    {
      const TallyActionFact *fact = facts->pdata[i];

      add_lines (text, group->name,
                 i == 0 ? tally_action_words_name_kind (group->kind) : fact->title, fact->text);
    }

  for (guint i = 0; i < group->functions->len; i++)
    describe_function (text, group->name, group->functions->pdata[i]);
}

char *
tally_action_words_describe (JsonArray *list)
{
  g_autoptr (GPtrArray) groups = tally_action_groups_read (list, NULL);
  GString *text = g_string_new (NULL);

  for (guint i = 0; groups != NULL && i < groups->len; i++)
    describe_group (text, groups->pdata[i]);

  return g_string_free (text, FALSE);
}
