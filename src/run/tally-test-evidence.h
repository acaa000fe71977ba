#pragma once

#include "core/tally-conversation.h"

/* What one turn gave the user, read once for all the expectations that are asked of it. */
typedef struct
{
  /* The answer, or the failure or notice that came instead; NULL if the turn has not ended. */
  TallyEvent *ending;
  /* The notice that says why the answer is a draft that was never revised, or NULL. */
  TallyEvent *draft_kept;
  /* As its trace counts them, and whether any of them ran something. */
  guint steps;
  gboolean worked;
  /* Of file events. Tables that are only shown, and charts, are no files. */
  GPtrArray *charts, *files;
  /* The first warning under any chart, or NULL. */
  const char *chart_warning;
  /* Of the answer; see tally-test-figures.h and tally-test-words.h. NULL without one. */
  GPtrArray *figures;
  char *words;
} TallyEvidence;

/* For the turn that ends with the event at `position`. It borrows the conversation's events. */
TallyEvidence *tally_evidence_new (TallyConversation *conversation, guint position);
void tally_evidence_free (TallyEvidence *self);

/* The position of the question of that turn. */
guint tally_evidence_find_question (TallyConversation *conversation, guint position);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TallyEvidence, tally_evidence_free)
