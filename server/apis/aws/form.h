/* The query protocol's forms, as JSON: "Tags.member.1.Key=a" is {"Tags": [{"Key": "a"}]}. A form
 * has no types, so every leaf is a string until shape.h has seen it. A map stays as it is sent:
 * {"entry": [{"key": ..., "value": ...}]}. */
#pragma once

#include "core/http.h"

#define FORM_MAP_ENTRIES "entry"

enum {
    FORM_MAX_PARAMETERS = 10000,
    FORM_MAX_NAME = 256,
    FORM_MAX_DEPTH = 16,
    FORM_HEAD_SIZE = 128,
};

/* The two parameters that name the operation. Each is empty if absent, and cut off if too long. */
struct form_head {
    char action[FORM_HEAD_SIZE], version[FORM_HEAD_SIZE];
};

/* A new object of the parameters in the query string and the body. If they are not well-formed,
 * `*message` says why, for the caller to free, and the object holds only some of them. Unless
 * `head` is NULL, its parameters go there and not into the object. */
json_t *form_read(const struct http_request *request, struct form_head *head, char **message);

/* Appends an object's members. Nulls and empty objects are left out; an empty list is "Name=". */
void form_write(struct buffer *out, json_t *params);
