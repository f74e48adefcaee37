#include "net/limits.h"

#include <ctype.h>
#include <sys/param.h>
#include <sys/resource.h>

#include "net/memory_cap.h"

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
};

struct usage usage_make(void)
{
    struct rlimit files;
    getrlimit(RLIMIT_NOFILE, &files);
    rlim_t descriptors = files.rlim_cur;
    size_t memory = memory_cap_watch();
    rlim_t spare = MIN(OWN_DESCRIPTORS + LIMITS_MAX_EXCESS, descriptors / 2);
    return (struct usage){{
        .connections = MIN(MAX_CONNECTIONS, descriptors - spare),
        .input_bytes = MIN(MAX_INPUT_BYTES, memory / 16),
        .backlog = MIN(MAX_BACKLOG, memory / 16),
        .request_us = REQUEST_SECONDS * 1000000LL,
        .excess_us = EXCESS_SECONDS * 1000000LL,
        .idle_us = IDLE_SECONDS * 1000000LL,
        .forwarded_bytes = MIN(2 * HTTP_MAX_FORWARDED_BODY, memory / 4),
    }};
}

bool usage_admits_connection(struct usage *usage, size_t open)
{
    return open - usage->excess < usage->limits.connections && memory_has_room(COST_OF_CONNECTION);
}

bool usage_admits_request(const struct http_request *request)
{
    if (memory_gauge == NULL)
        return true;
    const struct buffer *body = &request->body;
    /* One this large is only copied, to an upstream. */
    if (body->length > HTTP_MAX_BODY)
        return memory_has_room(2 * body->length);
    size_t head_size = strlen(request->path) + strlen(request->query) + request->headers.length;
    size_t cost = COST_OF_REQUEST + COST_OF_BYTE * (head_size + body->length);
    for (size_t i = 0; i < body->length; i++)
        if (isascii(body->data[i]) && !isalnum((unsigned char)body->data[i]))
            cost += COST_OF_PUNCTUATION;
    return memory_has_room(cost);
}
