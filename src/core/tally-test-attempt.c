#include "config.h"

#include "core/tally-test-attempt.h"

static void
verdict_free (gpointer data)
{
  g_free (((TallyVerdict *) data)->text);
  g_free (data);
}

TallyAttempt *
tally_attempt_new (const char *conversation_id)
{
  TallyAttempt *self = g_new0 (TallyAttempt, 1);

  self->verdicts = g_ptr_array_new_with_free_func (verdict_free);
  self->conversation_id = g_strdup (conversation_id);
  self->remedy = g_strdup ("");
  self->input_tokens = self->output_tokens = -1;

  return self;
}

void
tally_attempt_free (TallyAttempt *self)
{
  if (self == NULL)
    return;

  g_ptr_array_unref (self->verdicts);
  g_free (self->conversation_id);
  g_free (self->remedy);
  g_free (self);
}

void
tally_attempt_add_verdict (TallyAttempt *self, gboolean passed, char *text)
{
  TallyVerdict *verdict = g_new (TallyVerdict, 1);

  verdict->passed = passed;
  verdict->text = text;
  g_ptr_array_add (self->verdicts, verdict);
  if (!passed && self->outcome == TALLY_OUTCOME_PASSED)
    self->outcome = TALLY_OUTCOME_FAILED;
}

void
tally_attempt_set_error (TallyAttempt *self, char *text, const char *remedy)
{
  self->outcome = TALLY_OUTCOME_ERROR;
  g_free (self->remedy);
  self->remedy = g_strdup (remedy);
  tally_attempt_add_verdict (self, FALSE, text);
}

TallyAttempt *
tally_attempt_new_from_fields (JsonObject *fields)
{
  TallyAttempt *self = tally_attempt_new (tally_json_get_string (fields, "conversationId"));
  JsonArray *verdicts = tally_json_get_array (fields, "verdicts");
  const char *outcome = tally_json_get_string (fields, "outcome");

  for (guint i = 0; i < tally_json_get_length (verdicts); i++)
    {
      JsonObject *verdict = tally_json_get_object_at (verdicts, i);

      tally_attempt_add_verdict (self, tally_json_get_boolean (verdict, "passed"),
                                 g_strdup (tally_json_get_string (verdict, "text")));
    }

  self->outcome = TALLY_OUTCOME_PASSED;
  while (self->outcome < TALLY_OUTCOME_ERROR
         && !g_str_equal (outcome, tally_outcome_to_string (self->outcome)))
    self->outcome++;

  g_free (self->remedy);
  self->remedy = g_strdup (tally_json_get_string (fields, "remedy"));
  self->steps = tally_json_get_int (fields, "steps");
  self->duration_ms = tally_json_get_int (fields, "durationMs");
  if (fields != NULL && json_object_has_member (fields, "inputTokens"))
    {
      self->input_tokens = tally_json_get_int (fields, "inputTokens");
      self->output_tokens = tally_json_get_int (fields, "outputTokens");
    }

  return self;
}

JsonObject *
tally_attempt_to_fields (const TallyAttempt *self)
{
  JsonArray *verdicts = json_array_new ();
  JsonObject *fields = tally_json_new (
      "s:outcome", tally_outcome_to_string (self->outcome), "a:verdicts", verdicts,
      "s:conversationId", *self->conversation_id != '\0' ? self->conversation_id : NULL, "s:remedy",
      *self->remedy != '\0' ? self->remedy : NULL, "i:steps", (gint64) self->steps, "i:durationMs",
      self->duration_ms, NULL);

  for (guint i = 0; i < self->verdicts->len; i++)
    {
      const TallyVerdict *verdict = self->verdicts->pdata[i];

      json_array_add_object_element (
          verdicts, tally_json_new ("b:passed", verdict->passed, "s:text", verdict->text, NULL));
    }

  if (self->input_tokens >= 0)
    {
      json_object_set_int_member (fields, "inputTokens", self->input_tokens);
      json_object_set_int_member (fields, "outputTokens", self->output_tokens);
    }

  return fields;
}

const char *
tally_outcome_to_string (TallyOutcome outcome)
{
  static const char *const names[] = { "passed", "failed", "error" };

  return names[outcome];
}

void
tally_score_add (TallyScore *self, const TallyAttempt *attempt, int sign)
{
  self->pending -= sign;
  if (attempt->outcome == TALLY_OUTCOME_ERROR)
    {
      self->errors += sign;
      return;
    }

  self->judged += sign;
  self->passed += attempt->outcome == TALLY_OUTCOME_PASSED ? sign : 0;
  self->steps += sign * (gint64) attempt->steps;
  self->duration_ms += sign * attempt->duration_ms;
  if (attempt->input_tokens >= 0)
    {
      self->counted += sign;
      self->input_tokens += sign * attempt->input_tokens;
      self->output_tokens += sign * attempt->output_tokens;
    }
}

TallyChange
tally_score_compare (const TallyScore *self, const TallyScore *baseline)
{
  gint64 lead = (gint64) self->passed * baseline->judged - (gint64) baseline->passed * self->judged;

  if (self->judged == 0 || baseline->judged == 0)
    return TALLY_CHANGE_UNKNOWN;
  if (lead == 0)
    return TALLY_CHANGE_SAME;

  return lead < 0 ? TALLY_CHANGE_WORSE : TALLY_CHANGE_BETTER;
}
