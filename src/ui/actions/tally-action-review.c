#include "config.h"

#include "ui/actions/tally-action-review.h"

#include "run/tally-action-words.h"
#include "ui/actions/tally-form-rows.h"
#include "ui/chat/tally-chat-widgets.h"

#include <glib/gi18n.h>

static void
add_fact (AdwPreferencesGroup *section, const char *title, const char *text)
{
  if (text != NULL)
    adw_preferences_group_add (
        section, tally_form_captioned_new (title, tally_text_label_new (text, "monospace")));
}

void
tally_action_review_add_target (AdwPreferencesGroup *section, const TallyActionGroup *group)
{
  g_autoptr (GPtrArray) facts = tally_action_words_list_facts (group);

  for (guint i = 0; i < facts->len; i++)
    {
      const TallyActionFact *fact = facts->pdata[i];

      add_fact (section, fact->title, fact->text);
    }
}

AdwPreferencesGroup *
tally_action_review_new (const TallyActionGroup *group)
{
  g_autofree char *title = g_markup_printf_escaped (_ ("Action group “%s”"), group->name);
  g_autofree char *unasked = tally_action_words_dup_names (group, FALSE);
  g_autofree char *asked = tally_action_words_dup_names (group, TRUE);
  AdwPreferencesGroup *section = g_object_new (
      ADW_TYPE_PREFERENCES_GROUP, "title", *group->name != '\0' ? title : "", "description",
      _ ("Its calls leave the sandbox, and can carry your data. Accept it only if you trust what "
         "is shown here."),
      NULL);

  tally_action_review_add_target (section, group);
  add_fact (section, _ ("Runs without asking"), unasked);
  add_fact (section, _ ("Asks before each call"), asked);

  return section;
}

TallyForm *
tally_action_review_ask (GtkWidget *widget, const TallyActionGroup *group, const char *title)
{
  AdwPreferencesGroup *section = tally_action_review_new (group);
  TallyForm *dialog = g_object_new (TALLY_TYPE_FORM, "title", title, "accept-label", "", "form",
                                    section, "default-widget", NULL, "default-height", 560, NULL);
  GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, "label", _ ("Accept"), "action-name",
                                    "form.accept", "halign", GTK_ALIGN_END, "margin-top", 18, NULL);

  /* Below the facts, so that it is reached only past all of a long command. */
  gtk_widget_add_css_class (button, "suggested-action");
  adw_preferences_group_add (section, button);
  g_signal_connect_after (dialog, "accepted", G_CALLBACK (tally_form_finish), NULL);
  tally_form_present (dialog, widget, NULL);

  return dialog;
}
