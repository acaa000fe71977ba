#pragma once

#include "run/tally-chat.h"

#include <adwaita.h>

/* Shows one pending call, with Allow and Decline. It never takes the keyboard, and Allow does
 * nothing at first, so that no key or click that was meant for something else can reach it. */
#define TALLY_TYPE_CONSENT_CARD (tally_consent_card_get_type ())
G_DECLARE_FINAL_TYPE (TallyConsentCard, tally_consent_card, TALLY, CONSENT_CARD, GtkBox)

GtkWidget *tally_consent_card_new (TallyChat *chat, TallyEvent *call);
