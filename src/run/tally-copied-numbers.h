#pragma once

#include "base/tally-json.h"

/* Finds the numbers that a step's code seems to have copied from the output of an earlier step, or
 * from what a function or a search gave. Tell it of a conversation's questions, code and outputs in
 * their order. */
typedef struct _TallyCopiedNumbers TallyCopiedNumbers;

TallyCopiedNumbers *tally_copied_numbers_new (void);
void tally_copied_numbers_free (TallyCopiedNumbers *self);

/* A number that a question or code had before any output did is not from the data. */
void tally_copied_numbers_add_written (TallyCopiedNumbers *self, const char *text);
void tally_copied_numbers_add_output (TallyCopiedNumbers *self, const char *output);
void tally_copied_numbers_add_lookup (TallyCopiedNumbers *self, const char *text);

/* The first few, as strings. */
JsonArray *tally_copied_numbers_find (TallyCopiedNumbers *self, const char *code);
JsonArray *tally_copied_numbers_find_looked_up (TallyCopiedNumbers *self, const char *code);

/* Such a list, which may be NULL, for a sentence. */
char *tally_copied_numbers_join (JsonArray *numbers);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TallyCopiedNumbers, tally_copied_numbers_free)
