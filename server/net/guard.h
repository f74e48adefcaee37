/* What keeps clients from using up the server's memory and descriptors. docs/limits.md states the
 * limits; rationing.c acts on them. */
#pragma once

#include <stdint.h>

#include "core/http.h"

enum {
    /* A connection that holds no more input than this is never refused for it. */
    GUARD_SMALL_INTAKE = 16 << 10,
    /* So many connections beyond the limit are accepted at a time, to be told so. */
    GUARD_MOST_SURPLUS = 16,
};

struct limits {
    size_t connections;
    size_t intake;  /* bytes of requests that are still arriving, or wait their turn, in all */
    size_t backlog; /* bytes that clients have yet to read, in all */
    int64_t request_us, surplus_us, idle_us;
    /* Under a cap on memory, what must stay free for work that is under way; else 0. */
    size_t reserve;
};

struct guard {
    struct limits limits;
    size_t intake, backlog, surplus;
    size_t vouched; /* bytes that are known to be free beyond the reserve */
};

/* The usual limits, lowered to fit the process's caps on descriptors and memory. */
struct guard guard_make(void);

/* Whether there is room for one more connection beside those that are open. */
bool guard_admits_connection(struct guard *guard, size_t open);

/* Whether there is memory to decode this request and to store what it brings. */
bool guard_admits_request(struct guard *guard, const struct http_request *request);

/* Moves one connection's part of a total to a new amount. */
static inline void guard_charge(size_t *total, size_t *part, size_t amount)
{
    *total += amount - *part;
    *part = amount;
}
