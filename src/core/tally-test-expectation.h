#pragma once

#include "base/tally-json.h"

/* One thing that a test asks of an answer. Each kind has its form in the agent file. */
typedef enum
{
  /* {"number": 42, "tolerance": 0.5, "percent": true, "label": "Total"}; only the first is needed.
   */
  TALLY_EXPECT_NUMBER,
  /* {"text": "Tenjin"} */
  TALLY_EXPECT_TEXT,
  /* {"notText": "sorry"} */
  TALLY_EXPECT_NO_TEXT,
  /* {"chart": true}: at least one, and none with a warning. */
  TALLY_EXPECT_CHART,
  /* {"file": true}, or by name or type: {"file": "report.xlsx"}, {"file": "*.xlsx"} */
  TALLY_EXPECT_FILE,
  /* {"noUnsupportedNumber": true} */
  TALLY_EXPECT_SUPPORTED,
  /* {"maxSteps": 4} */
  TALLY_EXPECT_STEPS,
} TallyExpectationKind;

#define TALLY_EXPECT_MAX_CHARS 1000
#define TALLY_EXPECT_MAX_STEPS 1000

typedef struct
{
  TallyExpectationKind kind;
  /* The number, or the most steps. */
  double number;
  double tolerance;
  /* Never NULL: the text, the file's name or pattern ("" for any), or the number's label, which is
   * only shown. */
  char *text;
  /* The number and its tolerance are in percent. */
  gboolean percent;
} TallyExpectation;

/* A NULL `text` stands for "". */
TallyExpectation *tally_expectation_new (TallyExpectationKind kind,
                                         double number,
                                         double tolerance,
                                         const char *text);
TallyExpectation *tally_expectation_copy (const TallyExpectation *self);
void tally_expectation_free (TallyExpectation *self);

/* An empty array that owns its expectations. */
GPtrArray *tally_expectations_new (void);

/* An error names the field at fault, starting with `path`. `fields` may be NULL. */
TallyExpectation *tally_expectation_new_from_fields (JsonObject *fields,
                                                     const char *path,
                                                     GError **error);
JsonObject *tally_expectation_to_fields (const TallyExpectation *self);

/* In plain, translated words, such as "The number 42 ± 0.5". Without the label. */
char *tally_expectation_describe (const TallyExpectation *self);

/* Of a number: "42 ± 0.5" or "12%". */
char *tally_expectation_dup_range (const TallyExpectation *self);

/* A number for an entry or a sentence, and back. Parsing takes one number, as people write it:
 * 1,234.5  1.2万  １２％  ▲5. */
char *tally_expectation_format_number (double number);
gboolean tally_expectation_parse_number (const char *text, double *number);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TallyExpectation, tally_expectation_free)
