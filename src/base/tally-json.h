#pragma once

#include <json-glib/json-glib.h>

/* Parses text that must hold one JSON object. `length` may be -1. */
JsonObject *tally_json_parse_object (const char *text, gssize length, GError **error);

/* Unlike json_to_string(), these always give valid JSON. */
char *tally_json_to_string (JsonObject *object, gboolean pretty);
char *tally_json_node_to_string (JsonNode *node, gboolean pretty);

/* A deep copy, which shares nothing and so can go to another thread. */
JsonObject *tally_json_copy (JsonObject *object);

/* Builds an object from names and values, up to a NULL name. Each name starts with its type:
 *
 *   s: string (NULL leaves it out)   i: gint64   d: double   b: gboolean
 *   o: JsonObject, a: JsonArray (both taken over; NULL leaves it out)
 *
 * as in tally_json_new ("s:role", "user", "i:size", (gint64) size, NULL). */
JsonObject *tally_json_new (const char *first_name, ...) G_GNUC_NULL_TERMINATED;
JsonObject *tally_json_new_valist (const char *first_name, va_list args);

/* These read untrusted JSON: a NULL object, a missing member and a member of another type all
 * give "", 0, FALSE or NULL. */
const char *tally_json_get_string (JsonObject *object, const char *name);
gint64 tally_json_get_int (JsonObject *object, const char *name);
double tally_json_get_double (JsonObject *object, const char *name);
gboolean tally_json_get_boolean (JsonObject *object, const char *name);
JsonObject *tally_json_get_object (JsonObject *object, const char *name);
JsonArray *tally_json_get_array (JsonObject *object, const char *name);

/* The same for arrays, which may be NULL too. */
guint tally_json_get_length (JsonArray *array);
const char *tally_json_get_string_at (JsonArray *array, guint index);
JsonObject *tally_json_get_object_at (JsonArray *array, guint index);

/* Text as a JSON string, which is also how Python writes one. */
char *tally_json_quote (const char *text);
