/* What the example clients share. They know nothing of Raceway: like any real client, they go where
 * the environment sends them. */
#pragma once

#include <curl/curl.h>

struct request {
    const char *method, *url;
    const char *body;            /* or NULL */
    const char *const *headers;  /* "Name: value", ending in NULL; or NULL */
    const char *ca_file;         /* or NULL for the system's */
    const char *user, *password; /* for basic or AWS authentication; or NULL */
    const char *aws_signing;     /* as libcurl wants it, "aws:amz:REGION:SERVICE"; or NULL */
};

struct response {
    long status; /* 0 if the connection failed; the body then says how */
    char *body;  /* NUL-terminated, for the caller to free */
};

/* A libcurl handle that is set up for the request, for callers that drive it themselves. The caller
 * frees it and `*headers`; the request's texts have been copied. */
CURL *request_prepare(const struct request *request, struct curl_slist **headers);

struct response request_send(const struct request *request);

/* Ends the program if the variable is not set. */
const char *required_variable(const char *name);

/* A new string, for the caller to free. */
char *format(const char *pattern, ...) __attribute__((format(printf, 1, 2)));

void sleep_ms(long milliseconds);
