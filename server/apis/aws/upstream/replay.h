/* Hiding a change. Around a write that may have to lag, the service's earlier reads are sent again,
 * once before it and once after. Where the answers differ, a stale read gets the first.
 *
 * An answer that the client itself got earlier would not do: it could undo other writes too. */
#pragma once

#include "apis/aws/upstream/state.h"

enum {
    REPLAY_MAX_READS = 1000, /* remembered for each service */
    REPLAY_MAX_PROBES = 100, /* sent again for one write: those on its objects, then the latest */
    REPLAY_MAX_ANSWER = 1 << 20,
};

/* For a read that has its true answer. */
void replay_remember(const struct call *call);

/* Whether the read is one that writes are checked against. */
bool replay_knows(const struct call *call);

/* Sets the read's response if a lag hides a change of its answer. */
bool replay_answer(struct call *call);

/* For a write that goes alone. Each round takes the requests to send one by one, until NULL, and is
 * told each answer. An answer that is of no use is NULL. */
void replay_begin_round(struct call *call, enum probe_round round);
const struct http_request *replay_next_probe(struct call *call);
void replay_take_answer(struct call *call, const struct http_response *answer);

/* In the write's last step: stores the changes, for a lag to hide. */
void replay_commit(struct call *call);

void replay_free_reads(struct proxy_service *service);
