/* Turns bytes into one HTTP/1.1 response, for the client. */
#pragma once

#include <llhttp.h>

#include "core/http.h"

enum response_state {
    RESPONSE_INCOMPLETE,
    RESPONSE_COMPLETE,
    RESPONSE_GARBLED,
};

struct response_reader {
    llhttp_t parser;
    bool answers_head; /* so it has no body, and keeps its Content-Length */
    size_t max_body, head_size;
    struct buffer name, value;

    enum response_state state;
    struct http_response response; /* its owner may take it */
    bool keep_alive;
    const char *failure; /* with RESPONSE_GARBLED; static */
};

void response_reader_start(struct response_reader *reader, bool answers_head, size_t max_body);

/* A length of 0 says that the input has ended, which completes a body with no stated length. */
void response_reader_feed(struct response_reader *reader, const char *data, size_t length);

void response_reader_free(struct response_reader *reader);
