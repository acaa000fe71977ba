#pragma once

#include "core/tally-function.h"

/* The arguments of a function, as fields for a person to fill in. */

typedef enum
{
  /* For whatever has no simpler form. */
  TALLY_INPUT_JSON,
  TALLY_INPUT_TEXT,
  TALLY_INPUT_NUMBER,
  TALLY_INPUT_INTEGER,
  /* Its text is one of `choices`. */
  TALLY_INPUT_CHOICE,
  /* Text, unless it is JSON. */
  TALLY_INPUT_ANY,
} TallyInputKind;

typedef struct
{
  char *name, *description;
  gboolean required;
  TallyInputKind kind;
  /* Each line of its text is an item of that kind. */
  gboolean is_list;
  /* Of a choice: what people see, and the value of each. */
  GStrv choices;
  JsonArray *values;
} TallyInput;

/* Of TallyInput. */
GPtrArray *tally_argument_form_list (const TallyFunction *function);

/* Sets the argument, unless `text` is empty. Gives NULL, or translated advice. */
const char *tally_argument_form_read (const TallyInput *input,
                                      const char *text,
                                      JsonObject *arguments);
