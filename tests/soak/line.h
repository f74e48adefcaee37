/* One keep-alive connection to the server under test, made anew whenever it has been lost. */
#pragma once

#include <event2/event.h>
#include <llhttp.h>
#include <netinet/in.h>

#include "base/buffer.h"

struct site {
    struct event_base *base;
    struct sockaddr_in address;
};

/* Embedded in its owner, who zeroes it and sets the first three fields. */
struct line {
    const struct site *site;
    /* The status is 0 if the connection ended first. The next request may be sent from here. */
    void (*on_answer)(struct line *line, int status);
    /* Optional. More of the body has come, and may be taken out. */
    void (*on_body)(struct line *line);

    struct buffer body;
    struct event *readable; /* NULL while there is no connection */
    llhttp_t parser;
    bool waiting;
};

/* `start` is "METHOD TARGET". Each of `headers` ends in CR LF. */
void line_send(struct line *line, const char *start, const char *headers, const char *body);

void line_free(struct line *line);

/* Prints the message and ends the program. */
_Noreturn void soak_fail(const char *format, ...) PRINTF_LIKE(1, 2);
