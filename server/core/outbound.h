/* Requests that Raceway sends itself: to an upstream, a webhook or a broker under test. This only
 * describes them. net/client.h sends them, and a unit test supplies the answers by hand. */
#pragma once

#include <stdint.h>

#include "core/http.h"

/* All of it is borrowed, and needed only while it is being handed over. */
struct outbound_request {
    const char *origin; /* http://HOST:PORT or https://HOST:PORT, on loopback */
    /* Its framing and hop-by-hop headers are replaced. Host is added if it has none. */
    const struct http_request *request;
    const char *ca_pem; /* the roots to trust; NULL for the system's */
    int64_t timeout_ms; /* for the whole exchange, in real time */
    size_t max_body;    /* of the answer; 0 for HTTP_MAX_BODY */
    /* The server sees the connection end right after the request. `done` is told OUTBOUND_CLOSED,
     * but only once the server has answered or closed its side too, or the time is up. */
    bool hangs_up;
};

enum outbound_failure {
    OUTBOUND_ANSWERED,
    OUTBOUND_NOT_SENT,    /* not on loopback, not allowed, or the call cannot wait */
    OUTBOUND_UNREACHABLE, /* no connection, or no TLS handshake */
    OUTBOUND_TIMED_OUT,
    OUTBOUND_CLOSED, /* before the answer was complete */
    OUTBOUND_GARBLED,
};

struct outbound_answer {
    enum outbound_failure failure;
    const char *reason; /* of a failure, such as "connection refused"; static */
    /* Without framing and hop-by-hop headers. Whoever is told may take it over. */
    struct http_response response;
};

typedef void outbound_fn(void *context, struct outbound_answer *answer);

struct outbound {
    /* Calls `done` once, and never before it has returned. Returns a handle for `cancel`. */
    void *(*send)(struct outbound *outbound, const struct outbound_request *request,
                  outbound_fn *done, void *context);
    /* Drops a request whose `done` has not been called, and never will be now. */
    void (*cancel)(struct outbound *outbound, void *handle);
};
