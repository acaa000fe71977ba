#include "config.h"

#include "tools/tally-python-step.h"

#include "base/tally-files.h"
#include "base/tally-full-disk.h"
#include "base/tally-text.h"
#include "sandbox/tally-outputs.h"
#include "table/tally-table.h"
#include "tools/tally-chart-findings.h"
#include "tools/tally-chart-formats.h"
#include "tools/tally-replacing.h"

/* The worker draws at twice the usual resolution. */
#define CHART_SCALE 2
#define MAX_NAME_BYTES 240
#define MAX_TITLE_CHARS 200
#define MAX_TABLE_BYTES (32 << 20)
#define MAX_TABLE_ROWS 10000
#define MAX_TABLE_COLUMNS 200

/* A name that is safe to show, and to save a file under. */
static char *
dup_file_name (const char *path)
{
  g_autofree char *base = g_path_get_basename (path);
  g_autofree char *text = g_strdelimit (tally_text_sanitize (base, -1), "\n\t/", '_');
  const char *name = text + strspn (text, ".");

  /* From the front, to keep the extension. */
  while (strlen (name) > MAX_NAME_BYTES)
    name = g_utf8_next_char (name);

  return g_strdup (*name != '\0' ? name : "file");
}

static gboolean
has_name (gconstpointer file, gconstpointer name)
{
  return tally_event_has ((TallyEvent *) file, "name", name);
}

static char *
dup_free_name (GPtrArray *files, const char *path)
{
  g_autofree char *wanted = dup_file_name (path);

  for (guint number = 1;; number++)
    {
      g_autofree char *name = tally_number_file_name (wanted, number);

      if (!g_ptr_array_find_with_equal_func (files, name, has_name, NULL))
        return g_steal_pointer (&name);
    }
}

static char *
dup_line (JsonObject *object, const char *member)
{
  g_autofree char *text = tally_text_sanitize (tally_json_get_string (object, member), -1);

  return tally_text_shorten (text, MAX_TITLE_CHARS);
}

static goffset
get_room (TallyPythonStep *self)
{
  goffset room = (goffset) TALLY_STEP_MAX_MB << 20;

  for (guint i = 0; i < self->files->len; i++)
    {
      JsonObject *fields = tally_event_get_fields (self->files->pdata[i]);

      room -= tally_json_get_int (fields, "size")
              + tally_json_get_int (tally_json_get_object (fields, "values"), "size");
    }

  return room;
}

/* Copies a file out of the work folder, and gives the fields that say where and what it is. */
static JsonObject *
store_file (TallyPythonStep *self, const char *path, goffset max_bytes, GError **error)
{
  g_autofree char *stored = tally_conversation_new_path ();
  g_autofree char *destination = g_build_filename (self->folder, stored, NULL);
  g_autofree char *parent = g_path_get_dirname (destination);
  g_autoptr (TallyOutput) output = NULL;
  GError *cause = NULL;
  JsonObject *fields;

  if (tally_make_folder (parent, &cause))
    output = tally_outputs_copy (self->work, path, destination, max_bytes, &cause);
  if (output == NULL)
    {
      self->lacked_room |= tally_is_full_disk (cause);
      g_propagate_error (error, cause);
      return NULL;
    }

  fields = tally_json_new ("s:path", stored, "s:type", output->type, "i:size",
                           (gint64) output->size, "b:chart", output->width > 0, NULL);
  if (output->width > 0)
    {
      json_object_set_int_member (fields, "width", output->width);
      json_object_set_int_member (fields, "height", output->height);
      json_object_set_int_member (fields, "scale", 1);
    }

  return fields;
}

static JsonObject *
store_named_file (TallyPythonStep *self, const char *path, const char *known_as)
{
  g_autofree char *name = dup_free_name (self->files, known_as);
  g_autoptr (GError) error = NULL;
  JsonObject *fields = store_file (self, path, get_room (self), &error);

  if (error == NULL)
    json_object_set_string_member (fields, "name", name);
  else
    g_ptr_array_add (self->refusals, g_strdup_printf ("%s (%s)", name, error->message));

  return fields;
}

static JsonArray *
new_columns (JsonArray *reported)
{
  JsonArray *columns = json_array_new ();

  for (guint i = 0; i < tally_json_get_length (reported); i++)
    {
      JsonObject *column = tally_json_get_object_at (reported, i);
      const char *type = tally_json_get_string (column, "type");
      g_autofree char *name = dup_line (column, "name");

      json_array_add_object_element (
          columns,
          tally_json_new ("s:name", name, "s:type",
                          g_strv_contains (tally_list_types (), type) ? type : "text", NULL));
    }

  return columns;
}

/* NULL if there is no table, or if it is beyond what the worker would write. */
static JsonObject *
store_table (TallyPythonStep *self, JsonObject *table)
{
  JsonArray *columns = tally_json_get_array (table, "columns");
  guint n_columns = tally_json_get_length (columns);
  gint64 rows = tally_json_get_int (table, "rows");
  JsonObject *fields;

  if (n_columns == 0 || n_columns > MAX_TABLE_COLUMNS || rows < 0 || rows > MAX_TABLE_ROWS)
    return NULL;

  fields = store_file (self, tally_json_get_string (table, "file"),
                       MIN (get_room (self), MAX_TABLE_BYTES), NULL);
  if (fields == NULL)
    return NULL;

  json_object_remove_member (fields, "chart");
  json_object_set_string_member (fields, "type", "text/csv");
  json_object_set_int_member (fields, "rows", rows);
  json_object_set_int_member (fields, "total_rows",
                              MAX (rows, tally_json_get_int (table, "total_rows")));
  json_object_set_array_member (fields, "columns", new_columns (columns));
  return fields;
}

static void
add_event (TallyPythonStep *self, JsonObject *fields)
{
  g_ptr_array_add (self->files,
                   tally_event_new_full (TALLY_EVENT_FILE, g_get_real_time (), fields));
}

static void
describe_chart (TallyPythonStep *self, JsonObject *chart, JsonObject *fields)
{
  g_autofree char *title = dup_line (chart, "title");
  g_autofree char *text = tally_chart_dup_text_for_model (chart);
  JsonObject *values = store_table (self, tally_json_get_object (chart, "values"));

  json_object_set_int_member (fields, "scale", CHART_SCALE);
  json_object_set_string_member (fields, "title", title);
  json_object_set_string_member (fields, "text", text);
  json_object_set_array_member (fields, "warnings", tally_chart_new_warnings (chart));
  json_object_set_boolean_member (fields, "provisional", self->outcome->ending != TALLY_ENDING_OK);
  if (values != NULL)
    json_object_set_object_member (fields, "values", values);

  tally_replacing_decide (self, chart, fields);
  tally_chart_reserve_formats (fields);
}

/* A PNG that the code saved of a chart is the same picture, so it is struck from `changed`. */
static void
take_chart (TallyPythonStep *self, JsonObject *chart, GPtrArray *changed)
{
  JsonArray *saved_as = tally_json_get_array (chart, "saved_as");
  guint n_saved = MIN (tally_json_get_length (saved_as), TALLY_STEP_MAX_FILES);
  g_autofree char *numbered =
      g_strdup_printf ("chart-%u.png", self->n_earlier_charts + self->files->len + 1);
  g_autoptr (JsonObject) fields = NULL;
  guint position;

  for (guint i = 0; i < n_saved; i++)
    if (g_ptr_array_find_with_equal_func (changed, tally_json_get_string_at (saved_as, i),
                                          g_str_equal, &position))
      g_ptr_array_remove_index (changed, position);

  fields = store_named_file (self, tally_json_get_string (chart, "file"),
                             n_saved > 0 ? tally_json_get_string_at (saved_as, 0) : numbered);
  if (fields == NULL)
    return;

  if (tally_json_get_boolean (fields, "chart"))
    describe_chart (self, chart, fields);
  add_event (self, fields);
}

static void
take_file (TallyPythonStep *self, const char *path)
{
  g_autoptr (JsonObject) fields = store_named_file (self, path, path);

  if (fields != NULL)
    add_event (self, fields);
}

static void
take_table (TallyPythonStep *self, JsonObject *table)
{
  g_autoptr (JsonObject) fields = store_table (self, table);
  g_autofree char *name = NULL;

  if (fields == NULL)
    return;

  /* Under the name of a file that the code saved, it would replace that file. */
  while (name == NULL || g_ptr_array_find_with_equal_func (self->files, name, has_name, NULL)
         || g_ptr_array_find_with_equal_func (self->earlier_files, name, has_name, NULL))
    {
      g_free (name);
      name = g_strdup_printf ("table-%u.csv", ++self->n_earlier_tables);
    }

  json_object_set_string_member (fields, "name", name);
  json_object_set_boolean_member (fields, "table", TRUE);
  json_object_set_boolean_member (fields, "provisional", tally_json_get_boolean (table, "peek"));
  tally_replacing_decide (self, table, fields);
  add_event (self, fields);
}

void
tally_python_step_collect (TallyPythonStep *self)
{
  JsonArray *charts = tally_json_get_array (self->outcome->reply, "charts");
  JsonArray *tables = tally_json_get_array (self->outcome->reply, "results");
  guint n_charts = MIN (tally_json_get_length (charts), TALLY_STEP_MAX_FILES);
  g_autoptr (GPtrArray) changed = NULL;
  guint n_taken;

  /* What a step that was cut short has written may be half a file. */
  if (tally_step_outcome_was_cut_short (self->outcome))
    return;

  changed = tally_outputs_list_changed (self->work, self->files_before);
  for (guint i = 0; i < n_charts; i++)
    take_chart (self, tally_json_get_object_at (charts, i), changed);

  n_taken = MIN (changed->len, TALLY_STEP_MAX_FILES - n_charts);
  for (guint i = 0; i < n_taken; i++)
    take_file (self, changed->pdata[i]);

  for (guint i = 0;
       i < MIN (tally_json_get_length (tables), TALLY_STEP_MAX_FILES - n_charts - n_taken); i++)
    take_table (self, tally_json_get_object_at (tables, i));

  if (n_taken < changed->len)
    g_ptr_array_add (self->refusals, g_strdup_printf ("%u more files", changed->len - n_taken));
  if (tally_json_get_int (self->outcome->reply, "charts_dropped") > 0)
    g_ptr_array_add (self->refusals, g_strdup_printf ("the charts after the first %u", n_charts));
}
