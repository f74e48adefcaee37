/* Calls reach the upstream in the order of their arrival, and usually side by side. A write that
 * may have to lag goes alone, so that what changes around it is its own doing. */
#pragma once

#include "apis/aws/upstream/state.h"

/* As call_ask: `next` runs when it is the call's turn, or with a failure if the run ends first. */
void turn_take(struct call *call, bool alone, call_continuation *next);

/* Does nothing if the call neither has a turn nor waits for one. */
void turn_end(struct call *call);
