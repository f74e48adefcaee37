/* Turns responses into HTTP/1.1 bytes. */
#pragma once

#include <stdint.h>

#include "core/http.h"

/* How the request that is being answered wants its response framed. */
struct framing {
    bool keep_alive, accepts_chunks, omits_body;
    int64_t now_us; /* since 1970, for the Date header */
};

/* With `streaming`, the body is the first piece. `reason` may be NULL for the usual phrase. */
void writer_add_response(struct buffer *out, const struct http_response *response,
                         const char *reason, const struct framing *framing, bool streaming);

void writer_add_piece(struct buffer *out, const struct buffer *piece, const struct framing *framing,
                      bool last);
