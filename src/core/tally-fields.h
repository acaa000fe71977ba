#pragma once

#include "base/tally-json.h"

/* Checking the parts of an agent file. `path` is that of `fields`, such as "tests[2]", or "". An
 * error names the field at fault, and a field that is left out passes. */

char *tally_fields_dup_path (const char *path, const char *key);
char *tally_fields_dup_item_path (const char *path, const char *key, guint index);

/* `fields` may be NULL, which fails. So does a field that is not `known`: passing over a misspelt
 * one would give something that does less than it seems to. */
gboolean tally_fields_check_object (JsonObject *fields,
                                    const char *path,
                                    const char *const *known,
                                    GError **error);
gboolean tally_fields_check_list (
    JsonObject *fields, const char *path, const char *key, guint most, GError **error);
gboolean tally_fields_check_text (
    JsonObject *fields, const char *path, const char *key, guint most, GError **error);

/* One of `choices` in any letter case; the first where it is left out. */
gboolean tally_fields_read_choice (JsonObject *fields,
                                   const char *path,
                                   const char *key,
                                   const char *const *choices,
                                   guint *chosen,
                                   GError **error);

/* Sets an error from a sentence of advice, and returns FALSE. */
gboolean tally_fields_refuse (const char *path,
                              const char *key,
                              const char *advice,
                              GError **error);
