/* HTTP messages as plain data. Zeroed ones are empty. */
#pragma once

#include <stdbool.h>

#include "base/buffer.h"

enum {
    HTTP_MAX_HEAD = 64 << 10,
    HTTP_MAX_BODY = 8 << 20,
};

/* For a call that goes to an upstream: the most that S3 takes in one request, and its framing. */
#define HTTP_MAX_FORWARDED_BODY (6ULL << 30)

struct http_request {
    const char *method;    /* static */
    char *path;            /* as sent, still percent-encoded */
    const char *query;     /* without the '?'; empty if there is none; lives in `path` */
    struct buffer headers; /* name, NUL, value, NUL, and so on */
    struct buffer body;
    bool tls;
    /* The client's certificates in PEM, or NULL. It has the first one's key; nothing else has been
     * checked. */
    json_t *client_chain;
    bool oversized; /* the body was past HTTP_MAX_BODY, and has been dropped */
    /* Why the server has no room for it, or NULL; static. If it had a body, it is `oversized`. */
    const char *turned_away;
};

struct http_response {
    int status;
    struct buffer headers; /* lines as on the wire; the transport adds length and framing */
    struct buffer body;
};

/* Sets path and query from a target such as "/a/b?c=d". */
void http_set_target(struct http_request *request, const char *target);
void http_add_request_header(struct http_request *request, const char *name, const char *value);

/* The first value of a header, or NULL. */
const char *http_header(const struct http_request *request, const char *name);

/* Steps through the headers: start with a NULL `*name`. False after the last. */
bool http_next_header(const struct http_request *request, const char **name, const char **value);

/* Whether a header concerns one connection or its framing, and so is not passed on. */
bool http_is_hop_by_hop(const char *name);

/* Control characters in `value` become spaces, so it cannot start another header. */
void http_add_header(struct http_response *response, const char *name, const char *value);

/* The first value of a header, for the caller to free; or NULL. */
char *http_response_header(const struct http_response *response, const char *name);

/* Removes its first line, if there is one. */
void http_remove_header(struct http_response *response, const char *name);

/* Replaces the whole response with a JSON one. `body` is borrowed. */
void http_reply_json(struct http_response *response, int status, const json_t *body);

/* Replaces the whole response with plain text. */
void http_reply_text(struct http_response *response, int status, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* Fills a zeroed request with the method, target, headers and body of another. */
void http_copy_request(struct http_request *copy, const struct http_request *request);

void http_request_free(struct http_request *request);

/* Leaves the response empty and usable. */
void http_response_free(struct http_response *response);

/* A new string from percent-encoded text; NULL if that holds a NUL or is not UTF-8. */
json_t *url_decode(const char *text, size_t length, bool plus_is_space);

/* Appends text with everything but letters, digits and -._~ percent-encoded. */
void url_encode(struct buffer *out, const char *text);

/* Passes each decoded pair of a query string or form to `take`, which borrows both strings.
 * False as soon as a pair cannot be decoded or `take` returns false. */
bool http_form_each(const char *text, bool (*take)(void *context, json_t *name, json_t *value),
                    void *context);

/* A new object of the query's strings, with the first of a repeated name; NULL if undecodable. */
json_t *http_query(const struct http_request *request);

/* A new array of the path's decoded, non-empty segments; NULL if undecodable. */
json_t *http_segments(const struct http_request *request);

/* Whether a status fits a pattern such as "404", "4xx" or "4*". */
bool http_status_fits(int status, const char *pattern);
