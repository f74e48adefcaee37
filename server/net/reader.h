/* Turns bytes into HTTP/1.1 requests, one at a time. */
#pragma once

#include <llhttp.h>

#include "core/http.h"

enum reader_state {
    READER_WANTS_MORE,
    READER_WANTS_CONTINUE, /* the client waits for "100 Continue"; then feed on */
    READER_HAS_REQUEST,
    READER_FAILED,
};

/* Start with reader_reset on a zeroed one, and end with reader_free. */
struct reader {
    llhttp_t parser;
    enum reader_state state;
    size_t head_size, hosts;
    bool begun, has_expect, head_complete;
    bool takes_large_bodies; /* up to HTTP_MAX_FORWARDED_BODY */

    /* With READER_HAS_REQUEST. The request has no path yet, and its owner may take it. */
    struct http_request request;
    struct buffer target;
    bool keep_alive, accepts_chunks;

    /* With READER_FAILED. */
    int failure_status;
    const char *failure;
};

/* Returns how many bytes it has used: all of them, unless the state is no longer WANTS_MORE. */
size_t reader_feed(struct reader *reader, const char *data, size_t length);

/* Ends a request whose head is complete, without its body. Nothing more can be read after it. */
void reader_give_up_on_body(struct reader *reader);

/* The memory that the request so far takes up, within a factor of two. */
size_t reader_size(const struct reader *reader);

/* Gets ready for the next request. */
void reader_reset(struct reader *reader);
void reader_free(struct reader *reader);
