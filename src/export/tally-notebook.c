#include "config.h"

#include "core/tally-replies.h"
#include "export/tally-bundle.h"
#include "export/tally-markdown-writer.h"
#include "export/tally-whole-file.h"
#include "export/tally-writers.h"

#include <glib/gi18n.h>

#define SESSION "sandtally_session"
/* As in the worker's magics.py, which skips these. Jupyter would run them. */
#define INSTALL_LINE                                                                               \
  "^([ \\t]*)([%!].*\\b(?:pip3?|conda|apt|apt-get)\\W{1,8}install\\b.*|(?:pip3?|conda) install "   \
  ".*)$"

typedef struct
{
  TallyBundle *bundle;
  JsonArray *cells;
  /* Markdown for the next cell. */
  GString *text;
  gboolean has_replies;
} Writer;

static JsonObject *
new_cell (const char *type, const char *source)
{
  return tally_json_new ("s:cell_type", type, "o:metadata", json_object_new (), "s:source", source,
                         NULL);
}

static void
end_text (Writer *self)
{
  if (self->text->len > 0)
    json_array_add_object_element (self->cells,
                                   new_cell ("markdown", g_strchomp (self->text->str)));
  g_string_truncate (self->text, 0);
}

static JsonObject *
add_code (Writer *self, const char *source)
{
  JsonObject *cell = new_cell ("code", source);

  end_text (self);
  json_object_set_array_member (cell, "outputs", json_array_new ());
  json_array_add_object_element (self->cells, cell);

  return cell;
}

static void
add_stream (JsonObject *cell, const char *name, const char *text)
{
  if (*text != '\0')
    json_array_add_object_element (
        tally_json_get_array (cell, "outputs"),
        tally_json_new ("s:output_type", "stream", "s:name", name, "s:text", text, NULL));
}

static gboolean
add_chart (JsonObject *cell, const TallyPart *chart, GError **error)
{
  gint64 width = tally_event_get_int (chart->file, "width")
                 / MAX (tally_event_get_int (chart->file, "scale"), 1);
  g_autofree char *bytes = NULL;
  g_autofree char *base64 = NULL;
  gsize length;

  if (!g_file_get_contents (chart->path, &bytes, &length, error))
    return FALSE;

  base64 = g_base64_encode ((guchar *) bytes, length);
  json_array_add_object_element (
      tally_json_get_array (cell, "outputs"),
      tally_json_new (
          "s:output_type", "display_data", "o:data",
          tally_json_new ("s:image/png", base64, "s:text/plain", chart->text, NULL), "o:metadata",
          tally_json_new ("o:image/png", tally_json_new ("i:width", width, NULL), NULL), NULL));
  return TRUE;
}

static void
attach (Writer *self, GPtrArray *attachments, const TallyReportStep *step)
{
  guint number = tally_bundle_attach (self->bundle, attachments, step);
  g_autoptr (GString) code = g_string_new (NULL);

  if (number == 0)
    return;

  for (guint i = 0; i < attachments->len; i++)
    {
      g_autofree char *name =
          tally_json_quote (tally_event_get_string (attachments->pdata[i], "name"));

      g_string_append_printf (g_string_append (code, "# "), _ ("Attached: %s"), name);
      g_string_append_c (code, '\n');
    }

  if (self->has_replies)
    g_string_append_printf (
        code, "# %s\n",
        _ ("The results of the functions so far go into input/. No function is called."));

  g_string_append_printf (code, SESSION ".attach(%u)", number);
  add_code (self, code->str);
}

/* A string of Python that keeps the lines of `code` apart where it can. */
static char *
quote_code (const char *code)
{
  if (strstr (code, "'''") != NULL || g_str_has_suffix (code, "\\"))
    return tally_json_quote (code);

  return g_strdup_printf ("r'''%s\n'''", code);
}

static char *
dup_source (const TallyReportStep *step)
{
  g_autoptr (GRegex) install = g_regex_new (INSTALL_LINE, G_REGEX_MULTILINE, 0, NULL);
  g_autofree char *code = NULL;
  g_autofree char *error = NULL;

  if (tally_event_has (step->result, "status", TALLY_STATUS_OK))
    return g_regex_replace (install, step->code, -1, 0, "\\1pass  # \\2", 0, NULL);

  code = quote_code (step->code);
  error = tally_json_quote (tally_event_get_string (step->result, "error"));
  return g_strdup_printf ("# %s\n" SESSION ".repeat_failed(%s, %s)",
                          _ ("This step failed. It runs only as far as it got then."), code, error);
}

static JsonObject *
get_state (const TallyReportStep *step)
{
  return step->result != NULL
             ? tally_json_get_object (tally_event_get_fields (step->result), "state")
             : NULL;
}

/* Not so a step that never ran, or that was cut short and undone. */
static gboolean
has_left_its_mark (const TallyReportStep *step)
{
  return step->code != NULL && step->result != NULL
         && (tally_event_has (step->result, "status", TALLY_STATUS_OK)
             || tally_json_get_object (get_state (step), "variables") != NULL);
}

static void
forget (Writer *self, JsonArray *names)
{
  g_autoptr (GString) code = g_string_new (NULL);

  if (tally_json_get_length (names) == 0)
    return;

  g_string_printf (code, "# %s\n" SESSION ".forget(",
                   _ ("These were lost here, when Python started afresh."));
  for (guint i = 0; i < tally_json_get_length (names); i++)
    {
      g_autofree char *name = tally_json_quote (tally_json_get_string_at (names, i));

      g_string_append_printf (code, "%s%s", i > 0 ? ", " : "", name);
    }

  add_code (self, g_string_append_c (code, ')')->str);
}

/* `event` may be NULL. */
static gboolean
brings_replies (TallyEvent *event)
{
  g_autoptr (GPtrArray) replies = g_ptr_array_new ();

  if (event != NULL)
    tally_replies_follow (replies, event);
  return replies->len > 0;
}

static gboolean
add_step (Writer *self, const TallyReportStep *step, GError **error)
{
  g_autofree char *source = NULL;
  JsonObject *cell;

  self->has_replies |= brings_replies (step->call) || brings_replies (step->result);
  forget (self, tally_json_get_array (get_state (step), "forgotten"));
  if (has_left_its_mark (step))
    attach (self, step->attachments, step);

  tally_markdown_write_heading (self->text, 3, step->heading);
  tally_markdown_write_parts (self->text, step->rationale);
  if (!has_left_its_mark (step))
    {
      tally_markdown_write_parts (self->text, step->listings);
      tally_markdown_write_text (self->text, TALLY_PART_CAPTION,
                                 _ ("The notebook does not run this step."));
      return TRUE;
    }

  source = dup_source (step);
  cell = add_code (self, source);
  add_stream (cell, "stdout", tally_event_get_string (step->result, "output"));
  add_stream (cell, "stderr", tally_event_get_string (step->result, "error"));
  for (guint i = 0; i < step->charts->len; i++)
    {
      const TallyPart *part = step->charts->pdata[i];

      if (part->kind == TALLY_PART_CHART && !add_chart (cell, part, error))
        return FALSE;
    }

  tally_markdown_write_parts (self->text, step->remarks);
  return TRUE;
}

static gboolean
add_turn (Writer *self, const TallyReportTurn *turn, GError **error)
{
  tally_markdown_write_heading (self->text, 2, turn->question);
  tally_markdown_write_parts (self->text, turn->opening);
  for (guint i = 0; i < turn->steps->len; i++)
    if (!add_step (self, turn->steps->pdata[i], error))
      return FALSE;

  end_text (self);
  tally_markdown_write_parts (self->text, turn->outcome);
  end_text (self);
  return TRUE;
}

static gboolean
add_set_up (Writer *self, TallyReport *report, GFile *data_folder, GError **error)
{
  g_autofree char *unpacking = tally_bundle_dup_code (self->bundle, error);
  g_autofree char *folder = data_folder != NULL ? g_file_get_basename (data_folder) : NULL;
  g_autofree char *quoted = folder != NULL ? tally_json_quote (folder) : NULL;
  g_autofree char *start = g_strdup_printf (
      "import matplotlib.pyplot as plt\nimport numpy as np\nimport pandas as pd\n\n"
      "import notebook_support\n\n" SESSION " = notebook_support.Session(globals(), %s / %s)",
      folder != NULL ? "_home" : "Path.cwd()", quoted ?: "\".support\"");

  if (unpacking == NULL)
    return FALSE;

  tally_markdown_write_heading (self->text, 1, report->title);
  tally_markdown_write_text (self->text, TALLY_PART_CAPTION, report->byline);
  tally_markdown_write_parts (self->text, report->preface);
  tally_markdown_write_text (
      self->text, TALLY_PART_WARNING,
      _ ("An AI model wrote this code, and Jupyter runs it without a sandbox. "
         "Read it before you run it."));
  tally_markdown_write_text (
      self->text, TALLY_PART_NOTE,
      _ ("Run the cells in order. They need pandas, matplotlib and whatever the steps import. Each "
         "run works in a new folder beside the notebook, whose name starts with “results-”."));
  if (folder != NULL)
    {
      g_autofree char *note = g_strdup_printf (
          _ ("The data is in the folder “%s”. Keep it beside the notebook."), folder);

      tally_markdown_write_text (self->text, TALLY_PART_NOTE, note);
    }

  json_object_set_object_member (tally_json_get_object (add_code (self, unpacking), "metadata"),
                                 "jupyter", tally_json_new ("b:source_hidden", TRUE, NULL));
  add_code (self, start);
  return TRUE;
}

/* Takes over `cells`. */
static JsonObject *
new_notebook (JsonArray *cells)
{
  gint64 n_run = 0;

  for (guint i = 0; i < json_array_get_length (cells); i++)
    {
      JsonObject *cell = json_array_get_object_element (cells, i);
      g_autofree char *id = g_strdup_printf ("cell-%u", i + 1);

      json_object_set_string_member (cell, "id", id);
      if (json_object_has_member (cell, "outputs"))
        json_object_set_int_member (cell, "execution_count", ++n_run);
    }

  return tally_json_new ("a:cells", cells, "o:metadata",
                         tally_json_new ("o:kernelspec",
                                         tally_json_new ("s:name", "python3", "s:display_name",
                                                         "Python 3", "s:language", "python", NULL),
                                         "o:language_info",
                                         tally_json_new ("s:name", "python", NULL), NULL),
                         "i:nbformat", (gint64) 4, "i:nbformat_minor", (gint64) 5, NULL);
}

gboolean
tally_notebook_write (TallyReport *report,
                      GOutputStream *output,
                      GFile *target,
                      GFile **data_folder,
                      GCancellable *cancellable,
                      GError **error)
{
  g_autoptr (TallyBundle) bundle = tally_bundle_new (report->conversation);
  g_autoptr (JsonArray) turns = json_array_new ();
  g_autoptr (JsonArray) cells = json_array_new ();
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (JsonObject) notebook = NULL;
  g_autofree char *json = NULL;
  Writer self = { bundle, turns, text };

  /* The turns come first, since they decide what there is to set up. */
  for (guint i = 0; i < report->turns->len; i++)
    if (!add_turn (&self, report->turns->pdata[i], error))
      return FALSE;
  attach (&self, report->attachments, NULL);

  if (tally_bundle_is_large (bundle)
      && (*data_folder = tally_bundle_copy_beside (bundle, target, cancellable, error)) == NULL)
    return FALSE;

  self.cells = cells;
  if (!add_set_up (&self, report, *data_folder, error))
    return FALSE;

  for (guint i = 0; i < json_array_get_length (turns); i++)
    json_array_add_element (cells, json_array_dup_element (turns, i));
  notebook = new_notebook (g_steal_pointer (&cells));
  json = tally_json_to_string (notebook, TRUE);
  g_string_append_c (g_string_assign (text, json), '\n');

  return tally_flush_text (text, output, cancellable, error);
}
