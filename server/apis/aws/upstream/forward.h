/* A call's way to the upstream and back:
 *
 *     its turn, a reset if it is the first, a stale answer if a lag asks for one, or else the truth
 */
#pragma once

#include "apis/aws/upstream/state.h"

enum {
    FORWARD_TIMEOUT_MS = 30000, /* SDKs give up after 60 s, and that must not be blamed on them */
    FORWARD_SLOW_MS = 10000,    /* a run that ends during a wait this long has no verdict either */
};

void forward_call(struct call *call);
