/* The state of one request's decoding, which every step of it shares. */
#pragma once

#include <stdbool.h>

#include "base/buffer.h"

/* An empty struct takes two bytes in a body, and hundreds in memory. */
enum { SCHEMA_MAX_STRUCTS = 100000 };
#define SCHEMA_TOO_MANY_STRUCTS "the object has more than 100000 parts"

/* The `fieldValidation` parameter: what to do about unknown and repeated fields. */
enum field_validation {
    FIELD_VALIDATION_WARN,
    FIELD_VALIDATION_IGNORE,
    FIELD_VALIDATION_STRICT,
};

/* One request's decoding: what the endpoint takes, and what came of it. */
struct decoding {
    const char *api_version, *kind;
    bool custom;           /* a custom resource, so no protobuf and no strategic merge */
    json_t *custom_schema; /* its openAPIV3Schema, borrowed; may be NULL */
    enum field_validation validation;

    json_t *failure;  /* once a function has returned NULL: the whole Status, with its `code` */
    json_t *warnings; /* NULL, or an array of texts for `Warning: 299` headers */
};

/* Releases `failure` and `warnings`. */
void decoding_free(struct decoding *decoding);
