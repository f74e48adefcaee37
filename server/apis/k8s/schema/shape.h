/* The types of a kind's fields, worked out from the descriptors of protobuf/ on first use and kept
 * for good. The protobuf reader, the JSON decoder and the OpenAPI documents all follow these. */
#pragma once

#include <protobuf-c/protobuf-c.h>

#include "apis/k8s/schema/schema.h"

enum shape_type {
    SHAPE_ANY,
    SHAPE_TEXT,
    SHAPE_BASE64,
    SHAPE_BOOL,
    SHAPE_INT32,
    SHAPE_INT64,
    SHAPE_TIME,
    SHAPE_MICRO_TIME,
    SHAPE_STRUCT,
    SHAPE_LIST,
    SHAPE_MAP,
};

enum { SHAPE_MAX_MEMBERS = 16 };

struct member {
    const char *name;
    const struct shape *shape;
    const ProtobufCFieldDescriptor *field;
    bool always, pointer; /* the marks that protobuf/meta.proto explains */
};

struct shape {
    enum shape_type type;
    const char *go_name;      /* as in the real server's errors: "[]v1.Subject" */
    const struct shape *item; /* of a list or a map */
    bool allows_nul;

    /* Of a struct. An open one takes fields of any other name as they are. */
    const ProtobufCMessageDescriptor *message;
    struct member *members;
    size_t count;
    bool open;
    json_t *empty; /* kept by conform_empty */
};

/* The shape of the decoding's kind, without `kind` and `apiVersion`. A kind that no .proto file
 * describes is an open struct whose only member is `metadata`. */
NEVER_NULL const struct shape *shape_of(const struct decoding *decoding);

/* The member of a struct, or NULL. */
const struct member *shape_member(const struct shape *shape, const char *name);
