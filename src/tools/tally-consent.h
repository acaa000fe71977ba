#pragma once

#include "core/tally-event.h"

#include <gio/gio.h>

typedef enum
{
  /* Where nobody is there to ask. */
  TALLY_CONSENT_DECLINE,
  TALLY_CONSENT_ALLOW,
  TALLY_CONSENT_ASK,
} TallyConsentPolicy;

/* Decides whether a call may leave the sandbox. A chat has one, which starts out declining.
 *
 * Read-only property:
 *   pending  the call event that waits for the user's answer, or NULL */
#define TALLY_TYPE_CONSENT (tally_consent_get_type ())
G_DECLARE_FINAL_TYPE (TallyConsent, tally_consent, TALLY, CONSENT, GObject)

TallyConsent *tally_consent_new (void);

void tally_consent_set_policy (TallyConsent *self, TallyConsentPolicy policy);
TallyConsentPolicy tally_consent_get_policy (TallyConsent *self);

/* For tools, one call at a time. A request that is cancelled is not allowed. */
void tally_consent_request_async (TallyConsent *self,
                                  TallyEvent *call,
                                  GCancellable *cancellable,
                                  GAsyncReadyCallback callback,
                                  gpointer user_data);
gboolean tally_consent_request_finish (TallyConsent *self, GAsyncResult *result);

TallyEvent *tally_consent_get_pending (TallyConsent *self);

/* Does nothing unless `call` is the pending one, so that a late click cannot answer the next. */
void tally_consent_answer (TallyConsent *self, TallyEvent *call, gboolean allowed);
