#include "config.h"

#include "ui/chat/tally-markup.h"

#include "core/tally-answer.h"

/* Translucent, to suit light and dark alike. */
#define CODE_LOOK " face=\"monospace\" bgcolor=\"#808080\" bgalpha=\"15%\""
#define DOUBT_LOOK " underline=\"error\" bgcolor=\"#e5a50a\" bgalpha=\"30%\""

static char *
dup_source_address (const TallySpan *span)
{
  GString *address;

  if (span->passages == NULL)
    return g_strdup_printf ("%s%d:%u",
                            span->mark == TALLY_MARK_FILE ? TALLY_LINK_FILE : TALLY_LINK_SOURCE,
                            span->position, span->line);

  address = g_string_new (TALLY_LINK_PASSAGES);
  for (guint i = 0; i < span->passages->len; i++)
    g_string_append_printf (address, "%u,", g_array_index (span->passages, guint, i));

  return g_string_free (address, FALSE);
}

static char *
dup_link_tag (const TallySpan *span)
{
  g_autofree char *address = NULL;
  g_autofree char *tooltip = NULL;

  if (span->address != NULL)
    return g_markup_printf_escaped ("<a href=\"%s\">", span->address);
  if (span->mark != TALLY_MARK_FILE && span->mark != TALLY_MARK_CITED
      && span->mark != TALLY_MARK_SOURCED)
    return NULL;

  /* A link's title is itself markup. */
  tooltip = g_markup_escape_text (span->note, -1);
  address = dup_source_address (span);
  return g_markup_printf_escaped ("<a href=\"%s\" title=\"%s\" class=\"%s\">", address, tooltip,
                                  span->mark == TALLY_MARK_SOURCED ? "source" : "file");
}

/* Each span carries all of its own tags, so the markup stays shallow however the source nests. */
static void
append_span (GString *markup, const TallySpan *span)
{
  gboolean doubted = span->mark == TALLY_MARK_NOT_FOUND;
  const char *code_look = span->style & TALLY_STYLE_CODE ? CODE_LOOK : "";
  g_autofree char *text = g_markup_escape_text (span->text, -1);
  g_autofree char *link = dup_link_tag (span);
  g_autofree char *look =
      g_strconcat (span->style & TALLY_STYLE_STRONG ? " weight=\"bold\"" : "",
                   span->style & TALLY_STYLE_EMPHASIS ? " style=\"italic\"" : "",
                   span->style & TALLY_STYLE_STRUCK ? " strikethrough=\"true\"" : "",
                   doubted ? DOUBT_LOOK : code_look, NULL);

  g_string_append (markup, link != NULL ? link : "");
  if (*look != '\0')
    g_string_append_printf (markup, "<span%s>%s</span>", look, text);
  else
    g_string_append (markup, text);
  g_string_append (markup, link != NULL ? "</a>" : "");

  if (doubted && !span->continues)
    g_string_append (markup, "\u202f" TALLY_NOT_FOUND_SIGN);
}

char *
tally_markup_from_spans (GPtrArray *spans)
{
  GString *markup = g_string_new (NULL);

  for (guint i = 0; i < spans->len; i++)
    append_span (markup, spans->pdata[i]);

  return g_string_free (markup, FALSE);
}
