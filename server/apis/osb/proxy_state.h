/* The state of the broker API in front of a real broker, which is then `call->state`. */
#pragma once

#include "apis/osb/judge/judge.h"

struct osb_proxy {
    /* First, so that decoding and the report on the client take this too. Its catalog is the last
     * that the broker served, and its store has what the broker's answers say exists. */
    struct osb_broker broker;
    struct broker_judge judge;
    struct collection *creations; /* its own; what a lag can hide */
    int64_t timeout_ms;

    /* For check-broker. */
    bool plays_platform; /* which breaks a platform's duties on purpose */
    bool hangs_up;       /* on the next request, before its answer */
};
