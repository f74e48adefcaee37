#include "net/limits.h"

#include <ctype.h>
#include <sys/param.h>
#include <sys/resource.h>

enum {
    MAX_CONNECTIONS = 20000,
    MAX_INPUT_BYTES = 256 << 20,
    MAX_BACKLOG = 256 << 20,
    REQUEST_SECONDS = 5 * 60,
    EXCESS_SECONDS = 5,
    IDLE_SECONDS = 12 * 3600,
    /* For the standard streams, the event loop, a child's pipes and the files that a reset writes.
     */
    OWN_DESCRIPTORS = 32,

    /* Generous guesses at bytes of memory. A body's values cost far more than its text, and each
     * is set off by punctuation, or in protobuf by a control character. */
    COST_OF_CONNECTION = 64 << 10,
    COST_OF_REQUEST = 16 << 10,
    COST_OF_BYTE = 8,
    COST_OF_PUNCTUATION = 256,

    PROBE_PIECE = 1 << 20,
};

static rlim_t soft_limit(int resource)
{
    struct rlimit limit;
    getrlimit(resource, &limit);
    return limit.rlim_cur;
}

struct usage usage_make(void)
{
    rlim_t address_space = soft_limit(RLIMIT_AS), data = soft_limit(RLIMIT_DATA);
    rlim_t memory = MIN(address_space, data), descriptors = soft_limit(RLIMIT_NOFILE);
    rlim_t spare = MIN(OWN_DESCRIPTORS + LIMITS_MAX_EXCESS, descriptors / 2);
    return (struct usage){{
        .connections = MIN(MAX_CONNECTIONS, descriptors - spare),
        .input_bytes = MIN(MAX_INPUT_BYTES, memory / 16),
        .backlog = MIN(MAX_BACKLOG, memory / 16),
        .request_us = REQUEST_SECONDS * 1000000LL,
        .excess_us = EXCESS_SECONDS * 1000000LL,
        .idle_us = IDLE_SECONDS * 1000000LL,
        .reserve = memory != RLIM_INFINITY ? MIN(memory / 4, 4ULL * MAX_BACKLOG) : 0,
    }};
}

/* Only the allocator knows what it has free, so this asks for the memory and gives it back. In
 * pieces, since that is how it will be used. */
static bool can_allocate(size_t size)
{
    void **last = NULL, **piece = NULL;
    for (size_t taken = 0; taken < size && (piece = malloc(PROBE_PIECE)) != NULL;
         taken += PROBE_PIECE) {
        *piece = last;
        last = piece;
    }
    bool enough = piece != NULL;
    for (; last != NULL; last = piece) {
        piece = *last;
        free(last);
    }
    return enough;
}

static bool afford(struct usage *usage, size_t cost)
{
    /* In proportion, so that probing costs each request the same under any cap. */
    size_t ahead = usage->limits.reserve / 8;
    if (cost <= usage->known_free)
        usage->known_free -= cost;
    else if (can_allocate(usage->limits.reserve + cost + ahead))
        usage->known_free = ahead;
    else
        return false;
    return true;
}

bool usage_admits_connection(struct usage *usage, size_t open)
{
    return open - usage->excess < usage->limits.connections &&
           (usage->limits.reserve == 0 || afford(usage, COST_OF_CONNECTION));
}

bool usage_admits_request(struct usage *usage, const struct http_request *request)
{
    if (usage->limits.reserve == 0)
        return true;
    const struct buffer *body = &request->body;
    size_t head_size = strlen(request->path) + strlen(request->query) + request->headers.length;
    size_t cost = COST_OF_REQUEST + COST_OF_BYTE * (head_size + body->length);
    for (size_t i = 0; i < body->length; i++)
        if (isascii(body->data[i]) && !isalnum((unsigned char)body->data[i]))
            cost += COST_OF_PUNCTUATION;
    return afford(usage, cost);
}
