#include "config.h"

#include "ui/agents/tally-import-review.h"

#include "base/tally-text.h"
#include "model/tally-model.h"
#include "model/tally-presets.h"
#include "net/tally-http.h"
#include "ui/actions/tally-action-review.h"
#include "ui/actions/tally-form-rows.h"
#include "ui/tally-rows.h"

#include <glib/gi18n.h>

#define MAX_LINE_CHARS 300
#define MAX_FILE_ROWS 60

/* A group that appears with its first row. */
typedef struct
{
  AdwPreferencesPage *page;
  const char *title;
  gboolean *accepted;
  AdwPreferencesGroup *group;
} Section;

/* A file's line breaks could push what matters out of sight. */
static char *
dup_line (const char *text)
{
  g_autofree char *clean = tally_text_sanitize (text, -1);

  return tally_text_shorten (clean, MAX_LINE_CHARS);
}

static AdwActionRow *
add_row (Section *section, const char *title, const char *subtitle)
{
  g_autofree char *title_line = dup_line (title);
  g_autofree char *subtitle_line = dup_line (subtitle);
  AdwActionRow *row = tally_plain_row_new (title_line, subtitle_line);

  if (section->group == NULL)
    {
      section->group = g_object_new (ADW_TYPE_PREFERENCES_GROUP, "title", section->title, NULL);
      adw_preferences_page_add (section->page, section->group);
    }

  adw_preferences_group_add (section->group, GTK_WIDGET (row));
  return row;
}

static void
fill_agent (Section *section, const TallyAgentFile *file)
{
  g_autofree char *n_tests =
      g_strdup_printf (ngettext ("%u test", "%u tests", file->tests->len), file->tests->len);

  add_row (section, _ ("Name"), tally_agent_get_name (file->agent));
  if (!tally_text_is_blank (tally_agent_get_description (file->agent)))
    add_row (section, _ ("Description"), tally_agent_get_description (file->agent));
  if (!tally_text_is_blank (tally_agent_get_instruction (file->agent)))
    adw_action_row_set_subtitle_lines (
        add_row (section, _ ("Instructions"), tally_agent_get_instruction (file->agent)), 2);
  if (!tally_text_is_blank (tally_agent_get_documents_about (file->agent)))
    add_row (section, _ ("When to search the knowledge base"),
             tally_agent_get_documents_about (file->agent));
  add_row (section, file->tests->len > 0 ? n_tests : _ ("No tests"), "");
}

static char *
dup_destination (const TallyModelChoice *model)
{
  g_autofree char *address = g_strstrip (g_strdup (model->endpoint));
  g_autoptr (GUri) uri = tally_http_parse_url (address);
  g_auto (TallyDestination) destination = { 0 };

  tally_destination_init (&destination, model);
  if (model->provider == TALLY_PROVIDER_LOCAL)
    return g_strdup (_ ("This computer"));

  /* Without a user name, which can be made to look like another host. */
  if (uri != NULL)
    return g_uri_to_string_partial (uri,
                                    G_URI_HIDE_USERINFO | G_URI_HIDE_QUERY | G_URI_HIDE_FRAGMENT);
  if (destination.name == NULL)
    return g_strdup (_ ("None yet"));

  return *address != '\0' ? g_strdup_printf ("%s (%s)", destination.name, address)
                          : g_strdup (destination.name);
}

static void
fill_model (Section *section, const TallyAgentFile *file)
{
  const TallyModelChoice *model = tally_agent_get_model (file->agent);
  g_autofree char *title = tally_model_dup_title (model);
  g_autofree char *destination = dup_destination (model);
  g_autofree char *caution = file->names_model ? tally_agent_file_dup_caution (model) : NULL;

  add_row (section, title,
           file->names_model ? "" : _ ("The file names no model, so yours is used"));
  add_row (section, _ ("Questions and data go to"), destination);
  if (model->provider == TALLY_PROVIDER_BEDROCK && *model->profile != '\0')
    add_row (section, _ ("AWS profile"), model->profile);

  if (caution != NULL)
    {
      AdwActionRow *row = add_row (section, "", "");
      GtkWidget *icon = gtk_image_new_from_icon_name ("dialog-warning-symbolic");

      /* Whole, however long the address or path. */
      adw_preferences_row_set_title (ADW_PREFERENCES_ROW (row), caution);
      gtk_widget_add_css_class (icon, "warning");
      adw_action_row_add_prefix (row, icon);
    }
}

static char *
describe_source (const char *field, const char *size)
{
  /* Translators: in each of these, %s is the file's size. */
  if (g_str_has_prefix (field, "tests"))
    return g_strdup_printf (_ ("For tests · %s"), size);
  if (g_str_has_prefix (field, "documents"))
    return g_strdup_printf (_ ("For the knowledge base · %s"), size);

  return g_strdup_printf (_ ("For every chat · %s"), size);
}

static void
accepted_cb (GtkSwitch *toggle, GParamSpec *pspec, gboolean *accepted)
{
  *accepted = gtk_switch_get_active (toggle);
}

static void
fill_action_groups (Section *section, const TallyAgentFile *file)
{
  g_autoptr (GPtrArray) groups =
      tally_action_groups_read (tally_agent_get_action_groups (file->agent), NULL);

  for (guint i = 0; i < groups->len; i++)
    {
      const TallyActionGroup *group = groups->pdata[i];
      AdwPreferencesGroup *review = tally_action_review_new (group);
      g_autofree char *title = g_strdup_printf (_ ("Accept “%s”"), group->name);
      GtkSwitch *toggle;
      GtkWidget *row = tally_form_switch_new (title, FALSE, &toggle);

      adw_action_row_set_subtitle (ADW_ACTION_ROW (row),
                                   _ ("Otherwise it is imported switched off"));
      g_signal_connect (toggle, "notify::active", G_CALLBACK (accepted_cb), &section->accepted[i]);
      adw_preferences_group_add (review, row);
      adw_preferences_page_add (section->page, review);
    }
}

static void
fill_files (Section *section, const TallyAgentFile *file)
{
  GPtrArray *sources = tally_file_sources_list (file->sources);
  guint n_shown = MIN (sources->len, MAX_FILE_ROWS);
  guint n_others = sources->len - n_shown;
  g_autofree char *others =
      g_strdup_printf (ngettext ("%u more file", "%u more files", n_others), n_others);

  for (guint i = 0; i < n_shown; i++)
    {
      const TallyFileSource *source = sources->pdata[i];
      g_autofree char *size = g_format_size (source->size);
      g_autofree char *details = describe_source (source->field, size);

      add_row (section, source->path, details);
    }

  if (n_others > 0)
    add_row (section, others, "");
}

static void
fill_left_out (Section *section, const TallyAgentFile *file)
{
  for (guint i = 0; i < file->left_out->len; i++)
    add_row (section, file->left_out->pdata[i], "");
}

void
tally_import_review_fill (AdwPreferencesPage *page, TallyAgentFile *file)
{
  const struct
  {
    const char *title;
    void (*fill) (Section *section, const TallyAgentFile *file);
  } sections[] = {
    { "", fill_agent },          { _ ("Model"), fill_model },
    { "", fill_action_groups },  { _ ("Not carried over"), fill_left_out },
    { _ ("Files"), fill_files },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (sections); i++)
    sections[i].fill (&(Section){ page, sections[i].title, file->accepted }, file);
}
