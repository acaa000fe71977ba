#include "config.h"

#include "run/tally-extraction.h"

#include "base/tally-files.h"
#include "base/tally-text.h"
#include "sandbox/tally-convert-words.h"
#include "sandbox/tally-convert.h"
#include "store/tally-index.h"
#include "table/tally-source.h"

#include <glib/gi18n.h>

#define MAX_TEXT_FILE_BYTES 50000000
#define MAX_PAGED_FILE_BYTES 500000000

/* The worker stays within these. */
#define MAX_PAGES 20000
#define MAX_PASSAGES 200000
#define MAX_RECORD_BYTES 8000
#define MAX_HEADING_CHARS 200

/* Editors leave a template's UTF-8 or Latin-1 standing, so those are left to the guess. */
#define DECLARATION                                                                                \
  "<(?:meta|\\?xml)[^<>]*(?:charset|encoding) *= *[\"']?(?!utf|us-|iso-8859-1\\b)([\\w-]+)"
#define DECLARATION_BYTES 4096

#define RECORD_END '\x1e'
#define FIELD_END "\x1f"

typedef struct
{
  const char *kind;
  const char *endings;
  TallyConversion conversion;
} Format;

static const Format formats[] = {
  { "text", "txt|text", TALLY_CONVERSION_TEXT_PASSAGES },
  { "markdown", "md|markdown", TALLY_CONVERSION_MARKDOWN_PASSAGES },
  { "html", "html|htm|xhtml", TALLY_CONVERSION_HTML_PASSAGES },
  { "paged", "pdf|docx", TALLY_CONVERSION_PAGED_PASSAGES },
};

static const Format *
find_format (const char *name)
{
  const char *dot = strrchr (name, '.');
  g_autofree char *ending = g_ascii_strdown (dot != NULL ? dot + 1 : "", -1);

  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++)
    {
      g_auto (GStrv) endings = g_strsplit (formats[i].endings, "|", -1);

      if (g_strv_contains ((const char *const *) endings, ending))
        return &formats[i];
    }

  return NULL;
}

static gpointer
refuse (GError **error, const char *code, gint64 number)
{
  g_propagate_error (error, tally_convert_word_refusal (code, number));
  return NULL;
}

static const Format *
check_file (GFile *file, GCancellable *cancellable, GError **error)
{
  g_autofree char *name = g_file_get_basename (file);
  const Format *format = find_format (name);
  g_autoptr (GFileInfo) info = g_file_query_info (file, "standard::type,standard::size",
                                                  G_FILE_QUERY_INFO_NONE, cancellable, error);
  goffset limit;

  if (info == NULL)
    return NULL;
  if (format == NULL || g_file_info_get_file_type (info) != G_FILE_TYPE_REGULAR)
    return refuse (error, "document-kind", 0);
  if (g_file_info_get_size (info) == 0)
    return refuse (error, "empty", 0);

  limit = format->conversion == TALLY_CONVERSION_PAGED_PASSAGES ? MAX_PAGED_FILE_BYTES
                                                                : MAX_TEXT_FILE_BYTES;
  return g_file_info_get_size (info) <= limit ? format : refuse (error, "document-size", limit);
}

static TallyFlow
write_cb (const char *text, gsize length, gpointer output, GError **error)
{
  return g_output_stream_write_all (output, text, length, NULL, NULL, error) ? TALLY_FLOW_CONTINUE
                                                                             : TALLY_FLOW_ERROR;
}

/* A web page names its encoding, which counts unless its bytes are UTF-8. Gives NULL without one.
 */
static TallySource *
open_as_declared (TallySource *guessed, GCancellable *cancellable)
{
  g_autoptr (GRegex) regex = g_regex_new (DECLARATION, G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  g_autoptr (GString) start = NULL;
  g_autofree char *encoding = NULL;

  if (g_str_has_prefix (guessed->encoding, "UTF-")
      || (start = tally_source_read_start (guessed, DECLARATION_BYTES, NULL)) == NULL
      || !g_regex_match (regex, start->str, 0, &match))
    return NULL;

  encoding = g_match_info_fetch (match, 1);
  return tally_source_open (guessed->path, MAX_TEXT_FILE_BYTES, encoding, FALSE, cancellable, NULL);
}

static TallySource *
open_text (GFile *file, const Format *format, GCancellable *cancellable, GError **error)
{
  g_autoptr (TallySource) guessed = tally_source_open (g_file_peek_path (file), MAX_TEXT_FILE_BYTES,
                                                       NULL, FALSE, cancellable, error);

  if (guessed == NULL || format->conversion != TALLY_CONVERSION_HTML_PASSAGES)
    return g_steal_pointer (&guessed);

  return open_as_declared (guessed, cancellable) ?: g_steal_pointer (&guessed);
}

/* Writes a text file again as UTF-8. `warning` is set if that may have gone wrong. */
static gboolean
decode (GFile *from,
        const Format *format,
        GFile *to,
        GCancellable *cancellable,
        char **warning,
        GError **error)
{
  g_autoptr (GError) cause = NULL;
  g_autoptr (TallySource) source = open_text (from, format, cancellable, &cause);
  g_autoptr (GFileOutputStream) output =
      source != NULL ? g_file_create (to, G_FILE_CREATE_PRIVATE, cancellable, &cause) : NULL;

  if (output == NULL
      || !tally_source_read (source, write_cb, output, &(TallyWatch){ cancellable }, &cause)
      || !g_output_stream_close (G_OUTPUT_STREAM (output), cancellable, &cause))
    {
      if (cause->domain == TALLY_TABLE_ERROR)
        refuse (error, cause->code == TALLY_TABLE_ERROR_EMPTY ? "empty" : "document-binary", 0);
      else
        g_propagate_error (error, g_steal_pointer (&cause));
      return FALSE;
    }

  if (source->candidates != NULL || source->n_unreadable > 0)
    *warning = g_strdup_printf (_ ("The text was read as %s, and some letters may be wrong. To be "
                                   "sure, save it as UTF-8 and add it again."),
                                source->encoding);
  return TRUE;
}

static TallyExtraction *
convert (
    GFile *file, const Format *format, const char *scratch, const TallyWatch *watch, GError **error)
{
  g_autoptr (GFile) decoded = g_file_new_build_filename (scratch, "decoded", NULL);
  gboolean is_text = format->conversion != TALLY_CONVERSION_PAGED_PASSAGES;
  g_autoptr (JsonArray) parts = NULL;
  g_autofree char *warning = NULL;
  g_autofree char *path = NULL;
  g_autofree char *bytes = NULL;
  TallyExtraction *self;
  JsonArray *warnings;
  JsonObject *part;
  gsize length;

  if (is_text && !decode (file, format, decoded, watch->cancellable, &warning, error))
    return NULL;

  parts = tally_convert (g_file_peek_path (is_text ? decoded : file), format->conversion, scratch,
                         watch, error);
  if (parts == NULL)
    return NULL;

  part = tally_json_get_object_at (parts, 0);
  path = g_build_filename (scratch, tally_json_get_string (part, "file"), NULL);
  self = g_file_get_contents (path, &bytes, &length, error)
             ? tally_extraction_parse (bytes, length, error)
             : NULL;
  if (self == NULL)
    return NULL;

  warnings = json_array_ref (tally_json_get_array (part, "warnings"));
  if (warning != NULL)
    json_array_add_string_element (warnings, warning);
  json_object_set_array_member (self->summary, "warnings", warnings);
  return self;
}

static gboolean
add_passage (TallyExtraction *self, const char *record, guint64 n_pages)
{
  g_auto (GStrv) fields = g_strsplit (record, FIELD_END, 3);
  g_autofree char *clean_heading = NULL;
  g_autofree char *heading = NULL;
  g_autofree char *text = NULL;
  TallyPassage passage;
  guint64 page;

  if (g_strv_length (fields) != 3 || self->passages->len == MAX_PASSAGES
      || !g_ascii_string_to_unsigned (fields[0], 10, 0, n_pages, &page, NULL))
    return FALSE;

  clean_heading = tally_text_sanitize (fields[1], -1);
  heading = tally_text_shorten (clean_heading, MAX_HEADING_CHARS);
  text = tally_text_sanitize (fields[2], -1);
  passage = (TallyPassage){ page, g_string_chunk_insert_const (self->texts, heading),
                            g_string_chunk_insert (self->texts, text) };
  g_array_append_val (self->passages, passage);
  return TRUE;
}

const char *
tally_extraction_get_kind (const char *name)
{
  const Format *format = find_format (name);

  return format != NULL ? format->kind : NULL;
}

gboolean
tally_extraction_check (GFile *file, GCancellable *cancellable, GError **error)
{
  return check_file (file, cancellable, error) != NULL;
}

TallyExtraction *
tally_extraction_new (GFile *file, const char *scratch, const TallyWatch *watch, GError **error)
{
  const Format *format = check_file (file, watch->cancellable, error);
  TallyExtraction *self = NULL;

  if (format != NULL && tally_make_folder (scratch, error))
    self = convert (file, format, scratch, watch, error);

  tally_remove_tree (scratch, NULL);
  return self;
}

TallyExtraction *
tally_extraction_parse (const char *bytes, gsize length, GError **error)
{
  g_autoptr (TallyExtraction) self = g_new0 (TallyExtraction, 1);
  guint64 n_pages = 0;

  self->passages = g_array_new (FALSE, FALSE, sizeof (TallyPassage));
  self->texts = g_string_chunk_new (MAX_RECORD_BYTES);

  for (const char *start = bytes, *end; start < bytes + length; start = end + 1)
    {
      g_autofree char *record = NULL;

      end = memchr (start, RECORD_END, MIN (bytes + length - start, MAX_RECORD_BYTES));
      if (end == NULL)
        return refuse (error, "document-damaged", 0);

      record = g_strndup (start, end - start);
      if (start == bytes ? !g_ascii_string_to_unsigned (record, 10, 0, MAX_PAGES, &n_pages, NULL)
                         : !add_passage (self, record, n_pages))
        return refuse (error, "document-damaged", 0);
    }

  if (self->passages->len == 0)
    return refuse (error, "document-blank", 0);

  self->summary = tally_json_new ("i:pages", (gint64) n_pages, "i:passages",
                                  (gint64) self->passages->len, NULL);
  return g_steal_pointer (&self);
}

void
tally_extraction_free (TallyExtraction *self)
{
  g_array_unref (self->passages);
  g_string_chunk_free (self->texts);
  g_clear_pointer (&self->summary, json_object_unref);
  g_free (self);
}
