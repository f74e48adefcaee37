/* What keeps clients from using up the server's memory and descriptors. docs/reference/limits.md
 * states the limits; connection_limits.c acts on them. */
#pragma once

#include <stdint.h>

#include "core/http.h"

enum {
    /* A connection that holds no more input than this is never refused for it. */
    LIMITS_SMALL_INPUT = 16 << 10,
    /* So many connections beyond the limit are accepted at a time, to be told so. */
    LIMITS_MAX_EXCESS = 16,
};

struct limits {
    size_t connections;
    size_t input_bytes; /* bytes of requests that are still arriving, or wait their turn, in all */
    size_t backlog;     /* bytes that clients have yet to read, in all */
    int64_t request_us, excess_us, idle_us;
    size_t forwarded_bytes; /* in place of `input_bytes` on a server with an upstream */
};

struct usage {
    struct limits limits;
    size_t input_bytes, backlog, excess;
};

/* The usual limits, lowered to fit the process's caps on descriptors and memory. */
struct usage usage_make(void);

/* Whether there is room for one more connection beside those that are open. */
bool usage_admits_connection(struct usage *usage, size_t open);

/* Whether there is memory to decode this request and to store what it brings. */
bool usage_admits_request(const struct http_request *request);

/* Moves one connection's part of a total to a new amount. */
static inline void usage_charge(size_t *total, size_t *part, size_t amount)
{
    *total += amount - *part;
    *part = amount;
}
