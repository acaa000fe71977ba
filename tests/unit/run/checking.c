#include "config.h"

#include "checking.h"

#include "base/tally-background.h"
#include "core/tally-answer.h"
#include "run/tally-check.h"

void
add_step (TallyConversation *conversation, const char *code, const char *output)
{
  ADD (conversation, TALLY_EVENT_REQUEST, "s:model", "m");
  ADD (conversation, TALLY_EVENT_CALL, "o:arguments", tally_json_new ("s:code", code, NULL));
  ADD (conversation, TALLY_EVENT_RESULT, "s:status", TALLY_STATUS_OK, "s:output", output);
}

static void
checked_cb (GObject *source, GAsyncResult *result, gpointer answer)
{
  g_autoptr (JsonObject) fields = tally_check_finish (result);

  *(TallyEvent **) answer = tally_event_new_full (TALLY_EVENT_ANSWER, 0, fields);
}

TallyEvent *
check (TallyConversation *conversation, const char *text)
{
  TallyEvent *answer = NULL;

  tally_check_async (conversation, "The tax is 8.5%.", text, checked_cb, &answer);
  tally_finish_background_work ();

  return answer;
}

static void
append_marks (GString *marks, GPtrArray *spans, gboolean with_notes)
{
  for (guint i = 0; spans != NULL && i < spans->len; i++)
    {
      const TallySpan *span = spans->pdata[i];
      gboolean is_doubted =
          span->mark == TALLY_MARK_NOT_FOUND || span->mark == TALLY_MARK_MISSING_FILE;

      if (span->mark != TALLY_MARK_NONE)
        g_string_append_printf (marks, "%s%s", with_notes ? span->note : span->text,
                                span->continues ? ""
                                : is_doubted    ? "? "
                                                : " ");
    }
}

void
assert_marks (TallyConversation *conversation,
              const char *text,
              gboolean notes,
              const char *expected)
{
  g_autoptr (TallyEvent) answer = check (conversation, text);
  g_autoptr (GPtrArray) blocks = tally_answer_parse (answer, -1);
  g_autoptr (GString) marks = g_string_new (NULL);

  for (guint i = 0; i < blocks->len; i++)
    {
      const TallyBlock *block = blocks->pdata[i];

      append_marks (marks, block->spans, notes);
      for (guint j = 0; block->cells != NULL && j < block->cells->len; j++)
        append_marks (marks, block->cells->pdata[j], notes);
    }

  if (!g_str_equal (g_strchomp (marks->str), expected))
    {
      g_test_message ("“%s” gives “%s”, not “%s”", text, marks->str, expected);
      g_test_fail ();
    }
}
